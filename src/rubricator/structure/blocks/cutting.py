"""Content lines to blocks, by the line network's verdicts."""

# Compiled with Cython.

import re
from typing import final

from rubricator.document import FURNITURE, Role
from rubricator.layout.line import TextLine
from rubricator.structure.blocks.notes import join_notes
from rubricator.structure.blocks.text_block import TextBlock
from rubricator.structure.lines.content import Content
from rubricator.structure.lines.verdicts import CLASSES, HEADING, LIST_ITEM, PARAGRAPH, STRAY, TABLE, Verdicts
from rubricator.structure.tables.joining import CONTINUED
from rubricator.structure.tables.regions import FoundTable, find_tables

_RESUMABLE: frozenset[Role] = frozenset({"paragraph", "list_item", "reference", "abstract"})
_INTERRUPTIONS: frozenset[Role] = frozenset({"footnote", "caption", "figure", "table", *FURNITURE})
_AREAS: frozenset[Role] = frozenset({"figure", "signature", "form"})
# A heading repeated like this at the top of a page opens no new section.
_CONTINUED = re.compile(rf"(?i)[(–—-] ?(?:{CONTINUED}|cont)\.?\)?$").search
_LEAST_TABLE_CONFIDENCE, _SHARE_TO_TEXT = 0.7, 0.3
_DISAGREEMENT = 0.2
_MOST_INTERRUPTIONS, _MOST_NOTES = 10, 60


def cut_blocks(content: Content, verdicts: Verdicts) -> list[TextBlock]:
    """It amends the verdicts where it finds tables, and where it finds none."""
    return join_notes(_Cutter(content, verdicts).cut())


def _settle_tables(content: Content, verdicts: Verdicts) -> dict[int, FoundTable]:
    """The table of each line that is in one. Only lines that make cells are; others that seemed so are text."""
    roles = verdicts.roles
    proposed: list[bool] = (roles.argmax(axis=1) == TABLE).tolist()
    table_of = {}
    for found in find_tables(content, verdicts):
        positions = [line.position for line in found.lines]
        confidence = roles[positions, TABLE].clip(min=_LEAST_TABLE_CONFIDENCE)
        roles[positions] = 0
        roles[positions, TABLE] = confidence
        for position in positions:
            table_of[position], verdicts.starts[position] = found, 0
    table: int = TABLE
    for line in content.lines:
        if line.position in table_of:
            continue
        if proposed[line.position]:
            verdicts.set_chance(line.position, table, _SHARE_TO_TEXT * verdicts.chance(line.position, table))
            verdicts.move_chance(line.position, table, LIST_ITEM if line.marker else PARAGRAPH)
            if line.marker or line.pitch > 1.25 * content.usual_pitch or line.gaps:
                verdicts.starts[line.position] = max(verdicts.starts[line.position], 0.6)
        verdicts.set_chance(line.position, table, 0)
    return table_of


@final
class _Cutter:
    _content: Content
    _verdicts: Verdicts
    _table_of: dict[int, FoundTable]
    _blocks: list[TextBlock]
    _class_count: int
    _paragraph: int
    _list_item: int
    _heading: int

    def __init__(self, content: Content, verdicts: Verdicts) -> None:
        self._content, self._verdicts, self._blocks = content, verdicts, []
        self._class_count, self._paragraph, self._list_item, self._heading = len(CLASSES), PARAGRAPH, LIST_ITEM, HEADING
        self._table_of = _settle_tables(content, verdicts)

    def cut(self) -> list[TextBlock]:
        lines, first, role_before = self._content.lines, 0, 0
        for position in range(len(lines)):
            role, _ = self._likeliest_role(position, position + 1)
            if position and self._starts_block(position, role, role_before):
                self._add(first, position)
                first = position
            role_before = role
        self._add(first, len(lines))
        return self._blocks

    def _chance(self, position: int, role: int) -> float:
        """Only its first line shows whether a block is a paragraph or a list item, so here the two are one."""
        if role == self._paragraph:
            return self._verdicts.chance(position, role) + self._verdicts.chance(position, self._list_item)
        if role == self._heading:
            line = self._content.lines[position]
            return self._verdicts.chance(position, role) if line.phrase.count or line.letters.digits else 0.0
        return 0.0 if role == self._list_item else self._verdicts.chance(position, role)

    def _likeliest_role(self, first: int, end: int) -> tuple[int, float]:
        """With its mean chance over the lines."""
        best, best_total = 0, -1.0
        for role in range(self._class_count):
            total = 0.0
            for position in range(first, end):
                total += self._chance(position, role)
            if total > best_total:
                best, best_total = role, total
        return best, best_total / (end - first)

    def _starts_block(self, position: int, role: int, role_before: int) -> bool:
        lines = self._content.lines
        if self._verdicts.starts[position] > 0.5 or lines[position].askew != lines[position - 1].askew:
            return True
        if self._table_of and self._table_of.get(position) is not self._table_of.get(position - 1):
            return True
        if role == role_before:
            return False
        agreement = 0.0
        for other in range(self._class_count):
            agreement += self._chance(position, other) * self._chance(position - 1, other)
        return agreement < _DISAGREEMENT or STRAY in (role, role_before)

    def _add(self, first: int, end: int) -> None:
        content, verdicts = self._content, self._verdicts
        likeliest, confidence = self._likeliest_role(first, end)
        doubt = 0.0
        for position in range(first, min(end + 1, len(content.lines))):
            starts: float = float(verdicts.starts[position])
            doubt = max(doubt, min(starts, 1 - starts))
        block, line = (
            TextBlock(CLASSES[likeliest], content.lines[first:end], confidence * (1 - doubt)),
            content.lines[first],
        )
        if (found := self._table_of.get(first)) is not None:
            if found.lines[0] is line:
                self._blocks.append(TextBlock("table", found.lines, block.confidence, 0.0, found.table))
            return
        needed = (0.25 if line.marker else 4.0) * verdicts.chance(first, self._paragraph)
        if likeliest == self._paragraph and verdicts.chance(first, self._list_item) > needed:
            block.role = "list_item"
        if (earlier := _continued_by(self._blocks, block, float(verdicts.starts[first]))) is not None:
            earlier.lines += block.lines
            return
        if likeliest == self._paragraph and line.opening.found_by:
            # The two outputs share the evidence for a heading that may or may not end with its line.
            run_in: float = float(verdicts.run_in[first])
            run_in = min(run_in + verdicts.chance(first, self._heading) * (run_in > 0.2), 1.0)
            if run_in > 0.5:
                _open_with_heading(block, run_in)
        elif likeliest == self._heading and _CONTINUED(block.lines[-1].text) and _is_at_top(line, content):
            block.role = "page_header"
        self._blocks.append(block)


def _is_at_top(line: TextLine, content: Content) -> bool:
    """Of a page that has another before it. A lone page has no other place to say what its section is."""
    if line.page_index == 0:
        return False
    return line.new_page or content.near(line, -1).new_page or content.near(line, -2).new_page


def _continued_by(blocks: list[TextBlock], block: TextBlock, start_chance: float) -> TextBlock | None:
    """The earlier block that this one is the rest of."""
    line: TextLine = block.lines[0]
    if blocks and block.role in _AREAS:
        together = not line.new_page and line.pitch < 4 and (start_chance < 0.9 or block.role == "figure")
        return blocks[-1] if together and blocks[-1].role == block.role else None
    if start_chance > 0.5 or block.role not in _RESUMABLE:
        return None
    passed = 0
    for place in range(len(blocks) - 1, max(len(blocks) - _MOST_NOTES, 0) - 1, -1):
        earlier = blocks[place]
        if earlier.role not in _INTERRUPTIONS:
            alike = earlier.role == block.role or {earlier.role, block.role} == {"paragraph", "list_item"}
            return earlier if alike else None
        if earlier.role != "footnote":
            passed += 1
        if passed > _MOST_INTERRUPTIONS:
            break
    return None


def _open_with_heading(block: TextBlock, chance: float) -> None:
    opening = block.lines[0].opening
    last = 1 if opening.wraps else 0
    if len(block.lines) > last + 1 or (len(block.lines) > last and opening.end < len(block.lines[last].text)):
        block.role, block.run_in_chance = "paragraph", chance
    else:
        block.role, block.confidence = "heading", chance
