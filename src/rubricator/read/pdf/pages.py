"""A PDF's pages to their words and graphics, and for a scan to its picture.

Pages are read several at a time, since an array step costs little more for all of them than for one.
"""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import chain, islice
from time import perf_counter

import numpy as np
import pypdfium2
from pypdfium2 import raw

from rubricator.arrays import Array, box_areas, keep_freed_memory
from rubricator.read.limits import OverLimitError, within
from rubricator.read.page import PageWords, bounded_scale, reading_scale
from rubricator.read.pdf.content import read_content
from rubricator.read.pdf.drawing import draw_grey
from rubricator.read.pdf.loading import LoadedPage
from rubricator.read.pdf.missing_glyphs import give_width
from rubricator.read.pdf.objects import Objects, left_out, list_objects
from rubricator.read.pdf.ocr_layer import Layer
from rubricator.read.pdf.substitutes import settle_substitutes_once
from rubricator.read.pdfium import LOCK, handles_of

PAGES_TOGETHER = 32
# pdfium does not tell what a page takes in memory, but that goes with the time that it takes to load.
_LOADING_SECONDS = 0.04
# A picture that has been drawn stays in memory until its page is closed.
_PIXELS_TOGETHER = 30_000_000


def read_pages(
    pdf: pypdfium2.PdfDocument, numbers: Iterable[int], include_hidden: bool = False
) -> Iterator[list[PageWords]]:
    """A few pages at a time. No page's result depends on the others."""
    remaining = iter(numbers)
    keep_freed_memory()
    for first in remaining:
        with LOCK, ExitStack() as cleanup:
            settle_substitutes_once()
            pages, deadline = [], perf_counter() + _LOADING_SECONDS
            for number in chain([first], islice(remaining, PAGES_TOGETHER - 1)):
                pages.append(LoadedPage(pdf, number, cleanup))
                if perf_counter() > deadline:
                    break
            read = _read_together(pdf, [page for page in pages if not page.shown.problem], include_hidden)
        yield [read.get(page) or PageWords(page.shown) for page in pages]


def _read_together(
    pdf: pypdfium2.PdfDocument, pages: list[LoadedPage], include_hidden: bool
) -> dict[LoadedPage, PageWords]:
    if not pages:
        return {}
    try:
        objects = _objects_of(pages)
        if len(pages) > 1:
            within(_PIXELS_TOGETHER, int(objects.pixel_counts.sum()))
        _load_text(pages, objects)
        return dict(zip(pages, read_content(pdf, pages, objects, include_hidden).pages, strict=True))
    except OverLimitError:
        if len(pages) == 1:
            pages[0].refuse()
            return {}
        return {page: read for one in pages for page, read in _read_together(pdf, [one], include_hidden).items()}
    finally:
        for page in pages:
            page.close()


def _load_text(pages: list[LoadedPage], objects: Objects) -> None:
    give_width(objects)
    for page in pages:
        page.load_text()


def _objects_of(pages: list[LoadedPage]) -> Objects:
    return list_objects(handles_of(page.handle for page in pages))


def read_with_picture(pdf: pypdfium2.PdfDocument, typed: PageWords, include_hidden: bool) -> tuple[Array, PageWords]:
    """A page that needs OCR in grey, about as finely as it was scanned, and its sound text, which the picture lacks."""
    with LOCK, ExitStack() as cleanup:
        settle_substitutes_once()
        page = LoadedPage(pdf, typed.page.number, cleanup)
        objects = _objects_of([page])
        sound = objects.addresses[objects.is_text]
        if typed.page.problem == "garbled_text":
            _load_text([page], objects)
            # Where a few words are in a false font, the others keep their exact text.
            _, [layer], false_objects = read_content(pdf, [page], objects, include_hidden)
            with left_out(false_objects):
                page.load_text()
                [rest] = read_content(pdf, [page], objects, include_hidden).pages
            if rest.page.problem or layer == Layer.SOUND or 2 * len(rest.codes) < len(typed.codes):
                typed, sound = PageWords(typed.page), sound[:0]
            else:
                typed, sound = rest, np.setdiff1d(sound, false_objects)
        with left_out(sound):
            return draw_grey(page.handle, _ocr_scale(page, objects)), typed


def draw_areas(
    pdf: pypdfium2.PdfDocument, content: PageWords, boxes: Iterable[Array], scale: float | None = None
) -> list[Array]:
    """Boxes of the reading frame as a viewer shows them, but without typed text. By default, as finely as OCR needs."""
    with LOCK, ExitStack() as cleanup:
        page = LoadedPage(pdf, content.page.number, cleanup)
        objects = _objects_of([page])
        if objects.is_vast:
            return []
        scale = bounded_scale(page.shown.width, page.shown.height, scale or _ocr_scale(page, objects))
        with left_out(objects.addresses[objects.is_text]):
            return [draw_grey(page.handle, scale, box, -content.turns % 4) for box in boxes]


def _ocr_scale(page: LoadedPage, objects: Objects) -> float:
    pixels, areas = objects.pixel_counts, box_areas(objects.boxes[objects.types == raw.FPDF_PAGEOBJ_IMAGE])
    scanned_at = np.sqrt(pixels / np.maximum(areas, 1))[pixels.argmax()] if len(pixels) else np.inf
    return reading_scale(page.shown, float(scanned_at))
