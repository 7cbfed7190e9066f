"""The classic route of WISDOM++: run-length smoothing, then a type for each block. It needs no training.

Lengths are in letters: multiples of the height of the page's usual letter.
"""

from typing import NamedTuple

import cv2
import numpy as np

from rubricator.arrays import Array, box_areas, commonest, pairs_within
from rubricator.tasks.blocks.methods.normalised_page import as_sheet
from rubricator.vision.detections import Detections

_ACROSS, _DOWN, _BETWEEN_WORDS = 18, 30, 2.0
_TALLEST_LETTER, _THICKEST_RULE, _SHORTEST_RULE = 4, 0.6, 5
_WIDEST_BULLET, _LONGEST_TAB = 5, 7


class _Blocks(NamedTuple):
    """`ink` counts pixels, `lettered` is the share of them in letter-sized marks, and `middles` is their mean y."""

    boxes: Array
    ink: Array
    lettered: Array
    middles: Array


class SmoothingDetector:
    def detect(self, picture: Array) -> Detections:
        sheet = as_sheet(picture)
        ink, in_letter, letter = _read_marks(sheet.ink())
        blocks = _segment(ink, in_letter, letter)
        types = _types(blocks, letter)
        is_text = types == "paragraph"
        text = _paragraphs(blocks.boxes[is_text], blocks.middles[is_text], letter)
        boxes = np.concatenate([text, blocks.boxes[~is_text]])
        # Rules give no probability. A scrap is less often a block than something large is.
        scores = 1 - 0.5 / (1 + box_areas(boxes) / (50 * letter**2))
        return Detections(boxes * sheet.scale, ["paragraph"] * len(text) + types[~is_text].tolist(), scores)


def _read_marks(ink: Array) -> tuple[Array, Array, float]:
    """The ink without its specks, which of it belongs to letter-sized marks, and the usual letter's height."""
    _, marks, stats, _ = cv2.connectedComponentsWithStats(ink)
    _, _, widths, heights, areas = stats.T
    plausible = heights[1:][(heights[1:] > 3) & (heights[1:] < 25)]
    letter = float(np.median(plausible)) if len(plausible) else 7.0
    is_letter = (heights <= _TALLEST_LETTER * letter) & (widths <= 30 * heights)
    return ink & (areas > 2).take(marks), is_letter.take(marks), letter


def smooth(ink: Array, longest: float) -> Array:
    """In each row, fill the gaps between ink that are no longer than this."""
    places, far = np.arange(ink.shape[1], dtype=np.int16), np.int16(10_000)
    before = np.maximum.accumulate(np.where(ink, places, -far), axis=1)
    after = np.minimum.accumulate(np.where(ink, places, far)[:, ::-1], axis=1)[:, ::-1]
    filled: Array = after - before <= int(longest) + 1
    return filled


def _segment(ink: Array, in_letter: Array, letter: float) -> _Blocks:
    """What is filled both across and down, smoothed across once more. A line of text becomes one block."""
    both = smooth(ink, _ACROSS * letter) & smooth(ink.T, _DOWN * letter).T
    count, labels, stats, _ = cv2.connectedComponentsWithStats(smooth(both, _BETWEEN_WORDS * letter).astype(np.uint8))
    rows, columns = ink.nonzero()
    amount, lettered, depth = (
        np.bincount(labels[rows, columns], weights, count) for weights in (None, in_letter[rows, columns], rows)
    )
    kept = (amount > 0) & (stats[:, 2:4].max(axis=1) >= 0.6 * letter)
    boxes = np.column_stack([stats[:, :2], stats[:, :2] + stats[:, 2:4]])[kept].astype(float)
    return _Blocks(boxes, amount[kept], lettered[kept] / amount[kept], depth[kept] / amount[kept])


def _types(blocks: _Blocks, letter: float) -> Array:
    """The first test that holds decides."""
    width, height = (blocks.boxes[:, 2:] - blocks.boxes[:, :2]).T / letter
    # A tilted rule has a high box, but as little ink as a level one.
    is_flat = (height <= _THICKEST_RULE) | ((height <= 1 + width / 40) & (blocks.lettered < 0.2))
    is_thin = blocks.ink / letter**2 < _THICKEST_RULE * width
    tests = {
        "horizontal line": (width >= _SHORTEST_RULE) & is_flat & is_thin,
        "vertical line": (height >= _SHORTEST_RULE) & (width <= _THICKEST_RULE + height / 40),
        "paragraph": (blocks.lettered > 0.9) | (height <= 3),
        "picture": blocks.ink / box_areas(blocks.boxes) > 0.35,
        "mixed": blocks.lettered > 0.25,
    }
    return np.select(list(tests.values()), list(tests), "graphic")


def _paragraphs(lines: Array, middles: Array, letter: float) -> Array:
    """The boxes of lines that go on from one another, each with the bullet or number before it."""
    owner = _continued(lines, middles, letter)
    left, _, right, _ = lines.T
    is_short = right - left < _WIDEST_BULLET * letter
    bullet, line = pairs_within(middles - 0.6 * letter, middles + 0.6 * letter, middles)
    gap = left[line] - right[bullet]
    opens = is_short[bullet] & ~is_short[line] & (gap > 0) & (gap < _LONGEST_TAB * letter)
    owner[line[opens]] = owner[bullet[opens]] = line[opens]
    for _ in range(len(owner).bit_length()):
        owner = owner[owner]
    firsts, groups = np.unique(owner, return_inverse=True)
    boxes: Array = lines[firsts]
    np.minimum.at(boxes[:, :2], groups, lines[:, :2])
    np.maximum.at(boxes[:, 2:], groups, lines[:, 2:])
    return boxes


def _continued(lines: Array, middles: Array, letter: float) -> Array:
    """For each line, the full line that it follows at the page's usual pitch, or else itself."""
    left, _, right, _ = lines.T
    line, near = pairs_within(middles - 20 * letter, middles + 20 * letter, middles)
    stacked = (left[line] < right[near]) & (left[near] < right[line])
    line, near = line[stacked], near[stacked]
    margin = right.copy()
    np.maximum.at(margin, line, np.where(left[near] > left[line] - 12 * letter, right[near], 0))
    is_full = right > margin - 14 * letter
    drop = middles[line] - middles[near]
    below = drop > 0.8 * letter
    pitch, owner = np.full(len(lines), np.inf), np.arange(len(lines))
    np.minimum.at(pitch, line[below], drop[below])
    follows = (drop == pitch[line]) & (drop < 5 * letter) & is_full[near]
    if follows.any():
        follows &= drop <= 1.15 * commonest(drop[follows], (right - left)[near[follows]], 1.0) + 1
    owner[line[follows]] = near[follows]
    return owner


def ready() -> SmoothingDetector:
    return SmoothingDetector()
