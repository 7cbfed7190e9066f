"""Text that is struck out letter by letter: by an annotation, or by a rule that ends inside a word."""

from rubricator.geometry import Rectangle
from rubricator.read.pdf.characters import STRUCK
from rubricator.read.pdf.drawn_page import DrawnPage
from rubricator.read.pdf.words import LOWEST_STRIKE, find_contacts, places_of

_LEAST_PART = 0.2  # ems


def mark_struck(page: DrawnPage, strikes: list[Rectangle]) -> None:
    """`strikes` are the boxes of strike-out annotations. Rules through whole words are left to `apply_rules`."""
    characters = page.characters
    for contact in find_contacts(page.words, page.graphics, LOWEST_STRIKE):
        word, rule, margin = contact.word, contact.rule, _LEAST_PART * contact.word.size
        if not word.askew and any(word.left + margin < end < word.right - margin for end in (rule.left, rule.right)):
            for place in places_of([word]):
                # A numerator may be a part of the word before it, and its bar is no strike.
                is_level = abs(characters.baseline(place) - word.baseline) < 1
                if is_level and rule.left < characters.loose_box(place).centre_x() < rule.right:
                    characters.mark(place, STRUCK)
    for box in strikes:
        for place in places_of([page.words[k] for k in page.word_index().heights.between(box.top, box.bottom)]):
            if box.left < characters.loose_box(place).centre_x() < box.right:
                characters.mark(place, STRUCK)
