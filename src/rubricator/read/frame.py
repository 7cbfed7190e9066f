"""From a PDF page's own coordinates to the reading frame."""

from typing import NamedTuple

import numpy as np

from rubricator.arrays import Array, turn_boxes


class Frame(NamedTuple):
    """The visible part of the page, in PDF coordinates, and the clockwise quarter turns that set its text upright."""

    left: float
    bottom: float
    right: float
    top: float
    turns: int

    def place(self, boxes: Array) -> Array:
        """Boxes given as PDF's (left, bottom, right, top), in the reading frame."""
        flipped = boxes[:, [0, 3, 2, 1]] * np.array([1, -1, 1, -1]) + np.array([-self.left, self.top] * 2)
        return turn_boxes(flipped, self.right - self.left, self.top - self.bottom, self.turns)

    @property
    def size(self) -> tuple[float, float]:
        width, height = self.right - self.left, self.top - self.bottom
        return (height, width) if self.turns % 2 else (width, height)
