"""One HTML page that needs no other file: nested sections, an outline, and links for references, terms and notes."""

from collections import defaultdict
from collections.abc import Mapping
from functools import partial
from html import escape
from pathlib import Path
from urllib.parse import quote

from rubricator.document import FURNITURE, Block, Document
from rubricator.document.bullets import bullet_length
from rubricator.export.controls import visible
from rubricator.export.latex import usable_latex
from rubricator.export.markup import (
    Layer,
    Mark,
    as_element,
    as_html_text,
    nest,
    picture_address,
    start_tag,
    style_layers,
    table_rows,
    without_bold,
)
from rubricator.export.wording import marked, source_name

_DEEPEST_HEADING = 6
_LONGEST_HINT = 240
_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_PICTURES_POLICY = f"{_POLICY}; img-src 'self' file:"
_FIGURES = frozenset({"figure", "table", "formula"})


def to_html(document: Document, *, keep_furniture: bool = False, images: Mapping[str, str] | None = None) -> str:
    """Each block's element has the block's id. Document text is escaped, and the page may load and run nothing.

    `images` has the paths of the figures' pictures by their ids, as `save_figures` gives them. Those it may load.
    """
    title = next((marked(block) for block in document.blocks if block.role == "title"), None)
    lines = [
        "<!DOCTYPE html>",
        start_tag("html", [("lang", document.language)]) + '<head><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f'<meta http-equiv="Content-Security-Policy" content="{_PICTURES_POLICY if images else _POLICY}">',
        f"<title>{escape(title or document.title or source_name(document), quote=False)}</title>",
        f"<style>\n{Path(__file__).with_suffix('.css').read_text(encoding='utf-8')}</style></head><body>",
        *_outline(document),
        "<main>",
        *_Body(document, images or {}).lines(keep_furniture),
        "</main></body></html>",
    ]
    return visible("\n".join(lines) + "\n")


def _to(block_id: str) -> tuple[str, str]:
    return "href", f"#{quote(block_id)}"


def _outline(document: Document) -> list[str]:
    lines, depth = [], 0
    for heading in document.headings:
        level = min(document.level(heading), depth + 1)
        opening = "<ol><li>" if level > depth else "</li></ol>" * (depth - level) + "</li><li>"
        struck = [layer for layer in style_layers(heading) if layer[0].tag == "del"]
        lines.append(f"{opening}{start_tag('a', [_to(heading.id)])}{_inline(heading, struck)}</a>")
        depth = level
    return ['<nav aria-label="Outline">', *lines, "</li></ol>" * depth + "</nav>"] if lines else []


def _inline(block: Block, layers: list[Layer], start: int = 0) -> str:
    return nest(block.text, start, len(block.text), layers, as_html_text, as_element)


def _anchors(document: Document) -> dict[str, Layer]:
    """For each block, its links to other blocks, and the terms that it defines."""
    anchors = defaultdict(list)
    for link in document.contents_links:
        anchors[link.entry].append(Mark(0, len(document.block(link.entry).text), "a", (_to(link.heading),)))
    for block in document.blocks:
        for mark in block.note_marks:
            anchors[block.id].append(Mark(mark.start, mark.end, "a", (_to(mark.footnote), ("role", "doc-noteref"))))
    for reference in document.references:
        if reference.targets:
            anchors[reference.block].append(Mark(reference.start, reference.end, "a", (_to(reference.targets[0]),)))
    # A tooltip cannot show struck text as struck.
    struck = {block.id for block in document.blocks if any(span.struck for span in block.spans)}
    for term in document.terms:
        for definition in term.definitions:
            anchors[definition.block].append(Mark(definition.start, definition.end, "dfn"))
        if term.definitions and term.uses:
            first = term.definitions[0]
            hint = () if first.block in struck else (("title", _hint(document.block(first.block), first.start)),)
            attributes = (_to(first.block), ("class", "term"), *hint)
            for use in term.uses:
                anchors[use.block].append(Mark(use.start, use.end, "a", attributes))
    return anchors


def _hint(block: Block, start: int) -> str:
    """The words of a definition, for a tooltip."""
    begin = block.text.rfind(" ", 0, max(start - _LONGEST_HINT // 2, 0)) + 1
    words = " ".join(block.text[begin : begin + 2 * _LONGEST_HINT].split())
    if len(words) > _LONGEST_HINT:
        words = words[:_LONGEST_HINT].rpartition(" ")[0] + "…"
    return "…" + words if begin else words


class _Body:
    def __init__(self, document: Document, images: Mapping[str, str]) -> None:
        self._document, self._anchors, self._images = document, _anchors(document), images
        self._positions = {block.id: position for position, block in enumerate(document.blocks)}
        self._title_levels = any(block.role == "title" for block in document.blocks)

    def lines(self, keep_furniture: bool) -> list[str]:
        """In reading order. A section or list item stays open for as long as the blocks lie under it."""
        document, lines = self._document, []
        # The id of each open block, or for a list that of its items' parent, and the tag that closes it.
        opened: list[tuple[str | None, str]] = []
        for block in document.blocks:
            if block.role in FURNITURE and not keep_furniture:
                continue
            if self._is_inside_figure(block):
                continue
            above = {None, *(ancestor.id for ancestor in document.ancestors(block))}
            is_item = block.role == "list_item"
            if block.role in FURNITURE:
                above.update(owner for owner, _ in opened)
            while opened and (opened[-1][0] not in above or (opened[-1][1] == "</ul>" and not is_item)):
                lines.append(opened.pop()[1])
            if is_item and (not opened or opened[-1][1] != "</ul>"):
                lines.append("<ul>")
                opened.append((block.parent, "</ul>"))
            lines += self._element(block)
            if is_item or block.role == "heading":
                opened.append((block.id, "</li>" if is_item else "</section>"))
        return lines + [closing for _, closing in reversed(opened)]

    def _is_inside_figure(self, block: Block) -> bool:
        return block.role == "caption" and self._document.block(block.caption_of or block.id).role in _FIGURES

    def _element(self, block: Block) -> list[str]:
        layers = self._layers(block)
        if block.role == "heading":
            tag = f"h{min(self._document.level(block) + self._title_levels, _DEEPEST_HEADING)}"
            opening = start_tag(tag, [("class", "run-in" if block.run_in else None)])
            return [_open("section", block), f"{opening}{_inline(block, without_bold(layers))}</{tag}>"]
        if block.role == "title":
            return [f"{_open('h1', block)}{_inline(block, without_bold(layers))}</h1>"]
        if block.role == "list_item":
            start = bullet_length(block.text)
            return [f"{_open('li', block, None if start else 'numbered')}<p>{_inline(block, layers, start)}</p>"]
        if block.role in _FIGURES:
            return self._figure(block, layers)
        if block.role == "code":
            code = nest(block.text, 0, len(block.text), layers, partial(escape, quote=False), as_element)
            return [f"{_open('pre', block)}<code>{code}</code></pre>"]
        if block.cells:
            return [_open("table", block, block.role), *table_rows(block, layers), "</table>"]
        tag = "aside" if block.role == "footnote" else "p"
        kind = (
            f"furniture {block.role}" if block.role in FURNITURE else None if block.role == "paragraph" else block.role
        )
        return [f"{_open(tag, block, kind)}{_inline(block, layers)}</{tag}>"]

    def _figure(self, block: Block, layers: list[Layer]) -> list[str]:
        if block.cells:
            content = ["<table>", *table_rows(block, layers), "</table>"]
        else:
            attributes = [("class", "labels" if block.role == "figure" else None), ("data-latex", usable_latex(block))]
            content = [f"{start_tag('p', attributes)}{_inline(block, layers)}</p>"] if block.text else []
        if path := self._images.get(block.id):
            content.insert(0, start_tag("img", [("src", picture_address(path)), ("alt", "Figure")]))
        captions = [caption for caption in self._document.captions(block) if caption.role == "caption"]
        written = [f"{_open('p', caption)}{_inline(caption, self._layers(caption))}</p>" for caption in captions]
        if written:
            # An element has one `figcaption`, first or last.
            is_above = self._positions[captions[0].id] < self._positions[block.id]
            caption = ["<figcaption>", *written, "</figcaption>"]
            content = caption + content if is_above else content + caption
        return [_open("figure", block, block.role), *content, "</figure>"]

    def _layers(self, block: Block) -> list[Layer]:
        return style_layers(block, self._anchors.get(block.id, ()))


def _open(tag: str, block: Block, kind: str | None = None) -> str:
    return start_tag(tag, [("id", block.id), ("class", kind), ("data-page", block.page), ("data-zone", block.zone)])
