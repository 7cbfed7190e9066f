"""From PDF pages' own coordinates to their reading frames."""

import numpy as np

from rubricator.arrays import Array, turn_boxes


class Frames:
    """For each page, its visible part in PDF coordinates, and the clockwise quarter turns that set its text upright."""

    def __init__(self, bounds: Array, turns: Array) -> None:
        self._left, bottom, right, self._top = bounds.T
        self._unturned = np.stack([right - self._left, self._top - bottom])
        self.turns = turns
        self.width, self.height = np.where(turns % 2, self._unturned[::-1], self._unturned)

    def place(self, boxes: Array, page: Array) -> Array:
        """Boxes given as PDF's (left, bottom, right, top), each in the reading frame of its page."""
        return self.place_edges(boxes[:, 0], boxes[:, 1], boxes[:, 2], boxes[:, 3], page)

    def place_edges(self, left: Array, bottom: Array, right: Array, top: Array, page: Array) -> Array:
        x, y = self._left[page], self._top[page]
        placed = np.array([left - x, y - top, right - x, y - bottom]).T
        for turns in set(self.turns.tolist()) - {0}:
            chosen = self.turns[page] == turns
            width, height = self._unturned[:, page[chosen]]
            placed[chosen] = turn_boxes(placed[chosen], width, height, turns)
        return placed

    def place_points(self, points: Array, page: Array) -> Array:
        return self.place_edges(points[:, 0], points[:, 1], points[:, 0], points[:, 1], page)[:, :2]
