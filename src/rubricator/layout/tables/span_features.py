"""What the span network sees of each run of columns that a piece might stand over."""

# Compiled with Cython.

from dataclasses import dataclass
from typing import final

import numpy as np

from rubricator.layout.line import Rule
from rubricator.layout.tables.grid import Grid
from rubricator.layout.tables.pieces import Piece
from rubricator.layout.tables.wording import is_year_or_unit
from rubricator.networks.features import FeatureRows, log_count, soft
from rubricator.networks.network import Inputs

_MOST_HEAD_ROWS, _REACH, _NEAR_ROWS = 8, 12, 3


@final
@dataclass(slots=True, eq=False)
class Choice:
    """The runs of columns, first and last, that one piece might stand over. They all lie from `low` to `high`."""

    piece: Piece
    before: Piece | None
    after: Piece | None
    low: int
    high: int
    spans: list[tuple[int, int]]


def find_choices(grid: Grid) -> list[Choice]:
    """Of the pieces that cross a gutter, and of those near the top that have an empty column beside them."""
    choices: list[Choice] = []
    is_head = True
    for k in range(len(grid.text_rows)):
        pieces = grid.text_rows[k].pieces
        is_head = is_head and k < min(_MOST_HEAD_ROWS, len(grid.text_rows) - 1) and not _is_data(pieces)
        for place in range(len(pieces)):
            if is_head or pieces[place].last > pieces[place].first:
                choice = _choice_of(pieces, place, grid.width)
                if len(choice.spans) > 1:
                    choices.append(choice)
    return choices


def _is_data(pieces: list[Piece]) -> bool:
    data = len([piece for piece in pieces if piece.is_value and not is_year_or_unit(piece.text)])
    return pieces[0].first == 0 and data > 0 and 2 * data >= len(pieces)


def _choice_of(pieces: list[Piece], place: int, width: int) -> Choice:
    piece = pieces[place]
    before, after = pieces[place - 1] if place > 0 else None, pieces[place + 1] if place + 1 < len(pieces) else None
    low = min(max(0 if before is None else before.last + 1, piece.first - _REACH), piece.first)
    high = max(min(width - 1 if after is None else after.first - 1, piece.last + _REACH), piece.last)
    spans: list[tuple[int, int]] = []
    # Text may jut into a column at either end, but it does not cross one that it has nothing to do with.
    for first in range(low, min(piece.first + 1, piece.last) + 1):
        for last in range(max(first, piece.last - 1, piece.first), high + 1):
            spans.append((first, last))
    return Choice(piece, before, after, low, high, spans)


def span_inputs(choices: list[Choice], grid: Grid) -> Inputs:
    """The network takes means over the spans of each piece."""
    row = FeatureRows(sum([len(choice.spans) for choice in choices]))
    groups: list[int] = []
    for number in range(len(choices)):
        choice = choices[number]
        piece = choice.piece
        above, below = _facing(piece, grid, -1), _facing(piece, grid, 1)
        over, under = _rule_near(piece, grid, -1), _rule_near(piece, grid, 1)
        labels, next_labels = _labels_below(piece, grid, 0), _labels_below(piece, grid, 1)
        period = _period_of(labels, piece.first)
        for first, last in choice.spans:
            _add_piece(row, piece, grid)
            row.add("has_period", period > 0)
            row.add("fits_period", period == last - first + 1)
            row.add("is_under_period", period > last - first + 1)
            _add_room(row, choice, first, last, grid)
            _add_place(row, piece, first, last, grid)
            _add_facing(row, piece, above, first, last, _ABOVE)
            _add_facing(row, piece, below, first, last, _BELOW)
            _add_rule(row, piece, over, first, last, grid, _OVER)
            _add_rule(row, piece, under, first, last, grid, _UNDER)
            _add_labels(row, labels, first, last, _LABELS)
            _add_labels(row, next_labels, first, last, _NEXT_LABELS)
            row.end_row()
            groups.append(number)
    return Inputs(row.features(), np.zeros((len(groups), 1), np.uint64), np.array(groups, np.int64).reshape(-1, 1))


def _facing(piece: Piece, grid: Grid, step: int) -> Piece | None:
    """The nearest piece above it, or below if `step` is 1, that shares a column with it."""
    for distance in range(1, _NEAR_ROWS + 1):
        k = piece.text_row + step * distance
        if 0 <= k < len(grid.text_rows):
            for other in grid.text_rows[k].pieces:
                if other.first <= piece.last and other.last >= piece.first:
                    return other
    return None


def _rule_near(piece: Piece, grid: Grid, step: int) -> Rule | None:
    for distance in range(_NEAR_ROWS):
        k = piece.text_row + (step > 0) + step * distance
        if 0 <= k < len(grid.rules_above):
            for rule in grid.rules_above[k]:
                if rule.start < piece.centre_x() < rule.end:
                    return rule
    return None


def _labels_below(piece: Piece, grid: Grid, passed: int) -> list[str]:
    """For each column, the first text below the piece that has the column to itself, after `passed` others."""
    labels: list[str] = [""] * grid.width
    counts: list[int] = [0] * grid.width
    for k in range(piece.text_row + 1, min(piece.text_row + _NEAR_ROWS + 2, len(grid.text_rows))):
        for other in grid.text_rows[k].pieces:
            if other.first == other.last:
                if counts[other.first] == passed:
                    labels[other.first] = other.text
                counts[other.first] += 1
    return labels


def _period_of(labels: list[str], column: int) -> int:
    """After how many columns this column's label comes again, or 0."""
    for distance in range(1, min(len(labels), _REACH) if labels[column] else 0):
        if column + distance < len(labels) and labels[column + distance] == labels[column]:
            return distance
        if column >= distance and labels[column - distance] == labels[column]:
            return distance
    return 0


def _add_piece(row: FeatureRows, piece: Piece, grid: Grid) -> None:
    pieces = grid.text_rows[piece.text_row].pieces
    row.add("boxed", grid.boxed)
    row.add("columns", log_count(grid.width, 12))
    row.add("text_row", log_count(piece.text_row + 1, 12))
    row.add("pieces", log_count(len(pieces), 9))
    row.add("is_value", piece.is_value)
    row.add("is_year_or_unit", piece.is_value and is_year_or_unit(piece.text))
    row.add("length", log_count(len(piece.text), 60))
    row.add("bold", piece.bold)
    row.add("opens_small", piece.text[0].islower())
    row.add("opens_bracket", piece.text[0] == "(")
    row.add("ends_colon", piece.text[-1] == ":")
    row.add("crosses", log_count(piece.last - piece.first + 1, 6))
    row.add("starts_in_stub", piece.first == 0)
    row.add("own_off_centre", soft(2 * grid.off_centre(piece, piece.first, piece.last) / piece.size))
    row.add("own_left", soft(2 * (piece.left - grid.columns[piece.first].left) / piece.size))
    row.add("own_right", soft(2 * (grid.columns[piece.last].right - piece.right) / piece.size))


def _add_room(row: FeatureRows, choice: Choice, first: int, last: int, grid: Grid) -> None:
    """How the span fills the room that the piece's neighbours leave."""
    piece, before, after, count = choice.piece, choice.before, choice.after, last - first + 1
    labels = len([other for other in grid.text_rows[piece.text_row].pieces if other.last > 0])
    row.add("count", log_count(count, 9))
    row.add("is_single", count == 1)
    row.add("is_as_crossed", first == piece.first and last == piece.last)
    row.add("added_left", soft(piece.first - first))
    row.add("added_right", soft(last - piece.last))
    row.add("has_stub", first == 0)
    row.add("follows_stub", first == 1)
    row.add("has_last", last == grid.width - 1)
    row.add("free_before", log_count(first - choice.low + 1, 6))
    row.add("free_after", log_count(choice.high - last + 1, 6))
    row.add("left_over", soft(grid.width - 1 - labels * count))
    row.add("tiles_from_right", (grid.width - 1 - last) % count == 0)
    row.add("has_before", before is not None)
    row.add("has_after", after is not None)
    row.add("step_before", 0.0 if before is None else soft(piece.last - before.last - count))
    row.add("step_after", 0.0 if after is None else soft(after.last - piece.last - count))


def _add_place(row: FeatureRows, piece: Piece, first: int, last: int, grid: Grid) -> None:
    """Against the text of the columns, and against their cells, which may reach to the text on either side."""
    left, right, size, centre = grid.columns[first].left, grid.columns[last].right, piece.size, piece.centre_x()
    outer_left = grid.columns[first - 1].right if first > 0 else left
    outer_right = grid.columns[last + 1].left if last + 1 < grid.width else right
    width = max(right - left, 1.0)
    row.add("off_centre", soft(2 * (centre - (left + right) / 2) / size))
    row.add("off_centre_distance", soft(3 * abs(centre - (left + right) / 2) / size))
    row.add("off_centre_share", min(4 * abs(centre - (left + right) / 2) / width, 4.0))
    row.add("off_centre_of_right_aligned", soft(3 * abs(centre - (outer_left + right) / 2) / size))
    row.add("off_centre_of_left_aligned", soft(3 * abs(centre - (left + outer_right) / 2) / size))
    row.add("off_centre_of_cells", soft(3 * abs(centre - (outer_left + left + right + outer_right) / 4) / size))
    row.add("from_left", soft(2 * (piece.left - left) / size))
    row.add("from_right", soft(2 * (right - piece.right) / size))
    row.add("is_flush_left", abs(piece.left - left) < 1.5)
    row.add("is_flush_right", abs(piece.right - right) < 1.5)
    row.add("fills", min(piece.width() / width, 3.0))
    row.add("clear_of_left", soft(2 * (piece.left - outer_left) / size) if first > 0 else 4.0)
    row.add("clear_of_right", soft(2 * (outer_right - piece.right) / size) if last + 1 < grid.width else 4.0)
    inner = grid.columns[first + 1].left - grid.columns[first].right if last > first else 0.0
    row.add("blank_before", soft((left - outer_left) / size))
    row.add("blank_after", soft((outer_right - right) / size))
    row.add("blank_within", soft(inner / size))


_OF_FACING = "exists leading off_centre is_flush same_span is_wider is_value is_alike".split()
_ABOVE: list[str] = [f"above_{name}" for name in _OF_FACING]
_BELOW: list[str] = [f"below_{name}" for name in _OF_FACING]
_OF_A_RULE = "exists distance start end takes_in_before takes_in_after is_along".split()
_OVER: list[str] = [f"over_{name}" for name in _OF_A_RULE]
_UNDER: list[str] = [f"under_{name}" for name in _OF_A_RULE]
_OF_LABELS = "filled repeat_beside repeat_within opens_like_next closes_like_last".split()
_LABELS: list[str] = [f"labels_{name}" for name in _OF_LABELS]
_NEXT_LABELS: list[str] = [f"next_labels_{name}" for name in _OF_LABELS]


def _add_nothing(row: FeatureRows, names: list[str]) -> None:
    for name in names:
        row.add(name, 0.0)


def _add_facing(row: FeatureRows, piece: Piece, other: Piece | None, first: int, last: int, names: list[str]) -> None:
    """It may be another line of the same label."""
    if other is None:
        _add_nothing(row, names)
        return
    row.add(names[0], 1.0)
    row.add(names[1], soft(2 * abs(other.centre_y() - piece.centre_y()) / piece.size))
    row.add(names[2], soft(4 * abs(other.centre_x() - piece.centre_x()) / piece.size))
    row.add(names[3], min(abs(other.left - piece.left), abs(other.right - piece.right)) < 1.2)
    row.add(names[4], other.first == first and other.last == last)
    row.add(names[5], other.first < first or other.last > last)
    row.add(names[6], other.is_value)
    row.add(names[7], other.bold == piece.bold and abs(other.size - piece.size) < 0.2)


def _add_rule(
    row: FeatureRows, piece: Piece, rule: Rule | None, first: int, last: int, grid: Grid, names: list[str]
) -> None:
    if rule is None:
        _add_nothing(row, names)
        return
    columns = grid.columns
    takes_in_before = first > 0 and rule.start < (columns[first - 1].left + columns[first - 1].right) / 2
    takes_in_after = last + 1 < grid.width and rule.end > (columns[last + 1].left + columns[last + 1].right) / 2
    row.add(names[0], 1.0)
    row.add(names[1], soft(2 * abs(rule.at - piece.centre_y()) / piece.size))
    row.add(names[2], soft((rule.start - columns[first].left) / piece.size))
    row.add(names[3], soft((rule.end - columns[last].right) / piece.size))
    row.add(names[4], takes_in_before)
    row.add(names[5], takes_in_after)
    is_along = rule.start < columns[first].right and rule.end > columns[last].left
    row.add(names[6], is_along and not takes_in_before and not takes_in_after)


def _add_labels(row: FeatureRows, labels: list[str], first: int, last: int, names: list[str]) -> None:
    """Groups of columns often have the same labels, as in "2024, 2023" under both "Group" and "Company"."""
    count = last - first + 1
    own: list[str] = labels[first : last + 1]
    filled: list[str] = [label for label in own if label]
    repeats = own == labels[last + 1 : last + 1 + count] or (first >= count and own == labels[first - count : first])
    row.add(names[0], len(filled) / count)
    row.add(names[1], repeats and len(filled) > 0)
    row.add(names[2], 1 - len(set(filled)) / max(len(filled), 1) if filled else 0.0)
    row.add(names[3], last + 1 < len(labels) and own[0] != "" and own[0] == labels[last + 1])
    row.add(names[4], first > 0 and own[-1] != "" and own[-1] == labels[first - 1])
