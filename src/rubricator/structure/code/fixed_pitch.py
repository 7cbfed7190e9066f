"""Which fonts give every character one width. Many do not say so by name, so their words are measured too."""

# Compiled with Cython.

import re
from typing import final

from rubricator.geometry import median
from rubricator.layout.line import TextLine
from rubricator.read.page import Style
from rubricator.read.words import Word

_NAMED_FIXED = re.compile(
    r"(?i)[ck]o?urier|mono(?!type|tonic)|consol|typewriter|code(?!c)|monl|menlo|monaco|iosevka|lettergothic"
    r"|^(?:cm|sf|ec)\w{0,2}tt|xtt"
).search
_SAMPLED_LINES, _SAMPLED_WORDS, _FEWEST_WORDS = 60, 24, 4  # of each font
_SAME_WIDTH, _MOST_WORDS = 0.02, 0.85


@final
class FixedFonts:
    """Those of one document."""

    names: set[str]
    _style: Style | None  # the last that was asked about, since most words have the style of the one before
    _is_fixed: bool

    def __init__(self, lines: list[TextLine]) -> None:
        widths: dict[str, dict[str, float]] = {}  # by font and word: that of a character, in ems
        lines_of_look: list[int] = [0] * len(lines)
        for line in lines:
            lines_of_look[line.look] += 1
            if lines_of_look[line.look] <= _SAMPLED_LINES:
                _sample(line, widths)
        self.names = {font for font, own in widths.items() if _NAMED_FIXED(font) or _are_even(list(own.values()))}
        self._style, self._is_fixed = None, False

    def holds(self, word: Word) -> bool:
        if word.style is not self._style:
            self._style, self._is_fixed = word.style, word.style.font in self.names
        return self._is_fixed

    def share_of(self, line: TextLine) -> float:
        """Of its characters."""
        fixed, total = 0, 0
        for word in line.words:
            total += len(word.text)
            if self.holds(word):
                fixed += len(word.text)
        return fixed / max(total, 1)


def _sample(line: TextLine, widths: dict[str, dict[str, float]]) -> None:
    """Digits and ideographs have one width in any font, so only Latin words count."""
    style = line.face.style
    own: dict[str, float] = widths.setdefault(style.font, {})
    if len(own) < _SAMPLED_WORDS and not line.askew:
        for word in line.words:
            if word.style is style and len(word.text) > 1 and word.text.isascii() and word.text.lower().islower():
                own[word.text] = word.width() / (word.size * len(word.text))


def _are_even(widths: list[float]) -> bool:
    if len(widths) < _FEWEST_WORDS:
        return False
    usual = median(widths)
    return len([width for width in widths if abs(width - usual) < _SAME_WIDTH * usual]) > _MOST_WORDS * len(widths)
