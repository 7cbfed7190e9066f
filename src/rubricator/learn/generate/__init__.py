"""Seeded, made-up PDFs together with their exact structure, for training and for property tests."""

import dataclasses
from typing import Literal

from rubricator.document import Document
from rubricator.learn.generate.article import write_article
from rubricator.learn.generate.contract import write_contract
from rubricator.learn.generate.dice import Dice
from rubricator.learn.generate.letter import write_letter
from rubricator.learn.generate.memo import write_memo
from rubricator.learn.generate.page_furniture import add_furniture
from rubricator.learn.generate.report import write_report
from rubricator.learn.generate.style import Genre, as_plain_text, choose_theme
from rubricator.learn.generate.writer import Writer

__all__ = ["Kind", "generate"]

Kind = Genre | Literal["letter", "memo"]

_COMPOSERS = {
    "contract": write_contract,
    "report": write_report,
    "article": write_article,
    "letter": write_letter,
    "memo": write_memo,
}


def generate(seed: int, kind: Kind | None = None) -> tuple[bytes, Document]:
    """A PDF of 1 to 14 pages and its true structure. The same arguments always give the same bytes."""
    dice = Dice(seed)
    genre: Genre = dice.choices(("contract", "report", "article"), (45, 35, 20))[0]
    with dice.aside("kind"):
        kind = kind or dice.choices(list[Kind](("letter", "memo", genre)), (8, 15, 77))[0]
    if kind == "letter" or kind == "memo":
        # These borrow the words and looks of a longer genre, in one column.
        genre = "report" if genre == "report" else "contract"
        theme = dataclasses.replace(choose_theme(dice, genre), columns=1, shortfalls=())
        if kind == "memo" and dice.chance(0.25):
            theme = as_plain_text(theme)
    else:
        genre, theme = kind, choose_theme(dice, kind)
    writer = Writer(dice, theme, genre)
    _COMPOSERS[kind](writer)
    writer.flow.close_column()
    add_furniture(writer)
    return writer.sheet.pdf(), writer.sheet.document()
