"""Strips: the stretches of a line of text that have no wide gap, found in the ink alone and in any script."""

from collections.abc import Iterable
from typing import NamedTuple

import cv2
import numpy as np

from rubricator.arrays import Array, changes, pairs_within, true_runs, weighted_quantile
from rubricator.vision.ink import PAPER, Marks, binarise, find_marks, kernel

# In heights of a usual word.
_SMALLEST, _TWO_LINES, _TALLEST, _LONGEST_BLOT = 0.42, 1.7, 9.0, 4.0
# In heights of the word itself.
_CORE, _REACH = 0.2, 0.62


class Strips(NamedTuple):
    """A strip's box is level. Its text may still fall by `slopes` pixels a pixel, about the box's centre.

    `owners` gives the strip of each of `words.labels`, or -1. `signs` has the text of a bullet or dash, or "".
    """

    boxes: Array
    slopes: Array
    signs: list[str]
    words: Marks
    owners: Array


def find_words(whitened: Array) -> tuple[Marks, float]:
    """Patches about the size of a word, and the usual height of one."""
    words = find_marks(cv2.morphologyEx(binarise(whitened), cv2.MORPH_CLOSE, kernel(max(whitened.shape) / 330, 1)))
    widths, heights = words.widths, words.heights
    plausible = (heights >= 6) & (widths > 0.5 * heights) & (widths < 20 * heights) & (heights < len(whitened) / 3)
    if not plausible.any():
        return words, max(whitened.shape) / 110
    return words, weighted_quantile(heights[plausible], (widths / heights)[plausible], 0.45)


def find_strips(whitened: Array, words: Marks, usual: float) -> Strips:
    widths, heights = words.widths, words.heights
    is_dot = (np.abs(widths - heights) < 0.2 * heights + 1) & (heights < usual) & (heights > 3)
    for dot in np.flatnonzero(is_dot).tolist():
        left, top, right, bottom = words.boxes[dot].tolist()
        patch, rim = whitened[top:bottom, left:right], (bottom - top + 2) // 4
        is_dot[dot] = binarise(patch).mean() > 0.7 and patch[rim:-rim, rim:-rim].max(initial=0) < patch.min() + 45
    is_word = (heights >= max(_SMALLEST * usual, 5)) & (heights < _TALLEST * usual) & ~is_dot
    is_word &= (heights < _TWO_LINES * usual) | (words.areas > 0.12 * widths * heights)
    mark, boxes, middles = _part_lines(words, is_word, usual, whitened.shape)
    cores = _draw_cores(boxes, middles, whitened.shape)
    # Letters that a pen stroke has swallowed leave a gap in their line, with ink in it.
    gaps: Array = cv2.morphologyEx(cores, cv2.MORPH_CLOSE, kernel(_LONGEST_BLOT * usual / 4, 1))
    inked: Array = cv2.dilate(
        np.ascontiguousarray(binarise(whitened[:, ::4]) & (words.labels[:, ::4] == 0)), kernel(usual / 3, 1)
    )
    cores[:, : inked.shape[1]] |= gaps[:, : inked.shape[1]] & inked
    lines: Array = cv2.connectedComponents(cores, connectivity=4)[1]
    group = lines[middles.astype(int), boxes[:, 0] // 4]
    members = np.split(order := group.argsort(kind="stable"), np.flatnonzero(changes(group[order]))[1:])
    fitted = np.array([_fit(boxes[each], middles[each]) for each in members if len(each)]).reshape(-1, 5)
    strips, slopes = fitted[:, :4], fitted[:, 4]

    owners = np.full(len(heights) + 1, -1)
    whole = np.bincount(mark, minlength=1)[mark] == 1
    owners[mark[whole] + 1] = np.unique(group, return_inverse=True)[1][whole]
    strips, slopes, owners = _absorb(strips, slopes, owners)
    small = np.flatnonzero(~is_word & (heights < usual))
    alone = small[~_attach(strips, words.boxes[small])]
    signs, sign_boxes = _signs(strips, words.boxes[alone], is_dot[alone], usual)
    return Strips(
        np.vstack([strips, sign_boxes]),
        np.hstack([slopes, np.zeros(len(signs))]),
        [""] * len(strips) + signs,
        words,
        owners,
    )


def _draw_cores(boxes: Array, middles: Array, shape: tuple[int, ...]) -> Array:
    """The middle band of each word, stretched towards its neighbours. A column stands for four pixels."""
    cores = np.zeros((shape[0], shape[1] // 4 + 1), np.uint8)
    heights = boxes[:, 3] - boxes[:, 1]
    left, right = (boxes[:, 0] - _REACH * heights) / 4, (boxes[:, 2] + _REACH * heights) / 4
    bands = np.column_stack([left, middles - _CORE * heights, right + 1, middles + _CORE * heights + 1])
    for x0, y0, x1, y1 in bands.clip(0).astype(int).tolist():
        cores[y0:y1, x0:x1] = 1
    return cores


def _part_lines(words: Marks, is_word: Array, usual: float, shape: tuple[int, ...]) -> tuple[Array, Array, Array]:
    """A patch that reaches into several lines is cut apart. Gives each piece's mark, box and middle."""
    tall = is_word & (words.heights > _TWO_LINES * usual)
    plain = np.flatnonzero(is_word & ~tall)
    cores = _draw_cores(words.boxes[plain], words.middles[plain], shape)
    pieces = np.column_stack([plain, words.boxes[plain], words.middles[plain]]).tolist()
    for mark in np.flatnonzero(tall).tolist():
        left, top, right, bottom = words.boxes[mark].tolist()
        beside = cores[top:bottom, max(left - int(usual), 0) // 4 : (right + int(usual)) // 4].any(axis=1)
        lines = top + true_runs(beside).mean(axis=1)
        if len(lines) < 2 or lines[-1] - lines[0] < usual:
            pieces.append([mark, left, top, right, bottom, words.middles[mark]])
            continue
        for middle in lines.tolist():
            band = words.labels[max(int(middle - 0.3 * usual), 0) : int(middle + 0.3 * usual) + 1, left:right]
            if len(inked := left + np.flatnonzero((band == mark + 1).any(axis=0))):
                pieces.append([mark, inked[0], middle - 0.6 * usual, inked[-1] + 1, middle + 0.55 * usual, middle])
    table = np.array(pieces).reshape(-1, 6)
    return table[:, 0].astype(int), table[:, 1:5].astype(int), table[:, 5].clip(0, shape[0] - 1)


def _fit(boxes: Array, middles: Array) -> tuple[float, ...]:
    """A strip's box and slope. A flourish or blot among its words does not make it taller."""
    left, right = boxes[:, 0].min(), boxes[:, 2].max()
    widths, heights = boxes[:, 2] - boxes[:, 0], boxes[:, 3] - boxes[:, 1]
    along, level, slope = (boxes[:, 0] + boxes[:, 2] - left - right) / 2, middles @ widths / widths.sum(), 0.0
    usual = heights @ widths / widths.sum()
    if len(boxes) > 4 and right - left > 15 * usual:
        slope = np.polyfit(along, middles, 1, w=np.sqrt(widths))[0]
        slope *= abs(slope) * (right - left) > 0.3 * usual
    top, bottom = (boxes[:, 1] - slope * along).min(), (boxes[:, 3] - slope * along).max()
    return left, max(top, level - 0.95 * usual), right, min(bottom, level + 0.85 * usual), slope


def _absorb(strips: Array, slopes: Array, owners: Array) -> tuple[Array, Array, Array]:
    """Quotation marks, superscripts and the parts of a character lie off the core, and become strips of their own."""
    heights, middles = strips[:, 3] - strips[:, 1], (strips[:, 1] + strips[:, 3]) / 2
    host, guest = pairs_within(strips[:, 1] - 0.1 * heights, strips[:, 3], middles)
    gap = np.maximum(strips[guest, 0] - strips[host, 2], strips[host, 0] - strips[guest, 2])
    rank = (strips[:, 2] - strips[:, 0]).argsort().argsort()
    joins = (gap < 0.5 * heights[host]) & (rank[guest] < rank[host]) & (heights[guest] < 1.5 * heights[host])
    target = np.arange(len(strips))
    for larger, smaller in sorted(zip(host[joins], guest[joins], strict=True), key=lambda pair: -rank[pair[0]]):
        if target[smaller] == smaller:
            target[smaller] = larger = target[larger]
            grown = strips[larger, 1::2] + np.array([-0.15, 0.15]) * heights[larger]
            strips[smaller, 1::2] = strips[smaller, 1::2].clip(*grown)
            strips[larger, :2] = np.minimum(strips[larger, :2], strips[smaller, :2])
            strips[larger, 2:] = np.maximum(strips[larger, 2:], strips[smaller, 2:])
    kept = target == np.arange(len(strips))
    return strips[kept], slopes[kept], np.hstack([(kept.cumsum() - 1)[target], -1])[owners]


def _attach(strips: Array, marks: Array) -> Array:
    """Widen the strips to the punctuation at their ends. Says which marks a strip now holds."""
    heights, held = strips[:, 3] - strips[:, 1], np.zeros(len(marks), bool)
    strip, mark = pairs_within(strips[:, 1] - 0.1 * heights, strips[:, 3] + 1, (marks[:, 1] + marks[:, 3]) / 2)
    short = marks[mark, 2] - marks[mark, 0] < 1.5 * heights[strip]
    for _ in range(2):
        gap = np.maximum(marks[mark, 0] - strips[strip, 2], strips[strip, 0] - marks[mark, 2])
        near = short & (gap < 0.65 * heights[strip]) & ~held[mark]
        np.minimum.at(strips[:, 0], strip[near], marks[mark[near], 0])
        np.maximum.at(strips[:, 2], strip[near], marks[mark[near], 2])
        held[mark[near]] = True
    return held


def _signs(strips: Array, marks: Array, is_dot: Array, usual: float) -> tuple[list[str], Array]:
    """Bullets and dashes that stand before a line. OCR engines make letters of them, or nothing."""
    widths, heights = (marks[:, 2:] - marks[:, :2]).T
    is_bullet, is_dash = is_dot & (heights > 0.27 * usual), (widths > 2 * heights) & (widths > 0.3 * usual)
    inset = 0.25 * (strips[:, 3] - strips[:, 1])
    strip, mark = pairs_within(strips[:, 1] + inset, strips[:, 3] - 0.8 * inset, (marks[:, 1] + marks[:, 3]) / 2)
    gap = strips[strip, 0] - marks[mark, 2]
    leads = (is_bullet | (is_dash & (widths < 1.6 * usual)))[mark] & (gap > 0) & (gap < 5 * usual)
    mark, first = np.unique(mark[leads], return_index=True)
    boxes = marks[mark].astype(float)
    boxes[:, 1::2] = strips[strip[leads][first], 1::2]
    return ["•" if bullet else "-" for bullet in is_bullet[mark]], boxes


def padded_boxes(strips: Strips, padding: float) -> Array:
    """What `cut_strips` cuts out. `padding` is in heights of the strip."""
    margins = np.ceil(padding * (strips.boxes[:, 3:] - strips.boxes[:, 1:2]))
    boxes: Array = np.rint(strips.boxes + margins * (-1, -1, 1, 1)).astype(int)
    return boxes


def cut_strips(picture: Array, strips: Strips, chosen: Iterable[int], padding: float) -> list[Array]:
    """Each one level, and without the letters that reach in from the lines above and below."""
    cuts, boxes = [], padded_boxes(strips, padding)
    for strip in chosen:
        (left, top, right, bottom), slope = boxes[strip].tolist(), strips.slopes[strip]
        drift = int(abs(slope) * (right - left) / 2 + 1)
        x, y = max(left, 0), max(top - drift, 0)
        window = np.s_[y : bottom + drift, x:right]
        owners = strips.owners.take(strips.words.labels[window])
        foreign = cv2.dilate(((owners >= 0) & (owners != strip)).view(np.uint8), kernel(3, 3))
        shear = np.array([[1, 0, left - x], [slope, 1, top - y - slope * (right - left) / 2]])
        own, flags = picture[window] | (foreign * PAPER), cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        cuts.append(cv2.warpAffine(own, shear, (right - left, bottom - top), flags=flags, borderValue=(PAPER,)))
    return cuts
