"""What the picture of a small shape shows: a square or a ring, and what is in it."""

from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rubricator.arrays import true_runs
from rubricator.read.pdf.drawing import Flags, Item, Pixels

_EDGE_CONTRAST, _MARK_CONTRAST, _LIGHT = 28, 70, 185  # levels of grey
_FEWEST_PIXELS, _SECTORS = 9, 20
_WHOLE_SIDE, _MOST_OBLONG = 0.85, 1.35
_INSET = 0.25  # of a side; it clears a thick border and a shadow


class Inside(Enum):
    EMPTY = auto()
    FILLED = auto()
    TICKED = auto()  # by a cross, a tick or a slash
    MARKED = auto()  # by anything else: a dot, a scribble, or the sign of an icon


class Ink(NamedTuple):
    is_round: bool
    inside: Inside
    shade: int  # the usual one within it


def read_ink(picture: Pixels, margin: int) -> Ink | None:
    """The picture has `margin` pixels around the shape. None if that is no box, or is a cell among others."""
    core = picture[margin:-margin, margin:-margin]
    if min(core.shape) < _FEWEST_PIXELS:
        return None
    paper = _usual(_rim(picture))
    inked: Flags = np.abs(picture.astype(np.int16) - paper) > _EDGE_CONTRAST
    ink = inked[margin:-margin, margin:-margin]
    rows, columns = _extent(ink.max(axis=1)), _extent(ink.max(axis=0))
    if not ink.any():
        return None
    if _is_squarish(ink[rows, columns]) and _is_ring(ink[rows, columns]):
        # A line leads to a diagram's node and through a chart's marker.
        is_free = not _rim(inked).any()
        return _read_inside(core[rows, columns], paper, True) if is_free else None
    # A tick may reach out of its box, so the sides are the outermost long strokes.
    across, down = ink.sum(axis=1), ink.sum(axis=0)
    rows, columns = _extent(across > 0.6 * across.max()), _extent(down > 0.6 * down.max())
    if not _is_square(ink[rows, columns]) or _is_joined(inked[margin:-margin][rows], margin):
        return None
    found = _read_inside(core[rows, columns], paper, False)
    beyond = (ink[: rows.start], ink[rows.stop :], ink[:, : columns.start], ink[:, columns.stop :])
    # A thick ring holds a square too, and bulges beyond its sides.
    return None if found.inside == Inside.EMPTY and sum(bool(part.any()) for part in beyond) > 3 else found


def _rim(picture: NDArray[Item]) -> NDArray[Item]:
    return np.concatenate([picture[0], picture[-1], picture[:, 0], picture[:, -1]])


def _usual(shades: Pixels) -> int:
    return int(np.sort(shades, axis=None)[shades.size // 2])


def _extent(flags: Flags) -> slice:
    places = np.flatnonzero(flags)
    return slice(places[0], places[-1] + 1) if len(places) else slice(0, 0)


def _is_squarish(ink: Flags) -> bool:
    return bool(min(ink.shape) >= _FEWEST_PIXELS and max(ink.shape) < _MOST_OBLONG * min(ink.shape))


def _is_ring(ink: Flags) -> bool:
    quarters, band, sectors = _circle_in(*ink.shape)
    corners = [ink[quarter] for quarter in quarters]
    inked = [int(np.count_nonzero(corner)) for corner in corners]
    # A cross may reach the corners too, but fills little of them.
    if any(count > 0.45 * len(corner) for count, corner in zip(inked, corners, strict=True)):
        return False
    return sum(inked) <= 0.3 * sum(map(len, corners)) and len(set(sectors[ink & band].tolist())) >= _SECTORS


@lru_cache(64)
def _circle_in(height: int, width: int) -> tuple[list[Flags], Flags, NDArray[np.int_]]:
    """The four corners that a circle leaves free, the band that it runs in, and each pixel's sector."""
    down, across = np.linspace(-1, 1, height)[:, None], np.linspace(-1, 1, width)
    radius = np.hypot(down, across)
    corners = (radius > 1.13) & (radius < 1.27) & (np.maximum(np.abs(down), np.abs(across)) > 0.92)
    quarters = [corners & (down * up > 0) & (across * left > 0) for up in (1, -1) for left in (1, -1)]
    sectors = (np.arctan2(down, across) % (2 * np.pi) * _SECTORS / (2 * np.pi)).astype(int)
    return quarters, (radius > 0.85) & (radius < 1.1), sectors


def _is_square(ink: Flags) -> bool:
    if not _is_squarish(ink):
        return False
    depth = max(len(ink) // 7, 2)
    sides = (ink[:depth], ink[-depth:], ink.T[:depth], ink.T[-depth:])
    return all(side[:, depth:-depth].any(axis=0).mean() > _WHOLE_SIDE for side in sides)


def _is_joined(band: Flags, margin: int) -> bool:
    """The top and the bottom of a table's cell, or of a comb's, run on to one side. So does a diagram's arrow."""
    is_cell = (band[:2, [0, -1]].any(axis=0) & band[-2:, [0, -1]].any(axis=0)).any()
    middle, reach = band[len(band) // 3 : -len(band) // 3], 2 * margin
    return bool(is_cell or middle[:, :reach].all(axis=1).any() or middle[:, -reach:].all(axis=1).any())


def _read_inside(box: Pixels, paper: int, is_round: bool) -> Ink:
    down, across = (round((_INSET + 0.04 * is_round) * side) for side in box.shape)
    middle = box[down:-down, across:-across]
    shades = np.sort(middle, axis=None)
    dark, usual, light = (int(shades[int(share * len(shades))]) for share in (0.04, 0.5, 0.96))
    if light - dark > _MARK_CONTRAST:
        is_light_on_dark = usual < _LIGHT and len(true_runs(box[down] < _LIGHT)) == 1
        mark = (middle < (dark + light) / 2) != is_light_on_dark
        return Ink(is_round, Inside.TICKED if _is_slanted(mark) else Inside.MARKED, usual)
    through = box[len(box) // 2].astype(np.int16)
    if usual < _LIGHT:
        has_dot = len(true_runs(through < usual + _MARK_CONTRAST)) > 2
        return Ink(is_round, Inside.MARKED if has_dot else Inside.FILLED, usual)
    # A pale swatch has no border.
    is_blank = usual > paper or usual - through.min() > _EDGE_CONTRAST
    return Ink(is_round, Inside.EMPTY if is_blank else Inside.FILLED, usual)


def _is_slanted(mark: Flags) -> bool:
    """The edges of a cross and a tick run aslant. Those of a letter or a plus sign are mostly level or upright."""
    soft = 1.0 * mark[:-1, :-1] + mark[1:, :-1] + mark[:-1, 1:] + mark[1:, 1:]
    down, across = np.abs(soft[2:, 1:-1] - soft[:-2, 1:-1]), np.abs(soft[1:-1, 2:] - soft[1:-1, :-2])
    return bool(np.minimum(down, across).sum() > 0.55 * np.maximum(down, across).sum())
