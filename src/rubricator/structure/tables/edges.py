"""Where a table stops: the lines at its top and foot that do or do not keep to its columns."""

# Compiled with Cython.

import re
from dataclasses import dataclass
from operator import attrgetter
from typing import final

from rubricator.geometry import Rectangle, count_below, enclosing, median, nearest
from rubricator.layout.line import PageLines, TextLine
from rubricator.layout.tables.cells import Table, read_table
from rubricator.layout.tables.grid import Extent
from rubricator.structure.captions import label_kind
from rubricator.structure.tables.checks import is_only_header

_NOTE = r"(?i)(?:sources?|notes?|quelle|fuente|fonte) ?[:.—–]|exhibit \d"
_WIDE_GAP_EMS = 0.85
# Blank space between two lines, in ems: inside a cell, between two rows, and the most for a row in columns.
_WRAPPED, _NEAR, _FARTHEST, _PAST_A_RULE = 0.45, 1.0, 2.2, 3.3
_MOST_LABELS = 3
_BY_POSITION = attrgetter("position")


@final
@dataclass(slots=True, eq=False)
class Candidate:
    """Some lines, read as a table."""

    lines: list[TextLine]  # by position
    table: Table
    area: Rectangle
    size: float  # of the type


def is_caption(text: str) -> bool:
    return re.match(_NOTE, text) is not None or label_kind(text) in ("table", "figure")


def trimmed(lines: list[TextLine]) -> list[TextLine]:
    """The lines without the captions, notes and other undivided ones at either end."""
    if len({line.column for line in lines}) > 1:
        return lines
    start, stop = 0, len(lines)
    while start < stop and not _is_divided(lines[start]):
        start += 1
    while start < stop and not _is_divided(lines[stop - 1]):
        stop -= 1
    return lines[start:stop]


def _is_divided(line: TextLine) -> bool:
    return line.runs_in_row > 2 or (line.runs_in_row == 2 and not is_caption(line.text))


@final
class TablePage:
    """The content lines of a page on which tables are sought. A line is free until a table takes it."""

    _page: PageLines
    _downwards: list[TextLine]
    _upwards: list[TextLine]
    _heights: list[float]  # of the middles of the lines, from the top
    _taken: set[TextLine]

    def __init__(self, lines: list[TextLine], page: PageLines) -> None:
        self._page, self._taken = page, set()
        self._downwards = sorted(lines, key=_height)
        self._upwards = sorted(self._downwards, key=_height, reverse=True)
        self._heights = [line.centre_y() for line in self._downwards]

    def free(self, lines: list[TextLine]) -> list[TextLine]:
        return [line for line in lines if line not in self._taken]

    def take(self, lines: list[TextLine]) -> None:
        self._taken.update(lines)

    def read(self, lines: list[TextLine]) -> Candidate:
        lines = sorted(lines, key=_BY_POSITION)
        return Candidate(lines, read_table(lines, self._page), enclosing(lines), median([one.size for one in lines]))

    def take_area(self, lines: list[TextLine]) -> Candidate:
        """Take these lines as a table, with all the free ones that stand among them."""
        self.take(lines)
        area = enclosing(lines)
        level = self._between(area.top, area.bottom)
        among = self.free([line for line in level if area.left < line.centre_x() < area.right])
        self.take(among)
        return self.read(lines + among)

    def grown(self, found: Candidate) -> Candidate:
        """The table with the free lines above and below that belong to it."""
        if found.table.width() < 2:
            return found
        not_above = len(self._heights) - count_below(self._heights, found.area.top)
        more = self._reach(found, self._upwards, not_above, False)
        more += self._reach(found, self._downwards, count_below(self._heights, found.area.bottom), True)
        self.take(more)
        return self.read(found.lines + more) if more else found

    def _between(self, top: float, bottom: float) -> list[TextLine]:
        return self._downwards[count_below(self._heights, top) : count_below(self._heights, bottom)]

    def _reach(self, found: Candidate, lines: list[TextLine], start: int, is_below: bool) -> list[TextLine]:
        """The lines that belong to a table, of those from `start` on, which lead away from it."""
        taken: list[TextLine] = []
        labels: list[TextLine] = []  # of sections; they count only if a row comes after them
        columns, size, edge = found.table.columns, found.size, found.area.bottom if is_below else found.area.top
        for k in range(start, len(lines)):
            line = lines[k]
            if line.apart or not _overlap_sideways(line, found.area):
                continue
            blank = (line.top - edge if is_below else edge - line.bottom) / size
            if line in self._taken or blank > _PAST_A_RULE or line.size > 1.4 * size or is_caption(line.text):
                break
            parted = self._has_wide_rule(found, edge + (-0.3 if is_below else 0.3) * size, line.centre_y())
            if is_below:
                belongs = self._ends_body(line, found, blank, parted, len(labels) > 0)
            else:
                belongs = self._adds_to_header(line, found, blank, parted)
            if belongs:
                taken += [*labels, line]
                labels = []
            elif columns[0].left - 2 * size < line.left and line.right < columns[1].left and len(labels) < _MOST_LABELS:
                labels.append(line)
            else:
                break
            edge = max(edge, line.bottom) if is_below else min(edge, line.top)
        return taken

    def _adds_to_header(self, line: TextLine, found: Candidate, blank: float, parted: bool) -> bool:
        """`blank` is the space between the line and the table, in ems. `parted` says that a wide rule lies in it."""
        runs, columns, size = _runs(line), found.table.columns, found.size
        if len(runs) > 1:
            return (parted or blank < _FARTHEST) and _keeps_to_columns(runs, columns, size, True)
        if not _is_over_values(runs[0], columns, size) or line.size > 1.15 * size:
            return False
        if self._has_wide_rule(found, line.top - 3 * size, line.top + 0.3 * size):
            return blank < 1.5 * _NEAR
        return blank < _NEAR and not parted and not line.centred

    def _ends_body(self, line: TextLine, found: Candidate, blank: float, parted: bool, after_label: bool) -> bool:
        """Whether a line is one more row, or the rest of a cell in the last."""
        runs, columns, size = _runs(line), found.table.columns, found.size
        if len(runs) > 1:
            is_near = blank < _FARTHEST and not (parted and found.table.boxed)
            return is_near and _keeps_to_columns(runs, columns, size, False)
        wrapped = blank < _WRAPPED and not parted
        if _is_over_values(runs[0], columns, size):
            floored = blank < _NEAR and self._has_wide_rule(found, line.bottom - 0.3 * size, line.bottom + size)
            return (wrapped or floored) and not _crosses(runs[0], columns, size)
        is_stub = runs[0].right < columns[1].left and line.size > 0.95 * size
        return wrapped and is_stub and not after_label and line.text[0].islower()

    def _has_wide_rule(self, found: Candidate, height: float, other_height: float) -> bool:
        """Whether a rule between two heights reaches from the table's first column to its last."""
        top, bottom, columns = min(height, other_height), max(height, other_height), found.table.columns
        for rule in self._page.level_rules:
            if top < rule.at < bottom and rule.start < columns[0].right and rule.end > columns[-1].left:
                return True
        return False

    def are_one(self, upper: Candidate, lower: Candidate) -> bool:
        """Whether one table starts just under another, with the same columns and at most some labels between them."""
        first, second, size, blank = upper.table, lower.table, lower.size, lower.area.top - upper.area.bottom
        if blank < -size or not _overlap_sideways(upper.area, lower.area) or min(first.width(), second.width()) < 2:
            return False
        if first.boxed and second.boxed and first.height() > 1 and blank > _NEAR * size:
            return False
        level = self._between(upper.area.bottom, lower.area.top)
        between: list[TextLine] = [line for line in level if _overlap_sideways(line, upper.area)]
        if len(between) > _MOST_LABELS:
            return False
        is_header = is_only_header(first)
        if blank > ((_PAST_A_RULE if is_header else _FARTHEST) + 1.5 * len(between)) * size:
            return False
        for line in between:
            is_label = line.right < max(first.columns[1].left, second.columns[1].left) or line.centred
            if not (is_label or is_header) or line.size > 1.12 * size or is_caption(line.text):
                return False
        narrower, wider = (first, second) if first.width() <= second.width() else (second, first)
        may_span = is_header and narrower is first
        return 2 * narrower.width() > wider.width() and _keeps_to_columns(
            narrower.columns, wider.columns, size, may_span
        )


def _height(line: TextLine) -> int:
    """In hundredths of a point, so that lines at one height keep their reading order."""
    return nearest(100 * line.centre_y())


def _overlap_sideways(one: Rectangle, other: Rectangle) -> bool:
    return one.left < other.right and one.right > other.left


def _runs(line: TextLine) -> list[Extent]:
    """The stretches of a line that have no wide gap in them."""
    runs: list[Extent] = []
    for word in line.words:
        if runs and word.left - runs[-1].right <= _WIDE_GAP_EMS * line.size:
            runs[-1].right = word.right
        else:
            runs.append(Extent(word.left, word.right))
    return runs


def _is_over_values(run: Extent, columns: list[Extent], size: float) -> bool:
    return run.left > columns[0].right and run.right < columns[-1].right + 3 * size


def _crosses(run: Extent, columns: list[Extent], size: float) -> bool:
    """Whether a run reaches from one column into the next."""
    for k in range(1, len(columns)):
        if run.left < columns[k - 1].right - 0.3 * size and run.right > columns[k].left + 0.3 * size:
            return True
    return False


def _keeps_to_columns(runs: list[Extent], columns: list[Extent], size: float, may_span: bool) -> bool:
    """Above a table, a label `may_span` columns, but not the first."""
    if runs[0].left < columns[0].left - 4 * size or runs[-1].right > columns[-1].right + 4 * size:
        return False
    used: set[Extent] = set()
    placed = 0
    for run in runs:
        if (not may_span or run.left < columns[0].right) and _crosses(run, columns, size):
            return False
        own = [column for column in columns if run.left < column.right + size and run.right > column.left - size]
        used.update(own)
        placed += min(len(own), 1)
    return len(used) > 1 and placed >= 0.75 * len(runs)
