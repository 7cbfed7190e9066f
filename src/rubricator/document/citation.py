"""Citations, from the numbers on the way down to a clause."""

import re
from collections.abc import Iterable

from rubricator.document.numerals import ATTACHMENT_WORDS, ROMAN_DIGITS, roman_value

_SUB_CLAUSE = re.compile(r"\((\w+)\)|(\w+)\)|([a-z]+|[A-Z])")


def cite(numbers: Iterable[str]) -> str | None:
    """["ARTICLE IV", "4.2", "(b)"] gives "4.2(b)", and ["Exhibit A", "3", "a"] gives "Exhibit A, 3(a)"."""
    parts: list[str] = []
    for number in filter(str.strip, numbers):
        if not parts or parts[-1].split()[0].lower() in ATTACHMENT_WORDS:
            parts.append(number)
        elif _restates(number, parts[-1]):
            parts[-1] = number
        elif number.startswith("（"):
            parts[-1] += number
        elif item := _SUB_CLAUSE.fullmatch(number):
            parts[-1] += f"({item[1] or item[2] or item[3]})"
        else:
            parts.append(number)
    return ", ".join(parts) or None


def _restates(inner: str, outer: str) -> bool:
    """Whether `inner` already holds the outer number, as "Section 4.2" holds "ARTICLE IV"."""
    inner, outer = inner.split()[-1], outer.split()[-1].removesuffix(".0")
    if set(outer.lower()) <= ROMAN_DIGITS.keys() and inner[0].isdigit():
        outer = str(roman_value(outer))
    return inner.lstrip("0").startswith((f"{outer.lstrip('0')}.", f"{outer.lstrip('0')}("))
