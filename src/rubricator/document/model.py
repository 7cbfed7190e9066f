"""A parsed document: blocks in reading order, each naming its parent."""

from __future__ import annotations

from collections import defaultdict
from functools import cached_property
from itertools import groupby
from typing import TYPE_CHECKING, Literal

from msgspec import Struct
from msgspec.structs import replace

from rubricator.document.block import FURNITURE, ZONES, Block, Zone
from rubricator.document.citation import cite
from rubricator.document.map import ContentsLink, Reference, Term
from rubricator.document.metadata import Metadata

if TYPE_CHECKING:
    from rubricator.document.clauses import ClauseIndex

SCHEMA_VERSION = 2

PageProblem = Literal["no_text", "garbled_text", "damaged", "needs_ocr", "unsure_ocr", "too_large"]
_PROBLEMS: dict[PageProblem, str] = {
    "no_text": "no usable text",
    "garbled_text": "unreadable text (its fonts do not say which letters they draw)",
    "damaged": "damaged, could not be opened",
    "needs_ocr": "a scan; to read it, install Rubricator's [scan] extra",
    "unsure_ocr": "OCR could hardly read it; check the scan and the language",
    "too_large": "holds more than 150 megapixels, or too many characters, drawings or annotations",
}
# The words of the page that stands for a file in a portfolio, between its name and the cause.
UNREAD_MEMBER = "is in this portfolio, but cannot be read"
_MOST_NAMED_MEMBERS = 20


class Source(Struct, frozen=True):
    """The file that was parsed. `page_count` includes the pages that were not."""

    name: str
    sha256: str
    page_count: int | None = None


class Page(Struct, frozen=True):
    """A page as a viewer shows it, in points. `problem` is set where its text is missing or unusable.

    `scanned` says that its blocks come from its picture, and not from a text layer. `skew` is the tilt of a scan's
    text, in degrees clockwise; boxes enclose the tilted text. `partial` says that a choice of zones left out some of
    its blocks.
    """

    number: int
    width: float
    height: float
    problem: PageProblem | None = None
    scanned: bool = False
    skew: float = 0.0
    partial: bool = False


class Document(Struct, frozen=True, kw_only=True, dict=True):
    """The logical structure of one file. `blocks` is in reading order, and a parent precedes its children.

    `kind` is the user's name for its family, where a model for kinds was given. `title` is the printed one, or else
    that of the `metadata`. `language` is that of the text, in ISO 639-1.
    """

    schema_version: int = SCHEMA_VERSION
    source: Source | None = None
    kind: str | None = None
    title: str | None = None
    language: str | None = None
    metadata: Metadata | None = None
    pages: tuple[Page, ...]
    blocks: tuple[Block, ...]
    references: tuple[Reference, ...] = ()
    terms: tuple[Term, ...] = ()
    contents_links: tuple[ContentsLink, ...] = ()

    def __repr__(self) -> str:
        name = self.source.name if self.source else ""
        return f"<Document {name!r}: {len(self.pages)} pages, {len(self.blocks)} blocks>"

    @cached_property
    def _by_id(self) -> dict[str, Block]:
        return {block.id: block for block in self.blocks}

    @cached_property
    def _by_parent(self) -> dict[str | None, list[Block]]:
        children = defaultdict(list)
        for block in self.blocks:
            children[block.parent].append(block)
        return dict(children)

    @cached_property
    def _by_subject(self) -> dict[str, list[Block]]:
        captions = defaultdict(list)
        for block in self.blocks:
            if block.caption_of:
                captions[block.caption_of].append(block)
        return dict(captions)

    @cached_property
    def _clauses(self) -> ClauseIndex:
        from rubricator.document.clauses import ClauseIndex

        return ClauseIndex(self.blocks)

    @cached_property
    def _by_citation(self) -> dict[str | None, Block]:
        return {self.citation(block): block for block in reversed(self.blocks) if block.number}

    @property
    def headings(self) -> list[Block]:
        return [block for block in self.blocks if block.role == "heading"]

    def block(self, block_id: str) -> Block:
        return self._by_id[block_id]

    def children(self, block: Block | None = None) -> list[Block]:
        """The blocks directly under `block`, or the roots."""
        return list(self._by_parent.get(block.id if block else None, ()))

    def ancestors(self, block: Block) -> list[Block]:
        """The blocks that contain `block`, outermost first."""
        chain = []
        while block.parent is not None:
            block = self._by_id[block.parent]
            chain.append(block)
        return chain[::-1]

    def captions(self, block: Block) -> list[Block]:
        """The captions of a figure, table or formula."""
        return list(self._by_subject.get(block.id, ()))

    def footnotes(self, block: Block) -> list[Block]:
        """The footnotes that `block` calls up."""
        return [self._by_id[footnote] for footnote in dict.fromkeys(mark.footnote for mark in block.note_marks)]

    def heading_path(self, block: Block) -> list[str]:
        """The texts of the headings above `block`, outermost first; a heading ends its own path."""
        return [step.text for step in (*self.ancestors(block), block) if step.role == "heading"]

    def level(self, block: Block) -> int:
        """A heading's level, from 1. For another block, that of the heading it stands under, or 0."""
        return len(self.heading_path(block))

    def citation(self, block: Block) -> str | None:
        """How a lawyer would cite the clause that `block` is or stands in: "4.2(b)(iv)", "Exhibit A, 3(a)"."""
        return cite(step.number for step in (*self.ancestors(block), block) if step.number)

    def in_zones(self, *zones: Zone) -> Document:
        """Only the blocks of these zones. One whose parent is left out moves up to its nearest remaining ancestor."""
        if unknown := set(zones) - set(ZONES):
            raise ValueError(f"{', '.join(sorted(unknown))}: not among the zones {', '.join(ZONES)}")
        kept = []
        stand_in: dict[str | None, str | None] = {None: None}
        for block in self.blocks:
            stand_in[block.id] = block.id if block.zone in zones else stand_in[block.parent]
            if block.zone in zones:
                kept.append(replace(block, parent=stand_in[block.parent]))
        ids = {block.id for block in kept}
        left_out = (block for block in self.blocks if block.id not in ids and block.role not in FURNITURE)
        partial = {region.page for block in left_out for region in block.regions}
        return replace(
            self,
            pages=tuple(replace(page, partial=True) if page.number in partial else page for page in self.pages),
            blocks=tuple(block.among(ids) for block in kept),
            references=tuple(reference.among(ids) for reference in self.references if reference.block in ids),
            terms=tuple(part for term in self.terms if (part := term.among(ids)).definitions or part.uses),
            contents_links=tuple(link for link in self.contents_links if {link.entry, link.heading} <= ids),
        )

    def find(self, citation: str, *, within: str | None = None) -> list[Block]:
        """The clause cited as "4.2(b)", "Article IV" or "Exhibit A, 3", then all under it; empty if there is none.

        The clause is looked for in the main body, or `within` an attachment or another clause.
        """
        from rubricator.document.lookup import look_up

        citation = f"{within}, {citation}" if within else citation
        found = look_up(self._clauses, citation)
        if not found or self.citation(found) != citation:
            found = self._by_citation.get(citation, found)
        if not found:
            return []
        start, inside = self._clauses.positions[found.id], {found.id: found}
        for block in self.blocks[start + 1 : self._clauses.ends[start]]:
            if block.parent in inside:
                inside[block.id] = block
        return list(inside.values())

    def describe_problems(self) -> str | None:
        """One line that names the pages without usable text, if there are any."""
        parts = []
        for problem, meaning in _PROBLEMS.items():
            if numbers := [page.number for page in self.pages if page.problem == problem]:
                parts.append(f"{'page' if len(numbers) == 1 else 'pages'} {_as_ranges(numbers)}: {meaning}")
        parts += unread_members(self)[:_MOST_NAMED_MEMBERS]
        name = f"{self.source.name}: " if self.source else ""
        return name + "; ".join(parts) if parts else None


def unread_members(document: Document) -> list[str]:
    """The notice for each file of a portfolio that could not be read. No other damaged page has text."""
    texts: dict[int, list[str]] = {page.number: [] for page in document.pages if page.problem == "damaged"}
    for block in document.blocks if texts else ():
        for number, group in groupby(block.lines, lambda line: line.page):  # A block may run over several pages.
            if number in texts and (lines := list(group)):
                texts[number] += block.text[lines[0].start : lines[-1].end].split()
    return [notice.removesuffix(".") for notice in map(" ".join, texts.values()) if UNREAD_MEMBER in notice]


def _as_ranges(numbers: list[int]) -> str:
    runs = ([number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]))
    return ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
