"""The blocks of a contract that are worth judging, with their places in its tree and text."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate, compress
from typing import NamedTuple

from rubricator.document import Block

_OPENING, _MARGIN = 30, 2  # blocks


class Skeleton(NamedTuple):
    """No zone starts amid a section's numbered clauses, so those are left out. Lists have one item a kept block.

    `roots` has the position of its outermost ancestor, `read` the characters up to its end, and `on_page` those of its
    page. `stand_in` gives for each of all the blocks the position of the latest kept one.
    """

    blocks: list[Block]
    roots: list[int]
    depths: list[int]
    read: list[int]
    on_page: list[int]
    stand_in: list[int]


def skeleton_of(blocks: Sequence[Block]) -> Skeleton:
    places: dict[str | None, tuple[int, int, bool]] = {}
    page_lengths: dict[int, int] = defaultdict(int)
    roots, depths, pages = [], [], []
    kept = [True] * _OPENING + [False] * (len(blocks) + _MARGIN)
    around = [True] * (2 * _MARGIN + 1)
    for position, block in enumerate(blocks):
        root, depth, opens = places.get(block.parent) or (position, 0, False)
        places[block.id] = root, depth + 1, block.run_in
        is_clause = depth > 0 and (opens or block.number is not None or block.role == "list_item")
        if not is_clause and position >= _MARGIN:
            kept[position - _MARGIN : position + _MARGIN + 1] = around
        page = block.regions[0].page if block.regions else 0
        page_lengths[page] += len(block.text)
        roots.append(root)
        depths.append(depth)
        pages.append(page)
    stand_in = list(accumulate(kept[1 : len(blocks)], initial=0))
    return Skeleton(
        blocks=list(compress(blocks, kept)),
        roots=[stand_in[root] for root in compress(roots, kept)],
        depths=list(compress(depths, kept)),
        read=list(compress(accumulate([len(block.text) for block in blocks]), kept)),
        on_page=[page_lengths[page] for page in compress(pages, kept)],
        stand_in=stand_in,
    )
