"""The rules, bars and pen strokes of a straight page, taken off to leave its text."""

from typing import NamedTuple

import cv2
import numpy as np
from cv2.typing import MatLike
from numpy.typing import NDArray

from rubricator.arrays import shared_areas
from rubricator.read.page import FILL, HORIZONTAL, VERTICAL
from rubricator.read.words import Graphic
from rubricator.vision.check_boxes import ScannedBox, lift_boxes
from rubricator.vision.ink import PAPER, Marks, binarise, find_marks, kernel
from rubricator.vision.strips import Strips, find_strips, find_words

# In line heights.
_SHORTEST_ACROSS, _SHORTEST_DOWN, _THICKEST = 3.5, 2.2, 0.45
_LARGE_TYPE, _LARGEST_TYPE = 1.6, 9.0
_LIGHTEST_RULE = 215
_STROKE_COVER = 0.16  # of its box; even light type covers more


class Print(NamedTuple):
    """What is printed on a page: its rules, bars and check boxes, its picture without them, and the text in that."""

    graphics: list[Graphic]  # in pixels
    unruled: MatLike
    strips: Strips
    boxes: list[ScannedBox]


def find_print(whitened: MatLike, lifts_boxes: bool = True) -> Print:
    words, line_height = find_words(whitened)
    unruled, graphics = _lift_rules(whitened, words, line_height)
    boxes = lift_boxes(unruled, line_height) if lifts_boxes else []
    if graphics or boxes:
        words, line_height = find_words(unruled)
    if (unmarked := _without_pen_strokes(unruled, words, line_height)) is not None:
        words, line_height = find_words(unmarked)
    return Print(graphics, unruled, find_strips(unruled, words, line_height), boxes)


def _without_pen_strokes(picture: MatLike, words: Marks, line_height: float) -> MatLike | None:
    """A signature or a frame that touches printed words would swallow them. None if the page has no such strokes."""
    unmarked = None
    for left, top, right, bottom in words.boxes[_is_stroke(words, line_height, 2.5 * _STROKE_COVER)].tolist():
        marks = find_marks(binarise(picture[top:bottom, left:right]))
        if (strokes := _is_stroke(marks, line_height, _STROKE_COVER)).any():
            unmarked = picture.copy() if unmarked is None else unmarked
            unmarked[top:bottom, left:right][np.hstack([False, strokes]).take(marks.labels)] = PAPER
    return unmarked


def _is_stroke(marks: Marks, line_height: float, cover: float) -> NDArray[np.bool_]:
    found: NDArray[np.bool_] = (marks.heights > 2 * line_height) & (marks.areas < cover * marks.widths * marks.heights)
    return found


def _lift_rules(picture: MatLike, words: Marks, line_height: float) -> tuple[MatLike, list[Graphic]]:
    """Where a rule crosses a letter, the letter stays whole."""
    ink, faint = binarise(picture), (picture < _LIGHTEST_RULE).view(np.uint8)
    rest, found = picture.copy(), list[Graphic]()
    for kind, length in ((HORIZONTAL, _SHORTEST_ACROSS), (VERTICAL, _SHORTEST_DOWN)):
        along = kernel(length * line_height, 1) if kind == HORIZONTAL else kernel(1, length * line_height)
        if not cv2.countNonZero(cores := cv2.erode(faint, along)):
            continue
        long, large = cv2.dilate(cores, along), _large_type(words, line_height, found)
        for outline in cv2.findContours(long, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
            left, top, width, height = cv2.boundingRect(outline)
            if kind == VERTICAL and _is_stem(left, top, height, large):
                continue
            window = np.s_[max(top - 3, 0) : top + height + 3, max(left - 3, 0) : left + width + 3]
            rule, letters, pixels = (
                each[window] if kind == HORIZONTAL else each[window].T for each in (long, ink, rest)
            )
            if (lifted := _lift(rule, letters, pixels, line_height, kind)) is not None:
                found.append(Graphic(left, top, left + width, top + height, lifted, shade=0.0))
    return rest, found


def _large_type(words: Marks, line_height: float, rules: list[Graphic]) -> NDArray[np.integer]:
    """A table that is dense with text is a tall, dark patch too, but has level rules in it."""
    heights, widths = words.heights, words.widths
    is_large = (heights > _LARGE_TYPE * line_height) & (heights < _LARGEST_TYPE * line_height)
    large = words.boxes[is_large & (widths > 0.3 * heights) & (words.areas > _STROKE_COVER * widths * heights)]
    boxes: NDArray[np.integer] = large[
        ~shared_areas(large[:, None], np.reshape([rule.box() for rule in rules], (-1, 4))).any(axis=1)
    ]
    return boxes


def _is_stem(left: int, top: int, height: int, letters: NDArray[np.integer]) -> bool:
    """The stem of a headline's "L" or "d" is as long as a rule, but stands among letters of its own size."""
    beside = (letters[:, 0] < left + 0.4 * height) & (letters[:, 2] > left - 0.4 * height)
    level = (np.abs(letters[:, 1::2] - (top, top + height)) < 0.4 * height).all(axis=1)
    return bool((beside & level).any())


def _lift(long: MatLike, ink: MatLike, picture: MatLike, line_height: float, kind: int) -> int | None:
    """The arrays hold one candidate, lying on its side if it is vertical. Returns its kind if it was erased."""
    columns = np.flatnonzero(long.any(axis=0))
    first, last = long.argmax(axis=0)[columns], len(long) - 1 - long[::-1].argmax(axis=0)[columns]
    if np.median(last - first + 1) > _THICKEST * line_height:
        is_bar = kind == HORIZONTAL and (picture[long > 0] < 80).mean() > 0.85
        if is_bar:
            picture[cv2.dilate(long, kernel(3, 3)) > 0] = PAPER
        return FILL if is_bar else None
    above, below = ink[(first - 2).clip(0), columns] > 0, ink[(last + 2).clip(max=len(long) - 1), columns] > 0
    # Letters that stand on it or hang from it make it part of the text: joined serifs, or a joined script.
    if abs(above.mean() - below.mean()) > 0.25 or (kind == VERTICAL and above.mean() + below.mean() > 0.3):
        return None
    rows = np.arange(len(long))[:, None]
    erased = (rows >= first - 1) & (rows <= last + 1) & ~(above & below)
    picture[:, columns] = np.where(erased, PAPER, picture[:, columns])
    return kind
