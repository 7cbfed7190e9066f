"""Plain text as PDF pages in Courier, so that it can stand among the other files of a portfolio."""

import re

import pikepdf
from pikepdf import Dictionary, Name

from rubricator.read.drawing_order import as_drawn
from rubricator.read.text import decode, split_pages, typed_lines

_SIZE, _ADVANCE, _LEADING, _MARGIN = 10, 6, 12, 66
_COLUMNS, _ROWS = 80, 55
_LINE = re.compile(r".{1,250}|^$", re.MULTILINE)  # A longer one would make too wide a page.


def text_to_pdf(data: bytes, name: str) -> pikepdf.Pdf:
    pdf = pikepdf.new()
    font = Dictionary(Type=Name.Font, Subtype=Name.Type1, BaseFont=Name.Courier, Encoding=Name.WinAnsiEncoding)
    resources = pdf.make_indirect(Dictionary(Font=Dictionary(Courier=font)))
    for text in split_pages(decode(data, name), name):
        lines = _LINE.findall("\n".join(typed_lines(text)).rstrip())
        size = 2 * _MARGIN + _ADVANCE * max(_COLUMNS, *map(len, lines)), 2 * _MARGIN + _LEADING * _ROWS
        for start in range(0, len(lines), _ROWS):
            drawn = " ".join(f"T* {_draw(as_drawn(line))}" for line in lines[start : start + _ROWS])
            content = f"BT /Courier {_SIZE} Tf {_LEADING} TL {_MARGIN} {size[1] - _MARGIN} Td {drawn} ET"
            page = pdf.add_blank_page(page_size=size)
            page.obj.Resources, page.obj.Contents = resources, pdf.make_stream(content.encode())
    return pdf


def _draw(line: str) -> str:
    """Letters that Courier lacks show as question marks, and are still stated as the actual text."""
    shown = line.encode("cp1252", "replace")
    drawn = f"<{shown.hex()}> Tj"
    if shown.decode("cp1252") == line:
        return drawn
    return f"/Span <</ActualText <feff{line.encode('utf-16-be').hex()}>>> BDC {drawn} EMC"
