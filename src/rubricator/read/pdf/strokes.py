"""The strokes of a pen that lie on text, going by their boxes. `pen_strokes.py` judges them by their ink."""

# Compiled with Cython.

from dataclasses import dataclass, field
from typing import final

from rubricator.geometry import HeightIndex, Rectangle
from rubricator.read.page import CURVE, FILL, FRAME, IMAGE
from rubricator.read.pdf.binding import Function, scratch_float
from rubricator.read.pdf.drawn_page import DrawnPage
from rubricator.read.pdf.frame import bounded
from rubricator.read.pdf.objects import PageObject
from rubricator.read.words import Graphic, Word

_LONGEST_PIECE = 14.0  # points; a wave may be drawn as many short lines, and an arrow's head by itself
# In ems: the small letters reach from and to these heights, and a stroke along one line is no taller than this.
LOW, HIGH, _ONE_LINE = 0.08, 0.55, 2.4
_NARROWEST, LEAST_TEXT = 0.7, 0.6

_SEGMENT: Function = Function("FPDFPath_GetPathSegment")
_POINT: Function = Function("FPDFPathSegment_GetPoint")


@final
@dataclass(slots=True, eq=False)
class Stroke(Rectangle):
    pieces: list[PageObject] = field(default_factory=list)
    words: list[Word] = field(default_factory=list)  # those that it lies on


def strokes_on_text(page: DrawnPage) -> list[Stroke]:
    strokes, words = _strokes(page), page.words
    if not strokes:
        return strokes
    middles = HeightIndex([word.baseline - (LOW + HIGH) / 2 * word.size for word in words])
    return [stroke for stroke in strokes if _find_words(stroke, words, middles)]


def rows_of_text(box: Rectangle, size: float) -> float:
    """How many lines the box holds at least, if it is full of text."""
    return max(box.height() / (_ONE_LINE * size), 1.0)


def _strokes(page: DrawnPage) -> list[Stroke]:
    """Pieces that are drawn one after the other, and touch, are one stroke."""
    strokes: list[Stroke] = []
    if not [graphic for graphic in page.graphics if graphic.kind in (CURVE, FRAME)]:
        return strokes
    last: Graphic | None = None
    for piece in page.graphics:
        is_short = max(piece.width(), piece.height()) < _LONGEST_PIECE and piece.kind != IMAGE
        if not is_short and piece.kind not in (CURVE, FRAME):
            continue
        if piece.kind in (FRAME, FILL) and _is_rectangle(page.objects[piece.depth].handle):
            continue
        if last is None or not _touch(piece, last):
            strokes.append(Stroke(piece.left, piece.top, piece.right, piece.bottom))
        strokes[-1].grow_to(piece)
        strokes[-1].pieces.append(page.objects[piece.depth])
        last = piece
    return strokes


def _touch(box: Rectangle, other: Rectangle) -> bool:
    return box.left <= other.right and box.top <= other.bottom and box.right >= other.left and box.bottom >= other.top


def _is_rectangle(path: int) -> bool:
    """A zigzag of a few lines has as many corners as a frame, but its first three sides are not level or upright."""
    last_x, last_y = 0.0, 0.0
    for corner in range(4):
        _POINT.ask(_SEGMENT.handle(path, corner))
        x, y = bounded(scratch_float(0)), bounded(scratch_float(1))
        if corner and min(abs(x - last_x), abs(y - last_y)) >= 0.5:
            return False
        last_x, last_y = x, y
    return True


def _find_words(stroke: Stroke, words: list[Word], middles: HeightIndex) -> bool:
    """Give the stroke the words that it lies on. Returns whether they fill most of it."""
    met: list[int] = []
    worded, sizes = 0.0, 0.0
    for index in middles.between(stroke.top, stroke.bottom):
        word = words[index]
        shared = min(stroke.right, word.right) - max(stroke.left, word.left)
        if shared > 0 and not word.askew:
            met.append(index)
            worded, sizes = worded + shared, sizes + word.size
    if not met:
        return False
    met.sort()
    stroke.words, size = [words[index] for index in met], sizes / len(met)
    return stroke.width() > _NARROWEST * size and worded > LEAST_TEXT * stroke.width() * rows_of_text(stroke, size)
