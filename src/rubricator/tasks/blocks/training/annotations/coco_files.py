"""COCO annotations: one JSON file for many pictures."""

import math
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import msgspec

from rubricator.errors import InvalidFileError, RubricatorError
from rubricator.files import read_file
from rubricator.tasks.blocks.training.annotations.claims import Claim, Mark, Note, kind_named
from rubricator.tasks.blocks.training.annotations.picture_files import PictureIndex, document_of, read_picture

_Id = int | str


class _Image(msgspec.Struct, frozen=True):
    id: _Id
    file_name: str
    width: float | None = None
    height: float | None = None
    doc_name: str | None = None


class _Annotation(msgspec.Struct, frozen=True):
    image_id: _Id
    category_id: _Id | None = None
    id: _Id | None = None
    bbox: list[float | None] | None = None
    segmentation: msgspec.Raw = msgspec.Raw(b"null")
    iscrowd: bool | None = False


class _Category(msgspec.Struct, frozen=True):
    id: _Id
    name: str


class _Coco(msgspec.Struct, frozen=True):
    images: list[_Image]
    annotations: list[_Annotation]
    categories: list[_Category]


def read_coco(path: Path, pictures: PictureIndex, note: Note) -> Iterator[Claim]:
    try:
        coco = msgspec.json.decode(read_file(path).decode("utf-8-sig"), type=_Coco, strict=False)
    except msgspec.DecodeError as error:
        raise InvalidFileError(str(path), f"not COCO annotations: {error}") from None
    marks = _marks_by_image(coco, path, note)
    for image in coco.images:
        found = pictures.find(image.file_name, path)
        if len(found) != 1:
            cause = f"it could be {found[0]} or {found[1]}" if found else "the folder has no such picture"
            note(f"{path}: {image.file_name} is skipped, since {cause}")
            continue
        picture = partial(read_picture, found[0])
        try:
            size = (image.width, image.height) if image.width and image.height else picture().shape[::-1]
        except RubricatorError as error:
            note(f"{found[0]}: skipped: {error.cause}")
            continue
        yield Claim(str(found[0]), image.doc_name or document_of(found[0]), picture, marks[str(image.id)], size)


def _marks_by_image(coco: _Coco, path: Path, note: Note) -> dict[str, list[Mark]]:
    kinds = {str(category.id): kind_named(category.name) for category in coco.categories}
    marks: dict[str, list[Mark]] = {str(image.id): [] for image in coco.images}
    if len(marks) < len(coco.images):
        raise InvalidFileError(str(path), "two images have the same id, so their boxes cannot be told apart")
    for position, annotation in enumerate(coco.annotations, 1):
        name = f"annotation {position if annotation.id is None else annotation.id}"
        if str(annotation.image_id) not in marks:
            note(f"{path}: {name} is skipped, since no image has the id {annotation.image_id}")
        elif str(annotation.category_id) not in kinds:
            note(f"{path}: {name} is skipped, since no category has the id {annotation.category_id}")
        else:
            kind = None if annotation.iscrowd else kinds[str(annotation.category_id)]
            marks[str(annotation.image_id)].append(Mark(name, _box(annotation), kind))
    return marks


def _box(annotation: _Annotation) -> list[float]:
    """Its own, or else that of its polygons, or else one that is refused later."""
    numbers = [number for number in annotation.bbox or () if number is not None]
    if len(numbers) == 4:
        x, y, width, height = numbers
        return [x, y, x + width, y + height]
    try:
        polygons = msgspec.json.decode(annotation.segmentation, type=list[list[float]])
        xs, ys = ([value for polygon in polygons for value in polygon[axis::2]] for axis in (0, 1))
        return [min(xs), min(ys), max(xs), max(ys)]
    except (msgspec.DecodeError, ValueError):
        return [math.nan] * 4
