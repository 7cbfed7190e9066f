"""A block: its role, its text, and where and how that is printed."""

from __future__ import annotations

from typing import Literal, get_args

from msgspec import Struct
from msgspec.structs import replace

from rubricator.document.table import Box, Cell, grid

Role = Literal[
    "title",
    "heading",
    "paragraph",
    "list_item",
    "caption",
    "figure",
    "table",
    "formula",
    "footnote",
    "reference",
    "author",
    "affiliation",
    "abstract",
    "keywords",
    "biography",
    "contents_entry",
    "form",
    "signature",
    "page_header",
    "page_footer",
    "page_number",
    "line_number",
    "watermark",
    "code",
]
ROLES: tuple[Role, ...] = get_args(Role)
FURNITURE: frozenset[Role] = frozenset({"page_header", "page_footer", "page_number", "line_number", "watermark"})

Zone = Literal["cover", "contents", "introduction", "recitals", "body", "signatures", "attachments"]
ZONES: tuple[Zone, ...] = get_args(Zone)


class Region(Struct, frozen=True, gc=False):
    """Where a block, or a part of it, stands: [x0, y0, x1, y1] in points from the page's top left."""

    page: int
    box: Box


class Line(Struct, frozen=True, gc=False):
    """One printed line of a block: the characters `text[start:end]`, and where they stand."""

    start: int
    end: int
    page: int
    box: Box


class Span(Struct, frozen=True, omit_defaults=True, gc=False):
    """The characters `text[start:end]` of a block, which share one style."""

    start: int
    end: int
    font: str
    size: float
    color: str = "#000000"
    bold: bool = False
    italic: bool = False
    underline: bool = False
    struck: bool = False
    hidden: bool = False
    link: str | None = None
    superscript: bool = False
    subscript: bool = False


class NoteMark(Struct, frozen=True, gc=False):
    """The characters `text[start:end]` of a block, which call up the footnote with this id."""

    start: int
    end: int
    footnote: str


class Block(Struct, frozen=True, gc=False):
    """A heading, paragraph, table or other unit. Its text includes its number or bullet.

    A table has `cells`, row by row. A caption has in `caption_of` the id of its figure, table or formula. A formula
    has its `latex`, if that could be built.
    """

    id: str
    role: Role
    text: str
    parent: str | None = None
    zone: Zone | None = None
    number: str | None = None
    run_in: bool = False
    labels: tuple[str, ...] = ()
    confidence: float = 1.0
    regions: tuple[Region, ...] = ()
    lines: tuple[Line, ...] = ()
    spans: tuple[Span, ...] = ()
    cells: tuple[Cell, ...] = ()
    caption_of: str | None = None
    note_marks: tuple[NoteMark, ...] = ()
    latex: str | None = None

    @property
    def page(self) -> int | None:
        """The page on which the block starts."""
        return self.regions[0].page if self.regions else None

    def grid(self) -> list[list[Cell | None]]:
        """A table's cells by row and column. One that spans is in each place that it covers; an empty one is None."""
        return grid(self.cells)

    def rows(self) -> list[list[str]]:
        """A table's texts by row and column, as for a CSV file. That of a cell that spans is repeated."""
        return [[self.text[cell.start : cell.end] if cell else "" for cell in row] for row in self.grid()]

    def among(self, ids: set[str]) -> Block:
        """Without its ties to the blocks that a part of the document leaves out."""
        return replace(
            self,
            caption_of=self.caption_of if self.caption_of in ids else None,
            note_marks=tuple(mark for mark in self.note_marks if mark.footnote in ids),
        )
