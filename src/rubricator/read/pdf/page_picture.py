"""A PDF page as the picture that a viewer shows."""

from contextlib import closing, suppress

from PIL import Image
from pypdfium2 import PdfDocument

from rubricator.read.limits import OverLimitError
from rubricator.read.page import bounded_scale
from rubricator.read.pdf.drawing import draw_in_colour
from rubricator.read.pdf.loading import LoadedPage
from rubricator.read.pdf.objects import has_vast_bitmap
from rubricator.read.pdf.substitutes import settle_substitutes, settle_substitutes_once
from rubricator.read.pdfium import LOCK


def draw_page(pdf: PdfDocument, number: int, scale: float, mode: str = "L") -> Image.Image:
    """`scale` is in pixels a point."""
    with LOCK, closing(pdf[number - 1]) as page:
        scale = bounded_scale(page.get_width(), page.get_height(), scale)
        with closing(page.render(scale=scale, grayscale=mode == "L")) as bitmap:
            picture: Image.Image = bitmap.to_pil().convert(mode)
        settle_substitutes()
    return picture


def view_page(pdf: PdfDocument, number: int, scale: float) -> Image.Image | None:
    """pdfium by itself would leave out fields and some covers, and draw annotations whose layer is switched off."""
    with LOCK, suppress(OverLimitError):
        settle_substitutes_once()
        with LoadedPage(pdf, number) as page:
            if page.shown.problem or has_vast_bitmap(page.objects()):
                return None
            scale = bounded_scale(page.shown.width, page.shown.height, scale)
            size = max(round(page.shown.width * scale), 1), max(round(page.shown.height * scale), 1)
            pixels = draw_in_colour(page.handle, size, (0, 0, *size), flags=0)
            settle_substitutes()
        return Image.frombytes("RGB", size, pixels.tobytes(), "raw", "BGRX")
    return None
