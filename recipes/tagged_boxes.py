"""The boxes that a tagged PDF's own tags give its paragraphs, headings, list items and tables."""

import re
from collections import defaultdict
from contextlib import closing

import numpy as np
import pypdfium2
from pypdfium2 import raw

from rubricator.document.boxes import enclosing
from rubricator.read.pdf.characters import read_characters
from rubricator.read.pdf.frame import Frames
from rubricator.read.pdf.text_pages import TextPages
from rubricator.read.pdf.words import cut_words
from rubricator.read.pdfium import address, each, read_string

_KINDS = {"P": "paragraph", "LI": "list_item", "Note": "footnote", "Caption": "caption"}
_WHOLES = {"Table": "table", "TOC": "contents_entry", "Figure": "figure"}


def tagged_boxes(page: pypdfium2.PdfPage) -> list[tuple[str, list[float]]]:
    owners: dict[int, tuple[int, str]] = {}
    tree = raw.FPDF_StructTree_GetForPage(page)
    for index in range(raw.FPDF_StructTree_CountChildren(tree)):
        _collect(raw.FPDF_StructTree_GetChildAtIndex(tree, index), None, owners)
    raw.FPDF_StructTree_Close(tree)
    with closing(page.get_textpage()) as text:
        bounds, turns = np.array([page.get_bbox()]), np.array([page.get_rotation() // 90])
        if not (characters := read_characters(TextPages([text.raw]), bounds, turns)):
            return []
        characters.frames = Frames(bounds, turns)
        words = cut_words(characters)
    marks = each("FPDFPageObj_GetMarkedContentID", characters.drawn)[characters.run[words["start"]]]
    held = defaultdict(list)
    for mark, box in zip(marks.tolist(), words["box"].tolist(), strict=True):
        if mark in owners:
            held[owners[mark]].append(box)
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
