"""Parquet: a row for each block, with the same columns for every document."""

from msgspec.structs import asdict

from rubricator.document import Document
from rubricator.errors import needing_extra
from rubricator.export.wording import Wording, excerpt, marked

with needing_extra("parquet", "the format parquet"):
    import pyarrow as pa
    import pyarrow.parquet

_TEXT, _WHOLE = pa.string(), pa.int32()
_PLACE = {"page": _WHOLE, "box": pa.list_(pa.float64())}
_GRID = dict.fromkeys(("row", "column", "row_span", "column_span"), _WHOLE)
_COLUMNS = pa.schema(
    {
        **dict.fromkeys(("source", "sha256", "kind", "title", "language"), _TEXT),
        "position": _WHOLE,
        **dict.fromkeys(("id", "parent", "role", "text", "zone", "number", "citation"), _TEXT),
        "heading_path": pa.list_(_TEXT),
        "run_in": pa.bool_(),
        "labels": pa.list_(_TEXT),
        "confidence": pa.float64(),
        "page": _WHOLE,
        "regions": pa.list_(pa.struct(_PLACE)),
        "cells": pa.list_(pa.struct({"text": _TEXT, **_GRID, "header": pa.bool_(), **_PLACE})),
        "caption_of": _TEXT,
        "footnotes": pa.list_(_TEXT),
        "latex": _TEXT,
    }
)


def to_parquet(document: Document) -> bytes:
    source, rows = document.source, []
    paths: dict[str | None, list[str]] = {None: []}
    for position, block in enumerate(document.blocks):
        wording = Wording(block)
        paths[block.id] = paths[block.parent] + ([excerpt(block)] if block.role == "heading" else [])
        cells = [asdict(cell) | {"text": wording.cut(cell.start, cell.end)} for cell in block.cells]
        rows.append(
            asdict(block)
            | {
                "source": source and source.name,
                "sha256": source and source.sha256,
                "kind": document.kind,
                "title": document.title,
                "language": document.language,
                "position": position,
                "text": marked(block),
                "citation": document.citation(block),
                "heading_path": paths[block.id],
                "page": block.page,
                "regions": [asdict(region) for region in block.regions],
                "cells": cells,
                "footnotes": [footnote.id for footnote in document.footnotes(block)],
            }
        )
    content = pa.BufferOutputStream()
    pyarrow.parquet.write_table(pa.Table.from_pylist(rows, _COLUMNS), content, compression="zstd")
    return bytes(content.getvalue())
