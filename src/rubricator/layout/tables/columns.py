"""A table's columns: the column network chooses among the gutters, and each piece goes to the columns that it is in."""

# Compiled with Cython.

from rubricator.geometry import Rectangle, count_below
from rubricator.layout.line import Rule
from rubricator.layout.tables.gutters import Gutter, find_gutters, gutter_inputs
from rubricator.layout.tables.networks import table_network
from rubricator.layout.tables.pieces import Piece, TextRow

_OVERHANG = 2.0


def choose_gutters(
    text_rows: list[TextRow], level_rules: list[Rule], upright_rules: list[Rule], area: Rectangle
) -> list[Gutter]:
    gutters = find_gutters(text_rows, upright_rules)
    if not gutters:
        return []
    scores: list[float] = table_network("columns")(gutter_inputs(gutters, text_rows, level_rules, area))[:, 0].tolist()
    chosen: list[int] = [k for k in range(len(gutters)) if scores[k] > 0 or _is_wall(gutters[k], area)]
    return [gutters[k] for k in sorted({_clearest_near(gutters, k) for k in chosen})]


def _is_wall(gutter: Gutter, area: Rectangle) -> bool:
    """A rule from top to bottom, with words on both sides, parts two columns however narrow they are."""
    has_words = gutter.before.within > gutter.before.signs and gutter.after.within > gutter.after.signs
    return has_words and gutter.crossed == 0 and gutter.ruled > area.height()


def _clearest_near(gutters: list[Gutter], place: int) -> int:
    """Gutters that have no whole piece between them part the same two columns, and least text crosses the best."""
    while place > 0 and gutters[place].before.within == 0 and gutters[place - 1].crossed < gutters[place].crossed:
        place -= 1
    while (
        place + 1 < len(gutters)
        and gutters[place].after.within == 0
        and gutters[place + 1].crossed < gutters[place].crossed
    ):
        place += 1
    return place


def into_columns(text_rows: list[TextRow], gutters: list[Gutter]) -> list[Gutter]:
    """Give each piece its columns, and join neighbours in one. Returns the gutters that part two columns."""
    pieces: list[Piece] = [piece for text_row in text_rows for piece in text_row.pieces]
    _assign(pieces, gutters)
    kept = _without_margins(gutters, pieces)
    if len(kept) < len(gutters):
        _assign(pieces, kept)
    for text_row in text_rows:
        text_row.pieces = _joined(text_row.pieces, kept)
    return kept


def _assign(pieces: list[Piece], gutters: list[Gutter]) -> None:
    bounds: list[float] = [gutter.x for gutter in gutters]
    for piece in pieces:
        slack = min(_OVERHANG, piece.width() / 2)
        piece.first, piece.last = count_below(bounds, piece.left + slack), count_below(bounds, piece.right - slack)


def _without_margins(gutters: list[Gutter], pieces: list[Piece]) -> list[Gutter]:
    """A column in which no text starts, or none ends, is only a margin of its neighbour."""
    starting, ending = {piece.first for piece in pieces}, {piece.last for piece in pieces}
    kept: list[Gutter] = []
    best: Gutter | None = None
    for k in range(len(gutters)):
        gutter = gutters[k]
        if k in ending if best is None else gutter.clearness() > best.clearness():
            best = gutter
        if best is not None and k + 1 in starting:
            kept.append(best)
            best = None
    return kept


def _joined(pieces: list[Piece], gutters: list[Gutter]) -> list[Piece]:
    """Neighbours in one line's text that share a column are one piece, unless one only juts into the other's."""
    joined: list[Piece] = [pieces[0]]
    for k in range(1, len(pieces)):
        before, piece = joined[-1], pieces[k]
        if piece.first <= before.last and piece.left - before.right > 0.7 * piece.size:
            _give_way(before, piece, gutters)
        if piece.first <= before.last and piece.line is before.line and 0 <= piece.start - before.end <= 1:
            before.absorb(piece)
            before.last = max(before.last, piece.last)
        else:
            joined.append(piece)
    return joined


def _give_way(before: Piece, piece: Piece, gutters: list[Gutter]) -> None:
    """The one that has less of itself in the column that they share leaves it, if it has another."""
    column = piece.first
    before_has = before.right - gutters[column - 1].x if before.first < column else before.width() + 1e6
    piece_has = gutters[column].x - piece.left if piece.last > column else piece.width() + 1e6
    if before_has < piece_has and before.first < column:
        before.last = column - 1
    elif piece.last > before.last:
        piece.first = before.last + 1
