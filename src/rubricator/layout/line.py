"""A printed line, and a page of them."""

# Compiled with Cython.

from dataclasses import dataclass, field
from typing import NamedTuple, final

from rubricator.document import Page
from rubricator.document.numbering import Marker
from rubricator.geometry import Rectangle
from rubricator.layout.faces import NO_FACE, Face
from rubricator.lettering import NO_LETTERS, NO_WORDS, Letters, Phrase
from rubricator.read.words import FormulaRow, Unread, Word

RULE_REACH = 60.0  # a rule or picture that lies further from a line counts as this far
BY_STYLE, BY_PUNCTUATION, BY_CAPITALS = 1, 2, 3


@final
@dataclass(slots=True, eq=False)
class Opening:
    """The phrase that opens a line's text, which may be a run-in heading."""

    face: Face
    found_by: int = 0  # what sets it off from the rest; 0 if there is no such phrase
    end: int = 0  # an offset in the line, or in the next one if it `wraps`
    wraps: bool = False
    phrase: Phrase = NO_WORDS
    next_words: Phrase = NO_WORDS  # the few after it


NO_OPENING = Opening(NO_FACE)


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

    # Set for every line by structure/lines/style.py.
    index: int = 0  # among all the document's lines
    page_index: int = 0  # its page's position among those that were read
    page_width: float = 1.0
    page_height: float = 1.0
    letters: Letters = NO_LETTERS
    phrase: Phrase = NO_WORDS  # all its words
    face: Face = NO_FACE  # of its longest span
    opening_face: Face = NO_FACE
    closing_face: Face = NO_FACE
    span_count: int = 0
    size: float = 1.0  # that of `face`, but at least 1
    largest_size: float = 1.0
    bold: float = 0.0  # this and the next four are shares of its characters
    italic: float = 0.0
    underline: float = 0.0
    math_font: float = 0.0
    fixed_pitch: float = 0.0
    capitals: bool = False
    look: int = 0  # equal for lines of one size, font, colour, emphasis and case
    wording: int = 0  # equal for lines of the same words, whatever their numbers
    first_of_wording: bool = False
    repeats: int = 0  # other lines of its wording
    repeats_in_place: int = 0  # those of them that stand at its height, in its size
    first_in_place: bool = True  # none of those comes before it

    # Set for content lines by structure/lines/content.py.
    position: int = -1  # among the content lines
    new_page: bool = False
    new_column: bool = False
    jumps: bool = False  # it is not below the line before
    pitch: float = 0.0  # from the baseline before, in ems; 0 where it jumps
    measure_left: float = 0.0  # the edges between which its text was set
    measure_right: float = 0.0
    margin: float = 0.0  # the x from which its indent counts
    indent: float = 0.0  # in ems of the body text
    slack: float = 0.0  # the room to its right, likewise
    centred: bool = False
    marker: Marker | None = None  # the number or bullet that opens it
    text_start: int = 0  # the offset after the marker
    text_left: float = 0.0
    after_marker: Phrase = NO_WORDS
    opening: Opening = NO_OPENING
    like_contents_entry: bool = False
    contents_entry: int = -1  # the position of the line in the printed contents that lists it
    is_listed_elsewhere: bool = False  # its opening words are those of a line that the contents list

    def place_at(self, offset: int) -> int:
        """Which of the words holds a character, or precedes it if that is a space."""
        low, high = 0, len(self.words) - 1
        while low < high:
            middle = (low + high + 1) // 2
            if self.words[middle].start <= offset:
                low = middle
            else:
                high = middle - 1
        return low

    def word_at(self, offset: int) -> Word:
        return self.words[self.place_at(offset)]


@final
@dataclass(slots=True, eq=False)
class Rule:
    """A level rule lies `at` a height and runs from left to right. An upright one lies `at` an x and runs down."""

    at: float
    start: float
    end: float


class StandIn(NamedTuple):
    """Where the layout has put a table's turned label, as a level line, and where that is printed."""

    placed: Rectangle
    printed: Rectangle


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
    stand_ins: list[StandIn] = field(default_factory=list)
    # A sideways table is a part of its page with a frame of its own, and the text below it is another.
    later_parts: list["PageLines"] = field(default_factory=list)
    formulas: list[FormulaRow] = field(default_factory=list)
    hidden_text: str = ""
