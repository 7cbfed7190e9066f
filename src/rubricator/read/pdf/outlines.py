"""Text that is drawn as outlines: filled shapes with many corners, which follow one another along a line."""

# Compiled with Cython.

from rubricator.geometry import Rectangle, enclosing, median, nearest, split_at_gaps
from rubricator.read.page import CURVE, IMAGE
from rubricator.read.pdf.binding import Function
from rubricator.read.pdf.drawn_page import DrawnPage
from rubricator.read.words import Graphic, Outlined

_LOWEST, _HIGHEST, _HEADLINE = 3.0, 150.0, 16.0  # points
_LETTER_WIDTH, _SEGMENTS_A_LETTER = 0.55, 7  # the width is in heights of the line
# Counts of letters. A logo or a chart's label has fewer.
_LONG_LINE, _PASSAGE = 14, 60
_MARGIN, _HEADLINE_SHARE = 0.1, 0.4  # of the page's height and width

_SEGMENT_COUNT: Function = Function("FPDFPath_CountSegments")


def count_segments(page: DrawnPage, graphics: list[Graphic]) -> int:
    """Of the curves among the graphics."""
    return sum([_SEGMENT_COUNT.number(page.objects[one.depth].handle) for one in graphics if one.kind == CURVE])


def find_outlined(page: DrawnPage, graphics: list[Graphic]) -> list[Outlined]:
    """The passages, each with a margin. Words that may come on every page, as a letterhead's, count on the first."""
    lines = _lines(page, graphics)
    if not any([line.letters > 0 for line in lines]):
        return []
    gap = 1.5 * median([line.height() for line in lines if line.letters > 0])
    frame, passages = page.characters.frame, []
    for band in split_at_gaps(lines, True, gap):
        for group in split_at_gaps(band, False, gap):
            box, letters = enclosing(group), sum([line.letters for line in group], 0.0)
            is_inner = box.bottom > _MARGIN * frame.height and box.top < (1 - _MARGIN) * frame.height
            is_headline = letters > 0 and group[0].height() > _HEADLINE and box.width() > _HEADLINE_SHARE * frame.width
            if (letters > _PASSAGE and is_inner) or (page.loaded.index == 0 and (letters > _PASSAGE or is_headline)):
                left, top = max(box.left - gap / 4, 0.0), max(box.top - gap / 4, 0.0)
                right, bottom = min(box.right + gap / 4, frame.width), min(box.bottom + gap / 4, frame.height)
                passages.append(Outlined(left, top, right, bottom, letters))
    return passages


def _lines(page: DrawnPage, graphics: list[Graphic]) -> list[Outlined]:
    """A file may draw a path for each letter, word or line."""
    lines: list[Outlined] = []
    first = 0
    while first < len(graphics):
        start, end = graphics[first], first + 1
        if start.kind == CURVE and start.shade >= 0 and _LOWEST < start.height() < _HIGHEST:
            box = start.outline()
            while end < len(graphics) and _follows(graphics[end], box):
                box.grow_to(graphics[end])
                end += 1
            letters = box.width() / (_LETTER_WIDTH * box.height())
            if letters > 2 and _is_lettering(page, graphics[first:end], box, letters):
                lines.append(
                    Outlined(box.left, box.top, box.right, box.bottom, letters if letters > _LONG_LINE else 0.0)
                )
        first = end
    return lines


def _follows(shape: Graphic, line: Rectangle) -> bool:
    height = line.height()
    is_level = shape.top < line.bottom and shape.bottom > line.top and shape.height() < 2.2 * height
    return is_level and shape.kind != IMAGE and -0.5 * height < shape.left - line.right < 1.5 * height


def _is_lettering(page: DrawnPage, shapes: list[Graphic], box: Rectangle, letters: float) -> bool:
    """A row of dots or icons has one width, and the shadow of typed text has that text on it."""
    if count_segments(page, shapes) < _SEGMENTS_A_LETTER * letters:
        return False
    is_varied = len({nearest(4 * shape.width()) for shape in shapes}) >= min(len(shapes) / 2, 5.0)
    return is_varied and (letters <= _LONG_LINE or page.word_index().area_inside(box) < 0.2 * box.area())
