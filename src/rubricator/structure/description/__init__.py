"""What a document is called, and what language it is in."""

from msgspec.structs import replace

from rubricator.document import Document
from rubricator.structure.description.language import language_of
from rubricator.structure.description.title import title_of


def described(document: Document) -> Document:
    """With the title and the language that its blocks now have."""
    return replace(document, title=title_of(document), language=language_of(document.blocks))
