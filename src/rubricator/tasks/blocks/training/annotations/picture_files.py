"""The picture files that annotations speak of."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import takewhile
from pathlib import Path, PureWindowsPath
from urllib.parse import unquote

from rubricator.arrays import Array
from rubricator.read.image import grey, open_image, read_frame

_SUFFIXES = frozenset({".png", ".jpg", ".jpeg", ".tif", ".tiff"})
_ROBOFLOW_MARK = re.compile(r"(_[a-z]{3,4})?\.rf\.\w+$", re.IGNORECASE)
_PAGE_NUMBER = re.compile(r"[-_. ](p|pg|page)?[-_ ]?\d+$", re.IGNORECASE)
# Label Studio puts this before the name of an upload.
_UPLOAD_MARK = re.compile(r"^[0-9a-f]{8}-")


def files_in(folder: Path) -> list[Path]:
    """At any depth, without hidden ones such as macOS's "._name" and a notebook's checkpoints."""
    visible = (path for path in folder.rglob("*") if not any(part[0] == "." for part in path.relative_to(folder).parts))
    return sorted(filter(Path.is_file, visible))


def is_picture(path: Path) -> bool:
    return path.suffix.lower() in _SUFFIXES


def read_picture(path: Path, number: int = 1) -> Array:
    with open_image(path, str(path)) as image:
        return grey(read_frame(image, number, str(path))[1])


def document_of(picture: Path) -> str:
    """Names such as "lease-01.png" and "lease-02.png" are those of one document's pages."""
    stem = _UPLOAD_MARK.sub("", _ROBOFLOW_MARK.sub("", picture.stem))
    title = _PAGE_NUMBER.sub("", stem)
    return str(picture.parent / (stem if title.lower() in ("", "page", "img", "image", "scan") else title))


class PictureIndex:
    """Tools write a picture's path as it was on their own machine, so it is found by its end."""

    def __init__(self, files: Iterable[Path]) -> None:
        self._by_name = defaultdict(list)
        for path in filter(is_picture, files):
            self._by_name[_steps(path.name)[0]].append(path)

    def find(self, written: str, annotations: Path) -> list[Path]:
        """The pictures that fit best."""
        wanted = _steps(written)
        found = (self._by_name.get(wanted[0]) or self._by_name.get(unquote(wanted[0]), [])) if wanted else []

        def fit(path: Path) -> tuple[int, int, bool]:
            same_end = _agreement(_steps(str(path)), wanted)
            nearness = _agreement(path.absolute().parts, annotations.absolute().parts)
            # "instances_val.json" goes with "images/val".
            return same_end, nearness, path.parent.name.lower() in annotations.stem.lower()

        best = max(map(fit, found), default=None)
        return [path for path in found if fit(path) == best]


def _steps(path: str) -> list[str]:
    """From the name upwards, and alike however the system spells it."""
    return list(PureWindowsPath(unicodedata.normalize("NFC", path).casefold()).parts[::-1])


def _agreement(first: Sequence[str], second: Sequence[str]) -> int:
    return sum(takewhile(bool, map(str.__eq__, first, second)))
