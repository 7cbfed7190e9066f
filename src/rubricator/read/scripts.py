"""The writing systems that need a treatment of their own."""

import numpy as np

from rubricator.arrays import Array

ALPHABETIC, BACKWARD, IDEOGRAPHIC = 1, 2, 3
_RANGES = {
    ALPHABETIC: [(0x41, 0x5A), (0x61, 0x7A), (0xC0, 0xD6), (0xD8, 0xF6), (0xF8, 0x24F), (0x386, 0x52F)],
    # The letters of Hebrew, Arabic and their neighbours, without digits and the Arabic comma.
    BACKWARD: [(0x5D0, 0x5F4), (0x620, 0x64A), (0x66E, 0x6D5), (0x6FA, 0x8C9), (0xFB1D, 0xFDFF), (0xFE70, 0xFEFC)],
    # Chinese and Japanese with their punctuation. Korean has spaces between its words.
    IDEOGRAPHIC: [(0x2E80, 0x312F), (0x3190, 0x9FFF), (0xF900, 0xFAFF), (0xFF01, 0xFF9F), (0x20000, 0x323AF)],
}
_FIRST_IDEOGRAPH = chr(_RANGES[IDEOGRAPHIC][0][0])
_SCRIPTS = np.zeros(0x323B1, np.int8)
for _script, _ranges in _RANGES.items():
    for _first, _last in _ranges:
        _SCRIPTS[_first : _last + 1] = _script
SCRIPT_TABLE = _SCRIPTS.tobytes()  # by code point; the last entry serves all beyond it


def scripts_of(codes: Array) -> Array:
    """One of the three for each code point, or 0."""
    return _SCRIPTS.take(codes, mode="clip")


def run_together(line: str, following: str) -> bool:
    """Whether these two lines of Chinese or Japanese, in which a break stands for no space, are joined without one."""
    if max(line[-1], following[0]) < _FIRST_IDEOGRAPH:
        return False
    ours, theirs = (scripts_of(np.array(list(map(ord, text)))) == IDEOGRAPHIC for text in (line, following))
    return bool((ours[-1] or theirs[0]) and ours.any() and theirs.any())
