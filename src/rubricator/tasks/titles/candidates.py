"""The pieces of a document's text that could be headings."""

from functools import cached_property
from math import log
from typing import NamedTuple

import numpy as np

from rubricator.document import FURNITURE
from rubricator.geometry import clamp
from rubricator.layout.line import TextLine
from rubricator.structure.blocks.text_block import TextBlock
from rubricator.structure.lines.content import Content
from rubricator.structure.lines.verdicts import HEADING, Verdicts
from rubricator.structure.outline.nodes import NODE_ROLES
from rubricator.tasks.titles.text_rows import Row

_SHORT_BY_EMS, _SET_OFF, _MOSTLY = 6, 1.25, 0.6
_LEAST_SURE, _MOST_SURE = 0.6, 0.9997


class Piece(NamedTuple):
    """It ends at the character `stop` of its last line, or with that line if `stop` is 0."""

    lines: tuple[TextLine, ...]
    stop: int = 0

    def row(self) -> Row:
        first, face = self.lines[0], self.lines[0].opening.face
        text = " ".join([*(line.text for line in self.lines[:-1]), self.lines[-1].text[: self.stop or None]])
        if self.stop:
            return Row.of(text, face.bold, face.italic, face.underline)
        return Row.of(text, first.bold > _MOSTLY, first.italic > _MOSTLY, first.underline > _MOSTLY)


def heading_of(block: TextBlock) -> Piece | None:
    if block.run_in_chance:
        return _opening_of(block)
    return Piece(tuple(block.lines)) if block.role == "heading" else None


def _opening_of(block: TextBlock) -> Piece | None:
    """The block's opening phrase, if more text follows it."""
    opening = block.lines[0].opening
    count = 2 if opening.wraps else 1
    if not opening.found_by or len(block.lines) < count:
        return None
    if opening.end < len(block.lines[count - 1].text):
        return Piece(tuple(block.lines[:count]), opening.end)
    return Piece(tuple(block.lines[:count])) if len(block.lines) > count else None


class Candidates:
    """Each block whole, its opening phrase, and any line that stands out in it. Arrays have one item a piece.

    `is_block` marks the headings, paragraphs and list items as they are cut. `opinion` is the line network's log-odds
    of a heading, above 0 for just the headings among `found`.
    """

    def __init__(self, content: Content, blocks: list[TextBlock], verdicts: Verdicts, found: list[TextBlock]) -> None:
        is_block: dict[Piece, bool] = {}
        for block in blocks:
            if block.role not in FURNITURE and block.role != "code":
                is_block |= _pieces(block, content)
        headings = set(map(heading_of, found))
        self.content, self.pieces = content, list(is_block)
        self.is_block = np.array(list(is_block.values()), bool)
        self.opinion = np.array([_opinion(piece, piece in headings, verdicts) for piece in self.pieces])

    def __len__(self) -> int:
        return len(self.pieces)

    @cached_property
    def rows(self) -> list[Row]:
        return [piece.row() for piece in self.pieces]

    def block_rows(self) -> list[Row]:
        return [row for row, is_block in zip(self.rows, self.is_block, strict=True) if is_block]


def _pieces(block: TextBlock, content: Content) -> dict[Piece, bool]:
    """Each with whether it is a block as it stands."""
    pieces = {Piece(tuple(block.lines)): block.role in NODE_ROLES}
    if opening := _opening_of(block):
        pieces[opening] = block.run_in_chance > 0
    for line in block.lines:
        if _could_end(line, content) and (line is block.lines[0] or _could_end(content.near(line, -1), content)):
            pieces.setdefault(Piece((line,)), False)
    return pieces


def _could_end(line: TextLine, content: Content) -> bool:
    """Whether a block could end with the line: it is short, or the next is set off or in another style."""
    after = content.near(line, 1)
    is_set_off = after is line or after.jumps or after.pitch > _SET_OFF * content.usual_pitch
    return line.slack > _SHORT_BY_EMS or is_set_off or after.look != line.look


def _opinion(piece: Piece, is_heading: bool, verdicts: Verdicts) -> float:
    first, last, chance = piece.lines[0].position, piece.lines[-1].position, 0.0
    if is_heading or not piece.stop:
        chance += (verdicts.chance(first, HEADING) + verdicts.chance(last, HEADING)) / 2
    if is_heading or piece.stop:
        chance += float(verdicts.run_in[first])
    chance = clamp(chance, _LEAST_SURE, _MOST_SURE) if is_heading else clamp(chance, 1 - _MOST_SURE, 1 - _LEAST_SURE)
    return log(chance / (1 - chance))
