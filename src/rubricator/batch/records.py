"""What each output was made from and what it held, so that a second run can skip it and spare a correction.

Each output has a small record of its own, in a hidden folder beside it. So any store can hold them, any number of
machines can write them at once, and none has to keep them all in memory.
"""

import dataclasses
import hashlib
import json
import os
import posixpath
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path, PurePosixPath

import msgspec

from rubricator.batch.convert import Conversion
from rubricator.batch.listing import list_folder
from rubricator.batch.places import Place
from rubricator.errors import FileAccessError

FOLDER = ".rubricator"
_README = b"Rubricator notes here what it wrote, and from what. Without these notes, it replaces no output.\n"


class Record(msgspec.Struct, frozen=True, omit_defaults=True):
    """How an output came about.

    `source` is the input's path from the output's folder, and `query` marks the query of its web address. `version`
    and `sha256` are the input's too. `outputs` has the hash of what we wrote, or two while one replaces the other; with
    none, a correction cannot be told. An output is not `final` if another try could give more. Where the input is
    stored JSON, `original` is the hash of the file that was parsed. `companions` names the tables or pictures
    that were written beside the output.
    """

    source: str = ""
    query: str = ""
    recipe: str = ""
    version: str = ""
    sha256: str = ""
    outputs: tuple[str, ...] = ()
    final: bool = True
    original: str = ""
    companions: tuple[str, ...] = ()

    def source_location(self, output: Place) -> PurePosixPath:
        return PurePosixPath(posixpath.normpath(output.parent.location() / self.source))


def path_to(source: Place, output: Place) -> str:
    return posixpath.relpath(source.parent.location() / source.name, output.parent.location())


def read_record(output: Place) -> Record | None:
    """None only where there is none. A damaged one vouches for nothing, and a store's error is raised."""
    try:
        content = _place_of(output).read_if_there()
    except FileAccessError as error:
        raise FileAccessError(str(output), error.cause.replace("cannot read", "cannot read its record", 1)) from None
    try:
        # Unlike msgspec, json can hold a file name that is not Unicode.
        return None if content is None else msgspec.convert(json.loads(content), Record)
    except (ValueError, msgspec.ValidationError):
        return Record()


def write_record(output: Place, record: Record) -> None:
    _place_of(output).write(json.dumps(msgspec.to_builtins(record)).encode())


def remove_record(output: Place) -> None:
    _place_of(output).remove()


def recorded_among(folder: Place, names: list[str]) -> set[str]:
    """Those of a folder's files that have a record. It takes one listing, however many they are."""
    found = {entry.name for entry in list_folder(folder / FOLDER)} if names else set()
    return {name for name in names if digest(name) in found}


def prepare(out: Place) -> None:
    """An output folder that cannot be written stops the run before any work is done."""
    try:
        (out / FOLDER / "README").write(_README)
    except FileAccessError as error:
        raise FileAccessError(str(out), error.cause) from None


def _place_of(output: Place) -> Place:
    return output.parent / FOLDER / digest(output.name)


def digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:32]


def recipe_of(conversion: Conversion) -> str:
    """It changes with the release, the options, and the content of any file or folder that an option names."""
    return digest(release(), *_describe(conversion))


@cache
def release() -> str:
    """The code and the shipped models stand for the release, so that a fix between two version numbers counts too."""
    return _digest_files(Path(__file__).parents[1])


def _describe(value: object) -> Iterator[object]:
    if dataclasses.is_dataclass(value) or isinstance(value, msgspec.Struct):
        names = getattr(value, "__struct_fields__", None) or value.__dataclass_fields__  # type: ignore[union-attr]
        # The output does not depend on which password opened the file, and even a digest would let one be guessed.
        for name in (name for name in names if name != "password"):
            field = getattr(value, name)
            is_file = name == "tokenizer" and field and Path(field).exists()
            yield from (name, *_describe(Path(field) if is_file else field))
    elif isinstance(value, tuple | list):
        yield [list(_describe(item)) for item in value]
    elif isinstance(value, set | frozenset):
        yield sorted(map(ascii, value))
    else:
        yield _digest_files(Path(value)) if isinstance(value, os.PathLike) else value


def _digest_files(path: Path) -> str:
    total = hashlib.sha256(path.read_bytes() if path.is_file() else b"")
    for folder, folders, names in os.walk(path):
        folders[:] = sorted(name for name in folders if name != "__pycache__" and not name.startswith("."))
        for name in sorted(names):
            with suppress(OSError), open(f"{folder}/{name}", "rb", 0) as file:  # noqa: PTH123
                total.update(os.fsencode(name))
                while piece := file.read(2**18):
                    total.update(piece)
    return total.hexdigest()
