"""What a user can choose about an export."""

from msgspec import Struct

CHUNK_CHARACTERS, CHUNK_TOKENS, SMALLEST_CHUNK = 2000, 512, 16
DPI = 150


class ExportSettings(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """All that an export depends on, beside the document. A format ignores what does not concern it."""

    keep_furniture: bool = False
    page_marks: bool = False
    chunk_size: int | None = None
    tokenizer: str | None = None
    dpi: int = DPI
    break_signatures: bool = False
