"""The words of one table, put into cells."""

# Compiled with Cython.

from dataclasses import dataclass
from operator import attrgetter
from typing import final

from rubricator.geometry import Rectangle, enclosing
from rubricator.layout.line import PageLines, Rule, TextLine
from rubricator.layout.tables.columns import choose_gutters
from rubricator.layout.tables.grid import Extent, Grid
from rubricator.layout.tables.pieces import Piece, TextRow, cut_pieces, into_text_rows
from rubricator.layout.tables.row_features import reads_on
from rubricator.layout.tables.rows import find_rows
from rubricator.layout.tables.spans import span_labels
from rubricator.layout.tables.wording import is_typed_rule

_RULE_REACH = 12.0
_FEWEST_RULED_ROWS = 4
_BY_COLUMN, _BY_TEXT_ROW = attrgetter("first"), attrgetter("text_row")
_PIECE_ORDER, _CELL_ORDER = attrgetter("text_row", "order"), attrgetter("top", "first")


@final
@dataclass(slots=True, eq=False)
class TableCell:
    """A cell covers the rows from `top` to `bottom` and the columns from `first` to `last`, all four included."""

    pieces: list[Piece]
    top: int
    bottom: int
    first: int
    last: int

    def text(self) -> str:
        return " ".join([piece.text for piece in self.pieces])

    def absorb(self, other: "TableCell") -> None:
        self.pieces += other.pieces
        self.top, self.bottom = min(self.top, other.top), max(self.bottom, other.bottom)
        self.first, self.last = min(self.first, other.first), max(self.last, other.last)


@final
@dataclass(slots=True, eq=False)
class Table:
    cells: list[TableCell]  # row by row; some cell starts in each row
    header_rows: int
    columns: list[Extent]
    typed_rules: list[Piece]  # lines of hyphens, which are in no cell

    def height(self) -> int:
        return self.cells[-1].top + 1

    def width(self) -> int:
        return len(self.columns)


@final
class Setting:
    """The text rows of some lines of one page, and the rules among them."""

    area: Rectangle
    text_rows: list[TextRow]
    typed_rules: list[Piece]
    level_rules: list[Rule]
    upright_rules: list[Rule]

    def __init__(self, lines: list[TextLine], page: PageLines) -> None:
        self.area = enclosing(lines)
        left, right = self.area.left - _RULE_REACH, self.area.right + _RULE_REACH
        top, bottom = self.area.top - _RULE_REACH, self.area.bottom + _RULE_REACH
        self.level_rules = _rules_within(page.level_rules, top, bottom, left, right)
        self.upright_rules = _rules_within(page.upright_rules, left, right, self.area.top, self.area.bottom)
        self.text_rows = into_text_rows(cut_pieces(lines, self.upright_rules))
        self.typed_rules = _take_typed_rules(self.text_rows)
        self.level_rules += [Rule(piece.centre_y(), piece.left, piece.right) for piece in self.typed_rules]


def read_table(lines: list[TextLine], page: PageLines) -> Table:
    """The table that some lines of one page make. Each word is in exactly one cell, or in a typed rule."""
    setting = Setting(lines, page)
    text_rows, level_rules, upright_rules = setting.text_rows, setting.level_rules, setting.upright_rules
    gutters = choose_gutters(text_rows, level_rules, upright_rules, setting.area)
    grid = Grid(text_rows, gutters, level_rules, upright_rules)
    span_labels(grid)
    starts, header_rows = find_rows(grid)
    table = Table(_make_cells(text_rows, starts), header_rows, grid.columns, setting.typed_rules)
    _span_rows(table, grid, starts)
    for cell in table.cells:
        if len(cell.pieces) > 1:
            cell.pieces.sort(key=_PIECE_ORDER)
    return table


def _rules_within(rules: list[Rule], low: float, high: float, start: float, end: float) -> list[Rule]:
    return [rule for rule in rules if low <= rule.at < high and rule.start < end and rule.end > start]


def _take_typed_rules(text_rows: list[TextRow]) -> list[Piece]:
    """Take out the text rows that are only typed rules, unless all are."""
    worded: list[TextRow] = []
    typed: list[Piece] = []
    for text_row in text_rows:
        if [piece for piece in text_row.pieces if not is_typed_rule(piece.text)]:
            worded.append(text_row)
        else:
            typed += text_row.pieces
    if not worded:
        return []
    text_rows[:] = worded
    return typed


def _make_cells(text_rows: list[TextRow], starts: list[int]) -> list[TableCell]:
    """The pieces of a row that share a column are one cell."""
    cells: list[TableCell] = []
    for row in range(len(starts)):
        stop = starts[row + 1] if row + 1 < len(starts) else len(text_rows)
        pieces: list[Piece] = [piece for k in range(starts[row], stop) for piece in text_rows[k].pieces]
        pieces.sort(key=_BY_COLUMN)
        for piece in pieces:
            if piece is not pieces[0] and piece.first <= cells[-1].last:
                cells[-1].pieces.append(piece)
                cells[-1].last = max(cells[-1].last, piece.last)
            else:
                cells.append(TableCell([piece], row, row, piece.first, piece.last))
    return cells


def _open_rows(grid: Grid, starts: list[int], header_rows: int) -> list[bool]:
    """For each row, whether a cell may reach across its top in the columns that have no rule there."""
    rules_each_row = len(starts) - header_rows > _FEWEST_RULED_ROWS
    for row in range(header_rows + 1, len(starts)):
        rules_each_row = rules_each_row and grid.is_ruled(starts[row], grid.width - 1)
    is_open: list[bool] = [False] * (len(starts) + 1)
    for row in range(1, len(starts) if grid.boxed or rules_each_row else header_rows):
        ruled = grid.count_ruled(starts[row], 0, grid.width - 1)
        # In the body, only a rule that parts the neighbours shows that a cell was meant to span.
        is_open[row] = (ruled > 0 or row < header_rows) and ruled < grid.width and row != header_rows
    return is_open


def _may_span_body(cell: TableCell, grid: Grid, starts: list[int], header_rows: int) -> bool:
    """A column without rules has no cells to span. A number that spans is stated twice, so it needs a full grid."""
    if not grid.is_ruled_between(starts[header_rows], len(grid.text_rows) - 1, cell.first):
        return False
    piece = cell.pieces[0]
    return not piece.is_value or grid.is_walled(piece)


def _span_rows(table: Table, grid: Grid, starts: list[int]) -> None:
    """In a header, and all through a table that rules its cells, a cell reaches as far as the rules let it."""
    is_open: list[bool] = _open_rows(grid, starts, table.header_rows)
    if not any(is_open):
        return
    owners: list[list[TableCell | None]] = [[None] * grid.width for _ in starts]
    for cell in table.cells:
        _occupy(owners, cell)
    kept: list[TableCell] = []
    for cell in table.cells:
        first, last = cell.first, cell.last
        if owners[cell.top][first] is not cell:
            continue
        kept.append(cell)
        if cell.top >= table.header_rows and not _may_span_body(cell, grid, starts, table.header_rows):
            continue
        while is_open[cell.top] and not grid.count_ruled(starts[cell.top], first, last):
            if any(owners[cell.top - 1][first : last + 1]):
                break
            cell.top -= 1
        while is_open[cell.bottom + 1] and not grid.count_ruled(starts[cell.bottom + 1], first, last):
            below = owners[cell.bottom + 1][first : last + 1]
            other = below[0]
            if below.count(other) < len(below) or (other and not _is_rest(cell, other, grid, table.header_rows)):
                break
            if other:
                cell.absorb(other)
            else:
                cell.bottom += 1
        _occupy(owners, cell)
    table.cells = kept
    _drop_idle_rows(table, len(starts))


def _occupy(owners: list[list[TableCell | None]], cell: TableCell) -> None:
    for row in range(cell.top, cell.bottom + 1):
        for column in range(cell.first, cell.last + 1):
            owners[row][column] = cell


def _is_rest(cell: TableCell, other: TableCell, grid: Grid, header_rows: int) -> bool:
    """Whether the cell below is only the rest of this one."""
    if cell.first != other.first or cell.last != other.last:
        return False
    upper: Piece = max(cell.pieces, key=_BY_TEXT_ROW)
    lower: Piece = min(other.pieces, key=_BY_TEXT_ROW)
    if other.top < header_rows or reads_on(upper, lower):
        return True
    # Lines that each keep level with a row of their own are the labels of those rows.
    in_step = len(grid.text_rows[upper.text_row].pieces) > 1 and len(grid.text_rows[lower.text_row].pieces) > 1
    return not in_step and not lower.is_value and lower.centre_y() - upper.centre_y() < 1.6 * upper.size


def _drop_idle_rows(table: Table, height: int) -> None:
    """A row in which no cell starts is part of the one above."""
    tops = {cell.top for cell in table.cells}
    tops_above: list[int] = [0]
    for row in range(height):
        tops_above.append(tops_above[row] + (row in tops))
    for cell in table.cells:
        cell.top, cell.bottom = tops_above[cell.top], tops_above[cell.bottom + 1] - 1
    table.header_rows = tops_above[table.header_rows]
    table.cells.sort(key=_CELL_ORDER)
