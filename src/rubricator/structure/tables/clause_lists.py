"""Contracts are often typed into tables. Their clauses belong in the tree, whatever the region network says."""

import re

from rubricator.document.numbering import read_marker
from rubricator.layout.tables.cells import Table

_DEFINITION = r"[“\"‘'][^”\"]{1,80}[”\"’']\W*$|.{1,80}?\t(?:shall )?(?:means?|ha(?:s|ve) the meaning)\b"
_PROSE_WORDS, _MOST_COLUMNS = 9, 3


def is_clause_list(table: Table) -> bool:
    """Whether the rows are numbered clauses, bullets or definitions: a marker or a term, and then running text."""
    rows: list[list[str]] = [[] for _ in range(table.height())]
    for cell in table.cells:
        rows[cell.top].append(cell.text())
        if len(rows[cell.top]) > _MOST_COLUMNS:
            return False
    prose = sum(len(row[-1]) for row in rows if _is_prose(row[-1]))
    if 2 * prose <= len("".join(map("".join, rows))) or any(_is_prose(text) for row in rows for text in row[:-1]):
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
