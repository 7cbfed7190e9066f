"""A table's rows and its header, as the row network finds them."""

# Compiled with Cython.

from rubricator.layout.tables.grid import Grid
from rubricator.layout.tables.networks import table_network
from rubricator.layout.tables.row_features import row_inputs

# Two numbers in one cell mislead more than one cell in two rows, so each column with numbers above each other
# lowers the score that a new row needs.
_FOR_EACH_NUMBER, _MOST_NUMBERS = 2.0, 3


def find_rows(grid: Grid) -> tuple[list[int], int]:
    """The text rows that start a row, and how many rows are the header."""
    if len(grid.text_rows) == 1:
        return [0], 0
    scores = table_network("rows")(row_inputs(grid))
    starts_row: list[float] = scores[:, 0].tolist()
    in_header: list[float] = scores[:, 1].tolist()
    _part_numbers(grid, starts_row, in_header)
    starts: list[int] = [0]
    header_rows, evidence, best = 0, 0.0, 0.0
    for k in range(1, len(starts_row)):
        evidence += in_header[k - 1]
        if starts_row[k] > 0:
            if evidence > best:
                header_rows, best = len(starts), evidence
            starts.append(k)
    return starts, header_rows


def _part_numbers(grid: Grid, starts_row: list[float], in_header: list[float]) -> None:
    """Raise the best score between two text rows of the body that have numbers in the same columns."""
    numbered: set[int] = set()
    best = 0
    for k in range(len(starts_row)):
        own: set[int] = {piece.first for piece in grid.text_rows[k].pieces if piece.is_value}
        if best == 0 or starts_row[k] > starts_row[best]:
            best = k
        if own and in_header[k] < 0:
            starts_row[best] += _FOR_EACH_NUMBER * min(len(own & numbered), _MOST_NUMBERS)
            numbered, best = own, 0
