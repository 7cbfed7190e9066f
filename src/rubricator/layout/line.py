"""A printed line, and a page of them."""

# Compiled with Cython.

from dataclasses import dataclass, field
from typing import final

from rubricator.document import Page
from rubricator.geometry import Rectangle
from rubricator.read.words import Unread, Word

RULE_REACH = 60.0  # a rule or picture that lies further from a line counts as this far


@final
@dataclass(slots=True, eq=False)
class TextLine(Rectangle):
    """The layout measures a line on its page. The structure stages then add what the whole document shows of it."""

    text: str
    words: list[Word]
    page: int  # the page's number
    baseline: float = 0.0
    askew: bool = False
    apart: bool = False  # outside the flow of the text: askew, or a number in the margin
    tag: int = 0  # the heading level that the file's tags give it
    column: int = 0  # counted from 0 on each page
    column_left: float = 0.0
    column_right: float = 0.0
    first_word_right: float = 0.0
    last_run_left: float = 0.0
    gaps: int = 0  # wide ones, as between cells
    widest_gap: float = 0.0  # in ems
    runs_in_row: int = 1  # at this height in the column, those of other cells included
    rule_above: float = RULE_REACH  # the distance to the nearest
    rule_below: float = RULE_REACH
    uprights: int = 0  # vertical rules at this height
    dividers: int = 0  # those of them that stand inside the column
    backing: float = 0.0  # the darkness of the fill behind it
    curves: int = 0  # nearby
    to_picture: float = RULE_REACH  # the distance to the nearest; 0 or less inside one
    grid: int = 0  # which of the page's ruled grids holds it, from 1

    # Set by the structure stages.
    page_index: int = 0  # its page's position among those that were read
    position: int = -1  # among the document's content lines; -1 for furniture
    size: float = 1.0  # of most of its letters
    pitch: float = 0.0  # from the baseline before, in ems; 0 at the top of a column
    centred: bool = False
    digits: int = 0


@final
@dataclass(slots=True, eq=False)
class Rule:
    """A level rule lies `at` a height and runs from left to right. An upright one lies `at` an x and runs down."""

    at: float
    start: float
    end: float


@final
@dataclass(slots=True, eq=False)
class PageLines:
    """Positions are in the reading frame, as in `PageWords`, or in its mirror image if the page reads `leftwards`."""

    page: Page
    turns: int
    lines: list[TextLine] = field(default_factory=list)
    pictures: list[Rectangle] = field(default_factory=list)
    level_rules: list[Rule] = field(default_factory=list)  # each list is sorted by `at`
    upright_rules: list[Rule] = field(default_factory=list)
    leftwards: bool = False
    unread: Unread | None = None
