"""The typed result and its stored form."""

from rubricator.document.block import FURNITURE, ROLES, ZONES, Block, Line, NoteMark, Region, Role, Span, Zone
from rubricator.document.map import ContentsLink, Mention, Reference, ReferenceStatus, Term
from rubricator.document.metadata import Metadata
from rubricator.document.model import SCHEMA_VERSION, Document, Page, PageProblem, Source
from rubricator.document.table import Box, Cell

__all__ = [
    "FURNITURE",
    "ROLES",
    "SCHEMA_VERSION",
    "ZONES",
    "Block",
    "Box",
    "Cell",
    "ContentsLink",
    "Document",
    "Line",
    "Mention",
    "Metadata",
    "NoteMark",
    "Page",
    "PageProblem",
    "Reference",
    "ReferenceStatus",
    "Region",
    "Role",
    "Source",
    "Span",
    "Term",
    "Zone",
]
