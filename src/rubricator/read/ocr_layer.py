"""The unseen text that an earlier OCR laid on a scan, and which of it the page still shows.

The layer itself is never drawn, so each word is judged by the pixels where it stands. Print is full of upright edges.
A bar, a marker's stroke and a whited-out word have none, whether they were drawn over the scan or are part of it.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from pypdfium2 import raw

from rubricator.arrays import Array, box_areas, centres_inside, true_runs
from rubricator.read.characters import Characters
from rubricator.read.drawing import cut_out, draw_only, opacity
from rubricator.read.objects import Objects
from rubricator.read.page import IMAGE, bounded_scale
from rubricator.read.pdfium import Handle

SCAN_SHARE = 0.3  # of the page's area
_PIXELS_AN_EM, _SCALES = 14, (1.0, 3.0)
# In ems. The body of a line reaches this far above its baseline, and print has an edge in every stretch this long.
_BODY, _STRETCH, _WORD_GAP, _SHORTEST_BLOT = 0.6, 0.7, 0.2, 0.8
# In levels of grey.
_EDGE, _DARKER, _OPAQUE = 20, 50, 220
# Shares of a letter's body. A scribble leaves gaps, but the pictures that a copier cuts its letters into leave more.
_DRAWN_OVER, _PASTED_OVER, _BLOTTED = 0.55, 0.95, 0.78


def find_layer(boxes: Array, depth: Array, unpainted: Array, areas: Array) -> Array:
    """The words of a page that transcribe a scan: unseen on or under its picture, where they are most of the text."""
    layer = np.zeros(len(boxes), bool)
    images = areas[areas["kind"] == IMAGE]
    image, word = centres_inside(boxes, images["box"])
    layer[word[unpainted[word] | (images["depth"][image] > depth[word])]] = True
    return layer if 2 * layer.sum() >= len(layer) else np.zeros(len(boxes), bool)


@dataclass
class _Word:
    """Positions are in points. `covered` has a flag for each letter; the others are about the page as drawn there."""

    letters: slice
    left: float
    right: float
    baseline: float
    size: float
    is_level: bool
    is_sign: bool
    covered: Array
    is_blank: bool = False
    is_dark: bool = False

    def body(self, picture: Array, scale: float, before: float = 0.0, after: float = 0.0) -> Array:
        left, right = self.left - before * self.size, self.right + after * self.size
        return cut_out(picture, scale, left, self.baseline - _BODY * self.size, right, self.baseline)


class _Picture(NamedTuple):
    """`paper` and `ink` are the usual levels of grey around and in the print."""

    pixels: Array
    scale: float
    paper: float
    ink: float


def unseen_letters(
    page: Handle, objects: Objects, characters: Characters, layer: Array, pictures: Array, hidden: Array
) -> bool:
    """Sets `hidden` for the letters of one page's `layer` of words. `pictures` flags the objects of the scan itself.

    False if the layer does not keep to the print. It cannot then be told what is covered, so all of it is hidden.
    """
    index = int(layer["page"][0])
    scale = float(np.clip(_PIXELS_AN_EM / np.median(layer["size"]), *_SCALES))
    scale = bounded_scale(characters.frames.width[index], characters.frames.height[index], scale)
    words = [_as_word(word, characters) for word in layer]
    drawn = _as_picture(draw_only(page, objects, np.ones(len(pictures), bool), scale), scale, words)
    for word in words:
        _judge(word, drawn, characters)
    _cover_labelled_bars(words, drawn)
    _cover_from_above(page, objects, pictures, words, drawn, characters)

    judged = [word for word in words if not word.is_sign and not word.covered.any()]
    printed = [word for word in judged if not word.is_blank]
    is_covered = any(word.covered.any() for word in words if not word.is_sign)
    keeps_to_words = len(printed) == len(words) or _keeps_to_words(printed, drawn)
    is_usable = 2 * len(printed) > len(judged) and (keeps_to_words or not is_covered)
    for line in _lines(words):
        # A layer that only keeps to the lines may run on past the end of the print.
        is_void = all(word.is_blank for word in line) and not all(word.is_sign for word in line)
        for word in line:
            is_gone = is_void or (word.is_blank and keeps_to_words and not word.is_sign)
            hidden[word.letters] = word.covered | is_gone | (not is_usable)
    return is_usable


def scan_objects(objects: Objects, page_area: float) -> Array:
    """Flags the pictures that make up the scan, and all that is drawn before them."""
    is_image = objects.types == raw.FPDF_PAGEOBJ_IMAGE
    is_large = is_image & (box_areas(objects.boxes) >= SCAN_SHARE * page_area)
    # Some scanners store a page in strips.
    found: Array = np.arange(len(is_image)) <= np.flatnonzero(is_large if is_large.any() else is_image).max(initial=0)
    return found


def _as_word(word: np.void, characters: Characters) -> _Word:
    start, end, (left, top, right, bottom) = int(word["start"]), int(word["end"]), word["box"].tolist()
    is_level, is_sign = not word["askew"], not any(map(str.isalnum, characters.text(start, end)))
    # A word that runs across the lines is judged whole, with its box as its body.
    baseline, size = (float(word["baseline"]), float(word["size"])) if is_level else (bottom, (bottom - top) / _BODY)
    # The box of an "I" may hold its stem and no paper.
    spare = max(_STRETCH * size - (right - left), 0) / 2 if is_level else 0
    covered = np.zeros(end - start, bool)
    return _Word(slice(start, end), left - spare, right + spare, baseline, size, is_level, is_sign, covered)


def _as_picture(pixels: Array, scale: float, words: list[_Word]) -> _Picture:
    bodies = [word.body(pixels, scale) for word in words[:: 1 + len(words) // 50]]
    paper = np.median([body.max() for body in bodies])
    return _Picture(pixels, scale, float(paper), float(min(body.min() for body in bodies)))


def _edges(body: Array) -> Array:
    """Flags the columns in which a stroke begins or ends. A fleck is too short to count."""
    levels = body.astype(np.int16)
    found = np.zeros(body.shape[1], bool)
    found[1:-1] = (np.abs(levels[:, 2:] - levels[:, :-2]) > _EDGE).sum(axis=0) > 0.2 * len(body)
    return found


def _judge(word: _Word, drawn: _Picture, characters: Characters) -> None:
    margin = _STRETCH if word.is_level else 0.0
    around, own = word.body(drawn.pixels, drawn.scale, margin, margin), word.body(drawn.pixels, drawn.scale)
    darkness = (drawn.paper - own.mean()) / max(drawn.paper - drawn.ink, _DARKER)
    word.is_dark = darkness > 0.55
    if not word.is_level:
        word.is_blank = np.ptp(own) < _EDGE
        return
    if _edges(own).mean() < 0.1:
        # A layer's boxes are rough, so a little more is looked at.
        top, bottom, spare = word.baseline - 0.8 * word.size, word.baseline + 0.1 * word.size, 0.15 * word.size
        whole = cut_out(drawn.pixels, drawn.scale, word.left - spare, top, word.right + spare, bottom)
        word.is_blank = word.is_sign or _edges(whole).mean() < 0.1
    if darkness > _BLOTTED and word.right - word.left > _SHORTEST_BLOT * word.size and not _is_on_a_bar(word, drawn):
        word.covered[:] = True
    elif own.min() < drawn.paper - _DARKER:
        bars = np.zeros(around.shape[1], bool)
        for start, end in true_runs(~_edges(around)).tolist():
            is_long = end - start >= _STRETCH * word.size * drawn.scale
            if is_long and around[:, start:end].mean() < drawn.paper - _DARKER:
                bars[max(start - 1, 0) : end + 1] = True
        if bars.any():
            _cover_under_bars(word, bars, around, drawn.scale, characters)


def _is_on_a_bar(word: _Word, drawn: _Picture) -> bool:
    """Light type on a dark bar is as dark as a scribble, but the bar is solid above and below it."""
    for rise in (0.75, -0.15):
        height = word.baseline - rise * word.size
        row = cut_out(drawn.pixels, drawn.scale, word.left, height, word.right, height)
        if (row > (drawn.paper + drawn.ink) / 2).mean() > 0.05:
            return False
    return True


def _cover_under_bars(word: _Word, bars: Array, around: Array, scale: float, characters: Characters) -> None:
    """`bars` flags the dark and even columns of the picture `around` the word."""
    middles = characters.loose_boxes(word.letters)[:, ::2].mean(axis=1)
    columns = ((middles - max(word.left - _STRETCH * word.size, 0)) * scale).astype(int).clip(0, len(bars) - 1)
    under = bars[columns]
    if under.mean() > 0.8:
        word.covered[:] = True
    elif under.any():
        # The shading of a cell or a heading is also dark and even, but it is no darker than the word on it.
        rest = around[:, columns[~under]]
        word.covered |= under & (around[:, bars].mean() < rest.mean() - _DARKER)


def _lines(words: list[_Word]) -> list[list[_Word]]:
    lines: list[list[_Word]] = []
    for word in words:
        if not lines or abs(word.baseline - lines[-1][-1].baseline) > 0.5 * word.size:
            lines.append([])
        lines[-1].append(word)
    return lines


def _cover_labelled_bars(words: list[_Word], drawn: _Picture) -> None:
    """A bar may bear a label such as "(b)(6)", which looks like print.

    It differs from a heading in light type by being partly bare, or by standing within a sentence.
    """
    for line in _lines(words):
        for start, end in true_runs([word.is_dark for word in line]).tolist():
            run, neighbours = line[start:end], line[:start][-1:] + line[end:][:1]
            if len(covered := np.concatenate([word.covered for word in run])) < 2:
                continue
            gaps = [max(word.left - run[-1].right, run[0].left - word.right) / word.size for word in neighbours]
            is_inline = min(gaps, default=np.inf) < _STRETCH and all(_is_on_a_bar(word, drawn) for word in run)
            if is_inline or covered.mean() > 0.25:
                for word in run:
                    word.covered[:] = True


def _cover_from_above(
    page: Handle, objects: Objects, pictures: Array, words: list[_Word], drawn: _Picture, characters: Characters
) -> None:
    """What is drawn over the scan may look like print, as a scribble or a pasted label does. It is known by opacity."""
    is_image = objects.types == raw.FPDF_PAGEOBJ_IMAGE
    if (shapes := ~pictures & ~is_image & ~objects.is_text).any():
        _cover(words, opacity(page, objects, shapes, drawn.scale) > _OPAQUE, drawn.scale, _DRAWN_OVER, characters)
    if (pasted := ~pictures & is_image).any():
        scan = draw_only(page, objects, pictures, drawn.scale)
        altered = [word for word in words if _is_altered(word, scan, drawn)]
        _cover(altered, opacity(page, objects, pasted, drawn.scale) > _OPAQUE, drawn.scale, _PASTED_OVER, characters)


def _is_altered(word: _Word, scan: Array, drawn: _Picture) -> bool:
    """A copier may store the print itself in small pictures, over a background that has none or the same."""
    under, shown = (word.body(pixels, drawn.scale).astype(float) for pixels in (scan, drawn.pixels))
    if np.ptp(under) < (drawn.paper - drawn.ink) / 2:
        return False
    covariance = ((under - under.mean()) * (shown - shown.mean())).mean()
    return bool(covariance <= 0.4 * under.std() * shown.std())


def _cover(words: list[_Word], opaque: Array, scale: float, least: float, characters: Characters) -> None:
    for word in words:
        share = word.body(opaque, scale).mean()
        if share > least:
            word.covered[:] = True
        elif share > 0.1 and word.is_level:
            top = word.baseline - _BODY * word.size
            for letter, (left, _, right, _) in enumerate(characters.loose_boxes(word.letters).tolist()):
                word.covered[letter] |= cut_out(opaque, scale, left, top, right, word.baseline).mean() > max(least, 0.7)


def _keeps_to_words(printed: list[_Word], drawn: _Picture) -> bool:
    """Whether the layer's words begin where those of the print do, after a gap. Some layers only keep to the lines."""
    in_gaps = in_words = 0.0
    for word in printed:
        if word.is_level and not word.is_dark:
            # The gap may lie a little to either side.
            body = word.body(drawn.pixels, drawn.scale, before=2 * _WORD_GAP)
            ink = (body.max() - body.astype(float)).mean(axis=0)
            width = max(round(_WORD_GAP * word.size * drawn.scale), 1)
            in_gaps += np.convolve(ink[: 3 * width], np.ones(width) / width, "valid").min()
            in_words += ink.mean()
    return in_gaps <= 0.3 * in_words
