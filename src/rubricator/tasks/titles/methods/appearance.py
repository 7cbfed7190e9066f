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
    flow, sheet = candidates.flow, candidates.flow.sheet
    fonts = dict(zip(sheet.style_traits[:, 1].tolist(), (style.font for style in sheet.styles), strict=True))
    styles = sheet.spans["style"][sheet.first_span[flow.chosen[candidates.first]]]
    facts = zip(
        candidates.rows,
        (candidates.opinion > 0).tolist(),
        (candidates.stop > 0).tolist(),
        (sheet.style_traits[styles, 2] != sheet.body_color).tolist(),
        flow.size[candidates.first].astype(float).round(1).tolist(),
        styles.tolist(),
        strict=True,
    )
    described = []
    for row, found, run_in, coloured, size, style in facts:
        text = len(row.text) < _SHORT, row.begins_with_numbering, row.is_all_caps
        emphasis = row.is_bold, row.is_italic, row.is_underlined, coloured, size > (1 + _SIZE_SLACK) * sheet.body_size
        face = sheet.styles[style].font, sheet.styles[style].color, fonts[sheet.body_font]
        described.append(Look(Kind(found, run_in, *text, *emphasis), *face, size, sheet.body_size))
    return described
