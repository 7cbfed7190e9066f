"""The numbers that stand by themselves on a page, as a chart's ticks and values do."""

# Compiled with Cython.

import re
from dataclasses import dataclass
from typing import final

from rubricator.geometry import Rectangle
from rubricator.layout.runs import Run, box_of

_LONGEST = 16
_NUMBER = re.compile(r"[^\w.]{0,3}(\d[\d.,]*|\.\d+)[^\W\d]{0,3}\W{0,2}").fullmatch
_THOUSANDS = re.compile(r"[.,](?=\d{3}(?!\d))")


@final
@dataclass(slots=True, eq=False)
class Number(Rectangle):
    text: str
    size: float


def find_numbers(runs: list[Run]) -> list[Number]:
    """As they are drawn. Ticks may stand so close that they are one run."""
    numbers: list[Number] = []
    for run in runs:
        words = run.words
        if len(words) <= 2:
            text = words[0].text if len(words) == 1 else words[0].text + words[1].text
            if is_numeric(text):
                box = box_of(run)
                numbers.append(Number(box.left, box.top, box.right, box.bottom, text, run.size))
        elif is_numeric(words[0].text) and all([is_numeric(word.text) for word in words]):
            numbers += [Number(word.left, word.top, word.right, word.bottom, word.text, word.size) for word in words]
    return numbers


def is_numeric(text: str) -> bool:
    """Digits, with any signs and a short unit."""
    if len(text) > _LONGEST:
        return False
    digits, letters = 0, 0
    for character in text:
        if character.isdigit():
            digits += 1
        elif character.isalpha():
            letters += 1
    return digits > 0 and letters <= 2


def value_of(number: Number) -> float:
    """Enough to tell equal steps: a mark before three digits is passed over, decimal or not. NaN if there is none."""
    match = _NUMBER(number.text)
    digits: str = _THOUSANDS.sub("", match[1]).replace(",", ".") if match else ""
    if not digits or digits.count(".") > 1:
        return float("nan")
    return -float(digits) if number.text.lstrip("$€£")[0] in "-−–(" else float(digits)
