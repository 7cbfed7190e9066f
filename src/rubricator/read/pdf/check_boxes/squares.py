"""The graphics that have the size and shape of a check box. Every page is asked, and few have any."""

# Compiled with Cython.

from rubricator.geometry import HeightIndex, Rectangle
from rubricator.read.page import HORIZONTAL, VERTICAL
from rubricator.read.words import Graphic

SMALLEST, LARGEST = 5.0, 26.0  # points
_MOST_OBLONG, _CORNER, _OVERHANG = 1.3, 2.2, 0.4


def find_squares(graphics: list[Graphic]) -> list[Rectangle]:
    squares: list[Rectangle] = []
    level: list[Graphic] = []
    upright: list[Graphic] = []
    for graphic in graphics:
        if not SMALLEST < max(graphic.width(), graphic.height()) < LARGEST:
            continue
        if graphic.kind == HORIZONTAL:
            level.append(graphic)
        elif graphic.kind == VERTICAL:
            upright.append(graphic)
        elif _is_squarish(graphic):
            squares.append(graphic)
    return squares + _of_four_rules(level, upright) if len(level) > 1 and len(upright) > 1 else squares


def _is_squarish(box: Rectangle) -> bool:
    return max(box.width(), box.height()) < _MOST_OBLONG * min(box.width(), box.height())


def _of_four_rules(level: list[Graphic], upright: list[Graphic]) -> list[Rectangle]:
    """A top and a left side that meet, and are about as long. The ink will show whether there are two more."""
    squares: list[Rectangle] = []
    tops = HeightIndex([side.top for side in upright])
    for top in level:
        for k in tops.between(top.top - _CORNER, top.top + _CORNER):
            side = upright[k]
            if abs(side.left - top.left) < _CORNER:
                square = Rectangle(side.left, top.top, top.right + _OVERHANG, side.bottom + _OVERHANG)
                if _is_squarish(square):
                    squares.append(square)
                    break
    return squares
