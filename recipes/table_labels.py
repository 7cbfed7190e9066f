"""A table as a label gives it: a box, cut into rows and columns. Positions are in the page's reading frame."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from rubricator.layout.line import PageLines, TextLine
from rubricator.layout.tables.pieces import Piece, cut_pieces

Place = tuple[int, int, int, int]  # a cell's first row and column, and its last
_SLACK = 1.5  # labels are in whole points


class Spot(NamedTuple):
    """A word's centre. It has the height of its piece, so that a raised mark stays in its row."""

    x: float
    y: float
    text: str


class LabelledTable(NamedTuple):
    """The top and bottom of `box`, and each of `rows`, is the height of the middle of a line of text."""

    box: list[float]
    cuts: list[float]
    rows: list[float]
    head: int = 0
    spans: tuple[Place, ...] = ()

    def holds(self, x: float, y: float) -> bool:
        return is_within(self.box, x, y)

    def row_at(self, y: float) -> int:
        return max(bisect_right(self.rows, y + _SLACK) - 1, 0)

    def place_at(self, x: float, y: float) -> Place:
        row, column = self.row_at(y), bisect_right(self.cuts, x)
        for top, first, bottom, last in self.spans:
            if top <= row <= bottom and first <= column <= last:
                return top, first, bottom, last
        return row, column, row, column

    def texts(self, spots: list[Spot]) -> dict[Place, str]:
        cells = defaultdict(list)
        for spot in spots:
            if self.holds(spot.x, spot.y):
                cells[self.place_at(spot.x, spot.y)].append(spot.text)
        return {place: " ".join(cells[place]) for place in sorted(cells)}


def is_within(box: list[float], x: float, y: float) -> bool:
    left, top, right, bottom = box
    return left - _SLACK <= x <= right + _SLACK and top - _SLACK <= y <= bottom + 2 * _SLACK


def spots_of(piece: Piece) -> Iterator[Spot]:
    for word in piece.line.words:
        start, end = max(word.start, piece.start), min(word.start + len(word.text), piece.end - piece.filler)
        if start < end:
            left, right = max(word.left, piece.left), min(word.right, piece.right)
            yield Spot((left + right) / 2, piece.centre_y(), piece.line.text[start:end])


def spots_by_line(page: PageLines) -> dict[TextLine, list[Spot]]:
    spots = {line: [] for line in page.lines}
    for piece in cut_pieces(page.lines, page.upright_rules):
        spots[piece.line] += spots_of(piece)
    return spots
