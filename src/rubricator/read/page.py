"""The styles, measures and scales that all readers share."""

import math
from typing import NamedTuple

import numpy as np

from rubricator.arrays import Array
from rubricator.document import Page


class Style(NamedTuple):
    """The fields of a `Span`, less its range."""

    font: str
    size: float
    color: str = "#000000"
    bold: bool = False
    italic: bool = False
    underline: bool = False
    struck: bool = False
    hidden: bool = False
    link: str | None = None


class Bookmark(NamedTuple):
    text: str
    page: int
    level: int


MOST_PIXELS = 150_000_000  # in one scanned page; A3 at 600 dpi has 70 million
_MOST_DRAWN, _LONGEST_DRAWN = 12e6, 16_000

# A font's own ascent and descent vary wildly, so a word's height comes from its size.
ASCENT, DESCENT = 0.76, 0.2
# In ems, the gaps that part two words, and two runs of words.
WORD_GAP, RUN_GAP = 0.22, 0.85

HORIZONTAL, VERTICAL, FRAME, FILL, CURVE, IMAGE = range(6)


def frame_size(page: Page, turns: int) -> tuple[float, float]:
    return (page.height, page.width) if turns % 2 else (page.width, page.height)


def bounded_scale(width: float, height: float, scale: float) -> float:
    """`scale`, in pixels a point, or less where the picture would grow larger than any use of it needs."""
    return min(scale, math.sqrt(_MOST_DRAWN / (width * height)), _LONGEST_DRAWN / max(width, height))


def reading_scale(page: Page, scanned_at: float) -> float:
    """The scan's own scale, if that is between 200 and 300 dots an inch. A small page is taken as a letter page."""
    inch = min(max(page.width, page.height) / 11, 72)
    return bounded_scale(page.width, page.height, min(max(scanned_at, 200 / inch), 300 / inch))


def tilt_boxes(boxes: Array, width: float, height: float, degrees: float) -> Array:
    """The upright boxes around these, once their page has been turned clockwise about its centre."""
    sine, cosine, centre = np.sin(np.radians(degrees)), np.cos(np.radians(degrees)), np.array([width, height]) / 2
    corners = (boxes[:, [0, 1, 0, 3, 2, 1, 2, 3]].reshape(-1, 4, 2) - centre) @ [[cosine, sine], [-sine, cosine]]
    return np.hstack([corners.min(axis=1) + centre, corners.max(axis=1) + centre])
