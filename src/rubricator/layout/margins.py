"""The line numbers in a pleading's or a bill's margin, which would otherwise join the lines beside them."""

import numpy as np

from rubricator.arrays import Array
from rubricator.layout.columns import Runs
from rubricator.read.page import PageWords, frame_size

_FEWEST = 12
_MARGIN_SHARE, _HEIGHT_SHARE = 0.16, 0.55


def find_line_numbers(content: PageWords, firsts: Array, runs: Runs) -> Array:
    """Flags the runs that count 1, 2, 3... down most of the left margin at a steady pace."""
    found = np.zeros(len(firsts), bool)
    width, height = frame_size(content.page, content.turns)
    short = np.flatnonzero((runs.right < _MARGIN_SHARE * width) & (runs.right - runs.left < 2.2 * runs.size))
    if len(short) < _FEWEST:
        return found
    short = short[runs.baseline[short].argsort()]
    words = content.words[firsts[short]]
    texts = ["".join(map(chr, content.codes[start:end])) for start, end in words[["start", "end"]].tolist()]
    numbers = short[[text.isdecimal() for text in texts]]
    if len(numbers) < _FEWEST or np.ptp(runs.baseline[numbers]) < _HEIGHT_SHARE * height:
        return found
    steps = np.diff(runs.baseline[numbers])
    counting = np.diff([int(text) for text in texts if text.isdecimal()]) == 1
    steady = np.abs(steps - np.median(steps)) < 0.15 * np.median(steps)
    found[numbers] = counting.all() and steady.mean() > 0.6 and np.median(steps) < 3.2 * runs.size[numbers[0]]
    return found
