"""A PDF page, opened, with its annotations drawn into it."""

from contextlib import ExitStack

import pypdfium2
from msgspec.structs import replace
from pypdfium2 import raw

from rubricator.document import Page
from rubricator.read.limits import MOST_ANNOTATIONS, MOST_CHARACTERS, MOST_OBJECTS, within
from rubricator.read.pdf.annotations import Annotations, absorb_annotations
from rubricator.read.pdfium import Handle

_LONGEST_SIDE = 1e6


class LoadedPage:
    """Loading changes our copy of the file in memory, so each page is to be loaded once. Hold `LOCK` until `close`.

    If `shown` has a problem, the page cannot be read.
    """

    def __init__(self, pdf: pypdfium2.PdfDocument, number: int, cleanup: ExitStack) -> None:
        self.handle: Handle = raw.FPDF_LoadPage(pdf, number - 1)
        self.text: Handle = None
        cleanup.callback(self.close)
        self.annotations, box = Annotations(), raw.FS_RECTF()
        width, height = raw.FPDF_GetPageWidthF(self.handle), raw.FPDF_GetPageHeightF(self.handle)
        self.shown = Page(number, round(width, 2), round(height, 2))
        if not (1 <= width <= _LONGEST_SIDE and 1 <= height <= _LONGEST_SIDE):
            self.shown = Page(number, 0.0, 0.0, "damaged")
            return
        if raw.FPDFPage_GetAnnotCount(self.handle) > MOST_ANNOTATIONS or (
            raw.FPDFPage_CountObjects(self.handle) > MOST_OBJECTS
        ):
            self.refuse()
            return
        self.annotations = absorb_annotations(pdf, self.handle, number - 1)
        raw.FPDF_GetPageBoundingBox(self.handle, box)
        self.bounds, self.rotation = (box.left, box.bottom, box.right, box.top), raw.FPDFPage_GetRotation(self.handle)

    def load_text(self) -> None:
        if self.text:
            raw.FPDFText_ClosePage(self.text)
        self.text = raw.FPDFText_LoadPage(self.handle)
        within(MOST_CHARACTERS, raw.FPDFText_CountChars(self.text))

    def refuse(self) -> None:
        self.shown = replace(self.shown, problem="too_large")

    def close(self) -> None:
        if self.text:
            raw.FPDFText_ClosePage(self.text)
        if self.handle:
            raw.FPDF_ClosePage(self.handle)
        self.text = self.handle = None
