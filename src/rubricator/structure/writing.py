"""Drafts to blocks: their text, lines, spans, regions and cells."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from operator import add
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from rubricator.arrays import Array, changes, expand_ranges, run_ends, runs_of, shifted, slices_of
from rubricator.document import Block, Cell, Line, Region, Role, Span
from rubricator.document.boxes import enclosing
from rubricator.read.scripts import IDEOGRAPHIC, run_together, scripts_of
from rubricator.structure.blocks import Draft, as_boxes, shown_boxes
from rubricator.structure.captions import tie_captions
from rubricator.structure.footnotes import tie_footnotes
from rubricator.structure.hyphens import join_hyphens
from rubricator.structure.sheet import Sheet

if TYPE_CHECKING:
    from rubricator.layout.tables.cells import Table
    from rubricator.layout.tables.pieces import Piece

_KEEP_LINE_BREAKS: frozenset[Role] = frozenset({"figure", "formula", "form", "signature"})
_JOINTS = ("", " ", "\n", "\t")
_NOTHING, _SPACE, _LINE_BREAK, _TAB = range(4)

Item = TypeVar("Item")


def write_blocks(sheet: Sheet, drafts: Sequence[Draft]) -> list[Block]:
    parts = _Parts(sheet, drafts)
    ids = {draft: f"b{position}" for position, draft in enumerate(drafts, 1)}
    blocks = [
        Block(
            ids[draft],
            draft.role,
            "".join(texts),
            ids[draft.parent] if draft.parent else None,
            number=draft.number,
            run_in=draft.run_in,
            confidence=round(draft.confidence, 3),
            regions=_with_pictures(regions, draft.pictures) if draft.pictures else regions,
            lines=lines,
            spans=spans,
            cells=_cells(draft.table, lines) if draft.table else (),
        )
        for draft, texts, regions, lines, spans in zip(
            drafts, parts.texts(), parts.regions(), parts.lines(), parts.spans(), strict=True
        )
    ]
    tie_captions(blocks)
    tie_footnotes(blocks)
    return blocks


class _Parts:
    """The lines of all the drafts, or the stretches of them that a draft has, each with what joins it to the next.

    The public methods give a tuple for each draft.
    """

    def __init__(self, sheet: Sheet, drafts: Sequence[Draft]) -> None:
        self._sheet, self._drafts = sheet, drafts
        pieces = {draft: _pieces(draft.table) for draft in drafts if draft.table}
        lines = [[piece.line for piece in pieces[draft]] if draft.table else draft.lines for draft in drafts]
        counts = np.fromiter(map(len, lines), int, len(lines))
        self._draft, firsts = np.arange(len(drafts)).repeat(counts), counts.cumsum() - counts
        self._line = line = np.fromiter(chain.from_iterable(lines), int, len(self._draft))
        self._is_area = np.array([draft.role in _KEEP_LINE_BREAKS for draft in drafts], bool)[self._draft]
        self._is_cell, is_cut = np.zeros((2, len(line)), bool)
        self._start, self._stop, boxes = np.zeros_like(line), sheet.text.length[line], sheet.lines["box"][line]
        self._joint = np.where(self._is_area, _LINE_BREAK, _SPACE)
        for draft, first, end in zip(drafts, firsts.tolist(), (firsts + counts).tolist(), strict=True):
            if draft.table:
                self._start[first:end] = [piece.start for piece in pieces[draft]]
                self._stop[first:end] = [piece.start + len(piece.text) for piece in pieces[draft]]
                boxes[first:end] = [(piece.left, piece.top, piece.right, piece.bottom) for piece in pieces[draft]]
                self._joint[first:end], self._is_cell[first:end] = _table_joints(draft.table), True
            elif draft.ranges:
                self._start[first:end], self._stop[first:end] = zip(*draft.ranges, strict=True)
                is_cut[first:end] = True
            else:
                if draft.stop is not None:
                    self._stop[end - 1], is_cut[end - 1] = draft.stop, True
                if draft.skip:
                    self._start[first], is_cut[first] = draft.skip, True
        self._joint[(firsts + counts - 1)[counts > 0]] = _NOTHING
        self._page, self._boxes = sheet.lines["page"][line], self._shown(boxes, np.flatnonzero(is_cut))

        self._texts = self._join()
        widths = self._stop - self._start + (self._joint != _NOTHING)
        before = np.hstack([0, widths.cumsum()])
        self._offset = before[:-1] - before[firsts][self._draft]
        self._next_offset = self._offset + widths

    def _shown(self, boxes: Array, cut: Array) -> Array:
        """The parts that are `cut` from a line reach only as far as their words."""
        sheet, page, shown = self._sheet, self._sheet.page_index[self._line], np.empty(boxes.shape)
        opening, closing = (sheet.place_at(self._line[cut], edge[cut]) for edge in (self._start, self._stop - 1))
        boxes[cut, 0] = np.minimum(opening["left"], closing["left"])
        boxes[cut, 2] = np.maximum(opening["right"], closing["right"])
        order = page.argsort(kind="stable")
        for index, own in runs_of(page[order]):
            shown[order[own]] = shown_boxes(sheet.pages[index], boxes.take(order[own], axis=0))
        return shown

    def _join(self) -> list[str]:
        """The text of each part. Some hyphens are dropped here, and the space after them or between ideographs."""
        sheet, start, stop, joint = self._sheet, self._start, self._stop, self._joint
        texts = list(map(sheet.texts.__getitem__, self._line.tolist()))
        cut = np.flatnonzero(stop - start < sheet.text.length[self._line])
        for part, first, end in zip(cut.tolist(), start[cut].tolist(), stop[cut].tolist(), strict=True):
            texts[part] = texts[part][first:end]
        spaced, base = np.flatnonzero(joint == _SPACE), sheet.text.starts[self._line]
        last, following = sheet.text.codes[(base + stop - 1)[spaced]], sheet.text.codes[(base + start)[spaced + 1]]
        is_broken = np.isin(last, list(map(ord, "-‐–—")))
        for part in spaced[~is_broken & (np.maximum(scripts_of(last), scripts_of(following)) == IDEOGRAPHIC)].tolist():
            if run_together(texts[part], texts[part + 1]) and texts[part] != self._drafts[self._draft[part]].number:
                joint[part] = _NOTHING
        broken = spaced[is_broken].tolist()
        joined = join_hyphens([(texts[part], texts[part + 1]) for part in broken], sheet.text)
        for part, (dropped, between) in zip(broken, joined, strict=True):
            joint[part] = _SPACE if between else _NOTHING
            if dropped:
                texts[part], stop[part] = texts[part][:-1], stop[part] - 1
        return texts

    def _by_draft(self, items: Iterable[Item], draft: Array) -> Iterator[tuple[Item, ...]]:
        listed = tuple(items)
        return (listed[own] for own in slices_of(draft, len(self._drafts)))

    def texts(self) -> Iterator[tuple[str, ...]]:
        return self._by_draft(map(add, self._texts, [_JOINTS[joint] for joint in self._joint.tolist()]), self._draft)

    def lines(self) -> Iterator[tuple[Line, ...]]:
        fields = self._offset.tolist(), (self._offset + self._stop - self._start).tolist(), self._page.tolist()
        return self._by_draft(map(Line, *fields, as_boxes(self._boxes)), self._draft)

    def spans(self) -> Iterator[tuple[Span, ...]]:
        """A joint has the style of what it follows."""
        sheet, base = self._sheet, self._sheet.text.starts[self._line]
        span_ends = sheet.text.starts[sheet.spans["line"]] + sheet.spans["end"]
        last = span_ends.searchsorted(base + self._stop)
        part, span = expand_ranges(span_ends.searchsorted(base + self._start, "right"), last + 1)
        moved = span_ends[span] + (self._offset - base - self._start)[part]
        ends = np.where(span == last[part], self._next_offset[part], moved)
        draft, style = self._draft[part], (2 * sheet.spans["style"] + sheet.spans["raised"])[span]
        firsts = np.flatnonzero(changes(draft) | changes(style))
        ends, draft = ends[run_ends(firsts, len(part)) - 1], draft[firsts]
        starts = np.where(changes(draft), 0, shifted(ends, -1))
        styles = [(*one, raised) for one in sheet.styles for raised in (False, True)]
        rows = zip(starts.tolist(), ends.tolist(), style[firsts].tolist(), strict=True)
        return self._by_draft([Span(start, end, *styles[number]) for start, end, number in rows], draft)

    def regions(self) -> Iterator[tuple[Region, ...]]:
        """One for each stretch that reads downwards on a page; a table, figure or form has one a page."""
        line, lines = self._line, self._sheet.lines
        downwards = ~changes(lines["column"][line]) | (lines["baseline"][line] > shifted(lines["baseline"][line], -1))
        goes_on = ((line == shifted(line, -1) + 1) & downwards) | self._is_area | self._is_cell
        order = np.lexsort((self._page * self._is_cell, self._draft))
        page, boxes = self._page[order], self._boxes.take(order, axis=0)
        firsts = np.flatnonzero(changes(self._draft) | changes(page) | ~goes_on)
        bounds = np.hstack([np.minimum.reduceat(boxes[:, :2], firsts), np.maximum.reduceat(boxes[:, 2:], firsts)])
        return self._by_draft(map(Region, page[firsts].tolist(), as_boxes(bounds)), self._draft[firsts])


def _pieces(table: "Table") -> list["Piece"]:
    return [piece for cell in table.cells for piece in cell.pieces] + table.typed_rules


def _table_joints(table: "Table") -> list[int]:
    """Cell by cell, with a tab between two cells and a line break between two rows."""
    joints = []
    for cell, following in zip(table.cells, [*table.cells[1:], None], strict=True):
        joints += [_SPACE] * (len(cell.pieces) - 1)
        joints.append(_TAB if following and following.top == cell.top else _LINE_BREAK)
    return joints + [_LINE_BREAK] * len(table.typed_rules)


def _cells(table: "Table", lines: Sequence[Line]) -> tuple[Cell, ...]:
    cells, first = [], 0
    for cell in table.cells:
        own, first = lines[first : first + len(cell.pieces)], first + len(cell.pieces)
        page, end = own[0].page, own[-1].end - cell.pieces[-1].filler
        box = own[0].box if len(own) == 1 else enclosing([line.box for line in own if line.page == page])
        spans = cell.bottom - cell.top + 1, cell.last - cell.first + 1
        cells.append(Cell(own[0].start, end, cell.top, cell.first, page, box, *spans, cell.top < table.header_rows))
    return tuple(cells)


def _with_pictures(regions: Sequence[Region], pictures: Sequence[Region]) -> tuple[Region, ...]:
    joined = list(regions)
    for picture in pictures:
        if joined and joined[-1].page == picture.page:
            joined[-1] = Region(picture.page, enclosing([joined[-1].box, picture.box]))
        else:
            joined.append(picture)
    return tuple(joined)
