"""The rest of a table keeps its columns, though on its own page one may be empty, or two may never meet."""

from rubricator.geometry import enclosing
from rubricator.layout.tables.cells import Table, TableCell
from rubricator.layout.tables.grid import Extent

_MOST_ASTRAY = 0.1  # of the cells


def take_columns(earlier: Table, later: Table) -> bool:
    """Moves the cells of the later table into the columns of the earlier, if they fit there."""
    # Facing pages have different margins, so the columns may all have moved alike.
    for shift in (0.0, later.columns[0].left - earlier.columns[0].left):
        columns = [Extent(column.left + shift, column.right + shift) for column in earlier.columns]
        spans = [_columns_under(cell, columns) for cell in later.cells]
        if _fit(later.cells, spans):
            for cell, span in zip(later.cells, spans, strict=True):
                cell.first, cell.last = span[0], span[-1]
            later.columns = columns
            return True
    return False


def _columns_under(cell: TableCell, columns: list[Extent]) -> list[int]:
    box = enclosing(cell.pieces)
    return [k for k, column in enumerate(columns) if column.left < box.right and column.right > box.left]


def _fit(cells: list[TableCell], spans: list[list[int]]) -> bool:
    """Each cell has a place of its own, and few reach into a second column."""
    taken: set[tuple[int, int]] = set()
    astray = 0
    for cell, span in zip(cells, spans, strict=True):
        places = {(row, column) for row in range(cell.top, cell.bottom + 1) for column in span}
        if not places or not taken.isdisjoint(places):
            return False
        taken |= places
        astray += len(span) > 1 and cell.first == cell.last
    return astray <= _MOST_ASTRAY * len(cells)
