"""Fraction bars, drawn, underlined or typed, among the rules of tables, underlines and lines to sign on."""

# Compiled with Cython.

import re
from dataclasses import dataclass, field
from typing import final

from rubricator.geometry import HeightIndex, Rectangle, enclosing, split_at_gaps
from rubricator.read.page import HORIZONTAL, VERTICAL
from rubricator.read.pdf.formulas.signs import RELATIONS
from rubricator.read.words import Graphic, Word

# In ems: from a bar to the baselines of its parts, and to a sign beside it.
_HIGHEST, _LOWEST, _SIGN_REACH = 1.6, 2.8, 6.0
_ONE_LEVEL, _OVERHANG, _CELL_GAP, _ROW_PITCH = 0.5, 0.35, 2.0, 2.6
_SEARCHED = 36.0  # points above and below a bar
_MOST_RULES, _MOST_LINES, _CUE_WORDS, _MOST_WORDS_ALONE = 600, 3, 40, 20
_SIGNS: str = RELATIONS + "×÷+−±·⋅∙∗*"
_ANNOUNCES = re.compile(
    r"(?i)\b(?:fraction|formula|ratio|quotient|equation|(?:calculat|comput|determin)ed as).*:$"
).search
_CALCULATES = re.compile(r"[^\W\d_].* [+×x*−] | [+×x*−] .*[^\W\d_]").search
_IS_ASIDE = re.compile(r"[.,;:]|\(\w[\w.]{0,5}\)|and|where:?").fullmatch


@final
@dataclass(slots=True, eq=False)
class Bar(Rectangle):
    """A level line that may be a fraction's bar: rules that touch, or a typed word. A fraction's has its two parts."""

    rules: list[Graphic]
    typed: Word | None = None
    above: list[Word] = field(default_factory=list)
    below: list[Word] = field(default_factory=list)


def level_lines(words: list[Word], graphics: list[Graphic]) -> list[Bar]:
    bars: list[Bar] = []
    for rule in graphics:
        if rule.kind != HORIZONTAL or rule.shade > 0.9:
            continue
        if bars and abs(bars[-1].top - rule.top) < 0.3 and abs(bars[-1].right - rule.left) < 0.6:
            last = bars[-1]
            last.right = rule.right
            last.rules.append(rule)
        else:
            bars.append(Bar(rule.left, rule.top, rule.right, rule.bottom, [rule]))
    for word in words:
        if len(word.text) > 2 and word.text[0] in "-_—–─―" and word.text.count(word.text[0]) == len(word.text):
            y = word.baseline + (0.12 if word.text[0] == "_" else -0.28) * word.size
            bars.append(Bar(word.left, y, word.right, y, [], word))
    return bars if len(bars) <= _MOST_RULES else []


def find_fractions(bars: list[Bar], words: list[Word], graphics: list[Graphic]) -> list[Bar]:
    """The bars that are those of fractions. Each is given its parts, and grows as wide as they are."""
    if not bars:
        return []
    baselines = HeightIndex([word.baseline for word in words])
    found: list[Bar] = []
    doubtful: list[Bar] = []
    for bar in bars:
        places: list[int] = baselines.between(bar.top - _SEARCHED, bar.bottom + _SEARCHED)
        near: list[Word] = [words[k] for k in places]
        bar.above, bar.below = _part(bar, near, -1.0), _part(bar, near, 1.0)
        if not bar.above or not bar.below:
            continue
        if _is_fraction(bar, near, words, bars) and not _meets_upright(bar, graphics):
            _add_wrapped_lines(bar, bar.above, -1.0, words, baselines)
            _add_wrapped_lines(bar, bar.below, 1.0, words, baselines)
            found.append(bar)
        elif _is_snug(bar):
            doubtful.append(bar)
    found = _with_nested(found, doubtful) if found else found
    for bar in found:
        box = enclosing(bar.above + bar.below)
        bar.left, bar.right = min(bar.left, box.left), max(bar.right, box.right)
    return found


def _part(bar: Bar, near: list[Word], side: float) -> list[Word]:
    """The words of the nearest line over the bar, or under it where `side` is 1."""
    across: list[Word] = []
    y, nearest = bar.centre_y(), _SEARCHED
    for word in near:
        if word.right > bar.left + 0.5 and word.left < bar.right - 0.5 and word is not bar.typed:
            if is_scattered(word):
                continue
            distance = side * (word.baseline - y)
            if (0.35 if side > 0 else 0.0) * word.size < distance < (_LOWEST if side > 0 else _HIGHEST) * word.size:
                across.append(word)
                nearest = min(nearest, _clearance(word, y))
    return [word for word in across if _clearance(word, y) < nearest + _ONE_LEVEL * word.size]


def is_scattered(word: Word) -> bool:
    """Whether it is the glyphs of several terms, which an equation editor draws in one go."""
    return word.width() > 1.2 * len(word.text) * word.size + 1


def _clearance(word: Word, y: float) -> float:
    return y - word.baseline if word.baseline < y else word.top - y


def _largest(words: list[Word]) -> Word:
    largest = words[0]
    for word in words:
        if word.size > largest.size:
            largest = word
    return largest


def _is_snug(bar: Bar) -> bool:
    """As a typesetter draws it: just as wide as the wider part, with both parts centred."""
    upper, lower, size = enclosing(bar.above), enclosing(bar.below), _largest(bar.above).size
    is_centred = max(abs(upper.centre_x() - bar.centre_x()), abs(lower.centre_x() - bar.centre_x())) < 0.35 * size
    return is_centred and abs(bar.width() - max(upper.width(), lower.width())) < 0.7 * size


def _is_fraction(bar: Bar, near: list[Word], words: list[Word], bars: list[Bar]) -> bool:
    upper, lower = enclosing(bar.above), enclosing(bar.below)
    top, foot = _largest(bar.above), _largest(bar.below)
    size, box = max(top.size, foot.size), enclosing([bar, upper, lower])
    overhang = max(bar.left - upper.left, upper.right - bar.right) / size
    off_centre = max(abs(upper.centre_x() - bar.centre_x()), abs(lower.centre_x() - bar.centre_x()))
    if overhang > (1.5 if bar.typed else _OVERHANG) or off_centre > size + 0.25 * bar.width() or top.askew:
        return False
    beside: list[Word] = [word for word in near if not box.left < word.centre_x() < box.right]
    # On a fraction's axis, a word stands between the baselines of its parts.
    flanks: list[Word] = [word for word in beside if 0.2 * size < word.baseline - top.baseline]
    flanks = [word for word in flanks if word.baseline < foot.baseline - 0.2 * size]
    if flanks and _is_typeset(bar, box, flanks, beside, bars):
        return True
    if not _is_typed_or_drawn(bar, bars) or _runs_on(foot, box, beside, bars):
        return False
    is_close = foot.baseline - bar.bottom < 2.1 * size  # no blank line lies under the bar
    is_held = is_close and box.width() < bar.width() + (3 if bar.typed else 2 * _OVERHANG) * size
    if is_held and [word for word in flanks if _gap(word, box) < _SIGN_REACH * word.size and _is_sign(word, box)]:
        return True
    if off_centre > 0.8 * size + 0.1 * bar.width():
        return False
    level: list[Word] = [word for word in beside if top.top < word.baseline < foot.bottom and not _IS_ASIDE(word.text)]
    if [word for word in level if _gap(word, box) < 15 * size]:
        return bar.typed is None and _is_underlined_term(bar, box, level)
    return is_close and _stands_alone(bar, words)


def _is_typeset(bar: Bar, box: Rectangle, flanks: list[Word], beside: list[Word], bars: list[Bar]) -> bool:
    """A typesetter's fraction fits its bar, and a word or a sign stands right beside it."""
    if bar.typed is not None or not _is_snug(bar) or not _wording(bar.above).strip(". "):
        return False
    top, foot = _largest(bar.above), _largest(bar.below)
    is_tight = enclosing(bar.below).top - bar.bottom < 0.5 * foot.size and top.size > 0.65 * foot.size
    reached = [word for word in flanks if _gap(word, box) < (2.0 if _is_sign(word, box) else 0.8) * word.size]
    if not is_tight or not reached or _has_cells(bar.above, 4.0) or _has_cells(bar.below, 4.0):
        return False
    # The scripts of a fraction's neighbours are level with its parts, but the next line of a paragraph is as large.
    size = _largest(reached).size
    large: list[Word] = [word for word in beside if word.size > 0.9 * size and len(word.text) > 1]
    return not (_runs_on(foot, box, large, bars) or _runs_on(top, box, large, bars))


def _is_typed_or_drawn(bar: Bar, bars: list[Bar]) -> bool:
    """Whether the bar could be one that an author has made by hand, and is no rule between the rows of a table."""
    upper, lower, size = enclosing(bar.above), enclosing(bar.below), _largest(bar.above).size
    if bar.width() > 2 * max(upper.width(), lower.width()) + 4 * size:
        return False
    for part in (bar.above, bar.below):
        if _has_cells(part, _CELL_GAP) or not any(map(str.isalnum, _wording(part))):
            return False
    for other in bars:
        is_twin = other is not bar and abs(other.left - bar.left) + abs(other.right - bar.right) < 0.3 * size
        if is_twin and abs(other.top - bar.top) < _ROW_PITCH * size:
            return False
    return True


def _has_cells(part: list[Word], gap_ems: float) -> bool:
    return len(split_at_gaps(part, False, gap_ems * _largest(part).size)) > 1


def _runs_on(model: Word, box: Rectangle, beside: list[Word], bars: list[Bar]) -> bool:
    """Whether a part's line goes on beside the box, other than in the next fraction."""
    for word in beside:
        if abs(word.baseline - model.baseline) < 0.1 * model.size and _gap(word, box) < model.size:
            held: list[Bar] = [bar for bar in bars if bar.left < word.centre_x() < bar.right]
            if not [bar for bar in held if abs(bar.top - word.centre_y()) < 1.5 * word.size]:
                return True
    return False


def _meets_upright(bar: Bar, graphics: list[Graphic]) -> bool:
    """As the border of a cell does."""
    for rule in graphics:
        is_level = rule.kind == VERTICAL and rule.top - 1.5 < bar.top < rule.bottom + 1.5
        if is_level and bar.left - 1 < rule.centre_x() < bar.right + 1:
            return True
    return False


def _gap(word: Word, box: Rectangle) -> float:
    return max(box.left - word.right, word.left - box.right)


def _is_sign(word: Word, box: Rectangle) -> bool:
    """Whether the word turns a sign of arithmetic to the box."""
    return word.text in ("x", "X") or (word.text[-1] if word.left < box.left else word.text[0]) in _SIGNS


def _is_underlined_term(bar: Bar, box: Rectangle, level: list[Word]) -> bool:
    """A typist underlines the numerator within the formula's line, and sets the denominator on a line of its own."""
    top, foot = _largest(bar.above), _largest(bar.below)
    line: list[Word] = [word for word in level if abs(word.baseline - top.baseline) < 0.3 * top.size]
    signs: list[Word] = [word for word in line if _gap(word, box) < 4 * top.size and _is_sign(word, box)]
    equals: list[Word] = [word for word in line if "=" in word.text]
    is_factor = len([word for word in signs if word.text in ("x", "X", "×")]) > 0 and _wording(bar.above)[0].isalpha()
    if not signs or not (equals or is_factor):
        return False
    # In a column of sums, the result has its label on its left.
    start = min([word.left for word in [*signs, *equals] if word.left < box.left], default=-1e9)
    return not [word for word in level if abs(word.baseline - foot.baseline) < 0.3 * foot.size and word.right < start]


def _stands_alone(bar: Bar, words: list[Word]) -> bool:
    """With no sign beside it, a fraction shows by the sentence that announces it, or by the arithmetic in it."""
    first = min([words.index(word) for word in bar.above])
    before = " ".join([word.text for word in words[max(first - _CUE_WORDS, 0) : first]])
    numerator, denominator = _wording(bar.above), _wording(bar.below)
    if _ANNOUNCES(before):
        return any(map(str.isalpha, numerator))
    is_short = len(bar.above) + len(bar.below) < _MOST_WORDS_ALONE
    return is_short and before.endswith(":") and bool(_CALCULATES(numerator) or _CALCULATES(denominator))


def _wording(words: list[Word]) -> str:
    return " ".join([word.text for word in sorted(words, key=Rectangle.centre_x)])


def _add_wrapped_lines(bar: Bar, part: list[Word], side: float, words: list[Word], baselines: HeightIndex) -> None:
    """A part in words may go on in lines that are centred on the bar, and have nothing beside them."""
    last = _largest(part)
    for _ in range(_MOST_LINES if bar.width() > 8 * last.size and [one for one in part if len(one.text) > 3] else 0):
        pitch = last.baseline + side * 1.1 * last.size
        line: list[Word] = [words[k] for k in baselines.between(pitch - 0.3 * last.size, pitch + 0.3 * last.size)]
        line = [word for word in line if _gap(word, bar) < 2 * last.size]
        if not line or line[-1].text.endswith(":") or line[0].style != last.style:
            return
        box = enclosing(line)
        if box.width() > bar.width() + last.size or abs(box.centre_x() - bar.centre_x()) > 0.6 * last.size:
            return
        part.extend(line)
        last = _largest(line)


def _with_nested(fractions: list[Bar], doubtful: list[Bar]) -> list[Bar]:
    """A bar is a fraction's if one of its parts lies in a part of a wider fraction, which then gains the other too."""
    sure, kept = set(fractions), []
    parts: dict[Word, list[Word]] = {}  # the outermost that holds each word
    bar: Bar
    for bar in sorted(fractions + doubtful, key=Rectangle.width, reverse=True):
        outer = parts.get(bar.above[0]) or parts.get(bar.below[0])
        if outer is None and bar not in sure:
            continue
        kept.append(bar)
        for part in (bar.above, bar.below):
            if outer is not None:
                outer.extend(part)
            parts.update(dict.fromkeys(part, part if outer is None else outer))
    return kept
