"""A text block without its place on the page, as in a row of the FinTOC-2019 table."""

from typing import NamedTuple

from rubricator.document.numbering import read_marker


class Row(NamedTuple):
    text: str
    begins_with_numbering: bool
    is_bold: bool
    is_italic: bool
    is_all_caps: bool
    begins_with_cap: bool
    is_underlined: bool

    @classmethod
    def of(cls, text: str, bold: bool = False, italic: bool = False, underlined: bool = False) -> "Row":
        """With the flags that the text itself shows."""
        marker = read_marker(text)
        return cls(text, bool(marker and marker.number), bold, italic, text.isupper(), text[:1].isupper(), underlined)
