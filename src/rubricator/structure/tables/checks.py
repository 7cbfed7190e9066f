"""What the cells show about something laid out as a table."""

import re

from rubricator.document.numbering import read_marker
from rubricator.layout.tables.cells import Table, TableCell
from rubricator.layout.tables.header import count_data
from rubricator.layout.tables.pieces import Piece, are_bold

_DEFINITION = r"[“\"‘'][^”\"]{1,80}[”\"’']\W*$|.{1,80}?\t(?:shall )?(?:means?|ha(?:s|ve) the meaning)\b"
_PROSE_WORDS, _MOST_HEADER_ROWS, _MOST_CLAUSE_CELLS = 9, 3, 3


def _rows(table: Table) -> list[list[TableCell]]:
    """The cells that start in each row."""
    rows: list[list[TableCell]] = [[] for _ in range(table.height())]
    for cell in table.cells:
        rows[cell.top].append(cell)
    return rows


def is_regular(table: Table) -> bool:
    """Whether a ruled grid is a table by its cells alone, unlike a form, a page's frame or highlighted text."""
    divided = len([row for row in _rows(table) if len(row) > 1])
    return table.boxed and divided >= 2 and 2 * divided >= table.height() and is_orderly(table)


def is_orderly(table: Table) -> bool:
    """Whether most of the body keeps to one column each, unlike a diagram's labels or prose under a stray grid."""
    body: list[TableCell] = [cell for cell in table.cells if cell.top >= table.header_rows] or table.cells
    single = [cell for cell in body if cell.first == cell.last]
    return len(single) > 0.65 * len(body) and _count_letters(single) > 0.4 * _count_letters(body)


def _count_letters(cells: list[TableCell]) -> int:
    return sum([len(piece.text) for cell in cells for piece in cell.pieces])


def is_clause_list(table: Table) -> bool:
    """Whether the rows are numbered clauses, bullets or definitions: a marker or a term, and then running text."""
    cells = _rows(table)
    if max(map(len, cells)) > _MOST_CLAUSE_CELLS:
        return False
    rows = [[cell.text() for cell in row] for row in cells]
    prose = sum([len(row[-1]) for row in rows if _is_prose(row[-1])])
    if 2 * prose <= len("".join(map("".join, rows))) or [text for row in rows for text in row[:-1] if _is_prose(text)]:
        return False
    marked = [_is_marked(row) for row in rows]
    return 2 * sum(marked) > len(rows) and (marked[0] or len(rows[0]) == 1)


def _is_prose(text: str) -> bool:
    return text.count(" ") >= _PROSE_WORDS


def _is_marked(row: list[str]) -> bool:
    """Whether a row starts with a number, a bullet or a term that it defines."""
    return bool(
        read_marker(" ".join(row)) or re.match(_DEFINITION, row[0]) or re.match(_DEFINITION, "\t".join(row[:2]))
    )


def has_own_header(table: Table) -> bool:
    """The first row of a table's later part is easily taken for a header, so this asks for one that stands out."""
    cells, rows = table.cells, table.header_rows
    head: list[Piece] = [piece for cell in cells if cell.top < rows for piece in cell.pieces]
    body: list[Piece] = [piece for cell in cells if cell.top >= rows and cell.first > 0 for piece in cell.pieces]
    if not head or not body:
        return False
    if are_bold(head) and not are_bold(body):
        return True
    values, labels = [piece for piece in body if piece.is_value], [piece for piece in head if piece.first > 0]
    return 2 * len(values) > len(body) and count_data(labels) < len(labels)


def is_only_header(table: Table) -> bool:
    """Whether a table may be the header of one below, cut off from it by the label of a section."""
    return table.height() <= _MOST_HEADER_ROWS and count_data([cell.pieces[0] for cell in table.cells]) == 0
