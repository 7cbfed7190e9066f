"""The printed rows of a page, each with all that stands over and under its line: scripts, limits and fractions."""

# Compiled with Cython.

from dataclasses import dataclass, field
from typing import final

from rubricator.geometry import Rectangle, enclosing, split_at_gaps
from rubricator.read.page import Style
from rubricator.read.pdf.characters import Characters
from rubricator.read.pdf.formulas.bars import Bar
from rubricator.read.pdf.formulas.signs import FUNCTIONS, LIMIT_NAMES, MARK_OF_ACCENT, RELATIONS, TALL_SIGNS
from rubricator.read.pdf.formulas.terms import AXIS, is_piece
from rubricator.read.pdf.spacing import count_script
from rubricator.read.pdf.tex_fonts import EXTENSION, TEXT_FONT, font_family
from rubricator.read.scripts import BACKWARD, IDEOGRAPHIC
from rubricator.read.words import Word

_SCRIPT_SIZE, _LIMIT_GAP, _LABEL_GAP, _WIDEST_LIMIT = 0.88, 0.55, 0.1, 10.0
_RELATIONS: str = RELATIONS
_SIGNS: str = RELATIONS + "+−×()[]"
_TALL_SIGNS: str = TALL_SIGNS


@final
@dataclass(slots=True, eq=False)
class Row(Rectangle):
    """The words from `first` up to `end`, as the file draws them. Its box leaves out the limits of its sums."""

    first: int
    end: int
    size: float
    takes_limits: bool = False
    fractions: list[Bar] = field(default_factory=list)


@final
@dataclass(slots=True, eq=False)
class Makeup:
    """What a row consists of."""

    plain_words: int = 0  # those of a sentence, outside its fractions
    math_words: int = 0
    has_relation: bool = False
    has_tall_sign: bool = False
    is_shuffled: bool = False  # an equation editor has drawn it font by font


def hang_tall_signs(characters: Characters, words: list[Word]) -> set[Word]:
    """TeX hangs them from their baseline. Each is given the box of its ink, and the baseline of the text beside it."""
    tall: set[Word] = set()
    style, family = Style("", 0.0), 0
    for word in words:
        if word.style is not style:
            style, family = word.style, font_family(word.style.font)
        if (family >= EXTENSION or _has_any(word.text, _TALL_SIGNS, 0x2000)) and _is_level(characters, word):
            inks = [
                characters.glyph_box(word.start + k)
                for k in range(len(word.text))
                if word.text[k] not in MARK_OF_ACCENT
            ]
            if inks:
                ink = enclosing(inks)
                word.top, word.bottom = ink.top, ink.bottom
                if family != TEXT_FONT:
                    word.baseline = ink.centre_y() + AXIS * word.size
                tall.add(word)
    _join_pieces([word for word in words if word in tall and is_piece(word.text[0])] if tall else [])
    return tall


def _join_pieces(pieces: list[Word]) -> None:
    """Each piece of a tall bracket takes the height of the whole."""
    column: list[Word]
    stack: list[Word]
    for column in split_at_gaps(pieces, False):
        for stack in split_at_gaps(column, True, 0.1 * column[0].size):
            whole = enclosing(stack)
            for piece in stack:
                piece.top, piece.bottom = whole.top, whole.bottom


def _is_level(characters: Characters, word: Word) -> bool:
    """Whether it is plain print that reads rightwards."""
    run = characters.run_at(word.start)
    is_backward = word.backward or (not word.text.isascii() and count_script(word.text, BACKWARD) > 0)
    return not (run.tilted or run.unpainted or is_backward or word.style.hidden)


def _has_any(text: str, signs: str, least_code: int) -> bool:
    for character in text:  # noqa: SIM110 (a generator is not compiled)
        if ord(character) >= least_code and character in signs:
            return True
    return False


def find_rows(words: list[Word], tall: set[Word], fractions: list[Bar]) -> list[Row]:
    """A file draws a formula in one go, so only neighbours in its order are compared."""
    boxes: dict[Word, Rectangle] = {}
    owners: dict[Word, Bar] = {}
    for bar in fractions:
        whole = enclosing([bar, *bar.above, *bar.below])
        for one in [*bar.above, *bar.below, *([] if bar.typed is None else [bar.typed])]:
            if one not in boxes or whole.width() > boxes[one].width():
                boxes[one], owners[one] = whole, bar
    rows: list[Row] = []
    for k in range(len(words)):
        word = words[k]
        box: Rectangle = boxes.get(word, word) if boxes else word
        takes_limits = (len(tall) > 0 and word in tall) or (word.text[0] in "lmsia" and word.text in LIMIT_NAMES)
        if rows and box is word and not takes_limits and word.size <= rows[-1].size and _holds(rows[-1], word):
            row = rows[-1]
            row.end = k + 1
            row.grow_to(word)
            continue
        row = Row(box.left, box.top, box.right, box.bottom, k, k + 1, word.size, takes_limits)
        if box is not word:
            row.fractions.append(owners[word])
        while rows and _join(rows[-1], row):
            row = rows.pop()
        rows.append(row)
    return rows


def _holds(row: Rectangle, other: Rectangle) -> bool:
    return row.top < other.centre_y() < row.bottom


def _join(row: Row, following: Row) -> bool:
    """Adds the following row to this one, if they are one."""
    if _holds(row, following) or _holds(following, row):
        row.grow_to(following)
    elif _is_limit(row, following):
        row.left, row.top, row.right, row.bottom = following.left, following.top, following.right, following.bottom
    elif not _is_limit(following, row):
        return False
    row.end, row.size = following.end, max(row.size, following.size)
    row.takes_limits = row.takes_limits or following.takes_limits
    row.fractions += [bar for bar in following.fractions if bar not in row.fractions]
    return True


def _is_limit(small: Row, row: Row) -> bool:
    if small.size > _SCRIPT_SIZE * row.size:
        return False
    reach = _LIMIT_GAP if row.takes_limits or row.fractions else _LABEL_GAP
    is_near = max(small.top - row.bottom, row.top - small.bottom) < reach * row.size
    is_across = max(small.left - row.right, row.left - small.right) < 2 * row.size
    return is_near and is_across and small.width() < _WIDEST_LIMIT * row.size


def makeup_of(row: Row, words: list[Word], tall: set[Word]) -> Makeup:
    makeup, style, family = Makeup(), words[row.first].style, font_family(words[row.first].style.font)
    stacked = {word for bar in row.fractions for word in bar.above + bar.below}
    for k in range(row.first, row.end):
        word = words[k]
        if word.style is not style:
            style, family = word.style, font_family(word.style.font)
        if family == TEXT_FONT and len(word.text) > 1 and word.text[0].islower() and word.text[1].isalpha():
            if word.size > _SCRIPT_SIZE * row.size and word.text not in FUNCTIONS and word not in stacked:
                makeup.plain_words += 1
            continue
        if ord(word.text[-1]) > 0x2E80 and word not in stacked:
            makeup.plain_words += count_script(word.text, IDEOGRAPHIC) // 3
        if family != TEXT_FONT or 0x370 <= ord(word.text[0]) < 0x400:
            makeup.math_words += 1
        makeup.has_relation = makeup.has_relation or _has_any(word.text, _RELATIONS, 0x3C)
        makeup.has_tall_sign = makeup.has_tall_sign or (row.takes_limits and word in tall)
        if k > row.first and style.font.startswith("Symbol") and word.right < words[k - 1].right - 0.5 * word.size:
            makeup.is_shuffled = makeup.is_shuffled or _has_any(word.text, _SIGNS, 0x28)
    # A table's ticks are often root signs.
    makeup.has_tall_sign = makeup.has_tall_sign and (makeup.has_relation or makeup.math_words > 0)
    return makeup


def is_level(characters: Characters, words: list[Word]) -> bool:
    return len([word for word in words if not _is_level(characters, word)]) == 0
