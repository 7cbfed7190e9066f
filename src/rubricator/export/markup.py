"""What Markdown and HTML share: a block's styles as nested marks, and a table as HTML."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from html import escape
from operator import attrgetter
from urllib.parse import quote

from msgspec import Struct

from rubricator.document import Block

_SAFE_LINK = re.compile(r"(?i)https?://|mailto:|tel:").match
_END = attrgetter("end")
_ORDINAL = frozenset({"st", "nd", "rd", "th"})


class Mark(Struct, frozen=True, order=True, gc=False):
    """The characters `text[start:end]`, and the HTML element that they stand in."""

    start: int
    end: int
    tag: str
    attributes: tuple[tuple[str, str], ...] = ()


# The marks of one layer are in order and do not overlap. Those of a later layer go inside them.
Layer = list[Mark]
Wrap = Callable[[Mark, str], str]


def style_layers(block: Block, anchors: Iterable[Mark] = ()) -> list[Layer]:
    """Struck text, links, bold, italic and scripts. `anchors` go where the file has no link of its own."""
    for span in block.spans:
        if span.bold or span.italic or span.struck or span.link or span.superscript or span.subscript:
            return _layers(block, list(anchors))
    return _layers(block, list(anchors)) if anchors else []


def _layers(block: Block, anchors: Layer) -> list[Layer]:
    text = block.text
    struck, links, bold, italic, raised, lowered = [], [], [], [], [], []
    for span in block.spans:
        if span.struck:
            struck.append(Mark(span.start, span.end, "del"))
        if span.link and _SAFE_LINK(span.link):
            address = quote(span.link, "%/:?#@!$&+,;=~*", errors="replace")
            links.append(Mark(span.start, span.end, "a", (("href", address),)))
        if span.bold:
            bold.append(Mark(span.start, span.end, "strong"))
        if span.italic:
            italic.append(Mark(span.start, span.end, "em"))
        if span.superscript and text[span.start : span.end].strip() not in _ORDINAL:
            raised.append(Mark(span.start, span.end, "sup"))
        elif span.subscript:
            lowered.append(Mark(span.start, span.end, "sub"))
    links = _without_overlaps(_merged(text, links), anchors) if links or anchors else []
    layers = (struck, links, bold, italic, raised, lowered)
    return [layer if layer is links else _merged(text, layer) for layer in layers if layer]


def _merged(text: str, marks: Layer) -> Layer:
    merged: Layer = []
    for mark in marks:
        if merged and merged[-1].attributes == mark.attributes and not text[merged[-1].end : mark.start].strip():
            merged[-1] = Mark(merged[-1].start, mark.end, mark.tag, mark.attributes)
        else:
            merged.append(mark)
    return merged


def _without_overlaps(links: Layer, anchors: Layer) -> Layer:
    kept: Layer = []
    for mark in sorted([*links, *anchors], key=lambda mark: mark.start):
        if not kept or mark.start >= kept[-1].end:
            kept.append(mark)
    return kept


def nest(text: str, start: int, end: int, layers: Sequence[Layer], plain: Callable[[str], str], wrap: Wrap) -> str:
    """Some of `text`, with each mark's part passed through `wrap`, and all the text itself through `plain`."""
    if start >= end:
        return ""
    if not layers:
        return plain(text[start:end])
    layer, inner = layers[0], layers[1:]
    pieces, position = [], start
    for number in range(bisect_right(layer, start, key=_END), len(layer)):
        mark = layer[number]
        if mark.start >= end:
            break
        first = max(mark.start, position)
        covered = text[first : min(mark.end, end)]
        if words := covered.strip():
            if len(words) != mark.end - mark.start:
                first += len(covered) - len(covered.lstrip())
                mark = Mark(first, first + len(words), mark.tag, mark.attributes)
            if position < first:
                pieces.append(nest(text, position, first, inner, plain, wrap))
            pieces.append(wrap(mark, nest(text, first, mark.end, inner, plain, wrap)))
            position = mark.end
    return "".join(pieces) + nest(text, position, end, inner, plain, wrap)


def start_tag(tag: str, attributes: Iterable[tuple[str, object]] = ()) -> str:
    """An attribute whose value is None is left out."""
    written = "".join(f' {name}="{escape(str(value))}"' for name, value in attributes if value is not None)
    return f"<{tag}{written}>"


# Each use of a term has the same tag, with the whole definition in it.
_shared_start_tag = lru_cache(maxsize=1024)(start_tag)


def as_element(mark: Mark, inner: str) -> str:
    return f"{_shared_start_tag(mark.tag, mark.attributes)}{inner}</{mark.tag}>"


def picture_address(path: str) -> str:
    """A file's path as a relative address, whatever signs it holds."""
    return quote(path, errors="surrogateescape")


def as_html_text(text: str) -> str:
    return escape(text, quote=False).replace("\n", "<br>")


def table_rows(block: Block, layers: Sequence[Layer], wrap: Wrap = as_element) -> list[str]:
    """The lines that go inside a `table` element."""
    header_layers = without_bold(layers)
    head: list[str] = []
    body: list[str] = []
    in_head = max((cell.row + cell.row_span for cell in block.cells if cell.header), default=0)
    # No cell can reach from one row group into the next.
    if any(cell.row < in_head < cell.row + cell.row_span for cell in block.cells):
        in_head = 0
    for row, places in enumerate(block.grid()):
        cells = []
        for column, cell in enumerate(places):
            tag = "th" if (cell.header if cell else row < in_head) else "td"
            if not cell:
                cells.append(f"<{tag}></{tag}>")
            elif (cell.row, cell.column) == (row, column):
                spans = [(name, n) for name, n in (("rowspan", cell.row_span), ("colspan", cell.column_span)) if n > 1]
                inner = nest(
                    block.text, cell.start, cell.end, header_layers if cell.header else layers, as_html_text, wrap
                )
                cells.append(f"{start_tag(tag, spans)}{inner}</{tag}>")
        (head if row < in_head else body).append(f"<tr>{''.join(cells)}</tr>")
    return [
        line for tag, rows in (("thead", head), ("tbody", body)) if rows for line in (f"<{tag}>", *rows, f"</{tag}>")
    ]


def without_bold(layers: Sequence[Layer]) -> list[Layer]:
    """For headings and header cells, which are bold anyway."""
    return [layer for layer in layers if layer[0].tag != "strong"]
