"""Which lines make each table. The region network judges the lines of each page that may hold one."""

# Compiled with Cython.

from typing import NamedTuple

from rubricator.geometry import CentreIndex, Rectangle, enclosing
from rubricator.layout.line import PageLines, TextLine
from rubricator.layout.tables.cells import Table, read_table
from rubricator.layout.tables.networks import table_network
from rubricator.networks.shards import score_in_shards
from rubricator.structure.captions import label_kind
from rubricator.structure.lines.content import Content
from rubricator.structure.lines.verdicts import HEADING, TABLE, Verdicts
from rubricator.structure.tables.clause_lists import is_clause_list
from rubricator.structure.tables.features import is_next_row, region_inputs

_CONCEIVABLE, _FEWEST_ROWS = 0.04, 3
_MOST_PASSED, _NEAR = 3, 3  # lines
# Scores of the region network.
_SURE, _SURELY_OUTSIDE = 1.5, -4.0
_SECOND_OPINION = 2.0  # what the line network adds to one when it is certain
_FOR_A_TITLE = 10.0


class FoundTable(NamedTuple):
    lines: list[TextLine]  # by position
    table: Table


def find_tables(content: Content, verdicts: Verdicts) -> list[FoundTable]:
    pages: list[list[TextLine]] = pages_to_search(content, verdicts)
    if not pages:
        return []
    scores = score_in_shards(table_network("regions"), region_inputs(pages, content, verdicts))
    tables: list[FoundTable] = []
    start = 0
    for lines in pages:
        own, start = scores[start : start + len(lines)], start + len(lines)
        page = content.style.pages[lines[0].page_index]
        in_table: list[float] = own[:, 0].tolist()
        starts: list[float] = own[:, 1].tolist()
        _amend_scores(lines, verdicts, in_table, starts)
        for found in _tables_on_page(lines, page, in_table, starts):
            if (
                (tables and _follows(found, tables[-1]))
                or _is_captioned(found, content)
                or not is_clause_list(found.table)
            ):
                tables.append(found)
    return tables


def _amend_scores(lines: list[TextLine], verdicts: Verdicts, in_table: list[float], starts: list[float]) -> None:
    """Those of one page's lines, by the line network's verdicts and by the row before."""
    for k in range(len(lines)):
        line, follows_table = lines[k], k > 0 and in_table[k - 1] > 0
        in_table[k] += _SECOND_OPINION * verdicts.chance(line.position, TABLE)
        if line.gaps == 0 and line.runs_in_row == 1 and not follows_table:
            # A title that is taken for the first row is lost to the outline.
            in_table[k] -= _FOR_A_TITLE * verdicts.chance(line.position, HEADING) ** 2
        # Half a table misleads more than none, so one does not stop while its rows go on.
        if follows_table and in_table[k] <= 0 and is_next_row(line, lines[k - 1]):
            in_table[k], starts[k] = _SURE, -_SURE


def pages_to_search(content: Content, verdicts: Verdicts) -> list[list[TextLine]]:
    """The content lines of each page on which the line network, a ruled grid or wide gaps hint at a table."""
    pages: list[list[TextLine]] = []
    lines, table = content.lines, TABLE
    start, hints = 0, 0
    for k in range(len(lines)):
        line = lines[k]
        chance = verdicts.chance(k, table)
        if chance > 0.5 or (chance > _CONCEIVABLE and line.runs_in_row > 1):
            hints += _FEWEST_ROWS
        elif line.grid > 0 or line.gaps > 1 or (line.gaps > 0 and line.marker is None and line.letters.digits > 0):
            hints += 1
        if k + 1 == len(lines) or lines[k + 1].page_index != line.page_index:
            if hints >= _FEWEST_ROWS:
                pages.append(lines[start : k + 1])
            start, hints = k + 1, 0
    return pages


def _tables_on_page(
    lines: list[TextLine], page: PageLines, in_table: list[float], starts: list[float]
) -> list[FoundTable]:
    """The scores are those of the lines: for being in a table, and for being in another than the last such line."""
    areas: list[Rectangle] = _merged([enclosing(run) for run in _runs(lines, in_table, starts)])
    if not areas:
        return []
    tables: list[FoundTable] = []
    centres = CentreIndex(lines)
    taken: set[int] = set()
    for area in areas:
        places: list[int] = sorted([k for k in centres.inside(area) if k not in taken])
        places = [k for k in places if in_table[k] > _SURELY_OUTSIDE or lines[k].grid > 0]
        score = sum([in_table[k] for k in places]) / max(len(places), 1)
        if score > 0:
            own = [lines[k] for k in places]
            table = read_table(own, page)
            if _has_shape(table, score, places[0] == 0):
                taken.update(places)
                tables.append(FoundTable(own, table))
    tables.sort(key=_first_position)
    return tables


def _has_shape(table: Table, score: float, opens_page: bool) -> bool:
    """A single row or column takes more evidence, unless it may be the rest of a table from the page before."""
    if table.width() > 1 and (table.height() > 1 or opens_page):
        return True
    return score > _SURE and len(table.cells) > 1


def _follows(found: FoundTable, earlier: FoundTable) -> bool:
    """Whether it looks like the rest of a table, whose header is then on the page before."""
    is_next = found.lines[0].new_page and found.lines[0].position - earlier.lines[-1].position <= _NEAR
    return is_next and found.table.width() == earlier.table.width()


def _is_captioned(found: FoundTable, content: Content) -> bool:
    first, last = found.lines[0].position, found.lines[-1].position
    near: list[TextLine] = content.lines[max(first - _NEAR, 0) : first] + content.lines[last + 1 : last + 2]
    return "table" in [label_kind(line.text) for line in near]


def _first_position(found: FoundTable) -> int:
    return found.lines[0].position


def _runs(lines: list[TextLine], in_table: list[float], starts: list[float]) -> list[list[TextLine]]:
    """The lines of each table. A few doubtful ones in its midst do not part it."""
    runs: list[list[TextLine]] = []
    passed = 0
    for k in range(len(lines)):
        if in_table[k] <= 0:
            passed += 1
            continue
        is_in_same_grid = len(runs) > 0 and lines[k].grid > 0 and lines[k].grid == runs[-1][-1].grid
        if (
            not runs
            or starts[k] > 0
            or _is_in_grid_beside(lines[k], runs[-1][-1])
            or (passed > _MOST_PASSED and not is_in_same_grid)
        ):
            runs.append([])
        runs[-1].append(lines[k])
        passed = 0
    return runs


def _is_in_grid_beside(line: TextLine, before: TextLine) -> bool:
    return line.grid > 0 and before.grid > 0 and line.grid != before.grid and line.left > before.right


def _merged(areas: list[Rectangle]) -> list[Rectangle]:
    """Where one area holds the centre of one just before or after it, the two are one table."""
    merged: list[Rectangle] = []
    for area in areas:
        while merged and (merged[-1].holds_centre_of(area) or area.holds_centre_of(merged[-1])):
            area.grow_to(merged.pop())
        merged.append(area)
    return merged
