"""Each row that holds a formula is set anew as one line of words, and given its LaTeX if it may be a displayed one."""

# Compiled with Cython.

from typing import final

from rubricator.geometry import CentreIndex, Rectangle, enclosing
from rubricator.read.page import CURVE, FRAME, IMAGE, RUN_GAP, VERTICAL
from rubricator.read.pdf.characters import Characters
from rubricator.read.pdf.formulas.arranging import Arranger, on_the_line
from rubricator.read.pdf.formulas.bars import Bar, find_fractions, is_scattered, level_lines
from rubricator.read.pdf.formulas.latex import latex_of
from rubricator.read.pdf.formulas.linear import gap_before, is_joined, words_of
from rubricator.read.pdf.formulas.rows import Makeup, Row, find_rows, hang_tall_signs, is_level, makeup_of
from rubricator.read.pdf.formulas.signs import OPERATORS, ROOT_SIGN
from rubricator.read.pdf.formulas.terms import BAR, GLYPH, TALL, Term, cut_terms, term_over
from rubricator.read.pdf.words import LOWEST_STRIKE, apply_rules, find_contacts
from rubricator.read.words import EQUATION_NUMBER, FormulaRow, Graphic, Word

_MOST_PLAIN_WORDS, _MOST_BESIDE_FRACTION = 4, 7
_MOST_GLYPHS, _MOST_BARS = 800, 40  # in a row
_CELL_GAP = 2.5  # ems


def reset_formulas(
    characters: Characters, words: list[Word], graphics: list[Graphic]
) -> tuple[list[Word], list[Graphic], list[FormulaRow]]:
    """The page's words, its graphics less the bars that became signs, and the rows that may be displayed formulas."""
    tall = hang_tall_signs(characters, words)
    graphics = _without_strikes([word for word in words if word not in tall] if tall else words, graphics)
    bars = level_lines(words, graphics)
    page = _Page(characters, bars, graphics)
    reset: list[Word] = []
    for row in find_rows(words, tall, find_fractions(bars, words, graphics)):
        reset += page.reset(row, words[row.first : row.end], makeup_of(row, words, tall))
    return reset, [one for one in graphics if one not in page.spelled] if page.spelled else graphics, page.formulas


def _without_strikes(words: list[Word], graphics: list[Graphic]) -> list[Graphic]:
    """Marks struck words while they have their own baselines, and before their rules can pass for overlines."""
    through: set[Graphic] = set()
    for contact in find_contacts(words, graphics, LOWEST_STRIKE):
        if any(map(str.isalnum, contact.word.text)) and not is_scattered(contact.word):
            through.add(contact.rule)
    if not through:
        return graphics
    kept = set(apply_rules(words, [one for one in graphics if one in through or one.kind == VERTICAL]))
    return [one for one in graphics if one in kept or one not in through]


@final
class _Page:
    formulas: list[FormulaRow]
    spelled: set[Graphic]
    _characters: Characters
    _bars: list[Bar]
    _bar_index: CentreIndex
    _shapes: list[Graphic]
    _shape_index: CentreIndex | None

    def __init__(self, characters: Characters, bars: list[Bar], graphics: list[Graphic]) -> None:
        self.formulas, self.spelled, self._characters = [], set(), characters
        self._bars, self._bar_index, self._shape_index = bars, CentreIndex(bars), None
        self._shapes = [one for one in graphics if one.kind in (CURVE, FRAME, IMAGE)]

    def reset(self, row: Row, words: list[Word], makeup: Makeup) -> list[Word]:
        is_stacked = len(row.fractions) > 0 or makeup.has_tall_sign
        is_mathematics = is_stacked or makeup.has_relation or makeup.math_words > max(0.3 * len(words), 1.0)
        may_be_displayed = makeup.plain_words <= (_MOST_BESIDE_FRACTION if is_stacked else _MOST_PLAIN_WORDS)
        has_root = len([word for word in words if ROOT_SIGN in word.text]) > 0
        if not (is_stacked or has_root or makeup.is_shuffled or (is_mathematics and may_be_displayed)):
            return words
        if sum([len(word.text) for word in words]) > _MOST_GLYPHS or not is_level(self._characters, words):
            return words
        box, number = enclosing([*words, *row.fractions]), _number_of(words)
        words = [word for word in words if word is not number]
        has_math_type = makeup.has_tall_sign or makeup.math_words > 0
        terms = self._arranged(words, enclosing([*words, *row.fractions]), row.fractions, has_math_type)
        if not terms:
            words = self._with_fractions_alone(words, row.fractions)
        elif is_stacked or has_math_type or makeup.is_shuffled or _has_structure(terms):
            words = words_of(terms, on_the_line(terms).baseline, is_stacked)
            if number is not None:
                number.baseline = words[0].baseline
        if is_mathematics and may_be_displayed:
            self.formulas.append(self._described(terms, words, box, makeup, row))
        return words if number is None else [*words, number]

    def _arranged(self, words: list[Word], box: Rectangle, fractions: list[Bar], has_math_type: bool) -> list[Term]:
        """None of them, if the glyphs make no one row."""
        size = max([word.size for word in words])
        area = Rectangle(box.left, box.top - 0.2 * size, box.right, box.bottom)
        bars: list[Bar] = [self._bars[k] for k in self._bar_index.inside(area)]
        bars = [bar for bar in bars if bar in fractions or _may_be_inner(bar, words, fractions, has_math_type)]
        if len(bars) > _MOST_BARS:
            return []
        typed = {bar.typed for bar in bars}
        of_term = {term_over(bar, BAR, "", bar.top, size, words[0]): bar for bar in bars}
        arranger = Arranger()
        terms = arranger.arrange(
            cut_terms(self._characters, [one for one in words if one not in typed]) + list(of_term), 0
        )
        used = [of_term[term] for term in arranger.used_bars]
        if arranger.is_tangled or [bar for bar in bars if bar.typed is not None and bar not in used]:
            return []
        self.spelled.update([rule for bar in used for rule in bar.rules])
        return terms

    def _with_fractions_alone(self, words: list[Word], fractions: list[Bar]) -> list[Word]:
        """In a row that cannot be read as a whole, the fractions still keep their bars."""
        for bar in fractions:
            box = enclosing([bar, *bar.above, *bar.below])
            own: list[Word] = [word for word in words if box.holds_centre_of(word)]
            is_untouched = len([word for word in bar.above + bar.below if word not in own]) == 0
            if is_untouched and (terms := self._arranged(own, box, [bar], False)):
                place, rest = words.index(own[0]), [word for word in words if word not in own]
                words = rest[:place] + words_of(terms, on_the_line(terms).baseline, True) + rest[place:]
        return words

    def _described(self, terms: list[Term], words: list[Word], box: Rectangle, makeup: Makeup, row: Row) -> FormulaRow:
        length = sum([len(word.text) for word in words])
        latex = latex_of(terms) if terms and not self._has_drawn_sign(box, row.size) else None
        cells = len([k for k in range(1, len(terms)) if gap_before(terms, k) > _CELL_GAP and not is_joined(terms, k)])
        has_operator = len([one for one in terms if one.is_one_of(OPERATORS) or one.kind != GLYPH or one.lower]) > 0
        is_tall = len([bar for bar in row.fractions if bar.above[0].size > 0.85 * row.size]) > 0
        is_equation = makeup.has_tall_sign or (makeup.has_relation and (has_operator or makeup.math_words > 0))
        return FormulaRow(box.box(), length, latex, makeup.plain_words, cells, is_tall, is_equation)

    def _has_drawn_sign(self, box: Rectangle, size: float) -> bool:
        """Some editors draw roots and brackets as curves, which the LaTeX would lack."""
        if self._shape_index is None:
            self._shape_index = CentreIndex(self._shapes)
        for k in self._shape_index.inside(Rectangle(box.left - size, box.top, box.right + size, box.bottom)):
            if self._shapes[k].kind == CURVE or self._shapes[k].width() < box.width():
                return True
        return False


def _has_structure(terms: list[Term]) -> bool:
    """More than glyphs in a line with their scripts, which the file's own words show as well."""
    return len([term for term in terms if term.kind > TALL or term.has_limits or term.accent]) > 0


def _may_be_inner(bar: Bar, words: list[Word], fractions: list[Bar], has_math_type: bool) -> bool:
    """Whether it may be a root's bar, an overline or a small fraction's, and is no table's rule."""
    if bar.typed is not None:
        return False
    if [word for word in words if ROOT_SIGN in word.text and word.left < bar.left < word.right + 0.3 * word.size]:
        return True
    if [outer for outer in fractions if outer.left - 1 < bar.left and bar.right < outer.right + 1]:
        return True
    under: list[Word] = [word for word in words if bar.left < word.centre_x() < bar.right]
    return has_math_type and len(under) > 0 and abs(bar.width() - enclosing(under).width()) < 0.8 * under[0].size


def _number_of(words: list[Word]) -> Word | None:
    """The formula's number, if one is set apart at the row's right end."""
    last = words[0]
    for word in words:
        if word.right > last.right:
            last = word
    if len(words) < 2 or last.text[0] != "(" or not EQUATION_NUMBER(" " + last.text):
        return None
    reach = max([word.right for word in words if word is not last])
    return last if last.left - reach > RUN_GAP * last.size else None
