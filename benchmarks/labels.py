"""Measure a labelling method.

families   five documents of each generated template to learn from, and 25 more to label
lines      `articles`, each gold line as a block with nothing but its text and box; 23 labels, 10 folds
blocks     `articles` as parsed, each block with the roles of its gold lines; 13 labels, geometry only, 5 folds
"""

import argparse
import json
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import fmean

from families import FAMILIES, corrected
from msgspec.structs import replace

import rubricator
from rubricator import Block, Document, Line, Page, Region
from rubricator.files import write_file
from rubricator.learn.folds import Fold, split
from rubricator.tasks.labels.evaluation.cross_validation import cross_validate
from rubricator.tasks.labels.evaluation.report import to_tables
from rubricator.tasks.labels.settings import Settings
from rubricator.tasks.labels.training.label_checks import label_counts

LEARNED, TESTED = 5, 25


def cached(path: Path, make: Callable[[], Document]) -> Document:
    if not path.exists():
        write_file(path, rubricator.to_json(make()).encode())
    return rubricator.load(path)


def parsed(pdf: Path, cache: Path) -> Document:
    return cached(cache / "parsed" / f"{pdf.stem}.json", lambda: rubricator.parse(pdf, jobs=1))


def gold_lines(data: Path) -> Iterator[tuple[Path, list[dict]]]:
    for pdf in sorted((data / "articles").glob("*.pdf")):
        yield pdf, json.loads(pdf.with_suffix(".gold.json").read_text(encoding="utf-8"))["lines"]


def lines_as_blocks(lines: list[dict]) -> Document:
    def block(position: int, line: dict) -> Block:
        text, place = line["text"], (line["page"], tuple(line["box"]))
        shape = {"regions": (Region(*place),), "lines": (Line(0, len(text), *place),)}
        return Block(
            f"b{position}",
            "paragraph",
            text,
            labels=() if line["label"] in (None, "none") else (line["label"],),
            **shape,
        )

    pages = tuple(Page(number, 612, 792) for number in range(1, max(line["page"] for line in lines) + 1))
    return Document(pages=pages, blocks=tuple(block(*numbered) for numbered in enumerate(lines)))


def with_roles(document: Document, lines: list[dict]) -> Document:
    """Each gold line gives its role to the smallest region around its centre."""
    regions, roles = defaultdict(list), defaultdict(set)
    for block in document.blocks:
        for region in block.regions:
            regions[region.page].append((region.box, block.id))
    for line in (line for line in lines if line["role"] not in (None, "furniture")):
        x, y = fmean(line["box"][::2]), fmean(line["box"][1::2])
        around = [(b, owner) for b, owner in regions[line["page"]] if b[0] <= x <= b[2] and b[1] <= y <= b[3]]
        if around:
            roles[min(((b[2] - b[0]) * (b[3] - b[1]), owner) for b, owner in around)[1]].add(line["role"])
    return replace(document, blocks=tuple(replace(b, labels=tuple(sorted(roles[b.id]))) for b in document.blocks))


def family_documents(family: str, template: int, cache: Path) -> list[Document]:
    return [
        cached(cache / family / str(template) / f"{seed}.json", partial(corrected, family, template, seed))
        for seed in range(LEARNED + TESTED)
    ]


def measure_families(options: argparse.Namespace, settings: Settings) -> None:
    """A label that none of the five documents shows cannot be learned, and is left out."""
    for family in options.family or FAMILIES:
        figures = []
        for template in options.templates:
            documents = family_documents(family, template, options.cache)
            result = cross_validate(options.method, [Fold(documents[:LEARNED], documents[LEARNED:])], settings)
            shown = label_counts(documents[:LEARNED])
            scores = [score for score in result.labels if score.positives and score.label in shown]
            figures.append(fmean(score.f1 for score in scores))
            weak = ", ".join(f"{score.label} {score.f1:.2f}" for score in scores if score.f1 < 0.95)
            seconds = sum(score.seconds or 0 for score in scores)
            print(f"  {family} {template}: macro F1 {figures[-1]:.3f}, learned in {seconds:.1f} s; {weak}")
        print(f"{family}: mean {fmean(figures):.3f}, least {min(figures):.3f}")


def measure_articles(options: argparse.Namespace, settings: Settings) -> None:
    if options.set == "lines":
        documents = [lines_as_blocks(lines) for _, lines in gold_lines(options.data)]
    else:
        documents = [with_roles(parsed(pdf, options.cache), lines) for pdf, lines in gold_lines(options.data)]
    folds = split(documents, 10 if options.set == "lines" else 5, options.seed, "articles")[: options.first]
    print(to_tables([cross_validate(options.method, folds, settings)]))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("set", choices=["families", "lines", "blocks"])
    parser.add_argument("--data", type=Path, help="the folder that holds articles/")
    parser.add_argument("--cache", type=Path, required=True, help="keeps parsed documents between runs")
    parser.add_argument("--method", default="boosted")
    parser.add_argument("--facts", choices=["all", "geometry"], help="default: geometry for blocks, else all")
    parser.add_argument("--cost-ratio", type=float)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--first", type=int, metavar="N", help="only the first N folds, for a quick look")
    parser.add_argument("--family", choices=list(FAMILIES), action="append")
    parser.add_argument("--templates", type=int, nargs="+", default=range(4))
    arguments = parser.parse_args()
    features = arguments.facts or ("geometry" if arguments.set == "blocks" else "all")
    measure = measure_families if arguments.set == "families" else measure_articles
    measure(arguments, Settings(seed=arguments.seed, features=features, cost_ratio=arguments.cost_ratio))
    print(f"{time.process_time():.0f} CPU seconds")
