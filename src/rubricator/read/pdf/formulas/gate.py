"""A quick look at whether a page may hold a formula, so that other pages pay nothing for them."""

# Compiled with Cython.

from rubricator.read.page import HORIZONTAL
from rubricator.read.pdf.characters import Characters
from rubricator.read.pdf.tex_fonts import TEXT_FONT, font_family
from rubricator.read.words import Graphic

# Signs, and the words that announce a fraction. A page's characters have no spaces.
_CUES = ("=", "×", "≈", "∑", "∫", "√", "ormula", "raction", "uotient", "ratio:", "edasfollows:")
_SHORT_BAR = 20.0  # points: that of a number's fraction


def may_hold_formula(characters: Characters, graphics: list[Graphic]) -> bool:
    for font in characters.fonts:
        if font_family(font.name) != TEXT_FONT:
            return True
    for graphic in graphics:
        if graphic.kind == HORIZONTAL and graphic.width() < _SHORT_BAR:
            return True
    return any(map(characters.text.__contains__, _CUES))
