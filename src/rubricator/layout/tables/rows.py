"""A table's rows: parted by rules, and wherever the text in its columns does not read on."""

# Compiled with Cython.

from dataclasses import dataclass
from typing import final

from rubricator.geometry import count_below
from rubricator.layout.tables.cuts import Place, Stretch, choose_cuts
from rubricator.layout.tables.grid import Grid
from rubricator.layout.tables.pieces import Piece
from rubricator.layout.tables.wording import is_bullet, is_unfinished

_SURE, _LIKELY, _SLIGHT = 2.0, 1.0, 0.3
_NARROWEST_LEADING, _WIDEST_LEADING = 1.2, 1.55


@final
@dataclass(slots=True, eq=False)
class _Pair:
    """Two pieces, one above the other. `weight` is for a new row between them, or against if it is negative."""

    upper: Piece
    lower: Piece
    reads_on: bool
    weight: float = 0.0

    def leading(self) -> float:
        return (self.lower.centre_y() - self.upper.centre_y()) / max(self.upper.size, self.lower.size)


def find_rows(grid: Grid, header: int) -> list[int]:
    """The text rows that start a row. The first `header` of them are the header."""
    count = len(grid.text_rows)
    ruled: list[int] = [k for k in range(count) if k == 0 or k == header or grid.count_ruled(k, 0, grid.width - 1)]
    if len(ruled) == count:
        return ruled
    pairs = _find_pairs(grid)
    _weigh(pairs, grid, header)
    stretches = [Stretch(pair.upper.text_row, pair.lower.text_row, pair.weight) for pair in pairs]
    places = [Place(k - 0.5, grid.heights[k] - grid.heights[k - 1]) for k in range(1, count)]
    cuts: list[float] = choose_cuts(stretches, [k - 0.5 for k in ruled], places, 0.01)
    breaks: list[int] = [int(cut + 0.5) for cut in cuts]
    plain = _plain_breaks(pairs, breaks, count, header)
    starts: list[int] = []
    for k in range(len(ruled)):
        top, bottom = ruled[k], ruled[k + 1] if k + 1 < len(ruled) else count
        inside = breaks[count_below(cuts, top) : count_below(cuts, bottom - 1)]
        starts.append(top)
        if inside and (bottom <= header or _has_unruled_rows(grid, inside, plain, (bottom - top) / (count - header))):
            starts += inside
    return starts


def _has_unruled_rows(grid: Grid, breaks: list[int], plain: set[int], share: float) -> bool:
    """Between two rules of a table that rules its rows, lines are one row unless they are plainly several."""
    sure = len(plain.intersection(breaks))
    return (sure > 0 and 3 * sure >= len(breaks)) or (share > 0.5 and not grid.boxed)


def _plain_breaks(pairs: list[_Pair], breaks: list[int], count: int, header: int) -> set[int]:
    """The breaks above the rows that have a new label, and beside it a new value or else several new texts."""
    break_above: list[int] = [0] * count
    for start in breaks:
        break_above[start] = start
    for k in range(1, count):
        break_above[k] = max(break_above[k], break_above[k - 1])
    weights: list[float] = [0.0] * count
    is_labelled: list[bool] = [False] * count
    for pair in pairs:
        start = break_above[pair.lower.text_row]
        if header <= pair.upper.text_row < start:
            if pair.lower.first > 0:
                weights[start] += pair.weight
            elif pair.weight > 0:
                is_labelled[start] = True
    return {start for start in breaks if weights[start] >= (_SURE if is_labelled[start] else 3 * _SURE)}


def _find_pairs(grid: Grid) -> list[_Pair]:
    """Each piece with those just above it that no rule parts it from."""
    latest: list[Piece | None] = [None] * grid.width
    pairs: list[_Pair] = []
    for text_row in grid.text_rows:
        for piece in text_row.pieces:
            for column in range(piece.first, piece.last + 1):
                upper = latest[column]
                if upper is None or (column > piece.first and upper in latest[piece.first : column]):
                    continue
                top, bottom = upper.text_row, piece.text_row
                if top < bottom and not grid.is_ruled_between(top, bottom, piece.first):
                    pairs.append(_Pair(upper, piece, reads_on(upper, piece)))
            for column in range(piece.first, piece.last + 1):
                latest[column] = piece
    return pairs


def reads_on(upper: Piece, lower: Piece) -> bool:
    """Whether the wording shows the lower piece to be the rest of the upper."""
    above, below = upper.text, lower.text
    if upper.filler > 0 or above[-1] == ":" or (above[-1].isdigit() and not below[0].isalpha()):
        return False
    starts_small = below.lstrip("(")[:1].islower() if below[0] == "(" else below[0].islower()
    return (starts_small and (" " in above or not above[0].islower())) or is_unfinished(above)


def _weigh(pairs: list[_Pair], grid: Grid, header: int) -> None:
    wrapped: list[float] = sorted([pair.leading() for pair in pairs if pair.lower.text_row < header or pair.reads_on])
    widest = min(wrapped[len(wrapped) * 3 // 10] * 1.17, _WIDEST_LEADING) if wrapped else _WIDEST_LEADING
    for pair in pairs:
        if pair.lower.text_row >= header:
            pair.weight = _weight_in_body(pair, grid, max(widest, _NARROWEST_LEADING))
        elif pair.upper.first != pair.lower.first or pair.upper.last != pair.lower.last:
            pair.weight = _SURE * grid.width
        else:
            pair.weight = -_SLIGHT


def _weight_in_body(pair: _Pair, grid: Grid, widest_leading: float) -> float:
    """`widest_leading` is the most that the lines of one cell have in this table."""
    upper, lower = pair.upper, pair.lower
    if upper.is_value and lower.is_value and upper.text[-1] != ",":
        return _SURE
    if pair.leading() > widest_leading or upper.filler > 0:
        return _LIKELY
    if lower.first > 0 and len(lower.text) > 1 and lower.text[1] == " " and is_bullet(lower.text[0]):
        return -_SLIGHT
    room = grid.columns[upper.last].right - grid.columns[upper.first].left
    is_full = upper.width() + lower.first_word_right - lower.left + 0.3 * upper.size > 0.92 * room
    if pair.reads_on:
        return -_LIKELY if is_full else -_SLIGHT
    if upper.bold != lower.bold or upper.text[-1] == ":":
        return _LIKELY
    if not is_full or upper.is_value or lower.is_value:
        return 2 * _SLIGHT
    return -_SLIGHT if upper.text.count(" ") > 1 else _SLIGHT
