"""The finished blocks: their text, lines, spans, regions and cells."""

# Compiled with Cython.

from dataclasses import dataclass
from typing import final

from rubricator.document import Block, Cell, Line, Region, Role, Span
from rubricator.document.boxes import enclosing
from rubricator.geometry import Rectangle, nearest
from rubricator.layout.line import TextLine
from rubricator.layout.shown import as_shown
from rubricator.layout.tables.cells import Table
from rubricator.layout.tables.pieces import Piece
from rubricator.read.scripts import run_together
from rubricator.read.words import Word
from rubricator.structure.blocks.addresses import is_cut_address
from rubricator.structure.blocks.hyphens import join_hyphens
from rubricator.structure.blocks.text_block import TextBlock
from rubricator.structure.blocks.typed_text import typed_lines
from rubricator.structure.captions import tie_captions
from rubricator.structure.footnotes import tie_footnotes
from rubricator.structure.lines.style import DocumentStyle

_KEEP_LINE_BREAKS: frozenset[Role] = frozenset({"figure", "formula", "form", "signature"})
_FIRST_IDEOGRAPH = 0x2E80
_MOST_ADDRESS_LINES = 8


@final
@dataclass(slots=True, eq=False)
class _Part:
    """A line of a block, or the stretch of one that the block has."""

    line: TextLine
    start: int
    text: str
    area: Rectangle
    joint: str = " "  # what stands between it and the next part


def write_blocks(style: DocumentStyle, blocks: list[TextBlock]) -> list[Block]:
    parts = [_parts_of(block, style) for block in blocks]
    _join_broken_words(parts, blocks, style)
    ids = {blocks[position]: f"b{position + 1}" for position in range(len(blocks))}
    written = [_write(blocks[position], parts[position], style, ids) for position in range(len(blocks))]
    tie_captions(written)
    tie_footnotes(written)
    return written


def _parts_of(block: TextBlock, style: DocumentStyle) -> list[_Part]:
    parts: list[_Part] = []
    joint = "\n" if block.role in _KEEP_LINE_BREAKS else " "
    if block.table is not None:
        parts = _table_parts(block.table)
    elif block.role == "code":
        parts = [_Part(line, 0, line.text, line, after) for line, after in typed_lines(block, style.pages)]
    elif block.ranges:
        parts = [
            _cut_from(block.lines[k], block.ranges[k][0], block.ranges[k][1], joint) for k in range(len(block.lines))
        ]
    else:
        parts = [_Part(line, 0, line.text, line, joint) for line in block.lines]
    if parts:
        parts[-1].joint = ""
    return parts


def _cut_from(line: TextLine, start: int, stop: int, joint: str) -> _Part:
    if stop - start == len(line.text):
        return _Part(line, 0, line.text, line, joint)
    first, last = line.word_at(start), line.word_at(stop - 1)
    area = Rectangle(min(first.left, last.left), line.top, max(first.right, last.right), line.bottom)
    return _Part(line, start, line.text[start:stop], area, joint)


def _table_parts(table: Table) -> list[_Part]:
    """Cell by cell, with a tab between two cells and a line break between two rows."""
    parts: list[_Part] = []
    piece: Piece
    for k in range(len(table.cells)):
        for piece in table.cells[k].pieces:
            parts.append(_Part(piece.line, piece.start, piece.text, piece))
        parts[-1].joint = "\t" if k + 1 < len(table.cells) and table.cells[k + 1].top == table.cells[k].top else "\n"
    return parts + [_Part(piece.line, piece.start, piece.text, piece, "\n") for piece in table.typed_rules]


def _join_broken_words(parts: list[list[_Part]], blocks: list[TextBlock], style: DocumentStyle) -> None:
    """Drops some hyphens, and the space after a hyphen, between ideographs or inside a web address."""
    broken: list[_Part] = []
    breaks = []
    for position in range(len(parts)):
        own: list[_Part] = parts[position]
        for k in range(len(own) - 1):
            part, following = own[k], own[k + 1].text
            if part.joint != " ":
                continue
            if part.text[-1] in "-‐–—":
                broken.append(part)
                breaks.append((part.text, following))
            elif max(ord(part.text[-1]), ord(following[0])) >= _FIRST_IDEOGRAPH:
                is_number = part.text == blocks[position].number
                part.joint = "" if run_together(part.text, following) and not is_number else " "
            elif _may_end_in_address(own, k) and is_cut_address(_last_word(own, k), following.partition(" ")[0]):
                part.joint = ""
    joins = join_hyphens(breaks, [line.text for line in style.lines])
    for k in range(len(broken)):
        is_dropped, broken[k].joint = joins[k]
        if is_dropped:
            broken[k].text = broken[k].text[:-1]


def _may_end_in_address(parts: list[_Part], place: int) -> bool:
    """A quick look for a slash, a colon or "www." in the last word."""
    text = parts[place].text
    for k in range(len(text) - 1, -1, -1):
        if text[k] == " ":
            return False
        if text[k] in "/:" or (k > 0 and text[k] == "." and text[k - 1] == "w"):
            return True
    return place > 0 and parts[place - 1].joint != " "


def _last_word(parts: list[_Part], place: int) -> str:
    """With its start, if that is on one of the few lines before."""
    word = parts[place].text
    for k in range(place - 1, max(place - _MOST_ADDRESS_LINES, -1), -1):
        if " " in word or (parts[k].joint and parts[k].text[-1] != "-"):
            break
        word = parts[k].text + word
    return word.rpartition(" ")[2]


def _write(block: TextBlock, parts: list[_Part], style: DocumentStyle, ids: dict[TextBlock, str]) -> Block:
    texts: list[str] = []
    lines, offset = [], 0
    for part in parts:
        box = as_shown(style.pages[part.line.page_index], part.area)
        lines.append(Line(offset, offset + len(part.text), part.line.page, box))
        texts += (part.text, part.joint)
        offset += len(part.text) + len(part.joint)
    return Block(
        ids[block],
        block.role,
        "".join(texts),
        None if block.parent is None else ids[block.parent],
        number=block.number,
        run_in=block.is_run_in,
        confidence=nearest(1000 * block.confidence) / 1000,
        regions=_regions(block, parts, style),
        lines=tuple(lines),
        spans=_spans(parts),
        cells=() if block.table is None else _cells(block.table, lines),
        latex=block.latex,
    )


def _spans(parts: list[_Part]) -> tuple[Span, ...]:
    """A space or a joint has the style of what it follows."""
    spans, start, offset = [], 0, 0
    current: Word | None = None
    for part in parts:
        words = part.line.words
        for k in range(part.line.place_at(part.start), len(words)):
            word = words[k]
            if word.start >= part.start + len(part.text):
                break
            if current is None:
                current = word
            elif _starts_span(word, current):
                end = offset + max(word.start - part.start, 0)
                spans.append(Span(start, end, *current.style, current.raised, current.lowered))
                current, start = word, end
        offset += len(part.text) + len(part.joint)
    if current is not None:
        spans.append(Span(start, offset, *current.style, current.raised, current.lowered))
    return tuple(spans)


def _starts_span(word: Word, before: Word) -> bool:
    is_level = word.raised == before.raised and word.lowered == before.lowered
    return not is_level or (word.style is not before.style and word.style != before.style)


def _regions(block: TextBlock, parts: list[_Part], style: DocumentStyle) -> tuple[Region, ...]:
    """One for each stretch that reads downwards on a page. A table, figure or form has one a page."""
    is_area: bool = block.table is not None or block.role in _KEEP_LINE_BREAKS
    areas: list[Rectangle] = []
    pages: list[int] = []
    for k in range(len(parts)):
        line, before = parts[k].line, parts[max(k - 1, 0)].line
        reads_on = line.index == before.index + 1 and (line.column == before.column or line.baseline > before.baseline)
        if block.role == "code":
            reads_on = line.column == before.column or line.baseline > before.baseline
        if k and line.page == before.page and (is_area or reads_on) and pages[-1] == line.page_index:
            areas[-1].grow_to(parts[k].area)
        elif block.table is not None and line.page_index in pages:
            # A row that a page break cuts goes back to the page before for its next cell.
            areas[pages.index(line.page_index)].grow_to(parts[k].area)
        else:
            areas.append(parts[k].area.outline())
            pages.append(line.page_index)
    regions = [
        Region(style.pages[pages[k]].page.number, as_shown(style.pages[pages[k]], areas[k])) for k in range(len(areas))
    ]
    for picture in block.pictures:
        if regions and regions[-1].page == picture.page:
            regions[-1] = Region(picture.page, enclosing([regions[-1].box, picture.box]))
        else:
            regions.append(picture)
    return tuple(regions)


def _cells(table: Table, lines: list[Line]) -> tuple[Cell, ...]:
    cells, first = [], 0
    for cell in table.cells:
        own, first = lines[first : first + len(cell.pieces)], first + len(cell.pieces)
        page, end = own[0].page, own[-1].end - cell.pieces[-1].filler
        box = own[0].box if len(own) == 1 else enclosing([line.box for line in own if line.page == page])
        rows, columns = cell.bottom - cell.top + 1, cell.last - cell.first + 1
        cells.append(
            Cell(own[0].start, end, cell.top, cell.first, page, box, rows, columns, cell.top < table.header_rows)
        )
    return tuple(cells)
