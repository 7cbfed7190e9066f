"""A table's grid: its pieces by text row and column, with the rules that pass between them."""

# Compiled with Cython.

from dataclasses import dataclass
from math import inf
from typing import final

from rubricator.geometry import count_below
from rubricator.layout.line import Rule
from rubricator.layout.tables.columns import into_columns
from rubricator.layout.tables.gutters import Gutter
from rubricator.layout.tables.pieces import Piece, TextRow

_ON_THE_BOUND = 4.0


@final
@dataclass(slots=True, eq=False)
class Extent:
    """How far the text of a column, or a run of words, reaches."""

    left: float
    right: float


@final
class Grid:
    text_rows: list[TextRow]
    heights: list[float]  # of the middle of each text row
    columns: list[Extent]
    width: int
    boxed: bool  # upright rules part some columns
    rules_above: list[list[Rule]]  # each text row, and then those below the last
    _upright_rules: list[Rule]
    _is_ruled: list[bool]  # for each of those places, column by column

    def __init__(
        self, text_rows: list[TextRow], gutters: list[Gutter], level_rules: list[Rule], upright_rules: list[Rule]
    ) -> None:
        gutters = into_columns(text_rows, gutters)
        bounds, ruled = [gutter.x for gutter in gutters], [gutter.x for gutter in gutters if gutter.ruled > 0]
        self.text_rows, self.width, self.boxed = text_rows, len(bounds) + 1, len(ruled) > 0
        self._upright_rules = upright_rules
        self._measure_text_rows()
        self._measure_columns(bounds)
        self._place_rules(level_rules)
        if self.boxed:
            self._span_missing_uprights(self._find_walls(bounds, ruled, upright_rules))

    def is_ruled(self, text_row: int, column: int) -> bool:
        """Whether a rule passes above the text row in this column."""
        return self._is_ruled[text_row * self.width + column]

    def count_ruled(self, text_row: int, first: int, last: int) -> int:
        """In how many of these columns a rule passes above the text row."""
        count = 0
        for column in range(first, last + 1):
            if self.is_ruled(text_row, column):
                count += 1
        return count

    def is_ruled_between(self, upper: int, lower: int, column: int) -> bool:
        """Whether a rule passes between two text rows in this column."""
        while lower > upper and not self.is_ruled(lower, column):
            lower -= 1
        return lower > upper

    def is_walled(self, piece: Piece) -> bool:
        """Whether upright rules pass through its text row, about one for each column."""
        y = piece.centre_y()
        return len([rule for rule in self._upright_rules if rule.start < y < rule.end]) >= max(self.width - 1, 1)

    def columns_along(self, rule: Rule) -> list[int]:
        """The columns that a level rule runs along most of."""
        found: list[int] = []
        for k in range(self.width):
            left, right = self.columns[k].left, self.columns[k].right
            if min(rule.end, right) - max(rule.start, left) > (0.9 if self.boxed else 0.6) * (right - left):
                found.append(k)
        return found

    def off_centre(self, piece: Piece, first: int, last: int) -> float:
        """How far a piece stands from the centre of these columns."""
        return abs((self.columns[first].left + self.columns[last].right) / 2 - piece.centre_x())

    def _measure_text_rows(self) -> None:
        self.heights = []
        for k in range(len(self.text_rows)):
            total = 0.0
            for piece in self.text_rows[k].pieces:
                piece.text_row = k
                total += piece.centre_y()
            self.heights.append(total / len(self.text_rows[k].pieces))

    def _measure_columns(self, bounds: list[float]) -> None:
        """A column that has no text to itself reaches to its bounds."""
        self.columns = [Extent(inf, -inf) for _ in range(self.width)]
        whole = Extent(inf, -inf)
        for text_row in self.text_rows:
            for piece in text_row.pieces:
                whole.left, whole.right = min(whole.left, piece.left), max(whole.right, piece.right)
                if piece.first == piece.last:
                    column = self.columns[piece.first]
                    column.left, column.right = min(column.left, piece.left), max(column.right, piece.right)
        edges = [whole.left, *bounds, whole.right]
        for k in range(self.width):
            if self.columns[k].left == inf:
                self.columns[k] = Extent(edges[k], edges[k + 1])

    def _place_rules(self, level_rules: list[Rule]) -> None:
        self.rules_above = [[] for _ in range(len(self.text_rows) + 1)]
        self._is_ruled = [False] * (len(self.rules_above) * self.width)
        for rule in level_rules:
            below = count_below(self.heights, rule.at)
            self.rules_above[below].append(rule)
            for column in self.columns_along(rule):
                self._is_ruled[below * self.width + column] = True

    def _find_walls(self, bounds: list[float], ruled: list[float], upright_rules: list[Rule]) -> list[bool]:
        """For each text row, column by column, whether a rule, a gutter or the table's edge is on its right."""
        walls: list[bool] = [*[bound not in ruled for bound in bounds], True] * len(self.text_rows)
        for rule in upright_rules:
            first, stop = count_below(bounds, rule.at - _ON_THE_BOUND), count_below(bounds, rule.at + _ON_THE_BOUND)
            for k in range(count_below(self.heights, rule.start), count_below(self.heights, rule.end)):
                for column in range(first, stop):
                    walls[k * self.width + column] = True
        return walls

    def _span_missing_uprights(self, walls: list[bool]) -> None:
        """Text spans the columns whose rule stops short of it, unless other text nearby is parted there."""
        if all(walls):
            return
        self._add_implied_walls(walls)
        for k in range(len(self.text_rows)):
            text_row, offset = self.text_rows[k], k * self.width
            for piece in text_row.pieces:
                first, last = piece.first, piece.last
                while first > 0 and not walls[offset + first - 1]:
                    first -= 1
                while not walls[offset + last]:
                    last += 1
                # A scan loses faint rules, so a number among others of its column spans only if it is centred.
                is_in_column = piece.is_value and text_row.has_stub() and k > 0
                if not (is_in_column and self.off_centre(piece, first, last) > piece.size):
                    piece.first, piece.last = first, last

    def _add_implied_walls(self, walls: list[bool]) -> None:
        """Two pieces with no wall between them imply one, which reaches up and down to the nearest level rules."""
        is_implied: list[bool] = [False] * len(walls)
        for k in range(len(self.text_rows)):
            pieces = self.text_rows[k].pieces
            for place in range(1, len(pieces)):
                start, stop = k * self.width + pieces[place - 1].last, k * self.width + pieces[place].first
                if start < stop and not any(walls[start:stop]):
                    is_implied[start:stop] = [True] * (stop - start)
        for column in range(self.width - 1):
            top, is_parted = 0, False
            for stop in range(1, len(self.text_rows) + 1):
                is_parted = is_parted or is_implied[(stop - 1) * self.width + column]
                if stop == len(self.text_rows) or self.count_ruled(stop, column, column + 1):
                    for k in range(top, stop if is_parted else top):
                        walls[k * self.width + column] = True
                    top, is_parted = stop, False
