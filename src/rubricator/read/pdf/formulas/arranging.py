"""A row's glyphs and bars to its terms in reading order, each with its parts and scripts."""

# Compiled with Cython.

from typing import final

from rubricator.geometry import Rectangle, enclosing, split_at_gaps
from rubricator.read.pdf.formulas.signs import (
    CLOSERS,
    LARGE_OPERATORS,
    LIMIT_NAMES,
    OPENERS,
    RELATIONS,
    ROOT_SIGN,
)
from rubricator.read.pdf.formulas.terms import (
    ACCENT,
    AXIS,
    BAR,
    CELL,
    FRACTION,
    GLYPH,
    MATRIX,
    OVERLINE,
    ROOT,
    TALL,
    Term,
    is_stretched,
    term_over,
)
from rubricator.read.pdf.tex_fonts import TEXT_FONT
from rubricator.read.words import Word

_SCRIPT_SIZE = 0.88  # of the size of the line, at most
_MATRIX_EMS, _COLUMN_GAP = 1.7, 0.75
_DEEPEST = 12


@final
class Arranger:
    used_bars: list[Term]
    is_tangled: bool  # glyphs stand where no construct explains them, so their order is unknown

    def __init__(self) -> None:
        self.used_bars, self.is_tangled = [], False

    def arrange(self, terms: list[Term], depth: int) -> list[Term]:
        if len(terms) == 1 and terms[0].kind <= TALL:
            return terms
        if depth > _DEEPEST:
            self.is_tangled = True
            return []
        terms = self._with_constructs(terms, depth)
        terms.sort(key=_order)
        terms = _with_accents(terms)
        if not terms:
            return terms
        model = on_the_line(terms)
        terms = self._with_scripts(_with_limits(terms, model.size), model)
        for term in terms:
            if term.has_scripts():
                term.lower, term.upper = self.arrange(term.lower, depth + 1), self.arrange(term.upper, depth + 1)
        return terms

    def _with_constructs(self, terms: list[Term], depth: int) -> list[Term]:
        """The widest comes first, since it holds the others."""
        frames: list[Term] = [term for term in terms if term.kind == BAR or _may_open_matrix(term)]
        if not frames:
            return terms
        widths: list[float] = [_breadth(frame, terms) for frame in frames]
        for k in sorted(range(len(frames)), key=widths.__getitem__, reverse=True):
            frame: Term = frames[k]
            if frame in terms:
                terms = self._at_bar(frame, terms, depth) if frame.kind == BAR else self._matrix(frame, terms, depth)
        return terms

    def _at_bar(self, bar: Term, terms: list[Term], depth: int) -> list[Term]:
        others: list[Term] = [term for term in terms if term is not bar]
        across: list[Term] = [term for term in others if bar.left <= term.centre_x() <= bar.right]
        above: list[Term] = [term for term in across if term.centre_y() < bar.centre_y()]
        below: list[Term] = [term for term in across if term.centre_y() >= bar.centre_y()]
        if not [term for term in below if term.kind != BAR]:
            return others  # an underline
        sign = _root_sign(bar, others)
        if sign is not None:
            below = [term for term in below if term.centre_y() < sign.bottom] or below
            above = [term for term in others if _is_index(term, sign)]
            made = self._construct(ROOT, below, above, depth)
            made.grow_to(sign)
            others.remove(sign)
        elif [term for term in above if term.kind != BAR]:
            made = self._construct(FRACTION, above, below, depth)
            made.baseline = bar.centre_y() + AXIS * made.size
        else:
            made = self._construct(OVERLINE, below, [], depth)
        made.grow_to(bar)
        self.used_bars.append(bar)
        return [*_without(others, above + below), made]

    def _construct(self, kind: int, first: list[Term], second: list[Term], depth: int) -> Term:
        box, model = enclosing(first + second), first[0]
        first, second = self._wrapped(first, depth), self._wrapped(second, depth)
        if first:
            model = on_the_line(first)
        else:
            self.is_tangled = True
        # Its signs take this word's style, and are struck out only if all of it is.
        standing: list[Word] = [term.word for term in [model, *first, *second] if not term.word.style.struck]
        made = term_over(box, kind, "", model.baseline, model.size, standing[0] if standing else model.word)
        made.first, made.second = first, second
        if kind == FRACTION and second:
            made.size = max(made.size, on_the_line(second).size)
        return made

    def _wrapped(self, terms: list[Term], depth: int) -> list[Term]:
        """A numerator or a denominator in words may take several lines."""
        if len([term for term in terms if len(term.text) > 3]) < 2:
            return self.arrange(terms, depth + 1)
        joined: list[Term] = []
        for band in _bands(terms):
            joined += self.arrange(band, depth + 1)
        return joined

    def _matrix(self, opener: Term, terms: list[Term], depth: int) -> list[Term]:
        closer = _closer_of(opener, terms)
        end = 1e9 if closer is None else closer.left
        inside: list[Term] = [term for term in terms if opener.right <= term.centre_x() < end and term is not closer]
        inside = [term for term in inside if opener.top < term.centre_y() < opener.bottom and term is not opener]
        rows: list[list[Term]] = _bands(inside)
        # A band of small type alone holds the limits of another.
        full = [row for row in rows if on_the_line(row).size > _SCRIPT_SIZE * on_the_line(inside).size]
        if len(rows) < 2 or len(full) < len(rows) or (closer is None and opener.text != "{"):
            return terms
        brackets: list[Term] = [opener] if closer is None else [opener, closer]
        text = "".join([bracket.text for bracket in brackets])
        made = term_over(enclosing(inside + brackets), MATRIX, text, opener.baseline, opener.size, opener.word)
        columns = [enclosing(column) for column in split_at_gaps(inside, False, _COLUMN_GAP * opener.size)]
        if closer is None and len(columns) > 2:
            columns = [columns[0], enclosing(columns[1:])]  # a value and its condition
        for row in rows:
            for k in range(len(columns)):
                cell = term_over(columns[k], CELL, "," if k else ";", made.baseline, made.size, made.word)
                own: list[Term] = row
                cell.first = self.arrange([one for one in own if cell.left <= one.left <= cell.right], depth + 1)
                made.first.append(cell)
        return [*_without(terms, inside + brackets), made]

    def _with_scripts(self, terms: list[Term], model: Term) -> list[Term]:
        line: list[Term] = []
        reach = 0.0
        for term in terms:
            drop = (term.baseline - model.baseline) / model.size
            script = _nesting_script(term, line[-1]) if line else None
            if script is None and not _is_off_line(term, drop, model.size):
                is_astray = term.kind == GLYPH and abs(drop) > 0.6 and not is_stretched(term)
                self.is_tangled = self.is_tangled or is_astray
                line.append(term)
                reach = term.right
                continue
            if script is None and (not line or term.left > reach + 0.5 * model.size):
                # A script before its base hangs on nothing.
                nothing = Rectangle(term.left, term.top, term.left, term.bottom)
                line.append(term_over(nothing, GLYPH, "", model.baseline, model.size, term.word))
            base = line[-1]
            if script is None:
                script = base.upper if drop < 0 else base.lower
            script.append(term)
            reach = max(reach, term.right)
        return line


def _order(term: Term) -> float:
    """Near its left edge, since a lower limit is tucked under its integral."""
    return term.left + min(term.width() / 2, 0.15 * term.size)


def _without(terms: list[Term], taken: list[Term]) -> list[Term]:
    gone = set(taken)
    return [term for term in terms if term not in gone]


def on_the_line(terms: list[Term]) -> Term:
    """The term that shows the size and the baseline best: the first of the largest, and a plain glyph if possible."""
    best, best_size = terms[0], 0.0
    for term in terms:
        size = term.size * (1.0 if term.kind == GLYPH else 0.95)
        if is_stretched(term):
            size *= 0.5 if term.kind == GLYPH or term.family == TEXT_FONT else 0.9
        if size > 1.02 * best_size:
            best, best_size = term, size
    if best.kind != TALL:
        return best
    # Slides set tall signs in a larger size than their text.
    level: list[Term] = [term for term in terms if term.kind == GLYPH and not is_stretched(term)]
    level = [term for term in level if abs(term.baseline - best.baseline) < 0.15 * best.size]
    return on_the_line(level) if level else best


def _is_off_line(term: Term, drop: float, size: float) -> bool:
    if term.size < _SCRIPT_SIZE * size:
        return abs(drop) > (0.06 if term.kind == GLYPH else 0.2)
    # TeX's smallest type is not made smaller again.
    return term.kind == GLYPH and size < 6.5 and 0.15 < abs(drop) < 0.6 and not is_stretched(term)


def _nesting_script(term: Term, base: Term) -> list[Term] | None:
    """The script of the base whose last term bears this one, or has it beside itself."""
    found: list[Term] | None = None
    least = 0.6
    script: list[Term]
    for script in (base.lower, base.upper):
        if script and term.size < _SCRIPT_SIZE * script[0].size:
            last = script[-1]
            distance = abs(term.baseline - last.baseline) / script[0].size
            if distance < least and term.left < last.right + 0.3 * last.size:
                found, least = script, distance
    return found


def _with_accents(terms: list[Term]) -> list[Term]:
    accents: list[Term] = [term for term in terms if term.kind == ACCENT]
    if not accents:
        return terms
    for accent in accents:
        base: Term | None = None
        for term in terms:
            is_under = term.kind == GLYPH and term.left <= accent.centre_x() <= term.right and not term.accent
            is_near = is_under and 0.2 * term.size < term.baseline - accent.centre_y() < 1.3 * term.size
            if is_near and (base is None or abs(term.size - accent.size) < abs(base.size - accent.size)):
                base = term
        if base is None:
            accent.kind = GLYPH
        else:
            base.accent = accent.text
    return [term for term in terms if term.kind != ACCENT]


def _with_limits(terms: list[Term], size: float) -> list[Term]:
    """What stands over or under a sum, or under a name such as "lim", becomes its scripts."""
    small: list[Term] = [term for term in terms if term.size < _SCRIPT_SIZE * size]
    signs: list[Term] = [term for term in terms if term.is_one_of(LARGE_OPERATORS)]
    signs += [term for term in terms if term.text in LIMIT_NAMES]
    signs += [term for term in terms if term not in signs and _has_label(term, small, size)] if small else []
    for sign in signs:
        if sign in terms:
            sign.lower = _limit(sign, [term for term in small if term.centre_y() > sign.bottom], size)
            sign.upper = _limit(sign, [term for term in small if term.baseline < _crown(sign)], size)
            if sign.has_scripts():
                terms, small = _without(terms, sign.lower + sign.upper), _without(small, sign.lower + sign.upper)
                sign.has_limits = True
    return terms


def _crown(sign: Term) -> float:
    """The height over which a limit's baseline lies."""
    return sign.baseline - 0.5 * sign.size if sign.kind == GLYPH else sign.top + 0.1 * sign.size


def _has_label(term: Term, small: list[Term], size: float) -> bool:
    """Whether small type stands right under a plain glyph, or over a relation."""
    if term.kind != GLYPH or term.size < _SCRIPT_SIZE * size or is_stretched(term):
        return False
    for other in small:
        is_across = other.left - 0.1 * size < term.centre_x() < other.right + 0.1 * size
        if is_across and (other.top > term.baseline or (other.baseline < _crown(term) and term.is_one_of(RELATIONS))):
            return True
    return False


def _limit(sign: Term, level: list[Term], size: float) -> list[Term]:
    """A limit is centred on its sign, which parts it from the limit of the next sign."""
    for chain in split_at_gaps(level, False, 0.35 * size):
        box = enclosing(chain)
        if box.left < sign.centre_x() + 0.1 * size and box.right > sign.centre_x() - 0.1 * size:
            if sign.kind == GLYPH:
                return chain
            half = min(sign.centre_x() - box.left, box.right - sign.centre_x()) + 0.15 * size
            own: list[Term] = chain
            return [term for term in own if abs(term.centre_x() - sign.centre_x()) < max(half, sign.width() / 2)]
    return []


def _root_sign(bar: Term, terms: list[Term]) -> Term | None:
    for term in terms:
        if term.text == ROOT_SIGN and max(abs(term.right - bar.left), abs(term.top - bar.top)) < 0.3 * term.size:
            return term
    return None


def _is_index(term: Term, sign: Term) -> bool:
    is_small = term.kind == GLYPH and term.size < 0.75 * sign.size
    is_over = sign.left + 0.1 * sign.size < term.right and term.centre_x() < sign.right - 0.1 * sign.size
    return is_small and is_over and sign.top - 0.1 * sign.size < term.baseline < sign.centre_y() + 0.2 * sign.size


def _may_open_matrix(term: Term) -> bool:
    return (
        term.kind == TALL and term.height() > _MATRIX_EMS * term.size and (term.is_one_of(OPENERS) or term.text == "|")
    )


def _closer_of(opener: Term, terms: list[Term]) -> Term | None:
    alike: list[Term] = [term for term in terms if term.kind == TALL and term.left > opener.left]
    alike = [term for term in alike if abs(term.top - opener.top) + abs(term.bottom - opener.bottom) < 0.4 * term.size]
    alike.sort(key=_order)
    depth = 1
    for term in alike:
        depth += 1 if term.is_one_of(OPENERS) else -1 if term.is_one_of(CLOSERS) or term.text == opener.text else 0
        if depth == 0:
            return term
    return None


def _breadth(frame: Term, terms: list[Term]) -> float:
    if frame.kind == BAR:
        sign = _root_sign(frame, terms)
        return frame.width() + (0.0 if sign is None else sign.width())
    closer = _closer_of(frame, terms)
    return (max([term.right for term in terms]) if closer is None else closer.right) - frame.left


def _bands(terms: list[Term]) -> list[list[Term]]:
    """The terms in groups that a blank strip parts, from the top. Bars and sums reach out to what they hold."""
    cores: list[Rectangle] = []
    owners: dict[Rectangle, Term] = {}
    for term in terms:
        if term.kind == GLYPH:
            core = Rectangle(term.left, term.baseline - 0.6 * term.size, term.right, term.baseline)
        else:
            is_display_sum = term.is_one_of(LARGE_OPERATORS) and term.height() > 1.2 * term.size
            reach = (0.55 if term.kind == BAR or is_display_sum else 0.3 if term.kind == ACCENT else -0.1) * term.size
            core = Rectangle(
                term.left, term.top - (0.0 if term.kind == ACCENT else reach), term.right, term.bottom + reach
            )
        cores.append(core)
        owners[core] = term
    return [[owners[core] for core in band] for band in split_at_gaps(cores, True, 0.0)]
