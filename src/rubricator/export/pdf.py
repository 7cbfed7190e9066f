"""The parsed PDF again, with its headings as bookmarks and an invisible text layer on its scanned pages."""

import io
import warnings

import pikepdf
from pikepdf import Dictionary, Name

from rubricator.document import Document
from rubricator.errors import InvalidFileError, PasswordError, first_line
from rubricator.export.bookmarks import set_bookmarks
from rubricator.export.text_layer import add_text_layers
from rubricator.export.wording import source_name
from rubricator.read.pdf.image_pdf import image_to_pdf
from rubricator.read.pdf.passwords import open_with_password
from rubricator.read.source import Input, identify, unpack


def to_pdf(document: Document, source: bytes, *, password: str | None = None, break_signatures: bool = False) -> bytes:
    """`source` is the content of the file that was parsed. Its passwords and permissions carry over."""
    name, content = source_name(document), io.BytesIO()
    given = unpack(identify(source, name), password)
    if document.source and given.sha256 != document.source.sha256:
        raise InvalidFileError(name, "the source given is not the file that was parsed (their hashes differ)")
    try:
        # pikepdf warns of flaws that the file had already, such as fields outside its form.
        with _open(given, password) as pdf, warnings.catch_warnings(action="ignore"):
            if not break_signatures and _is_signed(pdf):
                raise InvalidFileError(
                    name,
                    "digitally signed, and a changed copy voids the signature; --break-signatures writes it anyway",
                )
            pages = dict(enumerate(pdf.pages, 1))
            if missing := [page.number for page in document.pages if page.number not in pages]:
                raise InvalidFileError(name, f"cannot write a copy: its page {missing[0]} is missing or damaged")
            add_text_layers(pdf, pages, document)
            set_bookmarks(pdf, pages, document)
            pdf.save(
                content,
                encryption=pdf.is_encrypted,
                deterministic_id=not pdf.is_encrypted,
                linearize=pdf.is_linearized,
                fix_metadata_version=False,
            )
    except pikepdf.PasswordError:
        raise PasswordError(name, "the PDF is password-protected; give its right password") from None
    except pikepdf.PdfError as error:
        raise InvalidFileError(name, f"cannot write a copy of this damaged PDF: {first_line(error)}") from None
    return content.getvalue()


def _open(given: Input, password: str | None) -> pikepdf.Pdf:
    if given.kind == "text":
        raise InvalidFileError(given.name, "plain text has no pages to put bookmarks in; choose another format")
    if given.kind == "image":
        return image_to_pdf(given.read(), given.name)
    return open_with_password(given.read(), password)


def _is_signed(pdf: pikepdf.Pdf) -> bool:
    """A signature is a field's value, or grants or limits rights under /Perms. An empty field is none."""
    rights = pdf.Root.get(Name.Perms)
    values: list[object] = [value for _, value in rights.items()] if isinstance(rights, Dictionary) else []
    values += [item.get(Name.V) for item in pdf.objects if isinstance(item, Dictionary)]
    return any(isinstance(value, Dictionary) and Name.ByteRange in value for value in values)
