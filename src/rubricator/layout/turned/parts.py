"""A page with turned text, as parts in which a table's text is upright."""

from rubricator.layout.line import StandIn
from rubricator.layout.turned.headers import with_level_headers
from rubricator.layout.turned.sideways import around_sideways, count_turned, has_passage, turned_page
from rubricator.read.words import PageWords

_FEWEST_WORDS = 8


def upright_parts(content: PageWords) -> list[tuple[PageWords, list[StandIn]]]:
    """In reading order."""
    parts = _parts(content)
    for part in parts:
        # Their boxes hold only in the frame that they were read in.
        part.formulas = content.formulas if part.turns == content.turns else []
    return [with_level_headers(part) for part in parts]


def _parts(content: PageWords) -> list[PageWords]:
    # A table or its headers may have more letters than the page's upright text, and so have turned its frame.
    if content.turns % 2 and count_turned(content, content.turns) >= _FEWEST_WORDS:
        shown = turned_page(content, content.turns)
        levelled, _ = with_level_headers(shown)
        if 2 * sum(word.askew for word in levelled.words) < len(shown.bearings):
            return [shown]
        if has_passage(shown):
            return around_sideways(shown, -content.turns % 4, is_main_text=True)
    turns = max((1, 3), key=lambda turns: count_turned(content, turns))
    return around_sideways(content, turns) if count_turned(content, turns) >= _FEWEST_WORDS else [content]
