"""What a PDF says of its own structure: bookmarks and heading tags."""

import numpy as np
import pypdfium2
from pypdfium2 import raw

from rubricator.arrays import Array
from rubricator.read.page import Bookmark
from rubricator.read.pdfium import LOCK, address, children, each, handles, read_string, rows_of

# Only headings, and the containers that may hold some, are looked into.
_TAG_LEVELS = {f"H{n}": n for n in range(1, 7)} | dict.fromkeys("Document Part Art Sect Div NonStruct".split(), 0)
_DEEPEST, _LONGEST_TAG = 33, 10


def read_bookmarks(pdf: pypdfium2.PdfDocument) -> list[Bookmark]:
    bookmarks, seen = [], set()
    with LOCK:
        pending = [(raw.FPDFBookmark_GetFirstChild(pdf, None), 1)]
        while pending:
            entry, level = pending.pop()
            if not entry or address(entry) in seen:
                continue
            seen.add(address(entry))
            pending.append((raw.FPDFBookmark_GetNextSibling(pdf, entry), level))
            pending.append((raw.FPDFBookmark_GetFirstChild(pdf, entry), level + 1))
            target = raw.FPDFBookmark_GetDest(pdf, entry)
            # An action may lead to a page of another file.
            action = raw.FPDFBookmark_GetAction(entry)
            is_local = not action or raw.FPDFAction_GetType(action) == raw.PDFACTION_GOTO
            if target and is_local and (index := raw.FPDFDest_GetDestPageIndex(pdf, target)) >= 0:
                bookmarks.append(Bookmark(read_string(raw.FPDFBookmark_GetTitle, entry), index + 1, level))
    return bookmarks


def tagged_levels(pages: Array, text_objects: Array, page: Array) -> Array:
    """The heading level that the tags give each text object, which is on the given one of the `pages`, or 0."""
    trees = each("FPDF_StructTree_GetForPage", pages, pointers=True)
    if not trees.any():
        return np.zeros(len(text_objects), np.int8)
    levels = _heading_marks(trees := handles(trees))
    each("FPDF_StructTree_Close", trees)
    if not levels:
        return np.zeros(len(text_objects), np.int8)
    marks = zip(page.tolist(), each("FPDFPageObj_GetMarkedContentID", text_objects).tolist(), strict=True)
    return np.array([levels.get(mark, 0) for mark in marks], np.int8)


def _heading_marks(trees: Array) -> dict[tuple[int, int], int]:
    """By page and marked content. The trees are walked together, a generation at a time."""
    levels: dict[tuple[int, int], int] = {}
    page, found = children("FPDF_StructTree_GetChildAtIndex", trees, each("FPDF_StructTree_CountChildren", trees))
    level = np.zeros(len(found), int)
    for _ in range(_DEEPEST):
        # Children on other pages come back null, and there can be thousands of them.
        page, level, elements = page[found > 0], level[found > 0], handles(found[found > 0])
        if not len(elements):
            break
        tags = np.zeros((len(elements), _LONGEST_TAG), "<u2")
        each("FPDF_StructElement_GetType", elements, rows_of(tags), np.full(len(tags), 2 * _LONGEST_TAG))
        names = tags.astype("<u4").view(f"<U{_LONGEST_TAG}")[:, 0].tolist()
        level = np.where(level > 0, level, [_TAG_LEVELS.get(name, -1) for name in names])
        counts = each("FPDF_StructElement_CountChildren", elements) * (level >= 0)
        owner, marks = children("FPDF_StructElement_GetChildMarkedContentID", elements, counts * (level > 0), False)
        owner, marks = owner[marks >= 0], marks[marks >= 0]
        levels.update(zip(zip(page[owner].tolist(), marks.tolist(), strict=True), level[owner].tolist(), strict=True))
        owner, found = children("FPDF_StructElement_GetChildAtIndex", elements, counts)
        page, level = page[owner], level[owner]
    return levels
