"""What is known of each line of a training document. Most sources know only part, and the rest stays open."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from rubricator.arrays import Array, box_areas, shared_areas
from rubricator.document import FURNITURE, ROLES, Box, Document, Region, Role
from rubricator.layout.line import PageLines
from rubricator.layout.shown import as_shown
from rubricator.structure.outline.nodes import NODE_ROLES

UNKNOWN = -1
RUNNING_TEXT: frozenset[Role] = frozenset({"paragraph", "list_item"})


def role_mask(roles: Collection[Role]) -> Array:
    return np.array([role in roles for role in ROLES])


@dataclass
class KnownBlock:
    """`roles` are those that it may have, and `depth` counts from 1. A run-in heading and its text are one block."""

    roles: Collection[Role]
    regions: Sequence[Region]
    depth: int = UNKNOWN
    run_in: int = 0


@dataclass
class Targets:
    """One item a line. `depth` places a block among all blocks, `level` a heading among the headings alone."""

    count: int
    allowed: Array = field(init=False)
    start: Array = field(init=False)
    run_in: Array = field(init=False)
    depth: Array = field(init=False)
    level: Array = field(init=False)

    def __post_init__(self) -> None:
        self.allowed = np.ones((self.count, len(ROLES)), bool)
        self.start, self.run_in, self.depth, self.level = np.full((4, self.count), UNKNOWN)

    def part(self, lines: Array) -> "Targets":
        part = Targets(len(lines))
        for name in ("allowed", "start", "run_in", "depth", "level"):
            setattr(part, name, getattr(self, name)[lines])
        return part

    @property
    def furniture(self) -> Array:
        mask = role_mask(FURNITURE)
        maybe, maybe_not = self.allowed[:, mask].any(axis=1), self.allowed[:, ~mask].any(axis=1)
        return np.where(maybe & maybe_not, UNKNOWN, maybe)

    @property
    def has_tree(self) -> bool:
        return bool((self.depth != UNKNOWN).any() or (self.level != UNKNOWN).any())

    def narrow(self, lines: Array | list[int], roles: Collection[Role]) -> None:
        """Allow only these roles. Where that contradicts what was known, the new word counts."""
        both = self.allowed[lines] & role_mask(roles)
        self.allowed[lines] = np.where(both.any(axis=1, keepdims=True), both, role_mask(roles))

    def add_blocks(self, pages: Sequence[PageLines], blocks: Sequence[KnownBlock]) -> None:
        owners = _owners_among(pages, blocks)
        for owner in np.unique(owners[owners >= 0]).tolist():
            block, lines = blocks[owner], np.flatnonzero(owners == owner)
            roles = set(block.roles)
            self.narrow(lines[:1], roles | RUNNING_TEXT if block.run_in else roles)
            self.narrow(lines[1:], roles | RUNNING_TEXT if roles & RUNNING_TEXT else roles)
            self.run_in[lines] = 0
            self.run_in[lines[0]], self.depth[lines[0]] = block.run_in, block.depth
            if not roles & {"contents_entry", *FURNITURE}:
                self.start[lines] = 0
                self.start[lines[0]] = 1


def _owners_among(pages: Sequence[PageLines], blocks: Sequence[KnownBlock]) -> Array:
    """A watermark's box covers the text around it, so it owns only lines that are askew or nearly as tall."""
    owners = owners_of_lines(pages, [block.regions for block in blocks])
    marks = {owner: block.regions[0].box for owner, block in enumerate(blocks) if set(block.roles) == {"watermark"}}
    if marks:
        others = owners_of_lines(pages, [() if k in marks else block.regions for k, block in enumerate(blocks)])
        for k, line in enumerate(line for page in pages for line in page.lines):
            if (box := marks.get(owners[k])) and not line.askew and line.height() < 0.4 * (box[3] - box[1]):
                owners[k] = others[k]
    return owners


def owners_of_lines(pages: Sequence[PageLines], regions: Sequence[Sequence[Region]]) -> Array:
    """For each line, which of the lists of regions covers most of it, or -1. Of two that do, the tighter."""
    by_page: dict[int, list[tuple[float, ...]]] = {}
    for owner, parts in enumerate(regions):
        for region in parts:
            by_page.setdefault(region.page, []).append((*region.box, owner))
    found = []
    for page in pages:
        owners = np.full(len(page.lines), -1)
        if page.lines and page.page.number in by_page:
            areas = np.array(by_page[page.page.number])
            boxes = np.array([as_shown(page, line) for line in page.lines])[:, None]
            covered = shared_areas(boxes, areas[:, :4]) / np.maximum(box_areas(boxes), 1e-3)
            best = (covered - 0.01 * np.log1p(box_areas(areas).clip(0))).argmax(axis=1)
            owners = np.where(covered[np.arange(len(best)), best] > 0.1, areas[best, 4], -1).astype(int)
        found.append(owners)
    return np.concatenate(found)


def known_blocks(document: Document) -> Iterable[KnownBlock]:
    """The blocks of a corrected or generated document."""
    opened = {
        block.id: children[0] for block in document.blocks if block.run_in and (children := document.children(block))
    }
    absorbed = {child.id for child in opened.values()}
    absorbed |= _numbers_of_listings(document)
    for block in document.blocks:
        if block.id in absorbed:
            continue
        depth = 1 + sum(above.id not in absorbed for above in document.ancestors(block))
        if text := opened.get(block.id):
            yield KnownBlock(RUNNING_TEXT, block.regions + text.regions, depth, run_in=1)
        else:
            yield KnownBlock([block.role], block.regions, depth if block.role in NODE_ROLES else UNKNOWN)


def _numbers_of_listings(document: Document) -> set[str]:
    """The ids of the line numbers beside code. They share their printed lines with it, and those lines are code."""
    listings: dict[int, list[Box]] = {}
    for block in document.blocks:
        for region in block.regions if block.role == "code" else ():
            listings.setdefault(region.page, []).append(region.box)
    return {
        block.id
        for block in document.blocks
        if block.role == "line_number"
        for region in block.regions
        if any(box[1] < region.box[3] and region.box[1] < box[3] for box in listings.get(region.page, ()))
    }
