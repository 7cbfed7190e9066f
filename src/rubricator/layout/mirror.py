"""Text that reads leftwards. A page of it is laid out as its mirror image, so the later stages need not know."""

from copy import copy

from rubricator.geometry import Shape
from rubricator.read.words import PageWords


def mirrored(box: Shape, width: float) -> Shape:
    """A copy of the box, as it stands in the mirror image of a page of this width."""
    image = copy(box)
    image.left, image.right = width - box.right, width - box.left
    return image


def mirrored_page(content: PageWords, width: float) -> PageWords:
    words, graphics = [mirrored(w, width) for w in content.words], [mirrored(g, width) for g in content.graphics]
    return PageWords(content.page, content.turns, words, graphics, content.one_column)
