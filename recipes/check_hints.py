"""Score held-out documents with true, partial and wrong bookmarks. Run `train.py --folds` first."""

import argparse
import json
import random
from pathlib import Path

from report import contract_gold, score
from train import read_bare

import rubricator
from rubricator.document import Document
from rubricator.options import Options
from rubricator.pages.reading import read_input
from rubricator.read.page import Bookmark
from rubricator.read.source import identify
from rubricator.structure.analyse import analyse
from rubricator.structure.models import load_models


def variants(true: list[Bookmark], stray: list[Bookmark], dice: random.Random) -> dict[str, list[Bookmark]]:
    return {
        "none": [],
        "true": true,
        "a fifth of them": true[::5],
        "all at one level": [mark._replace(level=1) for mark in true],
        "random levels": [mark._replace(level=dice.randint(1, 3)) for mark in true],
        "a page late": [mark._replace(page=mark.page + 1) for mark in true],
        "random lines": dice.sample(stray, min(20, len(stray))),
        "true, and a quarter as many random lines": true + dice.sample(stray, min(len(true) // 4, len(stray))),
    }


def write(pages: list, bookmarks: list[Bookmark], models: Path, path: Path) -> None:
    document = Document(pages=(), blocks=tuple(analyse(pages, bookmarks, load_models(models))))
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(rubricator.to_json(document), encoding="utf-8")


def main(data: Path, folds: Path) -> None:
    fold_of, out = json.loads((folds / "folds.json").read_text()), folds / "hints"
    for stem, gold in contract_gold(data).items():
        pages = read_bare(data / "contracts" / f"{stem}.pdf")
        true = [
            Bookmark(heading["text"], heading["page"], heading["level"])
            for heading in gold["headings"]
            if heading["level"]
        ]
        stray = [Bookmark(line.text, line.page, 1) for page in pages for line in page.lines]
        injected = variants(true, stray, random.Random(stem))
        for name, bookmarks in injected.items():
            write(pages, bookmarks, folds / f"models-{fold_of[f'contracts/{stem}']}", out / name / f"{stem}.json")
    for name in injected:
        print(f"contracts, bookmarks: {name}", score(folds / "contracts-gold", out / name, data))

    for pdf in sorted((data / "outlines").glob("*.pdf")):
        read = read_input(identify(pdf), Options(ocr="off"), 1, None)
        models = folds / f"models-{fold_of[f'outlines/{pdf.stem}']}"
        write(read.pages, read.bookmarks, models, out / "own" / f"{pdf.stem}.json")
    title = "outlines with their own bookmarks and tags, all headings model-labelled"
    print(title, score(folds / "outlines-gold", out / "own", data))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--folds", type=Path, default=Path("build/folds"), metavar="DIR")
    main(**vars(parser.parse_args()))
