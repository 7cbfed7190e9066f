"""Passages to blocks: their text, lines, spans and regions, in the coordinates that a viewer shows."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from rubricator.arrays import Array, turn_boxes
from rubricator.document import Block, Box, Line, Region, Role, Span
from rubricator.layout.lines import PageLines
from rubricator.read.page import frame_size
from rubricator.structure.hyphens import Hyphens
from rubricator.structure.sheet import Sheet

_KEEP_LINE_BREAKS: frozenset[Role] = frozenset({"table", "figure", "formula", "form", "signature"})


@dataclass(slots=True, eq=False)
class Draft:
    """A block to be: lines of the sheet, less the first `skip` characters and anything from `stop` in the last."""

    role: Role
    lines: list[int]
    confidence: float
    parent: "Draft | None" = None
    number: str | None = None
    run_in: bool = False
    skip: int = 0
    stop: int | None = None
    pictures: list[Region] = field(default_factory=list)


def as_shown(page: PageLines, boxes: Array) -> list[Box]:
    width, height = frame_size(page.page, page.turns)
    inside = boxes.astype(float).clip(0, [width, height, width, height])
    return list(map(tuple, turn_boxes(inside, width, height, page.turns).round(2).tolist()))


class BlockWriter:
    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
        self._hyphens = Hyphens(sheet.texts)
        self._boxes = [box for page in sheet.pages for box in as_shown(page, page.lines["box"])]
        self._pages, self._columns = sheet.lines["page"].tolist(), sheet.lines["column"].tolist()
        self._baselines = sheet.lines["baseline"].tolist()
        self._first_span = sheet.first_span.tolist()
        self._span_ends, self._span_styles = sheet.spans["end"].tolist(), sheet.spans["style"].tolist()

    def write(self, drafts: Sequence[Draft]) -> list[Block]:
        ids = {draft: f"b{position}" for position, draft in enumerate(drafts, 1)}
        return [self._block(draft, ids[draft], ids[draft.parent] if draft.parent else None) for draft in drafts]

    def _block(self, draft: Draft, block_id: str, parent: str | None) -> Block:
        texts = [self._sheet.texts[line] for line in draft.lines]
        boxes = [self._boxes[line] for line in draft.lines]
        if draft.stop is not None:
            texts[-1], boxes[-1] = texts[-1][: draft.stop], self._part_box(draft.lines[-1], 0, draft.stop)
        if draft.skip:
            boxes[0] = self._part_box(draft.lines[0], draft.skip, len(texts[0]))
            texts[0] = texts[0][draft.skip :]

        pieces, lines, offset, skip = [], [], 0, draft.skip
        runs: list[list[int]] = []
        plain_joint = "\n" if draft.role in _KEEP_LINE_BREAKS else " "
        for line, text, following, box in zip(draft.lines, texts, [*texts[1:], ""], boxes, strict=False):
            joint = plain_joint if following else ""
            if joint == " " and text[-1] in "-‐":
                dropped, joint = self._hyphens.join(text, following)
                text = text[:-1] if dropped else text
            end = offset + len(text)
            for span in range(self._first_span[line], self._first_span[line + 1]):
                start, stop = runs[-1][1] if runs else 0, min(self._span_ends[span] - skip + offset, end)
                if runs and runs[-1][2] == self._span_styles[span]:
                    runs[-1][1] = max(stop, start)
                elif stop > start:
                    runs.append([start, stop, self._span_styles[span]])
            lines.append(Line(offset, end, self._pages[line], box))
            pieces += [text, joint]
            offset, skip = end + len(joint), 0
            runs[-1][1] = offset

        styles = self._sheet.styles
        return Block(
            block_id,
            draft.role,
            "".join(pieces),
            parent,
            number=draft.number,
            run_in=draft.run_in,
            confidence=round(draft.confidence, 3),
            regions=self._regions(draft, lines),
            lines=tuple(lines),
            spans=tuple([Span(start, end, *styles[style]) for start, end, style in runs]),
        )

    def _part_box(self, line: int, start: int, end: int) -> Box:
        sheet = self._sheet
        first, last = sheet.place_at(np.array([line, line]), np.array([start, end - 1])).tolist()
        _, top, _, bottom = sheet.lines["box"][line].tolist()
        left, right = sorted((first[2], last[3]))
        return as_shown(sheet.pages[sheet.page_index[line]], np.array([[left, top, right, bottom]]))[0]

    def _regions(self, draft: Draft, lines: list[Line]) -> tuple[Region, ...]:
        """One region for each stretch that reads downwards on a page; a table or figure has one a page."""
        stretches: list[tuple[int, list[Box]]] = []
        whole, previous = draft.role in _KEEP_LINE_BREAKS, -1
        for index, line in zip(draft.lines, lines, strict=True):
            goes_on = index == previous + 1 and (
                self._columns[index] == self._columns[previous] or self._baselines[index] > self._baselines[previous]
            )
            if stretches and stretches[-1][0] == line.page and (whole or goes_on):
                stretches[-1][1].append(line.box)
            else:
                stretches.append((line.page, [line.box]))
            previous = index
        for picture in draft.pictures:
            if stretches and stretches[-1][0] == picture.page:
                stretches[-1][1].append(picture.box)
            else:
                stretches.append((picture.page, [picture.box]))
        return tuple([Region(page, _bounds(boxes)) for page, boxes in stretches])


def _bounds(boxes: list[Box]) -> Box:
    if len(boxes) == 1:
        return boxes[0]
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)
