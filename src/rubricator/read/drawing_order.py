"""Text in the order in which a PDF draws it."""

import re
import unicodedata
from functools import cache

_RUNS = {"R": re.compile("R(?: *+R)*"), "L": re.compile("L(?: *+L)*")}
_MIRRORED = str.maketrans("()[]{}<>«»", ")(][}{><»«")


def as_drawn(text: str) -> str:
    """A PDF holds Arabic and Hebrew from left to right, as they are drawn, and a viewer turns them back."""
    directions, against = "".join(map(_direction, text)), "R"
    if 2 * directions.count("R") > sum(map(str.isalpha, text)):
        text, directions, against = _reversed(text), directions[::-1], "L"
    for run in _RUNS[against].finditer(directions):
        text = text[: run.start()] + _reversed(text[run.start() : run.end()]) + text[run.end() :]
    return text


@cache
def _direction(character: str) -> str:
    """R from right to left, L for other letters and for digits, and a space for what follows its neighbours."""
    kind = unicodedata.bidirectional(character)
    is_backward = kind in ("R", "AL") or (
        kind == "NSM" and unicodedata.name(character).startswith(("HEBREW", "ARABIC"))
    )
    return "R" if is_backward else "L" if character.isalnum() else " "


def _reversed(text: str) -> str:
    return text[::-1].translate(_MIRRORED)
