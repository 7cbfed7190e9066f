"""The stored form of a document: writing it, reading it back, and its schema."""

import os
import re
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Container, Iterator
from typing import Any

import msgspec

from rubricator.document import SCHEMA_VERSION, Block, Document
from rubricator.document.table import grid_fault
from rubricator.errors import InvalidFileError
from rubricator.export.controls import escaped
from rubricator.files import read_file

# Exporters write out what stands above each block, so a chain would cost the square of its length.
MOST_DEPTH = 200
_NOT_UTF8 = "not UTF-8 text; JSON must be saved as UTF-8"
_BYTE = re.compile(r"\(byte (\d+)\)$")


class _Versioned(msgspec.Struct):
    schema_version: int


def to_json(document: Document) -> str:
    return to_json_bytes(document).decode()


def to_json_bytes(document: Document) -> bytes:
    return escaped(msgspec.json.encode(document)) + b"\n"


def json_schema() -> dict[str, Any]:
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **msgspec.json.schema(Document)}


def load(path: str | os.PathLike[str]) -> Document:
    """A document that was stored as JSON, corrected or not."""
    return from_json(read_file(path), os.fspath(path))


def from_json(data: bytes, name: str) -> Document:
    """`name` is for the messages of errors."""
    if not data:
        raise InvalidFileError(name, "the file is empty")
    if data.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        raise InvalidFileError(name, _NOT_UTF8)
    data = data.removeprefix(BOM_UTF8)
    try:
        version = msgspec.json.decode(data, type=_Versioned, strict=False).schema_version
        if not 1 <= version <= SCHEMA_VERSION:
            raise InvalidFileError(name, f"schema version {version} is unknown to this release; upgrade Rubricator")
        document = msgspec.json.decode(data, type=Document, strict=False)
    except UnicodeDecodeError:
        raise InvalidFileError(name, _NOT_UTF8) from None
    except (msgspec.DecodeError, RecursionError) as error:
        cause = _BYTE.sub(lambda place: f"(line {_line_at(data, int(place[1]))}, byte {place[1]})", str(error))
        raise InvalidFileError(name, f"not a Rubricator document: {cause}") from None
    depths: dict[str | None, int] = {None: 0}
    for block in document.blocks:
        if not block.id:
            raise InvalidFileError(name, f"block number {len(depths)} has an empty id")
        if block.id in depths:
            raise InvalidFileError(name, f"two blocks have the id {block.id!r}")
        if block.parent not in depths:
            raise InvalidFileError(name, f"the parent {block.parent!r} of block {block.id!r} is not an earlier block")
        depths[block.id] = depths[block.parent] + 1
        if depths[block.id] > MOST_DEPTH:
            raise InvalidFileError(name, f"block {block.id!r} is nested too deeply: the limit is {MOST_DEPTH} levels")
    if (unknown := next((block for block in _mapped_ids(document) if block not in depths), None)) is not None:
        raise InvalidFileError(name, f"the contract map names the block {unknown!r}, which does not exist")
    for block in document.blocks:
        if fault := _fault(block, depths):
            raise InvalidFileError(name, f"block {block.id!r}: {fault}")
    # Version 2 only adds to version 1.
    return msgspec.structs.replace(document, schema_version=SCHEMA_VERSION)


def _line_at(data: bytes, offset: int) -> int:
    return data.count(b"\n", 0, offset) + 1


def _fault(block: Block, ids: Container[str | None]) -> str | None:
    for tied in (block.caption_of, *(mark.footnote for mark in block.note_marks)):
        if tied not in ids:
            return f"it is tied to the block {tied!r}, which does not exist"
    for name, parts in (("cells", block.cells), ("note marks", block.note_marks)):
        offsets = [0, *(offset for part in parts for offset in (part.start, part.end)), len(block.text)]
        if offsets != sorted(offsets):
            return f"its {name} are not ranges of its text, one after another"
    return grid_fault(block.cells) if block.cells else None


def _mapped_ids(document: Document) -> Iterator[str]:
    for reference in document.references:
        yield from (reference.block, *reference.targets)
    for term in document.terms:
        yield from (mention.block for mention in (*term.definitions, *term.uses))
    for link in document.contents_links:
        yield from (link.entry, link.heading)
