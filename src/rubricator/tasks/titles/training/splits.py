"""Blocks that were split in an editor, where one shares out the text and leaves lines and spans as they are."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from rubricator.document import Block, Line

_MOST_PARTS = 40


def mend_splits(blocks: Sequence[Block]) -> Iterator[Block]:
    """Each part gets its share of the lines and spans, whichever of the parts kept them."""
    position = 0
    while position < len(blocks):
        parts = _parts(blocks[position : position + _MOST_PARTS])
        position += len(parts)
        yield from _share_out(parts) if len(parts) > 1 else parts


def _parts(blocks: Sequence[Block]) -> Sequence[Block]:
    """The first blocks, if their texts together are as long as their one set of lines; or else the first alone."""
    lines, length = blocks[0].lines, -1
    for count, block in enumerate(blocks, 1):
        lines, length = lines or block.lines, length + len(block.text.strip()) + 1
        if block.lines and block.lines != lines:
            break
        if lines and abs(lines[-1].end - length) <= count:
            return blocks[:count]
    return blocks[:1]


def _share_out(parts: Sequence[Block]) -> Iterator[Block]:
    whole, start = next(part for part in parts if part.lines), 0
    for part in parts:
        end = start + len(text := part.text.strip())
        lines = (_cut(line, start, end) for line in whole.lines if max(line.start, start) < min(line.end, end))
        spans = (replace(span, start=max(span.start - start, 0), end=span.end - start) for span in whole.spans)
        yield replace(part, text=text, lines=tuple(lines), spans=tuple(span for span in spans if span.end > 0))
        start = end + 1


def _cut(line: Line, start: int, end: int) -> Line:
    """The line's characters from `start` to `end`, counted from `start`."""
    left, top, right, bottom = line.box
    first, last = max(line.start, start), min(line.end, end)
    advance = (right - left) / (line.end - line.start)
    box = left + advance * (first - line.start), top, left + advance * (last - line.start), bottom
    return Line(first - start, last - start, line.page, box)
