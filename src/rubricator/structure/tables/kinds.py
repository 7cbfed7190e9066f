"""What the cells show about something laid out as a table."""

import re
from itertools import groupby

from rubricator.document.numbering import read_marker
from rubricator.layout.tables.cells import Table
from rubricator.layout.tables.header import is_datum

_DEFINES = re.compile(r"[“\"‘'][^”\"]{1,80}[”\"’']\W*$|.{1,80}?\t(?:shall )?(?:means?|ha(?:s|ve) the meaning)\b").match
_PROSE_WORDS, _MOST_HEADER_ROWS = 9, 3


def is_regular(table: Table) -> bool:
    """Whether a ruled grid is a table by its cells alone, unlike a form, a page's frame or highlighted text."""
    rows = [len(list(cells)) for _, cells in groupby(table.cells, lambda cell: cell.top)]
    divided = sum(count > 1 for count in rows)
    return table.boxed and divided >= max(2, len(rows) / 2) and is_orderly(table)


def is_orderly(table: Table) -> bool:
    """Whether most of the body keeps to one column each, unlike a diagram's labels or prose under a stray grid."""
    body = [cell for cell in table.cells if cell.top >= table.header_rows] or table.cells
    single = [cell for cell in body if cell.first == cell.last]
    letters = [sum(len(piece.text) for cell in cells for piece in cell.pieces) for cells in (single, body)]
    return len(single) > 0.65 * len(body) and letters[0] > 0.4 * letters[1]


def is_clause_list(table: Table) -> bool:
    """Whether the rows are numbered clauses, bullets or definitions: a marker or a term, and then running text."""
    rows = [[cell.text for cell in cells] for _, cells in groupby(table.cells, lambda cell: cell.top)]
    marked = [bool(read_marker(" ".join(row)) or _DEFINES(row[0]) or _DEFINES("\t".join(row[:2]))) for row in rows]
    if 2 * sum(marked) <= len(rows) or (not marked[0] and len(rows[0]) > 1):
        return False
    if any(len(row) > 3 for row in rows) or any(text.count(" ") >= _PROSE_WORDS for row in rows for text in row[:-1]):
        return False
    prose = sum(len(row[-1]) for row in rows if row[-1].count(" ") >= _PROSE_WORDS)
    return 2 * prose > sum(len(text) for row in rows for text in row)


def has_own_header(table: Table) -> bool:
    """The first row of a table's later part is easily taken for a header, so this asks for one that stands out."""
    head = [piece for cell in table.cells if cell.top < table.header_rows for piece in cell.pieces]
    body = [piece for cell in table.cells if cell.top >= table.header_rows and cell.first for piece in cell.pieces]
    if not head or not body:
        return False
    if all(piece.bold for piece in head) and not all(piece.bold for piece in body):
        return True
    return 2 * sum(piece.is_value for piece in body) > len(body) and any(
        piece.first and not is_datum(piece) for piece in head
    )


def is_only_header(table: Table) -> bool:
    """Whether it may be the header of a table below, cut off from it by the label of a section."""
    return table.height <= _MOST_HEADER_ROWS and not any(is_datum(cell.pieces[0]) for cell in table.cells)
