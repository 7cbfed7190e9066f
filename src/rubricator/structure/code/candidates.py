"""The pages that may hold a listing. This quick look is all that any other page pays."""

# Compiled with Cython.

import re

from rubricator.layout.line import TextLine
from rubricator.lettering import CLOSE, COLON, DIGIT, MATH, MONEY, OPEN, OTHER
from rubricator.structure.code.fixed_pitch import FixedFonts
from rubricator.structure.lines.style import DocumentStyle

# A brace or a call that ends the line, an assignment, a tag, a prompt, a step of an algorithm, a directive,
# or a command of TeX.
_STATEMENT = re.compile(
    r"[{}]$|\w\(.{0,200}\) ?[;:{]$|\w\(\)|[\w\])] ?(?::=|←|<-|\+=|==|=>|->)|^[\w.$\[\]]{1,60} ?= ?[^ =]|</\w|/>$"
    r"|^(?:\$ (?![\d(])|>>> |// |\d\d?: \D)|^#(?:!|include|define)|\\[a-z]{2,40}[{\[]"
).search
_FEWEST_STATEMENTS = 2
_MOSTLY = 0.6
TYPED_SHARE = 0.7


def is_statement(line: TextLine) -> bool:
    """Whether it has signs that are common in programs and rare in prose."""
    return _may_be_statement(line) and _STATEMENT(line.text) is not None


def _may_be_statement(line: TextLine) -> bool:
    """It spares most lines the search."""
    letters = line.letters
    if letters.signs(MATH) > 0 or letters.signs(OTHER) > 0 or letters.first == MONEY or letters.last == OPEN:
        return True
    if letters.first == DIGIT and letters.signs(COLON) > 0:
        return True
    if letters.signs(CLOSE) == 0:
        return False
    return line.text.endswith(("}", ");", ") ;", "):")) or "()" in line.text


def typed_share(style: DocumentStyle, fonts: FixedFonts) -> float:
    """Of the document's lines, those in a fixed pitch. Prose and large type count most, or listings would decide."""
    if not fonts.names:
        return 0.0
    typed, total = 0.0, 0.0
    for line in style.lines:
        is_prose: bool = line.letters.spaces > 7 and line.phrase.count <= line.letters.spaces and not line.repeats
        is_large: bool = line.size > 1.15 * style.body_size and not line.askew
        weight = 1.0 if (is_prose and line.phrase.count > 6) or (is_large and line.phrase.count > 0) else 0.05
        total += weight
        if line.face.style.font in fonts.names:
            typed += weight
    return typed / total


def candidate_lines(style: DocumentStyle, fonts: FixedFonts, typed: float) -> list[TextLine]:
    """All the lines of those pages. Where most of a document is `typed`, a fixed pitch says nothing by itself."""
    found: list[TextLine] = []
    pitch_tells: bool = len(fonts.names) > 0 and typed < TYPED_SHARE
    for page in style.pages:
        if not page.leftwards and _may_hold_code(page.lines, fonts, pitch_tells):
            found += [line for line in page.lines if not line.apart]
    return found


def _may_hold_code(lines: list[TextLine], fonts: FixedFonts, pitch_tells: bool) -> bool:
    statements = 0
    for line in lines:
        if is_statement(line):
            statements += 1
        if statements >= _FEWEST_STATEMENTS:
            return True
        if pitch_tells and not line.apart and not _is_running_head(line) and fonts.share_of(line) > _MOSTLY:
            return True
    return False


def _is_running_head(line: TextLine) -> bool:
    return line.repeats_in_place > 2 and not 0.08 < line.baseline / line.page_height < 0.92
