"""Which columns each label of a header stands over."""

# Compiled with Cython.

from rubricator.layout.tables.grid import Grid
from rubricator.layout.tables.pieces import Piece, TextRow


def span_labels(grid: Grid, depth: int) -> None:
    """Widen each label to the rule under it, or else to the columns that it is centred over."""
    for k in range(depth - 2, -1, -1):
        pieces = grid.text_rows[k].pieces
        underlined = [grid.columns_along(rule) for rule in grid.rules_above[k + 1]]
        for place in range(len(pieces)):
            low = pieces[place - 1].last + 1 if place > 0 else min(pieces[place].first, 1)
            high = pieces[place + 1].first - 1 if place + 1 < len(pieces) else grid.width - 1
            _span_label(grid, pieces[place], underlined, low, high)
        if len(pieces) == 1 and not grid.boxed:
            _cover_groups(grid, pieces[0], grid.text_rows[k + 1].pieces)
    for k in range(depth - 1):
        for piece in grid.text_rows[k].pieces:
            _span_wrapped(grid, piece, grid.text_rows[k + 1 : depth - 1])
    for k in range(depth - 2, 0, -1):
        for piece in grid.text_rows[k].pieces:
            _span_wrapped(grid, piece, grid.text_rows[k - 1 :: -1])


def _span_label(grid: Grid, piece: Piece, underlined: list[list[int]], low: int, high: int) -> None:
    """`underlined` has the columns of each rule below the label. Its neighbours leave it those from `low` to `high`."""
    own = [columns for columns in underlined if [k for k in columns if piece.first <= k <= piece.last]]
    if not grid.boxed and len(own) == 1 and low <= own[0][0] and own[0][-1] <= high:
        piece.first, piece.last = own[0][0], own[0][-1]
        return
    is_astray = grid.off_centre(piece, piece.first, piece.last) >= piece.size
    if piece.last > piece.first or (is_astray and not grid.boxed and grid.is_ruled(piece.text_row + 1, piece.first)):
        _centre(grid, piece, low, high)


def _centre(grid: Grid, piece: Piece, low: int, high: int) -> None:
    """Of the spans that fit about equally well, take the narrowest, so that the next label keeps its columns."""
    best_first, best_last, least = piece.first, piece.last, grid.off_centre(piece, piece.first, piece.last)
    for first in range(piece.first, min(low, piece.first) - 1, -1):
        for last in range(piece.last, max(high, piece.last) + 1):
            cost = grid.off_centre(piece, first, last) + 0.3 * piece.size * (piece.first - first + last - piece.last)
            if cost < least:
                best_first, best_last, least = first, last, cost
    if grid.off_centre(piece, best_first, best_last) < 1.5 * piece.size:
        piece.first, piece.last = best_first, best_last


def _cover_groups(grid: Grid, piece: Piece, below: list[Piece]) -> None:
    """A label that is alone and centred above several groups of columns stands over all of them."""
    groups: list[Piece] = [other for other in below if other.last > other.first]
    if len(groups) > 1 and grid.off_centre(piece, groups[0].first, groups[-1].last) < 2 * piece.size:
        piece.first, piece.last = min(groups[0].first, piece.first), max(groups[-1].last, piece.last)


def _span_wrapped(grid: Grid, piece: Piece, beyond: list[TextRow]) -> None:
    """The short line of a label spans what its long line does."""
    if piece.last <= piece.first:
        return
    for text_row in beyond:
        facing: list[Piece] = [one for one in text_row.pieces if one.first <= piece.last and one.last >= piece.first]
        if len(facing) == 1 and _are_one_label(grid, piece, facing[0]):
            facing[0].first, facing[0].last = min(facing[0].first, piece.first), max(facing[0].last, piece.last)
        if facing:
            return


def _are_one_label(grid: Grid, piece: Piece, other: Piece) -> bool:
    upper, lower = min(piece.text_row, other.text_row), max(piece.text_row, other.text_row)
    return (
        abs(other.centre_y() - piece.centre_y()) < 1.6 * piece.size
        and abs(other.centre_x() - piece.centre_x()) < piece.size
        and not grid.is_ruled_between(upper, lower, piece.first)
    )
