"""Blocks that turn out to be two, and tables that turn out to be one."""

# Compiled with Cython.

from rubricator.document import FURNITURE
from rubricator.layout.line import PageLines
from rubricator.read.words import EQUATION_NUMBER
from rubricator.structure.blocks.text_block import TextBlock
from rubricator.structure.lines.openings import has_stacked_number
from rubricator.structure.tables.joining import append_table, goes_on, is_continuation_notice, is_note_of_units

_NOTICE_LINES = 4


def split_blocks(blocks: list[TextBlock]) -> list[TextBlock]:
    """A run-in heading is parted from its paragraph, and a formula from its number. Each block gets its number."""
    split = []
    for block in blocks:
        marker = block.lines[0].marker
        if marker and (block.is_heading() or block.role == "list_item"):
            block.number = None if len(block.lines) == 1 and has_stacked_number(block.lines[0]) else marker.number
        split.append(block)
        if block.run_in_chance:
            split.append(_split_run_in(block))
        elif block.role == "formula" and (number := EQUATION_NUMBER(block.lines[-1].text)):
            split += _split_equation_number(block, number.start())
    return split


def _split_run_in(block: TextBlock) -> TextBlock:
    """Cut the block down to its heading, and return the text that the heading opens."""
    opening = block.lines[0].opening
    count = 2 if opening.wraps else 1
    text = block.lines[count - 1].text
    block.is_run_in = opening.end < len(text)
    rest = TextBlock("paragraph", block.lines[count - 1 if block.is_run_in else count :], block.confidence)
    block.role, block.lines, block.confidence = "heading", block.lines[:count], block.run_in_chance
    block.run_in_chance, rest.parent = 0.0, block
    if block.is_run_in:
        block.trim(0, opening.end)
        rest.trim(opening.end + 1 if text[opening.end] == " " else opening.end, len(rest.lines[-1].text))
        rest.anchor = block.lines[0]
    return rest


def _split_equation_number(formula: TextBlock, stop: int) -> list[TextBlock]:
    """A number that is set apart at the margin is the formula's caption, not one of its terms."""
    line = formula.lines[-1]
    if line.last_run_left < line.word_at(stop + 1).left:
        return []
    caption = TextBlock("caption", [line], formula.confidence, parent=formula.parent)
    formula.trim(0, stop)
    caption.trim(stop + 1, len(line.text))
    return [caption]


def join_tables(blocks: list[TextBlock], pages: list[PageLines]) -> list[TextBlock]:
    """A table that goes on on the next page is one block. Header rows that are printed again become page headers."""
    kept = []
    first: TextBlock | None = None
    for block in blocks:
        if first is not None and first.table and block.table and goes_on(first.table, block.table, pages):
            repeated = append_table(first.table, block.table)
            first.lines += [line for line in block.lines if line not in repeated]
            if repeated:
                kept.append(TextBlock("page_header", repeated, block.confidence))
            continue
        kept.append(block)
        if block.table is not None:
            first = block
        elif first is not None and not _may_interrupt_table(block):
            first = None
    return kept


def _may_interrupt_table(block: TextBlock) -> bool:
    if block.role in FURNITURE or block.role == "footnote":
        return True
    if len(block.lines) == 1 and block.lines[0].new_page and is_note_of_units(block.lines[0].text):
        return True
    return is_continuation_notice(" ".join([line.text for line in block.lines[:_NOTICE_LINES]]))
