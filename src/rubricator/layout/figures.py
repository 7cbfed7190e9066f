"""The pictures among a page's graphics."""

# Compiled with Cython.

from rubricator.geometry import CentreIndex, Rectangle, enclosing, split_at_gaps
from rubricator.read.page import CURVE, FILL, IMAGE
from rubricator.read.words import Graphic, Word

_TOGETHER = 8.0
_SMALLEST_SIDE, _SMALLEST_AREA = 14.0, 900.0
_BACKDROP_SHARE = 0.7


def find_pictures(graphics: list[Graphic], words: list[Word], page_area: float) -> list[Rectangle]:
    """The boxes of images and drawings. Backdrops, table grids and shading behind text are none."""
    if not _make_a_picture(graphics):
        return []
    centres = CentreIndex(words)
    parts = [one for one in graphics if _is_solid(one) and not _is_backdrop(one, centres, page_area)]
    pictures: list[Rectangle] = []
    # Groups are cut at blank strips, level ones first, until none is left in them.
    pending = [parts]
    while pending:
        group = pending.pop()
        if not _make_a_picture(group):
            continue
        box = enclosing(group)
        if min(box.width(), box.height()) <= _SMALLEST_SIDE or box.area() <= _SMALLEST_AREA:
            continue
        pieces = split_at_gaps(group, True, _TOGETHER)
        if len(pieces) == 1:
            pieces = split_at_gaps(group, False, _TOGETHER)
        if len(pieces) == 1:
            pictures.append(box)
        else:
            pending += pieces[::-1]
    return pictures


def distance(one: Rectangle, other: Rectangle) -> float:
    """The gap between two boxes, across or down. It is negative if they overlap."""
    return max(one.left - other.right, one.top - other.bottom, other.left - one.right, other.top - one.bottom)


def _make_a_picture(graphics: list[Graphic]) -> bool:
    """It takes an image or two curves."""
    has_curve = False
    for graphic in graphics:
        if graphic.kind == IMAGE or (graphic.kind == CURVE and has_curve):
            return True
        has_curve = has_curve or graphic.kind == CURVE
    return False


def _is_solid(graphic: Graphic) -> bool:
    return graphic.kind in (IMAGE, CURVE) or (graphic.kind == FILL and graphic.shade < 0.97)


def _is_backdrop(graphic: Graphic, words: CentreIndex, page_area: float) -> bool:
    inked, area = words.area_inside(graphic), graphic.area()
    return inked > (0.04 if graphic.kind == FILL else 0.15) * area or (inked > 0 and area > _BACKDROP_SHARE * page_area)
