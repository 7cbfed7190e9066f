"""Opening a PDF with pdfium, and saying why one cannot be opened."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from weakref import WeakKeyDictionary

import pypdfium2
from pypdfium2 import raw

from rubricator.errors import InvalidFileError, PasswordError
from rubricator.read.pdf.file import PdfFile
from rubricator.read.pdf.passwords import spellings
from rubricator.read.pdfium import LOCK

_HEADER_WINDOW = 1024
_files = WeakKeyDictionary[pypdfium2.PdfDocument, PdfFile]()


@contextmanager
def open_pdf(source: Path | bytes, name: str, password: str | None) -> Iterator[pypdfium2.PdfDocument]:
    """The open document. Hold `LOCK` for each use of it."""
    with LOCK:
        pdf = _unlocked(source, name, password)
    try:
        with ExitStack() as cleanup:
            _refuse_placeholder(pdf, name)
            _files[pdf] = PdfFile(source, password, cleanup)
            yield pdf
    finally:
        with LOCK:
            pdf.close()


def _unlocked(source: Path | bytes, name: str, password: str | None) -> pypdfium2.PdfDocument:
    """The last try is with no password, since one password serves a whole folder, whose files may need none."""
    for spelling in [*spellings(password), None] if password else [None]:
        try:
            return pypdfium2.PdfDocument(source, spelling)
        except pypdfium2.PdfiumError as error:
            code = error.err_code
    raise _diagnose(code, source, name, password)


def _refuse_placeholder(pdf: pypdfium2.PdfDocument, name: str) -> None:
    """The one page of a dynamic form only says that the viewer cannot show it."""
    with LOCK:
        if raw.FPDF_GetFormType(pdf) == raw.FORMTYPE_XFA_FULL and len(pdf) == 1:
            raise InvalidFileError(name, "a dynamic XFA form, which has no pages of its own; print it to a PDF first")


def file_of(pdf: pypdfium2.PdfDocument) -> PdfFile | None:
    """None if `open_pdf` did not open it."""
    return _files.get(pdf)


def page_count(pdf: pypdfium2.PdfDocument) -> int:
    with LOCK:
        return len(pdf)


def attachment_count(pdf: pypdfium2.PdfDocument) -> int:
    with LOCK:
        return int(raw.FPDFDoc_GetAttachmentCount(pdf))


def _diagnose(code: int | None, source: Path | bytes, name: str, password: str | None) -> Exception:
    source = source.read_bytes() if isinstance(source, Path) else source
    # A file that opens but has no pages sets no error, so the code may be that of an earlier file.
    code = code if b"/Encrypt" in source else None
    if not source:
        return InvalidFileError(name, "the file is empty")
    if b"%PDF" not in source[:_HEADER_WINDOW]:
        return InvalidFileError(name, "not a PDF, PNG, JPEG, TIFF or Word file, and not named .txt")
    if code == raw.FPDF_ERR_PASSWORD:
        return PasswordError(
            name, "the password is wrong" if password else "the PDF is password-protected; give its password"
        )
    if code == raw.FPDF_ERR_SECURITY:
        return PasswordError(name, "the PDF is encrypted by a scheme that a password cannot open")
    return InvalidFileError(name, "the PDF is damaged, cut short or has no pages")
