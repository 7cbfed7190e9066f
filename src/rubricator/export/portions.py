"""Which part of a block stands in each of its regions, and where that is in a picture of the page."""

import math
from collections import defaultdict
from typing import NamedTuple

from rubricator.document import Block, Box, Document, Line, Page, Region
from rubricator.document.boxes import holds_centre
from rubricator.export.wording import source_stem, trimmed_part


class Part(NamedTuple):
    """The characters `block.text[start:end]` stand in `region`, which is `block.regions[ordinal]`."""

    block: Block
    ordinal: int
    region: Region
    start: int
    end: int
    lines: list[Line]


def parts_of(block: Block) -> list[Part]:
    """One for each region. Together they hold all the text."""
    if not block.regions:
        return []
    ordered = sorted(block.lines, key=lambda line: line.start)
    if len(block.regions) == 1:
        return [Part(block, 0, block.regions[0], *trimmed_part(block, 0, len(block.text)), ordered)]
    lines: list[list[Line]] = [[] for _ in block.regions]
    current = 0
    for line in ordered:
        later = (index for index in range(current, len(lines)) if _holds(block.regions[index], line))
        current = next(later, current)
        lines[current].append(line)
    parts, end = [], len(block.text)
    for index in reversed(range(len(lines))):
        start = 0 if index == 0 else min(lines[index][0].start, end) if lines[index] else end
        parts.append(Part(block, index, block.regions[index], *trimmed_part(block, start, end), lines[index]))
        end = start
    return parts[::-1]


def parts_by_page(document: Document) -> dict[int, list[Part]]:
    on_page = defaultdict(list)
    for block in document.blocks:
        for part in parts_of(block):
            on_page[part.region.page].append(part)
    return on_page


def _holds(region: Region, line: Line) -> bool:
    return region.page == line.page and holds_centre(region.box, line.box)


class Picture(NamedTuple):
    """A page's picture, named and sized as `pdftoppm -png -cropbox` makes it."""

    page: Page
    stem: str
    width: int
    height: int
    scale: float

    def pixels(self, box: Box) -> tuple[int, int, int, int]:
        """The whole pixels that cover `box`, as far as they are in the picture."""
        left, top, right, bottom = [value * self.scale for value in box]
        if not (0 <= left <= right <= self.width and 0 <= top <= bottom <= self.height):
            left, right = sorted(min(max(x, 0), self.width) for x in (left, right))
            top, bottom = sorted(min(max(y, 0), self.height) for y in (top, bottom))
        return math.floor(left), math.floor(top), math.ceil(right), math.ceil(bottom)


def pictures_of(document: Document, dpi: int) -> list[Picture]:
    """Numbers are padded to the length of the file's last, whichever pages were parsed."""
    count = document.source and document.source.page_count
    stem, digits = source_stem(document), len(str(count or max((page.number for page in document.pages), default=0)))
    return [
        Picture(
            page,
            f"{stem}-{page.number:0{digits}}",
            math.ceil(page.width * dpi / 72),
            math.ceil(page.height * dpi / 72),
            dpi / 72,
        )
        for page in document.pages
        if page.problem != "damaged"
    ]
