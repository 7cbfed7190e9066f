"""Capitals whose size is an ornament: small capitals, and the dropped one that opens a paragraph."""

import re

import numpy as np

from rubricator.arrays import Array, group_mean
from rubricator.read.page import ASCENT, DESCENT, Style, text_of

_SMALLEST, _LARGEST = 0.6, 0.9  # a small capital, beside a full one
_LEAST_DROPPED, _SHORTEST_LINE_EMS = 1.8, 8
_IS_INITIAL = re.compile(r"[“‘\"«(]?[^\W\d_]['’]?").fullmatch


def level_small_capitals(words: Array, codes: Array, styles: list[Style]) -> None:
    """Those that are faked with a smaller size take the style of their initial."""
    size, style, baseline = words["size"], words["style"], words["baseline"]
    shrinks = ~words["spaced"][1:] & (size[1:] < _LARGEST * size[:-1])
    for initial in np.flatnonzero(shrinks & (np.abs(np.diff(baseline)) < 0.3)).tolist():
        full, small, rest = style[initial], style[initial + 1], _text(words, codes, initial + 1)
        if not (rest.isupper() and len(rest) > 1 and _text(words, codes, initial)[-1].isupper()):
            continue
        if (
            size[initial + 1] < _SMALLEST * size[initial]
            or styles[small]._replace(size=styles[full].size) != styles[full]
        ):
            continue
        end = initial + 1
        while end < len(words) and style[end] in (full, small) and abs(baseline[end] - baseline[initial]) < 0.3:
            if words["page"][end] != words["page"][initial] or any(map(str.islower, _text(words, codes, end))):
                break
            end += 1
        _restyle_as(words[initial + 1 : end], words[initial])


def lower_drop_capitals(words: Array, codes: Array) -> Array:
    """Each becomes the first letter of the top line beside it, and the lines that it indents reach its left edge."""
    page = words["page"].astype(int)
    large = (words["size"] > _LEAST_DROPPED * group_mean(words["size"], page)) & ~words["askew"]
    places = {}
    for initial in np.flatnonzero(large & (words["end"] - words["start"] < 4)).tolist():
        text = _text(words, codes, initial)
        if not (_IS_INITIAL(text) and text.isupper()) or len(beside := _lines_beside(words, initial)) < 2:
            continue
        first, opening = beside[0], _text(words, codes, beside[0])
        if not opening[0].isalpha() or (opening.istitle() and len(opening) > 1):
            continue
        lefts = words["box"][beside, 0]
        # A letter that is a word of its own is set further from the first line than from the others.
        words["spaced"][first] = lefts[0] - lefts[1:].min() > 0.15 * words["size"][first]
        words["spaced"][initial] = words["tied"][first] = True
        words["box"][beside[1:], 0] = words["box"][initial, 0]
        _restyle_as(words[initial : initial + 1], words[first])
        places[initial] = first - 0.5
    return words[np.argsort([places.get(word, word) for word in range(len(words))])] if places else words


def _lines_beside(words: Array, initial: int) -> Array:
    """The first word of each, from the top, if they are running text and the letter hangs from the first."""
    (_, top, right, _), size = words["box"][initial], words["size"]
    level = (words["baseline"] > top) & (words["baseline"] < words["baseline"][initial] + 0.5 * size)
    level &= (size * _LEAST_DROPPED < size[initial]) & (words["page"] == words["page"][initial])
    gap = (words["box"][:, 0] - right) / size
    near = np.flatnonzero(level & (gap > -0.7) & (gap < 1.2))
    near = near[np.lexsort((gap[near], words["baseline"][near].round()))]
    near = near[np.unique(words["baseline"][near].round(), return_index=True)[1]]
    if not len(near):
        return near
    first_line = level & (np.abs(words["baseline"] - words["baseline"][near[0]]) < 1)
    hangs = words["baseline"][near[0]] - top < 1.5 * size[near[0]]
    return near if hangs and gap[first_line].max() > _SHORTEST_LINE_EMS else near[:0]


def _restyle_as(words: Array, model: np.void) -> None:
    for name in ("style", "size", "baseline"):
        words[name] = model[name]
    words["box"][:, 1::2] = model["baseline"] + np.array([-ASCENT, DESCENT]) * model["size"]


def _text(words: Array, codes: Array, word: int) -> str:
    return text_of(codes[words["start"][word] : words["end"][word]])
