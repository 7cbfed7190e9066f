"""A table's rows and its header, as the row network finds them."""

# Compiled with Cython.

from rubricator.layout.tables.grid import Grid
from rubricator.layout.tables.networks import table_network
from rubricator.layout.tables.row_features import row_inputs


def find_rows(grid: Grid) -> tuple[list[int], int]:
    """The text rows that start a row, and how many rows are the header."""
    if len(grid.text_rows) == 1:
        return [0], 0
    scores = table_network("rows")(row_inputs(grid))
    starts_row: list[float] = scores[:, 0].tolist()
    in_header: list[float] = scores[:, 1].tolist()
    starts: list[int] = [0]
    header_rows, evidence, best = 0, 0.0, 0.0
    for k in range(1, len(starts_row)):
        evidence += in_header[k - 1]
        if starts_row[k] > 0:
            if evidence > best:
                header_rows, best = len(starts), evidence
            starts.append(k)
    return starts, header_rows
