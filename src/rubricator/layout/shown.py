"""From a page's reading frame back to the page as a viewer shows it."""

# Compiled with Cython.

from rubricator.document import Box
from rubricator.geometry import Rectangle, clamp, nearest, turned
from rubricator.layout.line import PageLines


def as_shown(page: PageLines, area: Rectangle) -> Box:
    """Within the page, and to a hundredth of a point."""
    width: float = page.page.height if page.turns % 2 else page.page.width
    height: float = page.page.width if page.turns % 2 else page.page.height
    if page.stand_ins and not page.leftwards:
        area = _as_printed(page, area)
    left, right = (width - area.right, width - area.left) if page.leftwards else (area.left, area.right)
    left, right = clamp(left, 0, width), clamp(right, 0, width)
    top, bottom = clamp(area.top, 0, height), clamp(area.bottom, 0, height)
    left, top, right, bottom = turned(left, top, right, bottom, width, height, page.turns)
    return nearest(100 * left) / 100, nearest(100 * top) / 100, nearest(100 * right) / 100, nearest(100 * bottom) / 100


def _as_printed(page: PageLines, area: Rectangle) -> Rectangle:
    """With the turned labels whose stand-ins it holds. That of one label is the label's own."""
    grown = area.outline()
    for placed, printed in page.stand_ins:
        if area.holds_centre_of(placed):
            if area.area() < 1.5 * placed.area():
                return printed.outline()
            grown.grow_to(printed)
    return grown
