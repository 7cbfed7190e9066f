"""COCO: an image for each page, a category for each role, and an annotation for each region."""

from typing import Any

import msgspec

from rubricator.document import ROLES, Document
from rubricator.export.controls import escaped
from rubricator.export.portions import parts_by_page, pictures_of
from rubricator.export.settings import DPI
from rubricator.export.wording import Wording, source_name

_CATEGORIES = {role: number for number, role in enumerate(ROLES, 1)}


def to_coco(document: Document, *, dpi: int = DPI) -> bytes:
    images = []
    annotations: list[dict[str, Any]] = []
    on_page, wordings = parts_by_page(document), {block.id: Wording(block) for block in document.blocks}
    for picture in pictures_of(document, dpi):
        number = picture.page.number
        images.append(
            {"id": number, "file_name": f"{picture.stem}.png", "width": picture.width, "height": picture.height}
        )
        for block, _, region, start, end, _ in on_page[number]:
            left, top, right, bottom = picture.pixels(region.box)
            annotations.append(
                {
                    "id": len(annotations) + 1,
                    "image_id": number,
                    "category_id": _CATEGORIES[block.role],
                    "bbox": [left, top, right - left, bottom - top],
                    "area": (right - left) * (bottom - top),
                    "segmentation": [[left, top, right, top, right, bottom, left, bottom]],
                    "iscrowd": 0,
                    "score": block.confidence,
                    "block": block.id,
                    "parent": block.parent,
                    "caption_of": block.caption_of,
                    "text": wordings[block.id].cut(start, end),
                    **({"latex": block.latex} if block.latex else {}),
                }
            )
    content = {
        "info": {"description": source_name(document)},
        "licenses": [],
        "categories": [{"id": number, "name": role, "supercategory": "block"} for role, number in _CATEGORIES.items()],
        "images": images,
        "annotations": annotations,
    }
    return escaped(msgspec.json.encode(content)) + b"\n"
