"""A PDF's metadata, from its information dictionary."""

from pypdfium2 import PdfDocument, raw

from rubricator.document import Metadata
from rubricator.read.metadata import metadata_of
from rubricator.read.pdfium import LOCK, read_string

_KEYS = (b"Title", b"Author", b"Subject", b"Keywords", b"Creator", b"Producer", b"CreationDate", b"ModDate")


def read_information(pdf: PdfDocument) -> Metadata | None:
    with LOCK:
        *texts, created, modified = [read_string(raw.FPDF_GetMetaText, pdf, key) for key in _KEYS]
    return metadata_of(texts, created, modified)
