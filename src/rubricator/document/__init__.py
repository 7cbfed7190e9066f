"""The typed result and its stored form."""

from rubricator.document.map import ContentsLink, Mention, Reference, ReferenceStatus, Term
from rubricator.document.model import (
    FURNITURE,
    ROLES,
    SCHEMA_VERSION,
    ZONES,
    Block,
    Box,
    Document,
    Line,
    Page,
    PageProblem,
    Region,
    Role,
    Source,
    Span,
    Zone,
)

__all__ = [
    "FURNITURE",
    "ROLES",
    "SCHEMA_VERSION",
    "ZONES",
    "Block",
    "Box",
    "ContentsLink",
    "Document",
    "Line",
    "Mention",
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
