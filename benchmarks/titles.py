"""Measure the title classifiers. docs/benchmarks.md gives the commands and the figures."""

import argparse
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean, median_low

import msgspec
import numpy as np
from msgspec.structs import replace
from title_corrections import HeldOut, held_out, scorer

import rubricator
from rubricator.document import Block
from rubricator.learn.f1 import f1_score
from rubricator.learn.markdown_table import markdown_table
from rubricator.pages.reading import pdf_pages
from rubricator.structure.analyse import analyse
from rubricator.structure.models import load_models
from rubricator.tasks.titles.evaluation.scoring import Fold, Shipped, cross_validate, pooled, score, split_examples
from rubricator.tasks.titles.protocol import TitleClassifier
from rubricator.tasks.titles.settings import FEATURE_SETS, Settings
from rubricator.tasks.titles.task import TITLES_TASK
from rubricator.tasks.titles.training.examples import Corrections, from_document
from rubricator.tasks.titles.training.fintoc_table import Table

SETS, FOLDS, TABLE = ("contracts", "outlines"), 3, "titles/annual-report-lines.csv"
FEWEST_HEADINGS = 15


def train(examples, method: str = "boosted") -> TitleClassifier:
    return TITLES_TASK.trainer(method).train(examples, Settings(method=method))


def document_folds(documents: Sequence[HeldOut]) -> list[Fold]:
    """Those of the line models, which keep near copies together."""
    every = Corrections([from_document(one.corrected, one.pdf.name, one.models) for one in documents])
    fold_of = np.array([one.fold for one in documents])
    return [(every.part(np.flatnonzero(fold_of != k)), every.part(np.flatnonzero(fold_of == k))) for k in range(FOLDS)]


def grid(options: argparse.Namespace) -> None:
    """F1 of titles, and in brackets macro F1, over blocks."""
    for name in options.sets or ("titles", *SETS):
        fixed = {"rules": TITLES_TASK.ready("rules")}
        if name == "titles":
            folds = split_examples(Table(options.data / TABLE).labelled(), FOLDS, 0, name)
        else:
            folds, fixed["shipped"] = document_folds(list(held_out(name, options.data, options.folds))), Shipped()
        scores = {key: [pooled([score(key, model, test) for _, test in folds])] for key, model in fixed.items()}
        for method in options.method or TITLES_TASK.methods:
            sets = FEATURE_SETS[:1] if method == Settings.method else FEATURE_SETS
            scores[method] = [cross_validate(folds, Settings(method=method, features=features)) for features in sets]
        cells = {key: [f"{one.f1()[0]:.3f} ({one.f1().mean():.3f})" for one in row] for key, row in scores.items()}
        rows = [[key, *row, *[""] * (len(FEATURE_SETS) - len(row))] for key, row in cells.items()]
        print(f"{name}: {len(scores['rules'][0].truth)} blocks, {scores['rules'][0].truth.sum()} titles")
        print(markdown_table([name, *FEATURE_SETS], rows), flush=True)


def figures(one: HeldOut, blocks: Sequence[Block], data: Path, after_page: int = 0) -> dict[str, float]:
    """The scorer's heading F1 and outline F1. With `after_page`, the tree is dropped and only the first is of use."""
    if after_page:
        blocks = [replace(block, parent=None) for block in blocks if block.page > after_page]
    gold = one.gold | {"headings": [heading for heading in one.gold["headings"] if heading["page"] > after_page]}
    return scorer(data).score_headings(gold, msgspec.to_builtins(blocks))


def with_headings(name: str, options: argparse.Namespace) -> list[HeldOut]:
    documents = held_out(name, options.data, options.folds)
    return [one for one in documents if any(heading["level"] for heading in one.gold["headings"])]


def parses(options: argparse.Namespace) -> None:
    """Heading F1 and outline F1 of whole parses, with classifiers trained on the set's other folds."""
    from_table = train(Table(options.data / TABLE).labelled())
    for name in options.sets or SETS:
        documents, rows = with_headings(name, options), []
        folds = document_folds(documents)
        for key, by_fold in {
            "shipped": [None] * FOLDS,
            "boosted": [train(training) for training, _ in folds],
            "boosted, from the table": [from_table] * FOLDS,
            "extra-trees E1": [train(training, "extra-trees") for training, _ in folds],
            "rules": [TITLES_TASK.ready("rules")] * FOLDS,
        }.items():
            each = [figures(one, one.parse(by_fold[one.fold]), options.data) for one in documents]
            rows.append([key, *(f"{fmean(one[f] for one in each):.3f}" for f in ("heading_f1", "outline_f1"))])
        print(markdown_table([f"{name} ({len(documents)})", "heading F1", "outline F1"], rows), flush=True)


class Bystanders(TitleClassifier):
    """Documents that a model was not meant for. One is parsed again only if the model changes a decision in it."""

    def __init__(self, documents: Sequence[HeldOut], data: Path) -> None:
        self._documents, self._data, self._candidates = documents, data, []
        self._before = [figures(one, one.parse(self), data)["heading_f1"] for one in documents]

    def classify(self, candidates):
        self._candidates.append(candidates)
        return Shipped().classify(candidates)

    def changes(self, model: TitleClassifier, learned: HeldOut | None = None) -> Iterator[float]:
        for one, candidates, before in zip(self._documents, self._candidates, self._before, strict=True):
            if one is not learned:
                same = ((model.classify(candidates) > 0.5) == (candidates.opinion > 0)).all()
                yield 0 if same else figures(one, one.parse(model), self._data)["heading_f1"] - before


def house_row(name: str, pairs: Sequence[tuple[float, float]], elsewhere: Sequence[float]) -> list[str]:
    before, after = np.transpose(pairs)
    counts = f"{(after > before).sum()} / {(after < before).sum()} of {len(pairs)}"
    harm = f"{fmean(elsewhere):+.4f}", f"{sum(change < 0 for change in elsewhere)} of {len(elsewhere)}"
    return [name, f"{before.mean():.3f}", f"{after.mean():.3f}", counts, *harm, f"{min(elsewhere):+.3f}"]


def houses(options: argparse.Namespace) -> None:
    """What a few corrections gain in their own style, and what the model then does to all the other documents."""
    documents = [one for name in options.sets or SETS for one in with_headings(name, options)]
    bystanders, pairs, elsewhere = Bystanders(documents, options.data), [], []
    for one in documents:
        pages = [heading["page"] for heading in one.gold["headings"] if heading["level"]]
        middle = median_low(pages)
        if sum(page > middle for page in pages) >= FEWEST_HEADINGS:
            first_half = replace(one.corrected, blocks=[b for b in one.corrected.blocks if (b.page or 0) <= middle])
            model = train(Corrections([from_document(first_half, one.pdf.name, one.models)]))
            pairs.append([figures(one, one.parse(m), options.data, middle)["heading_f1"] for m in (None, model)])
            elsewhere += bystanders.changes(model, one)
    rows = [house_row("real, second halves", pairs, elsewhere), *made_up_houses(bystanders)]
    print(markdown_table(["style", "before", "after", "better / worse", "elsewhere", "worse", "worst"], rows))


def made_up_houses(bystanders: Bystanders) -> Iterator[list[str]]:
    sys.path.append(str(Path(__file__).parent.parent / "tests"))
    from house_styles import STYLES, corrected, house_document

    def f1(pdf: bytes, true: list[str], model: TitleClassifier | None) -> float:
        blocks = analyse(pdf_pages(pdf, style), [], load_models(), model.retitle if model else None)
        found = [block.text for block in blocks if block.role == "heading"]
        return f1_score(len(set(found) & set(true)), len(true), len(found))

    for style in STYLES:
        made = [house_document(style, seed) for seed in range(100, 135)]
        documents = [corrected(rubricator.parse(pdf), true) for pdf, true in made[:5]]
        model = train(Corrections([from_document(document, style, load_models()) for document in documents]))
        pairs = [(f1(*one, None), f1(*one, model)) for one in made[5:]]
        yield house_row(f"made up, {style}", pairs, list(bystanders.changes(model)))


def main() -> None:
    parts = {part.__name__: part for part in (grid, parses, houses)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("data", type=Path, help="the folder of data sets; the scorer is in ../bench beside it")
    parser.add_argument("folds", type=Path, help="the --out of recipes/train.py --folds 3")
    parser.add_argument("--sets", nargs="+", choices=("titles", *SETS))
    parser.add_argument("--method", nargs="+", choices=TITLES_TASK.methods, help="for the grid (default: all)")
    options = parser.parse_args()
    parts[options.part](options)


if __name__ == "__main__":
    main()
