"""Rubricator recovers the blocks, headings and clause tree of a PDF."""

from typing import TYPE_CHECKING

from rubricator.document import Block, ContentsLink, Document, Line, Mention, Page, Reference, Region, Span, Term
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
    from rubricator.structure.map.findings import Finding, check
else:

    def __getattr__(name: str) -> object:
        # numpy and pdfium load on first use: `load` needs neither, and the command sets their threads first.
        if name in ("classify_segments", "parse", "parse_text"):
            from rubricator import api

            return getattr(api, name)
        if name in ("check", "Finding"):
            from rubricator.structure.map import findings

            return getattr(findings, name)
        raise AttributeError(f"module 'rubricator' has no attribute {name!r}")


__all__ = [
    "Block",
    "ContentsLink",
    "Document",
    "FileAccessError",
    "Finding",
    "InvalidFileError",
    "Line",
    "Mention",
    "MissingExtraError",
    "Page",
    "PageWarning",
    "PasswordError",
    "Reference",
    "Region",
    "RubricatorError",
    "Span",
    "Term",
    "check",
    "classify_segments",
    "load",
    "parse",
    "parse_text",
    "to_json",
    "to_markdown",
]
