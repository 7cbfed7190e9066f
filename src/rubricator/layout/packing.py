"""A page of lines on its way from a helper process. Pickling each word by itself would cost more than reading it."""

# Compiled with Cython.

from copy import copy
from operator import attrgetter
from typing import Any, final

import numpy as np

from rubricator.c_types import DoubleBuffer
from rubricator.layout.line import PageLines, TextLine
from rubricator.read.page import Style
from rubricator.read.words import Word

_NUMBERS_A_WORD = 15
# What the layout sets, in the order of TextLine's fields, but for the words.
_EDGES_AND_TEXT = attrgetter("left", "top", "right", "bottom", "text")
_MEASURES = attrgetter(
    *"page baseline askew apart tag column column_left column_right first_word_right last_run_left gaps widest_gap "
    "runs_in_row rule_above rule_below uprights dividers backing curves to_picture grid".split()
)


@final
class PackedPage:
    """It is unpickled as the page itself."""

    _page: PageLines

    def __init__(self, page: PageLines) -> None:
        self._page = page

    def __reduce__(self) -> tuple[object, ...]:
        lines, rest = self._page.lines, copy(self._page)
        rest.lines, numbers = [], np.empty(_NUMBERS_A_WORD * sum([len(line.words) for line in lines]))
        tape = _Tape(numbers, [])
        for line in lines:
            for word in line.words:
                tape.put_word(word)
        fields = [(_EDGES_AND_TEXT(line), len(line.words), _MEASURES(line)) for line in lines]
        return unpack, (rest, fields, numbers, tape.styles)


def unpack(
    page: PageLines, fields: list[tuple[Any, int, Any]], numbers: DoubleBuffer, styles: list[Style]
) -> PageLines:
    tape = _Tape(numbers, styles)
    for edges_and_text, word_count, measures in fields:
        arguments: list[Any] = [*edges_and_text, [], *measures]
        line: TextLine = TextLine(*arguments)
        line.words = [tape.take_word(line.text) for _ in range(word_count)]
        page.lines.append(line)
    return page


@final
class _Tape:
    """Words as one number after another."""

    styles: list[Style]
    _numbers: DoubleBuffer
    _position: int

    def __init__(self, numbers: DoubleBuffer, styles: list[Style]) -> None:
        self._numbers, self.styles, self._position = numbers, styles, 0

    def _put(self, first: float, second: float, third: float) -> None:
        at, self._position = self._position, self._position + 3
        self._numbers[at], self._numbers[at + 1], self._numbers[at + 2] = first, second, third

    def _take(self) -> tuple[float, float, float]:
        at, self._position = self._position, self._position + 3
        return float(self._numbers[at]), float(self._numbers[at + 1]), float(self._numbers[at + 2])

    def put_word(self, word: Word) -> None:
        if not self.styles or self.styles[-1] is not word.style:
            self.styles.append(word.style)
        self._put(word.start, word.start + len(word.text), len(self.styles) - 1)
        self._put(word.left, word.top, word.baseline)
        self._put(word.right, word.bottom, word.size)
        self._put(word.spaced, word.askew, 1 * word.raised - 1 * word.lowered)
        self._put(word.tied, word.backward, word.tag)

    def take_word(self, text: str) -> Word:
        start, end, style = self._take()
        word: Word = Word(0.0, 0.0, 0.0, 0.0, text[int(start) : int(end)], 0.0, 0.0, self.styles[int(style)])
        word.left, word.top, word.baseline = self._take()
        word.right, word.bottom, word.size = self._take()
        spaced, askew, raised = self._take()
        tied, backward, tag = self._take()
        word.spaced, word.askew, word.raised, word.start = spaced > 0, askew > 0, raised > 0, int(start)
        word.tied, word.backward, word.tag = tied > 0, backward > 0, int(tag)
        word.lowered = raised < 0
        return word
