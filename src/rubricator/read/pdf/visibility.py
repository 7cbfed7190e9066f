"""Which characters a reader cannot see.

Geometry names the suspects. Where it cannot settle the matter, the page is drawn with and without them:
a character that changes no pixel is hidden, whatever hid it.
"""

import math

import numpy as np

from rubricator.geometry import Rectangle, clamp
from rubricator.read.limits import OverLimitError
from rubricator.read.pdf.characters import HIDDEN
from rubricator.read.pdf.drawing import Flags, draw_in_colour, draw_without_text
from rubricator.read.pdf.drawn_page import DrawnPage
from rubricator.read.pdf.missing_glyphs import has_no_glyph, would_be_unseen
from rubricator.read.pdf.objects import has_vast_bitmap, left_out, text_objects
from rubricator.read.pdf.substitutes import settle_substitutes
from rubricator.read.pdf.suspects import LOW_CONTRAST, Layer, find_suspects, mark_unpainted
from rubricator.read.pdf.words import places_of
from rubricator.read.words import Word

_VISIBLE_CHANGE, _LEAST_EXTENT, _MIDDLE = 12, 0.55, 0.25
_SCALE, _MOST_PIXELS, _PREVIEW_SIDE = 2.0, 4e6, 200


def mark_hidden(page: DrawnPage) -> Layer:
    """Flag the hidden characters, and return the state of the page's OCR layer."""
    characters, suspects = page.characters, find_suspects(page)
    doubtful = [*suspects.obscured, *_blending_in(page, suspects.on_picture), *_in_unseen_forms(page, suspects.in_form)]
    mark_unpainted(characters)
    layer = _judge_ocr_layer(page, suspects.ocr_layer) if suspects.ocr_layer else Layer.NONE
    for place in places_of(suspects.out_of_sight):
        characters.mark(place, HIDDEN)
    for place in _unseen(page, [place for place in places_of(doubtful) if not characters.has(place, HIDDEN)]):
        characters.mark(place, HIDDEN)
    if suspects.sliced:
        _settle_slices(page, suspects.sliced)
    return layer


def _judge_ocr_layer(page: DrawnPage, words: list[Word]) -> Layer:
    from rubricator.read.pdf.ocr_layer import judge_layer

    if has_vast_bitmap(page.objects):
        raise OverLimitError
    characters = page.characters
    painted = places_of([word for word in words if not characters.run_at(word.start).unpainted])
    unseen = set(_unseen(page, painted))
    if 2 * len(unseen) < len(painted):
        # The text shows, so the picture over it is transparent or clipped away, and no scan of it.
        for place in unseen:
            characters.mark(place, HIDDEN)
        return Layer.NONE
    layer, hidden = judge_layer(page, words)
    for place, is_hidden in zip(places_of(words), hidden.tolist(), strict=True):
        characters.mark(place, HIDDEN, is_hidden)
    for place in set(painted) - unseen:
        characters.mark(place, HIDDEN, False)
    return layer


def _blending_in(page: DrawnPage, words: list[Word]) -> list[Word]:
    """Those that have about the shade of the picture behind their start, middle or end."""
    if not words or has_vast_bitmap(page.objects):
        return []
    scale = _PREVIEW_SIDE / max(page.characters.frame.width, page.characters.frame.height)
    preview = draw_without_text(page.loaded.handle, page.objects, scale)
    points = np.array([(word.centre_y(), word.left, word.centre_x(), word.right) for word in words]).T * scale
    rows, columns = (
        points[0].astype(int).clip(0, len(preview) - 1),
        points[1:].astype(int).clip(0, preview.shape[1] - 1),
    )
    shades = [page.characters.run_at(word.start).shade for word in words]
    alike = (np.abs(preview[rows, columns] / 255 - shades) < 2 * LOW_CONTRAST).any(axis=0)
    return [words[index] for index in np.flatnonzero(alike)]


def _in_unseen_forms(page: DrawnPage, words: list[Word]) -> list[Word]:
    """pdfium does not tell of a form that is itself in a layer, so one letter of each form is tried."""
    if not words or (page.loaded.file and not page.loaded.file.may_layer_forms):
        return []
    forms = [page.characters.run_at(word.start).drawn.holder for word in words]
    firsts = {form: word.start for form, word in zip(forms[::-1], words[::-1], strict=True)}
    unseen = set(_unseen(page, list(firsts.values())))
    return [word for form, word in zip(forms, words, strict=True) if firsts[form] in unseen]


def _settle_slices(page: DrawnPage, sliced: list[Word]) -> None:
    """A word that is sliced lengthwise stays or goes whole. Where it is drawn slice by slice, one copy stays."""
    characters, is_sliced = page.characters, set(sliced)
    taken: set[tuple[int, int]] = set()
    for word in [word for word in page.words if word not in is_sliced] + sliced:
        places, spot = places_of([word]), (round(word.left), round(word.baseline))
        is_gone = spot in taken or 2 * sum(characters.has(place, HIDDEN) for place in places) > len(places)
        if not is_gone:
            taken.add(spot)
        for place in places if word in is_sliced else ():
            characters.mark(place, HIDDEN, is_gone)


def _unseen(page: DrawnPage, places: list[int]) -> list[int]:
    inkless = {place for place in places if has_no_glyph(page.characters, place)}
    inked = [place for place in places if place not in inkless]
    return (_changing_no_pixel(page, inked) if inked else []) + (would_be_unseen(page, [*inkless]) if inkless else [])


def _changing_no_pixel(page: DrawnPage, places: list[int]) -> list[int]:
    characters, frame = page.characters, page.characters.frame
    scale = min(_SCALE, math.sqrt(_MOST_PIXELS / (frame.width * frame.height)))
    size = math.ceil(frame.width * scale), math.ceil(frame.height * scale)
    glyphs, middles = [], []
    for place in places:
        glyph, loose = characters.glyph_box(place), characters.loose_box(place)
        glyphs.append(_in_pixels(glyph, scale, *size))
        # pdfium can misjudge a glyph's width in a font that stands in for a missing one, so its middle is tried too.
        margin = loose.width() * (1 - _MIDDLE) / 2
        glyph.left, glyph.right = loose.left + margin, loose.right - margin
        middles.append(_in_pixels(glyph, scale, *size))
    lefts, tops, rights, bottoms = zip(*glyphs, *middles, strict=True)
    x, y = min(lefts), min(tops)
    changed = _changed_pixels(page, places, size, (x, y, max(rights), max(bottoms)))

    def cut(left: int, top: int, right: int, bottom: int) -> Flags:
        return changed[top - y : bottom - y, left - x : right - x]

    return [
        place
        for place, whole, middle in zip(places, glyphs, middles, strict=True)
        if not (_reaches_across(cut(*whole)) and _reaches_across(cut(*whole).T))
        and (characters.run_at(place).askew or not _reaches_across(cut(*middle)))
    ]


def _in_pixels(box: Rectangle, scale: float, width: int, height: int) -> tuple[int, int, int, int]:
    """The pixels of a picture that the box touches. There is at least one."""
    left, top = int(clamp(box.left * scale, 0, width - 1)), int(clamp(box.top * scale, 0, height - 1))
    right, bottom = clamp(box.right * scale, left + 1, width), clamp(box.bottom * scale, top + 1, height)
    return left, top, math.ceil(right), math.ceil(bottom)


def _changed_pixels(
    page: DrawnPage, places: list[int], size: tuple[int, int], part: tuple[int, int, int, int]
) -> Flags:
    """Those in a part of the page's picture that the text objects of these characters paint."""
    # Of text that is drawn twice pdfium reports one copy, perhaps the covered one. The other stands in for it.
    staying = {run.drawn for run in page.characters.runs} - {page.characters.run_at(place).drawn for place in places}
    with left_out(one for one in text_objects(page.objects) if one not in staying):
        without = draw_in_colour(page.loaded.handle, size, part)
    whole = draw_in_colour(page.loaded.handle, size, part)
    settle_substitutes()
    channels = np.maximum(whole, without) - np.minimum(whole, without) > _VISIBLE_CHANGE
    changed: Flags = channels.view(np.uint32) > 0
    return changed


def _reaches_across(changed: Flags) -> bool:
    """A glyph's ink spans its box. Less is a neighbour's, or peeps from under a box."""
    inked = changed.any(axis=1).tobytes().strip(b"\0")
    return bool(inked) and len(inked) + 1 >= _LEAST_EXTENT * len(changed)
