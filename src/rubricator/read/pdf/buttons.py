"""The form fields that are check boxes or radio buttons, and their values."""

from typing import NamedTuple

from pypdfium2 import raw

from rubricator.geometry import Rectangle
from rubricator.read.pdfium import Handle, read_string

_OFF = ("", "Off")


class Button(NamedTuple):
    box: Rectangle  # unplaced
    is_checked: bool


def is_button(filler: Handle, annotation: Handle) -> bool:
    kind = raw.FPDFAnnot_GetFormFieldType(filler, annotation)
    return kind in (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)


def stated_state(button: Handle) -> bool | None:
    """Whether it is on. None if it states nothing, or says "off" against its own value."""
    state, value = (read_string(raw.FPDFAnnot_GetStringValue, button, key) for key in (b"AS", b"V"))
    if state not in _OFF:
        return True
    return False if state and value in _OFF else None
