"""A stored document's blocks, set as pages of lines again so that the line model can read them."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from operator import attrgetter

from rubricator.document import Block, Document, Line
from rubricator.layout.line import PageLines, TextLine
from rubricator.layout.lines import set_lines
from rubricator.read.page import ASCENT, DESCENT, Style
from rubricator.read.words import PageWords, Word
from rubricator.tasks.titles.training.splits import mend_splits

_STYLE_OF = attrgetter(*Style._fields)
_WORDS = re.compile(r"\S+").finditer


def printed_together(blocks: Sequence[Block]) -> list[list[Block]]:
    """Blocks with text, in groups that share a printed line: a run-in heading and the text that it opens."""
    groups: list[list[Block]] = []
    for block in mend_splits([block for block in blocks if block.text.strip()]):
        if groups and len(groups[-1]) == 1 and _runs_in(groups[-1][0], block):
            groups[-1].append(block)
        else:
            groups.append([block])
    return groups


def _runs_in(first: Block, second: Block) -> bool:
    if not (first.lines and second.lines):
        return False
    last, following = first.lines[-1], second.lines[0]
    _, top, _, bottom = last.box
    level = last.page == following.page and abs(following.box[1] - top) + abs(following.box[3] - bottom) < 1
    return level and (first.run_in or 0 <= following.box[0] - last.box[2] < bottom - top)


def set_again(document: Document, groups: Sequence[list[Block]]) -> tuple[list[PageLines], dict[TextLine, int]]:
    """The pages, and for each of their lines in turn the position of the group that it starts in.

    Rules, shading and pictures are not stored, and a line's characters are taken to be equally wide.
    """
    by_page, owner_of = defaultdict[int, list[Word]](list), dict[Word, int]()
    for owner, group in enumerate(groups):
        for block in group:
            styles = [Style(*_STYLE_OF(span)) for span in block.spans]
            ends = [span.end for span in block.spans[:-1]] + [len(block.text)]
            for line in block.lines if styles else ():
                for word in _words(block, line, styles, ends):
                    by_page[line.page].append(word)
                    owner_of[word] = owner
    pages = [set_lines(PageWords(page, 0, by_page[page.number])) for page in document.pages if by_page[page.number]]
    return pages, {line: owner_of[line.words[0]] for page in pages for line in page.lines}


def _words(block: Block, line: Line, styles: list[Style], ends: list[int]) -> Iterator[Word]:
    """Each of the `styles` lasts until its end. Ranges are stretched or cut to fit a text that was edited."""
    text = block.text[line.start : None if line is block.lines[-1] else line.end]
    left, top, right, bottom = line.box
    advance, baseline = (right - left) / max(len(text), 1), bottom - (bottom - top) * DESCENT / (ASCENT + DESCENT)
    for match in _WORDS(text):
        start = match.start()
        while start < match.end():
            span = bisect_right(ends, line.start + start, hi=len(ends) - 1)
            end, style = min(ends[span] - line.start, match.end()), styles[span]
            box = left + advance * start, top, left + advance * end, bottom
            yield Word(*box, text[start:end], baseline, max(style.size, 1.0), style, start == match.start())
            start = end
