"""Text in a font that the file does not embed, for whose letters this machine has no glyphs either.

pdfium gives such letters no size and no ink. So it would skip those that are drawn one at a time, and drawing the page
would show them as hidden. Neither may happen, or the text would depend on the machine's fonts.
"""

import ctypes

import numpy as np
from pypdfium2 import raw

from rubricator.arrays import Array
from rubricator.read.characters import Characters
from rubricator.read.drawing import cut_out, draw_only, opacity
from rubricator.read.objects import Objects
from rubricator.read.page import ASCENT, bounded_scale
from rubricator.read.pdfium import Handle, each, each_into, handles

_NO_WIDTH = 0.01  # pdfium skips a text object that is narrower
_SCALE, _OPAQUE, _LEAST_CONTRAST = 1.5, 220, 0.05
_IDENTITY = raw.FS_MATRIX(1, 0, 0, 1, 0, 0)


def give_width(objects: Objects) -> None:
    """To the text objects that have none for want of a glyph. Call it before their pages' text is loaded."""
    texts = objects.drawn[objects.is_text]
    bounds = each_into("FPDFPageObj_GetBounds", texts, dtype="f4", width=4)
    narrow = np.flatnonzero(bounds[:, 2] - bounds[:, 0] < _NO_WIDTH)
    for address in objects.addresses[objects.is_text][narrow[_lack_their_font(texts[narrow])]].tolist():
        text = ctypes.cast(address, raw.FPDF_PAGEOBJECT)
        # The box of stroked text takes in the stroke's width, and is worked out anew only when the text is moved.
        mode = raw.FPDFTextObj_GetTextRenderMode(text)
        raw.FPDFTextObj_SetTextRenderMode(text, raw.FPDF_TEXTRENDERMODE_STROKE)
        raw.FPDFPageObj_TransformF(text, _IDENTITY)
        raw.FPDFTextObj_SetTextRenderMode(text, mode)


def _lack_their_font(texts: Array) -> Array:
    fonts = handles(each("FPDFTextObj_GetFont", texts, pointers=True))
    found: Array = each("FPDFFont_GetIsEmbedded", fonts) == 0
    return found


def have_no_glyph(characters: Characters, places: Array) -> Array:
    boxes = characters.glyph_boxes(places)
    is_empty = (boxes[:, 2:] - boxes[:, :2]).min(axis=1) < 2 * _NO_WIDTH
    is_empty[is_empty] = _lack_their_font(characters.drawn[characters.run[places[is_empty]]])
    return is_empty


def would_be_unseen(page: Handle, index: int, objects: Objects, characters: Characters, places: Array) -> Array:
    """Which letters of one page, if they had ink, would lie under something or have the shade of what is behind."""
    scale = bounded_scale(characters.frames.width[index], characters.frames.height[index], _SCALE)
    runs, graphics = characters.run[places], ~objects.is_text
    behind = draw_only(page, objects, graphics, scale)
    # Letters share a picture of what covers them if the same graphics follow them.
    following = graphics[::-1].cumsum()[::-1][objects.depths_of(characters.objects[runs])]
    boxes, baselines = characters.loose_boxes(places), characters.origins(places)[:, 1]
    boxes[:, 1], boxes[:, 3] = baselines - ASCENT * characters.size[runs], baselines
    unseen = np.zeros(len(places), bool)
    for count in _few(following):
        above = graphics & (graphics[::-1].cumsum()[::-1] <= count)
        opaque = opacity(page, objects, above, scale) > _OPAQUE
        for letter in np.flatnonzero(following <= count).tolist():
            contrast = np.abs(cut_out(behind, scale, *boxes[letter]) / 255 - characters.shade[runs[letter]])
            is_covered = cut_out(opaque, scale, *boxes[letter]).mean() > 0.6
            unseen[letter] = is_covered or np.median(contrast) < _LEAST_CONTRAST
    return unseen


def _few(counts: Array) -> list[int]:
    """The distinct ones from the largest down, but only so many: each costs two drawings of the page."""
    distinct = np.unique(counts)[::-1]
    few: list[int] = distinct[:: 1 + len(distinct) // 40].tolist()
    return few
