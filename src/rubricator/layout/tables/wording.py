"""What the text of a piece shows: that it is a value, a bullet, a typed rule, or a sentence that is not over.

A look at the characters settles most texts. The patterns for the rest are compiled when they are first needed.
"""

# Compiled with Cython.

import re

from rubricator.document.bullets import BULLET

_VALUE = r"(?:[^\w]|US\$|[a-z] )*\d[\d\W]*(?:[a-zA-Z]{1,2}\b[\d\W]*)?|[-–—−.…*†‡#]{1,3}|\(?(?i:n\.?/?a|x|n\.?s)\.?\)?"
_YEAR_OR_UNIT = (
    r"\W*(?:\d\d?[./-]){0,2}(?:19|20)\d\d(?: ?(?:[-–/]|to|vs?\.?) ?\d{2,4})?\W*(?:\(?\w\)?)?"
    r"|\(\d\d?\)|[%$€£#]|\W*000s?\W*"  # the number of a column, or its unit
)
_LEADER = r"(?: ?[.·]){4,}$|(?: ?…){2,}[. ]*$"
_AROUND_LEADER = (
    r"(?:[.·] ?[.·] ?[.·] ?[.·]|… ?…) ?(?=[^.·… ])|(?<![.·…]) (?=[.·] ?[.·] ?[.·] ?[.·]|… ?…)|(?<=[^.·… ])(?=\.{4})"
)
_BETWEEN_AMOUNTS = r"[\d)%—] (?=[$€£¥₹])|\d[,.]\d+%? (?=[-−]?\d+[,.]\d)|\d\) (?=\(?\d)"
_DOTS: str = ".·…"
_STROKES: str = "-=_─━═—"
_LINKING_WORDS = frozenset("a an and or of the to for in on by with from per at as".split())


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
    return (has_digit and not has_letter) or re.fullmatch(_VALUE, text) is not None


def is_year_or_unit(text: str) -> bool:
    return re.fullmatch(_YEAR_OR_UNIT, text) is not None


def _has_letters_in_a_row(text: str, count: int) -> bool:
    letters = 0
    for character in text:
        letters = letters + 1 if character.isalnum() and not character.isdecimal() else 0
        if letters == count:
            return True
    return False


def _has_two_dots(text: str) -> bool:
    """Whether two dots follow each other, with at most a space between them."""
    after_dot = False
    for character in text:
        if character in ".·…":
            if after_dot:
                return True
            after_dot = True
        elif character != " ":
            after_dot = False
    return False


def cell_starts(text: str) -> list[int]:
    """The offsets at which a cell starts however narrow the space: around leading dots, and between two amounts."""
    if _has_two_dots(text) and (starts := [match.end() for match in re.finditer(_AROUND_LEADER, text)]):
        return starts
    if " " not in text or _has_letters_in_a_row(text, 2):
        return []
    return [match.end() for match in re.finditer(_BETWEEN_AMOUNTS, text)]


def is_leader(text: str) -> bool:
    """Whether a text is only leading dots. Two or three dots may stand for a missing value."""
    return len(text) > 3 and text[0] in _DOTS and not text.strip(_DOTS + " ")


def leader_length(text: str) -> int:
    """The length of the leading dots that follow a label."""
    if text[-1] not in _DOTS or not _has_two_dots(text):
        return 0
    # A search from the start would try the pattern at every letter.
    start = len(text.rstrip(_DOTS + " "))
    match = re.search(_LEADER, text[start:])
    return len(match[0]) if match and start + match.start() else 0


def is_currency_sign(character: str) -> bool:
    return character in "$€£¥₹"


def is_bullet(character: str) -> bool:
    return not character.isascii() and re.fullmatch(BULLET, character) is not None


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
