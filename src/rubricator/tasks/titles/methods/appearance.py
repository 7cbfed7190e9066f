"""How a candidate looks, which says whether a correction to another is a precedent for it."""

from typing import NamedTuple

from rubricator.tasks.titles.candidates import Candidates

_SHORT = 60  # characters
_SIZE_SLACK = 0.07  # sizes that are measured on scans vary a little


class Kind(NamedTuple):
    """What holds in any typeface. `found` says that the line model takes it for a heading."""

    found: bool
    run_in: bool
    short: bool
    numbered: bool
    capitals: bool
    bold: bool
    italic: bool
    underlined: bool
    coloured: bool
    larger: bool


class Look(NamedTuple):
    kind: Kind
    font: str
    color: str
    body_font: str
    size: float
    body_size: float

    def resembles(self, other: "Look") -> bool:
        sizes = (self.size / other.size, self.body_size / other.body_size)
        return self[:4] == other[:4] and all(abs(ratio - 1) < _SIZE_SLACK for ratio in sizes)


def looks(candidates: Candidates) -> list[Look]:
    style, described = candidates.content.style, []
    body_font = next((line.face.style.font for line in style.lines if line.face.font == style.body_font), "")
    for piece, row, opinion in zip(candidates.pieces, candidates.rows, candidates.opinion.tolist(), strict=True):
        face, size = piece.lines[0].opening_face, round(piece.lines[0].size, 1)
        text = len(row.text) < _SHORT, row.begins_with_numbering, row.is_all_caps
        emphasis = row.is_bold, row.is_italic, row.is_underlined, face.color != style.body_color
        kind = Kind(opinion > 0, piece.stop > 0, *text, *emphasis, size > (1 + _SIZE_SLACK) * style.body_size)
        described.append(Look(kind, face.style.font, face.style.color, body_font, size, style.body_size))
    return described
