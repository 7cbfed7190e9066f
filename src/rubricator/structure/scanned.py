"""What is particular to the blocks of scanned pages."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import TypeVar

import numpy as np
from msgspec.structs import replace

from rubricator.arrays import box_overlaps
from rubricator.document import FURNITURE, ROLES, Block, Cell, Document, Line, Region, Role
from rubricator.geometry import Rectangle
from rubricator.layout.line import PageLines
from rubricator.layout.shown import as_shown
from rubricator.read.page import tilt_boxes
from rubricator.structure.blocks.text_block import TextBlock
from rubricator.structure.blocks.writing import write_blocks
from rubricator.structure.lines.style import DocumentStyle
from rubricator.vision import OCR_FONT
from rubricator.vision.detections import FIGURE_KINDS, Detections

_SMALLER, _LARGER = 0.11, 0.065  # capitals measure small, and 12 points must stay apart from 11
_SAME_BLOCK = 0.5

Placed = TypeVar("Placed", Region, Line, Cell)


def unify_sizes(pages: Sequence[PageLines]) -> None:
    """Measured sizes scatter, and the models look for lines of one size. So each joins the commonest size near it."""
    words, letters = [word for page in pages for line in page.lines for word in line.words], Counter[float]()
    for word in words:
        letters[word.style.size] += len(word.text) + word.spaced
    sizes, weights = np.array(list(letters)), np.array(list(letters.values()), float)
    apart = np.log(sizes / sizes[:, None])
    unified: dict[float, float] = {}
    while weights.any():
        peak = (np.exp(-np.square(apart / 0.025)) @ weights * (weights > 0)).argmax()
        joins = (apart[peak] > -_SMALLER) & (apart[peak] < _LARGER) & (weights > 0)
        unified |= dict.fromkeys(sizes[joins].tolist(), round(2 * sizes[peak].item()) / 2)
        weights[joins] = 0
    measured = {word.style for word in words if word.style.font.startswith(OCR_FONT)}
    restyled = {style: style._replace(size=unified[style.size]) for style in measured}
    for word in words:
        word.style = restyled.get(word.style, word.style)


def as_blocks(page: PageLines, found: Detections) -> list[Block]:
    """With no id or text. A kind that is no role becomes a label."""
    blocks = []
    for box, kind, score in zip(found.boxes.tolist(), found.kinds, found.scores.tolist(), strict=True):
        role: Role = kind if kind in ROLES else "figure" if kind in FIGURE_KINDS else "paragraph"
        regions = (Region(page.page.number, as_shown(page, Rectangle(*box))),)
        blocks.append(Block("", role, "", labels=(kind,) * (kind != role), confidence=round(score, 3), regions=regions))
    return blocks


def insert_detected(blocks: Sequence[Block], detected: Mapping[int, Sequence[Block]]) -> list[Block]:
    """For pages that were not read. Each block hangs under the heading before it."""
    added: list[Block] = []
    heading = None
    for block in (block for page in sorted(detected) for block in detected[page]):
        parent = None if block.role == "heading" or block.role in FURNITURE else heading
        added.append(replace(block, id=f"b{len(blocks) + len(added) + 1}", parent=parent))
        heading = added[-1].id if block.role == "heading" else heading
    return sorted([*blocks, *added], key=lambda block: block.page or 0)


def follow_detected(blocks: Sequence[Block], detected: Mapping[int, Sequence[Block]]) -> list[Block]:
    """A detector that the user chose has the last word on the labels, and on the role of a childless block."""
    parents, followed = {block.parent for block in blocks}, []
    for block in blocks:
        for region in block.regions:
            if others := detected.get(region.page):
                overlaps = box_overlaps(np.array(region.box), np.array([other.regions[0].box for other in others]))
                if overlaps.max() > _SAME_BLOCK:
                    block = _following(block, others[int(overlaps.argmax())], block.id in parents)
        followed.append(block)
    return followed


def _following(block: Block, seen: Block, is_parent: bool) -> Block:
    if seen.labels:
        return replace(block, labels=tuple(dict.fromkeys(block.labels + seen.labels)))
    # "paragraph" is also what a detector calls any text.
    if is_parent or block.cells or block.number or seen.role == "paragraph" or seen.confidence < 0.5:
        return block
    return replace(block, role=seen.role, parent=None if seen.role in FURNITURE else block.parent)


def fill_blocks(blocks: Sequence[Block], pages: list[PageLines]) -> dict[str, Block]:
    """By id, these textless blocks with the text of the lines that stand in them."""
    by_page, filled = defaultdict[int | None, list[tuple[Block, Rectangle]]](list), dict[Block, TextBlock]()
    for block in blocks:
        by_page[block.page].append((block, Rectangle(*block.regions[0].box)))
    for page in pages:
        for line in page.lines:
            shown = Rectangle(*as_shown(page, line))
            if holder := next((block for block, area in by_page[line.page] if area.holds_centre_of(shown)), None):
                filled.setdefault(holder, TextBlock(holder.role, [], 1.0)).lines.append(line)
    written = write_blocks(DocumentStyle(pages), list(filled.values()))
    return {
        block.id: replace(block, text=read.text, lines=read.lines, spans=read.spans, cells=read.cells)
        for block, read in zip(filled, written, strict=True)
    }


def as_scanned(document: Document) -> Document:
    """The stages work on straightened pages. This moves each box to where its text stands on the tilted one."""
    tilted = {page.number: page for page in document.pages if page.skew}

    def moved(item: Placed) -> Placed:
        if not (page := tilted.get(item.page)):
            return item
        box = tilt_boxes(np.array([item.box]), page.width, page.height, page.skew)[0]
        return replace(item, box=tuple(box.clip(0, [page.width, page.height] * 2).round(2).tolist()))

    blocks = (
        replace(
            block,
            regions=tuple(map(moved, block.regions)),
            lines=tuple(map(moved, block.lines)),
            cells=tuple(map(moved, block.cells)),
        )
        for block in document.blocks
    )
    return replace(document, blocks=tuple(blocks))
