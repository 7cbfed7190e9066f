"""The printed table of contents, entry by entry against the body."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, partial

from msgspec import Struct

from rubricator.document import FURNITURE, ContentsLink
from rubricator.document.clause_numbers import Number, opening_attachment, read_number
from rubricator.document.clauses import ClauseIndex
from rubricator.document.exhibits import MAIN_BODY
from rubricator.document.numbering import read_marker
from rubricator.document.patterns import lazy_pattern

_PAGE = lazy_pattern(r"[ .](\d{1,3}|[ivx]{1,4}|[A-Z]-\d{1,2})$")
_NOT_LETTERS = lazy_pattern(r"[\W_]+")
_OPENING = 250  # characters


class Entry(Struct, frozen=True, gc=False):
    """An entry as printed, with the positions of the block that has its number and of the one that has its caption."""

    position: int
    label: str
    number: Number | None
    caption: str
    page: str | None
    by_number: int | None
    by_caption: int | None

    @property
    def heading(self) -> int | None:
        return self.by_number if self.by_caption is None else self.by_caption


def link_contents(index: ClauseIndex) -> tuple[ContentsLink, ...]:
    return tuple(
        ContentsLink(index.blocks[entry.position].id, index.blocks[entry.heading].id)
        for entry in read_entries(index)
        if entry.heading is not None
    )


def read_entries(index: ClauseIndex) -> Iterator[Entry]:
    positions = [position for position, block in enumerate(index.blocks) if block.role == "contents_entry"]
    headings = cache(partial(_by_caption, index))
    outer = None
    for position in positions:
        label, number, caption = split_number(index.blocks[position].text)
        page = _PAGE.search(caption, max(len(caption) - 6, 0))
        caption = caption[: page.start() if page else None].rstrip(" ._…")
        by_number = _numbered(index, number, position, outer) if number else None
        if number and by_number is not None and (number.word == "article" or number.is_attachment or outer is None):
            outer = by_number
        if by_number is not None and _opens_with(index, by_number, caption):
            by_caption: int | None = by_number
        else:
            # A caption that several headings share says nothing against the number.
            rivals = headings().get(squeezed(caption), []) if caption else []
            by_caption = rivals[0] if len(rivals) == 1 or (rivals and not number) else None
        yield Entry(position, label, number, caption, page[1] if page else None, by_number, by_caption)


def _by_caption(index: ClauseIndex) -> dict[str, list[int]]:
    headings: dict[str, list[int]] = defaultdict(list)
    for position, block in enumerate(index.blocks):
        if block.role in ("heading", "title"):
            headings[squeezed(split_number(block.text)[2])].append(position)
    return headings


def _opens_with(index: ClauseIndex, position: int, caption: str) -> bool:
    block = index.blocks[position]
    is_verbatim = block.role not in FURNITURE and caption.lower() in block.text[:_OPENING].lower()
    return is_verbatim or squeezed(caption) in opening_words(index, position)


def _numbered(index: ClauseIndex, number: Number, position: int, outer: int | None) -> int | None:
    if number.is_attachment:
        return index.attachments.find(number)
    child = index.child(outer, number.parts[0]) if outer is not None and len(number.parts) == 1 else None
    if child is not None and number.word != "article" and index.numbers[child].word == number.word:
        return child
    scope = outer if outer in index.attachments.names and outer is not None else index.attachments.scope(position)
    place = index.locate(number, scope) or index.locate(number, MAIN_BODY)
    return place.position if place else None


def split_number(text: str) -> tuple[str, Number | None, str]:
    """The opening number as printed and as read, and the rest of the text."""
    if opening := opening_attachment(text):
        return text[: opening[1]], opening[0], text[opening[1] :].lstrip("\"”' -–—:.")
    if (marker := read_marker(text)) and marker.number:
        return marker.number, read_number(marker.number), text[marker.end :]
    return "", None, text


def opening_words(index: ClauseIndex, position: int) -> str:
    """The start of a clause, squeezed: its caption may be split over blocks, or not set apart at all."""
    blocks = index.blocks[position : position + 4]
    return squeezed("".join(block.text[:_OPENING] for block in blocks if block.role not in FURNITURE)[:300])


def squeezed(text: str) -> str:
    text = text.lower().replace("&", "and").replace(" ", "").replace(".", "")  # quicker than the pattern
    return text if text.isalnum() else _NOT_LETTERS.sub("", text)
