"""What the text of a piece shows: that it is a value, a bullet, a typed rule, or a sentence that is not over.

A look at the characters settles most texts. The patterns for the rest are compiled when they are first needed.
"""

# Compiled with Cython.

import re
from functools import cache

from rubricator.document.bullets import BULLET

_VALUE = r"(?:[^\w]|US\$|[a-z] )*\d[\d\W]*(?:[a-zA-Z]{1,2}\b[\d\W]*)?|[-–—−.…*†‡#]{1,3}|\(?(?i:n\.?/?a|x|n\.?s)\.?\)?"
_YEAR_OR_UNIT = (
    r"\W*(?:\d\d?[./-]){0,2}(?:19|20)\d\d(?: ?(?:[-–/]|to|vs?\.?) ?\d{2,4})?\W*(?:\(?\w\)?)?"
    r"|\(\d\d?\)|[%$€£#]|\W*000s?\W*"  # the number of a column, or its unit
)
_UNIT = r"\(?(?:[A-Z]{0,3} ?[$€£¥₹%]|[A-Z]{3}|Rs\.?)? ?(?:\W?000s?|[mMkK]|[mb]n|[mb]illions?)?\)?"
_LEADER = r"(?: ?[.·]){4,}$|(?: ?…){2,}[. ]*$"
_BETWEEN_AMOUNTS = r"[\d)%—] (?=[$€£¥₹])|\d[,.]\d+%? (?=[-−]?\d+[,.]\d)|\d\) (?=\(?\d)"
_DOTS: str = ".·…"
_STROKES: str = "-=_─━═—"
_LINKING_WORDS = frozenset("a an and or of the to for in on by with from per at as".split())
_compiled = cache(re.compile)


def is_value(text: str) -> bool:
    """Whether a text is a number, or a sign that stands for one."""
    if _has_letters_in_a_row(text, 3):
        return False
    has_digit, has_letter = False, False
    for character in text:
        if character.isdecimal():
            has_digit = True
        elif character.isalnum() or character == "_":
            has_letter = True
    return (has_digit and not has_letter) or _compiled(_VALUE).fullmatch(text) is not None


def is_year_or_unit(text: str) -> bool:
    return _compiled(_YEAR_OR_UNIT).fullmatch(text) is not None


def is_unit(text: str) -> bool:
    """Whether a text is one such as "$'000" or "(%)"."""
    return len(text) < 14 and _compiled(_UNIT).fullmatch(text) is not None


def _has_letters_in_a_row(text: str, count: int) -> bool:
    letters = 0
    for character in text:
        letters = letters + 1 if character.isalnum() and not character.isdecimal() else 0
        if letters == count:
            return True
    return False


def cell_starts(text: str) -> list[int]:
    """The offsets at which a cell starts however narrow the space: around leading dots, and between two amounts."""
    starts = _around_leaders(text)
    if starts or _has_letters_in_a_row(text, 2):
        return starts
    return [match.end() for match in _compiled(_BETWEEN_AMOUNTS).finditer(text)]


def _around_leaders(text: str) -> list[int]:
    """Where each row of four dots or two ellipses starts, and where the text after it does."""
    offsets: list[int] = []
    start, dots = 0, 0
    for k in range(len(text) + 1):
        if k < len(text) and text[k] in ".·…":
            start = start if dots > 0 else k
            dots += 2 if text[k] == "…" else 1
        elif k == len(text) or text[k] != " ":
            if dots >= 4:
                offsets += [start, k]
            dots = 0
    return offsets


def is_leader(text: str) -> bool:
    """Whether a text is only leading dots. Two or three dots may stand for a missing value."""
    return len(text) > 3 and text[0] in _DOTS and not text.strip(_DOTS + " ")


def leader_length(text: str) -> int:
    """The length of the leading dots that follow a label."""
    if text[-1] not in _DOTS:
        return 0
    # A search from the start would try the pattern at every letter.
    match = _compiled(_LEADER).search(text, len(text.rstrip(_DOTS + " ")))
    return len(match[0]) if match and match.start() > 0 else 0


def is_currency_sign(character: str) -> bool:
    return character in "$€£¥₹"


def is_sign(text: str) -> bool:
    """Whether a text is only a currency, a per cent sign or a bracket, which belongs to a number beside it."""
    return len(text) < 4 and (text[-1] in "$€£¥₹%)(" and not text[0].isdigit())


def is_marker(text: str) -> bool:
    """Whether a text looks like a bullet, or the number of an item."""
    if len(text) == 1:
        return not text.isalnum()
    return 1 < len(text) < 6 and text[-1] in ".)" and text[-2].isalnum()


def is_bullet(text: str) -> bool:
    return len(text) == 1 and ord(text[0]) > 127 and _compiled(BULLET).fullmatch(text) is not None


def is_typed_rule(text: str) -> bool:
    return len(text) > 2 and text[0] in _STROKES and " " not in text[:3] and not text.strip(_STROKES + " ")


def is_unfinished(text: str) -> bool:
    """Whether a text ends in a comma, a hyphen, a word such as "of", or the like."""
    if text[-1] in ",/&(":
        return True
    if text[-1] in "-‐":
        return len(text) > 1 and text[-2].isalnum()
    start = len(text)
    while start > 0 and text[start - 1].isalnum():
        start -= 1
    return text[-1].islower() and text[start:] in _LINKING_WORDS
