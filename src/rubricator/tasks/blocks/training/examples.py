"""What every block detector learns from."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from rubricator.arrays import Array


class LabelledPage(NamedTuple):
    """`picture` gives the page in 8-bit grey, so that a corpus need not fit in memory. Boxes are in its pixels.

    Pages of one `document` stay in one fold. What is found inside a box of `unjudged` is neither right nor wrong.
    """

    name: str
    document: str
    picture: Callable[[], Array]
    boxes: Array
    kinds: Sequence[str]
    unjudged: Array = np.zeros((0, 4))

    def to_learn_from(self) -> Array:
        """A copy of the picture with the unjudged areas blanked, or their text would be learned as background."""
        picture = self.picture()
        if not len(self.unjudged):
            return picture.copy()
        blank = np.zeros(picture.shape, bool)
        for boxes, is_blank in ((self.unjudged, True), (self.boxes, False)):
            for left, top, right, bottom in np.rint(boxes).clip(0).astype(int).tolist():
                blank[top:bottom, left:right] = is_blank
        return np.where(blank, np.uint8(np.median(picture[::16, ::16])), picture)
