"""What a title classifier is, and how its decisions change a document's passages."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Protocol

import numpy as np

from rubricator.arrays import Array
from rubricator.document import Role
from rubricator.structure.flow import Flow
from rubricator.structure.passages import Passage, Verdicts
from rubricator.tasks.titles.candidates import Candidates, Piece, heading_of
from rubricator.tasks.titles.text_rows import Row


class TitleClassifier(Protocol):
    def classify(self, candidates: Candidates) -> Array:
        """The chance that each is a heading. There is at least one."""


class RowClassifier(ABC):
    """A title classifier that needs no layout, and so reads tables too. It judges blocks as they are cut."""

    @abstractmethod
    def classify_rows(self, rows: Sequence[Row]) -> Array:
        """The chance that each is a heading. There is at least one."""

    def classify(self, candidates: Candidates) -> Array:
        chances = np.zeros(len(candidates))
        if rows := candidates.block_rows():
            chances[candidates.is_block] = self.classify_rows(rows)
        return chances


def retitle(flow: Flow, passages: list[Passage], verdicts: Verdicts, classifier: TitleClassifier) -> list[Passage]:
    """The same lines in the same order, with the classifier's headings."""
    candidates = Candidates(flow, passages, verdicts, passages)
    if not len(candidates):
        return passages
    chances = classifier.classify(candidates)
    headings: list[dict[Piece, float]] = [{} for _ in passages]
    for index in np.flatnonzero(chances > 0.5).tolist():
        headings[candidates.passage[index]][candidates.pieces[index]] = float(chances[index])
    parts = [part for pair in zip(passages, headings, strict=True) for part in _recut(flow, *pair)]
    # A passage may be interrupted by others, and a part of it then belongs after them.
    return sorted(parts, key=lambda part: part.lines[0])


def _recut(flow: Flow, passage: Passage, headings: dict[Piece, float]) -> Iterator[Passage]:
    present = heading_of(flow, passage)
    # Of pieces that overlap the likeliest wins, and in a tie the one that is a heading already.
    taken: dict[int, Piece] = {}
    for piece in sorted(headings, key=lambda piece: (-headings[piece], piece != present)):
        if not any(line in taken for line in piece.lines):
            taken |= dict.fromkeys(piece.lines, piece)
    if set(taken.values()) == {present} - {None}:
        yield passage
        return
    opened = None
    for heading, run in groupby(passage.lines, taken.get):
        lines = list(run)
        if heading and heading.stop:
            opened = Passage("paragraph", lines, passage.confidence, headings[heading])
            yield opened
        elif heading:
            opened = None
            yield Passage("heading", lines, headings[heading])
        elif opened:
            opened.lines += lines
        else:
            yield Passage(_role_as_text(flow, passage, lines[0]), lines, passage.confidence)


def _role_as_text(flow: Flow, passage: Passage, first: int) -> Role:
    if passage.is_heading or passage.role == "list_item":
        return "list_item" if flow.markers[first] else "paragraph"
    return passage.role
