"""How the boxes on a page stand to each other. Only the nearest partner counts, which keeps the facts few."""

import numpy as np

from rubricator.arrays import Array, changes, expand_ranges

ALIGNMENTS = (
    "only_left_col",
    "only_right_col",
    "only_middle_col",
    "only_upper_row",
    "only_lower_row",
    "only_middle_row",
)
_ALIGNED = 3.0  # points
_REACH = 64  # a box is compared with this many further down its page, so a crowded page stays linear


def spatial_relations(pages: Array, boxes: Array) -> dict[str, Array]:
    """Pairs (a, b) of positions in `boxes`. In `on_top` and columns b is below a; elsewhere, to the right of it."""
    a, b = _candidates(pages, boxes[:, 1])
    found = {}
    for name, across, along, alignments in (("on_top", 0, 1, ALIGNMENTS[:3]), ("to_right", 1, 0, ALIGNMENTS[3:])):
        start, end = boxes[:, along], boxes[:, along + 2]
        middle = (start + end) / 2
        beyond = (middle[b] > end[a]) & (start[b] > middle[a])
        first, second = a[beyond], b[beyond]
        gap = start[second] - end[first]
        low, high = boxes[:, across], boxes[:, across + 2]
        facing = (low[first] < high[second]) & (low[second] < high[first])
        found[name] = _nearest(first[facing], second[facing], gap[facing])
        for alignment, edge in zip(alignments, (low, high, (low + high) / 2), strict=True):
            aligned = np.abs(edge[first] - edge[second]) <= _ALIGNED
            found[alignment] = _nearest(first[aligned], second[aligned], gap[aligned])
    return found


def _candidates(pages: Array, tops: Array) -> tuple[Array, Array]:
    order = np.lexsort((tops, pages))
    following = np.arange(1, len(order) + 1)
    page_ends = pages[order].searchsorted(pages[order], side="right")
    upper, lower = expand_ranges(following, np.minimum(following + _REACH, page_ends))
    return order[np.concatenate([upper, lower])], order[np.concatenate([lower, upper])]


def _nearest(first: Array, second: Array, gap: Array) -> Array:
    """The pairs in which either box is the other's nearest, nearest first."""
    kept = np.zeros(len(gap), bool)
    for side in (first, second):
        order = np.lexsort((gap, side))
        kept[order[changes(side[order])]] = True
    pairs: Array = np.column_stack([first, second])[kept][gap[kept].argsort(kind="stable")]
    return pairs
