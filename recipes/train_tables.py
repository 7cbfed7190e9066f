"""Train the shipped networks that find tables, their columns and their rows. See docs/models.md."""

import argparse
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import torch
from sheet_labels import labelled, page_example
from sources import lines_of
from table_contents import Contents
from table_pages import OUTSIDE, UNSEEN, TablePage, judge_pages, labelled_pages
from table_samples import Weight, grid_samples, region_samples
from table_typesetting import table_page

from rubricator.document import ROLES
from rubricator.layout.tables.networks import Subject
from rubricator.learn.example import Example
from rubricator.learn.fit import Plan, Sample, fit, yes_or_no_loss
from rubricator.learn.generate import generate
from rubricator.learn.generate.dice import Dice
from rubricator.networks.network import SHIPPED
from rubricator.pages.reading import pdf_pages

_plan = partial(Plan, width=56, steps=5000, least_votes=15, dropout=0.2, low_precision=False)
PLANS: dict[Subject, Plan] = {
    "regions": _plan(
        ["near 1", "near 2", "group 0", "near 1", "group 1", "near 1"], outputs=2, window=90, windows_a_step=16
    ),
    "columns": _plan(["near 1", "group 0", "near 1"], outputs=1, window=40, windows_a_step=32, dropout=0.15),
    "spans": _plan(["self", "group 0", "group 0"], outputs=1, window=80, windows_a_step=16),
    "rows": _plan(["near 1", "near 2", "group 0", "near 1"], outputs=2, window=50, windows_a_step=24),
}
REAL, TYPESET = Weight(1.0, 1.0), Weight(0.3, 0.0)
# The line network has learned from these two, so its verdicts on them are better than on other pages.
KNOWN_PAGE, GENERATED = Weight(0.3, 0.5), Weight(0.5, 0.0)
TYPESET_PAGES, GENERATED_DOCUMENTS, VARIANTS = 2500, 400, 2
_TABLE, _FORM = ROLES.index("table"), ROLES.index("form")

Samples = Iterator[tuple[Subject, Sample]]


def of_table_page(page: TablePage, weight: Weight, variants: int, dice: Dice) -> Samples:
    if judged := judge_pages(page.pages):
        yield from (("regions", sample) for sample in region_samples(judged, page.owners(), weight, dice))
    yield from grid_samples(page, weight, variants, dice)


def of_example(example: Example, weight: Weight, dice: Dice) -> Samples:
    """Its labels give blocks and their roles, but no cells."""
    owners, number = {}, 0
    for line, allowed, start in zip(
        lines_of(example.pages), example.targets.allowed, example.targets.start, strict=True
    ):
        is_table = allowed[_TABLE] and allowed.sum() == 1
        number += is_table and start == 1
        owners[line] = number if is_table else UNSEEN if allowed[_TABLE] or allowed[_FORM] else OUTSIDE
    if judged := judge_pages(example.pages):
        yield from (("regions", sample) for sample in region_samples(judged, owners, weight, dice))


def contents_of(page: TablePage) -> Iterator[Contents]:
    """Of the tables whose text the standard fonts can print."""
    spots = page.spots()
    for table in page.tables:
        cells = table.texts(spots)
        text = "".join(cells.values())
        if len(cells) > 3 and text.encode("cp1252", "ignore").decode("cp1252") == text:
            yield Contents(cells, table.head)


def all_samples(corpus: Path) -> Samples:
    dice, real = Dice(0), []
    for page in labelled_pages(corpus, "train", context=1):
        real += contents_of(page)
        yield from of_table_page(page, REAL, VARIANTS, dice)
    for seed in range(TYPESET_PAGES):
        pdf, tables = table_page(seed, real)
        [page] = pdf_pages(pdf, "typeset")
        yield from of_table_page(TablePage(str(seed), "typeset", [page], page, tables, []), TYPESET, 0, dice)
    for entry, labels in labelled("train", "page_blocks"):
        yield from of_example(page_example(entry, labels, corpus, 0), KNOWN_PAGE, dice)
    for seed in range(GENERATED_DOCUMENTS):
        pdf, document = generate(20_000 + seed, "contract" if seed % 2 else None)
        yield from of_example(Example.from_document(pdf_pages(pdf, "generated"), document), GENERATED, dice)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="the folder that gather.py has filled")
    corpus, samples = parser.parse_args().corpus, defaultdict(list)
    torch.set_num_threads(1)
    for subject, sample in all_samples(corpus):
        samples[subject].append(sample)
    for subject, plan in PLANS.items():
        fit(samples[subject], plan, yes_or_no_loss).save(SHIPPED / f"table_{subject}.npz")


if __name__ == "__main__":
    main()
