"""Each page's words, set as lines in reading order."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rubricator.arrays import (
    Array,
    changes,
    heaviest,
    joined,
    run_ends,
    slices_of,
)
from rubricator.document import Page
from rubricator.layout.figures import find_pictures, note_surroundings
from rubricator.layout.mirror import mirrored, reads_leftwards
from rubricator.layout.order import order_words
from rubricator.layout.rules import NO_RULES, Rules, find_grids, find_rules, grid_of
from rubricator.read.page import PageWords, Style, Unread, frame_size

_MOST_RAISED_WORDS = 5

LINE = np.dtype(
    [
        ("page", "i4"),
        ("box", "f4", 4),
        ("baseline", "f4"),
        ("askew", "?"),
        ("apart", "?"),  # outside the flow of the text: askew, or a number in the margin
        ("tag", "i1"),
        ("column", "i4"),
        ("column_left", "f4"),
        ("column_right", "f4"),
        ("first_word_right", "f4"),
        ("last_run_left", "f4"),
        ("gaps", "i4"),  # wide ones, as between cells
        ("widest_gap", "f4"),
        ("abreast", "i4"),  # runs at this height in the column, other cells included
        ("rule_above", "f4"),
        ("rule_below", "f4"),
        ("uprights", "i4"),  # vertical rules at this height
        ("dividers", "i4"),  # those of them that stand inside the column
        ("backing", "f4"),  # darkness of the fill behind the line
        ("curves", "i4"),
        ("to_picture", "f4"),
        ("grid", "i4"),  # which of the page's ruled grids holds the line, from 1
    ],
    align=True,
)
SPAN = np.dtype([("line", "i4"), ("start", "i4"), ("end", "i4"), ("style", "i4"), ("raised", "?")], align=True)
PLACE = np.dtype(
    [
        ("line", "i4"),
        ("start", "i4"),
        ("left", "f4"),
        ("right", "f4"),
        ("top", "f4"),
        ("bottom", "f4"),
        ("end", "i4"),
        ("style", "i4"),  # among the page's styles
        ("spaced", "?"),
        ("askew", "?"),
    ],
    align=True,
)


@dataclass(slots=True)
class PageLines:
    """Positions are in the reading frame, as in `PageWords`, or in its mirror image if the page reads `leftwards`.

    `places` says where each word of a line stands.
    """

    page: Page
    turns: int
    texts: list[str]
    lines: Array
    spans: Array
    places: Array
    styles: list[Style]
    pictures: Array
    rules: Rules = NO_RULES
    leftwards: bool = False
    unread: Unread | None = None


def set_lines(contents: Sequence[PageWords]) -> list[PageLines]:
    """The pages are worked on together, for speed. No page's result depends on the others."""
    sizes = np.array([frame_size(content.page, content.turns) for content in contents])
    leftwards = np.array([reads_leftwards(content) for content in contents])
    contents = [mirrored(one, sizes[k, 0].item()) if leftwards[k] else one for k, one in enumerate(contents)]
    codes, words, graphics = _gathered(contents)
    pictures = find_pictures(graphics, words, sizes.prod(axis=1))
    rules = find_rules(graphics, len(contents))
    if not len(words):
        texts, (lines, spans, places) = list[str](), (np.zeros(0, kind) for kind in (LINE, SPAN, PLACE))
    else:
        grids = list(map(find_grids, rules))
        words, line_of_word, fields = order_words(contents, codes, words, pictures, grids, sizes, leftwards)
        lines = np.zeros(line_of_word[-1] + 1, LINE)
        for name, values in fields.items():
            lines[name] = values
        _measure(lines, words, line_of_word)
        note_surroundings(lines, lines["page"].astype(int), graphics, pictures)
        for own, its_grids in zip(slices_of(lines["page"], len(contents)), grids, strict=True):
            if len(its_grids):
                lines["grid"][own] = grid_of(lines["box"][own], its_grids)
        texts, spans, places = _write(codes, words, line_of_word)

    page = lines["page"].astype(int)
    lines["page"] = np.array([content.page.number for content in contents])[page]
    line_in_page = np.arange(len(page)) - page.searchsorted(page)
    parts = [slices_of(of, len(contents)) for of in (page, page[spans["line"]], page.take(places["line"]))]
    spans["line"], places["line"] = line_in_page[spans["line"]], line_in_page.take(places["line"])
    return [
        PageLines(one.page, one.turns, texts[a], lines[a], spans[b], places[c], one.styles, *drawn)
        for one, a, b, c, *drawn in zip(contents, *parts, pictures, rules, leftwards.tolist(), strict=True)
    ]


def _gathered(contents: Sequence[PageWords]) -> tuple[Array, Array, Array]:
    """The codes, words and graphics of all the pages."""
    words, graphics = joined([one.words for one in contents]), joined([one.graphics for one in contents])
    letters, word_counts, graphic_counts = np.array([(len(c.codes), len(c.words), len(c.graphics)) for c in contents]).T
    words["page"], graphics["page"] = (np.arange(len(contents)).repeat(n) for n in (word_counts, graphic_counts))
    offsets = (letters.cumsum() - letters).repeat(word_counts)
    words["start"] += offsets
    words["end"] += offsets
    return np.concatenate([content.codes for content in contents]), words, graphics


def _measure(lines: Array, words: Array, line_of_word: Array) -> None:
    starts_line = changes(line_of_word)
    firsts, box = np.flatnonzero(starts_line), words["box"]
    main_word = heaviest(words["end"] - words["start"], firsts)
    for side, outermost in enumerate((np.minimum, np.minimum, np.maximum, np.maximum)):
        lines["box"][:, side] = outermost.reduceat(box[:, side], firsts)
    lines["baseline"], lines["askew"] = words["baseline"][main_word], words["askew"][firsts]
    lines["tag"] = np.maximum.reduceat(words["tag"], firsts)

    gap = np.zeros(len(words))
    gap[1:] = (box[1:, 0] - box[:-1, 2]) / words["size"][1:]
    gap[starts_line | words["tied"]] = 0
    lines["gaps"], lines["widest_gap"] = np.add.reduceat(gap > 1.4, firsts), np.maximum.reduceat(gap, firsts)
    spaced = np.hstack([np.flatnonzero(words["spaced"]), len(words)])
    second = spaced[spaced.searchsorted(firsts, side="right")]
    lines["first_word_right"] = box[second - 1, 2]


def _write(codes: Array, words: Array, line_of_word: Array) -> tuple[list[str], Array, Array]:
    """Each line's text, its runs of one style and its words' places. A space between two styles goes with the first."""
    starts_line, lengths = changes(line_of_word), words["end"] - words["start"]
    widths = lengths + words["spaced"]
    starts = widths.cumsum() - lengths
    source = (words["start"] - starts).repeat(widths)
    written = codes.take(source + np.arange(len(source)), mode="clip").astype("<u4", copy=False)
    written[starts[words["spaced"]] - 1] = ord(" ")
    line_starts = starts[starts_line]
    written[line_starts - 1] = ord("\n")

    firsts = np.flatnonzero(starts_line | changes(words["style"]))
    spans = np.zeros(len(firsts), SPAN)
    line = line_of_word[firsts]
    following = run_ends(firsts, len(words))
    stops = np.hstack([starts - starts_line, len(written)])[following]
    spans["line"], spans["style"] = line, words["style"][firsts]
    spans["start"], spans["end"] = starts[firsts] - line_starts[line], stops - line_starts[line]
    spans["raised"] = _are_raised(words, firsts, starts_line)
    places = np.zeros(len(words), PLACE)
    places["line"], places["start"] = line_of_word, starts - line_starts[line_of_word]
    places["end"] = places["start"] + lengths
    places["left"], places["top"], places["right"], places["bottom"] = words["box"].T
    places["style"], places["spaced"], places["askew"] = words["style"], words["spaced"], words["askew"]
    return str(written[1:].data, "utf-32-le").split("\n"), spans, places


def _are_raised(words: Array, firsts: Array, starts_line: Array) -> Array:
    """Which spans are smaller and higher than the word that they follow, or at the start of a line precede."""
    opens = starts_line[firsts]
    own = np.where(opens, run_ends(firsts, len(words)) - 1, firsts)
    other = np.where(opens, np.minimum(own + 1, len(words) - 1), own - 1)
    size, baseline, box = words["size"], words["baseline"], words["box"]
    gap = np.maximum(box[own, 0] - box[other, 2], box[other, 0] - box[own, 2])
    beside = ~starts_line[np.maximum(own, other)] & (gap < (0.5 + 2 * opens) * size[other]) & ~words["askew"][own]
    raised: Array = beside & (size[own] < 0.9 * size[other]) & (baseline[own] < baseline[other] - 0.18 * size[other])
    return raised & (run_ends(firsts, len(words)) - firsts <= _MOST_RAISED_WORDS)
