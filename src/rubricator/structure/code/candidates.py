"""The pages that may hold a listing. This quick look is all that any other page pays."""

# Compiled with Cython.

import re

from rubricator.layout.line import TextLine
from rubricator.lettering import CLOSE, MATH, OPEN, OTHER, SEMICOLON
from rubricator.structure.code.fixed_pitch import FixedFonts
from rubricator.structure.lines.style import DocumentStyle

# A brace or a call that ends the line, an assignment, a tag, a prompt, a directive, or a command of TeX.
_STATEMENT = re.compile(
    r"[{}]$|\w\(.{0,200}\) ?[;:{]$|\w\(\)|[\w\])] ?(?::=|←|<-|\+=|==|=>|->)|^[\w.$\[\]]{1,60} ?= ?[^ =]|</\w|/>$"
    r"|^(?:\$|>>>|//) |^#(?:!|include|define)|\\[a-z]{2,40}[{\[]"
).search
_FEWEST_STATEMENTS = 2
_MOSTLY, _TYPED_SHARE = 0.6, 0.7


def is_statement(line: TextLine) -> bool:
    """Whether it has signs that are common in programs and rare in prose."""
    letters = line.letters
    may_be = letters.signs(MATH) > 0 or letters.signs(OTHER) > 0 or line.text[0] == "$" or letters.last == OPEN
    may_be = may_be or (letters.signs(CLOSE) > 0 and (letters.last == CLOSE or letters.last == SEMICOLON))
    return (may_be or line.text.endswith("):")) and _STATEMENT(line.text) is not None


def typed_share(style: DocumentStyle, fonts: FixedFonts) -> float:
    """Of the document's lines, those in a fixed pitch."""
    if not fonts.names:
        return 0.0
    return len([line for line in style.lines if fonts.holds(line.words[-1])]) / len(style.lines)


def candidate_lines(style: DocumentStyle, fonts: FixedFonts, typed: float) -> list[TextLine]:
    """All the lines of those pages. Where most of a document is `typed`, a fixed pitch says nothing by itself."""
    found: list[TextLine] = []
    pitch_tells: bool = len(fonts.names) > 0 and typed < _TYPED_SHARE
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
