"""The unseen text that an earlier OCR laid on a scan, and which of it the page still shows.

The layer itself is never drawn. So each word is judged by the page's picture where it stands (`print_marks.py`), and
by how opaque the things are that were drawn over the scan.
"""

import numpy as np

from rubricator.arrays import true_runs
from rubricator.geometry import clamp
from rubricator.read.page import bounded_scale
from rubricator.read.pdf.characters import Characters
from rubricator.read.pdf.drawing import Flags, cut_out, draw_only, opaque_pixels
from rubricator.read.pdf.drawn_page import DrawnPage
from rubricator.read.pdf.objects import BITMAP, TEXT, PageObject
from rubricator.read.pdf.print_marks import BODY, LayerWord, Look, ScanPicture
from rubricator.read.pdf.suspects import SCAN_SHARE, Layer
from rubricator.read.pdf.words import places_of
from rubricator.read.words import Word

_PIXELS_AN_EM, _SCALES = 14, (1.0, 3.0)
# Shares of a word's or a letter's body that are opaque. A scribble leaves gaps, but a copier's stencils leave more.
_DRAWN_OVER, _LETTER_DRAWN_OVER, _PASTED_OVER, _TOUCHED = 0.55, 0.7, 0.95, 0.1
_BARE_PART_OF_BAR, _WIDEST_SPACE = 0.25, 0.7  # a share of its letters; ems


def judge_layer(page: DrawnPage, layer: list[Word]) -> tuple[Layer, Flags]:
    """The state of the layer that these words make, and which of its letters are hidden."""
    width, height = page.characters.frame.width, page.characters.frame.height
    size = float(np.median([word.size for word in layer]))
    scale = bounded_scale(width, height, clamp(_PIXELS_AN_EM / size, *_SCALES))
    words = [_as_layer_word(word, page.characters) for word in layer]
    picture = ScanPicture(draw_only(page.loaded.handle, page.objects, page.objects, scale), scale, words)
    looks = picture.look_at(words)
    for line in _lines(words):
        _cover_labelled_bars(words[line], looks[line], picture)
    _cover_from_above(page, _scan_objects(page.objects, width * height), words, looks, picture)

    worded = [(word, look) for word, look in zip(words, looks, strict=True) if not word.is_sign]
    uncovered = [(word, look) for word, look in worded if not look.covered.any()]
    printed = [word for word, look in uncovered if not look.bare.all()]
    keeps_to_words = picture.has_gaps_before(
        [word for word, look in uncovered if not (look.bare.any() or look.is_dark)]
    )
    if 2 * len(printed) <= len(uncovered) or (len(uncovered) < len(worded) and not keeps_to_words):
        return Layer.REJECTED, np.ones(sum(len(word.middles) for word in words), bool)

    hidden = []
    for line in _lines(words):
        is_void = all(look.bare.all() for look in looks[line]) and not all(word.is_sign for word in words[line])
        for word, look in zip(words[line], looks[line], strict=True):
            # A layer that only keeps to the lines may run on past the end of the print.
            hidden.append(look.covered | is_void | (look.bare & keeps_to_words & (not word.is_sign)))
    return Layer.SOUND, np.concatenate(hidden)


def _as_layer_word(word: Word, characters: Characters) -> LayerWord:
    middles = np.array([characters.loose_box(place).centre_x() for place in places_of([word])])
    # A word that runs across the lines is judged whole, with its box as its body.
    baseline, size = (word.bottom, max(word.height() / BODY, 1e-3)) if word.askew else (word.baseline, word.size)
    is_sign = not any(map(str.isalnum, word.text))
    return LayerWord(word.left, word.right, baseline, size, middles, not word.askew, is_sign).widened()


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


def _scan_objects(objects: list[PageObject], page_area: float) -> list[PageObject]:
    """The pictures that make up the scan, and all that is drawn before them."""
    images = [one for one in objects if one.kind == BITMAP]
    # Some scanners store a page in strips.
    parts = [image for image in images if image.area() >= SCAN_SHARE * page_area] or images
    return objects[: parts[-1].depth + 1 if parts else 1]


def _cover_from_above(
    page: DrawnPage, scan: list[PageObject], words: list[LayerWord], looks: list[Look], picture: ScanPicture
) -> None:
    """What is drawn over the scan may look like print, as a scribble or a pasted label does. It is known by opacity."""
    handle, objects, above, scale = page.loaded.handle, page.objects, page.objects[len(scan) :], picture.scale
    if shapes := [one for one in above if one.kind not in (BITMAP, TEXT)]:
        opaque = opaque_pixels(handle, objects, shapes, scale)
        for word, look in zip(words, looks, strict=True):
            look.covered[:] |= _letters_under(opaque, scale, word, _DRAWN_OVER)
    if pasted := [one for one in above if one.kind == BITMAP]:
        opaque, under = opaque_pixels(handle, objects, pasted, scale), draw_only(handle, objects, scan, scale)
        for word, look in zip(words, looks, strict=True):
            # A copier may store the print itself in small pictures, over a background that has none or the same.
            if (letters := _letters_under(opaque, scale, word, _PASTED_OVER)).any() and picture.replaces(under, word):
                look.covered[:] |= letters


def _letters_under(opaque: Flags, scale: float, word: LayerWord, least: float) -> Flags:
    share = word.body(opaque, scale).mean()
    if share > least or share < _TOUCHED or not word.is_level:
        return np.full(len(word.middles), share > least)
    reach, top = (word.right - word.left) / len(word.middles) / 2, word.baseline - BODY * word.size
    shares = [cut_out(opaque, scale, x - reach, top, x + reach, word.baseline).mean() for x in word.middles.tolist()]
    return np.array(shares) > max(least, _LETTER_DRAWN_OVER)
