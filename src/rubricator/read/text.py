"""Plain text, set as a typewriter would set it, so that the later stages need not know the difference."""

import codecs
import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from rubricator.document import Page
from rubricator.errors import InvalidFileError
from rubricator.read.limits import MOST_TEXT
from rubricator.read.page import ASCENT, DESCENT, Style
from rubricator.read.words import PageWords, Word

MOST_LINES = 2_000_000
_SIZE, _ADVANCE, _LEADING, _MARGIN = 10.0, 6.0, 12.0, 66.0
_STYLE = Style("Courier", _SIZE)
_COLUMNS, _ROWS, _TAB = 80, 55, 8
# A line longer than any typed page is a paragraph that was never wrapped.
_LONGEST_TYPED = 135
_UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_PAGE_MARK = re.compile(r"\f|^[ \t]*<PAGE>", re.MULTILINE | re.IGNORECASE)
_LINE_END = re.compile(r"\r\n?|[\v\x85\u2028\u2029]")
_ODD_SPACE = re.compile(r"[^\S\n\f\t ]")
# A terminal's colour codes go as a whole.
_UNPRINTED = re.compile(r"\x1b\[[\d;]{0,30}m|[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u2060\ufeff\ud800-\udfff]")
# textwrap takes ten times as long. The first line keeps its indent.
_TYPED_LINE = re.compile(rf"(?:^|\S).{{0,{_COLUMNS - 1}}}(?<=\S)(?= |$)|\S+")
_WORD_GOES_ON = re.compile(r"(?!(?:[a-z]|[ivx]+)[.)] )[a-z]")  # not the number of an item
_CLAUSE_END = re.compile(r'(?:[.:;!?][)\]"”’]*|[;,] (?:and|or))$')
_BLANK_LINES = re.compile(r"\n{4,}")


def is_text_file(name: str, data: bytes) -> bool:
    """Standard input has no name to go by. What holds no PDF and no zero byte is text."""
    if name == "<stdin>":
        return bool(data) and b"%PDF" not in data[:1024] and (b"\0" not in data or data.startswith(_UTF16_MARKS))
    return name.lower().endswith(".txt")


def decode(data: bytes, name: str) -> str:
    import chardet

    try:
        return data.decode(chardet.detect(data, max_bytes=len(data) + 1)["encoding"] or "utf-8")
    except UnicodeDecodeError:
        raise InvalidFileError(name, "not text in a common encoding; save it as UTF-8") from None


def read_text(text: str, name: str) -> Sequence[PageWords]:
    """A page is as long as its text."""
    return _Pages(split_pages(text, name))


def split_pages(text: str, name: str) -> list[str]:
    """A form feed or a line that starts with <PAGE> begins a page."""
    if len(text) + (_TAB - 1) * text.count("\t") > MOST_TEXT:
        raise InvalidFileError(name, f"the text is too long: the limit is {MOST_TEXT:,} characters; split it")
    text = _UNPRINTED.sub("", _ODD_SPACE.sub(" ", _LINE_END.sub("\n", unicodedata.normalize("NFC", text))))
    if text.count("\n") + text.count("\f") > MOST_LINES:
        raise InvalidFileError(name, f"the text is too long: the limit is {MOST_LINES:,} lines; split it")
    pages = [page for page in _PAGE_MARK.split(text) if page.strip()]
    if not pages:
        raise InvalidFileError(name, "the file is empty")
    return pages


class _Pages(Sequence[PageWords]):
    """Each is set when it is asked for, so that too many are refused at once, and a few can be chosen."""

    def __init__(self, texts: list[str]) -> None:
        self._texts = texts

    def __len__(self) -> int:
        return len(self._texts)

    def __getitem__(self, key: int | slice) -> Any:
        if isinstance(key, slice):
            return [self[index] for index in range(len(self))[key]]
        return _set_page(typed_lines(self._texts[key]), key + 1)


def typed_lines(page: str) -> list[str]:
    """The page's lines without tabs, and wrapped if they are whole paragraphs."""
    lines = [line.expandtabs(_TAB).rstrip() for line in page.split("\n")]
    if sum(len(line) for line in lines if len(line) > _LONGEST_TYPED) > 0.3 * sum(map(len, lines)):
        lines = [line for paragraph in _paragraphs(lines) for line in (*_TYPED_LINE.findall(paragraph), "")]
    return _BLANK_LINES.sub("\n\n\n", "\n".join(lines).strip("\n")).split("\n")


def _paragraphs(lines: list[str]) -> list[str]:
    """Each line is one, unless long lines often end in mid-sentence, as in text that was taken from a web page."""
    seams = [(line, following) for line, following in pairwise(lines) if len(line) > _LONGEST_TYPED and following]
    broken = sum(_is_cut_off(line) and bool(_WORD_GOES_ON.match(following)) for line, following in seams)
    if broken <= 0.3 * len(seams):
        return list(filter(None, lines))
    paragraphs: list[list[str]] = []
    for before, line in pairwise(["", *lines]):
        if before and line and (_is_cut_off(before) or _WORD_GOES_ON.match(line)):
            paragraphs[-1].append(line.lstrip())
        elif line:
            paragraphs.append([line])
    return list(map(" ".join, paragraphs))


def _is_cut_off(line: str) -> bool:
    return len(line) > _LONGEST_TYPED and not _CLAUSE_END.search(line[-8:])


def _set_page(lines: list[str], number: int) -> PageWords:
    words: list[Word] = []
    for row in range(len(lines)):
        left, baseline = _MARGIN, _MARGIN + _LEADING * (row + 1)
        top, bottom = baseline - ASCENT * _SIZE, baseline + DESCENT * _SIZE
        for text in lines[row].split(" "):
            right = left + _ADVANCE * len(text)
            if text:
                words.append(Word(left, top, right, bottom, text, baseline, _SIZE, _STYLE))
            left = right + _ADVANCE
    width, height = _ADVANCE * max(_COLUMNS, max(map(len, lines))), _LEADING * max(len(lines), _ROWS)
    return PageWords(Page(number, width + 2 * _MARGIN, height + 2 * _MARGIN), words=words, one_column=True)
