"""The corpus's model-labelled pages and outlines, as examples."""

from collections.abc import Iterator
from pathlib import Path

import pypdfium2
from corpus import Entry, read_corpus
from page_sheets import CONTEXT
from sources import add_heading_labels, lines_of, model_labels, regions_of, without_tags

from rubricator.document import FURNITURE, ROLES
from rubricator.learn.example import Example
from rubricator.learn.targets import RUNNING_TEXT, UNKNOWN, KnownBlock, Targets, role_mask
from rubricator.pages.reading import pdf_pages

_ROLES_OF = {
    "page_footer": FURNITURE,
    "optional": {"heading", "title", *RUNNING_TEXT},
    "continuation": set(ROLES),
}


def labelled(split: str, kind: str) -> Iterator[tuple[Entry, dict]]:
    """The documents that have labels of this kind: "page_blocks", "outline", "zone_starts" or "rendered_zones"."""
    for entry in read_corpus():
        if entry.split == split and (labels := model_labels(kind).get(entry.hash[:16])):
            yield entry, labels


def outline_example(entry: Entry, labels: dict, corpus: Path) -> Example:
    pdf = entry.place(corpus)
    pages = without_tags(pdf_pages(pdf, pdf.name, range(1, labels["last_page"] + 1)))
    targets = Targets(len(lines_of(pages)))
    add_heading_labels(targets, pages, labels["outline"], labels["last_page"])
    return Example(pages, targets)


def page_example(entry: Entry, labels: dict, corpus: Path, context: int = CONTEXT) -> Example:
    """The page stands among that many neighbours on each side."""
    rows = labels["page_blocks"]
    pdf, number = entry.place(corpus), regions_of(rows[0])[0].page
    last = min(number + context, len(pypdfium2.PdfDocument(pdf)))
    pages = without_tags(pdf_pages(pdf, pdf.name, range(max(number - context, 1), last + 1)))
    lines = lines_of(pages)
    targets = Targets(len(lines))
    targets.add_blocks(pages, [_known(row) for row in rows])
    column = None
    for k, line in enumerate(lines):
        if line.page != number or targets.furniture[k] == 1:
            continue
        if line.apart:  # it may lie within the box of the text beside it
            targets.allowed[k], targets.start[k], targets.run_in[k] = True, UNKNOWN, UNKNOWN
        elif line.column != column and targets.start[k] == 1 and not targets.allowed[k, ROLES.index("heading")]:
            # One page does not show whether its first text goes on from before, nor so whether that is an item.
            targets.start[k] = UNKNOWN
            if not line.text[:1].isdigit() and not line.words[0].style.bold:
                targets.run_in[k] = UNKNOWN  # a sheet shows the rest of a paragraph under the role of its start
            targets.allowed[k] |= role_mask(RUNNING_TEXT) * targets.allowed[k, role_mask(RUNNING_TEXT)].any()
        column = line.column
    return Example(pages, targets)


def _known(row: list) -> KnownBlock:
    role, _, run_in, _ = row
    roles = RUNNING_TEXT if run_in else _ROLES_OF.get(role, {role})
    return KnownBlock(roles, regions_of(row), run_in=UNKNOWN if role in ("optional", "continuation") else run_in)
