"""The boxes that a tagged PDF's own tags give its paragraphs, headings, list items and tables."""

import re
from collections import defaultdict

import pypdfium2
from pypdfium2 import raw

from rubricator.document.boxes import enclosing
from rubricator.read.pdf.binding import Function
from rubricator.read.pdf.characters import read_characters
from rubricator.read.pdf.loading import LoadedPage
from rubricator.read.pdf.words import cut_words
from rubricator.read.pdfium import address, read_string

_KINDS = {"P": "paragraph", "LI": "list_item", "Note": "footnote", "Caption": "caption"}
_WHOLES = {"Table": "table", "TOC": "contents_entry", "Figure": "figure"}
_MARK = Function("FPDFPageObj_GetMarkedContentID")


def tagged_boxes(pdf: pypdfium2.PdfDocument, number: int) -> list[tuple[str, list[float]]]:
    owners: dict[int, tuple[int, str]] = {}
    held = defaultdict(list)
    with LoadedPage(pdf, number) as page:
        if page.shown.problem:
            return []
        tree = raw.FPDF_StructTree_GetForPage(page.handle)
        for index in range(raw.FPDF_StructTree_CountChildren(tree)):
            _collect(raw.FPDF_StructTree_GetChildAtIndex(tree, index), None, owners)
        raw.FPDF_StructTree_Close(tree)
        characters = read_characters(page.load_text(), page.objects(), page.visible, page.rotation)
        for word in cut_words(characters) if characters.frame.turns == page.rotation else ():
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
