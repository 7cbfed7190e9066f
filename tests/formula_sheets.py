"""Formulas drawn glyph by glyph, as a typesetter sets them. Each part is a `Box`, which a `Sheet` is given to draw."""

from collections.abc import Callable
from typing import NamedTuple

from pdfs import Sheet
from reportlab.pdfbase.pdfmetrics import stringWidth

_IN_SYMBOL = "αβγλπσ∑∏∫√∞≤→−′"


class Box(NamedTuple):
    width: float
    height: float
    depth: float
    draw: Callable[[Sheet, float, float], object]  # at a left edge and a baseline


def glyphs(text, size, font="Times-Italic"):
    return Box(stringWidth(text, font, size), 0.7 * size, 0.2 * size, lambda to, x, y: to.text(x, y, text, font, size))


def set_part(part, size):
    """A text is mathematics, a list is a row, and any other part is a function of the size."""
    if callable(part):
        return part(size)
    if isinstance(part, list):
        return _abreast([set_part(one, size) for one in part])
    return _abreast([glyphs(one, size, _font_of(one)) for one in part])


def _font_of(character):
    return "Symbol" if character in _IN_SYMBOL else "Times-Italic" if character.isalpha() else "Times-Roman"


def _placed(width, *parts):
    """Each part is a box, its distance from the left edge, and how far it is raised."""

    def draw(sheet, x, y):
        for box, right, up in parts:
            box.draw(sheet, x + right, y - up)

    return Box(width, max(box.height + up for box, _, up in parts), max(box.depth - up for box, _, up in parts), draw)


def _abreast(boxes):
    lefts = [sum(box.width for box in boxes[:place]) for place in range(len(boxes) + 1)]
    return _placed(lefts[-1], *[(box, left, 0) for box, left in zip(boxes, lefts, strict=False)])


def _rule(width):
    return Box(width, 0.25, 0.25, lambda sheet, x, y: sheet.box(x, y - 0.25, x + width, y + 0.25))


def _centred(*parts):
    width = max(box.width for box, _ in parts)
    return _placed(width, *[(box, (width - box.width) / 2, up) for box, up in parts])


def words(text):
    return lambda size: glyphs(text, size, "Times-Roman")


def scripts(base, lower="", upper=""):
    def box(size):
        main = set_part(base, size)
        small = [(set_part(part, 0.7 * size), up * size) for part, up in ((upper, 0.42), (lower, -0.22)) if part]
        width = main.width + max(one.width for one, _ in small) + 0.05 * size
        return _placed(width, (main, 0, 0), *[(one, main.width, up) for one, up in small])

    return box


def fraction(numerator, denominator, scale=1.0):
    def box(size):
        top, foot = set_part(numerator, scale * size), set_part(denominator, scale * size)
        axis, clear = 0.25 * size, 0.12 * size * scale
        bar = _rule(max(top.width, foot.width) + 1)
        whole = _centred((top, axis + clear + top.depth), (bar, axis), (foot, axis - clear - foot.height))
        return _placed(whole.width + 2.4, (whole, 1.2, 0))

    return box


def root(radicand, index=""):
    def box(size):
        sign, inner = glyphs("√", size, "Symbol"), set_part(radicand, size)
        parts = [(sign, 2, 0), (_rule(inner.width), 2 + sign.width, 0.9 * size), (inner, 2 + sign.width, 0)]
        small = [(set_part(index, size / 2), 2, 0.55 * size)] if index else []
        return _placed(2 + sign.width + inner.width, *small, *parts)

    return box


def limits(sign, lower, upper=""):
    def box(size):
        is_name = len(sign) > 1
        main = glyphs(sign, size, "Times-Roman") if is_name else glyphs(sign, 1.5 * size, "Symbol")
        parts = [(set_part(upper, 0.7 * size), 1.15 * size)] if upper else []
        parts += [
            (main, 0 if is_name else -0.22 * size),
            (set_part(lower, 0.7 * size), (-0.7 if is_name else -1.05) * size),
        ]
        return _centred(*parts)

    return box


def accented(letter, accent):
    return lambda size: _centred((glyphs(accent, size, "Times-Roman"), 0), (set_part(letter, size), 0))


def matrix(*rows):
    def box(size):
        opener, closer = (glyphs(sign, 2.8 * size, "Times-Roman") for sign in "[]")
        parts = [
            (set_part(cell, size), opener.width + 2 * size * column, (0.6 - 1.2 * row) * size)
            for row, cells in enumerate(rows)
            for column, cell in enumerate(cells)
        ]
        end = opener.width + 2 * size * len(rows[0]) - size
        return _placed(end + closer.width, (opener, 0, -0.45 * size), *parts, (closer, end, -0.45 * size))

    return box


def page_with(*rows, number=None):
    """The rows, centred between two paragraphs."""
    sheet = Sheet()
    y = sheet.lines(72, sheet.lines(72, 100)) - 10
    for row in rows:
        box = set_part(row, 11)
        box.draw(sheet, 272 - box.width / 2, y + box.height)
        baseline, y = y + box.height, y + box.height + box.depth + 6
    if number:
        sheet.text(455, baseline, number)
    sheet.lines(72, sheet.lines(72, y + 16))
    return sheet
