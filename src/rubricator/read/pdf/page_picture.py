"""A PDF page as the picture that a viewer shows."""

from contextlib import closing

from PIL import Image
from pypdfium2 import PdfDocument

from rubricator.read.page import bounded_scale
from rubricator.read.pdf.substitutes import settle_substitutes
from rubricator.read.pdfium import LOCK


def draw_page(pdf: PdfDocument, number: int, scale: float, mode: str = "L") -> Image.Image:
    """`scale` is in pixels a point."""
    with LOCK, closing(pdf[number - 1]) as page:
        scale = bounded_scale(page.get_width(), page.get_height(), scale)
        with closing(page.render(scale=scale, grayscale=mode == "L")) as bitmap:
            picture: Image.Image = bitmap.to_pil().convert(mode)
        settle_substitutes()
    return picture
