"""What every reader hands on for a page, whatever the kind of file: its styled words and its graphics."""

# Compiled with Cython.

import re
from dataclasses import dataclass, field
from typing import NamedTuple, final

from rubricator.document import Box, Page
from rubricator.geometry import Rectangle
from rubricator.read.page import Style

CHECK_BOXES = ("☒", "☐")
EQUATION_NUMBER = re.compile(r" \((?:[A-Z]\.?)?\d{1,3}(?:[.-]\d{1,3}){0,2}[a-z]?\)$").search


@final
@dataclass(slots=True, eq=False)
class Word(Rectangle):
    """A word, or as much of one as has a single style. Neighbours in one style share one `Style` object."""

    text: str
    baseline: float
    size: float
    style: Style
    spaced: bool = True  # a space precedes it
    askew: bool = False  # it runs across the page's main text
    tied: bool = False  # it follows the word before it, wherever it stands
    backward: bool = False  # it is in text that reads leftwards
    tag: int = 0  # the heading level that the file's tags give it
    # Set by the layout.
    start: int = 0  # its offset in its line's text; until then, the PDF reader's place among the page's characters
    raised: bool = False  # a superscript
    lowered: bool = False  # a subscript


@final
@dataclass(slots=True, eq=False)
class Graphic(Rectangle):
    kind: int  # HORIZONTAL, VERTICAL, FRAME, FILL, CURVE or IMAGE
    shade: float = -1.0  # from 0 (black) to 1 (white); -1 where it is unknown or nothing is filled
    depth: int = 0  # its place in the page's painting order


class Bearing(NamedTuple):
    """Which way an askew word runs, in degrees anticlockwise, and where its baseline starts."""

    angle: float
    x: float
    y: float


class FormulaRow(NamedTuple):
    """A printed row of mathematics, which may be a displayed formula or a line of one."""

    box: Box
    length: int  # its characters, less spaces and the number at its end
    latex: str | None
    plain_words: int  # those of a sentence, outside its fractions
    cells: int  # wide gaps at which no sign stands
    is_tall: bool  # it has a fraction in type of full size
    is_equation: bool


@final
@dataclass(slots=True, eq=False)
class Outlined(Rectangle):
    """Text whose letters are drawn as shapes."""

    letters: float  # as many as its long lines have room for


@final
@dataclass(slots=True, eq=False)
class PageWords:
    """Positions are in the reading frame: the page turned so that most of its text is upright."""

    page: Page
    turns: int = 0  # clockwise quarter turns from the reading frame to the page as a viewer shows it
    words: list[Word] = field(default_factory=list)
    graphics: list[Graphic] = field(default_factory=list)
    one_column: bool = False
    bearings: dict[Word, Bearing] = field(default_factory=dict)  # of a PDF's askew words
    formulas: list[FormulaRow] = field(default_factory=list)
    outlined: list[Outlined] = field(default_factory=list)
    hidden_text: str = ""  # what was left out because a reader cannot see it


class Unread(NamedTuple):
    """A page that OCR has to add to: within its `pasted` pictures and outlined passages, or else all over."""

    typed: PageWords
    pasted: tuple[Rectangle, ...] = ()


def span_end(words: list[Word], first: int) -> int:
    """The place of the first word after the `first` that has another style. The count of words if none has."""
    style, place = words[first].style, first + 1
    while place < len(words) and (words[place].style is style or words[place].style == style):
        place += 1
    return place
