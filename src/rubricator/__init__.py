"""Rubricator recovers the blocks, headings and clause tree of a PDF."""

from typing import TYPE_CHECKING

from rubricator.document import Block, Document, Line, Page, Region, Span
from rubricator.errors import FileAccessError, InvalidFileError, PageWarning, PasswordError, RubricatorError
from rubricator.export.json import load, to_json
from rubricator.export.markdown import to_markdown

if TYPE_CHECKING:
    from rubricator.pipeline import parse
else:

    def __getattr__(name: str) -> object:
        # numpy and pdfium load on first use: `load` needs neither, and the command sets their threads first.
        if name == "parse":
            from rubricator.pipeline import parse

            return parse
        raise AttributeError(f"module 'rubricator' has no attribute {name!r}")


__all__ = [
    "Block",
    "Document",
    "FileAccessError",
    "InvalidFileError",
    "Line",
    "Page",
    "PageWarning",
    "PasswordError",
    "Region",
    "RubricatorError",
    "Span",
    "load",
    "parse",
    "to_json",
    "to_markdown",
]
