"""A loaded page in pixels, whole or with only some of its objects."""

from collections.abc import Iterable
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from pypdfium2 import raw

from rubricator.geometry import Rectangle
from rubricator.read.pdf.objects import PageObject, left_out, text_objects
from rubricator.read.pdf.substitutes import settle_substitutes
from rubricator.read.pdfium import Handle

_SHOWS_THROUGH = 35  # levels of grey

Pixels = NDArray[np.uint8]
Flags = NDArray[np.bool_]
Item = TypeVar("Item", bound=np.generic)


def draw_grey(
    page: Handle, scale: float, box: Rectangle | None = None, turns: int = 0, flags: int = raw.FPDF_ANNOT
) -> Pixels:
    """In 8-bit grey, at `scale` pixels a point: the page after some clockwise quarter turns, or a box on that."""
    width, height = _size(page, scale)[:: -1 if turns % 2 else 1]
    left, top, right, bottom = (0, 0, width, height) if box is None else (round(edge * scale) for edge in box.box())
    pixels = np.full((bottom - top, right - left), 255, np.uint8)
    bitmap = raw.FPDFBitmap_CreateEx(right - left, bottom - top, raw.FPDFBitmap_Gray, pixels.ctypes.data, right - left)
    raw.FPDF_RenderPageBitmap(bitmap, page, -left, -top, width, height, turns, flags)
    raw.FPDFBitmap_Destroy(bitmap)
    settle_substitutes()
    return pixels


def draw_in_colour(
    page: Handle, size: tuple[int, int], part: tuple[int, int, int, int], flags: int = raw.FPDF_RENDER_NO_SMOOTHIMAGE
) -> Pixels:
    """A part of the page's picture of this size, with four bytes a pixel. Settle the substitutes afterwards."""
    left, top, right, bottom = part
    pixels = np.full((bottom - top, 4 * (right - left)), 255, np.uint8)
    bitmap = raw.FPDFBitmap_CreateEx(
        right - left, len(pixels), raw.FPDFBitmap_BGRx, pixels.ctypes.data, pixels.shape[1]
    )
    raw.FPDF_RenderPageBitmap(bitmap, page, -left, -top, *size, 0, flags)
    raw.FPDFBitmap_Destroy(bitmap)
    return pixels


def draw_without_text(page: Handle, objects: list[PageObject], scale: float) -> Pixels:
    with left_out(text_objects(objects)):
        return draw_grey(page, scale)


def draw_only(page: Handle, objects: list[PageObject], chosen: Iterable[PageObject], scale: float) -> Pixels:
    with left_out(set(objects).difference(chosen)):
        return draw_grey(page, scale, flags=0)


def opaque_pixels(page: Handle, objects: list[PageObject], chosen: Iterable[PageObject], scale: float) -> Flags:
    """Flags the pixels in which the chosen objects hide what lies under them.

    They are drawn on white and on black. Where the two are alike, nothing shows through, whatever the shape or blend.
    """
    with left_out(set(objects).difference(chosen)):
        on_white, on_black = (_draw_on(page, scale, paper) for paper in (255, 0))
    opaque: Flags = on_white - np.minimum(on_white, on_black) < _SHOWS_THROUGH
    return opaque


def _draw_on(page: Handle, scale: float, paper: int) -> Pixels:
    """The lightest of each pixel's colours. Only in a bitmap with alpha does a highlight blend with the paper given."""
    width, height = _size(page, scale)
    pixels = np.full((height, width, 4), paper, np.uint8)
    pixels[:, :, 3] = 255
    bitmap = raw.FPDFBitmap_CreateEx(width, height, raw.FPDFBitmap_BGRA, pixels.ctypes.data, 4 * width)
    raw.FPDF_RenderPageBitmap(bitmap, page, 0, 0, width, height, 0, 0)
    raw.FPDFBitmap_Destroy(bitmap)
    lightest: Pixels = np.maximum(np.maximum(pixels[:, :, 0], pixels[:, :, 1]), pixels[:, :, 2])
    return lightest


def _size(page: Handle, scale: float) -> list[int]:
    return [max(round(side(page) * scale), 1) for side in (raw.FPDF_GetPageWidthF, raw.FPDF_GetPageHeightF)]


def cut_out(
    picture: NDArray[Item], scale: float, left: float, top: float, right: float, bottom: float
) -> NDArray[Item]:
    """The pixels of a box that is given in points. There is at least one, even off the page."""
    height, width = picture.shape
    row, column = min(max(round(top * scale), 0), height - 1), min(max(round(left * scale), 0), width - 1)
    return picture[row : max(round(bottom * scale), row + 1), column : max(round(right * scale), column + 1)]
