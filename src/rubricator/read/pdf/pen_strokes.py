"""Text that is crossed out by anything but a level rule: a wavy line, a slash, a cross or a scribble.

Boxes name the strokes that lie on text. Those are then drawn alone, to tell them from a ring, a tick or a signature.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from rubricator.arrays import Array, expand_ranges, pairs_within, runs_of
from rubricator.read.page import CURVE, FILL, FRAME, IMAGE, bounded_scale
from rubricator.read.pdf.characters import Characters
from rubricator.read.pdf.drawing import cut_out, draw_only, opaque_pixels
from rubricator.read.pdf.objects import Objects
from rubricator.read.pdf.stroke_shapes import is_outline, is_ring, is_straight, is_tick, middle_third
from rubricator.read.pdfium import Handle, each, each_into, handles

_SCALE, _INK = 2.0, 200
_LONGEST_PIECE = 14.0  # points; a wave may be drawn as many short lines, and an arrow's head by itself
# In ems: the small letters reach from and to these heights, and a stroke along one line is no taller than this.
_LOW, _HIGH, _ONE_LINE = 0.08, 0.55, 2.4
_NARROWEST, _SHORTEST_WAVE, _WIDEST_SPACE = 0.7, 2.0, 1.5
_MOST_OFF_CENTRE, _MOST_SPREAD = 0.2, 0.35
_LEAST_TEXT, _LEAST_CROSSED, _BLOTTED, _COVERED = 0.6, 0.35, 0.7, 0.6


class CrossedOut(NamedTuple):
    """A flag for each character. One that is `covered` is scribbled over so thickly that it cannot be read."""

    struck: Array
    covered: Array


class _Stroke(NamedTuple):
    """`depths` are those of its objects, and `words` the positions of the words that it lies on."""

    box: Array
    depths: Array
    words: Array


def crossed_out(
    pages: Sequence[Handle], objects: Objects, characters: Characters, depths: Array, words: Array, graphics: Array
) -> CrossedOut:
    """`depths` are those of the runs."""
    found = CrossedOut(*np.zeros((2, len(characters.codes)), bool))
    strokes = _strokes_on_text(objects, words, graphics)
    for index, own in runs_of(np.array([objects.page[stroke.depths[0]] for stroke in strokes], int)):
        chosen = np.zeros(len(objects.page), bool)
        chosen[np.concatenate([stroke.depths for stroke in strokes[own]])] = True
        drawn = pages[index], objects.on_page(index), chosen[objects.page == index]
        scale = bounded_scale(characters.frames.width[index], characters.frames.height[index], _SCALE)
        page = _Page(*drawn, scale, characters, words[words["page"] == index])
        for stroke in strokes[own]:
            under = words[[word for word in stroke.words if _has_letters(characters, words[word])]]
            if len(under) and _is_unbroken(cut_out(page.ink, scale, *stroke.box)):
                is_above = stroke.depths[0] > depths[characters.run[under["start"][0]]]
                _mark(found, stroke.box, under, is_above, page)
    return found


@dataclass
class _Page:
    """`strokes` flags those of its objects that lie on text. Its pictures are drawn when they are first needed."""

    handle: Handle
    objects: Objects
    strokes: Array
    scale: float
    characters: Characters
    words: Array

    @cached_property
    def ink(self) -> Array:
        return draw_only(self.handle, self.objects, self.strokes, self.scale) < _INK

    @cached_property
    def opaque(self) -> Array:
        return opaque_pixels(self.handle, self.objects, self.strokes, self.scale)

    @cached_property
    def text_ink(self) -> Array:
        return draw_only(self.handle, self.objects, self.objects.is_text, self.scale) < _INK


def _mark(found: CrossedOut, box: Array, under: Array, is_above: bool, page: _Page) -> None:
    ink = cut_out(page.ink, page.scale, *box)
    if _rows_of_text(box, np.median(under["size"])) > 1 and is_straight(ink) and _crosses_lines(under, page):
        found.struck[_letters(_whole_lines(under, page.words))] = True
        return
    for row in _rows(under):
        letters, size, baseline = _letters(row), np.median(row["size"]), np.median(row["baseline"])
        spans = page.characters.loose_boxes(letters)[:, ::2].tolist()
        band = _small_letters(page.ink, page.scale, box, row)
        # A broad stroke's box is larger than its ink.
        inked = np.flatnonzero(band.any(axis=0))
        if len(inked) and band[:, inked[0] : inked[-1] + 1].mean() > _BLOTTED:
            for letter, (left, right) in zip(letters.tolist(), spans, strict=True):
                if is_above and box[0] < right and left < box[2]:
                    own = cut_out(page.opaque, page.scale, left, baseline - _HIGH * size, right, baseline - _LOW * size)
                    found.covered[letter] |= own.mean() > _COVERED
        elif _runs_along(box, row, page) and not is_outline(ink, cut_out(page.text_ink, page.scale, *box)):
            columns = np.flatnonzero(ink.any(axis=0)) / page.scale + max(box[0], 0)
            middles = np.mean(spans, axis=1)
            found.struck[letters[(columns[0] < middles) & (middles < columns[-1])]] = True


def _strokes_on_text(objects: Objects, words: Array, graphics: Array) -> list[_Stroke]:
    kind, sides = graphics["kind"], graphics["box"][:, 2:] - graphics["box"][:, :2]
    is_piece = (sides.max(axis=1) < _LONGEST_PIECE) & (kind != IMAGE)
    pieces = graphics[(kind == CURVE) | (kind == FRAME) | is_piece]
    if not (pieces["kind"] == CURVE).any() and not (pieces["kind"] == FRAME).any():
        return []
    is_frame = (pieces["kind"] == FRAME) | (pieces["kind"] == FILL)
    is_frame[is_frame] = _are_rectangles(objects.drawn[pieces["depth"][is_frame]])
    if not len(pieces := pieces[~is_frame]):
        return []
    # Pieces that are drawn one after the other, and touch, are one stroke.
    low, high, page = pieces["box"][:, :2], pieces["box"][:, 2:], pieces["page"]
    goes_on = ((low[1:] <= high[:-1]) & (high[1:] >= low[:-1])).all(axis=1) & (page[1:] == page[:-1])
    starts = np.flatnonzero(np.hstack([True, ~goes_on]))
    boxes = np.hstack([np.minimum.reduceat(low, starts), np.maximum.reduceat(high, starts)])

    middles = words["baseline"] - (_LOW + _HIGH) / 2 * words["size"]
    stroke, word = pairs_within(boxes[:, 1], boxes[:, 3], middles, (page[starts], words["page"]))
    shared = np.minimum(boxes[stroke, 2], words["box"][word, 2]) - np.maximum(boxes[stroke, 0], words["box"][word, 0])
    meets = (shared > 0) & ~words["askew"][word]
    stroke, word, shared = stroke[meets], word[meets], shared[meets]
    found, ends = [], np.hstack([starts[1:], len(pieces)])
    for number, own in runs_of(stroke):
        box, size = boxes[number], words["size"][word[own]].mean()
        width = box[2] - box[0]
        if width > _NARROWEST * size and shared[own].sum() > _LEAST_TEXT * width * _rows_of_text(box, size):
            found.append(_Stroke(box, pieces["depth"][starts[number] : ends[number]], np.sort(word[own])))
    return found


def _are_rectangles(paths: Array) -> Array:
    """A zigzag of a few lines has as many corners as a frame, but its first three sides are not level or upright."""
    corners = []
    for place in range(4):
        segments = handles(each("FPDFPath_GetPathSegment", paths, np.full(len(paths), place), pointers=True))
        corners.append(each_into("FPDFPathSegment_GetPoint", segments, dtype="f4", width=2))
    found: Array = (np.abs(np.diff(corners, axis=0)).min(axis=2) < 0.5).all(axis=0)
    return found


def _rows_of_text(box: Array, size: float) -> float:
    """How many lines the box holds at least, if it is full of text."""
    return max(float((box[3] - box[1]) / (_ONE_LINE * size)), 1.0)


def _has_letters(characters: Characters, word: np.void) -> bool:
    """A blank or a check box is there to be written on."""
    return any(map(str.isalnum, characters.text(word["start"], word["end"])))


def _is_unbroken(ink: Array) -> bool:
    """A pen leaves no gap, as a row of marks or of hatched boxes does."""
    inked = ink.any(axis=0)
    places = np.flatnonzero(inked)
    return bool(len(places) and inked[places[0] : places[-1] + 1].mean() > 0.96)


def _rows(words: Array) -> list[Array]:
    ordered = words[words["baseline"].argsort(kind="stable")]
    return np.split(ordered, np.flatnonzero(np.diff(ordered["baseline"]) > 0.5 * ordered["size"][1:]) + 1)


def _small_letters(picture: Array, scale: float, box: Array, row: Array) -> Array:
    """The band of a picture in which a row's small letters stand, as far as the box and the row both reach."""
    baseline, size = np.median(row["baseline"]), np.median(row["size"])
    left, right = max(box[0], row["box"][:, 0].min()), min(box[2], row["box"][:, 2].max())
    return cut_out(picture, scale, left, baseline - _HIGH * size, right, baseline - _LOW * size)


def _runs_along(box: Array, row: Array, page: _Page) -> bool:
    size, ink = float(np.median(row["size"])), cut_out(page.ink, page.scale, *box)
    if _rows_of_text(box, size) > 1 or is_ring(ink, size * page.scale) or is_tick(ink):
        return False
    # A signature stands on the line and rises above it. A stroke that is not straight must keep to the letters.
    rises = (np.median(row["baseline"]) - box[1] - np.nonzero(ink)[0] / page.scale) / size
    off_centre = rises - (_LOW + _HIGH) / 2
    keeps_to_letters = abs(np.median(off_centre)) < _MOST_OFF_CENTRE and np.median(np.abs(off_centre)) < _MOST_SPREAD
    if not (keeps_to_letters and box[2] - box[0] > _SHORTEST_WAVE * size) and not is_straight(ink):
        return False
    return bool(middle_third(_small_letters(page.ink, page.scale, box, row).any(axis=0)).mean() > _LEAST_CROSSED)


def _crosses_lines(under: Array, page: _Page) -> bool:
    """The diagonal of a table's corner cell passes beside the words."""
    crossed = [any(_is_cut(word, page) for word in row) for row in _rows(under)]
    return sum(crossed) >= max(2, _LEAST_TEXT * len(crossed))


def _is_cut(word: np.void, page: _Page) -> bool:
    (left, _, right, _), baseline, size = word["box"], word["baseline"], word["size"]
    return bool(
        cut_out(page.ink, page.scale, left + 1, baseline - _HIGH * size, right - 1, baseline - _LOW * size).any()
    )


def _whole_lines(under: Array, on_page: Array) -> Array:
    """A slash through a paragraph cancels its lines from end to end, but not the column beside them."""
    found = []
    for row in _rows(under):
        size = np.median(row["size"])
        level = on_page[(np.abs(on_page["baseline"] - np.median(row["baseline"])) < 0.5 * size) & ~on_page["askew"]]
        level = level[level["box"][:, 0].argsort()]
        gaps = level["box"][1:, 0] - level["box"][:-1, 2]
        runs = np.split(level, np.flatnonzero(gaps > _WIDEST_SPACE * size) + 1)
        found += [run for run in runs if np.isin(run["start"], row["start"]).any()]
    return np.concatenate(found) if found else under


def _letters(words: Array) -> Array:
    return expand_ranges(words["start"], words["end"])[1]
