"""Annotations: those that put text or marks on the page, those that strike text out, and links."""

import ctypes
import textwrap
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cache, partial

import pypdfium2
from pypdfium2 import raw

from rubricator.geometry import Rectangle
from rubricator.read.pdf.buttons import Button, is_button, stated_state
from rubricator.read.pdf.frame import box_around
from rubricator.read.pdf.graphics import SPECK
from rubricator.read.pdf.opening import file_of
from rubricator.read.pdfium import LOCK, Handle, address, read_string

_CONTENT = frozenset(
    {
        raw.FPDF_ANNOT_WIDGET,
        raw.FPDF_ANNOT_FREETEXT,
        raw.FPDF_ANNOT_SQUARE,
        raw.FPDF_ANNOT_STAMP,
        raw.FPDF_ANNOT_WATERMARK,
    }
)
# A reader's marks can cover or cross out text, but are no part of the layout.
_MARKS = frozenset(
    getattr(raw, f"FPDF_ANNOT_{kind}") for kind in "HIGHLIGHT STRIKEOUT INK LINE POLYLINE POLYGON CIRCLE REDACT".split()
)
_LEFT_UNDRAWN = frozenset(getattr(raw, f"FPDF_ANNOT_{kind}") for kind in "FREETEXT LINE POLYLINE POLYGON".split())
_UNSEEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_NOTE_SIZE = 10.0


@dataclass(slots=True)
class Annotations:
    """Boxes are unplaced. `overlay` is the address of the form that draws them, or 0."""

    links: list[tuple[str, Rectangle]] = field(default_factory=list)
    strikes: list[Rectangle] = field(default_factory=list)
    marks: list[Rectangle] = field(default_factory=list)
    buttons: list[Button] = field(default_factory=list)
    blots: list[Rectangle] = field(default_factory=list)  # all that are drawn and are no fields
    overlay: int = 0


def absorb_annotations(pdf: pypdfium2.PdfDocument, page: Handle, index: int) -> Annotations:
    """Field values and typed-on notes are text that a reader sees, so they are made a part of the page."""
    found, drawn = Annotations(), False
    for annotation in _annotations(page):
        kind = raw.FPDFAnnot_GetSubtype(annotation)
        drawn = drawn or ((kind in _CONTENT or kind in _MARKS) and not _is_speck(annotation))
        if kind == raw.FPDF_ANNOT_LINK and not raw.FPDFAnnot_GetFlags(annotation) & _UNSEEN:
            action = raw.FPDFLink_GetAction(raw.FPDFAnnot_GetLink(annotation))
            if raw.FPDFAction_GetType(action) == raw.PDFACTION_URI:
                target = read_string(raw.FPDFAction_GetURIPath, pdf, action, encoding="utf-8")
                found.links += [(target, box) for box in _marked_boxes(annotation)]
    if not drawn:
        return found
    buttons = _complete_appearances(pdf, page, index)
    file, drawn = file_of(pdf), False
    # pdfium draws an annotation whatever the state of its layer.
    layered = sum(raw.FPDFAnnot_HasKey(annotation, b"OC") for annotation in _annotations(page))
    switched_off = file.switched_off_annotations(index) if file and layered else set()
    for annotation in _annotations(page):
        kind = raw.FPDFAnnot_GetSubtype(annotation)
        shown = (kind in _CONTENT or kind in _MARKS) and not raw.FPDFAnnot_GetFlags(annotation) & _UNSEEN
        shown = shown and not (switched_off and raw.FPDFPage_GetAnnotIndex(page, annotation) in switched_off)
        # Of the flags that keep an annotation off the screen, flattening heeds only this one.
        raw.FPDFAnnot_SetFlags(annotation, 0 if shown else raw.FPDF_ANNOT_FLAG_HIDDEN)
        drawn |= shown
        if shown and kind != raw.FPDF_ANNOT_WIDGET:
            found.blots.append(_box(annotation))
        elif shown and (place := raw.FPDFPage_GetAnnotIndex(page, annotation)) in buttons:
            found.buttons.append(Button(_box(annotation), buttons[place]))
        if shown and kind in _MARKS:
            found.marks.append(_box(annotation))
        if shown and kind == raw.FPDF_ANNOT_STRIKEOUT:
            found.strikes += _marked_boxes(annotation)
    found.overlay = _overlay(pdf, page, index) if drawn else 0
    return found


def _annotations(page: Handle) -> Iterator[Handle]:
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        if annotation := raw.FPDFPage_GetAnnot(page, index):
            try:
                yield annotation
            finally:
                raw.FPDFPage_CloseAnnot(annotation)


def _is_speck(annotation: Handle) -> bool:
    box = raw.FS_RECTF()
    raw.FPDFAnnot_GetRect(annotation, box)
    is_small = max(abs(box.right - box.left), abs(box.top - box.bottom)) <= SPECK
    return is_small and not raw.FPDFAnnot_CountAttachmentPoints(annotation)


def _box(annotation: Handle) -> Rectangle:
    box = raw.FS_RECTF()
    raw.FPDFAnnot_GetRect(annotation, box)
    return box_around((box.left, box.right), (box.bottom, box.top))


def _marked_boxes(annotation: Handle) -> list[Rectangle]:
    """One for each line of the marked text."""
    corners, boxes = raw.FS_QUADPOINTSF(), []
    for index in range(raw.FPDFAnnot_CountAttachmentPoints(annotation)):
        if raw.FPDFAnnot_GetAttachmentPoints(annotation, index, corners):
            boxes.append(box_around(*([getattr(corners, axis + corner) for corner in "1234"] for axis in "xy")))
    return boxes or [_box(annotation)]


def _complete_appearances(pdf: pypdfium2.PdfDocument, page: Handle, index: int) -> dict[int, bool]:
    """A file may leave it to the viewer to draw a value or a mark. pdfium does so when it readies a form for filling.

    It would cut a note down to one line of Latin letters, and draws no lines or polygons. So those are set here first.
    Returns whether each check box and radio button is on, by its index.
    """
    file = file_of(pdf)
    missing = cache(lambda: file.missing_drawings(index) if file else {})
    states = {}  # as the file has them, since pdfium switches off a button that states none
    for annotation in _annotations(page):
        kind = raw.FPDFAnnot_GetSubtype(annotation)
        if kind == raw.FPDF_ANNOT_WIDGET:
            states[raw.FPDFPage_GetAnnotIndex(page, annotation)] = stated_state(annotation)
        if kind in _LEFT_UNDRAWN and not raw.FPDFAnnot_HasKey(annotation, b"AP"):
            drawing = missing().get(raw.FPDFPage_GetAnnotIndex(page, annotation), "")
            if kind == raw.FPDF_ANNOT_FREETEXT:
                note = read_string(raw.FPDFAnnot_GetStringValue, annotation, b"Contents")
                box = _box(annotation)
                drawing += typeset(note, (box.left, -box.bottom, box.right, -box.top))
            wide = ctypes.cast(ctypes.create_string_buffer(f"{drawing}\0".encode("utf-16-le")), raw.FPDF_WIDESTRING)
            raw.FPDFAnnot_SetAP(annotation, raw.FPDF_ANNOT_APPEARANCEMODE_NORMAL, wide)
    with ExitStack() as cleanup:
        # Setting a filler up reads every field of the file, so an open file keeps its own.
        filler = file.form_filler(partial(_new_filler, pdf)) if file else _new_filler(pdf, cleanup)
        raw.FORM_OnAfterLoadPage(page, filler)
        buttons = [raw.FPDFPage_GetAnnotIndex(page, one) for one in _annotations(page) if is_button(filler, one)]
        raw.FORM_OnBeforeClosePage(page, filler)
    chosen = cache(lambda: file.chosen_buttons(index) if file else set())
    return {place: place in chosen() if (state := states.get(place)) is None else state for place in buttons}


def _new_filler(pdf: pypdfium2.PdfDocument, cleanup: ExitStack) -> Handle:
    callbacks = raw.FPDF_FORMFILLINFO(version=2)  # none, so no script runs
    filler = raw.FPDFDOC_InitFormFillEnvironment(pdf, callbacks)
    cleanup.callback(_close_filler, filler, callbacks)
    return filler


def _close_filler(filler: Handle, callbacks: object) -> None:
    """The `callbacks` must live until now."""
    with LOCK:
        raw.FPDFDOC_ExitFormFillEnvironment(filler)


def typeset(text: str, box: Sequence[float]) -> str:
    """Drawing operators for a note. Letters that the default font lacks are still stated as the actual text."""
    left, bottom, right, top = box
    size = min(_NOTE_SIZE, ((right - left) * (top - bottom) / (len(text) + 1)) ** 0.5)
    width = int((right - left) / max(0.55 * size, 0.1)) + 1
    lines = [line for paragraph in text.splitlines() for line in textwrap.wrap(paragraph, width)]
    size = min(size, (top - bottom) / (1.2 * len(lines) + 0.1))
    coded = ((line.encode("utf-16-be").hex(), line.encode("ascii", "replace").hex()) for line in lines)
    drawn = (f"/Span <</ActualText <feff{actual}>>> BDC <{shown}> ' EMC" for actual, shown in coded)
    return f"BT /Helv {size:.2f} Tf {1.2 * size:.2f} TL {left:.2f} {top + 0.2 * size:.2f} Td {' '.join(drawn)} ET"


def _overlay(pdf: pypdfium2.PdfDocument, page: Handle, index: int) -> int:
    """Flattening adds one form to the page, but drops the size and the fonts that the page inherits.

    So the size is stated first, and the form is moved over to the page as it was loaded.
    """
    box = raw.FS_RECTF()
    raw.FPDF_GetPageBoundingBox(page, box)
    for state in (raw.FPDFPage_SetMediaBox, raw.FPDFPage_SetCropBox, raw.FPDFPage_SetArtBox):
        state(page, box.left, box.bottom, box.right, box.top)
    if raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY) != raw.FLATTEN_SUCCESS:
        return 0
    flattened = raw.FPDF_LoadPage(pdf, index)
    form = raw.FPDFPage_GetObject(flattened, raw.FPDFPage_CountObjects(flattened) - 1)
    is_moved = raw.FPDFPageObj_GetType(form) == raw.FPDF_PAGEOBJ_FORM and raw.FPDFPage_RemoveObject(flattened, form)
    if is_moved:
        raw.FPDFPage_InsertObject(page, form)
    raw.FPDF_ClosePage(flattened)
    return address(form) if is_moved else 0
