"""The corpus's pages with model-labelled tables."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import pypdfium2
from corpus import read_corpus
from exact.places import pdf_of
from sources import model_labels, without_tags
from table_labels import LabelledTable, Spot, is_within, spots_by_line

from rubricator.layout.line import PageLines, TextLine
from rubricator.pages.reading import pdf_pages
from rubricator.structure.analyse import Judged, judge_document
from rubricator.structure.lines.style import DocumentStyle
from rubricator.structure.models import load_models

OUTSIDE, UNSURE, UNSEEN = -1, -2, -3


class TablePage(NamedTuple):
    """`page` is the labelled one of `pages`."""

    name: str
    kind: str
    pages: list[PageLines]
    page: PageLines
    tables: list[LabelledTable]
    unsure: list[list[float]]

    def owners(self) -> dict[TextLine, int]:
        """For each line of the page, the number of the table that has most of its words, or OUTSIDE or UNSURE."""
        owners = {}
        for line, spots in spots_by_line(self.page).items():
            numbers = [self._owner(spot) for spot in spots] or [UNSEEN]
            owners[line] = max(numbers, key=numbers.count)
        return owners

    def spots(self) -> list[Spot]:
        return [spot for own in spots_by_line(self.page).values() for spot in own]

    def _owner(self, spot: Spot) -> int:
        for number, table in enumerate(self.tables):
            if table.holds(spot.x, spot.y):
                return number
        return UNSURE if any(is_within(box, spot.x, spot.y) for box in self.unsure) else OUTSIDE


def judge_pages(pages: list[PageLines]) -> Judged | None:
    style = DocumentStyle(pages)
    return judge_document(style, [], load_models())[1] if style.lines else None


def labelled_pages(corpus: Path, split: str, context: int) -> Iterator[TablePage]:
    """Each stands among that many neighbours on each side."""
    entries = {entry.hash[:16]: entry for entry in read_corpus() if entry.split == split}
    for name, labels in model_labels("page_tables").items():
        stem, number = name.split("-")
        if entry := entries.get(stem):
            pdf, number = pdf_of(entry, corpus), int(number)
            count = len(pypdfium2.PdfDocument(pdf))
            # Other fonts would move the labels of a filing that we have printed, which its page count may show.
            if labels["page_count"] != count:
                continue
            first, last = max(number - context, 1), min(number + context, count)
            pages = without_tags(pdf_pages(pdf, pdf.name, range(first, last + 1)))
            tables = [LabelledTable(**table) for table in labels["page_tables"]]
            yield TablePage(name, entry.kind, pages, pages[number - first], tables, labels["unsure"])
