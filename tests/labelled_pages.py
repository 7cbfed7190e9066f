"""Generated pages with known boxes, written as labelling tools write them."""

import hashlib
import json
from functools import cache

import msgspec
import numpy as np
from PIL import Image, ImageDraw

from rubricator.document import Source
from rubricator.learn.generate import generate
from rubricator.tasks.blocks.training.annotations import read_pages

SIZE = (200, 400)
BOXES = {"heading": (20, 40, 120, 60), "paragraph": (20, 80, 180, 200)}
_DRAWN, _MARKED = tuple(BOXES.values()), tuple(BOXES.items())


def draw(path, boxes=_DRAWN, size=SIZE):
    picture = Image.new("L", size, 255)
    for box in boxes:
        ImageDraw.Draw(picture).rectangle(box, fill=0)
    path.parent.mkdir(parents=True, exist_ok=True)
    picture.save(path)


def coco(*names, boxes=_MARKED, size=SIZE):
    kinds = list(dict.fromkeys(kind for kind, _ in boxes))
    marks = [(image, kind, box) for image in range(len(names)) for kind, box in boxes]
    return {
        "images": [{"id": n, "file_name": name, "width": size[0], "height": size[1]} for n, name in enumerate(names)],
        "categories": [{"id": n, "name": kind} for n, kind in enumerate(kinds)],
        "annotations": [
            {"id": n, "image_id": image, "category_id": kinds.index(kind), "bbox": [x, y, right - x, bottom - y]}
            for n, (image, kind, (x, y, right, bottom)) in enumerate(marks)
        ],
    }


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())


def read(source):
    notes = []
    return read_pages(source, notes.append), notes


def has_the_boxes(page):
    return list(page.kinds) == list(BOXES) and np.allclose(page.boxes, list(BOXES.values()))


@cache
def _contract(seed):
    return generate(seed, "contract")


def write_corrected(folder, seed, pages=2):
    """The first pages of a generated contract, as corrected JSON beside its PDF."""
    pdf, document = _contract(seed)
    source = Source(f"{seed}.pdf", hashlib.sha256(pdf).hexdigest())
    document = msgspec.structs.replace(document, source=source, pages=document.pages[:pages])
    write(folder / f"{seed}.pdf", pdf)
    write(folder / f"{seed}.json", msgspec.json.encode(document))
    return document
