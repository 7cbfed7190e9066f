"""The blocks that a detector finds in a picture of a page."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from rubricator.arrays import Array
from rubricator.document import Role

# The thesis's one class of "text blocks". All other kinds are its background.
TEXT_KINDS: frozenset[Role] = frozenset(
    {
        "title",
        "heading",
        "paragraph",
        "list_item",
        "caption",
        "footnote",
        "form",
        "reference",
        "author",
        "affiliation",
        "abstract",
        "keywords",
        "biography",
    }
)
# Beside the role, what run-length smoothing calls the blocks that are no text.
PICTURE_KINDS = ("figure", "picture", "graphic")
FIGURE_KINDS = (*PICTURE_KINDS, "mixed", "horizontal line", "vertical line")


class Detections(NamedTuple):
    """Boxes as [x0, y0, x1, y1] in the picture's pixels. A kind is a role, or else a label of the user's."""

    boxes: Array
    kinds: Sequence[str]
    scores: Array


Detect = Callable[[Array], Detections]
