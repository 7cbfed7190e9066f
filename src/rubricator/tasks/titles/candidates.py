"""The pieces of a document's text that could be headings."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from rubricator.arrays import Array, changes, shifted
from rubricator.document import FURNITURE
from rubricator.structure.flow import Flow
from rubricator.structure.nodes import NODE_ROLES
from rubricator.structure.passages import HEADING, Passage, Verdicts
from rubricator.tasks.titles.text_rows import Row

_SHORT_BY_EMS, _SET_OFF = 6, 1.25
_LEAST_SURE, _MOST_SURE = 0.6, 0.9997


class Piece(NamedTuple):
    """Lines of a flow. It ends at the character `stop` of the last, or with that line if `stop` is 0."""

    lines: tuple[int, ...]
    stop: int = 0


def lead_of(flow: Flow, passage: Passage) -> Piece | None:
    """The passage's opening phrase, if more text follows it."""
    first, leads = passage.lines[0], flow.leads
    count, stop = int(leads.wraps[first]) + 1, int(leads.end_offset[first])
    if not leads.end[first] or len(passage.lines) < count:
        return None
    if stop < flow.sheet.text.length[leads.end_line[first]]:
        return Piece(tuple(passage.lines[:count]), stop)
    return Piece(tuple(passage.lines[:count])) if len(passage.lines) > count else None


def heading_of(flow: Flow, passage: Passage) -> Piece | None:
    if passage.run_in:
        return lead_of(flow, passage)
    return Piece(tuple(passage.lines)) if passage.role == "heading" else None


class Candidates:
    """Each passage whole, its opening phrase, and any line that stands out in it. Arrays have one item a piece.

    `passage` is the position of the piece's passage. `is_block` marks the headings, paragraphs and list items as they
    are cut. `opinion` is the line model's log-odds of a heading, above 0 for just the headings among `found`.
    """

    def __init__(self, flow: Flow, passages: Sequence[Passage], verdicts: Verdicts, found: Sequence[Passage]) -> None:
        self.flow = flow
        could_end = _could_end(flow).tolist()
        entries = [
            (piece, position, is_block)
            for position, passage in enumerate(passages)
            if passage.role not in FURNITURE
            for piece, is_block in _pieces(flow, passage, could_end)
        ]
        self.pieces = [piece for piece, _, _ in entries]
        numbers = [(piece.lines[0], piece.lines[-1], piece.stop, *rest) for piece, *rest in entries]
        self.first, self.last, self.stop, self.passage, is_block = np.array(numbers, int).reshape(-1, 5).T
        self.is_block = is_block > 0

        headings = {heading_of(flow, passage) for passage in found}
        is_heading = np.array([piece in headings for piece in self.pieces], bool)
        own_line = verdicts.roles[:, HEADING]
        chance = (own_line[self.first] + own_line[self.last]) / 2
        chance = np.where(self.stop, chance * is_heading, chance)
        chance += verdicts.run_in[self.first] * (is_heading | (self.stop > 0))
        sureness = np.where(is_heading, chance, 1 - chance).clip(_LEAST_SURE, _MOST_SURE)
        self.opinion: Array = np.where(is_heading, 1, -1) * np.log(sureness / (1 - sureness))

    def __len__(self) -> int:
        return len(self.pieces)

    @cached_property
    def rows(self) -> list[Row]:
        sheet, chosen = self.flow.sheet, self.flow.chosen
        by_line = np.column_stack([sheet.bold, sheet.italic, sheet.underline])[chosen[self.first]]
        emphases = np.where(self.stop[:, None], self.flow.leads.traits[self.first, 3:], by_line) > 0.6
        texts, rows = [sheet.texts[line] for line in chosen.tolist()], []
        for (lines, stop), emphasis in zip(self.pieces, emphases.tolist(), strict=True):
            parts = [*(texts[line] for line in lines[:-1]), texts[lines[-1]][: stop or None]]
            rows.append(Row.of(" ".join(parts), *emphasis))
        return rows

    def block_rows(self) -> list[Row]:
        return [row for row, is_block in zip(self.rows, self.is_block, strict=True) if is_block]


def _pieces(flow: Flow, passage: Passage, could_end: list[bool]) -> Iterator[tuple[Piece, bool]]:
    pieces = {Piece(tuple(passage.lines)): passage.role in NODE_ROLES}
    if lead := lead_of(flow, passage):
        pieces[lead] = passage.run_in > 0
    for line in passage.lines:
        if could_end[line] and (line == passage.lines[0] or could_end[line - 1]):
            pieces.setdefault(Piece((line,)), False)
    return iter(pieces.items())


def _could_end(flow: Flow) -> Array:
    """Whether a block could end with each line: it is short, or the next is set off or in another style."""
    set_off = flow.jumps | (flow.pitch > _SET_OFF * flow.usual_pitch)
    ends: Array = (flow.slack > _SHORT_BY_EMS) | shifted(set_off | changes(flow.look), 1)
    return ends
