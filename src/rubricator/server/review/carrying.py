"""Taking a new reading of a file, from the parser or a model, without losing a correction."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from rubricator.document import Block, Document, Line, Region
from rubricator.document.boxes import holds_centre
from rubricator.server.review.parents import settle, tied_again
from rubricator.server.review.state import Aspect, Review, unused_ids


@dataclass(eq=False)
class _Group:
    """The blocks, of the old reading and of the new, that hold the same printed lines."""

    old: list[Block]
    new: list[Block]


def carry(review: Review, fresh: Document) -> Review:
    """`fresh`, except in what a person has settled. A block that is cut as before keeps its id.

    Where the two readings cut some lines differently and one of those blocks is corrected, all of them stay.
    """
    old, marks = review.document.blocks, review.corrected
    groups = _groups(old, fresh.blocks)
    gone = _removed_pictures(review, [block for group in groups if not group.old for block in group.new])
    twins = {group.old[0].id: group.new[0] for group in groups if len(group.old) == len(group.new) == 1}
    taken, names = {block.id for block in old}, unused_ids([*old, *fresh.blocks])
    renamed: dict[str, str] = {}
    staying: set[str] = set()
    for group in groups:
        own = [block.id for block in group.old]
        is_twin = bool(own) and own[0] in twins
        if stays := any("shape" in marks[block] or not is_twin for block in own if block in marks):
            staying.update(own)
        for block in group.new:
            if stays or is_twin:
                renamed[block.id] = block.id if block.id in own else own[0]
            else:
                renamed[block.id] = next(names) if block.id in taken else block.id

    def corrected(block: Block) -> Block:
        block = replace(block, id=renamed[block.id], parent=block.parent and renamed[block.parent])
        if block.id not in taken:
            return block
        # The new reading knows nothing of how a reshaped block shares out its children.
        settled: list[Aspect] = ["level"] if block.parent in staying else []
        return _combined(review.document.block(block.id), block, [*settled, *marks.get(block.id, ())])

    # One that stays goes after whatever has become of the block before it.
    heirs = {one.id: renamed[group.new[-1].id] for group in groups if group.new for one in group.old}
    following, anchor = defaultdict[str | None, list[Block]](list), None
    for block in old:
        if block.id not in staying:
            anchor = heirs.get(block.id, anchor)
        elif twin := twins.get(block.id):  # A model's labels and zones reach a block that was only reshaped.
            following[anchor].append(_combined(block, twin, {*marks[block.id], "role", "level"}))
        else:
            following[anchor].append(block)
    blocks = following[None]
    for block in fresh.blocks:
        if renamed[block.id] not in staying and block.id not in gone:
            blocks += [corrected(block), *following[renamed[block.id]]]
    parents = {block.id: block.parent for block in old}
    unmoved = {block.id for block in blocks if parents.get(block.id, "") == block.parent}
    blocks = tied_again(settle(blocks, {}, marks, unmoved))
    return replace(review, document=replace(review.document, pages=fresh.pages, blocks=tuple(blocks)))


def _removed_pictures(review: Review, unmatched: Sequence[Block]) -> set[str]:
    """A picture that a person has redrawn elsewhere or merged away must not come back."""
    # Steps that earlier releases stored name no removed pictures, so a reshaped block's pages count too.
    reshaped = (block for block in review.document.blocks if "shape" in review.corrected.get(block.id, ()))
    pages = {region.page for block in reshaped for region in block.regions} | {one.page for one in review.removed}
    return {block.id for block in unmatched if not block.text and block.page in pages}


def _combined(old: Block, new: Block, settled: Collection[Aspect]) -> Block:
    return replace(
        old if "role" in settled else new,
        parent=old.parent if "level" in settled else new.parent,
        run_in=old.run_in if "level" in settled or "role" in settled else new.run_in,
        zone=old.zone if "zone" in settled else new.zone,
        labels=old.labels if "labels" in settled else new.labels,
    )


def _groups(old: Sequence[Block], new: Sequence[Block]) -> list[_Group]:
    waiting = defaultdict[object, list[Block]](list)
    for block in reversed(old):
        waiting[_place(block)].append(block)
    groups, unmatched = [], []
    for block in new:
        if same := waiting.get(_place(block)):
            groups.append(_Group([same.pop()], [block]))
        else:
            unmatched.append(block)
    left = {block.id for blocks in waiting.values() for block in blocks}
    return [*groups, *_by_overlap([block for block in old if block.id in left], unmatched)]


def _place(block: Block) -> object:
    return block.regions, tuple(line.box for line in block.lines)


def _by_overlap(old: Sequence[Block], new: Sequence[Block]) -> Iterator[_Group]:
    blocks = [*old, *new]
    on_page = defaultdict[int, list[int]](list)
    leaders = list(range(len(blocks)))

    def leader(position: int) -> int:
        while leaders[position] != position:
            leaders[position] = leaders[leaders[position]]
            position = leaders[position]
        return position

    for position, block in enumerate(blocks):
        for page in {region.page for region in block.regions}:
            if position < len(old):
                on_page[page].append(position)
                continue
            for other in on_page[page]:
                if _reaches_into(block, blocks[other]) or _reaches_into(blocks[other], block):
                    leaders[leader(position)] = leader(other)
    groups = defaultdict[int, _Group](lambda: _Group([], []))
    for position, block in enumerate(blocks):
        group = groups[leader(position)]
        (group.old if position < len(old) else group.new).append(block)
    yield from groups.values()


def _reaches_into(block: Block, other: Block) -> bool:
    """The other's lines count too, since they may stick out of a box that a person drew."""
    areas: list[Region | Line] = [*other.regions, *other.lines]
    parts = block.lines or block.regions
    return any(one.page == area.page and holds_centre(area.box, one.box) for area in areas for one in parts)
