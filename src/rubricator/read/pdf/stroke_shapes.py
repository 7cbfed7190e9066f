"""The shape of a pen's stroke. Each function takes a picture of its box, in which ink is true."""

import numpy as np
from numpy.typing import NDArray

from rubricator.read.pdf.drawing import Flags

_REACH, _LEAST_REACH = 0.1, 2.5  # how far a straight stroke may stray: a share of its box, or at least some pixels
_NEARLY_ALL, _PARTS, _HEAD = 0.9, 8, 2.0
_HOLLOW = 0.6  # ems


def middle_third(columns: Flags) -> Flags:
    third = columns.shape[-1] // 3
    return columns[..., third : columns.shape[-1] - third]


def is_ring(ink: Flags, em: float) -> bool:
    """A ring chooses a word. In its middle it is hollow, even where it cuts into the letters."""
    middle = middle_third(ink)
    height = len(middle) - middle[::-1].argmax(axis=0) - middle.argmax(axis=0)
    hollow = middle.any(axis=0) & (height - middle.sum(axis=0) > _HOLLOW * em)
    return bool(hollow.mean() > _NEARLY_ALL)


def is_tick(ink: Flags) -> bool:
    """A short stroke down, and then a longer one up."""
    across, down = _in_unit_square(ink)
    foot = across[down >= _NEARLY_ALL * down.max()].mean()
    if not _REACH < foot < 0.5:
        return False
    start = down[across < _REACH / 2].mean()
    expected = np.interp(across, [0, foot, 1], [start, 1, 0])
    return bool(start < _NEARLY_ALL and (np.abs(down - expected) < 2 * _REACH).mean() > _NEARLY_ALL)


def is_straight(ink: Flags) -> bool:
    """Whether it runs from corner to corner, as a slash, a cross and a Z do, and has no arrow's head."""
    across, down = _in_unit_square(ink)
    reach = max(_REACH, _LEAST_REACH / min(map(_extent, np.nonzero(ink))))
    explained = np.zeros(len(across), bool)
    for diagonals, distance in ((True, down - across), (True, down + across - 1), (False, down), (False, down - 1)):
        near = np.abs(distance) < reach
        is_whole = len(np.unique((across[near] * _PARTS).astype(int).clip(max=_PARTS - 1))) == _PARTS
        if is_whole and (diagonals or explained.any()):
            explained |= near
    return bool(explained.mean() > _NEARLY_ALL + _REACH / 2 and not _has_head(ink))


def _has_head(ink: Flags) -> bool:
    amounts = ink.sum(axis=0 if ink.shape[1] > len(ink) else 1)
    amounts = np.convolve(amounts[amounts > 0], np.ones(_PARTS), "valid")
    return bool(amounts.max() > _HEAD * np.median(amounts))


def is_outline(ink: Flags, text: Flags) -> bool:
    """Some programs thicken letters by drawing their outlines over them. `text` is the ink of the text in the box."""
    near_text = text | np.roll(text, 1, axis=0) | np.roll(text, -1, axis=0)
    near_text |= np.roll(near_text, 1, axis=1) | np.roll(near_text, -1, axis=1)
    return bool(near_text[ink].mean() > _NEARLY_ALL and ink[text].mean() > 0.5)


def _in_unit_square(ink: Flags) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    down, across = ((places - places.min()) / _extent(places) for places in np.nonzero(ink))
    return across, down


def _extent(places: NDArray[np.intp]) -> int:
    return max(int(np.ptp(places)), 1)
