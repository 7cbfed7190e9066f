"""A document under review, and the steps that lead from one state of it to the next."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from rubricator.document import Block, Document, Page, Region

# "shape" is which text a block holds, and where it stands.
Aspect = Literal["role", "level", "zone", "labels", "shape"]
Marks = Mapping[str, tuple[Aspect, ...]]


class Review(Struct, frozen=True):
    """`corrected` says, by block id, what a person has settled. The document has no contract map.

    `removed` holds the places of the pictures that were merged away or redrawn, which leave no text to show it.
    """

    document: Document
    corrected: Marks = {}
    removed: tuple[Region, ...] = ()

    @staticmethod
    def of(document: Document) -> "Review":
        return Review(replace(document, references=(), terms=(), contents_links=()))


class Hunk(Struct, frozen=True):
    """The blocks `old`, which stand from position `start` once the earlier hunks are applied, give way to `new`."""

    start: int
    old: tuple[Block, ...]
    new: tuple[Block, ...]


class Step(Struct, frozen=True):
    """One change, which can be undone. Each pair holds what was before and what is after."""

    hunks: tuple[Hunk, ...]
    corrected: dict[str, tuple[tuple[Aspect, ...], tuple[Aspect, ...]]]
    pages: tuple[tuple[Page, ...], tuple[Page, ...]] | None = None
    removed: tuple[tuple[Region, ...], tuple[Region, ...]] | None = None

    def __bool__(self) -> bool:
        return bool(self.hunks or self.corrected or self.pages)

    def reverse(self) -> "Step":
        return Step(
            tuple(Hunk(hunk.start, hunk.new, hunk.old) for hunk in reversed(self.hunks)),
            {block: (after, before) for block, (before, after) in self.corrected.items()},
            self.pages and (self.pages[1], self.pages[0]),
            self.removed and (self.removed[1], self.removed[0]),
        )


def step_between(old: Review, new: Review) -> Step:
    ids = dict.fromkeys([*old.corrected, *new.corrected])
    marks = {block: (old.corrected.get(block, ()), new.corrected.get(block, ())) for block in ids}
    return Step(
        tuple(_hunks(old.document.blocks, new.document.blocks)),
        {block: pair for block, pair in marks.items() if pair[0] != pair[1]},
        None if old.document.pages == new.document.pages else (old.document.pages, new.document.pages),
        None if old.removed == new.removed else (old.removed, new.removed),
    )


def _hunks(old: tuple[Block, ...], new: tuple[Block, ...]) -> Iterator[Hunk]:
    positions = {block.id: position for position, block in enumerate(old)}
    old_start = new_start = 0
    for position, block in enumerate(new):
        was = positions.get(block.id, -1)
        if was >= old_start and (old[was] is block or old[was] == block):
            if was > old_start or position > new_start:
                yield Hunk(new_start, old[old_start:was], new[new_start:position])
            old_start, new_start = was + 1, position + 1
    if old_start < len(old) or new_start < len(new):
        yield Hunk(new_start, old[old_start:], new[new_start:])


def after_steps(review: Review, steps: Iterable[Step]) -> Review:
    blocks, pages, corrected = list(review.document.blocks), review.document.pages, dict(review.corrected)
    removed = review.removed
    for step in steps:
        for hunk in step.hunks:
            blocks[hunk.start : hunk.start + len(hunk.old)] = hunk.new
        corrected |= {block: after for block, (_, after) in step.corrected.items()}
        pages = step.pages[1] if step.pages else pages
        removed = step.removed[1] if step.removed else removed
    document = replace(review.document, pages=pages, blocks=tuple(blocks))
    return Review(document, {block: aspects for block, aspects in corrected.items() if aspects}, removed)


def unused_ids(blocks: Sequence[Block]) -> Iterator[str]:
    numbers = (int(block.id[1:]) for block in blocks if block.id[1:].isdecimal())
    return (f"b{number}" for number in count(max(numbers, default=0) + 1))
