"""Average precision, as COCO defines it."""

import io
import math
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from typing import Any, NamedTuple

import numpy as np
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

from rubricator.arrays import Array
from rubricator.tasks.blocks.evaluation.scoring import Result
from rubricator.vision.detections import TEXT_KINDS

# COCO's own limit of 100 suits photographs. A form or a list of references can have more blocks.
_MOST_DETECTIONS = 1000


class Precision(NamedTuple):
    """`table` holds the precision at each IoU from 0.5 to 0.95 (rows) and each recall from 0 to 1 (columns)."""

    table: Array

    @property
    def averages(self) -> tuple[float, float, float]:
        """At IoU 0.5, at 0.75, and over 0.5:0.95."""
        return float(self.table[0].mean()), float(self.table[5].mean()), float(self.table.mean())


def of_text(results: Sequence[Result]) -> Precision | None:
    """With all text blocks as one class. None where the pages have none."""
    return _precisions(results, lambda kind: "text" if kind in TEXT_KINDS else None).get("text")


def by_kind(results: Sequence[Result]) -> dict[str, Precision]:
    """For each kind that the pages have."""
    return _precisions(results, lambda kind: kind)


def mean_of(precisions: dict[str, Precision]) -> Precision:
    return Precision(np.mean([precision.table for precision in precisions.values()], axis=0))


def _precisions(results: Sequence[Result], class_of: Callable[[str], str | None]) -> dict[str, Precision]:
    classes = sorted({name for page, _ in results for name in map(class_of, page.kinds) if name is not None})
    numbers: dict[str | None, int] = {name: number for number, name in enumerate(classes)}
    gold, given = [], []
    for image, (page, found) in enumerate(results):
        for box, name in zip(page.boxes, map(class_of, page.kinds), strict=True):
            if name in numbers:
                gold.append(_entry(image, numbers[name], box, iscrowd=0))
        gold += [_entry(image, number, box, iscrowd=1) for box in page.unjudged for number in numbers.values()]
        for box, name, score in zip(found.boxes, map(class_of, found.kinds), found.scores, strict=True):
            if name in numbers:
                given.append(_entry(image, numbers[name], box, score=float(score)))
    with redirect_stdout(io.StringIO()):
        judge = COCOeval(*(_data_set(entries, len(results), len(classes)) for entries in (gold, given)), "bbox")
        judge.params.maxDets, judge.params.areaRng = [_MOST_DETECTIONS], [[0, math.inf]]
        judge.evaluate()
        judge.accumulate()
    return {name: Precision(judge.eval["precision"][:, :, number, 0, 0]) for number, name in enumerate(classes)}


def _entry(image: int, category: int, box: Array, **more: float) -> dict[str, Any]:
    left, top, right, bottom = box.tolist()
    width, height = right - left, bottom - top
    return {
        "image_id": image,
        "category_id": category,
        "bbox": [left, top, width, height],
        "area": width * height,
    } | more


def _data_set(entries: list[dict[str, Any]], images: int, categories: int) -> COCO:
    coco = COCO()
    coco.dataset = {
        "images": [{"id": number} for number in range(images)],
        "categories": [{"id": number} for number in range(categories)],
        # pycocotools takes a match with id 0 for no match.
        "annotations": [entry | {"id": number} for number, entry in enumerate(entries, 1)],
    }
    coco.createIndex()
    return coco
