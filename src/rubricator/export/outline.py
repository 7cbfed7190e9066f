"""The heading tree with page numbers, for a terminal."""

from rubricator.document import Document


def to_outline(document: Document) -> str:
    width = len(str(len(document.pages)))
    return "".join(
        f"{heading.page or '':>{width}}  {'  ' * (document.level(heading) - 1)}{printable(heading.text)}\n"
        for heading in document.headings
    )


def printable(text: str) -> str:
    """One line, with nothing in it that a terminal would obey."""
    return "".join(character if character.isprintable() else " " for character in text)
