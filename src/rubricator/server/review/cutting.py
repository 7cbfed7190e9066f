"""Cutting and joining blocks, with their lines, spans, cells and regions."""

from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from typing import TypeVar

from msgspec.structs import replace

from rubricator.document import Block, Cell, Line, Region, Role, Span
from rubricator.document.boxes import enclosing
from rubricator.document.numbering import read_marker
from rubricator.document.table import grid_size
from rubricator.export.wording import trimmed_part
from rubricator.server.review.indents import indented, unindented

Range = TypeVar("Range", Line, Span, Cell)

_KEEP_LINE_BREAKS: frozenset[Role] = frozenset({"table", "figure", "formula", "form", "signature", "code"})
_AS_SPACES = str.maketrans("\n\t", "  ")
_SAME_ROW = 2.0  # points


def with_role(block: Block, role: Role) -> Block:
    """With the number, cells, LaTeX, line breaks and indents that go with the role."""
    if role != block.role and "code" in (role, block.role):
        block = indented(block) if role == "code" else unindented(block)
    marker = read_marker(block.text) if role in ("heading", "list_item") else None
    keeps_number = role in ("heading", "list_item") and block.number and len(block.number) <= len(block.text)
    return replace(
        block,
        role=role,
        text=block.text if role in _KEEP_LINE_BREAKS else block.text.translate(_AS_SPACES),
        number=block.number if keeps_number else marker.number if marker else None,
        cells=block.cells if role == "table" else (),
        latex=block.latex if role == "formula" else None,
    )


def cut(block: Block, start: int, end: int) -> Block:
    """The part that holds `text[start:end]`, which must not be blank. Only the first part keeps the number."""
    start, end = trimmed_part(block, start, end)
    lines = tuple(_inside((_narrowed(line, start, end) for line in block.lines), start, end))
    cells = tuple(_inside(block.cells, start, end))
    first_row = min((cell.row for cell in cells), default=0)
    part_of_block = replace(
        block,
        text=block.text[start:end],
        number=None if start else block.number,
        regions=_fused((Region(line.page, line.box) for line in lines), block.role) or block.regions,
        lines=lines,
        spans=tuple(_inside(block.spans, start, end)),
        cells=tuple(replace(cell, row=cell.row - first_row) for cell in cells),
        note_marks=(),
        latex=block.latex if end - start == len(block.text) else None,
    )
    return with_role(part_of_block, block.role)


def _inside(ranges: Iterable[Range], start: int, end: int) -> Iterator[Range]:
    for one in ranges:
        if max(one.start, start) < min(one.end, end):
            yield replace(one, start=max(one.start, start) - start, end=min(one.end, end) - start)


def _narrowed(line: Line, start: int, end: int) -> Line:
    """The places of single characters are not stored, so each is taken to be as wide as any other."""
    if not (line.start < start < line.end or line.start < end < line.end):
        return line
    left, top, right, bottom = line.box
    width = (right - left) / (line.end - line.start)
    edges = (round(left + width * (min(max(offset, line.start), line.end) - line.start), 2) for offset in (start, end))
    return replace(line, box=(next(edges), top, next(edges), bottom))


def join(blocks: Sequence[Block], role: Role) -> Block:
    """One block with the text of all, and the id, parent and zone of the first."""
    whole = with_role(reduce(_join_two, (with_role(block, role) for block in blocks)), role)
    return indented(whole) if role == "code" and len(blocks) > 1 else whole


def _join_two(first: Block, second: Block) -> Block:
    same_row = bool(first.lines and second.lines and _goes_on(first.lines[-1], second.lines[0]))
    same_row = same_row and first.role != "table"
    if not (first.text and second.text):
        joint = ""
    elif first.role in _KEEP_LINE_BREAKS and not same_row:
        joint = "\n"
    else:
        joint = "" if first.text[-2:-1].isalpha() and first.text[-1] == "-" and second.text[0].islower() else " "
    offset = len(first.text) + len(joint)
    lines = [*first.lines, *_moved(second.lines, offset)]
    if same_row:
        before, after = lines[len(first.lines) - 1 : len(first.lines) + 1]
        whole = Line(before.start, after.end, before.page, enclosing((before.box, after.box)))
        lines[len(first.lines) - 1 : len(first.lines) + 1] = [whole]
    spans = [*first.spans[:-1], *(replace(span, end=offset) for span in first.spans[-1:])]
    for span in _moved(second.spans, offset):
        goes_on = spans and replace(spans[-1], start=span.start, end=span.end) == span
        spans.append(replace(spans.pop(), end=span.end) if goes_on else span)
    cells: list[Cell] = []
    if first.cells or second.cells:
        cells += _cells(first)
        rows, _ = grid_size(cells)
        cells += (replace(cell, row=cell.row + rows, header=False) for cell in _moved(_cells(second), offset))
    return replace(
        first,
        text=first.text + joint + second.text,
        labels=tuple(dict.fromkeys(first.labels + second.labels)),
        regions=_fused(first.regions + second.regions, first.role),
        lines=tuple(lines),
        spans=tuple(spans),
        cells=tuple(cells),
        note_marks=(),
        latex=None if first.text and second.text else first.latex or second.latex,
    )


def _goes_on(before: Line, after: Line) -> bool:
    level = abs(before.box[3] - after.box[3]) < _SAME_ROW
    return before.page == after.page and level and before.box[2] - _SAME_ROW < after.box[0]


def _moved(ranges: Iterable[Range], offset: int) -> Iterator[Range]:
    return (replace(one, start=one.start + offset, end=one.end + offset) for one in ranges)


def _cells(table: Block) -> Sequence[Cell]:
    """Exporters write a table by its cells, so text that joins one becomes rows of it."""
    return table.cells or [Cell(one.start, one.end, row, 0, one.page, one.box) for row, one in enumerate(table.lines)]


def _fused(regions: Iterable[Region], role: Role) -> tuple[Region, ...]:
    """One region for each stretch that reads downwards on a page."""
    fused: list[Region] = []
    for region in regions:
        last = fused[-1] if fused and fused[-1].page == region.page else None
        if last and (role in _KEEP_LINE_BREAKS or region.box[3] > last.box[3] - _SAME_ROW):
            fused[-1] = Region(region.page, enclosing((last.box, region.box)))
        else:
            fused.append(region)
    return tuple(fused)
