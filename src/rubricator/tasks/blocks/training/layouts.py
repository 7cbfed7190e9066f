"""New layouts from labelled pages. A few thousand real ones hold too few columns, line spacings and type sizes."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from rubricator.arrays import Array, changes
from rubricator.tasks.blocks.methods.yolo import HEIGHT, WIDTH, shrink
from rubricator.tasks.blocks.training.examples import LabelledPage


class Canvas(NamedTuple):
    """A page at the size of the network's input."""

    picture: Array
    boxes: Array
    kinds: Array


def place(page: LabelledPage, random: np.random.Generator) -> Canvas:
    """At another scale and place, with all of its blocks still on the canvas."""
    picture, whole = page.to_learn_from(), np.array([WIDTH, HEIGHT])
    shares = (page.boxes / np.tile(picture.shape[::-1], 2)).clip(0, 1)
    low, high = shares[:, :2].min(axis=0, initial=0.5), shares[:, 2:].max(axis=0, initial=0.5)
    zoom = np.exp(random.normal(0.03, 0.12) + random.normal(0, 0.07, 2))
    size = np.rint(whole * np.minimum(zoom, 0.99 / np.maximum(high - low, 0.1))).astype(int)
    wanted = (whole - size) / 2 + random.normal(0, (25, 15))
    offset = np.rint(wanted.clip(-low * size, whole - high * size))
    small = shrink(picture, *size.tolist())
    shift, paper = np.column_stack([np.eye(2), offset]), float(np.median(small[::16, ::16]))
    placed = cv2.warpAffine(small, shift, (WIDTH, HEIGHT), flags=cv2.INTER_NEAREST, borderValue=(paper,))
    return Canvas(placed, shares * np.tile(size, 2) + np.tile(offset, 2), np.array(page.kinds, object))


def mirror(canvas: Canvas) -> Canvas:
    """As in a script that runs from right to left."""
    boxes = canvas.boxes[:, [2, 1, 0, 3]] * (-1, 1, -1, 1) + (WIDTH, 0, WIDTH, 0)
    return Canvas(canvas.picture[:, ::-1].copy(), boxes, canvas.kinds)


def space_out(canvas: Canvas, rows: int) -> Canvas:
    """With this many more rows between all lines."""
    blank = np.ptp(canvas.picture, axis=1) < 60
    return _lengthen(canvas, 1 + rows * (blank & changes(blank)))


def heighten(canvas: Canvas, factor: float) -> Canvas:
    """Type as tall as a slide's."""
    return _lengthen(canvas, np.full(HEIGHT, factor))


def _lengthen(canvas: Canvas, heights: Array) -> Canvas:
    """Give each row its new height, and leave out the blocks that no longer fit above the footers."""
    content = canvas.kinds != "page_footer"
    foot = int(canvas.boxes[~content & (canvas.boxes[:, 1] > 0.8 * HEIGHT), 1].min(initial=0.95 * HEIGHT)) - 2
    start = int(canvas.boxes[:, 1].min(initial=foot).clip(0))
    edges = np.hstack([0, np.where(np.arange(HEIGHT) < start, 1, heights).cumsum()])
    clear = np.flatnonzero(_clear_rows(canvas.boxes) & (edges[1:] < foot - 8))
    if not len(clear) or clear[-1] < HEIGHT / 4 or not _clear_rows(canvas.boxes[content])[foot]:
        return canvas
    rows = np.interp(np.arange(HEIGHT) + 0.5, edges, np.arange(HEIGHT + 1)).clip(max=clear[-1] + 0.5) - 0.5
    rows[foot:] = np.arange(foot, HEIGHT)
    across, down = np.meshgrid(np.arange(WIDTH, dtype=np.float32), rows.astype(np.float32))
    picture = cv2.remap(canvas.picture, across, down, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    inserted = np.abs(np.gradient(rows)) < 0.4
    picture[inserted] = np.median(picture[inserted], axis=1, keepdims=True)
    boxes, moved = canvas.boxes.copy(), canvas.boxes[:, 3] < clear[-1]
    lift = np.interp(boxes[moved, 1::2] + (2, -2), np.arange(HEIGHT + 1), edges)
    boxes[moved, 1::2] = lift + np.array([-2, 2]) * heights.min()
    kept = moved | (boxes[:, 1] > foot)
    return Canvas(picture, boxes[kept], canvas.kinds[kept])


def side_by_side(parts: Sequence[Canvas], random: np.random.Generator) -> Canvas:
    """Each page's text as a column."""
    margin, gutter = random.integers(15, 60), random.integers(6, 30)
    shares = np.hstack([0, random.uniform(0.7, 1.3, len(parts)).cumsum()])
    edges = (margin + shares / shares[-1] * (WIDTH - 2 * margin + gutter)).astype(int)
    picture, boxes = np.full((HEIGHT, WIDTH), 255, np.uint8), []
    for part, left, right in zip(parts, edges, edges[1:] - gutter, strict=False):
        start = int(part.boxes[:, 0].min(initial=WIDTH // 4).clip(0))
        end = int(np.ceil(part.boxes[:, 2].max(initial=3 * WIDTH // 4)).clip(max=WIDTH))
        picture[:, left:right] = shrink(part.picture[:, start:end], int(right - left), HEIGHT)
        boxes.append(part.boxes.copy())
        boxes[-1][:, ::2] = left + (part.boxes[:, ::2] - start) * (right - left) / (end - start)
    return Canvas(picture, np.vstack(boxes), np.concatenate([part.kinds for part in parts]))


def splice(upper: Canvas, lower: Canvas, random: np.random.Generator) -> Canvas:
    """The top of one page and the bottom of another, joined where neither has a block."""
    clear = np.flatnonzero(_clear_rows(np.vstack([upper.boxes, lower.boxes]))[HEIGHT // 6 : -HEIGHT // 6])
    if not len(clear):
        return upper
    cut = HEIGHT // 6 + random.choice(clear)
    above, below = upper.boxes[:, 1] < cut, lower.boxes[:, 1] > cut
    return Canvas(
        np.vstack([upper.picture[:cut], lower.picture[cut:]]),
        np.vstack([upper.boxes[above], lower.boxes[below]]),
        np.concatenate([upper.kinds[above], lower.kinds[below]]),
    )


def _clear_rows(boxes: Array) -> Array:
    clear = np.ones(HEIGHT, bool)
    for top, bottom in boxes[:, 1::2].astype(int).tolist():
        clear[max(top - 1, 0) : bottom + 2] = False
    return clear
