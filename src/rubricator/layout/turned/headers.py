"""Turned labels that head a table's columns or fill one of its ruled cells. Each is stood in for by a level line."""

from copy import copy
from dataclasses import dataclass
from itertools import pairwise

from rubricator.geometry import CentreIndex, Rectangle, count_below, enclosing, median, split_at_gaps
from rubricator.layout.line import Rule, StandIn
from rubricator.layout.rules import find_rules
from rubricator.layout.turned.labels import SAME_ANGLE, Label, find_labels
from rubricator.read.page import ASCENT, CURVE, DESCENT, IMAGE
from rubricator.read.words import PageWords, Word

_LEAST_ANGLE, _MOST_ANGLE = 20.0, 100.0
_MOST_LABELS = 400
# In ems.
_LINE_PITCH, _WIDEST_PITCH, _NARROWEST, _LONGEST = 1.5, 13.0, 0.6, 30.0
_FIRST_ROW, _BODY_DEPTH, _WALL_REACH = 3.5, 14.0, 3.0


@dataclass(slots=True, eq=False)
class _Header:
    """The lines of one cell, and where they are to stand."""

    lines: list[Label]
    box: Rectangle
    x: float
    width: float
    baseline: float = 0.0


class _Page:
    def __init__(self, content: PageWords) -> None:
        self._words = [word for word in content.words if not word.askew]
        self._centres = CentreIndex(self._words)
        self._drawn = [one for one in content.graphics if one.kind in (CURVE, IMAGE)]
        self.level, self.upright = find_rules(content.graphics)
        self._xs = [rule.at for rule in self.upright]

    def words_in(self, left: float, top: float, right: float, bottom: float) -> list[Word]:
        return [self._words[k] for k in self._centres.inside(Rectangle(left, top, right, bottom))]

    def has_drawing(self, area: Rectangle, is_slanted: bool = False) -> bool:
        """The borders of slanted headers are curves too, but are narrow and as tall as their row."""
        for one in self._drawn:
            is_border = one.kind == CURVE and one.width() < 2 * one.height() and one.height() > area.height() / 2
            if _overlap(one, area) and not (is_slanted and is_border):
                return True
        return False

    def walls(self, left: float, right: float, y: float) -> list[Rule]:
        between = self.upright[count_below(self._xs, left) : count_below(self._xs, right)]
        return [rule for rule in between if rule.start < y < rule.end]


def _overlap(box: Rectangle, other: Rectangle) -> bool:
    return box.left < other.right and other.left < box.right and box.top < other.bottom and other.top < box.bottom


def with_level_headers(content: PageWords) -> tuple[PageWords, list[StandIn]]:
    labels = [
        label
        for label in find_labels(content)
        if _LEAST_ANGLE < abs(label.angle) < _MOST_ANGLE
        and label.box.height() < _LONGEST * label.size
        and any(letter.isalnum() for word in label.words for letter in word.text)
    ]
    if not 0 < len(labels) <= _MOST_LABELS:
        return content, []
    page, headers = _Page(content), list[_Header]()
    for band in _bands(labels):
        row = _cells_of(band, page)
        headers += _over_columns(row, page) or [header for header in row if _fills_ruled_cell(header, page)]
    levelled: dict[Word, list[Word]] = {word: [] for one in headers for label in one.lines for word in label.words}
    stand_ins = []
    for header in headers:
        levelled[header.lines[0].words[0]] = words = _level_words(header)
        stand_ins.append(StandIn(enclosing(words), header.box))
    content = copy(content)
    content.words = [new for word in content.words for new in levelled.get(word, [word])]
    return content, stand_ins


def _bands(labels: list[Label]) -> list[list[Label]]:
    """Those that stand side by side, from the left. A label over several columns' own has a band to itself."""
    label_of = {label.box: label for label in labels}
    bands = split_at_gaps(list(label_of), True, -1.0)
    return [sorted((label_of[box] for box in band), key=lambda label: label.foot_x) for band in bands]


def _cells_of(band: list[Label], page: _Page) -> list[_Header]:
    foot = max(label.box.bottom for label in band)
    is_even = len(band) > 3 and all(_are_close(*pair) for pair in pairwise(band))
    cells = [[band[0]]]
    for before, label in pairwise(band):
        if not is_even and _are_close(before, label) and not _are_parted(before, label, foot, page):
            cells[-1].append(label)
        else:
            cells.append([label])
    headers = []
    for lines in cells:
        x, box = (lines[0].foot_x + lines[-1].foot_x) / 2, enclosing([line.box for line in lines])
        headers.append(_Header(sorted(lines, key=lambda line: line.across), box, x, _NARROWEST * lines[0].size))
    return headers


def _are_close(label: Label, other: Label) -> bool:
    return abs(label.angle - other.angle) < SAME_ANGLE and abs(label.across - other.across) < _LINE_PITCH * label.size


def _are_parted(before: Label, label: Label, foot: float, page: _Page) -> bool:
    """By a rule, or by each having narrow cells of its own below."""
    if page.walls(before.foot_x, label.foot_x, label.box.bottom - 1):
        return True
    reach, bottom = 0.3 * label.size, foot + _BODY_DEPTH * label.size
    below = (page.words_in(one.foot_x - reach, foot, one.foot_x + reach, bottom) for one in (before, label))
    return all(words and all(len(word.text) < 3 for word in words[:3]) for words in below)


def _over_columns(row: list[_Header], page: _Page) -> list[_Header]:
    """Those with cells under them, if there are such rows right below. A chart's turned labels have none."""
    if len(row) < 2 or _are_axis_titles(row, page):
        return []
    size, foot = row[0].lines[0].size, median([header.box.bottom for header in row])
    foot = max(header.box.bottom for header in row if header.box.bottom < foot + _BODY_DEPTH * size)
    # Labels that hang from the top of their row end well above the rule under it.
    floor = next((rule.at for rule in page.level if rule.at > foot and rule.start < row[0].x < rule.end), foot)
    if floor < foot + 2 * _FIRST_ROW * size and not page.words_in(row[0].x - size, foot, row[-1].x + size, floor):
        foot = max(foot, floor - 0.4 * size)
    reach = min(median([right.x - left.x for left, right in pairwise(row)]) / 2, 4 * size)
    first = page.words_in(0.0, foot, row[-1].x + reach, foot + _FIRST_ROW * size)
    columns = [_column_under(header, reach, foot, page) for header in row]
    filled = [column for column in columns if column]
    heights = {round(word.baseline / size) for column in filled for word in column}
    if not first or len(heights) < 2 or len(filled) < max(2, len(row) / 2) or _are_sentences(filled, page):
        return []
    top = min(header.box.top for header in row)
    # The labels that are not turned, such as that of the first column, give the row its height.
    level = page.words_in(0.0, top, row[-1].x + 20 * size, foot + 0.3 * size)
    baseline = max((word.baseline for word in level), default=foot - DESCENT * size)
    for header, column in zip(row, columns, strict=True):
        header.baseline = baseline
        if column:
            header.x = median([word.centre_x() for word in column])
            header.width = max(header.width, min(min(word.width() for word in column), reach))
    return row


def _are_axis_titles(row: list[_Header], page: _Page) -> bool:
    """Those of charts side by side are far apart, or have a drawing or the numbers of a scale between them."""
    size, band = row[0].lines[0].size, enclosing([header.box for header in row])
    if median([right.x - left.x for left, right in pairwise(row)]) > _WIDEST_PITCH * size:
        return True
    if page.has_drawing(Rectangle(band.left, band.top - size, band.right, band.bottom), not row[0].lines[0].is_steep()):
        return True
    between = page.words_in(row[0].x, band.top, row[-1].x + _WALL_REACH * size, band.bottom)
    return sum(not any(map(str.isalpha, word.text)) for word in between) >= len(row)


def _column_under(header: _Header, reach: float, foot: float, page: _Page) -> list[Word]:
    """The nearest word of each row, down to the first wide blank or running text."""
    size, column, last = header.lines[0].size, list[Word](), foot
    below = page.words_in(header.x - reach, foot, header.x + reach, foot + _BODY_DEPTH * size)
    for words in split_at_gaps(below, True, -0.3 * size):
        word = min(words, key=lambda word: abs(word.centre_x() - header.x))
        if column and (word.top - last > _FIRST_ROW * size or _is_in_sentence(word, page)):
            break
        column.append(word)
        last = word.bottom
    return column


def _is_in_sentence(word: Word, page: _Page) -> bool:
    reach = 5 * word.size
    line = page.words_in(word.left - reach, word.top, word.right + reach, word.bottom)
    stretch = next((words for words in split_at_gaps(line, False, 0.6 * word.size) if word in words), [])
    return sum(len(one.text) > 2 and one.text[1].isalpha() for one in stretch) > 2


def _are_sentences(columns: list[list[Word]], page: _Page) -> bool:
    return 2 * sum(_is_in_sentence(column[0], page) for column in columns) >= len(columns)


def _fills_ruled_cell(header: _Header, page: _Page) -> bool:
    """Whether rules close it in, and the cell is one of a row with level text beside or under it."""
    box, size = header.box, header.lines[0].size
    x, y, reach = box.centre_x(), box.centre_y(), _WALL_REACH * size
    over = [rule for rule in page.level if rule.start < x < rule.end]
    above, below = [rule for rule in over if rule.at < box.top + 1], [rule for rule in over if rule.at > box.bottom - 1]
    left, right = page.walls(box.left - reach, x, y), page.walls(x, box.right + reach, y)
    if not (header.lines[0].is_steep() and above and below and right):
        return False
    top, bottom = above[-1], below[0]
    start = left[-1].at if left else max(top.start, bottom.start)
    row = Rectangle(max(top.start, bottom.start), top.at, min(top.end, bottom.end), bottom.at)
    if start < box.left - reach or row.width() < right[0].at - start + reach or page.has_drawing(row):
        return False
    if (
        page.words_in(start, top.at, right[0].at, bottom.at)
        or right[0].start > top.at + 2
        or right[0].end < bottom.at - 2
    ):
        return False
    beside = page.words_in(*row.box())
    if len(beside) < 2 and not page.words_in(row.left, row.bottom, row.right, row.bottom + _FIRST_ROW * size):
        return False
    # It is read with the first of the rows that it spans.
    header.baseline = min((word.baseline for word in beside), default=bottom.at - 0.5 * size)
    return True


def _level_words(header: _Header) -> list[Word]:
    """They share the header's width, so that no gap among them parts columns."""
    words = [copy(word) for label in header.lines for word in label.words]
    starts, count = set(), 0
    for label in header.lines:
        starts.add(count)
        count += len(label.words)
    step, left = header.width / len(words), header.x - header.width / 2
    for k, word in enumerate(words):
        word.left, word.right, word.baseline = left + k * step, left + (k + 1) * step, header.baseline
        word.top, word.bottom = header.baseline - ASCENT * word.size, header.baseline + DESCENT * word.size
        word.askew, word.spaced = False, word.spaced or k in starts
    return words
