"""A file's chunks, with metadata flat enough for any vector store."""

import os
import re
import shutil
import uuid
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, NamedTuple

import msgspec
from msgspec.structs import replace

from rubricator.api import parse
from rubricator.document import Document, Zone
from rubricator.errors import FileAccessError, PageWarning, RubricatorError, first_line
from rubricator.export.chunks import Chunk, size_limit, to_chunks
from rubricator.export.json import load
from rubricator.export.measures import load_measure

if TYPE_CHECKING:
    from fsspec import AbstractFileSystem

File = str | os.PathLike[str]
_NOT_IN_NAMES = re.compile(r'[\x00-\x1f\\:*?"<>|]')  # on Windows


class Record(NamedTuple):
    """`id` is a UUID, and the same whenever this path gives this chunk."""

    id: str
    text: str
    metadata: dict[str, str | int]


@dataclass(frozen=True)
class Chunker:
    chunk_size: int | None
    tokenizer: str | None
    zones: Sequence[Zone]
    parse_options: Mapping[str, Any]

    def records(
        self,
        files: File | Sequence[File],
        fs: "AbstractFileSystem | None" = None,
        as_embedded: Callable[[Record], str] | None = None,
    ) -> Iterator[Record]:
        """`fs` is where the files are, if not on this machine. For `as_embedded`, see `to_chunks`."""
        for file in [files] if isinstance(files, str | os.PathLike) else files:
            yield from self._records_of(os.fspath(file), fs, as_embedded)

    def fits(self, text: str) -> bool:
        return load_measure(self.tokenizer).count(text) <= size_limit(self.chunk_size, self.tokenizer)

    def _records_of(
        self, path: str, fs: "AbstractFileSystem | None", as_embedded: Callable[[Record], str] | None
    ) -> Iterator[Record]:
        with nullcontext(path) if fs is None else _local_copy(path, fs) as local:
            document = self._document(local, path)
        if self.zones:
            whole, document = document, document.in_zones(*self.zones)
            if whole.blocks and not document.blocks:
                warnings.warn(f"{path}: it has none of the zones {', '.join(self.zones)}", stacklevel=1)
        embedded = None if as_embedded is None else lambda chunk: as_embedded(_record(path, chunk))
        for chunk in to_chunks(document, chunk_size=self.chunk_size, tokenizer=self.tokenizer, as_embedded=embedded):
            yield _record(path, chunk)

    def _document(self, local: str, path: str) -> Document:
        """Stored JSON is not parsed again, but warns of its unread pages as parsing did."""
        if not path.lower().endswith(".json"):
            return parse(local, **self.parse_options)
        document = load(local)
        if problems := replace(document, source=None).describe_problems():
            warnings.warn(f"{path}: {problems}", PageWarning, stacklevel=1)
        return document


@contextmanager
def _local_copy(path: str, fs: "AbstractFileSystem") -> Iterator[str]:
    """It has the same name, which tells its kind. Errors name the original."""
    with TemporaryDirectory(prefix="rubricator-") as folder:
        copy = Path(folder, _NOT_IN_NAMES.sub("_", PurePosixPath(path).name))
        try:
            with fs.open(path, "rb") as original, copy.open("wb") as written:
                shutil.copyfileobj(original, written)
        except OSError as error:
            cause = "no such file" if isinstance(error, FileNotFoundError) else first_line(error)
            raise FileAccessError(path, f"cannot read: {cause}") from None
        try:
            yield str(copy)
        except RubricatorError as error:
            if error.name == str(copy):
                error.name, error.args = path, (path, error.cause)
            raise


def _record(path: str, chunk: Chunk) -> Record:
    name = uuid.uuid5(uuid.NAMESPACE_URL, ascii((path, chunk.id, chunk.text)))
    return Record(str(name), chunk.text, _metadata(path, chunk))


def _metadata(path: str, chunk: Chunk) -> dict[str, str | int]:
    fields = {
        "source": path,
        "heading_path": " > ".join(chunk.heading_path),
        "citation": chunk.citation,
        "lead_in": chunk.lead_in,
        "table_header": chunk.table_header,
        "footnotes": "\n".join(chunk.footnotes),
        "zone": chunk.zone,
        "labels": ", ".join(chunk.labels),
        "page": min(chunk.pages, default=None),
        "last_page": max(chunk.pages, default=None),
        "blocks": " ".join(chunk.blocks),
        "boxes": msgspec.json.encode(chunk.boxes).decode(),
    }
    return {key: value for key, value in fields.items() if isinstance(value, str | int) and value}
