"""Page pictures with the blocks drawn on them."""

import io
from collections import defaultdict
from collections.abc import Iterator

from PIL import ImageDraw, ImageFont

from rubricator.document import FURNITURE, Block, Box, Document, Role
from rubricator.read.source import Drawable

_SCALE = 1.6
_COLORS: dict[Role, tuple[int, int, int]] = {
    "title": (140, 0, 140),
    "heading": (200, 20, 20),
    "paragraph": (20, 90, 200),
    "list_item": (0, 130, 90),
    "table": (200, 120, 0),
    "figure": (200, 120, 0),
    "code": (0, 125, 150),
    **dict.fromkeys(FURNITURE, (120, 120, 120)),
}
_OTHER_COLOR = (110, 70, 190)


def draw_pages(document: Document, source: Drawable) -> Iterator[tuple[int, bytes]]:
    """Each page's number and PNG. A block is tagged with its place in the reading order, its role and its level."""
    on_page: dict[int, list[tuple[Block, Box]]] = defaultdict(list)
    for block in document.blocks:
        for region in block.regions:
            on_page[region.page].append((block, region.box))
    font = ImageFont.load_default(10)
    for page in document.pages:
        if page.problem in ("damaged", "too_large"):
            continue
        picture = source.draw(page.number, _SCALE, "RGB")
        scale = picture.width / page.width
        pen = ImageDraw.Draw(picture, "RGBA")
        for block, box in on_page[page.number]:
            color = _COLORS.get(block.role, _OTHER_COLOR)
            left, top, right, bottom = (value * scale for value in box)
            pen.rectangle((left - 1, top - 1, right + 1, bottom + 1), fill=(*color, 22), outline=color)
            level = f" {document.level(block)}" if block.role == "heading" else ""
            pen.text((right, top), f"{block.id} {block.role}{level}", fill=color, font=font, anchor="rd")
        encoded = io.BytesIO()
        picture.save(encoded, "PNG", compress_level=1)
        yield page.number, encoded.getvalue()
