"""A style as the structure stages compare it: close colours are one, and a link's underline is no emphasis."""

# Compiled with Cython.

import re
import zlib
from dataclasses import dataclass
from functools import lru_cache
from typing import final

from rubricator.read.page import Style

_MATH_FONT = re.compile(r"(?i)math|symbol|^(?:cm|lm|r?tx|px|mt)(?:mi|sy|ex)|^ms[ab]m|^eu[fsr]|mt-?extra").search
_FIXED_FONT = re.compile(r"(?i)cour|mono(?!type)|consol|typewriter|^(?:cm|sf|ec)tt").search
_COLOR_BITS = 0xC0C0C0  # four levels of each of red, green and blue


@final
@dataclass(slots=True, eq=False)
class Face:
    style: Style
    size: float
    font: int  # equal for equal names
    color: int
    bold: bool
    italic: bool
    underline: bool
    is_math: bool
    is_fixed_pitch: bool

    def emphasis(self) -> int:
        """0 for plain text, and another number for each mix of bold, italic and underline."""
        return 1 * self.bold + 2 * self.italic + 4 * self.underline

    def is_like(self, other: "Face") -> bool:
        """In all but size."""
        return self.font == other.font and self.color == other.color and self.emphasis() == other.emphasis()

    def equals(self, other: "Face") -> bool:
        return self.size == other.size and self.is_like(other)


@lru_cache(maxsize=4096)
def face_of(style: Style) -> Face:
    font, color = zlib.crc32(style.font.encode(errors="replace")), int(style.color[1:], 16) & _COLOR_BITS
    families = bool(_MATH_FONT(style.font)), bool(_FIXED_FONT(style.font))
    return Face(style, style.size, font, color, style.bold, style.italic, style.underline and not style.link, *families)


NO_FACE = face_of(Style("", 1.0))
