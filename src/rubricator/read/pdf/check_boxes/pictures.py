"""The ink of small areas of a page, as a viewer shows them."""

from functools import cached_property

import numpy as np

from rubricator.geometry import Rectangle
from rubricator.read.pdf.check_boxes.ink import Ink, read_ink
from rubricator.read.pdf.check_boxes.text import MOST_BOXES
from rubricator.read.pdf.drawing import draw_in_colour
from rubricator.read.pdf.drawn_page import DrawnPage
from rubricator.read.pdf.objects import has_vast_bitmap
from rubricator.read.pdf.substitutes import settle_substitutes

_SCALE, _MARGIN, _LARGEST = 4, 7, 60.0  # pixels a point, pixels, points


class BoxPictures:
    def __init__(self, page: DrawnPage) -> None:
        self._page, self._count = page, 0

    @cached_property
    def _can_draw(self) -> bool:
        return not has_vast_bitmap(self._page.objects)

    def ink_at(self, area: Rectangle) -> Ink | None:
        if self._count >= MOST_BOXES or not 0 < area.width() < _LARGEST > area.height() > 0 or not self._can_draw:
            return None
        self._count += 1
        frame, reach = self._page.characters.frame, _MARGIN + 1
        left, top, right, bottom = (round(_SCALE * edge) for edge in area.box())
        size = round(_SCALE * frame.width), round(_SCALE * frame.height)
        pixels = draw_in_colour(
            self._page.loaded.handle, size, (left - reach, top - reach, right + reach, bottom + reach)
        )
        # By its darkest colour, a yellow swatch is as filled as a blue one.
        return read_ink(np.minimum(np.minimum(pixels[:, ::4], pixels[:, 1::4]), pixels[:, 2::4]), _MARGIN)

    def close(self) -> None:
        if self._count:
            settle_substitutes()
