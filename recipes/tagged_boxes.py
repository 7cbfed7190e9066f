"""The boxes that a tagged PDF's own tags give its paragraphs, headings, list items and tables."""

import re
from collections import defaultdict
from contextlib import closing

import pypdfium2
from pypdfium2 import raw

from rubricator.document.boxes import enclosing
from rubricator.geometry import Rectangle
from rubricator.read.limits import MOST_OBJECTS
from rubricator.read.pdf.binding import Function
from rubricator.read.pdf.characters import read_characters
from rubricator.read.pdf.frame import Frame
from rubricator.read.pdf.objects import list_objects
from rubricator.read.pdf.runs import finish_runs
from rubricator.read.pdf.words import cut_words
from rubricator.read.pdfium import address, read_string

_KINDS = {"P": "paragraph", "LI": "list_item", "Note": "footnote", "Caption": "caption"}
_MARK = Function("FPDFPageObj_GetMarkedContentID")
_WHOLES = {"Table": "table", "TOC": "contents_entry", "Figure": "figure"}


def tagged_boxes(page: pypdfium2.PdfPage) -> list[tuple[str, list[float]]]:
    owners: dict[int, tuple[int, str]] = {}
    tree = raw.FPDF_StructTree_GetForPage(page)
    for index in range(raw.FPDF_StructTree_CountChildren(tree)):
        _collect(raw.FPDF_StructTree_GetChildAtIndex(tree, index), None, owners)
    raw.FPDF_StructTree_Close(tree)
    with closing(page.get_textpage()) as text:
        left, bottom, right, top = page.get_bbox()
        visible, turns = Rectangle(left, -top, right, -bottom), page.get_rotation() // 90
        characters = read_characters(address(text.raw), list_objects(address(page.raw), MOST_OBJECTS), visible, turns)
        characters.frame = Frame(visible, turns)
        finish_runs(characters.runs, characters.frame)
        words = cut_words(characters)
    held = defaultdict(list)
    for word in words:
        if (mark := _MARK.number(characters.run_at(word.start).drawn.handle)) in owners:
            held[owners[mark]].append(word.box())
    return [(kind, list(enclosing(boxes))) for (_, kind), boxes in held.items()]


def _collect(element, owner: tuple[int, str] | None, owners: dict[int, tuple[int, str]]) -> None:
    if not element:
        return
    tag, outer = read_string(raw.FPDF_StructElement_GetType, element), owner[1] if owner else None
    kind = "heading" if re.fullmatch(r"H\d?|Title", tag) else _KINDS.get(tag) or _WHOLES.get(tag)
    if kind and outer not in _WHOLES.values() and (outer, tag) != ("list_item", "P"):
        owner = address(element), kind
    for index in range(raw.FPDF_StructElement_CountChildren(element)):
        if owner and (mark := raw.FPDF_StructElement_GetChildMarkedContentID(element, index)) >= 0:
            owners[mark] = owner
        _collect(raw.FPDF_StructElement_GetChildAtIndex(element, index), owner, owners)
