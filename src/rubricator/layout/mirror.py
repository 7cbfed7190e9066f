"""Text that reads leftwards. A page of it is laid out as its mirror image, so the later stages need not know."""

from dataclasses import replace

import numpy as np

from rubricator.arrays import Array, run_ends
from rubricator.read.page import PageWords

_MOST = 0.7  # a page in two languages stays as it is


def reads_leftwards(content: PageWords) -> bool:
    backward = content.words["backward"]
    return bool(backward.any() and backward.mean() > _MOST and not content.page.scanned)


def mirror_boxes(boxes: Array, width: float) -> Array:
    return np.column_stack([width - boxes[:, 2], boxes[:, 1], width - boxes[:, 0], boxes[:, 3]])


def mirrored(content: PageWords, width: float) -> PageWords:
    words, graphics = content.words.copy(), content.graphics.copy()
    words["box"], graphics["box"] = mirror_boxes(words["box"], width), mirror_boxes(graphics["box"], width)
    return replace(content, words=words, graphics=graphics)


def turn_lines_round(order: Array, starts_line: Array, against: Array) -> Array:
    """The runs in reading order. `against` is the weight with which each reads against the page, or with it (< 0)."""
    firsts, line, places = np.flatnonzero(starts_line), starts_line.cumsum() - 1, np.arange(len(order))
    turned = np.add.reduceat(against[order], firsts) > 0
    mirrored: Array = np.where(turned[line], (firsts + run_ends(firsts, len(order)) - 1)[line] - places, places)
    return order.take(mirrored)
