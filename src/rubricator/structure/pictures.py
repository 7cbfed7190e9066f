"""Pictures as figure blocks, together with the text that is printed in them."""

from collections.abc import Sequence

import numpy as np

from rubricator.arrays import Array, box_areas
from rubricator.document import Region
from rubricator.layout.lines import PageLines
from rubricator.structure.blocks import Draft, as_shown

_REACH = 25.0
_MOST_TEXT = 0.12
_CONFIDENCE = 0.9


def place_pictures(pages: Sequence[PageLines], drafts: Sequence[Draft]) -> list[tuple[int, Draft]]:
    """Give each picture to the figure whose text it holds. Returns the rest as figures, with the line each precedes."""
    figure_of = {line: draft for draft in drafts if draft.role == "figure" for line in draft.lines}
    alone, first = [], 0
    for page in pages:
        boxes = page.lines["box"]
        for picture, shown in zip(
            page.pictures, as_shown(page, page.pictures) if len(page.pictures) else (), strict=True
        ):
            region = Region(page.page.number, shown)
            near = (first + _centred_in(boxes, picture, _REACH)).tolist()
            if owner := next((figure_of[line] for line in near if line in figure_of), None):
                owner.pictures.append(region)
                continue
            inside = boxes[_centred_in(boxes, picture, 0)]
            if box_areas(inside).sum() < _MOST_TEXT * box_areas(picture):
                below = (boxes[:, 1] > picture[1]) & (page.lines["column_right"] > picture[0])
                precedes = first + (int(below.argmax()) if below.any() else len(boxes))
                alone.append((precedes, Draft("figure", [], _CONFIDENCE, pictures=[region])))
        first += len(boxes)
    return alone


def _centred_in(boxes: Array, area: Array, reach: float) -> Array:
    centres = (boxes[:, :2] + boxes[:, 2:]) / 2
    return np.flatnonzero(((centres > area[:2] - reach) & (centres < area[2:] + reach)).all(axis=1))
