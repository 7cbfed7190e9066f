"""The blocks of a contract that are worth judging, with their places in its tree and text."""

from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from rubricator.arrays import Array
from rubricator.document import Block

_OPENING, _MARGIN = 30, 2  # blocks


class Skeleton(NamedTuple):
    """No zone starts amid a section's numbered clauses, so those are left out. Arrays have one item a kept block.

    `root` is the position of its outermost ancestor, `read` the characters up to its end, and `on_page` those of its
    page. `stand_in` gives for each of all the blocks the position of the latest kept one.
    """

    blocks: list[Block]
    root: Array
    depth: Array
    length: Array
    read: Array
    on_page: Array
    stand_in: Array


def skeleton_of(blocks: Sequence[Block]) -> Skeleton:
    rows, places = [], dict[str | None, tuple[int, int, bool]]()
    for position, block in enumerate(blocks):
        root, depth, opens = places.get(block.parent, (position, 0, False))
        places[block.id] = root, depth + 1, block.run_in
        is_clause = depth > 0 and (opens or block.number is not None or block.role == "list_item")
        rows.append((root, depth, len(block.text), block.regions[0].page if block.regions else 0, is_clause))
    roots, depths, lengths, pages, clauses = np.array(rows).T
    kept = np.convolve(1 - clauses, np.ones(2 * _MARGIN + 1))[_MARGIN:-_MARGIN] > 0
    kept[:_OPENING] = True
    stand_in = kept.cumsum() - 1
    return Skeleton(
        blocks=list(compress(blocks, kept.tolist())),
        root=stand_in[roots[kept]],
        depth=depths[kept],
        length=lengths[kept],
        read=lengths.cumsum()[kept],
        on_page=np.bincount(pages, lengths)[pages[kept]],
        stand_in=stand_in,
    )
