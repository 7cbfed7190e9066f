"""Text in a font that the file does not embed, for whose letters this machine has no glyphs either.

pdfium gives such letters no size and no ink. So it would skip those that are drawn one at a time, and drawing the page
would show them as hidden. Neither may happen, or the text would depend on the machine's fonts.
"""

import ctypes

import numpy as np
from pypdfium2 import raw

from rubricator.arrays import Array, centres_inside
from rubricator.read.page import ASCENT, bounded_scale
from rubricator.read.pdf.characters import Characters
from rubricator.read.pdf.drawing import cut_out, draw_only, opaque_pixels
from rubricator.read.pdf.objects import Objects
from rubricator.read.pdfium import Handle, each, each_into, handles

_NO_WIDTH = 0.01  # pdfium skips a text object that is narrower
_SCALE, _COVERED, _LEAST_CONTRAST = 1.5, 0.6, 0.05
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
    runs, is_graphic = characters.run[places], ~objects.is_text
    boxes, baselines = characters.loose_boxes(places), characters.origins(places)[:, 1]
    boxes[:, 1], boxes[:, 3] = baselines - ASCENT * characters.size[runs], baselines
    behind = draw_only(page, objects, is_graphic, scale)
    grounds = np.array([np.median(cut_out(behind, scale, *box)) / 255 for box in boxes.tolist()])
    unseen: Array = np.abs(grounds - characters.shade[runs]) < _LEAST_CONTRAST

    # For each letter, the depths of the last graphic under it and of the first one over it.
    graphics, depths = np.flatnonzero(is_graphic), objects.depths_of(characters.objects[runs])
    graphic, letter = centres_inside(boxes, characters.frames.place(objects.boxes[graphics], objects.page[graphics]))
    is_over = graphics[graphic] > depths[letter]
    last_under, first_over = np.full(len(places), -1), np.full(len(places), len(is_graphic))
    np.maximum.at(last_under, letter[~is_over], graphics[graphic[~is_over]])
    np.minimum.at(first_over, letter[is_over], graphics[graphic[is_over]])
    waiting = first_over < len(is_graphic)
    while waiting.any():
        # One drawing of the graphics from some depth on serves all letters that have none of those under them.
        first = first_over[waiting].min()
        opaque = opaque_pixels(page, objects, is_graphic & (np.arange(len(is_graphic)) >= first), scale)
        for served in np.flatnonzero(waiting & (last_under < first)).tolist():
            unseen[served] |= cut_out(opaque, scale, *boxes[served]).mean() > _COVERED
            waiting[served] = False
    return unseen
