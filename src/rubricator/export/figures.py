"""Each figure as a picture, cut from its page as a viewer shows that."""

import io
import math
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from PIL.Image import Image

from rubricator.document import Block, Box, Document, Page
from rubricator.errors import InvalidFileError
from rubricator.export.wording import part_name, source_name
from rubricator.read.source import identify, open_source
from rubricator.workers import Progress

_MARGIN = 1.0  # points, for the outer half of a frame's stroke
_LONGEST_SIDE = 3000  # pixels


class FigureFile(NamedTuple):
    """The PNG of the block with this id."""

    block: str
    name: str
    content: bytes


def draw_figures(
    document: Document, source: bytes, stem: str, password: str | None, dpi: int, progress: Progress | None = None
) -> Iterator[FigureFile]:
    """`source` is the content of the file that was parsed. A picture's name is the same whichever pages were."""
    on_page = defaultdict[int | None, list[Block]](list)
    for block in document.blocks:
        if block.role == "figure":
            on_page[block.page].append(block)
    pages = [page for page in document.pages if page.number in on_page and page.problem not in ("damaged", "too_large")]
    if not pages:
        return
    given = identify(source, source_name(document))
    if document.source and given.sha256 != document.source.sha256:
        raise InvalidFileError(given.name, "the source given is not the file that was parsed (their hashes differ)")
    if given.kind == "text":
        return
    with open_source(given, given.name, password) as drawable:
        for done, page in enumerate(pages, 1):
            picture = drawable.view(page.number, dpi / 72) if 1 <= page.number <= drawable.count else None
            for number, figure in enumerate(on_page[page.number], 1):
                if picture and (content := _cut_out(picture, page, figure.regions[0].box)):
                    yield FigureFile(figure.id, part_name(stem, f"-page-{page.number}-figure-{number}.png"), content)
            if progress:
                progress(done, len(pages))


def _cut_out(picture: Image, page: Page, box: Box) -> bytes | None:
    """None for a box that lies off the page."""
    across, down = picture.width / max(page.width, 1), picture.height / max(page.height, 1)
    left, right = max(box[0] - _MARGIN, 0) * across, min((box[2] + _MARGIN) * across, picture.width)
    top, bottom = max(box[1] - _MARGIN, 0) * down, min((box[3] + _MARGIN) * down, picture.height)
    if left >= right or top >= bottom:
        return None
    part = picture.crop((math.floor(left), math.floor(top), math.ceil(right), math.ceil(bottom)))
    part.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    part.info.clear()  # It would pass on what an image file says of itself.
    content = io.BytesIO()
    part.save(content, "PNG", compress_level=3)
    return content.getvalue()
