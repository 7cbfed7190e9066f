"""How much one file or page may hold. Each limit lies far above any real document's needs."""

from bisect import bisect_left

from rubricator.read.words import Graphic, Word

MOST_TEXT = 50_000_000  # characters in a text file
# On one PDF page. An object is a path, an image or a stretch of text.
MOST_CHARACTERS, MOST_OBJECTS, MOST_ANNOTATIONS = 1_000_000, 1_000_000, 10_000
_MOST_PAIRS = 20_000_000  # of a word and a graphic at one height, each of which is looked at


class OverLimitError(Exception):
    """A page holds too much to be read."""


def within(limit: int, count: int) -> int:
    if count > limit:
        raise OverLimitError
    return count


def check_crowding(words: list[Word], graphics: list[Graphic]) -> None:
    if len(words) * len(graphics) > _MOST_PAIRS:
        tops, bottoms = sorted(word.top for word in words), sorted(word.bottom for word in words)
        within(_MOST_PAIRS, sum(bisect_left(tops, one.bottom) - bisect_left(bottoms, one.top) for one in graphics))
