"""Listings as blocks. The line network has no class for code, so they are cut out of the blocks that it gives."""

import re
from collections import Counter
from itertools import groupby

from rubricator.document import FURNITURE
from rubricator.layout.line import TextLine
from rubricator.structure.blocks.text_block import TextBlock
from rubricator.structure.code.finding import Listing
from rubricator.structure.lines.verdicts import CLASSES, Verdicts

# Like a listing, a formula is no table or heading, and no paragraph goes on past it.
_STAND_IN = CLASSES.index("formula")
_NOTICE = re.compile(r"(?i)\(?continue[sd] (?:on|from) (?:the )?(?:next|previous) page\)?").fullmatch
_LOWER_HALF, _SAME_SIZE = 0.5, 0.3
_SAMPLE = 4  # lines


def reserve_lines(listings: list[Listing], verdicts: Verdicts) -> None:
    """So that each listing is cut as a block of its own, and no table grows from it."""
    for listing in listings:
        positions = [line.position for line in listing.lines]
        verdicts.roles[positions] = 0
        verdicts.roles[positions, _STAND_IN] = 1
        for position in positions:
            verdicts.starts[position] = verdicts.run_in[position] = 0.0
        for position in (positions[0], positions[-1] + 1):
            if position < len(verdicts.starts):
                verdicts.starts[position] = 1.0


def with_listings(blocks: list[TextBlock], listings: list[Listing]) -> list[TextBlock]:
    if not listings:
        return blocks
    number_of = {line: number for number, listing in enumerate(listings) for line in listing.lines}
    cut: list[TextBlock] = []
    for block in blocks:
        if _stays(block, number_of):
            cut.append(block)
            continue
        for number, lines in groupby(block.lines, number_of.get):
            if number is None:
                cut.append(TextBlock("paragraph", list(lines), block.confidence))
            else:
                cut.append(TextBlock("code", list(lines), listings[number].chance))
    return _joined(cut, number_of)


def _stays(block: TextBlock, number_of: dict[TextLine, int]) -> bool:
    """A table keeps the code in its cells, unless it is nearly one listing, or mostly code with no rule between."""
    counts = Counter([number_of[line] for line in block.lines if line in number_of])
    if not counts or block.table is None:
        return not counts
    is_ruled = 2 * sum(line.dividers > 0 for line in block.lines) > len(block.lines)
    return max(counts.values()) < 0.8 * len(block.lines) and (is_ruled or 2 * counts.total() < len(block.lines))


def _joined(blocks: list[TextBlock], number_of: dict[TextLine, int]) -> list[TextBlock]:
    kept: list[TextBlock] = []
    listing: TextBlock | None = None  # the latest, until other content follows it
    for block in blocks:
        if block.role == "code":
            if listing is not None and _goes_on(listing.lines, block.lines, number_of):
                listing.lines += block.lines
                listing.confidence = min(listing.confidence, block.confidence)
                continue
            listing = block
        elif listing is not None and len(block.lines) == 1 and _NOTICE(block.lines[0].text):
            is_above = block.lines[0].page_index > listing.lines[-1].page_index
            block.role, block.run_in_chance = "page_header" if is_above else "page_footer", 0.0
        elif block.role != "footnote" and block.role not in FURNITURE:
            listing = None
        kept.append(block)
    return kept


def _goes_on(earlier: list[TextLine], later: list[TextLine], number_of: dict[TextLine, int]) -> bool:
    """Whether the two are of one listing, which the foot of a column may have cut."""
    last, line = earlier[-1], later[0]
    if number_of[last] == number_of[line]:
        return True
    is_next_column = line.page == last.page and line.column != last.column and line.baseline < last.baseline
    is_cut = (is_next_column or line.page == last.page + 1) and last.baseline > _LOWER_HALF * last.page_height
    return is_cut and abs(_size_of(earlier[-_SAMPLE:]) - _size_of(later[:_SAMPLE])) < _SAME_SIZE


def _size_of(lines: list[TextLine]) -> float:
    """A blank line has only its number, which may be smaller."""
    return max(line.size for line in lines)
