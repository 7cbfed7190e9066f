"""The ROC curve of a classifier, and its cheapest point."""

import msgspec
import numpy as np

from rubricator.arrays import Array, changes

_BEYOND = 2.0  # log odds past the extreme scores, for the ends of the curve


class Curve(msgspec.Struct, frozen=True):
    """For each point, from the strictest down: the lowest score let in, the highest shut out, and the errors."""

    let_in: tuple[float, ...]
    shut_out: tuple[float, ...]
    misses: tuple[int, ...]
    false_alarms: tuple[int, ...]

    def threshold(self, cost_ratio: float) -> float:
        """`cost_ratio` is the cost of a miss over that of a false alarm.

        All thresholds between the point's two scores cost the same here. More room is left on the dearer side.
        """
        best = int((cost_ratio * np.array(self.misses) + self.false_alarms).argmin())
        return float(self.shut_out[best] + (self.let_in[best] - self.shut_out[best]) / (1 + cost_ratio**0.5))


def roc_curve(scores: Array, positive: Array) -> Curve:
    """Only the corners are kept, since no other point is ever the cheapest."""
    order = np.argsort(-scores, kind="stable")
    ranked = np.concatenate([[scores.max() + _BEYOND], scores[order], [scores.min() - _BEYOND]])
    accepted = np.flatnonzero(changes(ranked)[1:])
    found = np.hstack([0, positive[order].cumsum()])[accepted]
    false_alarms = accepted - found
    corners = changes(found) & changes(false_alarms[::-1])[::-1]
    parts = ranked[accepted], ranked[accepted + 1], found[-1] - found, false_alarms
    return Curve(*(tuple(part[corners].tolist()) for part in parts))
