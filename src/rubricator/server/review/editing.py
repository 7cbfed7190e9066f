"""Making a correction."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from rubricator.document import FURNITURE, Block, Document, Role
from rubricator.server.review import edits
from rubricator.server.review.cutting import with_role
from rubricator.server.review.edits import Edit, EditError
from rubricator.server.review.looks import Looks
from rubricator.server.review.parents import IN_SECTION, levels_of, settle, tied_again
from rubricator.server.review.reshaping import merge, redraw, split
from rubricator.server.review.state import Aspect, Review
from rubricator.tasks.labels.training.label_checks import tidy


class _Change(NamedTuple):
    blocks: Sequence[Block]
    settled: dict[str, set[Aspect]]


def apply_edit(review: Review, edit: Edit) -> Review:
    """No text is lost, and the tree stays valid. Raises an `EditError` for a correction that cannot be made."""
    old = {block.id: block for block in review.document.blocks}
    named = edit.blocks if isinstance(edit, edits.OfBlocks | edits.Merge) else [edit.block]
    if unknown := [block for block in named if block is not None and block not in old]:
        raise EditError(f"no block has the id {unknown[0]!r}")
    blocks, settled = _change(review, edit)
    corrected = {}
    for block in blocks:
        aspects = {*review.corrected.get(block.id, ()), *settled.get(block.id, ())}
        # A block that moved because another did must stay with it when the file is parsed again.
        if block.id in old and block.parent != old[block.id].parent:
            aspects.add("level")
        if aspects:
            corrected[block.id] = tuple(sorted(aspects))
    pictures = {block.regions for block in blocks if not block.text}
    removed = [region for one in old.values() if not one.text and one.regions not in pictures for region in one.regions]
    return Review(replace(review.document, blocks=tuple(blocks)), corrected, (*review.removed, *removed))


def _change(review: Review, edit: Edit) -> _Change:
    document = review.document
    match edit:
        case edits.Merge():
            return _reshaped(review, merge(document, edit.blocks))
        case edits.Split():
            return _reshaped(review, split(document, edit.block, edit.offset))
        case edits.Redraw():
            return _reshaped(review, redraw(document, edit.block, edit.page, edit.box))
    chosen = _with_alike(document, edit.blocks) if edit.alike else set(edit.blocks)
    match edit:
        case edits.SetRole():
            return _set_role(document, chosen, edit.role)
        case edits.SetLevel():
            return _set_levels(document, dict.fromkeys(chosen, edit.level))
        case edits.Indent():
            levels, carried = levels_of(document.blocks), _inside(document, chosen)
            return _set_levels(document, {block: max(levels[block] + edit.by, 1) for block in chosen - carried})
        case edits.SetZone():
            chosen |= _inside(document, chosen)
            blocks = [replace(block, zone=edit.zone) if block.id in chosen else block for block in document.blocks]
            return _Change(blocks, {block: {"zone"} for block in chosen})
        case edits.Relabel():
            blocks = [_relabelled(block, edit) if block.id in chosen else block for block in document.blocks]
            return _Change(blocks, {block: {"labels"} for block in chosen})
        case edits.Confirm():
            blocks = [replace(block, confidence=1.0) if block.id in chosen else block for block in document.blocks]
            return _Change(
                blocks, {one: {"role", "labels"} if document.block(one).labels else {"role"} for one in chosen}
            )


def _with_alike(document: Document, models: Sequence[str]) -> set[str]:
    looks, chosen = Looks(document), set[str]()
    for model in models:
        if model not in chosen:
            chosen.update(block.id for block in looks.like(document.block(model)))
    return chosen


def _inside(document: Document, outer: Collection[str]) -> set[str]:
    inside = set()
    for block in document.blocks:
        if block.parent in outer or block.parent in inside:
            inside.add(block.id)
    return inside


def _relabelled(block: Block, edit: edits.Relabel) -> Block:
    labels = dict.fromkeys([*block.labels, *filter(None, map(tidy, edit.add))])
    return replace(block, labels=tuple(label for label in labels if label not in edit.remove))


def _set_levels(document: Document, wanted: dict[str, int]) -> _Change:
    return _Change(settle(document.blocks, wanted, ()), {block: {"level"} for block in wanted})


def _reshaped(review: Review, blocks: list[Block]) -> _Change:
    """The new shapes take over what was settled about the old."""
    old, new = ({block.id: (block.text, block.regions) for block in side} for side in (review.document.blocks, blocks))
    changed = {block for block in old.keys() | new.keys() if old.get(block) != new.get(block)}
    settled: set[Aspect] = {"shape", *(aspect for block in changed for aspect in review.corrected.get(block, ()))}
    moved = {one.id for one in blocks if one.id in changed or one.parent != review.document.block(one.id).parent}
    return _Change(tied_again(settle(blocks, {}, moved)), dict.fromkeys(changed, settled))


def _set_role(document: Document, chosen: set[str], role: Role) -> _Change:
    levels, wanted, blocks = levels_of(document.blocks), dict[str, int](), []
    changing = {block for block in chosen if document.block(block).role != role}
    level = _level_of_style(document, changing, levels) if role == "heading" and changing else None
    for block in document.blocks:
        if block.id in changing:
            if role == "heading":
                wanted[block.id] = level or (1 if block.role in FURNITURE else levels[block.id])
            elif role == "title":
                wanted[block.id] = 1
            elif block.role in (*FURNITURE, "title") or (block.role == "heading" and role != "list_item"):
                wanted[block.id] = IN_SECTION
            if block.role == "heading" and role != "list_item":
                for child in document.children(block):
                    wanted[child.id] = levels[child.id] if child.role == "heading" else IN_SECTION
        blocks.append(replace(with_role(block, role), confidence=1.0) if block.id in chosen else block)
    if role == "heading":
        wanted |= dict.fromkeys(_adopted(document, changing), IN_SECTION)
    return _Change(tied_again(settle(blocks, wanted, changing)), {block: {"role"} for block in chosen})


def _level_of_style(document: Document, new: set[str], levels: dict[str, int]) -> int | None:
    """The level that the new headings' look has, if they share one look and all its headings agree."""
    alike = Looks(document).like(next(block for block in document.blocks if block.id in new))
    found = {levels[block.id] for block in alike if block.role == "heading"}
    return found.pop() if len(found) == 1 and new <= {block.id for block in alike} else None


def _adopted(document: Document, new: set[str]) -> Iterator[str]:
    """The later siblings of the new headings, up to the next heading or the next item of the same list."""
    adopting: dict[str | None, Block] = {}
    for block in document.blocks:
        if block.id in new:
            adopting[block.parent] = block
        elif heading := adopting.get(block.parent):
            if block.role in ("heading", "title", "signature") or block.role == heading.role == "list_item":
                del adopting[block.parent]
            elif block.role not in FURNITURE:
                yield block.id
