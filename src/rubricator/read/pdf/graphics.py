"""The rules, boxes, curves and images of a page."""

# Compiled with Cython.

from rubricator.read.page import CURVE, FILL, FRAME, HORIZONTAL, IMAGE, VERTICAL
from rubricator.read.pdf.binding import Function, scratch_float, scratch_int
from rubricator.read.pdf.frame import Frame, bounded
from rubricator.read.pdf.objects import PATH, TEXT, PageObject
from rubricator.read.words import Graphic

SPECK = 2.0  # points; anything that is no larger either way is passed over
_RULE_THICKNESS, _BROAD_STROKE = 3.2, 5.0
_FEWEST_SEGMENTS, _MOST_SEGMENTS = 4, 6  # of a rectangle

_DRAW_MODE: Function = Function("FPDFPath_GetDrawMode")
_SEGMENT_COUNT: Function = Function("FPDFPath_CountSegments")
_FILL_COLOR: Function = Function("FPDFPageObj_GetFillColor")
_STROKE_COLOR: Function = Function("FPDFPageObj_GetStrokeColor")
_STROKE_WIDTH: Function = Function("FPDFPageObj_GetStrokeWidth")
_MATRIX: Function = Function("FPDFPageObj_GetMatrix")


def read_color(handle: int, of_stroke: bool) -> tuple[int, int]:
    """An object's colour as 0xRRGGBB, and its opacity from 0 to 255."""
    (_STROKE_COLOR if of_stroke else _FILL_COLOR).ask(handle)
    return scratch_int(0) << 16 | scratch_int(1) << 8 | scratch_int(2), scratch_int(3)


def shade_of(color: int) -> float:
    return (299 * (color >> 16) + 587 * (color >> 8 & 255) + 114 * (color & 255)) / 255_000


def is_filled(graphic: Graphic) -> bool:
    return graphic.kind in (FILL, CURVE) and graphic.shade >= 0


def read_graphics(objects: list[PageObject], frame: Frame) -> list[Graphic]:
    graphics = []
    for drawn in objects:
        if drawn.kind == TEXT or max(drawn.width(), drawn.height()) <= SPECK:
            continue
        left, top, right, bottom = frame.edges(drawn.left, -drawn.bottom, drawn.right, -drawn.top)
        if right <= 0 or bottom <= 0 or left >= frame.width or top >= frame.height:
            continue
        graphic = Graphic(left, top, right, bottom, IMAGE)
        graphic.depth = drawn.depth
        if graphic.height() <= _RULE_THICKNESS and graphic.width() > 1.5 * graphic.height():
            graphic.kind = HORIZONTAL
        elif graphic.width() <= _RULE_THICKNESS and graphic.height() > 1.5 * graphic.width():
            graphic.kind = VERTICAL
        if drawn.kind != PATH or _read_path(graphic, drawn.handle):
            graphics.append(graphic)
    return graphics


def _read_path(graphic: Graphic, path: int) -> bool:
    """Set the graphic's shade, and its kind unless it is a rule. Returns whether the path paints anything."""
    _DRAW_MODE.ask(path)
    filled, stroked = scratch_int(0) > 0, scratch_int(1) > 0
    if filled:
        color, opacity = read_color(path, False)
        filled = opacity > 0
        graphic.shade = shade_of(color) if filled else -1.0
    if graphic.kind == IMAGE:
        is_rectangle = _FEWEST_SEGMENTS <= _SEGMENT_COUNT.number(path) <= _MOST_SEGMENTS
        graphic.kind = CURVE if not is_rectangle else FILL if filled else FRAME
    # A broad stroke covers what lies under it, as a fill does.
    if graphic.kind == CURVE and stroked and not filled and _stroke_width(path) > _BROAD_STROKE:
        color, opacity = read_color(path, True)
        graphic.shade = shade_of(color)
    return filled or stroked


def _stroke_width(path: int) -> float:
    _MATRIX.ask(path)
    scale = 0.0
    for index in range(4):
        scale = max(scale, abs(bounded(scratch_float(index))))
    _STROKE_WIDTH.ask(path)
    return scale * bounded(scratch_float(0))
