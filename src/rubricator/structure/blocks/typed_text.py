"""A listing's text as it was typed: its indents, spaces and blank lines are counted from where its words stand."""

# Compiled with Cython.

from copy import copy
from typing import final

from rubricator.geometry import median, nearest
from rubricator.layout.line import PageLines, TextLine
from rubricator.read.words import Word
from rubricator.structure.blocks.text_block import TextBlock

_MOST_SPACES, _MOST_BREAKS = 120, 6  # in a row
_NARROWEST_EMS = 0.2  # a character
_EVEN, _OFF_GRID = 0.12, 0.15  # of a character's width
_LEVEL_EMS, _WIDEST_LEADING_EMS = 0.5, 2.1


def typed_lines(block: TextBlock, pages: list[PageLines]) -> list[tuple[TextLine, str]]:
    """Copies of its lines, each with what stands between it and the next."""
    lines = [_copy_from(block.lines[k], block.ranges[k][0] if block.ranges else 0) for k in range(len(block.lines))]
    grid, columns = _Grid(lines), _columns_of(lines)
    origins = _origins(columns, set(block.lines), pages, grid)
    typed: list[tuple[TextLine, str]] = []
    for k in range(len(columns)):
        typed += _type_column(columns[k], origins[k], grid)
    return typed


def _copy_from(line: TextLine, start: int) -> TextLine:
    own: TextLine = copy(line)
    own.words = [_plain_copy(word) for word in line.words if word.start + len(word.text) > start]
    own.left = min([word.left for word in own.words]) if start else line.left
    return own


def _plain_copy(word: Word) -> Word:
    """Code has no superscripts, though its type may set a star or a caret high."""
    return Word(
        word.left, word.top, word.right, word.bottom, word.text, word.baseline, word.size, word.style, word.spaced
    )


@final
class _Grid:
    """The width of a typed space, and the step from line to line."""

    space: float
    is_fixed: bool  # every character has that width
    leading: float

    def __init__(self, lines: list[TextLine]) -> None:
        size = median([line.size for line in lines])
        widths: list[float] = [word.width() / len(word.text) for line in lines for word in line.words]
        width = max(median(widths), _NARROWEST_EMS * size)
        self.is_fixed = len([one for one in widths if abs(one - width) < _EVEN * width]) > 0.7 * len(widths)
        self.space = max(_space_width(lines, width, self.is_fixed), _NARROWEST_EMS * size)
        self.leading = _leading(lines, size)

    def spaces(self, distance: float) -> int:
        return min(max(nearest(distance / self.space), 0), _MOST_SPACES)

    def fits(self, distance: float) -> bool:
        """Whether it is a whole number of characters."""
        return abs(distance / self.space - nearest(distance / self.space)) < _OFF_GRID


def _space_width(lines: list[TextLine], width: float, is_fixed: bool) -> float:
    """In a fixed pitch it is measured from word to word, since letters may be set wider than they are."""
    found: list[float] = []
    for line in lines:
        for k in range(1, len(line.words)):
            before, word = line.words[k - 1], line.words[k]
            gap = word.left - before.right
            if is_fixed and 0.6 * width < gap < 1.6 * width:
                found.append((word.centre_x() - before.centre_x()) / (1 + (len(before.text) + len(word.text)) / 2))
            elif not is_fixed and word.spaced and gap < 1.6 * width:
                found.append(gap)
    return median(found) if found else width


def _leading(lines: list[TextLine], size: float) -> float:
    drops: list[float] = [lines[k].baseline - lines[k - 1].baseline for k in range(1, len(lines))]
    drops = sorted([drop for drop in drops if 0.8 * size < drop < _WIDEST_LEADING_EMS * size])
    return drops[len(drops) // 4] if drops else 1.2 * size


def _columns_of(lines: list[TextLine]) -> list[list[TextLine]]:
    """The listing's part in each column of each page."""
    columns: list[list[TextLine]] = []
    for k in range(len(lines)):
        line, before = lines[k], lines[k - 1]
        is_next_column: bool = line.column != before.column and line.baseline < before.baseline - line.size
        if k == 0 or line.page != before.page or is_next_column:
            columns.append([])
        columns[-1].append(line)
    return columns


def _origins(columns: list[list[TextLine]], own: set[TextLine], pages: list[PageLines], grid: _Grid) -> list[float]:
    """In each column, the x of a line with no indent. Margins may differ from page to page."""
    lefts: list[float] = [min([line.left for line in column]) for column in columns]
    if len(columns) == 1:
        return lefts
    margins = [_margin(column[0], own, pages) for column in columns]
    shifts: list[float] = [0.0]
    for k in range(1, len(columns)):
        here, before = margins[k], margins[k - 1]
        moved = lefts[k] - lefts[k - 1]
        if here is not None and before is not None and grid.fits(moved - here + before):
            moved = here - before
        elif columns[k][0].page != columns[k - 1][0].page and grid.fits(moved) and abs(moved) < 30 * grid.space:
            moved = 0.0
        shifts.append(shifts[-1] + moved)
    origin = min([lefts[k] - shifts[k] for k in range(len(columns))])
    return [origin + shift for shift in shifts]


def _margin(first: TextLine, own: set[TextLine], pages: list[PageLines]) -> float | None:
    """The left edge of the line's column, if other text than the listing shows it."""
    for line in pages[first.page_index].lines:
        if line.column == first.column and line not in own and line.left < first.column_left + 0.5:
            return first.column_left
    return None


def _type_column(lines: list[TextLine], origin: float, grid: _Grid) -> list[tuple[TextLine, str]]:
    rows = _rows_of(lines)
    typed: list[tuple[TextLine, str]] = []
    for k in range(len(rows)):
        row: list[TextLine] = rows[k]
        line = row[0]
        for beside in row[1:]:
            line.words += beside.words
            line.grow_to(beside)
        _retype(line, origin, grid)
        breaks = nearest((rows[k + 1][0].baseline - line.baseline) / grid.leading) if k + 1 < len(rows) else 1
        typed.append((line, "\n" * min(max(breaks, 1), _MOST_BREAKS)))
    return typed


def _rows_of(lines: list[TextLine]) -> list[list[TextLine]]:
    """The lines at each height, from left to right. A file may draw a row in pieces."""
    rows: list[list[TextLine]] = []
    for line in sorted(lines, key=_baseline):
        if not rows or line.baseline - rows[-1][0].baseline > _LEVEL_EMS * line.size:
            rows.append([])
        rows[-1].append(line)
    return [sorted(row, key=_left) for row in rows]


def _baseline(line: TextLine) -> float:
    return line.baseline


def _left(line: TextLine) -> float:
    return line.left


def _retype(line: TextLine, origin: float, grid: _Grid) -> None:
    parts: list[str] = []
    length = 0
    for k in range(len(line.words)):
        word = line.words[k]
        if k == 0:
            spaces = grid.spaces(line.left - origin)
        else:
            spaces = _spaces_between(line.words[k - 1], word, grid.spaces(word.left - origin) - length, grid)
        word.start = length + spaces
        length = word.start + len(word.text)
        parts.append(" " * spaces + word.text)
    line.text = "".join(parts)


def _spaces_between(before: Word, word: Word, to_its_place: int, grid: _Grid) -> int:
    gap = word.left - before.right
    if grid.is_fixed and gap > 1.6 * grid.space:
        return max(to_its_place, 1)
    if gap > 3.5 * grid.space:
        return grid.spaces(gap)
    # Widely set letters leave gaps that the reader took for spaces.
    is_false: bool = grid.is_fixed and -0.5 * grid.space < gap < 0.4 * grid.space and _is_even(before, word, grid)
    return 1 if word.spaced and not is_false else 0


def _is_even(before: Word, word: Word, grid: _Grid) -> bool:
    """Whether both have the listing's pitch, as the words of a comment in italics may not."""
    widths = before.width() / len(before.text), word.width() / len(word.text)
    return min(widths) > 0.82 * grid.space and max(widths) < 1.1 * grid.space
