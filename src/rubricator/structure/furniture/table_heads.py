"""A table's header near the top of a page, such as a statement's years, is easily taken for a running head."""

from rubricator.geometry import split_at_gaps
from rubricator.layout.line import TextLine
from rubricator.read.page import RUN_GAP
from rubricator.structure.furniture.roles import FURNITURE_CHANCE
from rubricator.structure.lines.style import DocumentStyle

_NEXT_EMS, _ROWS_TRIED = 2.4, 5


def table_heads_are_content(style: DocumentStyle, chances: list[float]) -> None:
    """They are if each label stands over a number of a row close below."""
    lines = style.lines
    for k, chance in enumerate(chances):
        if chance > FURNITURE_CHANCE and (line := lines[k]).gaps > 0 and not line.apart:
            below = [one for one in lines[k + 1 : k + 1 + _ROWS_TRIED] if one.page_index == line.page_index]
            is_close = bool(below) and 0 < below[0].baseline - line.baseline < _NEXT_EMS * below[0].size
            if is_close and any(chances[row.index] <= FURNITURE_CHANCE and _heads(line, row) for row in below):
                chances[k] = 0.0


def _heads(line: TextLine, row: TextLine) -> bool:
    """The first label may be that of the rows."""
    if row.gaps < 2:
        return False
    cells = split_at_gaps(row.words, False, RUN_GAP * row.size)[1:]
    numbers = [cell for cell in cells if any(map(str.isdigit, cell[-1].text))]
    over = [
        any(number[0].left < label[-1].right and number[-1].right > label[0].left for number in numbers)
        for label in split_at_gaps(line.words, False, RUN_GAP * line.size)
    ]
    return all(over[1:]) and sum(over) >= max(len(numbers), 2)
