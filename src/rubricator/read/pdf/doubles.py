"""Text that is drawn twice, a hair apart, to look bold. It is read once, and as bold."""

# Compiled with Cython.

from typing import final

import numpy as np

from rubricator.c_types import FloatBuffer, IntBuffer
from rubricator.geometry import HeightIndex, Rectangle
from rubricator.read.pdf.characters import COPY, HIDDEN, THICKENED, Characters
from rubricator.read.pdf.drawn_page import DrawnPage
from rubricator.read.pdf.objects import TEXT, PageObject

_REACH = 0.1  # ems; the narrowest letters stand twice as far apart
_LEAST_OFFSET, _MOST_OFFSET = 0.04, 1.0  # points
_CELL, _MOST_COMPARED = 8.0, 64


@final
class PointGrid:
    """Finds points that nearly coincide. They are numbered by the caller, and hashed by the cell that they lie in."""

    _xs: FloatBuffer
    _ys: FloatBuffer
    _kinds: IntBuffer
    _latest: IntBuffer  # for each bucket, its last point plus one
    _earlier: IntBuffer  # for each point, the one before it in its bucket plus one
    _mask: int

    def __init__(self, count: int) -> None:
        self._mask = 255
        while self._mask < 4 * count:
            self._mask = 2 * self._mask + 1
        self._xs, self._ys = np.empty(count, np.float32), np.empty(count, np.float32)
        self._kinds, self._earlier = np.empty(count, np.int32), np.empty(count, np.int32)
        self._latest = np.zeros(self._mask + 1, np.int32)

    def add(self, point: int, x: float, y: float, kind: int) -> int:
        """Returns the nearest earlier point of this kind within `_MOST_OFFSET`, or -1."""
        self._xs[point], self._ys[point], self._kinds[point] = x, y, kind
        nearest, least = -1, _MOST_OFFSET
        for column in range(_cell(x - _MOST_OFFSET), _cell(x + _MOST_OFFSET) + 1):
            for row in range(_cell(y - _MOST_OFFSET), _cell(y + _MOST_OFFSET) + 1):
                other: int = self._latest[self._bucket(column, row, kind)] - 1
                compared = 0
                while other >= 0 and compared < _MOST_COMPARED:
                    if self._kinds[other] == kind and self.offset(point, other) < least:
                        nearest, least = other, self.offset(point, other)
                    other, compared = self._earlier[other] - 1, compared + 1
        bucket = self._bucket(_cell(x), _cell(y), kind)
        self._earlier[point], self._latest[bucket] = self._latest[bucket], point + 1
        return nearest

    def offset(self, point: int, other: int) -> float:
        return float(max(abs(self._xs[point] - self._xs[other]), abs(self._ys[point] - self._ys[other])))

    def _bucket(self, column: int, row: int, kind: int) -> int:
        return (column + 1_000_003 * row + 7919 * kind) & self._mask


def _cell(coordinate: float) -> int:
    cell: int = int(coordinate / _CELL)
    return cell


def mark_doubles(page: DrawnPage) -> None:
    """Flag the characters that repeat another, and those that a copy thickens."""
    if _may_repeat(page):
        _mark_copies(page.characters)
    if overstruck := _overstruck(page):
        for place in range(len(page.characters.text)):
            if page.characters.run_at(place).drawn in overstruck:
                page.characters.mark(place, THICKENED)


def _may_repeat(page: DrawnPage) -> bool:
    """A quick look: two text objects start in one place, or two words end in one."""
    runs, words = page.characters.runs, page.words
    grid = PointGrid(len(runs) + len(words))
    for index in range(len(runs)):
        if grid.add(index, runs[index].x, runs[index].y, 0) >= 0:
            return True
    for index in range(len(words)):
        if grid.add(len(runs) + index, words[index].right, words[index].baseline, 1) >= 0:
            return True
    return False


def _mark_copies(characters: Characters) -> None:
    count = len(characters.text)
    grid, matched = PointGrid(count), bytearray(count)
    pairs: list[tuple[int, int]] = []
    for place in range(count):
        if characters.has(place, HIDDEN):
            matched[place] = 1
            continue
        x, y = characters.origin(place)
        other = grid.add(place, x, y, ord(characters.text[place]))
        if other >= 0 and grid.offset(place, other) < _REACH * characters.run_at(other).size:
            pairs.append((other, place))
            matched[other] = matched[place] = 1
    # Two texts that overlap may share a letter by chance. A copy repeats all that its text object draws.
    runs, is_partial = characters.run_numbers, bytearray(len(characters.runs))
    for place in range(count):
        if not matched[place]:
            is_partial[runs[place]] = 1
    original: int
    copy: int
    for original, copy in pairs:
        if is_partial[runs[copy]]:
            original, copy = copy, original
        is_shifted = grid.offset(original, copy) > _LEAST_OFFSET
        # The letters of a ligature share one place, and one text object.
        if not is_partial[runs[copy]] and (is_shifted or runs[original] != runs[copy]):
            characters.mark(copy, COPY)
            if is_shifted:
                characters.mark(original, THICKENED)


def _overstruck(page: DrawnPage) -> set[PageObject]:
    """pdfium passes over a text object that repeats one of the last few. These are the ones that it has kept."""
    found: set[PageObject] = set()
    is_read = bytearray(len(page.objects))
    for run in page.characters.runs:
        is_read[run.drawn.depth] = 1
    # Most of the others hold only a space.
    copies: list[PageObject] = [
        one for one in page.objects if one.kind == TEXT and not is_read[one.depth] and one.height() > 0.1
    ]
    if not copies:
        return found
    tops = HeightIndex([one.top for one in copies])
    for run in page.characters.runs:
        for index in tops.between(run.drawn.top - _MOST_OFFSET, run.drawn.top + _MOST_OFFSET):
            copy = copies[index]
            is_shifted = _LEAST_OFFSET < _offset(copy, run.drawn) < _MOST_OFFSET
            if is_shifted and copy.holder == run.drawn.holder and copy.holds_centre_of(run.drawn):
                found.add(run.drawn)
    return found


def _offset(box: Rectangle, other: Rectangle) -> float:
    across = max(abs(box.left - other.left), abs(box.right - other.right))
    return max(across, abs(box.top - other.top), abs(box.bottom - other.bottom))
