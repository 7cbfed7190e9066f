"""Text that is crossed out by anything but a level rule: a wavy line, a slash, a cross or a scribble.

The strokes that lie on text are drawn alone, to tell them from a ring, a tick or a signature.
"""

from collections.abc import Callable
from functools import cached_property
from statistics import median

import numpy as np

from rubricator.read.page import bounded_scale
from rubricator.read.pdf.characters import HIDDEN, STRUCK
from rubricator.read.pdf.drawing import Flags, cut_out, draw_only, opaque_pixels
from rubricator.read.pdf.drawn_page import DrawnPage
from rubricator.read.pdf.objects import text_objects
from rubricator.read.pdf.stroke_shapes import is_outline, is_ring, is_straight, is_tick, middle_third
from rubricator.read.pdf.strokes import HIGH, LEAST_TEXT, LOW, Stroke, rows_of_text
from rubricator.read.pdf.words import places_of
from rubricator.read.words import Word

_SCALE, _INK = 2.0, 200
_SHORTEST_WAVE, _WIDEST_SPACE, _MOST_OFF_CENTRE, _MOST_SPREAD = 2.0, 1.5, 0.2, 0.35  # ems
_LEAST_CROSSED, _BLOTTED, _COVERED = 0.35, 0.7, 0.6


class _Pictures:
    """Those of a page's strokes and of its text, each drawn when it is first needed."""

    def __init__(self, page: DrawnPage, strokes: list[Stroke]) -> None:
        self._handle, self._objects = page.loaded.handle, page.objects
        self._pieces = [piece for stroke in strokes for piece in stroke.pieces]
        self.scale = bounded_scale(page.characters.frame.width, page.characters.frame.height, _SCALE)

    @cached_property
    def ink(self) -> Flags:
        return draw_only(self._handle, self._objects, self._pieces, self.scale) < _INK

    @cached_property
    def opaque(self) -> Flags:
        return opaque_pixels(self._handle, self._objects, self._pieces, self.scale)

    @cached_property
    def text_ink(self) -> Flags:
        return draw_only(self._handle, self._objects, text_objects(self._objects), self.scale) < _INK

    def ink_of(self, stroke: Stroke) -> Flags:
        return cut_out(self.ink, self.scale, *stroke.box())

    def small_letters(self, picture: Flags, left: float, right: float, row: list[Word]) -> Flags:
        """A part of the band of a picture in which a row's small letters stand."""
        baseline, size = _baseline(row), _size(row)
        return cut_out(picture, self.scale, left, baseline - HIGH * size, right, baseline - LOW * size)


def mark_crossed_out(page: DrawnPage, strokes: list[Stroke]) -> None:
    """Flag characters as struck, or as hidden where they are scribbled over so thickly that they cannot be read."""
    pictures = _Pictures(page, strokes)
    for stroke in strokes:
        # A blank or a check box is there to be written on.
        under = [word for word in stroke.words if any(map(str.isalnum, word.text))]
        if not under or not _is_unbroken(ink := pictures.ink_of(stroke)):
            continue
        rows = _rows(under)
        if rows_of_text(stroke, _size(under)) > 1 and is_straight(ink) and _crosses_lines(rows, pictures):
            for place in places_of([word for row in rows for word in _whole_line(row, page.words)]):
                page.characters.mark(place, STRUCK)
        else:
            is_above = stroke.pieces[0].depth > page.characters.run_at(under[0].start).drawn.depth
            for row in rows:
                _mark_row(page, row, stroke, is_above, pictures)


def _mark_row(page: DrawnPage, row: list[Word], stroke: Stroke, is_above: bool, pictures: _Pictures) -> None:
    letters, ink = {place: page.characters.loose_box(place) for place in places_of(row)}, pictures.ink_of(stroke)
    left, right = max(stroke.left, min(word.left for word in row)), min(stroke.right, max(word.right for word in row))
    band = pictures.small_letters(pictures.ink, left, right, row)
    # A broad stroke's box is larger than its ink.
    inked = np.flatnonzero(band.any(axis=0))
    if len(inked) and band[:, inked[0] : inked[-1] + 1].mean() > _BLOTTED:
        for place, box in letters.items():
            is_under = is_above and stroke.left < box.right and box.left < stroke.right
            if is_under and pictures.small_letters(pictures.opaque, box.left, box.right, row).mean() > _COVERED:
                page.characters.mark(place, HIDDEN)
    elif (
        _runs_along(stroke, row, pictures)
        and middle_third(band).any(axis=0).mean() > _LEAST_CROSSED
        and not is_outline(ink, cut_out(pictures.text_ink, pictures.scale, *stroke.box()))
    ):
        columns = np.flatnonzero(ink.any(axis=0)) / pictures.scale + max(stroke.left, 0)
        for place, box in letters.items():
            if columns[0] < box.centre_x() < columns[-1]:
                page.characters.mark(place, STRUCK)


def _is_unbroken(ink: Flags) -> bool:
    """A pen leaves no gap, as a row of marks or of hatched boxes does."""
    inked = np.flatnonzero(ink.any(axis=0))
    return bool(len(inked) and len(inked) / (inked[-1] + 1 - inked[0]) > 0.96)


def _runs_along(stroke: Stroke, row: list[Word], pictures: _Pictures) -> bool:
    size, ink = _size(row), pictures.ink_of(stroke)
    if rows_of_text(stroke, size) > 1 or is_ring(ink, size * pictures.scale) or is_tick(ink):
        return False
    # A signature stands on the line and rises above it. A stroke that is not straight must keep to the letters.
    rises = (_baseline(row) - stroke.top - np.nonzero(ink)[0] / pictures.scale) / size
    off_centre = rises - (LOW + HIGH) / 2
    keeps_to_letters = abs(np.median(off_centre)) < _MOST_OFF_CENTRE and np.median(np.abs(off_centre)) < _MOST_SPREAD
    return bool(keeps_to_letters and stroke.width() > _SHORTEST_WAVE * size) or is_straight(ink)


def _crosses_lines(rows: list[list[Word]], pictures: _Pictures) -> bool:
    """The diagonal of a table's corner cell passes beside the words."""
    crossed = sum(
        any(pictures.small_letters(pictures.ink, word.left + 1, word.right - 1, [word]).any() for word in row)
        for row in rows
    )
    return crossed >= max(2, LEAST_TEXT * len(rows))


def _whole_line(row: list[Word], words: list[Word]) -> list[Word]:
    """A slash through a paragraph cancels its lines from end to end, but not the column beside them."""
    baseline, size, crossed = _baseline(row), _size(row), set(row)
    level = [word for word in words if abs(word.baseline - baseline) < 0.5 * size and not word.askew]
    level.sort(key=lambda word: word.left)
    parts = _split(level, lambda before, word: word.left - before.right > _WIDEST_SPACE * size)
    return [word for part in parts if not crossed.isdisjoint(part) for word in part]


def _rows(words: list[Word]) -> list[list[Word]]:
    ordered = sorted(words, key=lambda word: word.baseline)
    return _split(ordered, lambda before, word: word.baseline - before.baseline > 0.5 * word.size)


def _split(words: list[Word], are_apart: Callable[[Word, Word], bool]) -> list[list[Word]]:
    parts: list[list[Word]] = []
    for word in words:
        if not parts or are_apart(parts[-1][-1], word):
            parts.append([])
        parts[-1].append(word)
    return parts


def _baseline(row: list[Word]) -> float:
    return median(word.baseline for word in row)


def _size(row: list[Word]) -> float:
    return median(word.size for word in row)
