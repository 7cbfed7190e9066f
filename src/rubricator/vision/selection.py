"""From a detector's overlapping guesses to the blocks of a page."""

import numpy as np

from rubricator.arrays import Array, box_areas, shared_areas
from rubricator.vision.box_order import reading_order
from rubricator.vision.detections import Detections

_LEAST_SCORE, _MOST_SHARED = 0.12, 0.6


def select(found: Detections) -> Detections:
    """In reading order. A guess is dropped if better ones cover most of it."""
    kept: list[int] = []
    for guess in (-found.scores).argsort(kind="stable")[: (found.scores >= _LEAST_SCORE).sum()].tolist():
        if shared_areas(found.boxes[guess], found.boxes[kept]).sum() < _MOST_SHARED * box_areas(found.boxes[guess]):
            kept.append(guess)
    kept = [kept[position] for position in reading_order(found.boxes[kept])]
    return Detections(found.boxes[kept], [found.kinds[guess] for guess in kept], found.scores[kept])


def holders(boxes: Array, areas: Array) -> Array:
    """For each box, the area that holds most of it, or -1."""
    shared = np.column_stack([0.4 * box_areas(boxes), shared_areas(boxes[:, None], areas)])
    found: Array = shared.argmax(axis=1) - 1
    return found
