"""Everything that is drawn on some pages, with their forms opened up."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np
from pypdfium2 import raw

from rubricator.arrays import Array
from rubricator.read.limits import MOST_OBJECTS, within
from rubricator.read.page import MOST_PIXELS
from rubricator.read.pdfium import bounded, children, each, each_into, handles


class Objects(NamedTuple):
    """Page after page, in painting order. Text objects have no box.

    `form` and `holder` are the addresses of the outermost and the innermost form that holds each object, or 0.
    """

    addresses: Array
    drawn: Array
    types: Array
    boxes: Array
    holder: Array
    form: Array
    page: Array

    @property
    def is_text(self) -> Array:
        found: Array = self.types == raw.FPDF_PAGEOBJ_TEXT
        return found

    @property
    def pixel_counts(self) -> Array:
        """For each image."""
        images = self.drawn[self.types == raw.FPDF_PAGEOBJ_IMAGE]
        counts: Array = each_into("FPDFImageObj_GetImagePixelSize", images, dtype="u4", width=2).prod(1, dtype=float)
        return counts

    @property
    def is_vast(self) -> bool:
        return bool((self.pixel_counts > MOST_PIXELS).any())

    def on_page(self, index: int) -> "Objects":
        own = slice(*self.page.searchsorted([index, index + 1]).tolist())
        return Objects(*(field[own] for field in self))

    def depths_of(self, addresses: Array) -> Array:
        """The place of each in the painting order."""
        order = self.addresses.argsort()
        depths: Array = order.take(self.addresses[order].searchsorted(addresses), mode="clip")
        return depths


def list_objects(pages: Array) -> Objects:
    page, outermost = children("FPDFPage_GetObject", pages, _counted("FPDFPage_CountObjects", pages, 0))
    origin, addresses, drawn, types, boxes, holder = _opened(outermost, len(outermost))
    return Objects(addresses, drawn, types, boxes, holder, outermost[origin] * (holder > 0), page[origin])


def _counted(name: str, owners: Array, so_far: int) -> Array:
    counts = np.maximum(each(name, owners), 0)
    within(MOST_OBJECTS, so_far + int(counts.sum()))
    return counts


def _opened(addresses: Array, so_far: int) -> list[Array]:
    """With each form's objects in its place: which of `addresses` each comes from, then the fields up to `holder`."""
    drawn = handles(addresses)
    types, boxes = each("FPDFPageObj_GetType", drawn), np.zeros((len(addresses), 4), np.float32)
    is_form = types == raw.FPDF_PAGEOBJ_FORM
    is_graphic = ~is_form & (types != raw.FPDF_PAGEOBJ_TEXT)
    boxes[is_graphic] = each_into("FPDFPageObj_GetBounds", drawn[is_graphic], dtype="f4", width=4)
    here = [np.arange(len(addresses)), addresses, drawn, types, boxes, np.zeros_like(addresses)]
    if not len(forms := np.flatnonzero(is_form)):
        return here

    counts = _counted("FPDFFormObj_CountObjects", drawn[forms], so_far)
    form, held = children("FPDFFormObj_GetObject", drawn[forms], counts)
    origin, *inner = _opened(held, so_far + len(held))
    form, (_, _, types, boxes, holder) = form[origin], inner
    holder[holder == 0] = addresses[forms[form[holder == 0]]]
    is_graphic = types != raw.FPDF_PAGEOBJ_TEXT
    matrices = each_into("FPDFPageObj_GetMatrix", drawn[forms], dtype="f4", width=6, as_struct=True)
    boxes[is_graphic] = _transformed(boxes[is_graphic], matrices[form[is_graphic]])
    fields = [np.concatenate([own[~is_form], theirs]) for own, theirs in zip(here, [forms[form], *inner], strict=True)]
    order = fields[0].argsort(kind="stable")
    return [field.take(order, axis=0) for field in fields]


def _transformed(boxes: Array, matrices: Array) -> Array:
    (a, b, c, d, e, f), x, y = matrices.T, boxes.T[[0, 0, 2, 2]], boxes.T[[1, 3, 1, 3]]
    corners = np.stack([x * a + y * c + e, x * b + y * d + f])
    return bounded(np.vstack([corners.min(axis=1), corners.max(axis=1)]).T)


@contextmanager
def left_out(addresses: Array) -> Iterator[None]:
    """Meanwhile these objects are neither drawn nor read."""
    chosen = handles(addresses)
    each("FPDFPageObj_SetIsActive", chosen, np.zeros(len(chosen), int))
    try:
        yield
    finally:
        each("FPDFPageObj_SetIsActive", chosen, np.ones(len(chosen), int))
