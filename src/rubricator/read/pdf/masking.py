"""Objects that may go undrawn: those that a clipping path cuts into, and those in an optional layer."""

# Compiled with Cython.

from typing import final

from rubricator.geometry import Rectangle
from rubricator.read.pdf.binding import Function, scratch_address, scratch_float, scratch_int
from rubricator.read.pdf.frame import FARTHEST, Frame, bounded
from rubricator.read.pdf.objects import PageObject
from rubricator.read.words import Word

# A `SLICED` word is cut lengthwise by a clip, as in printed web pages.
WHOLE, DOUBTFUL, SLICED = range(3)
# Table cells often shave the edges of their letters.
_LEAST_WIDTH, _LEAST_HEIGHT = 0.97, 0.5
_MOST_SEGMENTS = 16
_LAYER_MARK, _LAYER_MARK_BYTES = 0x43004F, 6  # "OC" in UTF-16, and its length with the closing zero

_MARK_COUNT: Function = Function("FPDFPageObj_CountMarks")
_MARK: Function = Function("FPDFPageObj_GetMark")
_MARK_NAME: Function = Function("FPDFPageObjMark_GetName")
_CLIP: Function = Function("FPDFPageObj_GetClipPath")
_PATH_COUNT: Function = Function("FPDFClipPath_CountPaths")
_SEGMENT_COUNT: Function = Function("FPDFClipPath_CountPathSegments")
_SEGMENT: Function = Function("FPDFClipPath_GetPathSegment")
_POINT: Function = Function("FPDFPathSegment_GetPoint")


@final
class Masks:
    """Judges a page's words. It remembers the last text object and form, which the next word is likely to share."""

    _frame: Frame
    _path_boxes: dict[int, Rectangle]
    _text: int
    _text_state: int
    _form: int
    _form_state: int
    _form_clip: Rectangle | None

    def __init__(self, frame: Frame) -> None:
        self._frame, self._path_boxes, self._form_clip = frame, {}, None
        self._text, self._text_state, self._form, self._form_state = 0, WHOLE, 0, WHOLE

    def state_of(self, word: Word, drawn: PageObject) -> int:
        if drawn.handle != self._text:
            self._text, self._text_state = drawn.handle, DOUBTFUL if layer_marks(drawn.handle) else WHOLE
            clip = self.clip_of(drawn.handle)
            if clip is not None:
                self._text_state = max(self._text_state, _clipped(drawn, clip, self._frame.turns % 2 == 1))
        if not drawn.form:
            return self._text_state
        if drawn.form != self._form:
            self._form, self._form_state = drawn.form, DOUBTFUL if layer_marks(drawn.form) else WHOLE
            clip = self.clip_of(drawn.form)
            self._form_clip = None if clip is None else self._frame.place(clip)
        state = max(self._text_state, self._form_state)
        return state if self._form_clip is None else max(state, _clipped(word, self._form_clip, False))

    def clip_of(self, handle: int) -> Rectangle | None:
        """The unplaced box that an object is clipped to. pdfium drops a rectangular clip that holds all of it."""
        clip = _CLIP.handle(handle)
        shown: Rectangle | None = None
        for path in range(_PATH_COUNT.number(clip)):
            # Objects share their clipping paths, which are known by where their first segments lie.
            key = _SEGMENT.handle(clip, path, 0)
            box: Rectangle | None = self._path_boxes.get(key)
            if box is None:
                box = self._path_boxes[key] = _path_box(clip, path)
            if shown is not None:
                left, top = max(box.left, shown.left), max(box.top, shown.top)
                box = Rectangle(left, top, min(box.right, shown.right), min(box.bottom, shown.bottom))
            shown = box
        return shown


def layer_marks(handle: int) -> list[int]:
    """The handles of the marks that put an object in an optional layer."""
    marks = []
    for index in range(_MARK_COUNT.number(handle)):
        mark = _MARK.handle(handle, index)
        is_named = _MARK_NAME.number(mark, scratch_address(), 8, scratch_address() + 8)
        if is_named and scratch_int(2) == _LAYER_MARK_BYTES and scratch_int(0) == _LAYER_MARK:
            marks.append(mark)
    return marks


def _clipped(box: Rectangle, clip: Rectangle, is_turned: bool) -> int:
    wide = (min(box.right, clip.right) - max(box.left, clip.left) + 1e-3) / (abs(box.width()) + 1e-3)
    high = (min(box.bottom, clip.bottom) - max(box.top, clip.top) + 1e-3) / (abs(box.height()) + 1e-3)
    if (wide if is_turned else high) < _LEAST_HEIGHT:
        return SLICED
    return DOUBTFUL if (high if is_turned else wide) < _LEAST_WIDTH else WHOLE


def _path_box(clip: int, path: int) -> Rectangle:
    count = _SEGMENT_COUNT.number(clip, path)
    if not 0 < count <= _MOST_SEGMENTS:  # A long path is a shape whose box says little.
        return Rectangle(-FARTHEST, -FARTHEST, FARTHEST, FARTHEST)
    box = Rectangle(FARTHEST, FARTHEST, -FARTHEST, -FARTHEST)
    for index in range(count):
        _POINT.ask(_SEGMENT.handle(clip, path, index))
        x, y = bounded(scratch_float(0)), -bounded(scratch_float(1))
        box.left, box.top, box.right, box.bottom = (
            min(box.left, x),
            min(box.top, y),
            max(box.right, x),
            max(box.bottom, y),
        )
    return box
