"""Where to cut a run of blocks, so that each part fits a size and as much of the tree as can be stays together."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from rubricator.document import Block
from rubricator.export.measures import Measure
from rubricator.export.plain_text import gap_between
from rubricator.export.sentences import sentence_starts
from rubricator.export.wording import STRUCK_CLOSES, STRUCK_OPENS, Wording, trimmed, trimmed_part

# What a cut costs. Most of those between two blocks cost the second's depth in the tree, which is less than these.
_LINE, _TIE, _SENTENCE, _PHRASE, _COMMA, _WORD, _IN_WORD = range(10**9, 10**9 + 7)
_AFTER_HEADING, _IN_HEADING, _ANYWHERE = range(_IN_WORD + 1, _IN_WORD + 4)
_START, _END = -1, -2
_PATTERNS = {
    _LINE: re.compile(r"\n\s*"),
    _PHRASE: re.compile(r"[;:]\s+|[；：\t]\s*"),
    _COMMA: re.compile(r"[,،]\s+|[，、]\s*"),
    _WORD: re.compile(r"\s+"),
    _IN_WORD: re.compile(r"\S{40}"),
}
_BEFORE_INDENT = re.compile(r"\n(?:[ \t]*+\n)*+")
_SPACES = re.compile(r"\s*")
_MOST_SAVED_A_CHARACTER = len(STRUCK_OPENS + STRUCK_CLOSES) + 1


class Piece(NamedTuple):
    """The characters `block.text[start:end]`."""

    block: Block
    start: int
    end: int


def is_heading(block: Block) -> bool:
    return block.role in ("heading", "title")


class Run:
    """Blocks set end to end, any headings first. Positions count along that text."""

    def __init__(self, blocks: Sequence[Block], depths: dict[str | None, int]) -> None:
        self._blocks, self._wordings = blocks, [Wording(block, in_columns=True) for block in blocks]
        self._gaps = [*(gap_between(*pair) for pair in pairwise(blocks)), ""]
        texts = [block.text + gap for block, gap in zip(blocks, self._gaps, strict=True)]
        self._text, self._starts = "".join(texts), [0, *accumulate(map(len, texts))]
        self._costs = [_START, *(_cost_between(*pair, depths) for pair in pairwise(blocks)), _END]
        self._inner: dict[tuple[int, int], list[int]] = {}

    def split(self, size: int, measure: Measure) -> Iterator[tuple[str, list[Piece]]]:
        """The text of each part, and the pieces that it is made of."""
        reach, start = measure.reach(self._text, size), 0
        while start < len(self._text):
            farthest = self._after_spaces(min(reach(start), len(self._text)))
            while True:
                end = self._best_cut(start, max(farthest, start + 1))
                text, pieces = self._cut(start, end)
                # Marks and tabs take room too, and a part's tokens may differ from those of the whole.
                if (excess := measure.count(text) - size) <= 0 or end == start + 1:
                    break
                farthest = end - max(excess // _MOST_SAVED_A_CHARACTER, 1)
            if pieces:
                yield text, pieces
            start = end

    def _after_spaces(self, position: int) -> int:
        spaces = _SPACES.match(self._text, position)
        return spaces.end() if spaces else position

    def _best_cut(self, start: int, farthest: int) -> int:
        """The cheapest cut in reach, and of those the last."""
        first, last = bisect_right(self._starts, start) - 1, bisect_right(self._starts, farthest) - 1
        # What starts inside a clause ends with that clause.
        depth = min(self._costs[first], _LINE) if start == self._starts[first] else _LINE
        best = (_ANYWHERE, -farthest)
        for index in range(first + 1, last + 1):
            if self._costs[index] < depth:
                return self._starts[index]
            best = min(best, (self._costs[index], -self._starts[index]))
        for kind in (_LINE, _SENTENCE, _PHRASE, _COMMA, _WORD, _IN_WORD):
            if best[0] < kind:
                break
            for index in range(first, min(last + 1, len(self._blocks))):
                cuts = self._cuts_inside(index, kind)
                if (count := bisect_right(cuts, farthest)) and cuts[count - 1] > start:
                    best = min(best, (_IN_HEADING if is_heading(self._blocks[index]) else kind, -cuts[count - 1]))
        return -best[1]

    def _cuts_inside(self, index: int, kind: int) -> list[int]:
        if (index, kind) not in self._inner:
            text = self._blocks[index].text
            pattern = _BEFORE_INDENT if kind == _LINE and self._blocks[index].role == "code" else _PATTERNS.get(kind)
            cuts = [at.end() for at in pattern.finditer(text)] if pattern else sentence_starts(text)
            opens, closes = trimmed(text, 0, len(text))
            self._inner[index, kind] = [self._starts[index] + cut for cut in cuts if opens < cut < closes]
        return self._inner[index, kind]

    def _cut(self, start: int, end: int) -> tuple[str, list[Piece]]:
        texts, pieces = [], []
        for index in range(bisect_right(self._starts, start) - 1, bisect_left(self._starts, end)):
            block, offset = self._blocks[index], self._starts[index]
            opens, closes = trimmed_part(block, max(start - offset, 0), end - offset)
            opens = max(opens, start - offset)
            if opens < closes:
                pieces.append(Piece(block, opens, closes))
                texts += [self._wordings[index].cut(opens, closes), self._gaps[index]]
        return "".join(texts[:-1]), pieces


def _cost_between(previous: Block, block: Block, depths: dict[str | None, int]) -> int:
    if is_heading(previous):
        return _AFTER_HEADING
    if is_heading(block) or block.id == previous.caption_of or block.caption_of == previous.id:
        return _TIE
    return depths[block.id]
