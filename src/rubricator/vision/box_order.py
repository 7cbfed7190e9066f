"""The order in which the boxes of a page are read."""

import numpy as np

from rubricator.arrays import Array, split_at_gaps

_NARROWEST_COLUMN = 0.18


def reading_order(boxes: Array) -> list[int]:
    """Down the page, but each of two columns to its end. Neighbouring boxes may overlap a little."""
    inset = np.minimum(0.2 * (boxes[:, 2:] - boxes[:, :2]), 0.004 * np.ptp(boxes) if len(boxes) else 0)
    boxes = boxes + np.hstack([inset, -inset])
    order, pending = [], [np.arange(len(boxes))] if len(boxes) else []
    narrowest = _NARROWEST_COLUMN * np.ptp(boxes[:, ::2]) if len(boxes) else 0
    while pending:
        group = pending.pop()
        parts = _columns(boxes, group, narrowest)
        if len(parts) == 1:
            parts = _bands(boxes, group, narrowest)
        if len(parts) == 1:
            parts = split_at_gaps(boxes, group, 0)
        if len(parts) == 1:
            order += group[boxes[group, 1].argsort(kind="stable")].tolist()
        else:
            pending += parts[::-1]
    return order


def _columns(boxes: Array, group: Array, narrowest: float) -> list[Array]:
    """Numbers that hang in the margin are no column, and nor are boxes that have nothing beside them."""
    columns: list[Array] = []
    for part in split_at_gaps(boxes, group, 0):
        if columns and np.ptp(boxes[columns[-1], ::2]) < narrowest:
            part = np.concatenate([columns.pop(), part])
        columns.append(part)
    tops, bottoms = [boxes[part, 1].min() for part in columns], [boxes[part, 3].max() for part in columns]
    return columns if np.ptp(boxes[columns[-1], ::2]) >= narrowest and max(tops) < min(bottoms) else [group]


def _bands(boxes: Array, group: Array, narrowest: float) -> list[Array]:
    """Where paragraphs end at one height in both columns, the columns still go on."""
    bands: list[Array] = []
    count = 1
    for band in split_at_gaps(boxes, group, 1):
        if count > 1 and len(_columns(boxes, joined := np.concatenate([bands[-1], band]), narrowest)) > 1:
            bands[-1] = joined
        else:
            bands.append(band)
            count = len(_columns(boxes, band, narrowest))
    return bands
