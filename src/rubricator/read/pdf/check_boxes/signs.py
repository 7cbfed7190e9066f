"""Whether a page may have check boxes. The code that reads them is loaded only then."""

import re

from rubricator.read.pdf.characters import Characters
from rubricator.read.pdf.check_boxes.squares import find_squares
from rubricator.read.pdf.drawn_page import DrawnPage
from rubricator.read.pdf.fonts import is_dingbats
from rubricator.read.words import Graphic, Word

_HAS_SIGN = re.compile("[☐-☒⌧⊠□▢◻❏-❒⬜⮽◉⦿\ue000-\uf8ff\ufffd\U0001f518-\U0001f78f]").search


def with_check_boxes(
    page: DrawnPage, characters: Characters, words: list[Word], graphics: list[Graphic]
) -> tuple[list[Word], list[Graphic]]:
    """`words` are cut from `characters`."""
    squares = find_squares(page.graphics)
    has_signs = not characters.text.isascii() and _HAS_SIGN(characters.text)
    if squares or has_signs or page.loaded.annotations.buttons or any(is_dingbats(f.name) for f in characters.fonts):
        from rubricator.read.pdf.check_boxes.spelling import spell_boxes

        return spell_boxes(page, characters, words, graphics, squares)
    return words, graphics
