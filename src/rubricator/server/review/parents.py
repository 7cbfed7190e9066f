"""Keeping the tree and the ties between blocks valid while blocks change."""

from collections.abc import Collection, Mapping, Sequence

from msgspec.structs import replace

from rubricator.document import FURNITURE, Block, Role
from rubricator.structure.captions import tie_captions
from rubricator.structure.footnotes import tie_footnotes

TREE_ROLES: frozenset[Role] = frozenset({"heading", "paragraph", "list_item"})
# In place of a level: directly under the last heading.
IN_SECTION = 0


def levels_of(blocks: Sequence[Block]) -> dict[str, int]:
    """A root has level 1, and any other block one more than its parent."""
    levels: dict[str, int] = {}
    for block in blocks:
        levels[block.id] = levels.get(block.parent or "", 0) + 1
    return levels


def settle(
    blocks: Sequence[Block], wanted: Mapping[str, int], changed: Collection[str], kept: Collection[str] = ()
) -> list[Block]:
    """A valid tree, in which blocks have the `wanted` levels as far as the blocks before them allow.

    Any other block keeps its parent, unless that is gone, or a block that is wanted or `changed` has closed it.
    Those that are `kept` keep even a closed one.
    """
    placed: dict[str, Block] = {}
    positions: dict[str, int] = {}
    levels = levels_of(blocks)
    spine: list[Block] = []
    last_change = -1
    for position, block in enumerate(blocks):
        parent = placed.get(block.parent or "")
        last_change = position if block.id in wanted or block.id in changed else last_change
        if block.role in FURNITURE:
            above = []
        elif block.id in wanted:
            above = _above(block, spine, wanted[block.id])
        elif block.parent is None:
            above = []
        elif parent is None or parent.role not in TREE_ROLES:
            above = _above(block, spine, IN_SECTION)
        elif (depth := next((k for k, one in enumerate(spine, 1) if one is parent), 0)) > 0:
            above = spine[:depth]
        elif positions[parent.id] <= last_change and block.id not in kept:
            above = _above(block, spine, levels[block.id], holders={"heading", "list_item"})
        else:
            above = _chain(parent, placed)
        if (parent_id := above[-1].id if above else None) != block.parent:
            block = replace(block, parent=parent_id)
        placed[block.id], positions[block.id] = block, position
        if block.role in TREE_ROLES:
            spine = [*above, block]
    return _with_true_run_ins(list(placed.values()))


def _above(block: Block, spine: list[Block], level: int, holders: Collection[Role] = TREE_ROLES) -> list[Block]:
    """The open blocks that would contain a block of this level."""
    if level == IN_SECTION or (block.role == "heading" and not block.run_in):
        holders = {"heading"} if level == IN_SECTION else {"heading", "list_item"}
    above = spine[: level - 1 if level else None]
    while above and above[-1].role not in holders:
        above.pop()
    return above


def _chain(block: Block, placed: Mapping[str, Block]) -> list[Block]:
    chain = [block]
    while parent := chain[-1].parent:
        chain.append(placed[parent])
    return chain[::-1]


def _with_true_run_ins(blocks: list[Block]) -> list[Block]:
    first_children = {block.parent: block for block in reversed(blocks)}

    def runs_in(block: Block) -> bool:
        child = first_children.get(block.id)
        if not (child and child.lines and block.lines and block.role == "heading"):
            return False
        return child.lines[0].page == block.lines[-1].page and child.lines[0].box[1] < block.lines[-1].box[3]

    return [replace(block, run_in=False) if block.run_in and not runs_in(block) else block for block in blocks]


def tied_again(blocks: Sequence[Block]) -> list[Block]:
    """With captions and footnotes tied as the parser would tie them, but with every role left as it is."""
    loose = [block.among(set()) if block.caption_of or block.note_marks else block for block in blocks]
    tied = list(loose)
    tie_captions(tied)
    tied = [new if new.role == old.role else old for old, new in zip(loose, tied, strict=True)]
    written = [block for block in tied if block.spans]
    tie_footnotes(written)
    noted = iter(written)
    return [next(noted) if block.spans else block for block in tied]
