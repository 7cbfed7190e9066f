"""A page at one size and one shade of paper, so that lengths and greys mean the same on every scan."""

from typing import NamedTuple

import cv2
import numpy as np

from rubricator.arrays import Array
from rubricator.tasks.blocks.methods.yolo import as_ink, shrink

_LONGER_SIDE = 1100
# Otsu's method splits any page in two, even a blank one.
_FAINTEST_INK = 28


class Sheet(NamedTuple):
    """`darkness` runs from 0 for paper to 255. `scale` turns a box on it into one on the picture."""

    darkness: Array
    scale: Array

    def ink(self) -> Array:
        """1 for ink and 0 for paper, by a blur and Otsu's threshold."""
        blurred = cv2.GaussianBlur(self.darkness, (3, 3), 0.6)
        threshold = cv2.threshold(blurred, 0, 1, cv2.THRESH_OTSU)[0]
        ink: Array = (blurred > max(threshold, _FAINTEST_INK)).view(np.uint8)
        return ink


def as_sheet(picture: Array) -> Sheet:
    size = np.array(picture.shape[::-1])
    width, height = np.rint(size * _LONGER_SIDE / size.max()).clip(1).astype(int).tolist()
    darkness = (as_ink(shrink(picture, width, height)).clip(0, 1) * 255).astype(np.uint8)
    return Sheet(darkness, np.tile(size / (width, height), 2))
