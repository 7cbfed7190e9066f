"""The one-stage detector, run from ONNX. `tasks/blocks/training/yolo_network.py` defines the network."""

from collections.abc import Sequence
from functools import cache
from itertools import compress, pairwise
from pathlib import Path

import cv2
import numpy as np

from rubricator.arrays import Array, box_overlaps, enclosing_box, true_runs
from rubricator.networks.network import SHIPPED
from rubricator.vision.detections import TEXT_KINDS, Detections
from rubricator.vision.runtime import kinds_named_in, open_network

# Text lies in wide, thin rows, so the grid is four times as fine down the page as across it.
WIDTH, HEIGHT = 512, 768
CELL_WIDTH, CELL_HEIGHT = 16, 4
CELL_X, CELL_Y = (
    grid.ravel().astype(np.float32)
    for grid in np.meshgrid(
        np.arange(CELL_WIDTH / 2, WIDTH, CELL_WIDTH), np.arange(CELL_HEIGHT / 2, HEIGHT, CELL_HEIGHT)
    )
)
FILE = "blocks.onnx"
_LEAST_SCORE, _SAME_BLOCK, _MOST_BLOCKS = 0.05, 0.5, 300
_SIGNATURE_SCORE, _SIGNATURE_GAP = 0.08, 45
_INK, _WORD_GAP = 0.14, 5


def shrink(picture: Array, width: int, height: int) -> Array:
    """Halving first is several times as fast as averaging down by an odd factor."""
    while picture.shape[0] >= 2 * height and picture.shape[1] >= 2 * width:
        rows, columns = picture.shape[0] // 2, picture.shape[1] // 2
        picture = cv2.resize(picture[: 2 * rows, : 2 * columns], (columns, rows), interpolation=cv2.INTER_AREA)
    return cv2.resize(picture, (width, height), interpolation=cv2.INTER_AREA)


def as_ink(small: Array) -> Array:
    """The network's input: 0 for the paper, whatever its shade, and up to 1 for ink."""
    paper = max(float(np.quantile(small[::8, ::8], 0.8)), 128)
    ink: Array = 1 - small.astype(np.float32) / np.float32(paper)
    return ink


class YoloDetector:
    def __init__(self, network: bytes) -> None:
        self._network, self._session = network, open_network(network)
        self._kinds = kinds_named_in(self._session)
        self._is_text = np.array([kind in TEXT_KINDS for kind in self._kinds])

    def detect(self, picture: Array) -> Detections:
        ink = as_ink(shrink(picture, WIDTH, HEIGHT))
        boxes, present, fit, kinds = (output[0] for output in self._session.run({"ink": ink[None, None]}))
        inked = ink > _INK
        found, chances, scores = _gather(boxes, present * _hold_ink(boxes, inked), fit, kinds)
        # Whether a block is text is settled first, or the many kinds of text would split their vote.
        is_text = chances @ self._is_text > 0.5
        chances *= self._is_text == is_text[:, None]
        found[is_text] = np.array([_snapped(box, inked) for box in found[is_text]]).reshape(-1, 4)
        scores *= np.sqrt(chances.sum(axis=1))
        names: Sequence[str] = [self._kinds[kind] for kind in chances.argmax(axis=1)]
        found, names, scores = _join_signatures(Detections(found, names, scores))
        stretch = np.tile(np.array(picture.shape[::-1]) / (WIDTH, HEIGHT), 2)
        return Detections(found * stretch, names, scores)

    def save(self, folder: Path) -> None:
        (folder / FILE).write_bytes(self._network)


def _hold_ink(boxes: Array, inked: Array) -> Array:
    """On blank paper, the cells guess hundreds of faint blocks."""
    sums = cv2.integral(inked.view(np.uint8))
    left, top, right, bottom = np.rint(boxes).clip(0, [WIDTH, HEIGHT] * 2).astype(int).T
    found: Array = sums[bottom, right] - sums[bottom, left] - sums[top, right] + sums[top, left] > 0
    return found


def _gather(boxes: Array, present: Array, fit: Array, kinds: Array) -> tuple[Array, Array, Array]:
    """Each cell names the block that it lies in. Cells that agree vote on its edges and its kind.

    A block scores high if all the cells inside it name it, which a merged or split paragraph does not achieve.
    """
    cells = np.flatnonzero(present > _LEAST_SCORE)
    cells = cells[(-present[cells] * fit[cells]).argsort()]
    boxes, present, fit, kinds = boxes[cells], present[cells], fit[cells], kinds[cells]
    centres = np.column_stack([CELL_X[cells], CELL_Y[cells]] * 2)
    # A cell sees a near edge better than a far one.
    votes = ((present * fit)[:, None] / (np.abs(boxes - centres) + np.array([CELL_WIDTH, CELL_HEIGHT] * 2))) ** 2
    free = np.ones(len(cells), bool)
    found, chosen, scores = [], [], []
    for _ in range(_MOST_BLOCKS):
        # No block scores above its best cell.
        if not free.any() or present[first := free.argmax()] * fit[first] < _LEAST_SCORE:
            break
        alike = free & (box_overlaps(boxes[first], boxes) > _SAME_BLOCK)
        alike[first] = True
        box = np.average(boxes[alike], axis=0, weights=votes[alike] + 1e-12)
        agreement = box_overlaps(box, boxes)
        inside = alike | ((centres[:, :2] > box[:2]) & (centres[:, :2] < box[2:])).all(axis=1)
        support = np.average((free * agreement * fit * present)[inside], weights=present[inside])
        kind = np.average(kinds[alike], axis=0, weights=present[alike])
        free &= ~alike & (agreement <= _SAME_BLOCK)
        if support >= _LEAST_SCORE:
            found.append(box)
            chosen.append(kind)
            scores.append(support)
    chances = np.array(chosen).reshape(-1, kinds.shape[1])
    return np.array(found).reshape(-1, 4).clip(0, [WIDTH, HEIGHT] * 2), chances, np.array(scores)


def _join_signatures(found: Detections) -> Detections:
    """Signature blocks are mostly blank, and the network sees their lines one by one."""
    boxes, scores, kept = found.boxes.copy(), found.scores.copy(), np.ones(len(found.boxes), bool)
    parts = np.flatnonzero((np.array(found.kinds, object) == "signature") & (scores > _SIGNATURE_SCORE))
    for upper, lower in pairwise(parts[boxes[parts, 1].argsort()].tolist()):
        if boxes[lower, 1] - boxes[upper, 3] < _SIGNATURE_GAP:
            boxes[lower] = enclosing_box(boxes[[upper, lower]])
            scores[lower], kept[upper] = 1 - (1 - scores[lower]) * (1 - scores[upper]), False
    return Detections(boxes[kept], list(compress(found.kinds, kept)), scores[kept])


def _snapped(given: Array, inked: Array) -> Array:
    """Each edge moves to the nearest edge of the ink, if one is near."""
    box = given.copy()
    for axis, reach, margin in ((1, CELL_HEIGHT, 0.8), (0, CELL_WIDTH, 0.2)):
        low, high = np.rint(box[1 - axis :: 2]).astype(int)
        profile = (inked[:, low:high] if axis else inked[low:high].T).any(axis=1)
        starts, ends = true_runs(profile).T
        if not axis and len(starts):  # The gaps between letters and words are no edges.
            apart = starts[1:] - ends[:-1] > _WORD_GAP
            starts, ends = starts[np.hstack([True, apart])], ends[np.hstack([apart, True])]
        for side, edges in ((axis, starts - margin), (axis + 2, ends + margin)):
            if len(edges) and abs((nearest := edges[np.abs(edges - box[side]).argmin()]) - box[side]) < reach:
                box[side] = nearest
    return box.clip(0, [WIDTH, HEIGHT] * 2) if (box[2:] > box[:2]).all() else given


def load(folder: Path) -> YoloDetector:
    return YoloDetector((folder / FILE).read_bytes())


@cache
def shipped() -> YoloDetector:
    return load(SHIPPED)
