"""Where a table stops: the lines at its top and foot that do or do not keep to its columns."""

import re
from typing import NamedTuple

import numpy as np

from rubricator.arrays import Array, enclosing_box
from rubricator.layout.tables.cells import Table
from rubricator.structure.captions import label_kind
from rubricator.structure.flow import Flow
from rubricator.structure.tables.kinds import is_only_header

_NOTE = re.compile(r"(?i)(?:sources?|notes?|quelle|fuente|fonte) ?[:.—–]|exhibit \d").match
_WIDE_GAP_EMS = 0.85
# Blank space between two lines, in ems: inside a cell, between two rows, and the most for a row in columns.
_WRAPPED, _NEAR, _FARTHEST, _PAST_A_RULE = 0.45, 1.0, 2.2, 3.3
_MOST_LABELS = 3


def is_caption(text: str) -> bool:
    return bool(_NOTE(text)) or label_kind(text) in ("table", "figure")


class _Step(NamedTuple):
    """The next line out from a table whose type has this `size`. `parted` says that a wide rule lies between them."""

    line: int
    runs: Array
    size: float
    blank: float
    parted: bool


class Edges:
    """`page` holds the flow's positions of one page's lines. A line is free until a table takes it."""

    def __init__(self, flow: Flow, page: Array) -> None:
        self._flow, self._page, self._free = flow, page, np.ones(len(page), bool)
        self._boxes = flow.lines["box"]
        self._middles = (self._boxes[page, :2] + self._boxes[page, 2:]) / 2
        self._across = flow.sheet.pages[flow.sheet.page_index[flow.chosen[page[0]]]].rules.across

    def free(self, lines: Array) -> Array:
        return lines.compress(self._free[lines - self._page[0]])

    def take(self, lines: Array) -> Array:
        self._free[lines - self._page[0]] = False
        return lines

    def _bounds(self, lines: Array) -> list[float]:
        return list(enclosing_box(self._boxes[lines]).tolist())

    def _text(self, line: int) -> str:
        return self._flow.sheet.texts[int(self._flow.chosen[line])]

    def trimmed(self, lines: Array) -> Array:
        """Without the captions, notes and other undivided lines at either end."""
        own = self._flow.lines[lines]
        if len(set(own["column"].tolist())) > 1:
            return lines
        divided = [
            position
            for position in np.flatnonzero(own["abreast"] > 1).tolist()
            if own["abreast"][position] > 2 or not is_caption(self._text(lines[position]))
        ]
        return lines[divided[0] : divided[-1] + 1] if divided else lines[:0]

    def filled(self, lines: Array) -> Array:
        """With all other lines that stand among them."""
        box = self._bounds(lines)
        among = ((self._middles > box[:2]) & (self._middles < box[2:])).all(axis=1)
        return np.union1d(lines, self._page[among & self._free])

    def outgrowth(self, lines: Array, table: Table) -> Array:
        """The free lines above and below that belong to the table."""
        if table.width < 2:
            return lines[:0]
        left, top, right, bottom = self._bounds(lines)
        size = float(np.median(self._flow.size[lines]))
        boxes, heights = self._boxes[self._page], self._middles[:, 1]
        near = (boxes[:, 0] < right) & (boxes[:, 2] > left) & ~self._flow.lines["apart"][self._page]
        found = []
        for direction, edge, outside in ((-1, top, heights < top), (1, bottom, heights > bottom)):
            others = np.flatnonzero(near & outside)
            others = others[(direction * heights[others]).argsort(kind="stable")]
            found += self._reach(others.tolist(), table, size, edge, direction)
        return np.array(found, int)

    def _reach(self, others: list[int], table: Table, size: float, edge: float, direction: int) -> list[int]:
        taken: list[int] = []
        labels: list[int] = []  # of sections; they count only if a row comes after them
        for other in others:
            line = int(self._page[other])
            left, top, right, bottom = self._boxes[line].tolist()
            blank = (top - edge if direction > 0 else edge - bottom) / size
            if not self._free[other] or blank > _PAST_A_RULE or self._flow.size[line] > 1.4 * size:
                break
            if is_caption(self._text(line)):
                break
            parted = self._wide_rule(table, *sorted((edge - direction * 0.3 * size, (top + bottom) / 2)))
            step = _Step(line, self._runs(line), size, blank, parted)
            if self._ends_body(step, table, bool(labels)) if direction > 0 else self._adds_to_header(step, table):
                taken, labels = [*taken, *labels, line], []
            elif table.lefts[0] - 2 * size < left and right < table.lefts[1] and len(labels) < _MOST_LABELS:
                labels.append(line)
            else:
                break
            edge = max(edge, bottom) if direction > 0 else min(edge, top)
        return taken

    def _adds_to_header(self, step: _Step, table: Table) -> bool:
        line, runs, size, blank, parted = step
        if len(runs) > 1:
            return (parted or blank < _FARTHEST) and _keeps_to_columns(runs, table, size, -1)
        if not _is_over_values(runs, table, size) or self._flow.size[line] > 1.15 * size:
            return False
        top = self._boxes[line, 1]
        if self._wide_rule(table, top - 3 * size, top + 0.3 * size):
            return blank < 1.5 * _NEAR
        return blank < _NEAR and not parted and not self._flow.centred[line]

    def _ends_body(self, step: _Step, table: Table, after_label: bool) -> bool:
        """Whether a line is one more row, or the rest of a cell in the last."""
        line, runs, size, blank, parted = step
        if len(runs) > 1:
            return blank < _FARTHEST and not (parted and table.boxed) and _keeps_to_columns(runs, table, size, 1)
        wrapped = blank < _WRAPPED and not parted
        if _is_over_values(runs, table, size):
            bottom = self._boxes[line, 3]
            floored = blank < _NEAR and self._wide_rule(table, bottom - 0.3 * size, bottom + size)
            return (wrapped or floored) and not _crosses(runs, table, size)
        is_stub = runs[0, 1] < table.lefts[1] and self._flow.size[line] > 0.95 * size
        return bool(wrapped and is_stub and not after_label and self._text(line)[0].islower())

    def _runs(self, line: int) -> Array:
        """The left and right of each stretch of a line that has no wide gap in it."""
        words = self._flow.sheet.words_of(self._flow.chosen[line])
        gaps = words["left"][1:] - words["right"][:-1] > _WIDE_GAP_EMS * self._flow.size[line]
        return np.column_stack([words["left"][np.hstack([True, gaps])], words["right"][np.hstack([gaps, True])]])

    def _wide_rule(self, table: Table, top: float, bottom: float) -> bool:
        rules = self._across[(self._across[:, 0] > top) & (self._across[:, 0] < bottom)]
        return bool(((rules[:, 1] < table.rights[0]) & (rules[:, 2] > table.lefts[-1])).any())

    def are_one(self, upper: Array, first: Table, lower: Array, second: Table) -> bool:
        """Whether one table starts just under another, with the same columns and at most some labels between them."""
        (left, _, right, bottom), (other_left, top, other_right, _) = self._bounds(upper), self._bounds(lower)
        size = float(np.median(self._flow.size[lower]))
        if top < bottom - size or min(right, other_right) < max(left, other_left) or min(first.width, second.width) < 2:
            return False
        if first.boxed and second.boxed and first.height > 1 and top - bottom > _NEAR * size:
            return False
        boxes, heights = self._boxes[self._page], self._middles[:, 1]
        between = self._page[(heights > bottom) & (heights < top) & (boxes[:, 0] < right) & (boxes[:, 2] > left)]
        farthest = (_PAST_A_RULE if is_only_header(first) else _FARTHEST) + 1.5 * len(between)
        if len(between) > _MOST_LABELS or top - bottom > farthest * size:
            return False
        for line in between.tolist():
            is_label = self._boxes[line, 2] < max(first.lefts[1], second.lefts[1]) or self._flow.centred[line]
            if (
                not (is_label or is_only_header(first))
                or self._flow.size[line] > 1.12 * size
                or is_caption(self._text(line))
            ):
                return False
        narrower, wider = sorted((first, second), key=lambda table: table.width)
        columns = np.column_stack([narrower.lefts, narrower.rights])
        direction = -1 if is_only_header(first) and narrower is first else 1
        return 2 * narrower.width > wider.width and _keeps_to_columns(columns, wider, size, direction)


def _is_over_values(runs: Array, table: Table, size: float) -> bool:
    return bool(runs[0, 0] > table.rights[0] and runs[-1, 1] < table.rights[-1] + 3 * size)


def _crosses(runs: Array, table: Table, size: float) -> bool:
    """Whether any run reaches from one column into the next."""
    return bool(((runs[:, :1] < table.rights[:-1] - 0.3 * size) & (runs[:, 1:] > table.lefts[1:] + 0.3 * size)).any())


def _keeps_to_columns(runs: Array, table: Table, size: float, direction: int) -> bool:
    """Above a table, a label may span columns, but not the first."""
    if runs[0, 0] < table.lefts[0] - 4 * size or runs[-1, 1] > table.rights[-1] + 4 * size:
        return False
    if _crosses(runs if direction > 0 else runs[runs[:, 0] < table.rights[0]], table, size):
        return False
    under = (runs[:, :1] < table.rights + size) & (runs[:, 1:] > table.lefts - size)
    return bool(under.any(axis=0).sum() > 1 and under.any(axis=1).mean() >= 0.75)
