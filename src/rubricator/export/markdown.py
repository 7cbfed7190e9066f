"""Markdown: headings by their level, clauses as nested lists that keep their printed numbers, and tables."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import pairwise

from rubricator.document import FURNITURE, Block, Cell, Document, Line
from rubricator.document.bullets import bullet_length
from rubricator.export import escaping
from rubricator.export.controls import visible
from rubricator.export.markup import (
    Layer,
    Mark,
    as_element,
    nest,
    picture_address,
    style_layers,
    table_rows,
    without_bold,
)
from rubricator.export.wording import blanked, marked

_DEEPEST_HEADING = 6
_ENTITY = re.compile(r"&(?=#?\w+;)")
_ASTERISKS = {"strong": "**", "em": "*"}
_PAGE, _CODE, _ESCAPED = "page", "code", "escaped"
_PAGE_MARK = re.compile(r"<!-- page -?\d+ -->")
_BACKTICKS = re.compile("`+")


def to_markdown(
    document: Document,
    *,
    keep_furniture: bool = False,
    page_marks: bool = False,
    images: Mapping[str, str] | None = None,
) -> str:
    """Document text is escaped, so it never becomes a link, an image, a formula or HTML.

    `page_marks` writes `<!-- page 3 -->` wherever the page changes, inside a paragraph or table too. `images` has the
    paths of the figures' pictures by their ids, as `save_figures` gives them.
    """
    parts = []
    # For each block, the heading level and the list depth that its children start from.
    inside: dict[str | None, tuple[int, int]] = {None: (0, 0)}
    open_depth, page = 0, None
    for block in document.blocks:
        role = block.role
        level, depth = place = inside.get(block.parent, (0, 0))
        if depth > open_depth:
            level, depth = place = level, open_depth
        if role == "heading":
            place = level + 1, 0
        elif role == "list_item":
            place = level, depth + 1
        inside[block.id] = place
        if not (block.text or role == "figure") or (role in FURNITURE and not keep_furniture):
            continue
        layers, indent = style_layers(block), "  " * depth
        verbatim = _verbatim(block) if role == "code" or block.latex else None
        if escaping.may_link(block.text):
            layers += filter(None, [_guards(block.text, layers)])
        if page_marks and block.page:
            if block.page != page:
                parts.append(indent + _page_mark(block.page))
            places = () if verbatim else block.cells or block.lines
            layers += filter(None, [_page_breaks(places)])
            page = places[-1].page if places else block.page
        open_depth = place[1]
        if verbatim:
            parts.append("\n".join(line and indent + line for line in verbatim.split("\n")))
            continue
        if role == "figure":
            parts.append(indent + _figure_mark(block, images or {}))
            if not block.text:
                continue
            part = f"{indent}> {escaping.as_paragraph(_inline(block, layers), f'{indent}> ')}"
        elif role in ("heading", "title"):
            marks, text = "#" * min(level + 1, _DEEPEST_HEADING), _inline(block, without_bold(layers))
            part = f"{marks} {text[:-1]}\\#" if text.endswith("#") else f"{marks} {text}"
        elif role == "list_item":
            text = _inline(block, layers, bullet_length(block.text))
            part = f"{indent}- {escaping.as_paragraph(text, indent + '  ')}"
        elif block.cells:
            part = "\n".join(indent + line for line in _table(block, layers))
        else:
            part = indent + escaping.as_paragraph(_inline(block, layers), indent)
        # In a block of HTML, a backslash would show.
        parts.append(part if block.cells and part.endswith("</table>") else escaping.without_maths(part))
    return visible("\n\n".join(parts) + "\n") if parts else ""


def _verbatim(block: Block) -> str | None:
    """Code in a fence that is longer than any in its text, or a formula's LaTeX. Neither can hold a mark."""
    if block.role == "code":
        fence = "`" * max([3, *(len(run) + 1 for run in _BACKTICKS.findall(block.text))])
        return f"{fence}\n{marked(block)}\n{fence}"
    from rubricator.export.latex import as_display_maths

    return as_display_maths(block)


def _figure_mark(figure: Block, images: Mapping[str, str]) -> str:
    return f"![Figure]({picture_address(images[figure.id])})" if figure.id in images else "<!-- figure -->"


def _guards(text: str, layers: list[Layer]) -> Layer:
    """What keeps addresses and bare names from becoming links. The text of a real link needs none."""
    text = blanked(text, [(mark.start, mark.end) for layer in layers if layer[0].tag == "a" for mark in layer])
    addresses = list(escaping.addresses(text))
    dots = [Mark(dot, dot + 1, _ESCAPED) for dot in escaping.domain_dots(blanked(text, addresses))]
    return sorted(dots + [Mark(start, end, _CODE) for start, end in addresses])


def _page_mark(page: object) -> str:
    return f"<!-- page {page} -->"


def _page_breaks(places: Sequence[Cell | Line]) -> Layer:
    """Each goes after the last character of a page: at the start of a line, a comment would open a block of HTML."""
    return [
        Mark(before.end - 1, before.end, _PAGE, ((_PAGE, str(after.page)),))
        for before, after in pairwise(places)
        if before.page != after.page
    ]


def _table(block: Block, layers: list[Layer]) -> list[str]:
    if any(cell.row_span > 1 or cell.column_span > 1 for cell in block.cells):
        layers = [layer for layer in layers if layer[0].tag not in (_CODE, _ESCAPED)]  # HTML needs no guards
        return ["<table>", *table_rows(block, layers, _as_html), "</table>"]
    lines = []
    for number, row in enumerate(block.grid()):
        own = layers if number else without_bold(layers)
        texts = (_inline(block, own, cell.start, cell.end) if cell else "" for cell in row)
        lines.append("| " + " | ".join(text.replace("|", "\\|").replace("\n", "<br>") for text in texts) + " |")
        if not number:
            lines.append("|" + " --- |" * len(row))
    return lines


def _inline(block: Block, layers: list[Layer], start: int = 0, end: int | None = None) -> str:
    if not layers:
        return escaping.escape(block.text[start:end])
    text = nest(
        block.text, start, len(block.text) if end is None else end, layers, escaping.escape, partial(_wrap, block.text)
    )
    return text.replace("![", "\\![")


def _wrap(text: str, mark: Mark, inner: str) -> str:
    if mark.tag == "a":
        address = _ENTITY.sub("&amp;", mark.attributes[0][1])
        return f"[{escaping.as_link_text(inner)}]({address})"
    if mark.tag == _ESCAPED:
        return f"\\{inner}"
    if mark.tag == _CODE:  # nothing is escaped in it, and a page mark must wait for its end
        return f"`{text[mark.start : mark.end]}`" + "".join(_PAGE_MARK.findall(inner))
    if asterisks := _ASTERISKS.get(mark.tag):
        # A code span may put its own sign at an edge.
        first, last = ("`", "`") if "`" in inner else (text[mark.start], text[mark.end - 1])
        if _parts_words(text[mark.start - 1 : mark.start], first) and _parts_words(text[mark.end : mark.end + 1], last):
            return asterisks + inner + asterisks
    # That includes struck text, which must never read as if in force: tildes do not count next to punctuation.
    return _as_html(mark, inner)


def _parts_words(outer: str, inner: str) -> bool:
    """Whether asterisks between these two characters surely count as emphasis."""
    return not outer.strip() or (inner.isalnum() and unicodedata.category(outer)[0] == "P")


def _as_html(mark: Mark, inner: str) -> str:
    return inner + _page_mark(mark.attributes[0][1]) if mark.tag == _PAGE else as_element(mark, inner)
