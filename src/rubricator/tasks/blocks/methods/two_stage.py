"""Detection in two stages: something proposes boxes, and a CNN judges the crop of each."""

from pathlib import Path
from typing import NamedTuple, Protocol

import cv2
import numpy as np

from rubricator.arrays import Array
from rubricator.tasks.blocks.methods.normalised_page import Sheet, as_sheet
from rubricator.tasks.blocks.methods.suppression import choose
from rubricator.vision.detections import Detections
from rubricator.vision.runtime import kinds_named_in, open_network

FILE = "crops.onnx"
CROP_HEIGHT, CROP_WIDTH = 64, 128
# How far a crop reaches beyond its box on the sheet, across and down, and how wide that border is in the crop.
_REACH, _BORDER = np.array([64, 32]), 16
_MOST_PROPOSALS, _CROPS_A_RUN = 400, 32


class Proposals(NamedTuple):
    """Boxes on the sheet, and how sure the first stage is of each, from 0 to 1."""

    boxes: Array
    support: Array


class Proposer(Protocol):
    def propose(self, sheet: Sheet) -> Proposals: ...

    def save(self, folder: Path) -> None: ...


class TwoStageDetector:
    def __init__(self, proposer: Proposer, network: bytes) -> None:
        self._proposer, self._network, self._session = proposer, network, open_network(network)
        self._kinds = kinds_named_in(self._session)

    def detect(self, picture: Array) -> Detections:
        sheet = as_sheet(picture)
        boxes, support = proposals_on(sheet, self._proposer)
        chances, shifts = np.zeros((len(boxes), len(self._kinds))), np.zeros((len(boxes), 4))
        for start in range(0, len(boxes), _CROPS_A_RUN):
            rows = slice(start, start + _CROPS_A_RUN)
            inputs = {"crops": cut(sheet, boxes[rows]), "places": places(sheet, boxes[rows], support[rows])}
            chances[rows], shifts[rows] = self._session.run(inputs)
        return choose((boxes + shifts * shift_unit(boxes)) * sheet.scale, chances, self._kinds, picture)

    def save(self, folder: Path) -> None:
        (folder / FILE).write_bytes(self._network)
        self._proposer.save(folder)


def proposals_on(sheet: Sheet, proposer: Proposer) -> Proposals:
    """In whole pixels. A speckled page can give thousands, of which the largest are kept."""
    boxes, support = proposer.propose(sheet)
    boxes = np.rint(boxes).clip(0, sheet.darkness.shape[::-1] * 2).astype(int)
    sides = boxes[:, 2:] - boxes[:, :2]
    kept = np.argsort(-sides.prod(axis=1), kind="stable")[:_MOST_PROPOSALS]
    kept = kept[(sides[kept] > 0).all(axis=1)]
    return Proposals(boxes[kept], support[kept])


def cut(sheet: Sheet, boxes: Array) -> Array:
    """Each box is stretched to fill its crop, inside a border that shows its surroundings at one fixed scale.

    So the box's edges are always at the same place, and the CNN can see whether the text goes on beyond them.
    """
    across, down = _REACH
    padded = np.pad(sheet.darkness, ((down, down), (across, across)))
    crops = np.empty((len(boxes), CROP_HEIGHT, CROP_WIDTH), np.uint8)
    for crop, (left, top, right, bottom) in zip(crops, boxes.tolist(), strict=True):
        around = padded[top : bottom + 2 * down, left : right + 2 * across]
        crop[:] = _fit_rows(_fit_rows(around, down, CROP_HEIGHT).T, across, CROP_WIDTH).T
    return crops


def _fit_rows(part: Array, reach: int, rows: int) -> Array:
    bands = zip(np.split(part, [reach, -reach]), (_BORDER, rows - 2 * _BORDER, _BORDER), strict=True)
    return np.vstack([cv2.resize(band, (part.shape[1], size), interpolation=cv2.INTER_AREA) for band, size in bands])


def places(sheet: Sheet, boxes: Array, support: Array) -> Array:
    """What a crop does not show: where the box is, how large, and how sure its proposer was."""
    shares = boxes / (sheet.darkness.shape[::-1] * 2)
    sides = np.log(boxes[:, 2:] - boxes[:, :2]) - 4
    return np.column_stack([4 * shares - 2, sides, 4 * support - 2]).astype(np.float32)


def shift_unit(boxes: Array) -> Array:
    """The length in which the CNN says how far each edge should move."""
    return np.tile(np.sqrt(boxes[:, 2:] - boxes[:, :2]), 2)
