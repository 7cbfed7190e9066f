"""What a title classifier is, and how its decisions change a document's blocks."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from itertools import groupby

import numpy as np

from rubricator.arrays import Array
from rubricator.document import Role
from rubricator.layout.line import TextLine
from rubricator.structure.blocks.text_block import TextBlock
from rubricator.structure.lines.content import Content
from rubricator.structure.lines.verdicts import Verdicts
from rubricator.tasks.titles.candidates import Candidates, Piece, heading_of
from rubricator.tasks.titles.text_rows import Row


class TitleClassifier(ABC):
    @abstractmethod
    def classify(self, candidates: Candidates) -> Array:
        """The chance that each is a heading. There is at least one."""

    def retitle(self, content: Content, blocks: list[TextBlock], verdicts: Verdicts) -> list[TextBlock]:
        """The same lines in the same order, with this classifier's headings."""
        candidates = Candidates(content, blocks, verdicts, blocks)
        if not len(candidates):
            return blocks
        block_of = {line: block for block in blocks for line in block.lines}
        headings: dict[TextBlock, dict[Piece, float]] = {block: {} for block in blocks}
        for piece, chance in zip(candidates.pieces, self.classify(candidates).tolist(), strict=True):
            if chance > 0.5:
                headings[block_of[piece.lines[0]]][piece] = chance
        parts = [part for block in blocks for part in _recut(block, headings[block])]
        # A block may be interrupted by others, and a part of it then belongs after them.
        return sorted(parts, key=lambda part: part.lines[0].position)


class RowClassifier(TitleClassifier):
    """A title classifier that needs no layout, and so reads tables too. It judges blocks as they are cut."""

    @abstractmethod
    def classify_rows(self, rows: Sequence[Row]) -> Array:
        """The chance that each is a heading. There is at least one."""

    def classify(self, candidates: Candidates) -> Array:
        chances = np.zeros(len(candidates))
        if rows := candidates.block_rows():
            chances[candidates.is_block] = self.classify_rows(rows)
        return chances


def _recut(block: TextBlock, headings: dict[Piece, float]) -> list[TextBlock]:
    present = heading_of(block)
    # Of pieces that overlap the likeliest wins, and in a tie the one that is a heading already.
    taken: dict[TextLine, Piece] = {}
    for piece in sorted(headings, key=lambda piece: (-headings[piece], piece != present)):
        if not any(line in taken for line in piece.lines):
            taken |= dict.fromkeys(piece.lines, piece)
    if set(taken.values()) == {present} - {None}:
        return [block]
    parts: list[TextBlock] = []
    for heading, run in groupby(block.lines, taken.get):
        lines = list(run)
        if heading and heading.stop:
            parts.append(TextBlock("paragraph", lines, block.confidence, headings[heading]))
        elif heading:
            parts.append(TextBlock("heading", lines, headings[heading]))
        elif parts and parts[-1].run_in_chance:
            parts[-1].lines += lines
        else:
            parts.append(TextBlock(_role_as_text(block, lines[0]), lines, block.confidence))
    return parts


def _role_as_text(block: TextBlock, first: TextLine) -> Role:
    if block.is_heading() or block.role == "list_item":
        return "list_item" if first.marker else "paragraph"
    return block.role
