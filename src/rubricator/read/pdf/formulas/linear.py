"""A row's terms as words on one baseline, with the signs that say in a line what their places said: (a + b) / c."""

# Compiled with Cython.

from typing import final

from rubricator.geometry import Rectangle
from rubricator.read.page import RUN_GAP
from rubricator.read.pdf.formulas.signs import CLOSERS, OPENERS, OPERATORS, RELATIONS, ROOT_SIGN
from rubricator.read.pdf.formulas.terms import FRACTION, GLYPH, MATRIX, OVERLINE, ROOT, TALL, Term
from rubricator.read.pdf.tex_fonts import TEXT_FONT
from rubricator.read.words import Word

_ON_LINE, _LOWERED, _RAISED = range(3)
_SPACE, _TYPED_SPACE = 0.2, 0.04  # ems: a gap that is a space, and one that is if the file has a space there
_JOINERS: str = RELATIONS + OPERATORS
_ENDS_FACTOR: str = RELATIONS + CLOSERS + "+−–-±∓×·⋅*∗,.;:%"


def right_of(term: Term) -> float:
    """With its scripts."""
    right = term.right
    if term.lower:
        right = max(right, right_of(term.lower[-1]))
    if term.upper:
        right = max(right, right_of(term.upper[-1]))
    return right


def gap_before(terms: list[Term], k: int) -> float:
    """In ems."""
    return (terms[k].left - right_of(terms[k - 1])) / min(terms[k].size, terms[k - 1].size)


def is_spaced(terms: list[Term], k: int) -> bool:
    term, before, gap = terms[k], terms[k - 1], gap_before(terms, k)
    is_word = len(term.text) > 1 or len(before.text) > 1
    is_wrapped = term.kind == GLYPH and before.kind == GLYPH and term.baseline > before.baseline + 0.7 * term.size
    return (
        gap > _SPACE or is_wrapped or (term.spaced and (gap > _TYPED_SPACE or (is_word and not before.has_scripts())))
    )


def is_times(terms: list[Term], k: int) -> bool:
    """An upright "x" between two spaces and two factors."""
    term = terms[k]
    if not (0 < k < len(terms) - 1 and term.is_one_of("xX")) or term.word.style.italic or term.has_scripts():
        return False
    is_between = not (terms[k - 1].is_one_of(_JOINERS) or terms[k + 1].is_one_of(_JOINERS))
    return is_between and term.family == TEXT_FONT and is_spaced(terms, k) and is_spaced(terms, k + 1)


def is_joined(terms: list[Term], k: int) -> bool:
    """Whether a sign before or after a gap shows that the formula goes on across it."""
    is_at_sign = terms[k].is_one_of(_JOINERS) or terms[k - 1].is_one_of(_JOINERS)
    return is_at_sign or is_times(terms, k) or is_times(terms, k - 1)


def words_of(terms: list[Term], baseline: float, is_one_piece: bool) -> list[Word]:
    """Wide gaps part the words as they part cells, unless the row `is_one_piece` and they lie at its signs."""
    writer = _Writer(baseline)
    for k in range(len(terms)):
        writer.parted = k == 0 or (gap_before(terms, k) > RUN_GAP and not (is_one_piece and is_joined(terms, k)))
        writer.write_term(terms, k, _ON_LINE)
    return writer.words


@final
class _Writer:
    words: list[Word]
    parted: bool  # from the word before, the next word is
    _spaced: bool
    _baseline: float

    def __init__(self, baseline: float) -> None:
        self.words, self.parted, self._spaced, self._baseline = [], True, True, baseline

    def write_term(self, terms: list[Term], k: int, level: int) -> None:
        term = terms[k]
        if k > 0 and not (terms[k - 1].kind == FRACTION and term.is_one_of(",.;)")):
            is_at_fraction = term.kind == FRACTION and not terms[k - 1].is_one_of(OPENERS + "−-")
            self._spaced = self._spaced or is_spaced(terms, k) or is_at_fraction
        if term.kind <= TALL:
            self._put(term.text + term.accent, term, term, level)
        elif term.kind == FRACTION:
            self._fraction(term, level, _needs_brackets(terms, k))
        elif term.kind == ROOT:
            self._write(term.second, level or _RAISED)
            self._put(ROOT_SIGN, term, _left_edge(term), level)
            self._group(term.first, term, level, not _is_single(term.first))
        elif term.kind == OVERLINE:
            self._write(term.first, level)
            self._put("\u0305", term, _right_edge(term), level)
        elif term.kind == MATRIX:
            self._matrix(term, level)
        self._write(term.lower, level or _LOWERED)
        self._write(term.upper, level or _RAISED)

    def _write(self, terms: list[Term], level: int) -> None:
        for k in range(len(terms)):
            self.write_term(terms, k, level)

    def _fraction(self, term: Term, level: int, is_bracketed: bool) -> None:
        is_tight = level != _ON_LINE or (_is_figures(term.first) and _is_figures(term.second))
        first = len(self.words)
        if is_bracketed:
            self._put("(", term, _left_edge(term), level)
        self._group(term.first, term, level, _has_operator(term.first))
        self._spaced = not is_tight
        self._put("/", term, term, level)
        self._spaced = not is_tight
        self._group(term.second, term, level, not _is_single(term.second))
        if is_bracketed:
            self._put(")", term, _right_edge(term), level)
        # No gap opens beside a part that is narrower than the bar.
        opening, closing = self.words[min(first, len(self.words) - 1)], self.words[-1]
        opening.left, closing.right = min(opening.left, term.left), max(closing.right, term.right)

    def _group(self, terms: list[Term], owner: Term, level: int, is_bracketed: bool) -> None:
        if is_bracketed and terms:
            self._put("(", owner, _left_edge(terms[0]), level)
        self._write(terms, level)
        if is_bracketed and terms:
            self._put(")", owner, _right_edge(terms[-1]), level)

    def _matrix(self, term: Term, level: int) -> None:
        self._put(term.text[0], term, _left_edge(term), level)
        for k in range(len(term.first)):
            cell = term.first[k]
            if k > 0 and (cell.first or cell.text == ";"):
                if not self.words[-1].text.endswith(cell.text):
                    self._put(cell.text, term, _left_edge(cell), level)
                self._spaced = True
            self._write(cell.first, level)
        self._put(term.text[1:], term, _right_edge(term), level)

    def _put(self, text: str, term: Term, box: Rectangle, level: int) -> None:
        if not text:
            return
        source, is_raised, is_lowered = term.word, level == _RAISED, level == _LOWERED
        if self.words and not (self._spaced or self.parted):
            last = self.words[-1]
            if last.style is source.style and last.raised == is_raised and last.lowered == is_lowered:
                last.text += text
                last.grow_to(box)
                return
        word = Word(box.left, box.top, box.right, box.bottom, text, self._baseline, source.size, source.style)
        word.spaced, word.tied, word.tag, word.start = self._spaced, not self.parted, source.tag, source.start
        word.raised, word.lowered, self._spaced, self.parted = is_raised, is_lowered, False, False
        self.words.append(word)


def _left_edge(box: Rectangle) -> Rectangle:
    return Rectangle(box.left, box.top, box.left, box.bottom)


def _right_edge(box: Rectangle) -> Rectangle:
    return Rectangle(box.right, box.top, box.right, box.bottom)


def _needs_brackets(terms: list[Term], k: int) -> bool:
    """Whether a fraction's neighbours could be read as parts of it. A number's fraction, as in 2 1/2, needs none."""
    term = terms[k]
    if term.has_scripts() or (k > 0 and terms[k - 1].is_one_of("/÷")):
        return True
    if k + 1 == len(terms) or terms[k + 1].is_one_of(_ENDS_FACTOR) or is_times(terms, k + 1):
        return False
    is_before_word = terms[k + 1].kind == GLYPH and len(terms[k + 1].text) > 1 and is_spaced(terms, k + 1)
    is_number = _is_figures(term.first) and _is_figures(term.second)
    return gap_before(terms, k + 1) < RUN_GAP and not (is_before_word and (is_number or terms[k + 1].size > term.size))


def _is_figures(terms: list[Term]) -> bool:
    return not [term for term in terms if not term.is_one_of("0123456789.,") or term.has_scripts()]


def _has_operator(terms: list[Term]) -> bool:
    """Outside all brackets."""
    depth = 0
    for k in range(len(terms)):
        term = terms[k]
        depth += 1 if term.is_one_of(OPENERS) else -1 if term.is_one_of(CLOSERS) else 0
        is_worded = term.text in ("plus", "minus", "less", "times") or is_times(terms, k)
        if depth <= 0 and (term.kind == FRACTION or (k > 0 and term.is_one_of(_JOINERS)) or is_worded):
            return True
    return False


def _is_single(terms: list[Term]) -> bool:
    """A number, a variable, a name of some words, or anything in one pair of brackets."""
    if _has_operator(terms):
        return False
    if len(terms) < 2 or _is_figures(terms):
        return True
    depth = 0
    for k in range(len(terms) - 1):
        depth += 1 if terms[k].is_one_of(OPENERS) else -1 if terms[k].is_one_of(CLOSERS) else 0
        if depth <= 0:
            return _is_name(terms)
    return True


def _is_name(terms: list[Term]) -> bool:
    if [term for term in terms if term.family != TEXT_FONT]:
        return False
    return len(terms[0].text) > 3 or not [term for term in terms if term.word.style.italic or not term.text.isalpha()]
