"""Pictures as figure blocks, together with the text that is printed in them."""

# Compiled with Cython.

from rubricator.document import Region
from rubricator.geometry import CentreIndex, Rectangle
from rubricator.layout.charts.finding import Chart
from rubricator.layout.line import PageLines, TextLine
from rubricator.layout.shown import as_shown
from rubricator.structure.blocks.text_block import TextBlock

_REACH = 25.0
_MOST_TEXT = 0.12  # of a picture's area
_HEAD = 0.2  # of the page's height
_CONFIDENCE = 0.9


def place_pictures(pages: list[PageLines], blocks: list[TextBlock]) -> list[tuple[int, TextBlock]]:
    """Give each picture to the figure whose text it holds. Returns the rest as figures, with the line each precedes."""
    figure_of = {line: block for block in blocks if block.role == "figure" for line in block.lines}
    alone, first = [], 0
    for page_index in range(len(pages)):
        page = pages[page_index]
        centres = CentreIndex(page.lines if page.pictures else [])
        for picture in page.pictures:
            figure = TextBlock("figure", [], _CONFIDENCE, pictures=[Region(page.page.number, as_shown(page, picture))])
            around = Rectangle(
                picture.left - _REACH, picture.top - _REACH, picture.right + _REACH, picture.bottom + _REACH
            )
            owners = [figure_of[page.lines[k]] for k in sorted(centres.inside(around)) if page.lines[k] in figure_of]
            if isinstance(picture, Chart):
                figure.lines = _labels_of(picture, page_index)
            if owners:
                _join(owners[0], figure)
            elif figure.lines or centres.area_inside(picture) < _MOST_TEXT * picture.area():
                alone.append((first + _lines_before(page, picture), figure))
        first += len(page.lines)
    return alone


def _join(owner: TextBlock, figure: TextBlock) -> None:
    """A chart's labels go between the title above it and the legend under it."""
    owner.pictures += figure.pictures
    if figure.lines:
        owner.anchor, top = owner.anchor or owner.lines[0], figure.lines[0].top
        place = len([line for line in owner.lines if line.top <= top])
        owner.lines[place:place] = figure.lines


def _labels_of(chart: Chart, page_index: int) -> list[TextLine]:
    for line in chart.lines:
        line.page_index = page_index
    return list(chart.lines)


def _lines_before(page: PageLines, picture: Rectangle) -> int:
    """A picture is read after the text on its left, unless it is a logo in the page's head."""
    for count in range(len(page.lines)):
        line = page.lines[count]
        is_on_left = (
            line.right < picture.left and line.top < picture.bottom and picture.bottom > _HEAD * line.page_height
        )
        if line.top > picture.top and line.column_right > picture.left and not is_on_left:
            return count
        if count and _ends_column(picture, page.lines[count - 1], line):
            return count
    return len(page.lines)


def _ends_column(picture: Rectangle, last: TextLine, following: TextLine) -> bool:
    """Whether it stands under a column's last line, from which the text goes up to the next column."""
    is_under = last.column_left < picture.centre_x() < last.column_right and last.bottom < picture.centre_y()
    is_under = is_under and picture.top - last.bottom < picture.height()
    return is_under and following.top < last.top and following.column_left > picture.centre_x() and not following.apart
