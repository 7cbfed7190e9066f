"""A block's text for the formats that have no styles. Struck text must not read as if it were in force."""

import re
import zlib
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from pathlib import PurePath

from rubricator.document import Block, Document

STRUCK_OPENS, STRUCK_CLOSES = "<del>", "</del>"
LONGEST_CONTEXT = 1000
_LONGEST_NAME = 255  # bytes
_TWO_NUMBERS = re.compile(r"\d[-+−–]?\d").match


class Wording:
    """Gives any range of the text with struck words marked. `in_columns` adds a tab for each empty cell of a table."""

    def __init__(self, block: Block, *, in_columns: bool = False) -> None:
        self._text = block.text
        self._starts: list[int] = []
        self._ends: list[int] = []
        for start, end in sorted((span.start, span.end) for span in block.spans if span.struck):
            if self._ends and start <= self._ends[-1]:
                self._ends[-1] = max(end, self._ends[-1])
            else:
                self._starts.append(start)
                self._ends.append(end)
        self._extras = sorted([*_carets(block), *(_missing_tabs(block) if in_columns else ())])

    def cut(self, start: int = 0, end: int | None = None) -> str:
        end = len(self._text) if end is None else end
        if not self._starts and not self._extras:
            return self._text[start:end]
        additions = self._extras[bisect_left(self._extras, (start,)) : bisect_left(self._extras, (end,))]
        for index in range(bisect_right(self._ends, start), bisect_left(self._starts, end)):
            opens, closes = trimmed(self._text, max(self._starts[index], start), min(self._ends[index], end))
            if opens < closes:
                additions += [(opens, STRUCK_OPENS), (closes, STRUCK_CLOSES)]
        pieces = []
        for position, addition in sorted(additions, key=lambda pair: pair[0]):
            pieces += [self._text[start:position], addition]
            start = position
        return "".join(pieces) + self._text[start:end]


def marked(block: Block) -> str:
    return Wording(block, in_columns=True).cut()


def excerpt(block: Block, most: int = LONGEST_CONTEXT) -> str:
    """For text that an output repeats many times, and which must therefore be short."""
    return marked(block) if len(block.text) <= most else Wording(block).cut(0, most) + "…"


def trimmed(text: str, start: int, end: int) -> tuple[int, int]:
    """The range without the white space at its ends."""
    part = text[start:end]
    start += len(part) - len(part.lstrip())
    return start, start + len(part.strip())


def trimmed_part(block: Block, start: int, end: int) -> tuple[int, int]:
    """As `trimmed`, but a line of code keeps its indent."""
    start, end = trimmed(block.text, start, end)
    opening = start
    while block.role == "code" and opening and block.text[opening - 1] in " \t":
        opening -= 1
    return opening if start < end and block.text[opening - 1 : opening] in ("", "\n") else start, end


def blanked(text: str, ranges: Iterable[tuple[int, int]]) -> str:
    """With spaces in these ranges, so that all offsets stay true."""
    letters = list(text)
    for start, end in ranges:
        letters[start:end] = " " * len(text[start:end])
    return "".join(letters)


def source_name(document: Document) -> str:
    return document.source.name if document.source else "document"


def source_stem(document: Document) -> str:
    """Safe as a part of a file's name."""
    return PurePath(source_name(document).replace("\\", "/")).stem.strip("<>") or "document"


def part_name(stem: str, ending: str) -> str:
    """For a table's or a picture's file. A stem that leaves no room is cut, and a checksum keeps it from its like."""
    whole = stem.encode(errors="surrogatepass")
    room = _LONGEST_NAME - len(ending)
    if len(whole) <= room:
        return stem + ending
    mark = f"-{zlib.crc32(whole):08x}"
    return whole[: room - len(mark)].decode(errors="ignore") + mark + ending


def _carets(block: Block) -> list[tuple[int, str]]:
    """A raised digit after a digit, be it a power or a footnote's marker, would read as a part of the number.

    So would a lowered one, which gets an underscore.
    """
    scripts = (span for span in block.spans if (span.superscript or span.subscript) and span.start)
    return [(one.start, "^" if one.superscript else "_") for one in scripts if _TWO_NUMBERS(block.text, one.start - 1)]


def _missing_tabs(block: Block) -> list[tuple[int, str]]:
    missing, row, column, end = [], -1, 0, 0
    for cell in block.cells:
        if cell.row != row:
            column, end = 0, block.text.rfind("\n", 0, cell.start) + 1
        if (count := cell.column - column - block.text.count("\t", end, cell.start)) > 0:
            missing.append((cell.start, "\t" * count))
        row, column, end = cell.row, cell.column, cell.end
    return missing
