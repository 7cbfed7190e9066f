"""A stored document's blocks, set as pages of lines again so that the line model can read them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from rubricator.arrays import Array, centres_inside, changes, run_ends
from rubricator.document import Block, Box, Document, Page
from rubricator.layout.lines import PageLines, set_lines
from rubricator.read.page import ASCENT, DESCENT, WORD, PageWords, Style
from rubricator.tasks.titles.training.splits import mend_splits

_STYLE_OF = attrgetter(*Style._fields)


class _Line(NamedTuple):
    text: str
    styles: Array  # a number for each character
    box: Box
    owner: int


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


def set_again(document: Document, groups: Sequence[list[Block]]) -> tuple[list[PageLines], Array]:
    """The pages, and for each of their lines the position of the group that it starts in.

    Rules, shading and pictures are not stored, and a line's characters are taken to be equally wide.
    """
    styles: dict[Style, int] = {}
    by_page = defaultdict[int, list[_Line]](list)
    for owner, group in enumerate(groups):
        for block in group:
            for number, line in _lines(block, owner, styles):
                by_page[number].append(line)
    pages, owners = [], [np.zeros(0, int)]
    for page in document.pages:
        if lines := by_page[page.number]:
            pages += set_lines([_words(page, lines, list(styles))])
            openings = pages[-1].lines["box"].copy()
            openings[:, 2] = openings[:, 0] + 0.1
            boxes = np.array([line.box for line in lines]) + np.array([-0.1, -0.1, 0.2, 0.1])
            stored, found = centres_inside(openings, boxes)
            owners.append(np.full(len(openings), -1))
            owners[-1][found] = np.take([line.owner for line in lines], stored)
    return pages, np.concatenate(owners)


def _lines(block: Block, owner: int, styles: dict[Style, int]) -> Iterator[tuple[int, _Line]]:
    """Each line's page, and the line. Ranges are stretched or cut to fit a text that was edited."""
    if not (block.lines and block.spans):
        return
    numbers = np.array([styles.setdefault(Style(*_STYLE_OF(span)), len(styles)) for span in block.spans])
    of_character = numbers.take(
        np.searchsorted([s.end for s in block.spans], range(len(block.text)), "right"), mode="clip"
    )
    for line in block.lines:
        part = slice(line.start, None if line is block.lines[-1] else line.end)
        if block.text[part].strip():
            yield line.page, _Line(block.text[part], of_character[part], line.box, owner)


def _words(page: Page, lines: list[_Line], styles: list[Style]) -> PageWords:
    text = "".join(line.text for line in lines)
    codes = np.frombuffer(text.encode("utf-32-le"), "<u4")
    lengths = np.array([len(line.text) for line in lines])
    line_of, style_of = np.repeat(np.arange(len(lines)), lengths), np.concatenate([line.styles for line in lines])
    blank = np.fromiter(map(str.isspace, text), bool)
    after_space = changes(line_of) | changes(blank)
    starts = np.flatnonzero(after_space | changes(style_of))
    starts, ends = starts[~blank[starts]], run_ends(starts, len(text))[~blank[starts]]

    line = line_of[starts]
    left, top, right, bottom = np.array([line.box for line in lines])[line].T
    advance, first = (right - left) / lengths[line], (lengths.cumsum() - lengths)[line]
    used, style = np.unique(style_of[starts], return_inverse=True)
    words = np.zeros(len(starts), WORD)
    words["start"], words["end"], words["style"], words["spaced"] = starts, ends, style, after_space[starts]
    words["size"] = np.maximum([styles[number].size for number in used], 1)[style]
    words["baseline"] = bottom - (bottom - top) * DESCENT / (ASCENT + DESCENT)
    words["box"] = np.column_stack([left + advance * (starts - first), top, left + advance * (ends - first), bottom])
    return PageWords(page, codes=codes, words=words, styles=[styles[number] for number in used])
