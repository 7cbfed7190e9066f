"""The blank columns of a line, which say where its words really begin and end."""

from bisect import bisect_left, bisect_right
from itertools import pairwise

import numpy as np

from rubricator.arrays import Array, true_runs
from rubricator.read.scripts import BACKWARD, scripts_of
from rubricator.vision.ink import INK_BELOW
from rubricator.vision.ocr import OcrEngine, OcrWord

Gap = tuple[float, float]

_LONGEST_LINE = 64  # in its own heights; a line of a letter page has about 40


def find_gaps(line: Array) -> list[Gap]:
    """Each run of blank columns as (start, end). The lowest rows are left out, since an underline has no gaps."""
    blank = line[len(line) // 8 : len(line) * 3 // 4].min(axis=0) >= INK_BELOW
    return list(map(tuple, true_runs(blank).tolist()))


def widest_gap(gaps: list[Gap], low: float, high: float) -> Gap:
    """Of those that reach between the two places. Without one, their middle."""
    near = gaps[bisect_left(gaps, low, key=lambda gap: gap[1]) : bisect_right(gaps, high, key=lambda gap: gap[0])]
    return max(near, key=lambda gap: gap[1] - gap[0], default=((low + high) / 2,) * 2)


def read_in_parts(engine: OcrEngine, line: Array) -> list[OcrWord]:
    """rapidocr's memory grows with the square of a line's length, and Tesseract reads none of over 32,767 pixels."""
    if (width := line.shape[1]) <= _LONGEST_LINE * len(line):
        return engine.read(line)
    cut = int(np.clip(np.mean(widest_gap(find_gaps(line), 0.4 * width, 0.6 * width)), 0.3 * width, 0.7 * width))
    left, right = read_in_parts(engine, line[:, :cut]), read_in_parts(engine, line[:, cut:])
    right = [word._replace(left=word.left + cut, right=word.right + cut) for word in right]
    return right + left if _reads_leftwards(left + right) else left + right


def _reads_leftwards(words: list[OcrWord]) -> bool:
    scripts = scripts_of(np.array([ord(letter) for word in words for letter in word.text], int))
    return bool(2 * np.count_nonzero(scripts == BACKWARD) > len(scripts))


def fit_to_ink(words: list[OcrWord], line: Array) -> list[OcrWord]:
    inked = np.flatnonzero(line.min(axis=0) < INK_BELOW)
    if not words or not len(inked):
        return words
    step = -1 if _reads_leftwards(words) else 1
    gaps, edges = find_gaps(line), [float(inked[0])]
    for low, high in _boundaries(words[::step], float(inked[0]), float(inked[-1]), len(line)).tolist():
        start, end = widest_gap(gaps, max(low, edges[-1] + 1), high)
        edges += [max(start, edges[-1] + 1), max(end, edges[-1] + 1)]
    edges.append(max(float(inked[-1] + 1), edges[-1] + 1))
    pairs = list(zip(edges[::2], edges[1::2], strict=True))[::step]
    return [word._replace(left=left, right=right) for word, (left, right) in zip(words, pairs, strict=True)]


def _boundaries(words: list[OcrWord], first: float, last: float, height: int) -> Array:
    """Where to look for each gap. Tesseract's boxes can be far off; there the counts of letters stand in."""
    low, high = np.array([(before.right, after.left) for before, after in pairwise(words)]).reshape(-1, 2).T
    letters = np.cumsum([0] + [len(word.text) + 1 for word in words])
    sound = np.abs(high - low - 0.4 * height) < 0.7 * height
    sound &= low >= np.maximum.accumulate(np.where(sound, low, 0))
    known = np.concatenate([[first], (low + high)[sound] / 2, [last]])
    guess = np.interp(letters[1:-1], letters[np.concatenate([[True], sound, [True]])], known)
    sure = np.column_stack([np.minimum(low, high) - 0.2 * height, np.maximum(low, high) + 0.2 * height])
    return np.where(sound[:, None], sure, guess[:, None] + np.array([-0.7, 0.7]) * height)
