"""Cell-adjacency F1 on the ICDAR 2013 tables, and TEDS on the DP-Bench pages. Needs table-recognition-metric.

python benchmarks/tables.py DATA [--pdfs FOLDER] [--each]
"""

import argparse
import html
import json
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import mean
from xml.etree import ElementTree

from adjacency import Placed, cells_of, overall, parsed_tables, precision_and_recall
from held_out import by_part

import rubricator
from rubricator.document import Block
from rubricator.geometry import enclosing
from rubricator.layout.line import PageLines, TextLine
from rubricator.layout.tables.cells import read_table
from rubricator.pages.reading import pdf_pages
from rubricator.read.page import frame_size
from rubricator.read.words import Word

_MARGIN = 3.0


def tables_in_given_regions(pdf: Path, ruled: bool = True) -> list[list[Placed]]:
    tables, pages = [], pdf_pages(pdf, pdf.name)
    for region in ElementTree.parse(pdf.with_name(f"{pdf.stem}-reg.xml")).iter("region"):
        page, edges = pages[int(region.attrib["page"]) - 1], region.find("bounding-box").attrib
        lines = _lines_within(page, *(float(edges[edge]) for edge in ("x1", "y1", "x2", "y2")))
        tables.append(cells_of(read_table(lines, page if ruled else PageLines(page.page, page.turns))) if lines else [])
    return tables


def _lines_within(page: PageLines, left: float, bottom: float, right: float, top: float) -> list[TextLine]:
    """The page's lines, cut down to their words in a region of the page as it is shown, where y grows upwards."""

    def is_inside(word: Word) -> bool:
        x, y, (width, height) = word.centre_x(), word.centre_y(), frame_size(page.page, page.turns)
        for _ in range(page.turns):
            x, y, width, height = height - y, x, height, width
        return left - _MARGIN < x < right + _MARGIN and bottom - _MARGIN < height - y < top + _MARGIN

    parts = [(line, list(filter(is_inside, line.words))) for line in page.lines]
    return [TextLine(*enclosing(words).box(), line.text, words, line.page) for line, words in parts if words]


def report_adjacency(title: str, pdfs: list[Path], find: Callable[[Path], list[list[Placed]]], each: bool) -> None:
    results = {}
    for pdf in pdfs:
        results[pdf] = precision_and_recall(pdf, find(pdf))
        if each:
            print(pdf.stem, *(f"{figure:.3f}" for figure in results[pdf]))
    for part, figures in by_part(results).items():
        precision, recall, f1 = overall(figures)
        print(f"{title}, {part} ({len(figures)}): precision {precision:.3f}, recall {recall:.3f}, F1 {f1:.3f}")


def plain_rows(block: Block) -> str:
    rows = []
    for number, row in enumerate(block.grid()):
        cells = (
            f'<td rowspan="{one.row_span}" colspan="{one.column_span}">'
            f"{html.escape(block.text[one.start : one.end])}</td>"
            if one
            else "<td></td>"
            for column, one in enumerate(row)
            if not one or (one.row, one.column) == (number, column)
        )
        rows.append(f"<tr>{''.join(cells)}</tr>")
    return "".join(rows)


def report_teds(folder: Path, each: bool) -> None:
    """A page's tables are compared as one, so a missed or extra table counts too."""
    from table_recognition_metric import TEDS

    results = {}
    for pdf in sorted(folder.glob("*.pdf")):
        gold = "".join(
            block.get("html", "") for block in json.loads(pdf.with_suffix(".gold.json").read_bytes())["blocks"]
        )
        if gold:
            found = "".join(map(plain_rows, rubricator.parse(pdf).blocks))
            tables = (
                f"<html><body><table>{re.sub('</?t(?:head|body)>', '', rows)}</table></body></html>"
                for rows in (found, gold)
            )
            results[pdf] = TEDS()(*tables)
            if each:
                print(pdf.stem, f"{results[pdf]:.3f}")
    for part, figures in by_part(results).items():
        print(f"TEDS, {part} ({len(figures)}): {mean(figures):.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--pdfs", type=Path, help="score only these copies of the ICDAR files, such as scans of them")
    parser.add_argument("--each", action="store_true", help="print each document's figures too")
    options = parser.parse_args()
    folder, each = options.pdfs or options.data / "tables", options.each
    pdfs = [options.data / "tables" / pdf.name for pdf in sorted(folder.glob("*.pdf"))]
    report_adjacency("End to end", pdfs, lambda pdf: parsed_tables(rubricator.parse(folder / pdf.name)), each)
    if not options.pdfs:
        report_adjacency("Given regions", pdfs, tables_in_given_regions, each)
        report_adjacency("Given regions, without rules", pdfs, partial(tables_in_given_regions, ruled=False), each)
        report_teds(options.data / "pages", each)


if __name__ == "__main__":
    main()
