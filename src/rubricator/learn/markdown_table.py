"""Figures as a Markdown table, aligned for the terminal."""

from collections.abc import Sequence

from rubricator.export.outline import printable


def markdown_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """The first column holds names, and the others figures."""
    cells = [list(map(printable, row)) for row in (header, *rows)]
    first, *others = (max(3, *map(len, column)) for column in zip(*cells, strict=True))
    cells.insert(1, ["-" * first, *(":".rjust(width, "-") for width in others)])
    lines = (" | ".join([name.ljust(first), *map(str.rjust, figures, others)]) for name, *figures in cells)
    return "".join(f"| {line} |\n" for line in lines)
