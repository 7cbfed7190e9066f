"""Annotations: those that put text or boxes on the page, and links."""

import numpy as np
import pypdfium2
from pypdfium2 import raw

from rubricator.arrays import Array
from rubricator.read.pdfium import Handle, read_string

_DRAWN_ON_PAGE = frozenset(
    {raw.FPDF_ANNOT_WIDGET, raw.FPDF_ANNOT_FREETEXT, raw.FPDF_ANNOT_SQUARE, raw.FPDF_ANNOT_STAMP}
)


def read_annotations(pdf: pypdfium2.PdfDocument, page: Handle) -> tuple[bool, list[tuple[str, Array]]]:
    """Whether any annotation belongs with the page's content, and each web link with its box."""
    drawn, links = False, []
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        kind = raw.FPDFAnnot_GetSubtype(annotation)
        drawn |= kind in _DRAWN_ON_PAGE
        if kind == raw.FPDF_ANNOT_LINK:
            action, box = raw.FPDFLink_GetAction(raw.FPDFAnnot_GetLink(annotation)), raw.FS_RECTF()
            if raw.FPDFAction_GetType(action) == raw.PDFACTION_URI and raw.FPDFAnnot_GetRect(annotation, box):
                target = read_string(raw.FPDFAction_GetURIPath, pdf, action, encoding="utf-8")
                (left, right), (bottom, top) = sorted((box.left, box.right)), sorted((box.bottom, box.top))
                links.append((target, np.array([[left, bottom, right, top]])))
        raw.FPDFPage_CloseAnnot(annotation)
    return drawn, links
