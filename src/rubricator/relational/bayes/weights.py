"""How far to trust each attribute. Naive Bayes trusts all fully, and so counts twice what two of them both say."""

from collections.abc import Sequence

import numpy as np

from rubricator.arrays import Array
from rubricator.errors import needing_extra
from rubricator.relational.bayes.evidence import Partition

_RIDGE = 4.0


def fit_weights(doubts: Sequence[float], ratios: Array, positive: Array, prior: float) -> tuple[Array, float]:
    """A weight from 0 to 1 for each column of log likelihood ratios, and the prior that goes with them."""
    with needing_extra("teach", "learning a Bayes model"):
        from scipy.optimize import minimize

    centre = ratios.mean(axis=0)
    signed = np.column_stack([ratios - centre, np.ones(len(ratios))]) * np.where(positive, 1.0, -1.0)[:, None]
    ridge = np.hstack([_RIDGE * np.array(doubts), 1e-3])

    def loss(weights: Array) -> tuple[float, Array]:
        margins = signed @ weights
        losses = np.logaddexp(0, -margins)
        return losses.sum() + ridge @ weights**2 / 2, ridge * weights - np.exp(-margins - losses) @ signed

    start = np.hstack([np.zeros(len(centre)), prior])
    bounds = [(0, 1)] * len(centre) + [(None, None)]
    fitted = minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds, options={"ftol": 1e-6}).x
    return fitted[:-1], float(fitted[-1] - centre @ fitted[:-1])


def doubt(partition: Partition) -> float:
    """Evidence that can more easily fit a few examples by chance is held back more."""
    route = partition.attribute.route
    far, cut = len(route) > 1, partition.attribute.numeric
    summed = bool(route) and route[-1].backwards and len(partition.names) > 1
    return (3 if far else 1) * (3 if cut else 1) * (20 if summed else 1)
