"""A straight page's picture to styled words, as a PDF's text layer would give them."""

import re
from collections.abc import Iterator

import cv2
import numpy as np
from numpy.typing import NDArray

from rubricator.arrays import enclosing_box, weighted_quantile
from rubricator.read.page import ASCENT, DESCENT, Style
from rubricator.read.scripts import BACKWARD, scripts_of
from rubricator.read.words import Word
from rubricator.vision import OCR_FONT, ocr, styles
from rubricator.vision.box_order import reading_order
from rubricator.vision.cleanup import Cleaned
from rubricator.vision.detections import PICTURE_KINDS, Detections
from rubricator.vision.ink import binarise, kernel
from rubricator.vision.ocr import OcrEngine, OcrWord, quality, sureness
from rubricator.vision.ocr.confusables import mend_number
from rubricator.vision.ocr.gaps import read_in_parts
from rubricator.vision.selection import holders
from rubricator.vision.strips import cut_strips, padded_boxes
from rubricator.vision.styles import BASELINE, BOLD, ITALIC, SIZE, STRUCK, UNDERLINE

_SURE_BLOCK = 0.45
# Handwriting, stamps and photographs come out as scraps of text that the engine doubts.
_LEAST_SURE, _LEAST_SURE_OF_SUSPECT, _SCRAP, _HANDWRITING = 0.3, 0.8, 25, 1.4
_SHORT_LINE, _LONG_LINE, _UNSURE_PAGE = 3, 8, 0.6
_MOST_UNEVEN = 0.35
_HAS_SUBSTANCE = re.compile(r"[^\W_]|[$€£§•*=+%]|^[-–—]$").search
_UNSPACED = re.compile(r"[\u2e80-\u9fff\uff00-\uffef]{2}").fullmatch
_STRUCK_DOUBT = 3.0  # text that is wrongly struck out would read as deleted


def transcribe(
    cleaned: Cleaned, blocks: Detections, engine: OcrEngine, wanted: NDArray[np.bool_], scale: float
) -> tuple[list[Word], bool]:
    """The words of the `wanted` strips in a typesetter's order, and whether the engine could hardly read them.

    The picture has `scale` pixels to a point.
    """
    (_, unruled, strips, _), sure = cleaned.printed, blocks.scores > _SURE_BLOCK
    holder = holders(strips.boxes, blocks.boxes[sure])
    widths, heights = (strips.boxes[:, 2:] - strips.boxes[:, :2]).T
    suspect = np.hstack([np.isin(blocks.kinds, PICTURE_KINDS)[sure], False])[holder]
    suspect |= heights > _HANDWRITING * (weighted_quantile(heights, widths, 0.5) if len(heights) else 0)
    padded, read, qualities = padded_boxes(strips, ocr.PADDING), {}, []
    lefts = padded[:, 0]
    for strip in np.flatnonzero(wanted).tolist():
        if sign := strips.signs[strip]:
            words = [OcrWord(sign, strips.boxes[strip, 0] - lefts[strip], strips.boxes[strip, 2] - lefts[strip], 1.0)]
        elif widths[strip] < _SHORT_LINE * heights[strip] and _is_texture(cleaned, padded[strip]):
            continue
        else:
            [line] = cut_strips(unruled, strips, [strip], ocr.PADDING)
            words = mend_number(read_in_parts(engine, line))
            if not suspect[strip] and widths[strip] > _LONG_LINE * heights[strip]:
                qualities.append(quality(words, line))
        if _is_text(words, suspect[strip]):
            read[strip] = [
                word._replace(left=word.left + lefts[strip], right=word.right + lefts[strip]) for word in words
            ]
    chosen = np.array(list(read), int)
    order = chosen[_drawing_order(strips.boxes[chosen], holder[chosen], blocks.boxes[sure])].tolist()
    is_unsure = len(qualities) > 1 and float(np.mean(qualities)) < _UNSURE_PAGE
    return list(_styled(cleaned, {strip: read[strip] for strip in order}, scale)), is_unsure


def _is_texture(cleaned: Cleaned, box: NDArray[np.integer]) -> bool:
    """Letters stand out from an even ground. The dark flecks of a photograph do not, and there may be hundreds."""
    left, top, right, bottom = box.clip(0).tolist()
    shades, ink = cleaned.original[top:bottom, left:right], binarise(cleaned.picture[top:bottom, left:right])
    is_ground = cv2.dilate(ink, kernel(3, 3)) == 0
    if not ink.any() or is_ground.mean() < 0.1:
        return False
    # Blurred, the dots of a halftone are even too.
    ground = cv2.blur(1.0 * shades * is_ground, (7, 7))[is_ground] / cv2.blur(1.0 * is_ground, (7, 7))[is_ground]
    dark, usual, light = np.sort(ground)[np.array([15, 50, 85]) * len(ground) // 100]
    return bool(light - dark > _MOST_UNEVEN * np.quantile(np.abs(shades[ink > 0] - usual), 0.8))


def _is_text(words: list[OcrWord], is_suspect: bool) -> bool:
    """A suspect stands in a picture, or is as tall as handwriting."""
    text = "".join(word.text for word in words)
    if not _HAS_SUBSTANCE(text):
        return False
    if len(text) > _SCRAP:
        return not is_suspect or sureness(words) > _LEAST_SURE
    return sureness(words) > (_LEAST_SURE_OF_SUSPECT if is_suspect else _LEAST_SURE)


def _drawing_order(
    boxes: NDArray[np.integer], holder: NDArray[np.integer], blocks: NDArray[np.floating]
) -> NDArray[np.integer]:
    """Block by block, and row by row within each. A strip in no block counts as one."""
    unit = np.unique(np.where(holder < 0, len(blocks) + np.arange(len(boxes)), holder), return_inverse=True)[1]
    members = [np.flatnonzero(unit == number) for number in range(unit.max(initial=-1) + 1)]
    order: list[int] = []
    for number in reading_order(enclosing_box(boxes[held]) for held in members):
        held = members[number][boxes[members[number], 1::2].sum(axis=1).argsort()]
        middles, heights = boxes[held, 1::2].mean(axis=1), np.ptp(boxes[held, 1::2], axis=1)
        row = np.hstack([0, np.diff(middles) > 0.5 * heights[1:]]).cumsum()
        order += held[np.lexsort((boxes[held, 0], row))].tolist()
    return np.array(order, int)


def _styled(cleaned: Cleaned, read: dict[int, list[OcrWord]], scale: float) -> Iterator[Word]:
    """The words of each strip, from the picture's pixels to points, with what the pixels say of their style."""
    if not read:
        return
    strips, shared = cleaned.printed.strips, dict[Style, Style]()
    judged = styles.judge_styles(styles.style_cuts(cleaned.picture, strips, read))
    cuts = padded_boxes(strips, styles.PADDING)
    boxes, heights = cuts[list(read)], np.ptp(cuts[list(read), 1::2], axis=1)
    measures = np.array([np.median(columns[[SIZE, BASELINE]], axis=1) for columns in judged])
    letters = np.array([sum(len(word.text) for word in words) for words in read.values()])
    sizes, baselines = _steadied(np.exp(measures[:, 0]) * heights, boxes[:, 1] + measures[:, 1] * heights, letters)
    for words, columns, (left, _, right, _), size, baseline in zip(
        read.values(), judged, boxes.tolist(), sizes.tolist(), baselines.tolist(), strict=True
    ):
        for previous, word in zip([None, *words], words, strict=False):
            start, end = ((edge - left) / (right - left) * columns.shape[1] for edge in (word.left, word.right))
            start = min(max(int(start), 0), columns.shape[1] - 1)
            style = _style_of(columns[:, start : max(round(end), start + 1)].mean(axis=1).tolist(), size / scale)
            joined = previous and _UNSPACED(previous.text[-1] + word.text[0]) and word.left - previous.right < size
            place = (float(pixels - cleaned.margin) / scale for pixels in (word.left, word.right, baseline))
            yield _word_at(word.text, shared.setdefault(style, style), not joined, *place)


def _style_of(logits: list[float], size: float) -> Style:
    bold, italic, underline = (logits[trait] > 0 for trait in (BOLD, ITALIC, UNDERLINE))
    font, struck = OCR_FONT + "-Bold" * bold + "-Italic" * italic, logits[STRUCK] > _STRUCK_DOUBT
    return Style(font, max(round(size, 1), 0.1), bold=bold, italic=italic, underline=underline, struck=struck)


def _word_at(text: str, style: Style, spaced: bool, left: float, right: float, baseline: float) -> Word:
    top, bottom = baseline - ASCENT * style.size, baseline + DESCENT * style.size
    backward = bool(scripts_of(np.array(ord(text[0]))) == BACKWARD)
    return Word(left, top, right, bottom, text, baseline, style.size, style, spaced, backward=backward)


def _steadied(
    sizes: NDArray[np.floating], baselines: NDArray[np.floating], letters: NDArray[np.integer]
) -> tuple[NDArray[np.floating], NDArray[np.floating]]:
    """A few letters say little of their size. They take that of the text beside them, or else of the page."""
    usual = weighted_quantile(sizes, letters, 0.5)
    sizes = np.where(np.abs(np.log(sizes / usual)) < 0.02 + 0.22 / np.sqrt(letters), usual, sizes)
    for short in np.flatnonzero(letters[:-1] < np.minimum(letters[1:], 8))[::-1].tolist():
        level = abs(baselines[short] - baselines[short + 1]) < 0.22 * sizes[short + 1]
        if level and (letters[short] == 1 or abs(np.log(sizes[short] / sizes[short + 1])) < 0.25):
            sizes[short], baselines[short] = sizes[short + 1], baselines[short + 1]
    return sizes, baselines
