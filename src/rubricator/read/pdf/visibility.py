"""Which characters a reader cannot see.

Geometry names the suspects. Where it cannot settle the matter, the page is drawn with and without them:
a character that changes no pixel is hidden, whatever hid it.
"""

import math
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from pypdfium2 import raw

from rubricator.arrays import (
    Array,
    box_areas,
    changes,
    expand_ranges,
    group_ids,
    pairs_within,
    runs_of,
    slices_of,
)
from rubricator.read.limits import OverLimitError
from rubricator.read.page import CURVE, FILL, IMAGE
from rubricator.read.pdf.characters import Characters
from rubricator.read.pdf.drawing import draw_without_text
from rubricator.read.pdf.file import HiddenLayers, PdfFile
from rubricator.read.pdf.masking import masked_words, surely_masked
from rubricator.read.pdf.missing_glyphs import have_no_glyph, would_be_unseen
from rubricator.read.pdf.objects import Objects, left_out
from rubricator.read.pdf.ocr_layer import SCAN_SHARE, Layer, find_layer, judge_layer
from rubricator.read.pdf.substitutes import settle_substitutes
from rubricator.read.pdfium import Handle

_SMALLEST_SIZE, _SMALLEST_PAGE = 1.0, 250.0
_LOW_CONTRAST = 0.1
_VISIBLE_CHANGE, _LEAST_EXTENT, _MIDDLE = 12, 0.55, 0.25
_SCALE, _MOST_PIXELS, _PREVIEW_SIDE = 2.0, 4e6, 200
_TALLEST_BAR = 60.0


def find_hidden(
    file: PdfFile | None,
    pages: Sequence[Handle],
    numbers: Sequence[int],
    objects: Objects,
    characters: Characters,
    depths: Array,
    words: Array,
    graphics: Array,
) -> tuple[Array, list[Layer]]:
    """A flag for each character, and the state of each page's OCR layer. `depths` are those of the runs."""
    firsts, ends, boxes, frames = words["start"], words["end"], words["box"], characters.frames
    run = characters.run.take(firsts)
    page, depth, shade, unpainted = characters.page[run], depths[run], characters.shade[run], characters.unpainted[run]
    left, top, right, bottom = boxes.T
    off_page = (right < 0) | (bottom < 0) | (left > frames.width[page]) | (top > frames.height[page])
    # pdfium ignores /UserUnit, so on a tiny page a unit may stand for many points.
    smallest = _SMALLEST_SIZE * np.minimum(np.maximum(frames.width, frames.height) / _SMALLEST_PAGE, 1)
    hidden_word, kind = off_page | (words["size"] < smallest[page]), graphics["kind"]
    areas = graphics.compress((kind == IMAGE) | (((kind == FILL) | (kind == CURVE)) & (graphics["shade"] >= 0)))

    ocr_layer, on_pages = np.zeros(len(words), bool), slices_of(page, len(pages))
    pictured = np.bincount(areas["page"], box_areas(areas["box"]) * (areas["kind"] == IMAGE), len(pages))
    for index in np.flatnonzero(pictured >= SCAN_SHARE * frames.width * frames.height).tolist():
        own = on_pages[index]
        ocr_layer[own] = find_layer(boxes[own], depth[own], unpainted[own], areas[areas["page"] == index])

    sliced, doubtful = masked_words(characters, boxes, run, objects.form[depths])
    suspect, on_picture = _suspects(boxes, page, depth, shade, areas)
    suspect |= doubtful | sliced
    unsettled = ~(suspect | hidden_word | ocr_layer | unpainted)
    on_picture = np.flatnonzero(on_picture & unsettled)
    for index, own in runs_of(page[on_picture]):
        if not (drawn := objects.on_page(index)).is_vast:
            chosen, side = on_picture[own], max(frames.width[index], frames.height[index])
            suspect[chosen] = _blend_in(pages[index], drawn, boxes[chosen], shade[chosen], side)
    unseen = partial(
        _unseen, lambda k: file.hidden_layers(numbers[k] - 1) if file else HiddenLayers(), pages, objects, characters
    )
    in_form = np.flatnonzero(unsettled & (objects.holder[depths] > 0)[run])
    if len(in_form) and (not file or file.may_layer_forms):
        # pdfium does not tell of a form that is itself in a layer, so one letter of each form is tried.
        _, tried, form = np.unique(objects.holder[depth[in_form]], return_index=True, return_inverse=True)
        suspect[in_form] |= unseen(firsts[in_form[tried]])[form]
    suspect &= ~hidden_word & ~ocr_layer

    def letters(chosen: Array) -> Array:
        return expand_ranges(firsts[chosen], ends[chosen])[1]

    hidden = characters.unpainted.take(characters.run)
    layers = [Layer.NONE] * len(pages)
    for index in np.unique(page[ocr_layer]).tolist():
        if (drawn := objects.on_page(index)).is_vast:
            raise OverLimitError
        chosen = ocr_layer & (page == index)
        layers[index], hidden[letters(chosen)] = judge_layer(pages[index], drawn, characters, words[chosen])
    if len(painted := letters(ocr_layer & ~unpainted)):
        # Painted text under a picture is still seen where the picture is transparent.
        hidden[painted[hidden[painted]]] = unseen(painted[hidden[painted]])
    if (hidden_word | suspect).any():
        hidden[letters(hidden_word)] = True
        hidden[letters(suspect)] |= unseen(letters(suspect))
    if (sliced := sliced & ~ocr_layer).any():
        hidden[letters(sliced)] = _hidden_slices(words, sliced, hidden)[sliced].repeat((ends - firsts)[sliced])
    return hidden, layers


def _hidden_slices(words: Array, sliced: Array, hidden: Array) -> Array:
    """A word that is sliced lengthwise stays or goes whole. Where it is drawn slice by slice, one copy stays."""
    gone: Array = np.add.reduceat(hidden, words["start"]) > (words["end"] - words["start"]) / 2
    spot = group_ids(words["page"], np.rint(words["box"][:, 0]), np.rint(words["baseline"]))
    order = np.lexsort((sliced, gone, spot))
    gone[order[~changes(spot[order])]] = True
    return gone


def _suspects(boxes: Array, page: Array, depth: Array, shade: Array, areas: Array) -> tuple[Array, Array]:
    """Words that something is painted over or whose colour is close to that behind them, and those on a picture."""
    suspect, background = np.zeros(len(boxes), bool), np.ones(len(boxes))
    left, top, right, bottom = areas["box"].T
    area, word = pairs_within(top, bottom, (boxes[:, 1] + boxes[:, 3]) / 2, (areas["page"], page))
    meets = (left[area] < (boxes[:, 2] - 1)[word]) & (right[area] > (boxes[:, 0] + 1)[word])
    area, word = area[meets], word[meets]
    above = areas["depth"][area] > depth[word]
    # A picture's shade is unknown. One no taller than a few lines may be a redaction bar.
    suspect[word[above | ((areas["shade"] < 0) & (bottom - top < _TALLEST_BAR))[area]]] = True
    # Areas are in painting order, so the last one assigned is the topmost.
    background[word[~above]] = areas["shade"][area[~above]]
    # An unknown shade of -1 counts as white.
    return suspect | (np.abs(shade - np.abs(background)) < _LOW_CONTRAST), background < 0


def _blend_in(page: Handle, objects: Objects, boxes: Array, shade: Array, longer_side: float) -> Array:
    """Which words have about the shade of the picture behind their start, middle or end."""
    scale = _PREVIEW_SIDE / longer_side
    preview = draw_without_text(page, objects, scale)
    rows = ((boxes[:, 1] + boxes[:, 3]) / 2 * scale).astype(int).clip(0, len(preview) - 1)
    columns = (np.linspace(boxes[:, 0], boxes[:, 2], 3) * scale).astype(int).clip(0, preview.shape[1] - 1)
    alike: Array = (np.abs(preview[rows, columns] / 255 - shade) < 2 * _LOW_CONTRAST).any(axis=0)
    return alike


def _unseen(
    hidden_layers: Callable[[int], HiddenLayers],
    pages: Sequence[Handle],
    objects: Objects,
    characters: Characters,
    places: Array,
) -> Array:
    found, page = np.zeros(len(places), bool), characters.page_of(places)
    inkless = have_no_glyph(characters, places)
    for index in set(page.tolist()):
        drawn = pages[index], index, objects.on_page(index), characters
        if (own := (page == index) & ~inkless).any():
            found[own] = _change_no_pixel(*drawn, places[own])
        if (own := (page == index) & inkless).any():
            masked = surely_masked(characters, objects, places[own], hidden_layers(index))
            found[own] = masked | would_be_unseen(*drawn, places[own])
    return found


def _change_no_pixel(page: Handle, index: int, objects: Objects, characters: Characters, places: Array) -> Array:
    width, height = characters.frames.width[index], characters.frames.height[index]
    scale = min(_SCALE, math.sqrt(_MOST_PIXELS / (width * height)))
    full_size = np.ceil([width * scale, height * scale]).astype(int)
    # pdfium can misjudge the width of a glyph in a font that stands in for a missing one, so its middle is tried too.
    glyphs, (left, _, right, _) = characters.glyph_boxes(places), characters.loose_boxes(places).T
    margin = (right - left) * (1 - _MIDDLE) / 2
    boxes = np.vstack([glyphs, np.column_stack([left + margin, glyphs[:, 1], right - margin, glyphs[:, 3]])]) * scale
    low = np.floor(boxes[:, :2]).clip(0, full_size - 1).astype(int)
    high = np.ceil(boxes[:, 2:]).clip(low + 1, full_size).astype(int)
    corner = low.min(axis=0)
    low, high = low - corner, high - corner

    # Of text that is drawn twice pdfium reports one copy, perhaps the covered one. The other stands in for it.
    unreported = np.setdiff1d(objects.addresses[objects.is_text], characters.objects[characters.page == index])
    draw = partial(_draw, page, full_size.tolist(), corner.tolist(), high.max(axis=0).tolist())
    with left_out(np.union1d(characters.objects[characters.run[places]], unreported)):
        pictures = [draw()]
    pictures.append(draw())
    settle_substitutes()
    channels: Array = np.maximum(*pictures) - np.minimum(*pictures) > _VISIBLE_CHANGE
    changed = channels.view(np.uint32) > 0
    cuts = [changed[y0:y1, x0:x1] for x0, y0, x1, y1 in np.hstack([low, high]).tolist()]
    level = ~characters.askew[characters.run[places]]
    return ~np.array(
        [
            (_reaches_across(glyph) and _reaches_across(glyph.T)) or (is_level and _reaches_across(middle))
            for glyph, middle, is_level in zip(cuts, cuts[len(places) :], level.tolist(), strict=False)
        ]
    )


def _reaches_across(changed: Array) -> bool:
    """A glyph's ink spans its box. Less is a neighbour's, or peeps from under a box."""
    inked = np.flatnonzero(changed.any(axis=1))
    return bool(len(inked) and inked[-1] - inked[0] + 2 >= _LEAST_EXTENT * len(changed))


def _draw(page: Handle, full_size: list[int], corner: list[int], size: list[int]) -> Array:
    pixels = np.full((size[1], 4 * size[0]), 255, np.uint8)
    bitmap = raw.FPDFBitmap_CreateEx(*size, raw.FPDFBitmap_BGRx, pixels.ctypes.data, 4 * size[0])
    raw.FPDF_RenderPageBitmap(bitmap, page, -corner[0], -corner[1], *full_size, 0, raw.FPDF_RENDER_NO_SMOOTHIMAGE)
    raw.FPDFBitmap_Destroy(bitmap)
    return pixels
