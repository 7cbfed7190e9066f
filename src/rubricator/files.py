"""Reading and writing whole files, with errors that name the file and the cause."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedReader
from pathlib import Path

from rubricator.errors import FileAccessError, InvalidFileError, first_line

# These are decoded whole, into many times their size.
MOST_MEGABYTES = {".txt": 200, ".csv": 500, ".tsv": 500, ".json": 2000}


@contextmanager
def opened(path: str | os.PathLike[str], name: str) -> Iterator[BufferedReader]:
    try:
        with Path(path).open("rb") as file:
            yield file
    except OSError as error:
        raise FileAccessError(name, f"cannot read: {_reason(error)}") from None


def read_file(path: str | os.PathLike[str]) -> bytes:
    with opened(path, os.fspath(path)) as file:
        most = MOST_MEGABYTES.get(Path(path).suffix.lower())
        if most and os.fstat(file.fileno()).st_size > most * 10**6:
            raise InvalidFileError(os.fspath(path), f"too large: the limit is {most:,} MB; split it")
        return file.read()


def write_file(path: Path, content: bytes) -> None:
    """The file appears whole or not at all."""
    partial = path.with_name(f".{os.urandom(6).hex()}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            partial.write_bytes(content)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise FileAccessError(str(path), f"cannot write: {_reason(error)}") from None


def _reason(error: OSError) -> str:
    return first_line(error).lower()
