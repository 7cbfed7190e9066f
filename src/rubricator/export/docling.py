"""A DoclingDocument, written without docling-core."""

import mimetypes
from typing import Any

import msgspec

from rubricator.document import FURNITURE, Block, Box, Document, Region, Role
from rubricator.document.bullets import bullet_length
from rubricator.document.table import grid_size
from rubricator.export.controls import escaped
from rubricator.export.latex import usable_latex
from rubricator.export.portions import parts_of
from rubricator.export.wording import Wording, marked, source_stem

Item = dict[str, Any]
_VERSION = "1.5.0"  # readers refuse a version that is newer than their own
_DEEPEST_HEADING = 100
_FLOATING = ("table", "figure")
_LABELS: dict[Role, str] = {
    "title": "title",
    "heading": "section_header",
    "list_item": "list_item",
    "caption": "caption",
    "formula": "formula",
    "code": "code",
    "footnote": "footnote",
    "reference": "reference",
    **dict.fromkeys(FURNITURE, "page_header"),
    "page_footer": "page_footer",
    "page_number": "page_footer",
}
_WORD_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"


def to_docling(document: Document) -> bytes:
    tree = _Tree(document)
    content = {
        "schema_name": "DoclingDocument",
        "version": _VERSION,
        "name": source_stem(document),
        "origin": _origin(document),
        "body": tree.body,
        **tree.items,
        "pages": {
            page.number: {"page_no": page.number, "size": {"width": page.width, "height": page.height}}
            for page in document.pages
        },
    }
    return escaped(msgspec.json.encode(content)) + b"\n"


class _Tree:
    def __init__(self, document: Document) -> None:
        self.body: Item = {"self_ref": "#/body", "name": "_root_", "children": []}
        self.items: dict[str, list[Item]] = {"groups": [], "texts": [], "pictures": [], "tables": []}
        self._open_lists: dict[str, Item] = {}
        nodes: dict[str, Item] = {}
        hosts: dict[str | None, Item] = {None: self.body}
        for block in document.blocks:
            # Docling's readers would skip what stands under a table or picture.
            parent = hosts[block.parent]
            if block.role in _FLOATING:
                nodes[block.id], hosts[block.id] = self._add_floating(parent, block), parent
            else:
                nodes[block.id] = hosts[block.id] = self._add_text(parent, document, block)
        for block in document.blocks:
            item = nodes[block.id]
            if block.role in _FLOATING:
                item["captions"] = [_pointer(nodes[caption.id]) for caption in document.captions(block)]
                item["footnotes"] = [_pointer(nodes[footnote.id]) for footnote in document.footnotes(block)]

    def _add(self, parent: Item, kind: str, **fields: object) -> Item:
        item = {"self_ref": f"#/{kind}/{len(self.items[kind])}", "parent": _pointer(parent), "children": [], **fields}
        self.items[kind].append(item)
        parent["children"].append(_pointer(item))
        if fields.get("content_layer") != "furniture":
            self._open_lists.pop(parent["self_ref"], None)
        return item

    def _add_text(self, parent: Item, document: Document, block: Block) -> Item:
        text = marked(block)
        fields: Item = {"label": _LABELS.get(block.role, "text"), "orig": text, "text": text}
        if latex := usable_latex(block):
            places = [_place(region, 0, len(latex)) for region in block.regions]
            return self._add(parent, "texts", prov=places, **fields | {"text": latex})
        if block.role in FURNITURE:
            fields["content_layer"] = "furniture"
        elif block.role == "heading":
            fields["level"] = min(document.level(block), _DEEPEST_HEADING)
        elif block.role == "list_item":
            # The marker is kept apart, and a reader would make up a number for an enumerated item without one.
            marker, _, rest = text.partition(" ")
            if block.number and rest and block.number in marker:
                fields |= {"text": rest, "marker": marker, "enumerated": True}
            else:
                fields |= {"text": text[bullet_length(text) :], "marker": text[: bullet_length(text)].strip()}
            owner = parent["self_ref"]
            parent = self._open_lists.get(owner) or self._add(parent, "groups", name="list", label="list")
            self._open_lists[owner] = parent
        return self._add(parent, "texts", prov=_provenance(block, len(text) - len(fields["text"])), **fields)

    def _add_floating(self, parent: Item, block: Block) -> Item:
        places = [_place(region, 0, 0) for region in block.regions]
        if block.role == "table":
            return self._add(parent, "tables", label="table", prov=places, data=_table(block))
        picture = self._add(parent, "pictures", label="picture", prov=places)
        if text := marked(block):
            self._add(picture, "texts", label="text", prov=_provenance(block), orig=text, text=text)
        return picture


def _pointer(item: Item) -> Item:
    return {"$ref": item["self_ref"]}


def _bounds(box: Box) -> Item:
    return {**dict(zip("ltrb", box, strict=True)), "coord_origin": "TOPLEFT"}


def _place(region: Region, start: int, end: int) -> Item:
    return {"page_no": region.page, "bbox": _bounds(region.box), "charspan": (start, end)}


def _provenance(block: Block, marker: int = 0) -> list[Item]:
    """Ranges are of the item's text, which has marks around struck words and lacks its first `marker` characters."""
    wording, places = Wording(block), []
    done, end, length = 0, -marker, len(wording.cut()) - marker
    for part in parts_of(block):
        start, end, done = end, end + len(wording.cut(done, part.end)), part.end
        places.append(_place(part.region, min(max(start, 0), length), min(max(end, 0), length)))
    return places


def _table(block: Block) -> Item:
    """A table whose cells are not known has a row for each line."""
    wording = Wording(block)
    if not block.cells:
        cells, start = [], 0
        for row, line in enumerate(block.text.split("\n")):
            cells.append(_cell(wording.cut(start, start + len(line)), row, 0))
            start += len(line) + 1
        return {"num_rows": len(cells), "num_cols": 1, "table_cells": cells}
    cells = [
        _cell(wording.cut(cell.start, cell.end), cell.row, cell.column, cell.row_span, cell.column_span)
        | {"column_header": cell.header, "bbox": _bounds(cell.box)}
        for cell in block.cells
    ]
    rows, columns = grid_size(block.cells)
    return {"num_rows": rows, "num_cols": columns, "table_cells": cells}


def _cell(text: str, row: int, column: int, row_span: int = 1, column_span: int = 1) -> Item:
    return {
        "text": text,
        "row_span": row_span,
        "col_span": column_span,
        "start_row_offset_idx": row,
        "end_row_offset_idx": row + row_span,
        "start_col_offset_idx": column,
        "end_col_offset_idx": column + column_span,
    }


def _origin(document: Document) -> Item | None:
    if not (source := document.source):
        return None
    suffix = "." + source.name.rpartition(".")[2].lower()
    media_type = {**mimetypes.types_map, ".docx": _WORD_TYPE}.get(suffix, "application/pdf")
    return {"mimetype": media_type, "binary_hash": source.sha256, "filename": source.name}
