"""Which note each mark in the text calls up: a footnote on its page, or else an endnote."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from rubricator.document import FURNITURE, Block, NoteMark
from rubricator.structure.endnotes import Call, find_series, match_calls
from rubricator.structure.note_labels import RAISED_DIGITS, RAISED_MARK, SIGNS, label_of_block, plain_label

# These are marks even on the line, and so are numbers in brackets that touch a word.
_LEVEL_MARK = re.compile(rf"(?<=[^\s*∗§#])(?:{SIGNS})(?![\w*∗])|(?<=[a-z.,][a-z.,][(\[])\d{{1,2}}(?=[)\]])")
_MAY_HAVE_MARK = re.compile(rf"[*∗⁎†‡#{RAISED_DIGITS}]|[(\[]\d").search
_TAKES_POWER = re.compile(r"(?:\d|\b(?:[A-Za-z]|[kcm]m|ft|in)|[−⁻])$").search
_CALLS_NONE = frozenset({*FURNITURE, "footnote", "formula", "code"})


def tie_footnotes(blocks: list[Block]) -> None:
    ties = _footnote_ties(blocks)
    ties |= _endnote_ties(blocks, ties)
    marks = defaultdict(list)
    for call, note in ties.items():
        marks[call.block].append(NoteMark(call.start, call.end, blocks[note].id))
    for position, own in marks.items():
        blocks[position] = replace(blocks[position], note_marks=tuple(sorted(own, key=lambda mark: mark.start)))


def _footnote_ties(blocks: Sequence[Block]) -> dict[Call, int]:
    """The position of each call's note."""
    notes = defaultdict(list)
    for position, block in enumerate(blocks):
        if block.role == "footnote" and (label := label_of_block(block)):
            notes[label, block.page].append(position)
    pages = {page for _, page in notes}
    calls: list[Call] = []
    for position, block in enumerate(blocks if notes else ()):
        if any(region.page in pages for region in block.regions):
            calls += _calls(block, position)
    ties, called = {}, set()
    for call in sorted(calls):
        block = blocks[call.block]
        # The notes to a long table stand at its end.
        on_pages = (notes.get((call.label, page)) for page in (call.page, block.regions[-1].page))
        if candidates := next(filter(None, on_pages), None):
            note = candidates[min(bisect_right(candidates, call.block), len(candidates) - 1)]
            if not (call.is_doubtful and note in called and not block.cells):
                called.add(note)
                ties[call] = note
    return ties


def _endnote_ties(blocks: Sequence[Block], on_page: dict[Call, int]) -> dict[Call, int]:
    """A series whose first note is called from its own page consists of footnotes."""
    called = set(on_page.values())
    all_series = [series for series in find_series(blocks) if min(series.notes.values()) not in called]
    notes = {position for series in all_series for position in series.notes.values()}
    calls: list[Call] = []
    for position, block in enumerate(blocks if all_series else ()):
        if block.role not in ("author", "affiliation", "reference"):
            calls += [call for call in _calls(block, position) if call not in on_page or on_page[call] in notes]
    return dict(match_calls(calls, all_series))


def _calls(block: Block, position: int) -> Iterator[Call]:
    if block.role in _CALLS_NONE:
        return
    text = block.text
    raised = (span for span in block.spans if span.superscript and span.start)
    found = [match.span() for span in raised for match in RAISED_MARK.finditer(text, span.start, span.end)]
    if _MAY_HAVE_MARK(text):
        found += [match.span() for match in _LEVEL_MARK.finditer(text)]
    reached = 0
    for start, end in sorted(found):
        if start >= reached:
            line = block.lines[bisect_right(block.lines, start, key=lambda line: line.start) - 1]
            is_power = text[start].isdigit() and bool(_TAKES_POWER(text, max(start - 3, 0), start))
            yield Call(is_power, position, start, end, line.page, plain_label(text[start:end]))
            reached = end
