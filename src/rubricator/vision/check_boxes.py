"""The square check boxes of a scan. They are taken off before OCR, which would read them as letters."""

from typing import NamedTuple

import numpy as np

from rubricator.arrays import Array
from rubricator.geometry import Rectangle
from rubricator.read.page import IMAGE
from rubricator.read.pdf.check_boxes.ink import Inside, read_ink
from rubricator.read.pdf.check_boxes.text import MOST_BOXES, Surroundings, is_tick, with_boxes
from rubricator.read.words import PageWords
from rubricator.vision.ink import PAPER, Marks, binarise, find_marks

_SMALLEST, _LARGEST = 0.7, 3.2  # in line heights
_MOST_OBLONG, _SAME_SIZE = 1.8, 1.2  # a tick may reach out of its box
_LEAST_GAP, _WIDE_GAP = 0.2, 0.45  # of its side
_MARGIN = 3  # pixels


class ScannedBox(NamedTuple):
    area: Rectangle  # in pixels
    inside: Inside
    is_struck: bool  # what is in it touches its border, as no printed digit does


def lift_boxes(picture: Array, line_height: float) -> list[ScannedBox]:
    """Erases them from the picture."""
    marks = find_marks(binarise(picture))
    shorter, longer = np.minimum(marks.widths, marks.heights), np.maximum(marks.widths, marks.heights)
    fits = (shorter > _SMALLEST * line_height) & (longer < _LARGEST * line_height) & (longer < _MOST_OBLONG * shorter)
    found = [box for mark in np.flatnonzero(fits).tolist() if (box := _read_box(picture, marks, mark))][:MOST_BOXES]
    sides = [box.area.width() for box in found if box.inside == Inside.EMPTY]
    boxes = [box for box in found if _is_check_box(box, sides)]
    for box in boxes:
        left, top, right, bottom = map(int, box.area.box())
        picture[max(top - 2, 0) : bottom + 2, max(left - 2, 0) : right + 2] = PAPER
    return boxes


def _read_box(picture: Array, marks: Marks, mark: int) -> ScannedBox | None:
    left, top, right, bottom = marks.boxes[mark].tolist()
    side = min(right - left, bottom - top)
    # A letter has others close to it, and so has a comb's cell.
    band, reach = marks.labels[top + side // 4 : bottom - side // 4], int(_WIDE_GAP * side)
    beside = band[:, max(left - reach, 0) : left][:, ::-1].any(axis=0), band[:, right : right + reach].any(axis=0)
    gaps = [int(columns.argmax()) for columns in beside if columns.any()]
    if (len(gaps) == 2 and max(gaps) < 0.3 * side) or min(gaps, default=side) < _LEAST_GAP * side:
        return None
    ink = read_ink(
        np.pad(
            picture[top:bottom, left:right] | _pale(picture[top:bottom, left:right]), _MARGIN, constant_values=PAPER
        ),
        _MARGIN,
    )
    own = marks.labels[top:bottom, left:right] == mark + 1
    if ink is None or ink.is_round or not _has_corners(own):
        return None
    is_struck = bool(own[side // 3 : -side // 3, side // 3 : -side // 3].any())
    return ScannedBox(Rectangle(left, top, right, bottom), ink.inside, is_struck)


def _pale(pixels: Array) -> Array:
    """White where there is no ink, so that the paper's grain does not count."""
    pale: Array = (1 - binarise(pixels)) * np.uint8(PAPER)
    return pale


def _has_corners(own: Array) -> bool:
    """Its sides are thin and straight from end to end, as those of a "D" or an "8" are not."""
    rows, columns = (np.flatnonzero(counts > 0.7 * counts.max()) for counts in (own.sum(axis=1), own.sum(axis=0)))
    box = own[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
    reach = max(len(box) // 10, 2)
    ends = slice(reach), slice(-reach, None)
    return bool(box.mean() < 0.75) and all(box[down, across].mean() > 0.4 for down in ends for across in ends)


def _is_check_box(box: ScannedBox, empty_sides: list[float]) -> bool:
    side = min(box.area.width(), box.area.height())
    has_peer = any(other / _SAME_SIZE < side < other * _MOST_OBLONG for other in empty_sides)
    return box.inside in (Inside.EMPTY, Inside.TICKED) or (box.is_struck and has_peer)


def spell_scanned_boxes(content: PageWords, found: list[ScannedBox], margin: int, scale: float) -> None:
    """Those that stand on a line of text, and in no picture. A mark may have been typed onto the scan."""
    around, boxes = Surroundings(content.words), []
    pictures = [graphic for graphic in content.graphics if graphic.kind == IMAGE]
    for area, inside, _ in found:
        box = around.box_at(Rectangle(*((edge - margin) / scale for edge in area.box())))
        box.is_checked = inside != Inside.EMPTY or any(map(is_tick, box.inner))
        if (box.before or box.after) and not any(picture.holds_centre_of(box) for picture in pictures):
            boxes.append(box)
    content.words = with_boxes(content.words, boxes)
