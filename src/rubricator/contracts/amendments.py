"""The text that an amendment puts into another agreement, where numbers are that agreement's."""

from collections.abc import Iterator

from rubricator.document.clauses import ClauseIndex, Place
from rubricator.document.patterns import lazy_pattern

AMENDS = lazy_pattern(
    r" (?:is|are|be) (?:hereby |further ){0,2}(?:amended|deleted|replaced|added|revised|inserted|restated)\b"
)
_OPENS_NEW_TEXT = lazy_pattern(r":$|(?<!the )(?<![\w(])[“\"]")  # not a definition: (the "Restated Lease")


def new_text_starts(index: ClauseIndex) -> Iterator[Place | None]:
    """For each block, where the new text that it holds began: after "is amended to read:", until that clause ends."""
    start, end = None, 0
    for position, block in enumerate(index.blocks):
        if (verb := AMENDS.search(block.text)) and (opening := _OPENS_NEW_TEXT.search(block.text, verb.end())):
            start = Place(position, opening.start())
            end = max(end, index.ends[next(index.chain(position), position)])
        yield start if position < end else None
