"""A row's terms as LaTeX. Only letters, digits and the signs of `signs.py` pass, so no text can become a command."""

# Compiled with Cython.

import re
import unicodedata
from functools import lru_cache
from typing import final

from rubricator.read.pdf.formulas.linear import gap_before, is_joined, is_spaced, is_times
from rubricator.read.pdf.formulas.signs import (
    ACCENT_COMMANDS,
    CLOSERS,
    FUNCTIONS,
    LARGE_OPERATORS,
    LATEX_OF_SIGN,
    LIMIT_NAMES,
    OPENERS,
    OPERATORS,
    RELATIONS,
)
from rubricator.read.pdf.formulas.terms import FRACTION, GLYPH, MATRIX, OVERLINE, ROOT, TALL, Term
from rubricator.read.pdf.tex_fonts import TEXT_FONT

_QUAD = 0.85  # ems
_NO_SPACE_AFTER: str = RELATIONS + OPERATORS + OPENERS
_NO_SPACE_BEFORE: str = RELATIONS + OPERATORS + CLOSERS + ",.;:"
# By a font's name, or a character's.
_ALPHABETS = {
    "mathbb": re.compile(r"(?i)^msbm|^bbm|^dsrom|double-struck"),
    "mathfrak": re.compile(r"(?i)^euf[mb]|fraktur|black-letter"),
    "mathcal": re.compile(r"(?i)^cmb?sy|mathsymbols|^[tp]xsys?$|^eus[mb]|^rsfs|\bscript (?:capital|small)"),
}
_HAS_FALSE_LETTERS = re.compile(r"(?i)^$|^msam|extra|dings|^wasy|^stmary|^[tp]xsy[ac]|mathone|mathtwo").search
# Signs that TeX builds from several glyphs, and tidier spellings.
_COMPOSED = {
    r"- \to": r"\longrightarrow",
    r"= \Rightarrow": r"\Longrightarrow",
    r"\Leftarrow \Rightarrow": r"\Longleftrightarrow",
    r"\cdot \cdot \cdot ": r"\cdots ",
    ". . .": r"\ldots",
    ": =": ":=",
}
_IN_PIECES = re.compile("|".join([re.escape(pieces) + r"(?![a-z])" * pieces[-1].isalpha() for pieces in _COMPOSED]))


def latex_of(terms: list[Term]) -> str | None:
    """None if any glyph is unknown."""
    writer = _Writer()
    latex = writer.row(terms)
    return _IN_PIECES.sub(_composed, latex) if writer.is_sure else None


def _composed(pieces: re.Match[str]) -> str:
    return _COMPOSED[pieces[0]]


@final
class _Writer:
    is_sure: bool

    def __init__(self) -> None:
        self.is_sure = True

    def row(self, terms: list[Term]) -> str:
        parts: list[str] = []
        paired, k = _tall_pairs(terms), 0
        while k < len(terms):
            if k > 0 and gap_before(terms, k) > _QUAD and not is_joined(terms, k):
                parts.append(r"\quad")
            end = k + 1
            if _is_text(terms[k]):
                end = _text_end(terms, k)
                body = _text(terms, k, end)
            elif terms[k].is_one_of("0123456789"):
                end = _number_end(terms, k)
                body = "".join([term.text for term in terms[k:end]]).replace(",", "{,}")
            elif terms[k].text == "′" and terms[0].text != "′":
                body = LATEX_OF_SIGN["'"]  # it is raised by its design, and not as a script
            elif is_times(terms, k):
                body = r"\times"
            else:
                body = self._body(terms[k])
                if k in paired:
                    body = (r"\left" if terms[k].is_one_of(OPENERS) else r"\right") + body
            parts.append(self._adorned(body, terms[end - 1]))
            k = end
        return " ".join(parts)

    def _adorned(self, body: str, term: Term) -> str:
        if term.accent:
            body = f"\\{ACCENT_COMMANDS[term.accent]}{{{body}}}"
        if term.has_scripts() and body.startswith("{}^"):
            body = f"{{{body}}}"
        if term.has_limits and not (term.is_one_of(LARGE_OPERATORS) or term.text in LIMIT_NAMES):
            body = f"\\underset{{{self.row(term.lower)}}}{{{body}}}" if term.lower else body
            return f"\\overset{{{self.row(term.upper)}}}{{{body}}}" if term.upper else body
        if term.lower:
            body += f"_{{{self.row(term.lower)}}}"
        if term.upper:
            body += f"^{{{self.row(term.upper)}}}"
        return body

    def _body(self, term: Term) -> str:
        if term.kind == FRACTION:
            return f"\\frac{{{self.row(term.first)}}}{{{self.row(term.second)}}}"
        if term.kind == ROOT:
            index = self.row(term.second)
            self.is_sure = self.is_sure and "]" not in index
            return (f"\\sqrt[{index}]" if index else r"\sqrt") + f"{{{self.row(term.first)}}}"
        if term.kind == OVERLINE:
            return f"\\overline{{{self.row(term.first)}}}"
        if term.kind == MATRIX:
            return self._matrix(term)
        style = term.word.style
        spelled: str | None = _spelled(term.text, style.font, style.bold, style.italic)
        self.is_sure = self.is_sure and spelled is not None
        return spelled or ""

    def _matrix(self, term: Term) -> str:
        body = self.row(term.first[0].first)
        for cell in term.first[1:]:
            body += (" & " if cell.text == "," else r" \\ ") + self.row(cell.first)
        if len(term.text) == 1:
            return rf"\begin{{cases}} {body} \end{{cases}}"
        opener, closer = LATEX_OF_SIGN[term.text[:1]], LATEX_OF_SIGN[term.text[1:]]
        return rf"\left{opener} \begin{{matrix}} {body} \end{{matrix}} \right{closer}"


@lru_cache(maxsize=4096)
def _spelled(text: str, font: str, is_bold: bool, is_italic: bool) -> str | None:
    """A glyph or a short name."""
    if not text:
        return "{}"
    if text in FUNCTIONS:
        return "\\" + text
    if text in LIMIT_NAMES:
        return rf"\operatorname*{{{text}}}"
    if not font or (_HAS_FALSE_LETTERS(font) and text.isascii()):
        return None
    name = font
    if len(text) == 1 and text not in LATEX_OF_SIGN and (0x2100 <= ord(text) < 0x2150 or ord(text) >= 0x1D400):
        name, text = unicodedata.name(text, ""), _plain_letter(text)
        is_bold, is_italic = "BOLD" in name, "ITALIC" in name
    if len(parts := unicodedata.normalize("NFD", text)) == 2 and parts[0].isascii() and parts[1] in ACCENT_COMMANDS:
        return f"\\{ACCENT_COMMANDS[parts[1]]}{{{parts[0]}}}"
    if not (text.isascii() and text.isalnum()):
        sign = LATEX_OF_SIGN.get(text)
        return rf"\boldsymbol{{{sign}}}" if sign and is_bold and text.isalpha() else sign
    for command, pattern in _ALPHABETS.items():
        if pattern.search(name):
            return f"\\{command}{{{text}}}"
    return f"\\{'boldsymbol' if is_italic else 'mathbf'}{{{text}}}" if is_bold else text


def _plain_letter(letter: str) -> str:
    """One step of Unicode's decomposition, since a second would turn ϵ into ε."""
    codes = unicodedata.decomposition(letter).split()
    return chr(int(codes[1], 16)) if len(codes) == 2 and codes[0] == "<font>" else letter


def _is_text(term: Term) -> bool:
    """A word. A few letters in italics or in bold are variables."""
    if term.kind != GLYPH or not term.text.isalpha() or term.text in FUNCTIONS or term.text in LIMIT_NAMES:
        return False
    if len(term.text) == 1:
        return 0x2E80 <= ord(term.text) < 0xD800
    style = term.word.style
    is_variables = term.text.isascii() and len(term.text) < (4 if style.italic else 3 if style.bold else 0)
    return style.font != "" and not is_variables


def _text_end(terms: list[Term], first: int) -> int:
    """Words go on as one text, with the hyphens, apostrophes and short words between them."""
    end, k = first + 1, first + 1
    while k < len(terms) and not (terms[k - 1].has_scripts() or terms[k - 1].accent or terms[k].accent):
        term = terms[k]
        is_in_word = term.is_one_of("-'’") and not is_spaced(terms, k)
        is_letters = term.kind == GLYPH and term.family == TEXT_FONT and term.text.isascii() and term.text.isalpha()
        is_alike = is_letters and term.word.style is terms[first].word.style and term.text not in FUNCTIONS
        if gap_before(terms, k) > _QUAD or is_times(terms, k) or not (is_in_word or is_alike or _is_text(term)):
            break
        k += 1
        if not is_in_word and (len(term.text) > 1 or not is_spaced(terms, k - 1)):
            end = k
    return end


def _text(terms: list[Term], first: int, end: int) -> str:
    """LaTeX drops the spaces around a text, so they go inside it."""
    text = terms[first].text
    for k in range(first + 1, end):
        text += " " + terms[k].text if is_spaced(terms, k) else terms[k].text
    if _needs_space(terms, first, first - 1, _NO_SPACE_AFTER):
        text = " " + text
    if not terms[end - 1].has_scripts() and _needs_space(terms, end, end, _NO_SPACE_BEFORE):
        text += " "
    return f"\\text{{{text}}}"


def _needs_space(terms: list[Term], k: int, neighbour: int, signs: str) -> bool:
    if not 0 < k < len(terms) or terms[neighbour].is_one_of(signs) or is_times(terms, neighbour):
        return False
    return is_spaced(terms, k) and gap_before(terms, k) <= _QUAD


def _number_end(terms: list[Term], first: int) -> int:
    end = first + 1
    while end < len(terms) and not terms[end - 1].has_scripts() and not is_spaced(terms, end):
        is_inner = end + 1 < len(terms) and terms[end + 1].is_one_of("0123456789") and gap_before(terms, end + 1) < 0.1
        if not (terms[end].is_one_of("0123456789") or (is_inner and terms[end].is_one_of(".,"))):
            break
        end += 1
    return end


def _tall_pairs(terms: list[Term]) -> set[int]:
    """The places of the brackets that are tall, or hold something tall, and have their partner in this row."""
    paired: set[int] = set()
    opened: list[int] = []
    last_tall = -1
    for k in range(len(terms)):
        term = terms[k]
        if term.kind == TALL or term.kind == FRACTION:
            last_tall = k
        if term.is_one_of(OPENERS):
            opened.append(k)
        elif opened and term.is_one_of(CLOSERS):
            opener = opened.pop()
            if last_tall >= opener and not (terms[opener].has_scripts() or terms[opener].accent or term.accent):
                paired.update((opener, k))
    return paired
