"""The rules, boxes, curves and images of some pages."""

import numpy as np
from pypdfium2 import raw

from rubricator.arrays import Array
from rubricator.read.page import CURVE, FILL, FRAME, GRAPHIC, HORIZONTAL, IMAGE, VERTICAL
from rubricator.read.pdf.frame import Frames
from rubricator.read.pdf.objects import Objects
from rubricator.read.pdfium import each, each_into

SPECK = 2.0  # points; anything that is no larger either way is passed over
_RULE_THICKNESS, _BROAD_STROKE = 3.2, 5.0
_RECTANGLE_SEGMENTS = (4, 5, 6)
_LUMA = np.array([0.299, 0.587, 0.114]) / 255


def shade_of(colors: Array) -> Array:
    shades: Array = colors[:, :3] @ _LUMA
    return shades


def read_graphics(objects: Objects, frames: Frames) -> Array:
    depths = np.flatnonzero(~objects.is_text)
    page = objects.page[depths]
    left, top, right, bottom = boxes = frames.place(objects.boxes.take(depths, axis=0), page).T
    width, height = right - left, bottom - top
    on_page = (right > 0) & (bottom > 0) & (left < frames.width[page]) & (top < frames.height[page])
    shown = on_page & (np.maximum(width, height) > SPECK)
    kind, shade = np.full(len(depths), IMAGE), np.full(len(depths), -1.0)

    path = np.flatnonzero(shown & (objects.types[depths] == raw.FPDF_PAGEOBJ_PATH))
    paths = objects.drawn[depths[path]]
    filled, stroked = each_into("FPDFPath_GetDrawMode", paths, dtype="i4", width=2).T > 0
    colors = each_into("FPDFPageObj_GetFillColor", paths[filled], dtype="u4", width=4)
    shade[path[filled]] = np.where(colors[:, 3] > 0, shade_of(colors), -1)
    filled[filled] = colors[:, 3] > 0
    shown[path] = filled | stroked
    segments = each("FPDFPath_CountSegments", paths)
    rectangle = (segments >= _RECTANGLE_SEGMENTS[0]) & (segments <= _RECTANGLE_SEGMENTS[-1])
    kind[path] = np.where(rectangle, np.where(filled, FILL, FRAME), CURVE)
    kind[(height <= _RULE_THICKNESS) & (width > 1.5 * height)] = HORIZONTAL
    kind[(width <= _RULE_THICKNESS) & (height > 1.5 * width)] = VERTICAL
    if (is_stroke := stroked & ~filled & (kind[path] == CURVE)).any():
        shade[path[is_stroke]] = _stroke_shades(paths[is_stroke])

    graphics = np.zeros(len(depths), GRAPHIC)
    graphics["box"], graphics["kind"], graphics["shade"] = boxes.T, kind, shade
    graphics["depth"], graphics["page"] = depths, page
    return graphics.compress(shown)


def _stroke_shades(strokes: Array) -> Array:
    """A broad stroke covers what lies under it, as a fill does."""
    matrices = each_into("FPDFPageObj_GetMatrix", strokes, dtype="f4", width=6, as_struct=True)
    stated = each_into("FPDFPageObj_GetStrokeWidth", strokes, dtype="f4", width=1)[:, 0]
    is_broad, shades = stated * np.abs(matrices[:, :4]).max(axis=1) > _BROAD_STROKE, np.full(len(strokes), -1.0)
    shades[is_broad] = shade_of(each_into("FPDFPageObj_GetStrokeColor", strokes[is_broad], dtype="u4", width=4))
    return shades
