"""Train the shipped models, or cross-validate this recipe. docs/models.md gives the commands."""

import argparse
import json
import zlib
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import msgspec
import numpy as np
import torch
from report import MEASURED, report
from sources import labels_fit, letters, lines_of, model_labels, targets_for

from rubricator.document import Document
from rubricator.layout.line import PageLines
from rubricator.learn.example import Example
from rubricator.learn.generate import generate
from rubricator.learn.structure import train_models
from rubricator.networks.network import SHIPPED
from rubricator.pages.reading import pdf_pages, text_pages
from rubricator.read.text import decode
from rubricator.structure.analyse import analyse
from rubricator.structure.models import Models
from rubricator.workers.pool import core_count

# How often each set's documents are drawn, beside their length.
SHARES = {
    "contracts": 1.2,
    "unlabelled/tagged-contracts": 1.0,
    "clauses": 1.5,
    "outlines": 1.5,
    "unlabelled/prospectuses": 2.0,
    "articles": 1.2,
    "pages": 1.5,
    "order": 1.0,
    "tables": 0.7,
    "unlabelled/contract-texts": 0.7,
}
GENERATED, GENERATED_SHARE, GENERATED_VOTES = 900, 0.2, 0.4


def real_examples(data: Path) -> dict[Path, Example]:
    examples = {}
    for name, share in SHARES.items():
        labelled_texts = [
            data / file for file in model_labels("blocks") if file.startswith(name) and file.endswith(".txt")
        ]
        for pdf in sorted((data / name).glob("*.pdf")) + labelled_texts:
            pages = read_bare(pdf)
            if any(page.lines for page in pages) and (pdf.suffix == ".pdf" or labels_fit(pdf, data, pages)):
                examples[pdf] = Example(pages, targets_for(pdf, data, pages), share)
    return examples


def read_bare(path: Path) -> list[PageLines]:
    """Without the file's tags. Only the opening pages of a text are labelled."""
    if path.suffix == ".txt":
        return text_pages(decode(path.read_bytes(), path.name), path.name)[:20]
    pages = pdf_pages(path, path.name)
    for line in lines_of(pages):
        line.tag = 0
    return pages


def generated_example(seed: int) -> Example:
    pdf, truth = generate(seed)
    return Example.from_document(pdf_pages(pdf, "generated"), truth, GENERATED_SHARE, GENERATED_VOTES)


def assign_folds(examples: dict[Path, Example], data: Path, folds: int) -> dict[Path, int]:
    """A fold for each measured document, and the same one for any near copy of it in any set."""
    measured = [pdf for name in MEASURED for pdf in examples if pdf.parent == data / name]
    lines = {
        pdf: {key for line in lines_of(example.pages) if len(key := letters(line.text)) > 40}
        for pdf, example in examples.items()
    }
    fold_of: dict[Path, int] = {}
    filled = defaultdict(lambda: np.zeros(folds, int))
    for pdf in sorted(measured, key=lambda pdf: zlib.crc32(pdf.name.encode())):
        if pdf not in fold_of:
            fold, family = int(filled[pdf.parent].argmin()), [pdf]
            for member in family:
                fold_of[member] = fold
                filled[member.parent][fold] += member in measured
                family += [
                    other
                    for other in examples
                    if other not in family
                    and len(lines[member] & lines[other]) > 0.3 * max(min(len(lines[member]), len(lines[other])), 10)
                ]
    return fold_of


def write_parsed(examples: dict[Path, Example], models: Models, out: Path) -> None:
    for pdf, example in examples.items():
        pages = tuple(page.page for page in example.pages)
        document = Document(pages=pages, blocks=tuple(analyse(example.pages, [], models)))
        (out / pdf.parent.name).mkdir(parents=True, exist_ok=True)
        (out / pdf.parent.name / f"{pdf.stem}.json").write_bytes(msgspec.json.encode(document))


def run_fold(
    real: dict[Path, Example], generated: list[Example], fold_of: dict[Path, int], effort: float, out: Path, fold: int
) -> None:
    torch.set_num_threads(1)
    models = train_models([example for pdf, example in real.items() if fold_of.get(pdf) != fold] + generated, effort)
    save(models, out / f"models-{fold}")
    write_parsed({pdf: real[pdf] for pdf in fold_of if fold_of[pdf] == fold}, models, out)


def save(models: Models, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, network in models._asdict().items():
        network.save(folder / f"{name}.npz")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of data sets; the scorer is in ../bench beside it")
    parser.add_argument("--folds", type=int, help="cross-validate, and leave the shipped models alone")
    parser.add_argument("--effort", type=float, default=1.0, help="scales the number of training steps")
    parser.add_argument("--out", type=Path, default=Path("build/folds"), help="for the folds' models and results")
    options = parser.parse_args()
    real, generated = real_examples(options.data), [generated_example(seed) for seed in range(GENERATED)]
    if not options.folds:
        torch.set_num_threads(1)
        save(train_models([*real.values(), *generated], options.effort), SHIPPED)
        return
    fold_of = assign_folds(real, options.data, options.folds)
    options.out.mkdir(parents=True, exist_ok=True)
    (options.out / "folds.json").write_text(
        json.dumps({f"{pdf.parent.name}/{pdf.stem}": fold for pdf, fold in fold_of.items()})
    )
    with ProcessPoolExecutor(core_count()) as pool:
        list(pool.map(partial(run_fold, real, generated, fold_of, options.effort, options.out), range(options.folds)))
    for name, figures in report(real, options.data, options.out).items():
        print(name, json.dumps(figures))


if __name__ == "__main__":
    main()
