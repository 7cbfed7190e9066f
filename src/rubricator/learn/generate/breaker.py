"""Break styled text into lines."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from rubricator.learn.generate.canvas import Draft
from rubricator.learn.generate.style import Pen, Shape

_TOKEN = re.compile(r"(\s*)(\S+|$)")
_SYLLABLE_END = re.compile(r"(?<=\w\w[aeiou])(?=[^\Waeiou][aeiou]\w)", re.IGNORECASE)


class Run(NamedTuple):
    """Text in one pen. A tab moves to the shape's tab stop, and a newline ends the line."""

    text: str
    pen: Pen
    draft: Draft


@dataclass(slots=True)
class Piece:
    """Neighbouring words of one run on one line, `x` to `end` before justification."""

    run: Run
    text: str
    lead: str  # the white space before it in the source; empty in the middle of a word
    x: float
    end: float


@dataclass(slots=True)
class Row:
    pieces: list[Piece] = field(default_factory=list)
    wrapped: bool = False  # it ended for lack of room, so it may be justified
    hyphenated: bool = False

    @property
    def size(self) -> float:
        return max(piece.run.pen.size for piece in self.pieces)

    def add(self, run: Run, word: str, lead: str, x: float, end: float) -> None:
        last = self.pieces[-1] if self.pieces else None
        if last and last.run is run and lead == " ":
            last.text += " " + word
            last.end = end
        else:
            self.pieces.append(Piece(run, word, lead, x, end))


def _fitting_syllables(word: str, pen: Pen, room: float) -> str:
    if len(word) < 7 or "-" in word:
        return ""
    heads = (word[: match.start()] for match in _SYLLABLE_END.finditer(word))
    return max((head for head in heads if pen.width(head + "-") <= room), key=len, default="")


def break_lines(runs: Iterable[Run], shape: Shape, width: float) -> list[Row]:
    rows, x, limit, lead = [Row()], shape.first, width - shape.right, ""
    for run in runs:
        pen = run.pen
        space = pen.width(" ")
        for blank, word in _TOKEN.findall(run.text):
            lead = blank or lead
            if not word:
                continue
            row, length = rows[-1], pen.width(word)
            start = x
            if row.pieces:
                start = max(shape.tab, x + 1.5 * space) if lead == "\t" else x + space * len(lead)
                if lead == "\n" or (lead and start + length > limit):
                    row.wrapped = lead != "\n"
                    if row.wrapped and shape.hyphenate and (head := _fitting_syllables(word, pen, limit - start)):
                        row.add(run, head, lead, start, start + pen.width(head + "-"))
                        row.hyphenated = True
                        word, lead = word[len(head) :], ""
                        length = pen.width(word)
                    rows.append(Row())
                    start = shape.left
            x = start + length
            rows[-1].add(run, word, lead, start, x)
            lead = ""
    return rows


def height(rows: Iterable[Row], shape: Shape) -> float:
    return sum(row.size for row in rows) * shape.leading
