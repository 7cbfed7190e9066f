"""Capitals whose size is an ornament: small capitals, and the dropped one that opens a paragraph."""

# Compiled with Cython.

import re

from rubricator.geometry import HeightIndex, nearest
from rubricator.read.page import ASCENT, DESCENT
from rubricator.read.words import Word

_SMALLEST, _LARGEST = 0.6, 0.9  # a small capital, beside a full one
_LEAST_DROPPED, _SHORTEST_LINE_EMS = 1.8, 8
_IS_INITIAL = re.compile(r"[“‘\"«(]?[^\W\d_]['’]?").fullmatch


def level_small_capitals(words: list[Word]) -> None:
    """Those that are faked with a smaller size take the style of their initial."""
    for start in [k for k in range(1, len(words)) if _shrinks(words[k - 1], words[k])]:
        initial, rest = words[start - 1], words[start]
        if not (rest.text.isupper() and len(rest.text) > 1 and initial.text[-1].isupper()):
            continue
        full, small = initial.style, rest.style
        if rest.size < _SMALLEST * initial.size or small._replace(size=full.size) != full:
            continue
        for index in range(start, len(words)):
            word = words[index]
            is_level = abs(word.baseline - initial.baseline) < 0.3
            if not is_level or word.style not in (full, small) or any(map(str.islower, word.text)):
                break
            _restyle_as(word, initial)


def _shrinks(word: Word, following: Word) -> bool:
    is_smaller = following.size < _LARGEST * word.size
    return is_smaller and not following.spaced and abs(following.baseline - word.baseline) < 0.3


def lower_drop_capitals(words: list[Word]) -> list[Word]:
    """Each becomes the first letter of the top line beside it, and the lines that it indents reach its left edge."""
    initials = _large_initials(words)
    if not initials:
        return words
    baselines, moved = HeightIndex([word.baseline for word in words]), {}
    for initial in initials:
        nearby = sorted(baselines.between(initial.top, initial.baseline + initial.size))
        beside = _lines_beside(initial, [words[index] for index in nearby])
        if len(beside) < 2:
            continue
        first = beside[0]
        if not first.text[0].isalpha() or (first.text.istitle() and len(first.text) > 1):
            continue
        # A letter that is a word of its own is set further from the first line than from the others.
        first.spaced = first.left - min([word.left for word in beside[1:]]) > 0.15 * first.size
        initial.spaced = first.tied = True
        for word in beside[1:]:
            word.left = initial.left
        _restyle_as(initial, first)
        moved[initial] = first.start - 0.5
    places = [moved.get(word, word.start) for word in words]
    return [words[index] for index in sorted(range(len(words)), key=places.__getitem__)]


def _large_initials(words: list[Word]) -> list[Word]:
    total = 0.0
    for word in words:
        total += word.size
    least = _LEAST_DROPPED * total / max(len(words), 1)
    return [word for word in words if word.size > least and not word.askew and _is_initial(word.text)]


def _is_initial(text: str) -> bool:
    return bool(_IS_INITIAL(text)) and text.isupper()


def _lines_beside(initial: Word, words: list[Word]) -> list[Word]:
    """The first word of each, from the top, if they are running text and the letter hangs from the first."""
    level: list[Word] = []
    firsts: dict[int, Word] = {}
    for word in words:
        is_level = initial.top < word.baseline < initial.baseline + 0.5 * word.size
        if is_level and word.size * _LEAST_DROPPED < initial.size:
            level.append(word)
            gap, line = _gap(initial, word), nearest(word.baseline)
            if -0.7 < gap < 1.2 and (line not in firsts or gap < _gap(initial, firsts[line])):
                firsts[line] = word
    beside: list[Word] = [firsts[key] for key in sorted(firsts)]
    if not beside or beside[0].baseline - initial.top >= 1.5 * beside[0].size:
        return []
    reach = max([_gap(initial, word) for word in level if abs(word.baseline - beside[0].baseline) < 1])
    return beside if reach > _SHORTEST_LINE_EMS else []


def _gap(initial: Word, word: Word) -> float:
    return (word.left - initial.right) / word.size


def _restyle_as(word: Word, model: Word) -> None:
    word.style, word.size, word.baseline = model.style, model.size, model.baseline
    word.top, word.bottom = model.baseline - ASCENT * model.size, model.baseline + DESCENT * model.size
