"""A stored PDF that needs a password, which the store never keeps. Only workers call this.

Beside the file lie a decrypted copy, to draw and parse, and the file's encryption key, to protect an export as the
original is. The password cannot be read from either.
"""

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial

from msgspec.structs import replace
from pypdfium2 import raw

from rubricator.document import Document
from rubricator.errors import InvalidFileError, first_line, needing_extra
from rubricator.files import read_file
from rubricator.read.pdf.opening import open_pdf
from rubricator.read.pdf.passwords import open_with_password
from rubricator.read.pdfium import LOCK
from rubricator.read.source import Input, identify
from rubricator.server.stored import CONVERTED, DECRYPTED, KEY, SOURCE, Stored

_NOT_ENCRYPTED = -1


def unlock(stored: Stored, password: str, given: Input | None = None) -> None:
    """Writes the copy and the key, if the file is encrypted. `given` is the file, if it has been identified."""
    import pikepdf

    given, copy = given or identify(stored.folder / SOURCE, stored.name), io.BytesIO()
    if given.kind != "pdf":
        return
    # pdfium makes the copy since it is to read it, and since it opens some damaged files that pikepdf does not.
    with open_pdf(given.content, stored.name, password) as pdf, LOCK:
        if raw.FPDF_GetSecurityHandlerRevision(pdf) == _NOT_ENCRYPTED:
            return
        pdf.save(copy, flags=raw.FPDF_REMOVE_SECURITY)
    with suppress(pikepdf.PdfError, pikepdf.PasswordError), open_with_password(given.content, password) as original:
        stored.write(KEY, io.BytesIO(original.encryption.encryption_key))
    copy.seek(0)
    stored.write(DECRYPTED, copy)


def with_hash(document: Document, sha256: str) -> Document:
    """The document as if it came from the file of that hash."""
    return replace(document, source=document.source and replace(document.source, sha256=sha256))


@contextmanager
def decrypted(stored: Stored) -> Iterator[tuple[bytes, Callable[[bytes], bytes]]]:
    """The file without its encryption, and a function that gives the same encryption to a PDF that is made from it."""
    import pikepdf

    with needing_extra("serve", stored.name):
        from rubricator.server.encryption import encrypted_like

    if not (stored.folder / KEY).exists():
        raise InvalidFileError(stored.name, "cannot write a protected copy of this damaged PDF")
    key, plain = read_file(stored.folder / KEY), io.BytesIO()
    content = read_file(stored.folder / (CONVERTED if (stored.folder / CONVERTED).exists() else SOURCE))
    try:
        with pikepdf.open(io.BytesIO(content), password=key.hex(), hex_password=True) as original:
            original.save(plain, fix_metadata_version=False)
            yield plain.getvalue(), partial(encrypted_like, original=original, key=key)
    except pikepdf.PdfError as error:
        raise InvalidFileError(stored.name, f"cannot write a copy of this damaged PDF: {first_line(error)}") from None
