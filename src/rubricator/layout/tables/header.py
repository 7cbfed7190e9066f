"""A table's header: how far down it goes, and which columns each of its labels stands over."""

# Compiled with Cython.

from rubricator.layout.tables.grid import Grid
from rubricator.layout.tables.pieces import Piece, TextRow, are_bold
from rubricator.layout.tables.wording import is_year_or_unit

_DEEPEST, _MOST_WORDS = 24, 15


def header_depth(grid: Grid) -> int:
    """The number of text rows in the header. It may be 0."""
    text_rows, deepest = grid.text_rows, min(len(grid.text_rows) - 1, _DEEPEST)
    first_data = _first_data(text_rows[: deepest + 1])
    for depth in range(1, deepest + 1):
        if _is_ruled_across(grid, depth) and not _heads_others(grid, depth, first_data):
            ruled_depth = _depth_by_rule(grid, depth, first_data)
            if ruled_depth >= 0:
                return ruled_depth
            break
    bold_rows = _count_bold(text_rows)
    depth = first_data if first_data >= 0 else bold_rows if bold_rows < len(text_rows) else 0
    while depth > 0 and text_rows[depth - 1].pieces[-1].first == 0:
        depth -= 1  # the label of a section, or the start of a long one
    return depth if depth <= deepest and not _has_many_stubs(grid, depth) else int(grid.width > 2)


def _depth_by_rule(grid: Grid, depth: int, first_data: int) -> int:
    """The header's depth, given the first rule across the table. It is -1 if that rule lies in the body."""
    above: list[TextRow] = grid.text_rows[:depth]
    bold_rows = _count_bold(above)
    is_bold = bold_rows == depth
    if depth > 1 and above[-1].pieces[-1].last == 0 and bold_rows == depth - 1:
        return depth - 1  # the label of the first section has no rule above it
    if not is_bold and _count_words(above) > _MOST_WORDS * grid.width:
        return 0
    if _first_data([text_row for text_row in above[1:] if not are_bold(text_row.pieces)]) >= 0:
        return -1
    if first_data < 0 and _has_many_stubs(grid, depth):
        return -1
    if is_bold:
        return depth
    if first_data < 0:
        return depth if grid.width > 2 or not [text_row for text_row in above if text_row.has_stub()] else 0
    return depth if first_data > 0 or grid.count_ruled(depth + 1, 0, grid.width - 1) < grid.width else 0


def count_data(pieces: list[Piece]) -> int:
    """How many of the pieces are values, but no years or units such as a header holds."""
    return len([piece for piece in pieces if piece.is_value and not is_year_or_unit(piece.text)])


def _is_data(text_row: TextRow) -> bool:
    """Whether a text row is a label and mostly values."""
    if not text_row.has_stub():
        return False
    others: list[Piece] = [piece for piece in text_row.pieces if piece.first > 0]
    return 2 * count_data(others) >= max(len(others), 1)


def _first_data(text_rows: list[TextRow]) -> int:
    """The position of the first text row of data, or -1."""
    for k in range(len(text_rows)):
        if _is_data(text_rows[k]):
            return k
    return -1


def _count_bold(text_rows: list[TextRow]) -> int:
    """How many text rows are bold before the first that is not."""
    count = 0
    while count < len(text_rows) and are_bold(text_rows[count].pieces):
        count += 1
    return count


def _count_words(text_rows: list[TextRow]) -> int:
    return sum([piece.text.count(" ") + 1 for text_row in text_rows for piece in text_row.pieces])


def _is_ruled_across(grid: Grid, depth: int) -> bool:
    first = min(grid.width - 1, 1)
    return grid.count_ruled(depth, first, grid.width - 1) / (grid.width - first) > (0.99 if grid.boxed else 0.8)


def _has_many_stubs(grid: Grid, depth: int) -> bool:
    """Whether there are too many labels in the first column, down to this depth, for a header."""
    above: list[TextRow] = grid.text_rows[:depth]
    stubs = [text_row for text_row in above if text_row.has_stub() and not text_row.pieces[0].text[0].islower()]
    return not grid.boxed and len(stubs) > 3


def _heads_others(grid: Grid, depth: int, first_data: int) -> bool:
    """Whether the rule at this depth is under a label for several columns, which have their own below it."""
    below = grid.text_rows[depth]
    if not grid.is_ruled(depth, 0):  # the first column's label may stand halfway between the two rows
        for k in range(depth, len(grid.text_rows)):
            if grid.text_rows[k].pieces[-1].first > 0:
                below = grid.text_rows[k]
                break
    if not are_bold(below.pieces) and _is_data(below):
        return False
    is_ruled_again = not grid.boxed and grid.is_ruled_between(depth, first_data, grid.width - 1)
    if is_ruled_again and not below.has_stub() and count_data(below.pieces) == 0:
        return True
    above = grid.text_rows[depth - 1].pieces
    for k in range(depth):
        if grid.text_rows[k].pieces[-1].last > 0:
            above = grid.text_rows[k].pieces
    is_alone = len(above) == 1
    spans = len([piece for piece in above if piece.last > piece.first and (piece.first > 0 or is_alone)]) > 0
    return (spans or (is_alone and grid.width > 2 and not grid.boxed)) and below.pieces[-1].first > 0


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
