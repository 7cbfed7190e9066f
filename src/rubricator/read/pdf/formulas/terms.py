"""The terms of a formula: its glyphs, and the fractions, roots and matrices that they make."""

# Compiled with Cython.

from dataclasses import dataclass, field
from operator import attrgetter
from typing import final

from rubricator.geometry import Rectangle
from rubricator.read.page import ASCENT, DESCENT
from rubricator.read.pdf.characters import Characters
from rubricator.read.pdf.formulas.signs import (
    BRACKET_OF_PIECE,
    CLOSERS,
    LARGE_OPERATORS,
    MARK_OF_ACCENT,
    OPENERS,
    ROOT_SIGN,
    TALL_SIGNS,
)
from rubricator.read.pdf.tex_fonts import EXTENSION, TEXT_FONT, font_family
from rubricator.read.words import Word

# A `TALL` glyph has the box of its ink. A `BAR` is a rule whose part is not yet known. A `CELL` is one of a matrix.
GLYPH, TALL, ACCENT, BAR, FRACTION, ROOT, OVERLINE, MATRIX, CELL = range(9)
AXIS = 0.25  # ems from the baseline up to a fraction's bar, and to the middle of a tall sign
_BY_TOP = attrgetter("top")
_BRACKETS: str = OPENERS + CLOSERS


@final
@dataclass(slots=True, eq=False)
class Term(Rectangle):
    kind: int
    text: str  # a glyph, or the letters of a name; a matrix's brackets; what parts a cell from the one before
    baseline: float
    size: float
    word: Word  # the one that it was cut from, or else one whose style it takes
    family: int = TEXT_FONT
    spaced: bool = False  # it opens a word that a space precedes
    accent: str = ""  # a combining mark
    has_limits: bool = False  # its scripts stand over and under it
    # A numerator and a denominator, a radicand and an index, a matrix's cells, or what a cell or an overline holds.
    first: "list[Term]" = field(default_factory=list)
    second: "list[Term]" = field(default_factory=list)
    # Its scripts or limits.
    lower: "list[Term]" = field(default_factory=list)
    upper: "list[Term]" = field(default_factory=list)

    def is_one_of(self, signs: str) -> bool:
        return self.kind <= TALL and len(self.text) == 1 and self.text in signs

    def has_scripts(self) -> bool:
        return len(self.lower) > 0 or len(self.upper) > 0


def term_over(box: Rectangle, kind: int, text: str, baseline: float, size: float, word: Word) -> Term:
    return Term(box.left, box.top, box.right, box.bottom, kind, text, baseline, size, word)


def cut_terms(characters: Characters, words: list[Word]) -> list[Term]:
    """Glyph by glyph, since an equation editor may draw all of a row's "x" as one word. Names stay whole."""
    terms: list[Term] = []
    for word in words:
        family: int = font_family(word.style.font)
        has_names = family == TEXT_FONT and (len(word.text) > 2 or not (word.style.italic or word.style.bold))
        for k in range(len(word.text)):
            term = _glyph(characters, word, k, family)
            if k > 0 and has_names and _goes_on_name(terms[-1], term):
                name = terms[-1]
                name.text, name.right = name.text + term.text, max(name.right, term.right)
            else:
                terms.append(term)
    _hang_enlarged_brackets(terms)
    return _with_pieces_joined(terms)


def _hang_enlarged_brackets(terms: list[Term]) -> None:
    """An editor may make a tall bracket of a plain one in a larger size."""
    size = 0.0
    for term in terms:
        if term.size > size and not is_stretched(term):
            size = term.size
    for term in terms:
        if 0 < 1.6 * size < term.size and term.kind == GLYPH and term.is_one_of(_BRACKETS):
            term.kind, term.size, term.baseline = TALL, size, term.centre_y() + AXIS * size


def _glyph(characters: Characters, word: Word, k: int, family: int) -> Term:
    place, text = word.start + k, word.text[k : k + 1]
    baseline, left, right = characters.run_at(place).baseline, word.left, word.right
    if len(word.text) > 1:
        left, _, right, _ = characters.loose_edges(place)
    top, bottom = baseline - ASCENT * word.size, baseline + DESCENT * word.size
    term = Term(left, top, right, bottom, GLYPH, text, baseline, word.size, word, family, word.spaced and k == 0)
    if text in MARK_OF_ACCENT:
        ink = characters.glyph_box(place)
        return term_over(ink, ACCENT, MARK_OF_ACCENT[text], baseline, word.size, word)
    if family >= EXTENSION or (ord(text) > 0x7F and text in TALL_SIGNS):
        ink = characters.glyph_box(place)
        term.kind, term.top, term.bottom, term.baseline = TALL, ink.top, ink.bottom, ink.centre_y() + AXIS * word.size
    elif text in _BRACKETS and characters.glyph_box(place).height() > 1.25 * word.size:
        ink = characters.glyph_box(place)
        term.kind, term.top, term.bottom = TALL, ink.top, ink.bottom
    return term


def _goes_on_name(name: Term, glyph: Term) -> bool:
    is_letters = name.kind == GLYPH and glyph.kind == GLYPH and _is_letter(name.text[-1]) and _is_letter(glyph.text)
    reach = name.right + (1.0 if name.word.tied else 0.1) * name.size  # a tied word may be letter-spaced
    return is_letters and name.left <= glyph.left < reach and abs(glyph.baseline - name.baseline) < 0.1 * name.size


def _is_letter(character: str) -> bool:
    """Not a Greek or a mathematical one, each of which is a variable."""
    code = ord(character)
    return character.isalpha() and not (0x370 <= code < 0x400 or 0x2100 <= code < 0x2150 or code >= 0x1D400)


def _with_pieces_joined(terms: list[Term]) -> list[Term]:
    """Pieces that stand one on another are one bracket."""
    pieces: list[Term] = [term for term in terms if term.kind == TALL and is_piece(term.text)]
    if not pieces:
        return terms
    pieces.sort(key=_BY_TOP)
    brackets: list[Term] = []
    for piece in pieces:
        piece.text = BRACKET_OF_PIECE.get(piece.text, piece.text)
        for bracket in brackets:
            if abs(bracket.left - piece.left) < 0.15 * piece.size and piece.top < bracket.bottom + 0.15 * piece.size:
                bracket.grow_to(piece)
                bracket.baseline, piece.text = bracket.centre_y() + AXIS * bracket.size, ""
                break
        else:
            brackets.append(piece)
    return [term for term in terms if term.text]


def is_piece(text: str) -> bool:
    return text in BRACKET_OF_PIECE or text in "|‖"


def is_stretched(term: Term) -> bool:
    """Whether its size says nothing of the formula's, since editors enlarge such signs."""
    return term.kind == TALL or term.is_one_of(_BRACKETS) or term.is_one_of(LARGE_OPERATORS) or term.text == ROOT_SIGN
