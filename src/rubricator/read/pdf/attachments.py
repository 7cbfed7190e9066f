"""The files attached to a PDF. pikepdf's own list fails on a damaged name, and leaves out a faulty entry."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import pikepdf
from pikepdf import Array, Dictionary, Stream, String

_FOLDER_MARK = re.compile(r"^<\d+>")
_KEYS = ("/UF", "/F", "/Unix", "/DOS", "/Mac")  # of a file's name and of its content, the best first


class Attachment(NamedTuple):
    """One with no `stream` is only named in the PDF."""

    name: str
    stream: Stream | None


def list_attachments(pdf: pikepdf.Pdf) -> Iterator[Attachment]:
    pending, seen = [_entry(_entry(pdf.Root, "/Names"), "/EmbeddedFiles")], set()
    while pending:
        node = pending.pop()
        if not isinstance(node, Dictionary) or (node.is_indirect and node.objgen in seen):
            continue
        seen.add(node.objgen)
        pending += reversed(_items(node, "/Kids"))
        pairs = _items(node, "/Names")
        yield from map(_attachment, pairs[::2], pairs[1::2])


def _attachment(key: object, specification: object) -> Attachment:
    names = [*(_entry(specification, kind) for kind in _KEYS), specification, key]
    name = next((text for one in names if isinstance(one, String) and (text := _decoded(one))), "A file")
    streams = (_entry(_entry(specification, "/EF"), kind) for kind in _KEYS)
    return Attachment(_FOLDER_MARK.sub("", name), next((one for one in streams if isinstance(one, Stream)), None))


def _decoded(name: String) -> str:
    try:
        return str(name)
    except UnicodeDecodeError:
        return bytes(name).decode("utf-8-sig", "replace")


def _entry(owner: object, key: str) -> object:
    return owner.get(key) if isinstance(owner, Dictionary) else None


def _items(owner: object, key: str) -> list[object]:
    array = _entry(owner, key)
    return list(iter(array)) if isinstance(array, Array) else []
