"""The cells of a CSV or Excel file. Text that is written stays text in a spreadsheet program."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from rubricator.errors import FileAccessError, InvalidFileError, first_line, needing_extra
from rubricator.files import read_file, write_file
from rubricator.read.text import decode

SUFFIXES = (".csv", ".tsv", ".xlsx")
_MOST_BYTES, _MOST_CELLS, _LONGEST_CELL = 500_000_000, 20_000_000, 32_767
_FORMULA = re.compile(r"(?![+-]?[\d.,]*\Z)'*\s*[=+@-]").match
_UNWRITABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class Grid(NamedTuple):
    rows: list[list[Any]]
    delimiter: str = ","
    fault: str | None = None  # why the rows end early


def read_grids(path: Path) -> Iterator[Grid]:
    """Each sheet of a workbook, or a text file as each delimiter would split it."""
    data, name = read_file(path), str(path)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InvalidFileError(name, "an old or protected Excel file; save it as .xlsx without a password, or as CSV")
    if data.startswith(b"PK\x03\x04"):
        yield from _sheets(data, name)
        return
    text = decode(data, name)
    for delimiter in ",;\t|":
        grid = _split(text, delimiter, csv.QUOTE_MINIMAL)
        # Tab-separated files are often written with no quoting at all.
        yield _split(text, delimiter, csv.QUOTE_NONE) if grid.fault and delimiter == "\t" else grid


def _split(text: str, delimiter: str, quoting: Any) -> Grid:
    lines, rows = io.StringIO(text, newline=""), list[list[Any]]()
    try:
        for row in csv.reader(lines, delimiter=delimiter, quoting=quoting, skipinitialspace=True, strict=True):
            rows.append([cell[1:] if cell[:1] == "'" and _FORMULA(cell) else cell for cell in row])
    except csv.Error as error:
        return Grid(rows, delimiter, f"row {len(rows) + 1} is not valid CSV ({error}); check its quotation marks")
    return Grid(rows, delimiter)


def _sheets(data: bytes, name: str) -> list[Grid]:
    with needing_extra("teach", name):
        from openpyxl import load_workbook

    try:
        if sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(data)).infolist()) > _MOST_BYTES:
            raise ValueError(f"it unpacks to over {_MOST_BYTES // 10**6} MB")
        # openpyxl warns of each style or extension that it does not read.
        with warnings.catch_warnings(action="ignore"):
            written = _values(load_workbook(io.BytesIO(data), read_only=True))
            if any(str(cell).startswith("=") for rows in written for row in rows for cell in row):
                _put_results(written, _values(load_workbook(io.BytesIO(data), read_only=True, data_only=True)))
    except Exception as error:
        raise InvalidFileError(name, f"not a usable .xlsx workbook: {first_line(error)}") from None
    return [Grid(rows) for rows in written]


def _values(workbook: Any) -> list[list[list[Any]]]:
    sheets, cells = list[list[list[Any]]](), 0
    for sheet in workbook.worksheets:
        sheet.reset_dimensions()  # Many programs state them wrongly.
        sheets.append([])
        for row in sheet.iter_rows(values_only=True):
            if (cells := cells + max(len(row), 10)) > _MOST_CELLS:
                raise ValueError(f"it has over {_MOST_CELLS:,} cells")
            sheets[-1].append(["" if cell is None else cell for cell in row])
    return sheets


def _put_results(written: list[list[list[Any]]], results: list[list[list[Any]]]) -> None:
    """A formula with no result is text that starts with "=", and was taken for a formula when it was saved."""
    for rows, computed_rows in zip(written, results, strict=True):
        for row, computed in zip(rows, computed_rows, strict=True):
            row[:] = [cell if result == "" else result for cell, result in zip(row, computed, strict=True)]


def write_grid(path: Path, grid: Grid) -> None:
    """In the format that the name's suffix says, which is one of `SUFFIXES`."""
    if (suffix := path.suffix.lower()) == ".xlsx":
        write_file(path, _workbook(grid, str(path)))
        return
    text = io.StringIO()
    rows = ([f"'{cell}" if _FORMULA(str(cell)) else cell for cell in row] for row in grid.rows)
    csv.writer(text, delimiter="\t" if suffix == ".tsv" else grid.delimiter).writerows(rows)
    write_file(path, text.getvalue().encode("utf-8-sig"))  # Excel reads UTF-8 only after a byte-order mark.


def would_lose_cells(path: Path, grid: Grid) -> bool:
    """Whether a file there holds other cells than writing the grid would leave. A workbook's bytes always differ."""
    if not path.is_file() or not path.stat().st_size:
        return False
    with TemporaryDirectory(prefix="rubricator-") as folder:
        write_grid(fresh := Path(folder, path.name), grid)
        try:
            return list(read_grids(path)) != list(read_grids(fresh))
        except InvalidFileError:
            return True


def _workbook(grid: Grid, name: str) -> bytes:
    with needing_extra("teach", name):
        from openpyxl import Workbook
        from openpyxl.cell import WriteOnlyCell

    def as_text(value: str) -> Any:
        cell = WriteOnlyCell(sheet, _UNWRITABLE.sub(" ", value))
        cell.data_type = "s"
        return cell

    if any(len(str(cell)) > _LONGEST_CELL for row in grid.rows for cell in row):
        raise FileAccessError(name, f"Excel holds at most {_LONGEST_CELL:,} characters in a cell; write a .csv file")
    workbook, content = Workbook(write_only=True), io.BytesIO()
    sheet = workbook.create_sheet()
    for row in grid.rows:
        sheet.append([None if cell == "" else as_text(cell) if isinstance(cell, str) else cell for cell in row])
    workbook.save(content)
    return content.getvalue()
