"""XML with a document's two structures, as WISDOM++ kept them: the layout, and the logical tree that points into it."""

from bisect import bisect_right
from importlib.resources import files

from msgspec.structs import asdict

from rubricator.document import Block, Box, Document, Span
from rubricator.document.table import grid_size
from rubricator.export.elements import Element, add, legal, root_element, serialise
from rubricator.export.portions import parts_by_page

NAMESPACE = "urn:rubricator:document:1"


def xml_schema() -> str:
    return (files("rubricator.export") / "document.xsd").read_text(encoding="utf-8")


def to_xml(document: Document) -> bytes:
    source = document.source
    root = root_element(
        NAMESPACE,
        "document",
        source=source and source.name,
        sha256=source and source.sha256,
        kind=document.kind,
        title=document.title,
        language=document.language,
    )
    if document.metadata:
        add(root, "metadata", **asdict(document.metadata))
    _add_layout(add(root, "layout"), document)
    elements: dict[str | None, Element] = {None: add(root, "logical")}
    for order, block in enumerate(document.blocks, 1):
        elements[block.id] = _add_block(elements[block.parent], document, block, order)
    _add_map(add(root, "map"), document)
    return serialise(root)


def _corners(box: Box) -> dict[str, float]:
    return {"x0": box[0], "y0": box[1], "x1": box[2], "y1": box[3]}


def _add_layout(layout: Element, document: Document) -> None:
    on_page = parts_by_page(document)
    for page in document.pages:
        element = add(layout, "page", **asdict(page))
        for block, _, region, start, end, lines in on_page[page.number]:
            frame = add(element, "region", block=block.id, start=start, end=end, **_corners(region.box))
            for line in lines:
                add(frame, "line", start=line.start, end=line.end, **_corners(line.box))


def _add_block(parent: Element, document: Document, block: Block, order: int) -> Element:
    element = add(
        parent,
        "block",
        id=block.id,
        order=order,
        role=block.role,
        page=block.page,
        zone=block.zone,
        number=block.number,
        citation=document.citation(block) if block.number else None,
        runIn=block.run_in,
        captionOf=block.caption_of,
        latex=block.latex,
        confidence=block.confidence,
    )
    for label in block.labels:
        add(element, "label", label)
    spans = sorted(block.spans, key=lambda span: span.start)
    _add_text(add(element, "text", ""), block.text, spans, 0, len(block.text))
    for mark in block.note_marks:
        add(element, "noteMark", start=mark.start, end=mark.end, block=mark.footnote)
    if block.cells:
        rows, columns = grid_size(block.cells)
        table = add(element, "table", rows=rows, columns=columns)
        for cell in block.cells:
            place = {"row": cell.row, "column": cell.column, "rowSpan": cell.row_span, "columnSpan": cell.column_span}
            written = add(table, "cell", "", **place, header=cell.header, page=cell.page, **_corners(cell.box))
            _add_text(written, block.text, spans, cell.start, cell.end)
    return element


def _add_text(element: Element, text: str, spans: list[Span], start: int, end: int) -> None:
    """`text[start:end]`, in a `span` wherever it has a style."""
    last = None
    for index in range(bisect_right(spans, start, key=lambda span: span.end), len(spans)):
        span = spans[index]
        if span.start >= end:
            break
        opens, closes = max(span.start, start), min(span.end, end)
        if opens < closes:
            _add_after(element, last, text[start:opens])
            style = asdict(span) | {"start": None, "end": None}
            last, start = add(element, "span", text[opens:closes], **style), closes
    _add_after(element, last, text[start:end])


def _add_after(element: Element, last: Element | None, text: str) -> None:
    if last is None:
        element.text = legal(text)
    else:
        last.tail = legal(text)


def _add_map(contract_map: Element, document: Document) -> None:
    for found in document.references:
        reference = add(
            contract_map, "reference", block=found.block, start=found.start, end=found.end, status=found.status
        )
        for target in found.targets:
            add(reference, "target", block=target)
    for defined in document.terms:
        term = add(contract_map, "term", name=defined.term)
        for name, mentions in (("definition", defined.definitions), ("use", defined.uses)):
            for mention in mentions:
                add(term, name, block=mention.block, start=mention.start, end=mention.end)
    for link in document.contents_links:
        add(contract_map, "contentsLink", entry=link.entry, block=link.heading)
