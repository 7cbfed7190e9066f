"""What a detector's confident boxes really are, and which blocks it misses."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rubricator.arrays import Array, box_areas, box_overlaps, shared_areas
from rubricator.tasks.blocks.evaluation.scoring import Result
from rubricator.vision.detections import TEXT_KINDS

LEAST_SCORE, LEAST_OVERLAP = 0.5, 0.5


class Pair(NamedTuple):
    """A true block and the box found for it. Either may be lacking, and its kind is then None."""

    kind: str | None
    box: Array | None
    found_kind: str | None
    found_box: Array | None

    @property
    def is_missed_text(self) -> bool:
        return self.kind in TEXT_KINDS and self.found_kind not in TEXT_KINDS

    @property
    def is_false_text(self) -> bool:
        return self.found_kind in TEXT_KINDS and self.kind not in TEXT_KINDS


def pair_up(result: Result) -> list[Pair]:
    """Whatever their kinds. The best-scored box chooses first, and a true block is found only once."""
    page, found = result
    pairs, free = [], np.ones(len(page.boxes), bool)
    for row in np.argsort(-found.scores, kind="stable")[: (found.scores >= LEAST_SCORE).sum()].tolist():
        box = found.boxes[row]
        overlaps = box_overlaps(box, page.boxes) * free
        if overlaps.max(initial=0) >= LEAST_OVERLAP:
            best = int(overlaps.argmax())
            free[best] = False
            pairs.append(Pair(page.kinds[best], page.boxes[best], found.kinds[row], box))
        elif not (shared_areas(box, page.unjudged) >= LEAST_OVERLAP * box_areas(box)).any():
            pairs.append(Pair(None, None, found.kinds[row], box))
    return pairs + [Pair(page.kinds[row], page.boxes[row], None, None) for row in np.flatnonzero(free).tolist()]


def count_kinds(pages: Sequence[Sequence[Pair]]) -> Counter[tuple[str | None, str | None]]:
    """How often each (true kind, kind found) occurs."""
    return Counter((pair.kind, pair.found_kind) for pairs in pages for pair in pairs)
