"""The typed result and its stored form."""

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
    "Document",
    "Line",
    "Page",
    "PageProblem",
    "Region",
    "Role",
    "Source",
    "Span",
    "Zone",
]
