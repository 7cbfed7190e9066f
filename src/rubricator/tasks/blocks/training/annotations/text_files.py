"""YOLO annotations: a text file for each picture, with a line for each box."""

from collections.abc import Iterable, Iterator
from functools import cache, partial
from pathlib import Path

from rubricator.errors import InvalidFileError, first_line, needing_extra
from rubricator.files import read_file
from rubricator.read.text import decode
from rubricator.tasks.blocks.training.annotations.claims import Claim, Mark, Note, kind_named
from rubricator.tasks.blocks.training.annotations.picture_files import document_of, read_picture

_NAME_LISTS = ("classes.txt", "*.names", "*.labels", "*.yaml", "*.yml")
_FOLDERS_SEARCHED = 3


def boxes_file(picture: Path) -> Path | None:
    """Beside the picture, or at the same place under "labels" as the picture is under "images"."""
    beside = picture.absolute().with_suffix(".txt")
    roots = [folder for folder in beside.parents if folder.name.lower() == "images"]
    apart = [root.with_name(name) / beside.relative_to(root) for root in roots for name in ("labels", "Labels")]
    return next(filter(Path.is_file, [*apart, beside]), None)


def read_text_files(pictures: Iterable[Path], note: Note) -> Iterator[Claim]:
    class_names = cache(_class_names)
    for picture in pictures:
        path = boxes_file(picture)
        marks = list(_marks(path, class_names(path.parent), note)) if path else []
        yield Claim(str(picture), document_of(picture), partial(read_picture, picture), marks)


def _marks(path: Path, kinds: dict[int, str], note: Note) -> Iterator[Mark]:
    for number, line in enumerate(_text(path).splitlines(), 1):
        if not (fields := _fields(line.partition("#")[0])):
            continue
        try:
            kind, *values = map(float, fields)
            box = _box(values)
        except ValueError:
            note(f"{path}: line {number} is skipped, since it is not 'class x y width height'")
            continue
        if kind not in kinds:
            note(f"{path}: line {number} is skipped, since class {fields[0]} has no name")
            continue
        yield Mark(f"line {number} of {path.name}", box, kinds[int(kind)])


def _fields(line: str) -> list[str]:
    """Commas part the numbers, unless a tool has written them in place of decimal points."""
    return line.replace(",", " " if "." in line else ".").split()


def _box(values: list[float]) -> list[float]:
    """From a centre and a size, perhaps with a score after them, or from a polygon's corners."""
    if len(values) in (4, 5):
        x, y, width, height = values[:4]
        return [x - width / 2, y - height / 2, x + width / 2, y + height / 2]
    if len(values) < 6:
        raise ValueError("too few numbers")
    return [min(values[::2]), min(values[1::2]), max(values[::2]), max(values[1::2])]


def _class_names(folder: Path) -> dict[int, str]:
    for place in [folder, *folder.parents][:_FOLDERS_SEARCHED]:
        for path in (path for pattern in _NAME_LISTS for path in sorted(place.glob(pattern))):
            if not path.name.startswith(".") and (names := _read_names(path)):
                return {number: kind_named(name) for number, name in names.items()}
    raise InvalidFileError(str(folder), "the classes have no names; list them, one a line, in classes.txt")


def _read_names(path: Path) -> dict[int, str]:
    if path.suffix not in (".yaml", ".yml"):
        return dict(enumerate(filter(str.strip, _text(path).splitlines())))
    with needing_extra("train", str(path)):
        import yaml
    try:
        # This loader leaves a class called "no" or "1.0" as it is written.
        content = yaml.load(_text(path), yaml.BaseLoader)
        names = content.get("names") if isinstance(content, dict) else None
        pairs = names.items() if isinstance(names, dict) else enumerate(names if isinstance(names, list) else ())
        return {int(number): str(name) for number, name in pairs}
    except yaml.MarkedYAMLError as error:
        place = f"line {error.problem_mark.line + 1}: " if error.problem_mark else ""
        raise InvalidFileError(str(path), f"cannot read the classes' names: {place}{error.problem}") from None
    except (yaml.YAMLError, ValueError) as error:
        raise InvalidFileError(str(path), f"cannot read the classes' names: {first_line(error)}") from None


def _text(path: Path) -> str:
    return decode(read_file(path), str(path))
