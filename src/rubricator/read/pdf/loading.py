"""A PDF page, opened, with its annotations drawn into it."""

from typing import Self

import pypdfium2
from msgspec.structs import replace
from pypdfium2 import raw

from rubricator.document import Page
from rubricator.geometry import Rectangle
from rubricator.read.limits import MOST_ANNOTATIONS, MOST_CHARACTERS, MOST_OBJECTS, within
from rubricator.read.pdf.annotations import Annotations, absorb_annotations
from rubricator.read.pdf.objects import PageObject, list_objects
from rubricator.read.pdf.opening import file_of
from rubricator.read.pdfium import Handle, address

_LONGEST_SIDE = 1e6


class LoadedPage:
    """Loading changes our copy of the file in memory, so each page is to be loaded once. Hold `LOCK` while it is open.

    If `shown` has a problem, the page cannot be read. `visible` is the unplaced box of what it shows.
    """

    def __init__(self, pdf: pypdfium2.PdfDocument, number: int) -> None:
        self.pdf, self.file, self.index = pdf, file_of(pdf), number - 1
        self.annotations, self.rotation, self._turns = Annotations(), 0, 0
        self._text: Handle = None

    def __enter__(self) -> Self:
        self.handle: Handle = raw.FPDF_LoadPage(self.pdf, self.index)
        self.address = address(self.handle)
        try:
            self._prepare()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        raw.FPDFText_ClosePage(self._text)
        raw.FPDF_ClosePage(self.handle)

    def _prepare(self) -> None:
        width, height = raw.FPDF_GetPageWidthF(self.handle), raw.FPDF_GetPageHeightF(self.handle)
        if not (1 <= width <= _LONGEST_SIDE and 1 <= height <= _LONGEST_SIDE):
            self.shown = Page(self.index + 1, 0.0, 0.0, "damaged")
            return
        self.shown = Page(self.index + 1, round(width, 2), round(height, 2))
        annotations, box = raw.FPDFPage_GetAnnotCount(self.handle), raw.FS_RECTF()
        if annotations > MOST_ANNOTATIONS or raw.FPDFPage_CountObjects(self.handle) > MOST_OBJECTS:
            self.refuse()
            return
        if annotations:
            self.annotations = absorb_annotations(self.pdf, self.handle, self.index)
        raw.FPDF_GetPageBoundingBox(self.handle, box)
        self.visible = Rectangle(box.left, -box.top, box.right, -box.bottom)
        self.rotation = self._turns = raw.FPDFPage_GetRotation(self.handle)

    def objects(self) -> list[PageObject]:
        return list_objects(self.address, MOST_OBJECTS)

    def load_text(self) -> int:
        """The handle of pdfium's text page, which is valid until the next call."""
        earlier, self._text = self._text, None
        raw.FPDFText_ClosePage(earlier)
        self._text = raw.FPDFText_LoadPage(self.handle)
        within(MOST_CHARACTERS, raw.FPDFText_CountChars(self._text))
        return address(self._text)

    def turn_to(self, turns: int) -> None:
        """Show the page after so many clockwise quarter turns."""
        if turns != self._turns:
            raw.FPDFPage_SetRotation(self.handle, turns)
            self._turns = turns

    def refuse(self) -> None:
        self.shown = replace(self.shown, problem="too_large")
