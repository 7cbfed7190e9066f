"""A formula's LaTeX, where an output may show it in place of the formula's text."""

import re

from rubricator.document import Block
from rubricator.export.escaping import may_link

_TOKEN = re.compile(r"\\[A-Za-z]+|\\.?|[{}$%`]")
# Signs that would end the formula, and commands that link, load or redefine.
_UNSAFE = re.compile(
    r"[$%]|\\?`|\\[()\[\]]?|\\(?:href|url|include\w*|input|html\w*|class|cssId|style|require|unicode|csname|catcode"
    r"|[egx]?def|(?:future)?let|(?:re)?new\w*(?:command|environment)|providecommand|write|read|open\w+)"
).fullmatch
# What opens HTML, a link or an entity where maths is not rendered. A space after it means nothing to LaTeX.
_OPENS_MARKUP = re.compile(r"<(?=\S)|\](?=[(\[])|\[(?=\^)|&(?=#?\w+;)")
_SIGNS = {"=": "=", "+": "+", "-": "−", r"\times": "×", r"\div": "÷"}
_WORDS, _SIGN = r"\\text\{([^{}]*)\}", r"([=+-]|\\(?:times|div)(?![A-Za-z]))"
_PHRASE = re.compile(rf"(?<![\\^_])(?<![\^_] ){_WORDS}(?: ?{_SIGN} ?{_WORDS})*(?: ?=)?")
_WORDS_OR_SIGN = re.compile(f"{_WORDS}|{_SIGN}")


def usable_latex(block: Block) -> str | None:
    """On one line. None where some of the formula is struck out, which the LaTeX would not show."""
    if block.role != "formula" or not block.latex or any(span.struck for span in block.spans):
        return None
    latex = " ".join(block.latex.split())
    return latex if latex and _is_contained(latex) else None


def as_display_maths(block: Block) -> str | None:
    """For Markdown. Whether or not a renderer knows maths, it makes no link, image or HTML."""
    latex = usable_latex(block)
    if not latex or may_link(latex):
        return None
    spaced = _OPENS_MARKUP.sub(r"\g<0> ", _PHRASE.sub(_as_one_text, latex))
    return f"$${spaced} $$" if spaced.endswith(("$", "\\")) else f"$${spaced}$$"


def _as_one_text(phrase: re.Match[str]) -> str:
    """Words and the signs between them, such as "Price × Rate", stay a phrase that a search finds."""
    parts = _WORDS_OR_SIGN.findall(phrase[0])
    return r"\text{" + "".join(f" {_SIGNS[sign]} " if sign else words for words, sign in parts) + "}"


def _is_contained(latex: str) -> bool:
    depth = 0
    for token in _TOKEN.findall(latex):
        depth += (token == "{") - (token == "}")
        if depth < 0 or _UNSAFE(token):
            return False
    return depth == 0
