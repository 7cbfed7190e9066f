"""The unseen text that an earlier OCR laid on a scan, and which of it the page still shows.

The layer itself is never drawn. So each word is judged by the page's picture where it stands (`print_marks.py`), and
by how opaque the things are that were drawn over the scan.
"""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
from pypdfium2 import raw

from rubricator.arrays import Array, box_areas, centres_inside, true_runs
from rubricator.read.page import IMAGE, bounded_scale
from rubricator.read.pdf.characters import Characters
from rubricator.read.pdf.drawing import cut_out, draw_only, opaque_pixels
from rubricator.read.pdf.objects import Objects
from rubricator.read.pdf.print_marks import BODY, LayerWord, Look, ScanPicture
from rubricator.read.pdfium import Handle

SCAN_SHARE = 0.3  # of the page's area
_PIXELS_AN_EM, _SCALES = 14, (1.0, 3.0)
# Shares of a word's or a letter's body that are opaque. A scribble leaves gaps, but a copier's stencils leave more.
_DRAWN_OVER, _LETTER_DRAWN_OVER, _PASTED_OVER, _TOUCHED = 0.55, 0.7, 0.95, 0.1
_BARE_PART_OF_BAR, _WIDEST_SPACE = 0.25, 0.7  # a share of its letters; ems


class Layer(IntEnum):
    """A page's OCR layer is `REJECTED` if it does not keep to the print, so that what is covered cannot be told."""

    NONE = 0
    SOUND = 1
    REJECTED = 2


class Verdict(NamedTuple):
    """`hidden` has a flag for each letter of the layer."""

    layer: Layer
    hidden: Array


def find_layer(boxes: Array, depth: Array, unpainted: Array, areas: Array) -> Array:
    """The words of a page that transcribe a scan: unseen on or under its picture, where they are most of the text."""
    layer = np.zeros(len(boxes), bool)
    images = areas[areas["kind"] == IMAGE]
    image, word = centres_inside(boxes, images["box"])
    layer[word[unpainted[word] | (images["depth"][image] > depth[word])]] = True
    return layer if 2 * layer.sum() >= len(layer) else np.zeros(len(boxes), bool)


def judge_layer(page: Handle, objects: Objects, characters: Characters, layer: Array) -> Verdict:
    """`layer` holds the words of one page's layer, and `objects` are that page's."""
    width, height = characters.frames.width[layer["page"][0]], characters.frames.height[layer["page"][0]]
    scale = bounded_scale(width, height, float(np.clip(_PIXELS_AN_EM / np.median(layer["size"]), *_SCALES)))
    words = _as_layer_words(layer, characters)
    picture = ScanPicture(draw_only(page, objects, np.ones(len(objects.types), bool), scale), scale, words)
    looks = picture.look_at(words)
    for line in _lines(words):
        _cover_labelled_bars(words[line], looks[line], picture)
    _cover_from_above(page, objects, _scan_objects(objects, width * height), words, looks, picture)

    worded = [(word, look) for word, look in zip(words, looks, strict=True) if not word.is_sign]
    uncovered = [(word, look) for word, look in worded if not look.covered.any()]
    printed = [word for word, look in uncovered if not look.bare.all()]
    keeps_to_words = picture.has_gaps_before(
        [word for word, look in uncovered if not (look.bare.any() or look.is_dark)]
    )
    if 2 * len(printed) <= len(uncovered) or (len(uncovered) < len(worded) and not keeps_to_words):
        return Verdict(Layer.REJECTED, np.ones(sum(len(word.middles) for word in words), bool))

    hidden = []
    for line in _lines(words):
        is_void = all(look.bare.all() for look in looks[line]) and not all(word.is_sign for word in words[line])
        for word, look in zip(words[line], looks[line], strict=True):
            # A layer that only keeps to the lines may run on past the end of the print.
            hidden.append(look.covered | is_void | (look.bare & keeps_to_words & (not word.is_sign)))
    return Verdict(Layer.SOUND, np.concatenate(hidden))


def _as_layer_words(layer: Array, characters: Characters) -> list[LayerWord]:
    first, words = int(layer["start"].min()), []
    boxes = characters.loose_boxes(slice(first, int(layer["end"].max())))
    middles = (boxes[:, 0] + boxes[:, 2]) / 2
    for word in layer:
        start, end, (left, top, right, bottom) = int(word["start"]), int(word["end"]), word["box"].tolist()
        is_level, is_sign = not word["askew"], not any(map(str.isalnum, characters.text(start, end)))
        # A word that runs across the lines is judged whole, with its box as its body.
        baseline, size = (word["baseline"], word["size"]) if is_level else (bottom, (bottom - top) / BODY)
        own = middles[start - first : end - first]
        words.append(LayerWord(left, right, float(baseline), float(size), own, is_level, is_sign).widened())
    return words


def _lines(words: list[LayerWord]) -> list[slice]:
    starts = [0]
    for place in range(1, len(words)):
        if abs(words[place].baseline - words[place - 1].baseline) > words[place].size / 2:
            starts.append(place)
    return list(map(slice, starts, [*starts[1:], len(words)]))


def _cover_labelled_bars(line: list[LayerWord], looks: list[Look], picture: ScanPicture) -> None:
    """A bar may bear a label such as "(b)(6)", which looks like print.

    It differs from a heading in light type by being partly bare, or by standing within a sentence.
    """
    for start, end in true_runs([look.is_dark for look in looks]).tolist():
        run, neighbours = line[start:end], line[:start][-1:] + line[end:][:1]
        covered = np.concatenate([look.covered for look in looks[start:end]])
        gaps = [max(word.left - run[-1].right, run[0].left - word.right) / word.size for word in neighbours]
        is_inline = min(gaps, default=np.inf) < _WIDEST_SPACE and all(map(picture.is_on_a_bar, run))
        if len(covered) > 1 and (is_inline or covered.mean() > _BARE_PART_OF_BAR):
            for look in looks[start:end]:
                look.covered[:] = True


def _scan_objects(objects: Objects, page_area: float) -> Array:
    """Flags the pictures that make up the scan, and all that is drawn before them."""
    is_image = objects.types == raw.FPDF_PAGEOBJ_IMAGE
    is_large = is_image & (box_areas(objects.boxes) >= SCAN_SHARE * page_area)
    # Some scanners store a page in strips.
    found: Array = np.arange(len(is_image)) <= np.flatnonzero(is_large if is_large.any() else is_image).max(initial=0)
    return found


def _cover_from_above(
    page: Handle, objects: Objects, scan: Array, words: list[LayerWord], looks: list[Look], picture: ScanPicture
) -> None:
    """What is drawn over the scan may look like print, as a scribble or a pasted label does. It is known by opacity."""
    is_image, scale = objects.types == raw.FPDF_PAGEOBJ_IMAGE, picture.scale
    if (shapes := ~scan & ~is_image & ~objects.is_text).any():
        opaque = opaque_pixels(page, objects, shapes, scale)
        for word, look in zip(words, looks, strict=True):
            look.covered[:] |= _letters_under(opaque, scale, word, _DRAWN_OVER)
    if (pasted := ~scan & is_image).any():
        opaque, under = opaque_pixels(page, objects, pasted, scale), draw_only(page, objects, scan, scale)
        for word, look in zip(words, looks, strict=True):
            # A copier may store the print itself in small pictures, over a background that has none or the same.
            if (letters := _letters_under(opaque, scale, word, _PASTED_OVER)).any() and picture.replaces(under, word):
                look.covered[:] |= letters


def _letters_under(opaque: Array, scale: float, word: LayerWord, least: float) -> Array:
    share = word.body(opaque, scale).mean()
    if share > least or share < _TOUCHED or not word.is_level:
        return np.full(len(word.middles), share > least)
    reach, top = (word.right - word.left) / len(word.middles) / 2, word.baseline - BODY * word.size
    shares = [cut_out(opaque, scale, x - reach, top, x + reach, word.baseline).mean() for x in word.middles.tolist()]
    return np.array(shares) > max(least, _LETTER_DRAWN_OVER)
