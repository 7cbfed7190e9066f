"""Merging, splitting and redrawing. Each gives all the blocks, with parents that are yet to be settled."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from msgspec.structs import replace

from rubricator.document import FURNITURE, Block, Box, Document, Region
from rubricator.document.boxes import holds_centre
from rubricator.document.numbering import read_marker
from rubricator.server.review.cutting import cut, join, with_role
from rubricator.server.review.edits import EditError
from rubricator.server.review.state import unused_ids

_SMALLEST_BOX = 2.0  # points
_NO_BLOCK = "?"  # As a parent, it has a block placed in the section that it stands in.


def merge(document: Document, ids: Sequence[str]) -> list[Block]:
    chosen = set(ids)
    if len(chosen) < 2:
        raise EditError("choose at least two blocks to merge")
    parts = [block for block in document.blocks if block.id in chosen]
    return _absorbed(document.blocks, join(parts, parts[0].role), chosen)


def _absorbed(blocks: Sequence[Block], whole: Block, parts: set[str]) -> list[Block]:
    """`whole` takes the place of the first of its parts, and their children."""
    first = next(block.id for block in blocks if block.id in parts)
    return [
        whole if block.id == first else replace(block, parent=whole.id) if block.parent in parts else block
        for block in blocks
        if block.id == first or block.id not in parts
    ]


def split(document: Document, block_id: str, offset: int) -> list[Block]:
    block = document.block(block_id)
    if offset >= len(block.text):
        raise EditError(f"block {block_id} has only {len(block.text)} characters")
    first, second = cut(block, 0, offset), cut(block, offset, len(block.text))
    second = _continuing(block, second, next(unused_ids(document.blocks)))
    # `settle` takes this back where the second part starts on a line of its own.
    first = replace(first, run_in=block.role == "heading")
    heir = second.id if second.parent == block.parent else block.id
    blocks = []
    for one in document.blocks:
        blocks += [first, second] if one is block else [replace(one, parent=heir) if one.parent == block_id else one]
    return blocks


def _continuing(block: Block, part: Block, name: str) -> Block:
    """A later part of a block: the next of its kind if it is numbered, and otherwise the text that follows."""
    part, is_numbered = replace(part, id=name, run_in=False), read_marker(part.text) is not None
    if block.role in ("heading", "list_item") and not is_numbered:
        return replace(with_role(part, "paragraph"), parent=block.id)
    return with_role(part, "list_item") if block.role == "paragraph" and is_numbered else part


def redraw(document: Document, block_id: str | None, page: int, box: Box) -> list[Block]:
    region, names = _on_page(document, page, box), unused_ids(document.blocks)
    target = document.block(block_id) if block_id is not None else None
    kept = _untouched_regions(target, region) if target else []
    blocks: list[Block] = []
    taken: list[Block] = []
    for block in document.blocks:
        is_free = block is target or (block.role != "watermark" and any(one.page == page for one in block.regions))
        parts = list(_parts(block, [region, *kept] if block is target else [region])) if is_free else []
        if block is target or any(is_inside for _, is_inside in parts):
            pieces = list(_named(block, parts, block is target, names))
            blocks += (piece for piece, _ in pieces)
            taken += (piece for piece, is_inside in pieces if is_inside)
        else:
            blocks.append(block)
    regions = tuple(sorted([*kept, region], key=lambda one: one.page))
    if not taken:
        return _with_picture(blocks, Block(next(names), "figure", "", _NO_BLOCK, regions=regions))
    model = target or taken[0]
    role = model.role if target or model.role not in FURNITURE else "paragraph"
    whole = replace(join(taken, role), id=model.id, parent=model.parent, zone=model.zone, regions=regions)
    if not whole.text and target and target.text and role != "figure":
        raise EditError("the box holds no text; draw it round the lines that the block should have")
    return _absorbed(blocks, whole, {piece.id for piece in taken})


def _on_page(document: Document, page: int, box: Box) -> Region:
    if page > len(document.pages):
        raise EditError(f"the document has no page {page}")
    width, height = document.pages[page - 1].width, document.pages[page - 1].height
    left, right = sorted(round(min(max(value, 0), width), 2) for value in box[::2])
    top, bottom = sorted(round(min(max(value, 0), height), 2) for value in box[1::2])
    if min(right - left, bottom - top) < _SMALLEST_BOX:
        raise EditError("the box is too small, or lies off the page")
    return Region(page, (left, top, right, bottom))


def _untouched_regions(block: Block, drawn: Region) -> list[Region]:
    """A box replaces the regions that it overlaps or, if there is none, those of its page."""
    on_page = [region for region in block.regions if region.page == drawn.page]
    overlapped = [
        region
        for region in on_page
        if all(region.box[axis] < drawn.box[axis + 2] and drawn.box[axis] < region.box[axis + 2] for axis in (0, 1))
    ]
    return [region for region in block.regions if region not in (overlapped or on_page)]


def _parts(block: Block, regions: Sequence[Region]) -> Iterator[tuple[Block, bool]]:
    """The block, cut where its lines enter and leave the regions, and whether each part is inside."""

    def is_inside(page: int, box: Box) -> bool:
        return any(region.page == page and holds_centre(region.box, box) for region in regions)

    runs = [(next(run).start, inside) for inside, run in groupby(block.lines, lambda one: is_inside(one.page, one.box))]
    if len(runs) == 1:
        yield block, runs[0][1]
        return
    for (start, inside), (end, _) in zip(runs, [*runs[1:], (len(block.text), False)], strict=False):
        if block.text[start:end].strip():
            yield cut(block, start, end), inside


def _named(
    block: Block, parts: list[tuple[Block, bool]], is_target: bool, names: Iterator[str]
) -> Iterator[tuple[Block, bool]]:
    """The block's id stays with what is inside if it is the one being redrawn, and otherwise with what is left."""
    heir = next((place for place, (_, inside) in enumerate(parts) if inside == is_target), None)
    if heir is None and (is_target or block.role == "figure"):  # A picture outlasts the text in it.
        yield replace(block, text="", number=None, lines=(), spans=(), cells=(), note_marks=(), latex=None), is_target
    elif heir is None:
        heir = 0
    for place, (part, inside) in enumerate(parts):
        if place == heir:
            yield replace(part, regions=block.regions) if block.role == "figure" else part, inside
        elif block.role == "figure":
            yield replace(with_role(part, "paragraph"), id=next(names)), inside
        elif place:
            yield _continuing(block, part, next(names)), inside
        else:
            yield replace(part, id=next(names)), inside


def _with_picture(blocks: list[Block], picture: Block) -> list[Block]:
    """It goes after the last block that starts above it."""
    place = picture.page or 0, picture.regions[0].box[1]
    above = (k for k, block in enumerate(blocks, 1) if block.regions and (block.page, block.regions[0].box[1]) < place)
    position = max(above, default=0)
    zone = blocks[max(position - 1, 0)].zone if blocks else None
    return [*blocks[:position], replace(picture, zone=zone), *blocks[position:]]
