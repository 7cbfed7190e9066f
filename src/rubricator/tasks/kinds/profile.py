"""A whole document as counted facts about its text and layout, by which its family is told."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple
from zlib import crc32

import numpy as np

from rubricator.arrays import Array
from rubricator.document import Block, Document
from rubricator.tasks.labels.facts.text_facts import font_of, tokens

VIEWS = {
    "word": 3.0,
    "opening": 2.0,
    "heading or margin word": 2.0,
    "style": 1.0,
    "line edge": 0.4,
    "first page's line": 1.0,
}
_PAGES, _OPENING_WORDS, _HEADING_WORDS = 20, 120, 12
_RUNNING_TEXT = ("paragraph", "list_item", "table", "reference", "figure", "code")


class Profile(NamedTuple):
    """For each distinct fact: its name, a hash of that, its place in `VIEWS`, and its damped count."""

    facts: list[str]
    keys: Array
    views: Array
    counts: Array

    def vector(self, rarity: Array) -> Array:
        """TF-IDF, with each view at the length that gives it its weight in a cosine."""
        values, weights = self.counts * rarity, np.array(list(VIEWS.values()))
        squares = np.bincount(self.views, values**2, len(VIEWS))
        scaled: Array = values * np.sqrt(weights / weights.sum() / np.maximum(squares, 1e-12))[self.views]
        return scaled


def profile(document: Document) -> Profile:
    """Only the first pages that have blocks are read."""
    first_page = min((block.page or 1 for block in document.blocks), default=1)
    blocks = [block for block in document.blocks if (block.page or 1) < first_page + _PAGES]
    words = [[word for word in tokens(block.text) if word.isalnum()] for block in blocks]
    text = [word for own in words for word in own]
    prominent = (own for block, own in zip(blocks, words, strict=True) if block.role not in _RUNNING_TEXT)
    lines = [line for block in blocks for line in block.lines]
    views = [
        Counter(text),
        Counter([*text[:_OPENING_WORDS], *map(" ".join, pairwise(text[:_OPENING_WORDS]))]),
        Counter(word for own in prominent for word in own[:_HEADING_WORDS]),
        Counter(fact for block in blocks for fact in _style(block)),
        Counter(f"{name} {_near(line.box[side], 6)}" for line in lines for name, side in (("left", 0), ("right", 2))),
        Counter(_place(*line.box[:3]) for line in lines if line.page == first_page),
    ]
    facts = [f"{name}: {fact}" for name, view in zip(VIEWS, views, strict=True) for fact in view]
    return Profile(
        facts,
        np.array([crc32(fact.encode(errors="replace")) for fact in facts], np.uint32),
        np.repeat(np.arange(len(views)), list(map(len, views))),
        1 + np.log([count for view in views for count in view.values()]),
    )


def _style(block: Block) -> Iterator[str]:
    size = round(block.spans[0].size) if block.spans else 0
    yield from (f"{block.role} at {size} pt", f"{font_of(block)} at {size} pt", f"{block.role} in zone {block.zone}")


def _place(left: float, top: float, right: float) -> str:
    return f"from {_near(left, 24)} to {_near(right, 72)}, at height {_near(top, 48)}"


def _near(value: float, step: int) -> int:
    return round(value / step) * step
