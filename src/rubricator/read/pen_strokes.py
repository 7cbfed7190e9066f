"""Text that is crossed out by anything but a level rule: a wavy line, a slash, a cross or a scribble.

Boxes name the strokes that lie on text. Those are then drawn alone, to tell them from a ring, a tick or a signature.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rubricator.arrays import Array, expand_ranges, pairs_within, runs_of
from rubricator.read.characters import Characters
from rubricator.read.drawing import cut_out, draw_only, opaque_pixels
from rubricator.read.objects import Objects
from rubricator.read.page import CURVE, FILL, FRAME, IMAGE, bounded_scale
from rubricator.read.pdfium import Handle, each, each_into, handles

_SCALE, _INK = 2.0, 200
_LONGEST_PIECE = 8.0  # points; a wave may be drawn as many short lines
# In ems: the small letters reach from and to these heights, and a stroke along one line is no taller than this.
_LOW, _HIGH, _ONE_LINE = 0.08, 0.55, 2.4
_NARROWEST, _WIDEST_TICK, _WIDEST_SIGNATURE, _WIDEST_SPACE = 0.7, 2.0, 22.0, 1.5
_MOST_OFF_CENTRE, _MOST_SPREAD = 0.2, 0.42
_LEAST_TEXT, _LEAST_CROSSED, _BLOTTED = 0.6, 0.35, 0.7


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
        ink, opaque, on_page = draw_only(*drawn, scale) < _INK, None, words[words["page"] == index]
        for stroke in strokes[own]:
            under = words[[word for word in stroke.words if _has_letters(characters, words[word])]]
            if not len(under) or not _is_unbroken(cut_out(ink, scale, *stroke.box)):
                continue
            if _rows_of_text(stroke.box, np.median(under["size"])) > 1 and _crosses_lines(stroke, under, ink, scale):
                found.struck[_letters(_whole_lines(under, on_page))] = True
                continue
            for row in _rows(under):
                letters = _letters_between(characters, row, stroke.box[0], stroke.box[2])
                if _small_letters(ink, scale, stroke.box, row).mean() < _BLOTTED:
                    found.struck[letters] |= _runs_along(stroke.box, row, ink, scale)
                elif stroke.depths[0] > depths[characters.run[row["start"][0]]]:
                    opaque = opaque_pixels(*drawn, scale) if opaque is None else opaque
                    found.covered[letters] |= _small_letters(opaque, scale, stroke.box, row).mean() > _BLOTTED - 0.1
    return found


def _strokes_on_text(objects: Objects, words: Array, graphics: Array) -> list[_Stroke]:
    kind, sides = graphics["kind"], graphics["box"][:, 2:] - graphics["box"][:, :2]
    is_piece = (sides.max(axis=1) < _LONGEST_PIECE) & (kind != FILL) & (kind != IMAGE)
    pieces = graphics[(kind == CURVE) | (kind == FRAME) | is_piece]
    if not (pieces["kind"] == CURVE).any() and not (pieces["kind"] == FRAME).any():
        return []
    is_frame = pieces["kind"] == FRAME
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
    """Letters that are drawn as outlines, over their own text, leave gaps."""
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


def _runs_along(box: Array, row: Array, ink: Array, scale: float) -> bool:
    size, whole = np.median(row["size"]), cut_out(ink, scale, *box)
    # A signature stands on the line and rises above it. A stroke that is not straight must keep to the letters.
    rises = (np.median(row["baseline"]) - box[1] - np.nonzero(whole)[0] / scale) / size
    keeps_to_letters = abs(rises.mean() - (_LOW + _HIGH) / 2) < _MOST_OFF_CENTRE and rises.std() < _MOST_SPREAD
    is_free = not keeps_to_letters or box[2] - box[0] < _WIDEST_TICK * size
    if _rows_of_text(box, size) > 1 or (is_free and not _is_straight(whole)):
        return False
    crossed = _small_letters(ink, scale, box, row).any(axis=0)
    return bool(_middle(crossed).mean() > _LEAST_CROSSED and not _is_ring(whole, size * scale))


def _middle(columns: Array) -> Array:
    third = columns.shape[-1] // 3
    return columns[..., third : columns.shape[-1] - third]


def _is_ring(ink: Array, em: float) -> bool:
    """A ring chooses a word. In its middle it is hollow, even where it cuts into the letters."""
    middle = _middle(ink)
    height = len(middle) - middle[::-1].argmax(axis=0) - middle.argmax(axis=0)
    hollow = middle.any(axis=0) & (height - middle.sum(axis=0) > 0.6 * em)
    return bool(hollow.mean() > 0.9)


def _is_straight(ink: Array) -> bool:
    """Whether it keeps to the diagonals of its box, as a slash and a cross do, and perhaps to a Z's top and bottom."""
    rows, columns = np.nonzero(ink)
    down, across = ((places - places.min()) / max(np.ptp(places), 1) for places in (rows, columns))
    reach = max(0.12, 3 / max(min(np.ptp(rows), np.ptp(columns)), 1))
    on_diagonal = np.minimum(np.abs(down - across), np.abs(down + across - 1)) < reach
    on_edge = np.minimum(down, 1 - down) < reach / 2
    in_centre = np.maximum(np.abs(down - 0.5), np.abs(across - 0.5)) < reach
    return bool((on_diagonal | on_edge).mean() > 0.95 and in_centre.any())


def _crosses_lines(stroke: _Stroke, under: Array, ink: Array, scale: float) -> bool:
    """A signature runs over several lines too, but it is neither straight nor as wide as a paragraph."""
    whole, size = cut_out(ink, scale, *stroke.box), np.median(under["size"])
    is_wide = stroke.box[2] - stroke.box[0] > _WIDEST_SIGNATURE * size
    if whole.mean() > 0.4 or not (is_wide or _is_straight(whole)):
        return False
    # A frame, or the grid of a table, passes beside the words.
    crossed = [any(_is_cut(word, ink, scale) for word in row) for row in _rows(under)]
    return sum(crossed) >= max(2, 0.6 * len(crossed))


def _is_cut(word: np.void, ink: Array, scale: float) -> bool:
    (left, _, right, _), baseline, size = word["box"], word["baseline"], word["size"]
    return bool(cut_out(ink, scale, left + 1, baseline - _HIGH * size, right - 1, baseline - _LOW * size).any())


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


def _letters_between(characters: Characters, row: Array, left: float, right: float) -> Array:
    letters = _letters(row)
    middles = characters.loose_boxes(letters)[:, ::2].mean(axis=1)
    between: Array = letters[(left < middles) & (middles < right)]
    return between
