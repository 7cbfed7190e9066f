"""Seeded, made-up PDFs together with their exact structure, for training and for property tests."""

import dataclasses
from collections.abc import Callable
from typing import Literal, NamedTuple

from rubricator.document import Document
from rubricator.learn.generate.article import write_article
from rubricator.learn.generate.contract import write_contract
from rubricator.learn.generate.dice import Dice
from rubricator.learn.generate.handbook import write_handbook
from rubricator.learn.generate.judgment import write_judgment
from rubricator.learn.generate.letter import write_letter
from rubricator.learn.generate.made_up_text import Words
from rubricator.learn.generate.manual import write_manual
from rubricator.learn.generate.margin_numbers import add_margin_numbers
from rubricator.learn.generate.memo import write_memo
from rubricator.learn.generate.page_furniture import add_furniture
from rubricator.learn.generate.report import write_report
from rubricator.learn.generate.slides import write_slides
from rubricator.learn.generate.statute import write_statute
from rubricator.learn.generate.style import Genre, Theme, as_court_paper, as_plain_text, as_slides, choose_theme
from rubricator.learn.generate.transcript import write_transcript
from rubricator.learn.generate.writer import Writer

__all__ = ["Kind", "generate"]

Kind = Genre | Literal["letter", "memo", "judgment", "transcript", "statute", "manual", "slides", "handbook"]


class _Recipe(NamedTuple):
    compose: Callable[[Writer], None]
    share: float  # of all documents, in per cent
    genres: tuple[Genre, ...]  # whose words and looks it may take
    note_share: float  # of its documents, those with footnotes or endnotes


_RECIPES: dict[Kind, _Recipe] = {
    "contract": _Recipe(write_contract, 25, ("contract",), 0.25),
    "report": _Recipe(write_report, 19, ("report",), 0.4),
    "article": _Recipe(write_article, 9, ("article",), 0.5),
    "letter": _Recipe(write_letter, 5, ("contract", "contract", "report"), 0.15),
    "memo": _Recipe(write_memo, 13, ("contract", "contract", "report"), 0.15),
    "judgment": _Recipe(write_judgment, 10, ("report",), 0.75),
    "transcript": _Recipe(write_transcript, 2, ("report",), 0),
    "statute": _Recipe(write_statute, 7, ("contract",), 0.25),
    "manual": _Recipe(write_manual, 6, ("report",), 0.15),
    "slides": _Recipe(write_slides, 4, ("report",), 0),
    "handbook": _Recipe(write_handbook, 0, ("report",), 0.15),  # only the code network learns from these
}


def generate(seed: int, kind: Kind | None = None) -> tuple[bytes, Document]:
    """A PDF of 1 to 14 pages and its true structure. The same arguments always give the same bytes."""
    dice = Dice(seed)
    with dice.aside("kind"):
        kind = kind or dice.choices(list(_RECIPES), [recipe.share for recipe in _RECIPES.values()])[0]
    recipe, from_court = _RECIPES[kind], kind in ("judgment", "transcript")
    genre = dice.choice(recipe.genres)
    words = Words(dice, legal=genre == "contract", english_share=0.25 if kind == "statute" else 0.65)
    writer = Writer(dice, _choose_looks(dice, kind, genre), words, genre, recipe.note_share)
    recipe.compose(writer)
    writer.write_endnotes()
    writer.flow.close_column()
    # Transcripts number their own lines, and slides have their own footers.
    if kind not in ("transcript", "slides"):
        add_margin_numbers(writer, from_court)
    if kind != "slides":
        add_furniture(writer, from_court)
    return writer.sheet.pdf(), writer.sheet.document()


def _choose_looks(dice: Dice, kind: Kind, genre: Genre) -> Theme:
    theme = choose_theme(dice, genre)
    if kind != genre:
        theme = dataclasses.replace(theme, columns=theme.columns if kind == "statute" else 1, shortfalls=())
    if kind in ("judgment", "transcript"):
        return as_court_paper(theme, dice)
    if kind == "slides":
        return as_slides(theme, dice)
    if kind == "memo" and dice.chance(0.25):
        return as_plain_text(theme)
    if kind not in ("article", "letter") and theme.height > 700 and dice.chance(0.07):
        return dataclasses.replace(theme, top=dice.uniform(118, 145), letterhead=True)
    return theme
