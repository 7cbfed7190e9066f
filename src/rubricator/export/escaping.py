"""Keeping document text as text in Markdown, with as few marks as CommonMark, GitHub's flavour and maths allow."""

# Compiled with Cython.

import re
from collections.abc import Iterator

_SIGNS: list[str] = list("_[]&*<`~\\")
# The opening class lets the search skip ordinary text quickly.
_INLINE_SYNTAX = re.compile(
    r"""[\\`*<~&_\[\]] (?:
        (?<=[\\`*<~])
      | (?<=&) (?=\#?\w+;)                                # an entity
      | (?<=_) _++                                        # a blank to fill in
      | (?<=_) (?: (?<![^\W_]_) | (?![^\W_]) )            # an underscore that is not inside a word
      | (?<=\]) [(:] | (?<=\[) \^                         # what makes a link or footnote of brackets
    )""",
    re.VERBOSE,
)
# Some renderers link a bare name such as "example.com", if it ends in a country's code or one of these.
_ENDING = "(?i:[a-z][a-z]|aero|asia|biz|com|coop|edu|gov|info|museum|name|net|org|pro|shop|web|xxx|рф|xn--[a-z0-9-]+)"
_DOMAIN_DOT = re.compile(rf"\.(?<=\S\.)(?={_ENDING}(?![^\W_]))")
_DOMAIN_OR_WWW = re.compile(rf"\.(?:(?<=[wW]{{3}}\.)|(?=\w\w){_ENDING}(?![^\W_]))").match
_BLOCK_SYNTAX = re.compile(r"\d{1,9}(?=[.)](?: |$))|(?=[#>+=|:-]|\[[ xX]\](?!\())").match
_ADDRESS_SIGN = re.compile(r"(?i)://|www\.|(?://|(?<=\S)@)(?=\S{0,255}\.\w|localhost)")
# Not the signs that would end a code span or a table's cell, or need an escape. Not CJK either, which has no spaces.
_ADDRESS = re.compile(r"[0-9A-Za-z!#%&'()*+,./:;=?@_~\u00c0-\u052f-]+")
_OPENING, _CLOSING = "('*,;!?", ".,;:!?')*"
_PAIRED_BRACKETS = re.compile(r"[^\[\]]*+(?:\[[^\[\]]*+\][^\[\]]*+)*+").fullmatch


def escape(text: str) -> str:
    r"""Brackets stay bare, since `\[1\]` is LaTeX's display maths, and the character after them is escaped instead."""
    # Looking for each sign alone is several times as fast as the pattern.
    for sign in _SIGNS:
        if sign in text:
            return _INLINE_SYNTAX.sub(_with_backslash, text)
    return text


def _with_backslash(match: re.Match[str]) -> str:
    found = match[0]
    return "\\_" * len(found) if found[0] == "_" else f"{found[:-1]}\\{found[-1]}"


def may_link(text: str) -> bool:
    """A quick test that most text fails."""
    if "@" in text or ("/" in text and "//" in text):
        return True
    dot: int = text.find(".")
    while dot >= 0:
        goes_on = dot + 1 < len(text) and text[dot + 1].isalpha()
        if (goes_on or text[dot - 1] in "wW") and _DOMAIN_OR_WWW(text, dot):
            return True
        dot = text.find(".", dot + 1)
    return False


def addresses(text: str) -> Iterator[tuple[int, int]]:
    """The ranges of web and e-mail addresses. No backslash keeps every renderer from linking them; a code span does."""
    signs = _ADDRESS_SIGN.finditer(text)
    sign = next(signs, None)
    for word in _ADDRESS.finditer(text) if sign else ():
        start = word.end() - len(word[0].lstrip(_OPENING))
        end = word.start() + len(word[0].rstrip(_CLOSING))
        if sign and sign.start() < word.end():
            while sign and sign.start() < word.end():
                end, sign = max(end, sign.end()), next(signs, None)
            yield start, end


def domain_dots(text: str) -> list[int]:
    """Where a backslash keeps a bare name from becoming a link."""
    return [dot.start() for dot in _DOMAIN_DOT.finditer(text)]


def as_link_text(markdown: str) -> str:
    """A bracket without its partner would end the link."""
    return markdown if _PAIRED_BRACKETS(markdown) else markdown.replace("[", "\\[").replace("]", "\\]")


def without_maths(markdown: str) -> str:
    """It takes two dollar signs in one block to make a formula."""
    return markdown.replace("$", "\\$") if "$" in markdown and markdown.count("$") > 1 else markdown


def as_paragraph(markdown: str, indent: str) -> str:
    """No line may open a list, heading, quotation, table or tick box."""
    if "\n" in markdown:
        return f"  \n{indent}".join([as_paragraph(line, indent) for line in markdown.split("\n")])
    if markdown and markdown[0].isalpha():
        return markdown
    return f"{match[0]}\\{markdown[match.end() :]}" if (match := _BLOCK_SYNTAX(markdown)) else markdown
