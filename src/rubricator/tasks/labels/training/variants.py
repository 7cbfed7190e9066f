"""Corrected documents with some parts left out, as other documents of their family might be."""

from collections.abc import Sequence
from itertools import pairwise
from typing import TypeVar

from msgspec.structs import replace
from numpy.random import Generator

from rubricator.document import FURNITURE, Block, Document, Line, Region

Placed = TypeVar("Placed", Line, Region)
_OPTIONAL_CHANCE, _BLOCK_CHANCE = 0.5, 0.1


def variants(documents: Sequence[Document], random: Generator) -> list[Document]:
    """One for each. It may lack the labels that some of the documents lack, and lacks a few blocks of any kind."""
    shown = [{label for block in document.blocks for label in block.labels} for document in documents]
    optional = sorted(set.union(*shown) - set.intersection(*shown))
    varied = []
    for document in documents:
        missing = {label for label in optional if random.random() < _OPTIONAL_CHANCE}
        gone = {
            block.id
            for block in document.blocks
            if block.role not in FURNITURE
            and (random.random() < _BLOCK_CHANCE or (block.labels and missing.issuperset(block.labels)))
        }
        varied.append(_without(document, gone) if len(gone) < len(document.blocks) else document)
    return varied


def _without(document: Document, gone: set[str]) -> Document:
    """What followed a missing block on its page moves up into its place."""
    content = [block for block in document.blocks if block.regions and block.role not in FURNITURE]
    moved, rise = {}, 0.0
    for before, block in pairwise(content):
        if block.page != before.page:
            rise = 0.0
        elif before.id in gone:
            rise += max(block.regions[0].box[1] - before.regions[0].box[1], 0)
        moved[block.id] = replace(
            block, regions=_raised(block.regions, block, rise), lines=_raised(block.lines, block, rise)
        )
    kept = (moved.get(block.id, block) for block in document.blocks if block.id not in gone)
    return replace(document, blocks=tuple(kept))


def _raised(parts: Sequence[Placed], block: Block, rise: float) -> tuple[Placed, ...]:
    return tuple(
        replace(part, box=(left, top - rise, right, bottom - rise)) if part.page == block.page else part
        for part in parts
        for left, top, right, bottom in [part.box]
    )
