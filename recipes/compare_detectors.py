"""Train each size of the one-stage detector briefly and from scratch, and repeat the thesis's test of class balance."""

import argparse
import time
from pathlib import Path

import numpy as np

from rubricator.learn.markdown_table import markdown_table
from rubricator.tasks.blocks.evaluation.score_tables import judge, summary
from rubricator.tasks.blocks.evaluation.scoring import Score
from rubricator.tasks.blocks.settings import Settings
from rubricator.tasks.blocks.training.annotations import read_pages
from rubricator.tasks.blocks.training.examples import LabelledPage
from rubricator.tasks.blocks.training.train_yolo import train
from rubricator.vision.detections import TEXT_KINDS

EFFORT = 0.4


def balanced(pages: list[LabelledPage]) -> list[LabelledPage]:
    """The most pages that together hold no more text blocks than blocks of the background kinds."""
    surplus = np.array([sum(1 if kind in TEXT_KINDS else -1 for kind in page.kinds) for page in pages])
    order = surplus.argsort(kind="stable")
    return [pages[position] for position in order[surplus[order].cumsum() <= 0]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", type=Path, help="the folders that page_sets.py wrote")
    folder = parser.parse_args().sets
    training, pages, contracts = (
        read_pages(folder / name, lambda note: None) for name in ("train", "test-pages", "test-contracts")
    )
    tests = {"pages": pages, "contracts": contracts, "balanced": balanced(pages + contracts)}
    runs = [("yolo-small", training), ("yolo-small", balanced(training)), ("yolo-medium", training)]
    for method, examples in [*runs, ("yolo-large", training)]:
        start = time.process_time()
        detector = train(examples, Settings(EFFORT, method=method), from_scratch=True)
        print(f"\n{method}, {len(examples)} pages, {(time.process_time() - start) / 60:.1f} core-minutes")
        scores = [Score(f"{name} ({len(test)})") for name, test in tests.items()]
        for score, test in zip(scores, tests.values(), strict=True):
            score.measure(detector, test, lambda done, total: None)
        print(markdown_table(*summary(list(map(judge, scores)))), flush=True)


if __name__ == "__main__":
    main()
