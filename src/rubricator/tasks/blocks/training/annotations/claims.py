"""What an annotation file says about a page, and checking that against the page."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from rubricator.arrays import Array, box_areas, box_overlaps
from rubricator.document import ROLES, Role
from rubricator.errors import RubricatorError
from rubricator.tasks.blocks.training.examples import LabelledPage

Note = Callable[[str], None]

_LEAST_CONTRAST = 32
_SAME_SHAPE, _SAME_BOX, _LEAST_ON_PAGE = 0.03, 0.95, 0.5
# The classes of the thesis, DocLayNet, PubLayNet and CDLA.
_ROLE_OF: dict[str, Role] = {
    **{role: role for role in ROLES},
    **dict.fromkeys(("text", "anonymity"), "paragraph"),
    **dict.fromkeys(("image", "picture"), "figure"),
    **dict.fromkeys(("figure_caption", "table_caption"), "caption"),
    "section_header": "heading",
    "list": "list_item",
    "equation": "formula",
    "header": "page_header",
    "footer": "page_footer",
}


class Mark(NamedTuple):
    """`name` tells the user where it is written. A mark without a kind is an area that is not judged."""

    name: str
    box: Sequence[float]
    kind: str | None


class Claim(NamedTuple):
    """`size` is the page's width and height in the marks' unit. Without it, they are shares of the page's sides."""

    name: str
    document: str
    picture: Callable[[], Array]
    marks: Sequence[Mark]
    size: tuple[float, float] | None = None


def kind_named(name: str) -> str:
    """The role that a class's name stands for, or else the name."""
    return _ROLE_OF.get(re.sub(r"[\s_-]+", "_", name.strip().lower()), " ".join(name.split()))


def check(claim: Claim, note: Note) -> LabelledPage | None:
    """The page with its sound boxes, if it has any. `note` is told of all that is left out."""
    if not claim.marks:
        note(f"{claim.name}: skipped, since it has no boxes")
        return None
    try:
        picture = claim.picture()
    except RubricatorError as error:
        note(f"{claim.name}: skipped: {error.cause}")
        return None
    height, width = picture.shape
    if int(picture.max()) - int(picture.min()) < _LEAST_CONTRAST:
        note(f"{claim.name}: skipped, since it is blank")
        return None
    across, down = claim.size or (1, 1)
    if claim.size and not (min(across, down) > 0 and abs(across * height / (down * width) - 1) < _SAME_SHAPE):
        note(
            f"{claim.name}: skipped, since it was annotated at {across:g}x{down:g} and its picture is {width}x{height}"
        )
        return None

    pixels = np.array([width, height] * 2)
    boxes = np.array([mark.box for mark in claim.marks], float) * pixels / ([across, down] * 2)
    sound = [row for row, mark in enumerate(claim.marks) if _is_sound(boxes[row], pixels, claim.name, mark, note)]
    boxes, marks = boxes[sound].clip(0, pixels), [claim.marks[row] for row in sound]
    kept, unjudged = _settle_repeats(boxes, marks, claim.name, note)
    if not kept:
        note(f"{claim.name}: skipped, since it has no usable boxes")
        return None
    kinds = [str(marks[row].kind) for row in kept]
    return LabelledPage(claim.name, claim.document, claim.picture, boxes[kept], kinds, boxes[unjudged])


def _is_sound(box: Array, pixels: Array, page: str, mark: Mark, note: Note) -> bool:
    if not (np.isfinite(box).all() and (box[2:] > box[:2]).all()):
        note(f"{page}: {mark.name} is skipped, since its width or height is not above 0")
    elif box_areas(box.clip(0, pixels)) < _LEAST_ON_PAGE * box_areas(box):
        note(f"{page}: {mark.name} is skipped, since it lies off the page")
    else:
        return True
    return False


def _settle_repeats(boxes: Array, marks: Sequence[Mark], page: str, note: Note) -> tuple[list[int], list[int]]:
    """The positions of the boxes to learn, and of those not to judge. A box drawn twice counts once."""
    kept, unjudged = [], []
    for row, mark in enumerate(marks):
        alike = box_overlaps(boxes[row], boxes) > _SAME_BOX
        same = [other for other in np.flatnonzero(alike).tolist() if marks[other].kind is not None]
        if mark.kind is None:
            unjudged.append(row)
        elif rivals := [marks[other] for other in same if marks[other].kind != mark.kind]:
            note(f"{page}: {mark.name} is skipped, since it is {mark.kind} and {rivals[0].name} is {rivals[0].kind}")
            unjudged.append(row)
        elif row == min(same, default=row):
            kept.append(row)
    return kept, unjudged
