"""Training pages for the one-stage detector: varied, laid on its canvas, and with each cell's target."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from rubricator.arrays import Array, box_areas
from rubricator.learn.degrade import degrade, mark_up
from rubricator.tasks.blocks.methods.yolo import CELL_HEIGHT, CELL_WIDTH, HEIGHT, WIDTH, as_ink
from rubricator.tasks.blocks.training.examples import LabelledPage
from rubricator.tasks.blocks.training.layouts import Canvas, heighten, mirror, place, side_by_side, space_out, splice

_ROWS, _COLUMNS = HEIGHT // CELL_HEIGHT, WIDTH // CELL_WIDTH


class Targets(NamedTuple):
    """For each cell: its block's box and kind (-1 outside all blocks), and how much the cell counts."""

    ink: Array
    boxes: Array
    kinds: Array
    weights: Array


class PageMaker:
    def __init__(self, pages: Sequence[LabelledPage], kinds: Sequence[str], seed: int) -> None:
        self._pages, self._kinds, self._random = pages, kinds, np.random.default_rng(seed)
        self._figures: list[Array] = []

    def make(self) -> Targets:
        random, canvas = self._random, self._layout()
        self._vary_figures(canvas)
        self._tint_block(canvas)
        mark_up(canvas.picture, canvas.boxes, canvas.kinds.tolist(), random)
        if random.random() < 0.02:
            np.subtract(255, canvas.picture, out=canvas.picture)
        numbers = [self._kinds.index(kind) for kind in canvas.kinds]
        return Targets(as_ink(degrade(canvas.picture, random))[None], *_cell_targets(canvas.boxes, numbers))

    def _layout(self) -> Canvas:
        random = self._random
        if (choice := random.random()) < 0.12:
            canvas = side_by_side([self._page() for _ in range(2 + (choice < 0.025))], random)
        else:
            canvas = self._page()
        if random.random() < 0.3:
            canvas = splice(self._page(), canvas, random)
        return mirror(canvas) if random.random() < 0.05 else canvas

    def _page(self) -> Canvas:
        random = self._random
        canvas = place(self._pages[int(random.integers(len(self._pages)))], random)
        if random.random() < 0.15:
            canvas = space_out(canvas, int(random.integers(2, 10)))
        return heighten(canvas, random.uniform(1.2, 2.2)) if random.random() < 0.07 else canvas

    def _vary_figures(self, canvas: Canvas) -> None:
        random = self._random
        for position, (left, top, right, bottom) in enumerate(canvas.boxes.clip(0).astype(int).tolist()):
            area, kind = canvas.picture[top:bottom, left:right], canvas.kinds[position]
            if min(area.shape) < 50 or kind not in ("figure", "table", "paragraph"):
                continue
            if kind == "figure":
                self._figures = [*self._figures[-300:], area.copy()]
            if self._figures and random.random() < {"figure": 0.5, "table": 0.1, "paragraph": 0.03}[kind]:
                other = self._figures[random.integers(len(self._figures))]
                area[:] = cv2.resize(other if random.random() < 0.6 else _photograph(random), area.shape[::-1])
                canvas.kinds[position] = "figure"

    def _tint_block(self, canvas: Canvas) -> None:
        """Shade a block, frame it, or set it in white on dark."""
        random = self._random
        if not len(canvas.boxes) or random.random() > 0.25:
            return
        margin = random.integers(1, (25, 6, 60, 6)) * (-1, -1, 1, 1)
        left, top, right, bottom = (random.choice(canvas.boxes) + margin).clip(0).astype(int).tolist()
        area, shade = canvas.picture[top:bottom, left:right], random.uniform(0.5, 0.95)
        if (choice := random.random()) < 0.25:
            cv2.rectangle(canvas.picture, (left, top), (right, bottom), (int(random.integers(160)),))
        else:
            area[:] = area * shade if choice < 0.65 else 255 - area * shade


def _photograph(random: np.random.Generator) -> Array:
    """Noise at several scales, with some hard edges."""
    layers = (cv2.resize(random.normal(0, side**-0.5, (side, side)), (128, 128)) for side in (3, 7, 17, 41, 97))
    levels = np.sum(list(layers), axis=0)
    picture: Array = random.uniform(70, 190) + random.uniform(30, 90) * (levels + 0.5 * np.sign(levels))
    return picture.clip(0, 255).astype(np.uint8)


def _cell_targets(boxes: Array, kinds: Sequence[int]) -> tuple[Array, Array, Array]:
    """A heading has a hundredth of a paragraph's cells and matters as much, so its cells count for more."""
    owner: Array = np.full((_ROWS, _COLUMNS), len(boxes))
    cells = boxes / ([CELL_WIDTH, CELL_HEIGHT] * 2)
    middles = ((cells[:, :2] + cells[:, 2:]) / 2).astype(int).clip(0, (_COLUMNS - 1, _ROWS - 1))
    low, high = np.minimum(np.rint(cells[:, :2]).clip(0), middles), np.maximum(np.rint(cells[:, 2:]), middles + 1)
    for position in (-box_areas(boxes)).argsort():
        owner[int(low[position, 1]) : int(high[position, 1]), int(low[position, 0]) : int(high[position, 0])] = position
    owner = owner.ravel()
    weights = (40 / (4 + np.bincount(owner, minlength=len(boxes) + 1))) ** 0.65
    weights[-1] = 0.4
    every_box = np.vstack([boxes, [0, 0, 1, 1]]).astype(np.float32)
    return every_box[owner], np.array([*kinds, -1])[owner], weights.astype(np.float32)[owner]
