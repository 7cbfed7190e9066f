"""The line breaks and indents of a block that becomes code, or ceases to be."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from statistics import median
from typing import TypeVar

from msgspec.structs import replace

from rubricator.document import Block, Line, NoteMark, Span
from rubricator.export.wording import trimmed

Range = TypeVar("Range", Line, Span, NoteMark)
# The white space `text[start:end]`, and what takes its place.
_Gap = tuple[int, int, str]

_SPACES = re.compile(r"\s+")
_DEEPEST_INDENT = 120


def indented(block: Block) -> Block:
    """Each printed line on a line of its own, as far in as it is printed."""
    lines = [Line(*trimmed(block.text, line.start, line.end), line.page, line.box) for line in block.lines]
    lines = [line for line in lines if line.start < line.end]
    if not lines:
        return block
    advance = max(median((line.box[2] - line.box[0]) / (line.end - line.start) for line in lines), 1.0)
    gaps, end = [], 0
    for line, margin in zip(lines, _margins(lines), strict=True):
        between = block.text[end : line.start]
        indent = " " * min(round((line.box[0] - margin) / advance), _DEEPEST_INDENT)
        if not end and not between.strip():
            gaps.append((0, line.start, indent))
        elif between.isspace():
            gaps.append((end, line.start, "\n" * max(between.count("\n"), 1) + indent))
        end = line.end
    return _respaced(block, gaps)


def unindented(block: Block) -> Block:
    """Without indents, blank lines or runs of spaces."""
    gaps = [
        (found.start(), found.end(), "" if not found.start() else "\n" if "\n" in found[0] else " ")
        for found in _SPACES.finditer(block.text)
    ]
    return _respaced(block, gaps)


def _margins(lines: Sequence[Line]) -> Iterator[float]:
    """For each line, the left edge of its column: of the lines that overlap it from side to side, or one another."""
    edges: list[float] = []
    reach = -float("inf")
    for left, _, right, _ in sorted(line.box for line in lines):
        if left > reach:
            edges.append(left)
        reach = max(reach, right)
    return (edges[bisect_right(edges, line.box[0]) - 1] for line in lines)


def _respaced(block: Block, gaps: Sequence[_Gap]) -> Block:
    starts = [start for start, _, _ in gaps]
    shifts = [0, *accumulate(len(new) - (end - start) for start, end, new in gaps)]

    def moved(offset: int) -> int:
        count = bisect_right(starts, offset - 1)
        return max(offset, gaps[count - 1][1]) + shifts[count] if count else offset

    def kept(ranges: Sequence[Range]) -> tuple[Range, ...]:
        placed = (replace(one, start=moved(one.start), end=moved(one.end)) for one in ranges)
        return tuple(one for one in placed if one.start < one.end)

    pieces, position = [], 0
    for start, end, new in gaps:
        pieces += [block.text[position:start], new]
        position = end
    text = "".join(pieces) + block.text[position:]
    return replace(
        block, text=text, lines=kept(block.lines), spans=kept(block.spans), note_marks=kept(block.note_marks)
    )
