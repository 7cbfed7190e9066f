"""Measure the tables that we find on the corpus's pages against their model-labelled ones. See docs/benchmarks.md."""

import argparse
import sys
from collections import Counter, defaultdict
from pathlib import Path

from table_pages import UNSURE, TablePage, judge_pages, labelled_pages

from rubricator.layout.tables.cells import Table
from rubricator.structure.blocks.cutting import cut_blocks
from rubricator.structure.code.blocks import with_listings

sys.path.append(str(Path(__file__).parents[1] / "benchmarks"))
from adjacency import Placed, cells_of, relations

CONTEXT = 1


def found_tables(labelled: TablePage) -> list[Table]:
    """Those that lie mostly in an unsure area count neither way."""
    judged, owners = judge_pages(labelled.pages), labelled.owners()
    blocks = with_listings(cut_blocks(judged.content, judged.verdicts), judged.listings) if judged else []
    return [
        block.table
        for block in blocks
        if block.table
        and block.lines[0] in owners
        and 2 * sum(owners[line] == UNSURE for line in block.lines) < len(block.lines)
    ]


def true_cells(labelled: TablePage) -> list[list[Placed]]:
    spots = labelled.spots()
    return [
        [
            (text, range(top, bottom + 1), range(first, last + 1))
            for (top, first, bottom, last), text in table.texts(spots).items()
        ]
        for table in labelled.tables
    ]


def _rows(cells: list[Placed], count: int | None = None) -> list[tuple[str, ...]]:
    """The letters and digits of each cell, by the row that it starts in."""
    rows = defaultdict(list)
    for text, own_rows, _ in sorted(cells, key=lambda cell: (cell[1][0], cell[2][0])):
        if count is None or own_rows[0] < count:
            rows[own_rows[0]].append("".join(sorted(filter(str.isalnum, text))))
    return [tuple(row) for row in rows.values()]


def counts_of(labelled: TablePage, tables: list[Table]) -> Counter:
    truth, found = true_cells(labelled), list(map(cells_of, tables))
    true_pairs, found_pairs = relations(truth), relations(found)
    true_rows, found_rows = (Counter(row for cells in side for row in _rows(cells)) for side in (truth, found))
    headers = [_rows(cells, table.header_rows) for cells, table in zip(found, tables, strict=True)]
    return Counter(
        pages=1,
        table_pages=bool(true_pairs),
        f1=2 * (true_pairs & found_pairs).total() / (true_pairs.total() + found_pairs.total()) if true_pairs else 0,
        true_pairs=true_pairs.total(),
        found_pairs=found_pairs.total(),
        right_pairs=(true_pairs & found_pairs).total(),
        rows=true_rows.total(),
        right_rows=(true_rows & found_rows).total(),
        tables=len(truth),
        right_tables=sum(any(relations([cells]) == relations([other]) for other in found) for cells in truth),
        right_headers=sum(_rows(cells, one.head) in headers for cells, one in zip(truth, labelled.tables, strict=True)),
        bare_pages=not truth,
        false_pages=bool(found and not truth),
    )


def summary(counts: Counter) -> str:
    f1 = 2 * counts["right_pairs"] / max(counts["true_pairs"] + counts["found_pairs"], 1)
    tables = max(counts["tables"], 1)
    return (
        f"{counts['pages']} pages, {counts['tables']} tables: adjacency F1 {f1:.3f}, "
        f"or {counts['f1'] / max(counts['table_pages'], 1):.3f} as a mean over pages, "
        f"rows right {counts['right_rows'] / max(counts['rows'], 1):.3f}, "
        f"headers right {counts['right_headers'] / tables:.3f}, tables right {counts['right_tables'] / tables:.3f}; "
        f"a false table on {counts['false_pages']} of {counts['bare_pages']} pages without any"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--split", default="dev")
    options = parser.parse_args()
    totals = defaultdict(Counter)
    for labelled in labelled_pages(options.corpus, options.split, CONTEXT):
        counts = counts_of(labelled, found_tables(labelled))
        for group in ("all", "financial" if labelled.kind in ("annual-report", "prospectus") else "other"):
            totals[group].update(counts)
    for group in sorted(totals):
        print(f"{group}: {summary(totals[group])}")


if __name__ == "__main__":
    main()
