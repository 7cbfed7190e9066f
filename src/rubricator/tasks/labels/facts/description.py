"""The relational description of a document: the one set of facts that every labeller reads."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from rubricator.arrays import Array
from rubricator.document import FURNITURE, Block, Document
from rubricator.tasks.labels.facts.norms import against_norms
from rubricator.tasks.labels.facts.relations import spatial_relations
from rubricator.tasks.labels.facts.text_facts import line_openings, text_categories, text_numbers, tokens
from rubricator.tasks.labels.feature_sets import Features

_FAR = 200.0  # the gap, in points, to a neighbour that is not there


@dataclass(frozen=True)
class Description:
    """Blocks are known by their position in `Document.blocks`. All documents have the same names of facts.

    `numbers` (finite floats, lengths in points) and `categories` (strings) hold one value a block, `words` its
    tokens in order, and `lines` the openings of its first and last lines; geometry alone has neither. `relations` hold
    rows (a, b), the nearest pairs first.
    """

    numbers: Mapping[str, Array]
    categories: Mapping[str, Array]
    words: Sequence[Sequence[str]]
    relations: Mapping[str, Array]
    lines: Sequence[Sequence[str]]

    def __len__(self) -> int:
        return len(self.words)


def describe(document: Document, features: Features = "all") -> Description:
    """A block with several regions is measured by its first, and has the neighbours of all."""
    blocks = document.blocks
    regions = [(position, region) for position, block in enumerate(blocks) for region in block.regions]
    owners = np.array([position for position, _ in regions], int)
    boxes = np.array([region.box for _, region in regions], float).reshape(-1, 4)
    between = spatial_relations(np.array([region.page for _, region in regions], int), boxes)
    relations = {name: _between_blocks(owners[pairs]) for name, pairs in between.items()}
    relations["precedes"] = _succession(np.arange(len(blocks)))

    last_page = max((page.number for page in document.pages), default=1)
    numbers = _measures(blocks, last_page) | _gaps(between["on_top"], boxes, owners, len(blocks))
    categories = {
        "type_of": [_content_type(block) for block in blocks],
        "page_order": [_page_order(block.page or 1, last_page) for block in blocks],
    }
    words: list[list[str]] = [[] for _ in blocks]
    if features == "all":
        words = [tokens(block.text) for block in blocks]
        numbers |= text_numbers(blocks, words)
        categories |= text_categories(blocks, words)
        # The text reads on past a page's footer and the next one's header.
        content = _succession(np.flatnonzero([block.role not in FURNITURE for block in blocks]))
        relations["precedes"] = _between_blocks(np.concatenate([content, relations["precedes"]]))
        relations["parent_of"] = _parents(blocks)
    lines = [line_openings(block) if features == "all" else [] for block in blocks]
    named = {name: np.array(values, object) for name, values in categories.items()}
    return Description(numbers | against_norms(numbers), named, words, relations, lines)


def _succession(positions: Array) -> Array:
    return np.column_stack([positions[:-1], positions[1:]])


def _between_blocks(pairs: Array) -> Array:
    firsts = np.unique(pairs[:, 0] << 32 | pairs[:, 1], return_index=True)[1]
    distinct: Array = pairs[np.sort(firsts)]
    return distinct.compress(distinct[:, 0] != distinct[:, 1], axis=0)


def _measures(blocks: Sequence[Block], last_page: int) -> dict[str, Array]:
    nowhere = (0.0, 0.0, 0.0, 0.0)
    boxes = np.array([block.regions[0].box if block.regions else nowhere for block in blocks]).reshape(-1, 4)
    openings = np.array([block.lines[0].box if block.lines else nowhere for block in blocks]).reshape(-1, 4)
    seconds = np.array([block.lines[1].box if block.lines[1:] else nowhere for block in blocks]).reshape(-1, 4)
    left, top, right, bottom = boxes.T
    pages = np.array([block.page or 1 for block in blocks], float)
    lines = np.array([len(block.lines) for block in blocks], float)
    return {
        "x_pos_centre": (left + right) / 2,
        "y_pos_centre": (top + bottom) / 2,
        "width": right - left,
        "height": bottom - top,
        "left": left,
        "right": right,
        "top": top,
        "bottom": bottom,
        "page": pages,
        "pages_to_end": last_page - pages,
        "lines": lines,
        "line_height": openings[:, 3] - openings[:, 1],
        "indent": np.where(lines > 0, openings[:, 0] - left, 0.0),
        "hanging_indent": np.where(lines > 1, seconds[:, 0] - left, 0.0),
    }


def _gaps(on_top: Array, boxes: Array, owners: Array, count: int) -> dict[str, Array]:
    upper, lower = on_top.T
    gaps = {"gap_above": np.full(count, _FAR), "gap_below": np.full(count, _FAR)}
    for values, side in zip(gaps.values(), (lower, upper), strict=True):
        np.minimum.at(values, owners[side], boxes[lower, 1] - boxes[upper, 3])
    return gaps


def _content_type(block: Block) -> str:
    if block.role == "figure":
        return "mixed" if block.text else "image"
    return "table" if block.role == "table" else "text"


def _page_order(page: int, last: int) -> str:
    return {last - 1: "last_but_one", last: "last", 1: "first"}.get(page, "intermediate")


def _parents(blocks: Sequence[Block]) -> Array:
    positions = {block.id: position for position, block in enumerate(blocks)}
    pairs = [(positions[block.parent], child) for child, block in enumerate(blocks) if block.parent in positions]
    return np.array(pairs, int).reshape(-1, 2)
