"""A table for spreadsheets and pandas: as CSV, or as a DataFrame."""

import csv
import io
import re
import zipfile
from codecs import BOM_UTF8
from typing import TYPE_CHECKING

import msgspec

from rubricator.document import Block, Document
from rubricator.errors import needing_extra
from rubricator.export.controls import escaped, visible
from rubricator.export.wording import Wording, excerpt, marked, part_name, source_stem

if TYPE_CHECKING:
    from pandas import DataFrame

_AMOUNT = r"[$€£¥]? ?(?:\d{1,3}(?:[,.' ]\d{3})+(?:[.,]\d+)?|\d+(?:[.,]\d+)?|\.\d+)(?:[eE][+-]?\d+| ?[%€])?"
_IS_NUMBER = re.compile(rf"[+-]{_AMOUNT}|-", re.ASCII).fullmatch
_TYPESET_MINUS = re.compile(rf"\A[−–‒](?={_AMOUNT}\Z)", re.ASCII)
# Where commas mark decimals, Excel parts a line at its semicolons, even in quotes. "sep=" would name another sign.
_BEFORE_FORMULA = re.compile(r'(?:\A|(?<=;))(?="*[=+@＝＋＠－-])|\A(?=(?i:sep)=)')
_CALLS = re.compile(r"\w\(|[|!]").search  # a function, a program or another file


def to_csv(table: Block) -> bytes:
    """As Excel reads it: UTF-8 with a byte order mark. A text that it would run as a formula gets a leading `'`."""
    content = io.StringIO()
    csv.writer(content).writerows(map(_harmless_row, _rows(table)))
    return BOM_UTF8 + content.getvalue().encode(errors="replace")


def to_dataframe(table: Block) -> "DataFrame":
    """The cells as texts. A column's name is what the header rows have over it, or without any its number."""
    with needing_extra("pandas", "to_dataframe"):
        from pandas import DataFrame

    rows = _rows(table)
    height = max((cell.row + 1 for cell in table.cells if cell.header), default=0)
    names = [" ".join(filter(None, column)) for column in zip(*rows[:height], strict=True)]
    return DataFrame(rows[height:], columns=names or None, dtype=str)


def csv_files(document: Document, stem: str) -> tuple[bytes, dict[str, bytes]]:
    """The JSON that lists the tables, and each one's CSV by its file's name."""
    tables = (block for block in document.blocks if block.role == "table" and block.text)
    named = {part_name(stem, f"-table-{number}.csv"): table for number, table in enumerate(tables, 1)}
    listing = [
        {
            "file": name.encode(errors="replace").decode(),
            "block": table.id,
            "pages": sorted({region.page for region in table.regions}),
            "captions": [excerpt(caption) for caption in document.captions(table)],
        }
        for name, table in named.items()
    ]
    return escaped(msgspec.json.encode(listing)) + b"\n", {name: to_csv(table) for name, table in named.items()}


def to_csv_archive(document: Document) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, table in csv_files(document, source_stem(document))[1].items():
            archive.writestr(zipfile.ZipInfo(name), table, zipfile.ZIP_DEFLATED)
    return content.getvalue()


def _rows(table: Block) -> list[list[str]]:
    """A header cell stands over each column that it spans. Any other stands once, or a sum would count it twice."""
    if table.role != "table":
        raise ValueError(f"block {table.id} is no table: its role is {table.role}")
    if not table.cells:
        return [line.split("\t") for line in marked(table).split("\n")]
    wording, rows = Wording(table), [[""] * len(row) for row in table.grid()]
    for cell in table.cells:
        width = cell.column_span if cell.header else 1
        rows[cell.row][cell.column : cell.column + width] = [wording.cut(cell.start, cell.end)] * width
    return rows


def _harmless_row(row: list[str]) -> list[str]:
    """Where only semicolons part a line, a signed number at its start would open a formula that holds the rest."""
    cells = [_harmless(text) for text in row]
    if cells[0].startswith(("+", "-")) and any(map(_CALLS, cells[1:])):
        cells[0] = f"'{cells[0]}"
    return cells


def _harmless(text: str) -> str:
    text = _TYPESET_MINUS.sub("-", visible(" ".join(text.split())))
    return text if _IS_NUMBER(text) else _BEFORE_FORMULA.sub("'", text)
