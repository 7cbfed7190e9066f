"""The ICDAR 2013 competition's measure of table cells. `tests/test_accuracy.py` uses it too."""

import unicodedata
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path
from statistics import mean
from xml.etree import ElementTree

from rubricator import Document
from rubricator.layout.tables.cells import Table

# Its text, and the rows and columns that it covers.
Placed = tuple[str, range, range]


def relations(tables: Iterable[list[Placed]]) -> Counter[tuple[str, str, bool]]:
    """Each cell's nearest filled neighbours to the right and below, by their letters and digits."""
    found: Counter[tuple[str, str, bool]] = Counter()
    for table in tables:
        texts = ["".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).lower())) for text, _, _ in table]
        for down in (False, True):
            tracks: dict[int, list[tuple[int, int]]] = {}
            for number, (text, rows, columns) in enumerate(table):
                for track in (columns if down else rows) if text.strip() else ():
                    tracks.setdefault(track, []).append(((rows if down else columns)[0], number))
            pairs = {(one[1], other[1]) for track in tracks.values() for one, other in pairwise(sorted(track))}
            found.update((texts[one], texts[other], down) for one, other in pairs)
    return found


def gold_tables(pdf: Path) -> list[list[Placed]]:
    tables = []
    for table in ElementTree.parse(pdf.with_name(f"{pdf.stem}-str.xml")).iter("table"):
        tables.append([])
        for region in table.iter("region"):
            for cell in region.iter("cell"):
                tables[-1].append(
                    (cell.findtext("content", ""), *(_covered(cell, region, axis) for axis in ("row", "col")))
                )
    return tables


def _covered(cell: ElementTree.Element, region: ElementTree.Element, axis: str) -> range:
    start, shift = int(cell.attrib[f"start-{axis}"]), int(region.get(f"{axis}-increment", 0))
    return range(start + shift, int(cell.get(f"end-{axis}", start)) + shift + 1)


def cells_of(table: Table) -> list[Placed]:
    return [(one.text(), range(one.top, one.bottom + 1), range(one.first, one.last + 1)) for one in table.cells]


def parsed_tables(document: Document) -> list[list[Placed]]:
    return [
        [
            (
                block.text[one.start : one.end],
                range(one.row, one.row + one.row_span),
                range(one.column, one.column + one.column_span),
            )
            for one in block.cells
        ]
        for block in document.blocks
    ]


def precision_and_recall(pdf: Path, tables: list[list[Placed]]) -> tuple[float, float]:
    gold, found = relations(gold_tables(pdf)), relations(tables)
    hits = (gold & found).total()
    return hits / max(found.total(), 1), hits / gold.total()


def overall(documents: list[tuple[float, float]]) -> tuple[float, float, float]:
    """Precision, recall and F1. As in the competition, the first two are means over documents."""
    precision, recall = map(mean, zip(*documents, strict=True))
    return precision, recall, 2 * precision * recall / (precision + recall)
