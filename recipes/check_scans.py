"""Score the whole scan path on contracts that no model in it has learned from. See docs/benchmarks.md."""

import argparse
import json
import shutil
import subprocess
import sys
from pathlib import Path

from report import score
from sources import read_gold
from train_zones import name_of
from zone_documents import zone_documents

import rubricator
from rubricator.document import Document
from rubricator.options import Options
from rubricator.pages.reading import read_input
from rubricator.read.source import identify
from rubricator.structure.analyse import analyse
from rubricator.structure.models import load_models
from rubricator.structure.scanned import as_scanned
from rubricator.tasks.zones.assign import assign_zones
from rubricator.tasks.zones.settings import Settings
from rubricator.tasks.zones.training.train_light import train


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("folds", type=Path, help="what train.py --folds left")
    parser.add_argument("--ocr", nargs="+", default=["tesseract", "rapidocr"])
    options = parser.parse_args()
    gold, scans = options.folds / "scans-gold", options.folds / "scans"
    if not scans.exists():
        gold.mkdir(exist_ok=True)
        for pdf in options.data.glob("contracts/*.pdf"):
            if "headings" in read_gold(pdf):
                for path in (pdf, pdf.with_suffix(".gold.json")):
                    shutil.copyfile(path, gold / path.name)
        subprocess.run([sys.executable, options.data.parent / "bench" / "scan.py", gold, scans], check=True)

    fold_of, zoned = json.loads((options.folds / "folds.json").read_text()), zone_documents(options.data)
    classifiers = {
        fold: train([known for path, known in zoned.items() if fold_of.get(name_of(path)) != fold], Settings())
        for fold in set(fold_of.values())
    }
    for engine in options.ocr:
        (out := options.folds / engine).mkdir(exist_ok=True)
        for pdf in sorted(scans.glob("*.pdf")):
            fold = fold_of[f"contracts/{pdf.stem}"]
            pages = read_input(identify(pdf), Options(ocr=engine), None, None).pages
            blocks = analyse(pages, [], load_models(options.folds / f"models-{fold}"))
            document = Document(pages=tuple(page.page for page in pages), blocks=tuple(blocks))
            document = as_scanned(assign_zones(document, classifiers[fold]))
            (out / f"{pdf.stem}.json").write_text(rubricator.to_json(document), encoding="utf-8")
        print(f"scanned contracts, {engine}", score(gold, out, options.data))
    print("the same contracts, digital", score(gold, options.folds / "zoned", options.data))


if __name__ == "__main__":
    main()
