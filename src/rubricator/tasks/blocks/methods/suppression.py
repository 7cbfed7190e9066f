"""From many scored boxes to one for each block."""

from collections.abc import Sequence

import numpy as np

from rubricator.arrays import Array, box_overlaps
from rubricator.vision.detections import TEXT_KINDS, Detections

_LEAST_SCORE, _MOST_OVERLAP, _MOST_BLOCKS = 0.05, 0.3, 300


def choose(boxes: Array, chances: Array, kinds: Sequence[str], picture: Array) -> Detections:
    """Non-maximum suppression across kinds. `chances` has a row for each box and a column for each kind."""
    is_text = np.array([kind in TEXT_KINDS for kind in kinds])
    # Doubt between a paragraph and a list item is no doubt that the box holds text.
    pooled = np.where(is_text, chances[:, is_text].sum(axis=1, keepdims=True), chances)
    scores = pooled.max(axis=1)
    boxes = boxes.clip(0, picture.shape[::-1] * 2)
    left = np.flatnonzero((scores >= _LEAST_SCORE) & (boxes[:, 2:] > boxes[:, :2]).all(axis=1))
    left = left[np.argsort(-scores[left], kind="stable")]
    kept: list[int] = []
    while len(left) and len(kept) < _MOST_BLOCKS:
        kept.append(int(left[0]))
        left = left[box_overlaps(boxes[left[0]], boxes[left]) <= _MOST_OVERLAP]
    likeliest = (chances * (pooled == scores[:, None]))[kept].argmax(axis=1)
    return Detections(boxes[kept], [kinds[kind] for kind in likeliest], scores[kept].clip(max=1))
