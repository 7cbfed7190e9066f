"""What a PDF says of its own structure: its bookmarks. Its heading tags are read with each page."""

import pypdfium2
from pypdfium2 import raw

from rubricator.read.page import Bookmark
from rubricator.read.pdfium import LOCK, address, read_string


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
