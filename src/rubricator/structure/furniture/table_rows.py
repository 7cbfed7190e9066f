"""A table's header or last row near a page's edge, such as a statement's years, is easily taken for furniture."""

from rubricator.geometry import split_at_gaps
from rubricator.layout.line import TextLine
from rubricator.read.page import RUN_GAP
from rubricator.structure.furniture.roles import FURNITURE_CHANCE
from rubricator.structure.lines.style import DocumentStyle

_NEXT_EMS, _ROWS_TRIED = 2.4, 5


def table_rows_are_content(style: DocumentStyle, chances: list[float]) -> None:
    """A line is a row if its parts line up with the numbers of a row close below or above."""
    lines = style.lines
    for k, chance in enumerate(chances):
        if chance > FURNITURE_CHANCE and (line := lines[k]).gaps > 0 and not line.apart:
            for side in (lines[k + 1 : k + 1 + _ROWS_TRIED], lines[max(k - _ROWS_TRIED, 0) : k][::-1]):
                rows = [row for row in side if row.page_index == line.page_index]
                is_close = bool(rows) and abs(rows[0].baseline - line.baseline) < _NEXT_EMS * rows[0].size
                if is_close and any(chances[row.index] <= FURNITURE_CHANCE and _lines_up(line, row) for row in rows):
                    chances[k] = 0.0


def _lines_up(line: TextLine, row: TextLine) -> bool:
    """The line's first part may be a label."""
    if row.gaps < 2:
        return False
    cells = split_at_gaps(row.words, False, RUN_GAP * row.size)[1:]
    numbers = [cell for cell in cells if any(map(str.isdigit, cell[-1].text))]
    over = [
        any(number[0].left < label[-1].right and number[-1].right > label[0].left for number in numbers)
        for label in split_at_gaps(line.words, False, RUN_GAP * line.size)
    ]
    return all(over[1:]) and sum(over) >= max(len(numbers), 2)
