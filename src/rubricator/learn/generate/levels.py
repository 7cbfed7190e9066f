"""One level of a document's outline: how it is numbered and how its headings look."""

from dataclasses import dataclass
from typing import Literal

from rubricator.document.numerals import letters, roman
from rubricator.learn.generate.made_up_text import Case
from rubricator.learn.generate.style import Pen, Shape

# "stacked" puts the number on a line above the caption.
Placement = Literal["own_line", "stacked", "run_in"]
Path = tuple[int, ...]


def format_label(template: str, path: Path) -> str:
    """Fill in a template such as "({a})" or "Section {path}" for the item that `path` counts down to."""
    count = path[-1]
    letter = letters(count)
    return template.format(
        n=count,
        a=letter,
        A=letter.upper(),
        I=roman(count),
        i=roman(count).lower(),
        path=".".join(map(str, path)),
        padded=".".join([*map(str, path[:-1]), f"{count:02}"]),
    )


def is_worded(template: str) -> bool:
    """Whether a word or a section sign stands before the number."""
    return template[:1].isalpha() or template.startswith("§")


def number_of(label: str) -> str | None:
    """A label without its full stop. A bullet is no number."""
    return label.removesuffix(".") if any(map(str.isalnum, label)) else None


@dataclass(frozen=True)
class Level:
    template: str  # empty where the level is unnumbered
    pen: Pen
    number_pen: Pen
    shape: Shape
    case: Case = "title"
    placement: Placement = "own_line"
    separator: str = " "  # between number and caption
    closing: str = ""  # after the caption


@dataclass(frozen=True)
class Echo:
    """A running header that repeats the current top heading, `lift` points above the text."""

    pen: Pen
    shape: Shape
    lift: float
    suffix: str
    on_openings: bool  # whether it also stands above the true heading, which otherwise takes its place
