"""A table that goes on on the next page is one table."""

import re

from rubricator.geometry import median
from rubricator.layout.line import PageLines, TextLine
from rubricator.layout.tables.cells import Table, TableCell
from rubricator.layout.tables.row_features import reads_on
from rubricator.read.page import frame_size
from rubricator.structure.tables.refitting import take_columns

CONTINUED = r"(?:continued|cont['’]?d|cont\.|suite|fortsetzung|continuación|continuação|segue|vervolg)"
_NOTICE = rf"(?i)\b{CONTINUED}(?: (?:on|from) (?:the )?\w+ page)?\W*$"
_UNITS = r"(?i)\(.*\b(?:thousand|mill?i|billion|tausend|miles|000).*\)"
_LONGEST_NOTICE = 200
_LOW_ON_THE_PAGE = 0.6


def is_continuation_notice(text: str) -> bool:
    """Whether a text is one such as "Table 3 (continued)", which may stand between the parts of a table."""
    return len(text) < _LONGEST_NOTICE and bool(re.search(_NOTICE, text))


def is_note_of_units(text: str) -> bool:
    """Whether a text is one such as "(In millions)", which a statement may repeat without the rest of its header."""
    return len(text) < _LONGEST_NOTICE and bool(re.fullmatch(_UNITS, text))


def goes_on(earlier: Table, later: Table, pages: list[PageLines]) -> bool:
    """Whether the later table is the rest of the earlier. If so, its cells are now in the columns of the earlier."""
    last, following = earlier.cells[-1].pieces[-1], later.cells[0].pieces[0]
    if following.line.page_index != last.line.page_index + 1:
        return False
    is_as_wide = earlier.width() == later.width()
    if is_as_wide and _repeated_header(earlier, later):
        return True
    page = pages[last.line.page_index]
    # A lone "(In millions)" or a section's label names no columns.
    has_own_header = any(cell.last > 0 for cell in later.cells if cell.top < later.header_rows)
    if last.bottom < _LOW_ON_THE_PAGE * frame_size(page.page, page.turns)[1] or has_own_header:
        return False
    return (is_as_wide and _are_aligned(earlier, later)) or take_columns(earlier, later)


def _are_aligned(earlier: Table, later: Table) -> bool:
    pairs = list(zip(earlier.columns, later.columns, strict=True))
    # Facing pages have different margins, so the columns may all have moved alike.
    shift = median([(other.left + other.right - one.left - one.right) / 2 for one, other in pairs])
    return any(
        all(min(one.right + moved, other.right) > max(one.left + moved, other.left) for one, other in pairs)
        for moved in (0, shift)
    )


def _repeated_header(earlier: Table, later: Table) -> list[TableCell]:
    """The cells at the top of `later` that repeat the header of `earlier`, if they have their lines to themselves."""
    rows = max(earlier.header_rows, 1)
    header, repeated = (
        [cell for cell in one.cells[: rows * one.width()] if cell.top < rows] for one in (earlier, later)
    )
    if _wording(header) != _wording(repeated) or len(repeated) == len(later.cells):
        return []
    return repeated if _lines_of(repeated).isdisjoint(_lines_of(later.cells[len(repeated) :])) else []


def _wording(cells: list[TableCell]) -> list[str]:
    return [cell.text().replace(" ", "").lower() for cell in cells]


def _lines_of(cells: list[TableCell]) -> set[TextLine]:
    return {piece.line for cell in cells for piece in cell.pieces}


def append_table(earlier: Table, later: Table) -> list[TextLine]:
    """Add the later table to the earlier. Returns the lines of a repeated header, which are left out."""
    repeated = _repeated_header(earlier, later)
    cells, height = later.cells[len(repeated) :], earlier.height()
    if repeated:
        earlier.header_rows = max(earlier.header_rows, 1)
    last_row = {cell.first: cell for cell in earlier.cells[-4 * earlier.width() :] if cell.bottom == height - 1}
    opening = [cell for cell in cells[: later.width()] if cell.top == cells[0].top]
    shift = height - cells[0].top - _is_broken_row(last_row, opening)
    for cell in cells:
        cell.top, cell.bottom = cell.top + shift, cell.bottom + shift
        if cell.top < height:
            last_row[cell.first].absorb(cell)
        else:
            earlier.cells.append(cell)
    earlier.columns = later.columns
    earlier.typed_rules += later.typed_rules
    return sorted(_lines_of(repeated), key=lambda line: line.position)


def _is_broken_row(above: dict[int, TableCell], below: list[TableCell]) -> bool:
    """Whether the page broke inside a row."""
    if not all(cell.first in above and above[cell.first].last == cell.last for cell in below):
        return False
    pairs = [(above[cell.first].pieces[-1], cell.pieces[0]) for cell in below]
    if any(lower.is_value for _, lower in pairs):
        return False
    continued = [reads_on(*pair) for pair in pairs]
    return any(continued) and (below[0].first > 0 or (all(continued) and len(below) < len(above)))
