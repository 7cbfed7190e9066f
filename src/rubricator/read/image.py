"""The frames of an image file, as pictures of pages."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from rubricator.arrays import Array
from rubricator.document import Page
from rubricator.errors import InvalidFileError, RubricatorError, first_line
from rubricator.read.page import MOST_PIXELS, bounded_scale

_FORMATS = ("PNG", "JPEG", "TIFF")
# Screens and cameras state 72 or 96 dpi whatever they show. Such a picture is given the width of a letter page.
_LEAST_DPI, _LONGEST_PAPER, _USUAL_WIDTH = 97, 1730, 612


@contextmanager
def open_image(source: Path | bytes, name: str) -> Iterator[Image.Image]:
    with _decoding(name):
        image = Image.open(source if isinstance(source, Path) else io.BytesIO(source), formats=_FORMATS)
    with image:
        yield image


def frame_count(image: Image.Image, name: str) -> int:
    """Only a TIFF has pages. The further frames of the others are previews or animation."""
    with _decoding(name):
        return getattr(image, "n_frames", 1) if image.format == "TIFF" else 1


def read_frame(image: Image.Image, number: int, name: str) -> tuple[Page, Image.Image]:
    """A page as a viewer shows it: turned as its EXIF data asks, on white, with square pixels."""
    with _decoding(name):
        image.seek(number - 1)
        if image.width * image.height > MOST_PIXELS:
            raise Image.DecompressionBombError
        across, down = (float(dpi) for dpi in image.info.get("dpi", (0, 0)))
        if image.getexif().get(0x0112, 1) in (5, 6, 7, 8):
            across, down = down, across
        picture = _opaque(ImageOps.exif_transpose(image))
    if across > 0 and down > 0 and 1.1 < max(across / down, down / across) < 4.1:  # a fax
        dpi = max(across, down)
        picture = picture.resize((round(picture.width * dpi / across), round(picture.height * dpi / down)))
        across = dpi
    stated = across >= _LEAST_DPI and max(picture.size) * 72 / across <= _LONGEST_PAPER
    scale = 72 / across if stated else min(_USUAL_WIDTH / min(picture.size), _LONGEST_PAPER / max(picture.size))
    width, height = (max(round(side * scale, 2), 1.0) for side in picture.size)
    return Page(number, width, height), picture


def _opaque(picture: Image.Image) -> Image.Image:
    if picture.mode.startswith("I") or picture.mode == "F":
        levels = np.asarray(picture, np.float32)
        return Image.fromarray((levels * (255 / max(levels.max(), 1))).clip(0, 255).astype(np.uint8))
    if picture.has_transparency_data:
        picture = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture.convert("RGBA"))
    return picture.convert("L" if picture.mode in ("1", "L") else "RGB")


@contextmanager
def _decoding(name: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except RubricatorError:
        raise
    except Image.DecompressionBombError:
        cause = f"the image is too large: the limit is {MOST_PIXELS // 10**6} megapixels; scan it at 300 dpi"
        raise InvalidFileError(name, cause) from None
    except UnidentifiedImageError:
        raise InvalidFileError(name, "the image is damaged, or is no PNG, JPEG or TIFF") from None
    except Exception as error:  # Pillow's decoders raise many kinds.
        raise InvalidFileError(name, f"the image is damaged or cut short ({first_line(error)})") from None


def draw_frame(image: Image.Image, name: str, number: int, scale: float, mode: str = "L") -> Image.Image:
    page, picture = read_frame(image, number, name)
    return scaled(picture.convert(mode), page, scale)


def scaled(picture: Image.Image, page: Page, scale: float) -> Image.Image:
    scale = bounded_scale(page.width, page.height, scale)
    return picture.resize((max(round(page.width * scale), 1), max(round(page.height * scale), 1)))


def grey(picture: Image.Image) -> Array:
    return np.asarray(picture.convert("L"))
