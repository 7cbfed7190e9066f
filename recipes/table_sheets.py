"""Sheets for labelling the tables on pages of the corpus: a picture, and a listing of where the text stands.

    table_sheets.py draw CORPUS SPLIT OUT --count 200    writes NAME.png, NAME.txt and NAME.json for each page
    table_sheets.py collect OUT LABELS.jsonl             adds the pages that OUT/*.answers have a line for

`labels/TABLES.md` says how to answer. The sheets show nothing of our tables, and those have no say in the choice.
"""

import json
from pathlib import Path
from random import Random

import pypdfium2
from corpus import read_corpus
from exact.places import pdf_of
from fact_pages import in_turns
from sheets import run_command
from sources import model_labels
from table_labels import LabelledTable

from rubricator.layout.line import PageLines, TextLine
from rubricator.layout.tables.pieces import Piece, cut_pieces, into_text_rows
from rubricator.pages.reading import pdf_pages

_PAGES_TRIED, _FEWEST_DIVIDED, _MOST_WORDS, _SIDE = 8, 4, 1100, 1200
_WIDEST_NUMBER = 60.0
_MORE_OF = {"annual-report": 4, "prospectus": 3}  # pages for each one of another kind


def _is_divided(line: TextLine) -> bool:
    """Two runs alone may be a clause's number and its text."""
    return line.grid > 0 or line.runs_in_row > 2 or (line.gaps > 0 and line.last_run_left - line.left > _WIDEST_NUMBER)


def _may_hold_table(page: PageLines) -> bool:
    is_legible = not (page.page.problem or page.leftwards or page.later_parts or page.stand_ins)
    is_short = sum(len(line.words) for line in page.lines) < _MOST_WORDS
    return is_legible and is_short and sum(map(_is_divided, page.lines)) >= _FEWEST_DIVIDED


def _listed(piece: Piece) -> str:
    text = piece.text[: len(piece.text) - piece.filler]
    return f"{piece.left:.0f}-{piece.right:.0f} {text if len(text) < 32 else f'{text[:20]}…{text[-8:]}'}"


def _listing(page: PageLines) -> list[str]:
    """The wide spaces of justified prose would only lengthen it."""
    pieces: list[Piece] = []
    for piece in cut_pieces(page.lines, page.upright_rules):
        is_prose = piece.line.widest_gap < 0.85 and len(piece.line.words) > 5 and not piece.line.grid
        if pieces and pieces[-1].line is piece.line and is_prose and not piece.is_value:
            pieces[-1].absorb(piece)
        else:
            pieces.append(piece)
    return [
        f"y{min(piece.centre_y() for piece in row.pieces):.0f}: {' | '.join(map(_listed, row.pieces))}"
        for row in into_text_rows(pieces)
    ]


def draw_sheet(path: Path, out: Path, dice: Random) -> bool:
    pdf, labelled = pypdfium2.PdfDocument(path), model_labels("page_tables")
    for number in dice.sample(range(1, len(pdf) + 1), min(_PAGES_TRIED, len(pdf))):
        name = f"{path.stem}-{number}"
        if name in labelled or (out / f"{name}.json").exists():
            continue
        [page] = pdf_pages(path, path.name, [number])
        if _may_hold_table(page):
            scale, turn = _SIDE / max(page.page.width, page.page.height), -90 * page.turns % 360
            pdf[number - 1].render(scale, turn).to_pil().save(out / f"{name}.png", compress_level=1)
            (out / f"{name}.txt").write_text("\n".join([f"== {name}", *_listing(page), ""]), encoding="utf-8")
            (out / f"{name}.json").write_text(json.dumps({"page_count": len(pdf)}))
            return True
    return False


def draw(corpus: Path, split: str, out: Path, count: int) -> None:
    dice = Random(split)
    entries = [one for one in read_corpus() if one.split == split and one.kind != "scan"]
    entries = [one for one in entries if one.suffix == ".pdf" or one.kind in _MORE_OF]
    for entry in in_turns(entries):
        for _ in range(_MORE_OF.get(entry.kind, 1)):
            if count and draw_sheet(pdf_of(entry, corpus), out, dice):
                count -= 1


def labels(sheet: dict, answer: str) -> dict:
    parts = json.loads(answer)
    tables = [part for part in parts if "unsure" not in part]
    for table in tables:
        try:
            cuts, rows = LabelledTable(**table)[1:3]
        except TypeError as error:
            raise ValueError(error) from error
        if cuts != sorted(cuts) or rows != sorted(rows) or not rows:
            raise ValueError("the cuts and the rows must rise")
    return sheet | {"page_tables": tables, "unsure": [part["unsure"] for part in parts if "unsure" in part]}


if __name__ == "__main__":
    run_command(__doc__, draw, labels)
