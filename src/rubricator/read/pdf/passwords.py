"""Open a protected PDF, however the program that wrote it spelled the password."""

import io
import unicodedata
import warnings
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pikepdf


def open_with_password(source: Path | bytes, password: str | None) -> "pikepdf.Pdf":
    """Raises `pikepdf.PasswordError` if the password is wrong, and ignores one that the file does not need."""
    import pikepdf

    def opened(key: bytes) -> pikepdf.Pdf:
        with warnings.catch_warnings(action="ignore"):
            return pikepdf.open(io.BytesIO(source) if isinstance(source, bytes) else source, password=key)

    for spelling in spellings(password) if password else []:
        # RC4 and AES-128 take a byte for each letter, of which pdfium uses the low one. AES-256 takes UTF-8.
        for key in dict.fromkeys([spelling.encode(errors="replace"), bytes(ord(letter) % 256 for letter in spelling)]):
            with suppress(pikepdf.PasswordError):
                return opened(key)
    return opened(b"")


def spellings(password: str) -> list[str]:
    """The password as typed, then its other forms: "ü" can be one character or two, and "€" has a byte of its own."""
    if password.isascii():
        return [password]
    import pikepdf.codec  # noqa: F401 - registers PDF's own one-byte encoding

    forms = [password, *(unicodedata.normalize(form, password) for form in ("NFC", "NFD", "NFKC"))]
    for encoding in ("pdfdoc_pikepdf", "cp1252"):
        with suppress(UnicodeEncodeError):
            forms.append(unicodedata.normalize("NFC", password).encode(encoding).decode("latin-1"))
    return list(dict.fromkeys(forms))
