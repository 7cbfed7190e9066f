"""The order in which blocks are read."""

# Compiled with Cython.

from operator import itemgetter

from rubricator.document import FURNITURE
from rubricator.layout.line import TextLine
from rubricator.structure.blocks.pictures import place_pictures
from rubricator.structure.blocks.text_block import TextBlock
from rubricator.structure.lines.style import DocumentStyle

_MARGIN = 0.15  # of the page's height


def in_reading_order(style: DocumentStyle, blocks: list[TextBlock]) -> list[TextBlock]:
    """By first line, but with each page's headers before its content, and its footnotes and then its footers after."""
    # A place counts in lines, and one with a fraction lies between two of them.
    placed = [(index - 0.5, 0, figure) for index, figure in place_pictures(style.pages, blocks)]
    figures, moved = {figure for _, _, figure in placed}, _notes_under_columns(style.lines, blocks)
    for block in blocks:
        line = block.lines[0] if block.anchor is None else block.anchor
        on_page, place = style.pages[line.page_index].lines, float(line.index)
        if block.role in FURNITURE:
            if line.baseline < _MARGIN * line.page_height:
                place = on_page[0].index - 0.6
            elif line.baseline > (1 - _MARGIN) * line.page_height:
                place = on_page[-1].index + 0.3
        elif block in moved:
            place = on_page[-1].index + 0.2
        placed.append((place, line.index, block))
    ordered: list[TextBlock] = [block for _, _, block in sorted(placed, key=itemgetter(0, 1))]
    holder: TextBlock | None = None
    for block in ordered:
        if block in figures or block in moved:
            block.parent = holder
        elif block.role not in FURNITURE:
            holder = block if block.role == "heading" else block.parent
    return ordered


def _notes_under_columns(lines: list[TextLine], blocks: list[TextBlock]) -> set[TextBlock]:
    """The footnotes of each page on which some stand at the foot of a column, and the text goes on in the next."""
    notes: list[TextBlock] = [block for block in blocks if block.role == "footnote"]
    if not notes:
        return set()
    is_text, found, page = bytearray(len(lines)), set(), -1
    for block in blocks:
        if block.role != "footnote" and block.role not in FURNITURE:
            for line in block.lines:
                is_text[line.index] = 1
    for note in notes:
        line = note.lines[0]
        following: int = is_text.find(1, line.index)
        if following < 0 or lines[following].page != line.page:
            if page == line.page:
                found.add(note)
        elif line.baseline > 0.6 * line.page_height and lines[following].baseline < line.baseline:
            found.add(note)
            page = line.page
    return found
