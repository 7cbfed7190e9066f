"""The FinTOC-2019 table: a text block in each row, with its flags and its label."""

import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from rubricator.errors import FileAccessError, InvalidFileError
from rubricator.tasks.titles.text_rows import Row
from rubricator.tasks.titles.training.examples import LabelledRows
from rubricator.tasks.titles.training.spreadsheets import Grid, read_grids, would_lose_cells, write_grid

_TEXT, _LABEL, _DOCUMENT = "text_blocks", "label", "xmlfile"
_FLAGS = Row._fields[1:]
_REQUIRED = (_TEXT, "is_bold", "is_italic")
_COLUMNS = {name.replace("_", ""): name for name in (_TEXT, _LABEL, _DOCUMENT, *_FLAGS)}
_COLUMNS |= {"text": _TEXT, "textblock": _TEXT, "labels": _LABEL}
# Spreadsheet programs save truth values in their user's language.
_TRUTH = {
    **dict.fromkeys("1 true t yes y x wahr vrai verdadero verdadeiro vero waar".split(), True),
    **dict.fromkeys("0 false f no n falsch faux falso onwaar".split(), False),
}
_NOT_LETTERS, _ZEROS = re.compile(r"[\W_]+"), re.compile(r"(?<=\d)([.,]0+)?(e\+?0+)?$")
_HEADER_WITHIN = 50


class Table:
    """`rows` has the rows below the header, less the empty ones and repeats of the header."""

    def __init__(self, path: Path) -> None:
        self._name = str(path)
        self._grid, self._header = self._find_table(path)
        header = self._grid.rows[self._header]
        names = _column_names(header)
        if missing := [name for name in _REQUIRED if name not in names]:
            raise self._error(self._header, f"has no column {missing[0]}")
        if twice := [name for name in names if name and names.count(name) > 1]:
            raise self._error(self._header, f"has two columns for {twice[0]}")
        self._columns = {name: position for position, name in enumerate(names) if name}
        self._places = [
            place
            for place, cells in enumerate(self._grid.rows)
            if place > self._header and any(map(_clean, cells)) and cells != header
        ]
        self.rows = [self._row(place) for place in self._places]
        if not any(row.text for row in self.rows):
            raise InvalidFileError(self._name, "the table has no rows with text")

    def _find_table(self, path: Path) -> tuple[Grid, int]:
        found = []
        for grid in read_grids(path):
            known = [set(_column_names(cells)) - {None} for cells in grid.rows[:_HEADER_WITHIN]]
            found += [(grid, place) for place, names in enumerate(known) if len(names) > 1][:1]
        if not found:
            raise InvalidFileError(self._name, f"no header with the columns {', '.join(_REQUIRED)} and {_LABEL}")
        if len(found) > 1:
            raise InvalidFileError(self._name, "several sheets hold a table; keep one in a file")
        if fault := found[0][0].fault:
            raise InvalidFileError(self._name, fault)
        return found[0]

    def _error(self, place: int, cause: str) -> InvalidFileError:
        return InvalidFileError(self._name, f"row {place + 1} {cause}")

    def _cell(self, place: int, column: str) -> str:
        cells, position = self._grid.rows[place], self._columns.get(column)
        return _clean(cells[position]) if position is not None and position < len(cells) else ""

    def _flag(self, place: int, column: str) -> bool | None:
        value = self._cell(place, column)
        flag = _TRUTH.get(_ZEROS.sub("", value.lstrip("'").casefold()))
        if value and flag is None:
            raise self._error(place, f"has {value[:40]!r} for {column}, which takes 1 or 0")
        return flag

    def _row(self, place: int) -> Row:
        if any(map(_clean, self._grid.rows[place][len(self._grid.rows[self._header]) :])):
            raise self._error(place, "has more cells than the header; put text with a delimiter in quotation marks")
        shown = Row.of(self._cell(place, _TEXT))
        given = (self._flag(place, column) for column in _FLAGS)
        return Row(shown.text, *(own if flag is None else flag for flag, own in zip(given, shown[1:], strict=True)))

    @property
    def is_labelled(self) -> bool:
        return all(self._cell(place, _LABEL) for place in self._places)

    def labelled(self) -> LabelledRows:
        """A row's origin is its document or, where the table names none, its text."""
        truth = [self._flag(place, _LABEL) for place in self._places]
        if None in truth:
            cause = "has no label; give it 1 for a title or 0, or have the labels filled in with evaluate --fill"
            raise self._error(self._places[truth.index(None)], cause)
        origins = [self._cell(place, _DOCUMENT) or row.text for place, row in zip(self._places, self.rows, strict=True)]
        return LabelledRows(self.rows, np.array(truth), origins)

    def write(self, path: Path, labels: Sequence[bool], *, force: bool = False) -> None:
        """A copy with these labels. The column is added if there is none."""
        rows = [list(cells) for cells in self._grid.rows]
        if (column := self._columns.get(_LABEL)) is None:
            column = len(rows[self._header])
            rows[self._header].append(_LABEL)
        for place, label in zip(self._places, labels, strict=True):
            rows[place] += [""] * (column + 1 - len(rows[place]))
            rows[place][column] = int(label)
        filled = self._grid._replace(rows=rows)
        if not force and would_lose_cells(path, filled):
            raise FileAccessError(str(path), "exists, and holds other values; choose another name, or give --force")
        write_grid(path, filled)


def _clean(cell: object) -> str:
    return " ".join(unicodedata.normalize("NFC", str(cell)).split())


def _column_names(cells: Sequence[object]) -> list[str | None]:
    return [_COLUMNS.get(_NOT_LETTERS.sub("", str(cell)).casefold()) for cell in cells]
