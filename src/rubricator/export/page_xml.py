"""PAGE XML (2019-07-15). It describes one page a file, so a document is a ZIP archive of them."""

import io
import zipfile
from collections import defaultdict

from rubricator.document import FURNITURE, Block, Box, Cell, Document, Role
from rubricator.export.elements import Element, add, legal, root_element, serialise
from rubricator.export.portions import Part, Picture, parts_by_page, pictures_of
from rubricator.export.settings import DPI
from rubricator.export.wording import Wording

NAMESPACE = "http://schema.primaresearch.org/PAGE/gts/pagecontent/2019-07-15"
_NO_DATE = "1980-01-01T00:00:00"  # the schema demands one, and a true one would make equal results differ
_CONTAINERS: dict[Role, str] = {"table": "TableRegion", "figure": "ImageRegion", "formula": "MathsRegion"}
_TEXT_TYPES: dict[Role, str] = {
    "title": "heading",
    "heading": "heading",
    "paragraph": "paragraph",
    "list_item": "paragraph",
    "abstract": "paragraph",
    "caption": "caption",
    "footnote": "footnote",
    "author": "credit",
    "affiliation": "credit",
    "contents_entry": "TOC-entry",
    "page_header": "header",
    "page_footer": "footer",
    "page_number": "page-number",
    "line_number": "marginalia",
}


def to_page_archive(document: Document, *, dpi: int = DPI) -> bytes:
    content, writer, on_page = io.BytesIO(), _PageWriter(document), parts_by_page(document)
    with zipfile.ZipFile(content, "w") as archive:
        for picture in pictures_of(document, dpi):
            page = writer.page(picture, on_page[picture.page.number])
            archive.writestr(zipfile.ZipInfo(f"{picture.stem}.xml"), page, zipfile.ZIP_DEFLATED, compresslevel=1)
    return content.getvalue()


class _PageWriter:
    def __init__(self, document: Document) -> None:
        # A corrected file's own ids need not be XML names.
        self._order = {block.id: order for order, block in enumerate(document.blocks, 1)}
        self._wordings = {block.id: Wording(block) for block in document.blocks}
        self._cells: dict[tuple[str, int], list[Cell]] = defaultdict(list)
        for block in document.blocks:
            for cell in block.cells:
                self._cells[block.id, cell.page].append(cell)

    def page(self, picture: Picture, parts: list[Part]) -> bytes:
        root = root_element(NAMESPACE, "PcGts")
        metadata = add(root, "Metadata")
        for name, value in (("Creator", "Rubricator"), ("Created", _NO_DATE), ("LastChange", _NO_DATE)):
            add(metadata, name, value)
        size = {"imageWidth": picture.width, "imageHeight": picture.height}
        page = add(root, "Page", imageFilename=f"{picture.stem}.png", **size)
        if read := [part for part in parts if part.block.role not in FURNITURE]:
            group = add(add(page, "ReadingOrder"), "OrderedGroup", id="order")
            for index, part in enumerate(read):
                add(group, "RegionRefIndexed", index=index, regionRef=self._id(part))
        self._add_relations(page, parts)
        for part in parts:
            self._add_region(page, picture, part)
        return serialise(root)

    def _id(self, part: Part) -> str:
        return f"r{self._order[part.block.id]}_{part.ordinal + 1}"

    def _add_relations(self, page: Element, parts: list[Part]) -> None:
        """A block's columns are joined. A caption is linked to its subject, and a text to its footnotes."""
        latest: dict[str, Part] = {}
        ties = []
        for part in parts:
            if part.block.id in latest:
                ties.append(("join", latest[part.block.id], part))
            latest[part.block.id] = part
        for part in latest.values():
            linked = dict.fromkeys((part.block.caption_of, *(mark.footnote for mark in part.block.note_marks)))
            ties += [("link", part, latest[other]) for other in linked if other in latest]
        if ties:
            relations = add(page, "Relations")
            for number, (kind, source, target) in enumerate(ties, 1):
                relation = add(relations, "Relation", id=f"tie{number}", type=kind)
                add(relation, "SourceRegionRef", regionRef=self._id(source))
                add(relation, "TargetRegionRef", regionRef=self._id(target))

    def _add_region(self, page: Element, picture: Picture, part: Part) -> None:
        block, name = part.block, self._id(part)
        custom = f"structure {{type:{block.role};}}"
        if block.role not in _CONTAINERS:
            text_type = _TEXT_TYPES.get(block.role, "other")
            region = _add_area(page, "TextRegion", name, picture, part.region.box, type=text_type, custom=custom)
            self._add_lines(region, picture, part)
            return
        region = _add_area(page, _CONTAINERS[block.role], name, picture, part.region.box, custom=custom)
        if cells := [cell for cell in self._cells[block.id, part.region.page] if part.start <= cell.start < part.end]:
            self._add_cells(region, picture, block, cells)
        elif part.start < part.end:
            self._add_lines(_add_area(region, "TextRegion", f"{name}_text", picture, part.region.box), picture, part)
        if block.latex:
            region.set("comments", legal(block.latex))

    def _add_lines(self, region: Element, picture: Picture, part: Part) -> None:
        wording = self._wordings[part.block.id]
        for number, line in enumerate(part.lines, 1):
            element = _add_area(region, "TextLine", f"{self._id(part)}_l{number}", picture, line.box)
            _add_text(element, wording.cut(line.start, line.end))
        _add_text(region, wording.cut(part.start, part.end))

    def _add_cells(self, table: Element, picture: Picture, block: Block, cells: list[Cell]) -> None:
        """Rows count from the first on this page."""
        first, name = min(cell.row for cell in cells), table.get("id")
        table.set("rows", str(max(cell.row + cell.row_span for cell in cells) - first))
        table.set("columns", str(max(cell.column + cell.column_span for cell in cells)))
        for number, cell in enumerate(cells, 1):
            region = _add_area(table, "TextRegion", f"{name}_c{number}", picture, cell.box)
            place = {"rowIndex": cell.row - first, "columnIndex": cell.column}
            spans = {"rowSpan": cell.row_span, "colSpan": cell.column_span}
            add(add(region, "Roles"), "TableCellRole", **place, **spans, header=cell.header)
            _add_text(region, self._wordings[block.id].cut(cell.start, cell.end))


def _add_area(parent: Element, tag: str, name: str, picture: Picture, box: Box, **attributes: str) -> Element:
    element = add(parent, tag, id=name, **attributes)
    left, top, right, bottom = picture.pixels(box)
    add(element, "Coords", points=f"{left},{top} {right},{top} {right},{bottom} {left},{bottom}")
    return element


def _add_text(element: Element, text: str) -> None:
    add(add(element, "TextEquiv"), "Unicode", text)
