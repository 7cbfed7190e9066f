"""One module a format, loaded on first use. Exporters only read a `Document`."""

import inspect
from collections.abc import Mapping
from importlib import import_module
from typing import NamedTuple

from msgspec.structs import asdict

from rubricator.document import Document
from rubricator.export.settings import ExportSettings


class Format(NamedTuple):
    """`writer` is a function in this package. It takes the document, and by keyword the settings that it uses.

    `needs_map`: it shows zones or the contract map. `needs_source`: it is made from the parsed file itself.
    """

    writer: str
    extension: str
    media_type: str
    needs_map: bool = False
    needs_source: bool = False


FORMATS = {
    "markdown": Format("markdown.to_markdown", "md", "text/markdown"),
    "json": Format("json.to_json_bytes", "json", "application/json", needs_map=True),
    "html": Format("html.to_html", "html", "text/html", needs_map=True),
    "text": Format("plain_text.to_text", "txt", "text/plain"),
    "xml": Format("xml.to_xml", "xml", "application/xml", needs_map=True),
    "chunks": Format("chunks.to_chunk_lines", "jsonl", "application/jsonl", needs_map=True),
    "csv": Format("sheets.to_csv_archive", "csv.zip", "application/zip"),
    "pdf": Format("pdf.to_pdf", "pdf", "application/pdf", needs_source=True),
    "page": Format("page_xml.to_page_archive", "page.zip", "application/zip"),
    "coco": Format("coco.to_coco", "coco.json", "application/json"),
    "fintoc": Format("fintoc.to_fintoc", "fintoc.json", "application/json"),
    "docling": Format("docling.to_docling", "docling.json", "application/json"),
    "parquet": Format("parquet.to_parquet", "parquet", "application/vnd.apache.parquet", needs_map=True),
}


def to_bytes(
    document: Document,
    to: str,
    settings: ExportSettings | None = None,
    *,
    source: bytes | None = None,
    password: str | None = None,
    images: Mapping[str, str] | None = None,
) -> bytes:
    """The document in one of the `FORMATS`. `source` is the content of the file that was parsed, for `pdf`.

    `images` has the paths of the figures' pictures by their ids, for `markdown` and `html`.
    """
    if to not in FORMATS:
        raise ValueError(f"{to!r} is not one of the formats {', '.join(FORMATS)}")
    if FORMATS[to].needs_source and source is None:
        raise ValueError(f"the format {to!r} needs `source`, the content of the file that was parsed")
    module, function = FORMATS[to].writer.split(".")
    write = getattr(import_module(f"{__name__}.{module}"), function)
    offered = {**asdict(settings or ExportSettings()), "source": source, "password": password, "images": images}
    content = write(document, **{name: offered[name] for name in inspect.signature(write).parameters.keys() & offered})
    return content if isinstance(content, bytes) else content.encode()
