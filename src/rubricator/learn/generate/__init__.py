"""Seeded, made-up PDFs together with their exact structure, for training and for property tests."""

from rubricator.document import Document
from rubricator.learn.generate.article import write_article
from rubricator.learn.generate.contract import write_contract
from rubricator.learn.generate.dice import Dice
from rubricator.learn.generate.page_furniture import add_furniture
from rubricator.learn.generate.report import write_report
from rubricator.learn.generate.style import Kind, choose_theme
from rubricator.learn.generate.writer import Writer

__all__ = ["Kind", "generate"]

_COMPOSERS = {"contract": write_contract, "report": write_report, "article": write_article}


def generate(seed: int, kind: Kind | None = None) -> tuple[bytes, Document]:
    """A PDF of 2 to 14 pages and its true structure. The same arguments always give the same bytes."""
    dice = Dice(seed)
    drawn_kind: Kind = dice.choices(("contract", "report", "article"), (45, 35, 20))[0]
    kind = kind or drawn_kind
    writer = Writer(dice, choose_theme(dice, kind), kind)
    _COMPOSERS[kind](writer)
    writer.flow.close_column()
    add_furniture(writer)
    return writer.sheet.pdf(), writer.sheet.document()
