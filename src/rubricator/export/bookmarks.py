"""A PDF's outline: the heading tree, merged with the file's own bookmarks for all that was not parsed."""

import codecs
import re
import unicodedata
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

import pikepdf
from msgspec.structs import replace
from pikepdf import Dictionary, Name, String

from rubricator.document import Block, Document
from rubricator.export.outline_items import Item, own_items
from rubricator.export.page_space import page_space
from rubricator.export.wording import blanked, marked

_MARGIN = 4.0
_WORD = re.compile(r"\w+")


def set_bookmarks(pdf: pikepdf.Pdf, pages: dict[int, pikepdf.Page], document: Document) -> None:
    """With no headings, the file's own outline stays untouched."""
    headings = _heading_items(pages, document)
    if not headings:
        return
    own = own_items(pdf, pages, document)
    twins = _twins(own, headings)
    kept = _kept(own, twins, document)
    _write(pdf, _nested(_in_order(own, kept, twins, headings), kept, twins))


def _heading_items(pages: dict[int, pikepdf.Page], document: Document) -> list[Item]:
    shown = {page.number: page for page in document.pages}
    holders: dict[str | None, Item | None] = {None: None}
    items = []
    for block in document.blocks:
        holders[block.id] = holders[block.parent]
        if block.role == "heading" and block.page in shown and (title := _visible_title(block)):
            page, (left, top, _, _) = pages[block.page], block.regions[0].box
            x, y = page_space(shown[block.page], page).transform((max(left - _MARGIN, 0), max(top - _MARGIN, 0)))
            encoded = String(codecs.BOM_UTF16_BE + title.encode("utf-16-be"))
            entry = Dictionary(Title=encoded, Dest=[page.obj, Name.XYZ, round(x, 2), round(y, 2), None])
            items.append(Item(entry, title, holders[block.parent], block.page, top))
            holders[block.id] = items[-1]
    return items


def _visible_title(heading: Block) -> str:
    text = blanked(heading.text, [(span.start, span.end) for span in heading.spans if span.hidden])
    return " ".join(marked(replace(heading, text=text)).split())


def _twins(own: list[Item], headings: list[Item]) -> dict[Item, Item]:
    """For the file's bookmarks, the heading on the same page that says the same, or that with a number in front."""
    free: dict[int | None, dict[Item, str]] = defaultdict(dict)
    for heading in headings:
        free[heading.page][heading] = _words(heading.title)
    twins = {}
    for item in own:
        title, on_page = _words(item.title), free[item.page]
        alike = {heading: words for heading, words in on_page.items() if title in words or words in title}
        if alike and title.strip():
            twins[item] = min(alike, key=lambda heading: abs(len(alike[heading]) - len(title)))
            del on_page[twins[item]]
    return twins


def _words(title: str) -> str:
    """With a space on both sides of each, so that "Article I" is not found in "Article II"."""
    return f" {' '.join(_WORD.findall(unicodedata.normalize('NFKC', title).casefold()))} "


def _kept(own: list[Item], twins: dict[Item, Item], document: Document) -> set[Item]:
    """The bookmarks that lead to what the document does not hold, and those above them, unless a heading stands in."""
    with_text = {region.page for block in document.blocks if block.text for region in block.regions}
    parsed = {page.number for page in document.pages if not page.partial and not page.problem} & with_text
    needed: set[Item | None] = set()
    for item in reversed(own):
        leads_elsewhere = item.page not in parsed if item.page else item.is_action
        if item in needed or (leads_elsewhere and item not in twins):
            needed |= {item, item.parent}
    return {item for item in own if item in needed and item not in twins}


def _in_order(own: list[Item], kept: set[Item], twins: dict[Item, Item], headings: list[Item]) -> list[Item]:
    """Both keep their order. A bookmark with no page stays in front of the one that followed it."""
    positions = {heading: position for position, heading in enumerate(headings)}
    places = [(heading.page, heading.top) for heading in headings]
    headings_before, count = {}, len(headings)
    for item in reversed(own):
        if item in twins:
            count = positions[twins[item]]
        elif item.page:
            count = bisect_left(places, (item.page, item.top))
        headings_before[item] = count
    merged: list[Item] = []
    done = 0
    for item in own:
        if item in twins or item in kept:
            end = max(done, headings_before[item] + (item in twins))
            merged += headings[done:end] + [item] * (item in kept)
            done = end
    return merged + headings[done:]


def _nested(merged: list[Item], kept: set[Item], twins: dict[Item, Item]) -> Iterator[tuple[Item, Item | None]]:
    """Each item with its parent: the innermost of those still open that it belongs under."""
    replaced = {heading: item for item, heading in twins.items()}
    next_kept: dict[Item, Item | None] = {}
    following = None
    for item in reversed(merged):
        next_kept[item] = following = item if item in kept else following
    opened: list[Item] = []
    for item in merged:
        # A heading must not close the chapter to which the next of the file's bookmarks belongs.
        above = {twins.get(outer, outer) for outer in _ancestors(next_kept[item])}
        if item not in kept:
            above |= {*_ancestors(item), *_ancestors(replaced.get(item))}
        while opened and opened[-1] not in above:
            opened.pop()
        yield item, opened[-1] if opened else None
        opened.append(item)


def _ancestors(item: Item | None) -> Iterator[Item]:
    while item and (item := item.parent):
        yield item


def _write(pdf: pikepdf.Pdf, nested: Iterator[tuple[Item, Item | None]]) -> None:
    """Only the top level starts out visible."""
    entries: dict[Item | None, pikepdf.Object] = {None: pdf.make_indirect(Dictionary(Type=Name.Outlines))}
    children = defaultdict(list)
    for item, parent in nested:
        entries[item] = pdf.make_indirect(item.entry)
        entries[item].Parent = entries[parent]
        children[parent].append(entries[item])
    for parent, inside in children.items():
        entries[parent].First, entries[parent].Last = inside[0], inside[-1]
        entries[parent].Count = len(inside) if parent is None else -len(inside)
        for before, after in pairwise(inside):
            before.Next, after.Prev = after, before
    pdf.Root.Outlines = entries[None]
