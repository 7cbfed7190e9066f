"""A scan made fit to read: whitened, upright, straight, and rid of specks and the scanner's borders."""

from typing import NamedTuple

import cv2
import numpy as np

from rubricator.arrays import Array
from rubricator.vision.ink import PAPER, Marks, binarise, find_marks, kernel, whiten
from rubricator.vision.ocr import PADDING
from rubricator.vision.ocr.rapid import upside_down
from rubricator.vision.rules import Print, find_print
from rubricator.vision.strips import cut_strips

_MOST_SKEW, _LEAST_SKEW = 15.0, 0.04
_FEWEST_LETTERS, _MOST_POINTS, _SAMPLES = 12, 12_000, 10


class Pose(NamedTuple):
    """`turns` clockwise quarter turns and `skew` degrees more, about its centre, lead back to the page as it was."""

    turns: int = 0
    skew: float = 0.0


class Cleaned(NamedTuple):
    """`picture` is for reading, and `original` is the page in the same position with nothing removed.

    Both may have grown by `margin` pixels on each side, so that straightening cuts off no corner.
    """

    picture: Array
    original: Array
    printed: Print
    pose: Pose
    margin: int


def clean(original: Array, known: Pose | None = None) -> Cleaned:
    picture = whiten(original)
    marks = find_marks(binarise(picture))
    letters = _letters(marks, picture.shape)
    text = np.hstack([False, letters]).view(np.uint8).take(marks.labels[::2, ::2])
    _erase_dirt(picture, marks, text)
    if letters.sum() < _FEWEST_LETTERS:
        known = Pose()
    turns, skew = known or _find_pose(text, float(np.median(np.maximum(marks.widths, marks.heights)[letters])) / 2)
    margin = int(max(picture.shape) * np.radians(abs(skew)) / 2) if abs(skew) > 2 else 0
    picture = _straighten(np.rot90(picture, turns), skew, margin, cv2.INTER_CUBIC)
    original = _straighten(np.rot90(original, turns), skew, margin, cv2.INTER_LINEAR)
    printed = find_print(picture)
    longest = np.ptp(printed.strips.boxes[:, ::2], axis=1).argsort()[-_SAMPLES:]
    if not known and upside_down(cut_strips(printed.unruled, printed.strips, longest, PADDING)):
        picture, original, turns = cv2.flip(picture, -1), cv2.flip(original, -1), turns + 2
        printed = find_print(picture)
    return Cleaned(picture, original, printed, Pose(turns, skew), margin)


def _find_pose(text: Array, letter_size: float) -> Pose:
    """It may still leave the page upside down."""
    turns = int(_runs_downwards(text, letter_size))
    return Pose(turns, _find_skew(np.rot90(text, turns)))


def _letters(marks: Marks, shape: tuple[int, ...]) -> Array:
    longer = np.maximum(marks.widths, marks.heights)
    letters: Array = (longer > max(shape) / 300) & (longer < max(shape) / 25) & (marks.areas > 2 * longer)
    return letters


def _erase_dirt(picture: Array, marks: Marks, text: Array) -> None:
    """Specks, and the shadows that touch the edge of the picture. A speck beside a letter may be a faint dot."""
    (height, width), side = picture.shape, max(picture.shape)
    beside_text = cv2.dilate(text, kernel(side / 250, side / 250))[marks.boxes[:, 1] // 2, marks.boxes[:, 0] // 2]
    specks = marks.boxes[(marks.areas <= (side / 900) ** 2) & (beside_text == 0)]
    for left, top, right, bottom in (specks + np.array([-1, -1, 1, 1])).clip(0).tolist():
        picture[top:bottom, left:right] = PAPER
    at_edge = (marks.boxes[:, :2] <= 1).any(axis=1) | (marks.boxes[:, 2:] >= (width - 1, height - 1)).any(axis=1)
    if (shadows := at_edge & (np.maximum(marks.widths, marks.heights) > side / 12)).any():
        picture |= cv2.dilate(np.hstack([0, shadows * PAPER]).astype(np.uint8).take(marks.labels), kernel(3, 3))


def _runs_downwards(text: Array, letter_size: float) -> bool:
    """Letters lie closer along a line than across it, so smearing along it leaves far fewer patches."""
    reach = max(0.55 * letter_size, 3)
    across, down = (
        cv2.connectedComponents(cv2.dilate(text, shape))[0] for shape in (kernel(reach, 1), kernel(1, reach))
    )
    return down < 0.7 * across


def _find_skew(text: Array) -> float:
    """The angle at which the rows of ink are most sharply parted by blank ones."""
    ys, xs = np.nonzero(text)
    chosen = np.random.default_rng(0).integers(len(ys), size=_MOST_POINTS)
    xs, width = xs[chosen], text.shape[1]
    # Each third of the page counts by itself, or columns whose lines are out of step would look tilted.
    ys = ys[chosen] + np.linspace(0, 1, _MOST_POINTS) + width + 3 * xs // width * (len(text) + width)

    def sharpness(degrees: float) -> float:
        rows = np.bincount((ys - xs * np.tan(np.radians(degrees))).astype(int)).astype(float)
        return float(np.square(rows[2:] - rows[:-2]).sum())

    best = 0.0
    for reach, step in ((_MOST_SKEW, 0.4), (0.4, 0.08), (0.08, 0.02)):
        best = max(np.arange(best - reach, best + reach + step / 2, step).tolist(), key=sharpness)
    return round(best, 2) if abs(best) >= _LEAST_SKEW and sharpness(best) > 1.03 * sharpness(0) else 0.0


def _straighten(picture: Array, skew: float, margin: int, method: int) -> Array:
    picture = np.ascontiguousarray(picture)
    if not skew:
        return picture
    height, width = picture.shape
    turn = cv2.getRotationMatrix2D((width / 2, height / 2), skew, 1)
    turn[:, 2] += margin
    size, paper = (width + 2 * margin, height + 2 * margin), float(np.quantile(picture[::16, ::16], 0.7))
    straight: Array = cv2.warpAffine(picture, turn, size, flags=method, borderValue=(paper,))
    return straight
