"""Rubricator recovers the blocks, headings and clause tree of a PDF."""

from typing import TYPE_CHECKING

from rubricator.document import Block, Document, Line, Page, Region, Span
from rubricator.errors import (
    FileAccessError,
    InvalidFileError,
    MissingExtraError,
    PageWarning,
    PasswordError,
    RubricatorError,
)
from rubricator.export.json import load, to_json
from rubricator.export.markdown import to_markdown

if TYPE_CHECKING:
    from rubricator.api import classify_segments, parse, parse_text
else:

    def __getattr__(name: str) -> object:
        # numpy and pdfium load on first use: `load` needs neither, and the command sets their threads first.
        if name in ("classify_segments", "parse", "parse_text"):
            from rubricator import api

            return getattr(api, name)
        raise AttributeError(f"module 'rubricator' has no attribute {name!r}")


__all__ = [
    "Block",
    "Document",
    "FileAccessError",
    "InvalidFileError",
    "Line",
    "MissingExtraError",
    "Page",
    "PageWarning",
    "PasswordError",
    "Region",
    "RubricatorError",
    "Span",
    "classify_segments",
    "load",
    "parse",
    "parse_text",
    "to_json",
    "to_markdown",
]
