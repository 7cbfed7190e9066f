"""Plain text: a paragraph for each block."""

from rubricator.document import FURNITURE, Block, Document
from rubricator.export.controls import visible
from rubricator.export.wording import marked


def to_text(document: Document, *, keep_furniture: bool = False, page_marks: bool = False) -> str:
    """With `page_marks`, a line such as "[Page 3]" stands before the first block that starts on each page."""
    pieces: list[str] = []
    page, previous = 0, None
    for block in document.blocks:
        if not block.text or (block.role in FURNITURE and not keep_furniture):
            continue
        gap = gap_between(previous, block) if previous else ""
        if page_marks and block.page and block.page > page:
            page = block.page
            gap = ("\n\n" if previous else "") + f"[Page {page}]\n\n"
        pieces += [gap, marked(block)]
        previous = block
    return visible("".join(pieces) + "\n") if pieces else ""


def gap_between(previous: Block, block: Block) -> str:
    """A run-in heading stays on one line with the text that it opens."""
    return " " if previous.run_in and block.parent == previous.id and block.role == "paragraph" else "\n\n"
