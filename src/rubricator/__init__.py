"""Rubricator recovers the blocks, headings and clause tree of a PDF or a scan."""

from importlib import import_module
from typing import TYPE_CHECKING

from rubricator import compiled  # noqa: F401 (before any module that may be compiled)
from rubricator.document import (
    Block,
    Cell,
    ContentsLink,
    Document,
    Line,
    Mention,
    Metadata,
    NoteMark,
    Page,
    Reference,
    Region,
    Span,
    Term,
)
from rubricator.errors import (
    FileAccessError,
    InvalidFileError,
    MissingExtraError,
    PageWarning,
    PasswordError,
    RubricatorError,
)
from rubricator.export import FORMATS, to_bytes
from rubricator.export.json import load, to_json
from rubricator.export.markdown import to_markdown
from rubricator.export.settings import ExportSettings

# numpy and pdfium load on first use: `load` needs neither, and the command sets their threads first.
_LAZY = {
    "api": ("parse", "save_figures"),
    "api_text": ("classify_segments", "parse_text"),
    "workers.limits": ("StoppedError",),
    "export.chunks": ("Chunk", "to_chunks"),
    "export.html": ("to_html",),
    "export.sheets": ("to_csv", "to_dataframe"),
    "export.xml": ("xml_schema",),
    "contracts.findings": ("Finding", "check"),
}

if TYPE_CHECKING:
    from rubricator.api import parse, save_figures
    from rubricator.api_text import classify_segments, parse_text
    from rubricator.contracts.findings import Finding, check
    from rubricator.export.chunks import Chunk, to_chunks
    from rubricator.export.html import to_html
    from rubricator.export.sheets import to_csv, to_dataframe
    from rubricator.export.xml import xml_schema
    from rubricator.workers.limits import StoppedError
else:

    def __getattr__(name: str) -> object:
        for module, names in _LAZY.items():
            if name in names:
                return getattr(import_module(f"rubricator.{module}"), name)
        raise AttributeError(f"module 'rubricator' has no attribute {name!r}")


__all__ = [
    "FORMATS",
    "Block",
    "Cell",
    "Chunk",
    "ContentsLink",
    "Document",
    "ExportSettings",
    "FileAccessError",
    "Finding",
    "InvalidFileError",
    "Line",
    "Mention",
    "Metadata",
    "MissingExtraError",
    "NoteMark",
    "Page",
    "PageWarning",
    "PasswordError",
    "Reference",
    "Region",
    "RubricatorError",
    "Span",
    "StoppedError",
    "Term",
    "check",
    "classify_segments",
    "load",
    "parse",
    "parse_text",
    "save_figures",
    "to_bytes",
    "to_chunks",
    "to_csv",
    "to_dataframe",
    "to_html",
    "to_json",
    "to_markdown",
    "xml_schema",
]
