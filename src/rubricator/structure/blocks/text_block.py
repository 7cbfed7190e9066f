"""A block while the stages work on it. `writing.py` makes the finished `Block` of it."""

# Compiled with Cython.

from dataclasses import dataclass, field
from typing import final

from rubricator.document import Region, Role
from rubricator.layout.line import TextLine
from rubricator.layout.tables.cells import Table


@final
@dataclass(slots=True, eq=False)
class TextBlock:
    role: Role
    lines: list[TextLine]  # none, for a figure without text
    confidence: float
    run_in_chance: float = 0.0  # of a run-in heading that has yet to be cut from its start; 0 if there is none
    table: Table | None = None
    parent: "TextBlock | None" = None
    number: str | None = None
    is_run_in: bool = False  # a heading whose last line its paragraph goes on in
    # If it shares lines with another block: the characters of each that are its own, and the line at which it is read.
    ranges: list[tuple[int, int]] = field(default_factory=list)
    anchor: TextLine | None = None
    pictures: list[Region] = field(default_factory=list)
    latex: str | None = None

    def is_heading(self) -> bool:
        return self.role == "heading" or self.run_in_chance > 0

    def trim(self, start: int, stop: int) -> None:
        """Keep the first line from `start` on, and the last up to `stop`."""
        self.ranges = [(0, len(line.text)) for line in self.lines]
        self.ranges[-1] = (0, stop)
        self.ranges[0] = (start, self.ranges[0][1])
