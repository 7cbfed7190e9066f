"""Fits the confidence of the structure models to the model-labelled pages of the corpus's dev split."""

import argparse
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from page_scores import judge
from sheet_labels import labelled, page_example
from sklearn.linear_model import LogisticRegression

from rubricator.networks.network import SHIPPED
from rubricator.structure.analyse import analyse
from rubricator.structure.calibration import group_of, log_odds
from rubricator.structure.models import Models, load_models


def calibrated(models: Models, corpus: Path) -> Models:
    bare, groups, calibration = replace(models, calibration={}), defaultdict(list), {}
    for entry, labels in labelled("dev", "page_blocks"):
        example = page_example(entry, labels, corpus)
        for block, is_right in judge(example, analyse(example.pages, [], bare)).blocks:
            groups[group_of(block.role)].append(([log_odds(block.confidence)], is_right))
    for name, judged in sorted(groups.items()):
        fitted = LogisticRegression().fit(*zip(*judged, strict=True))
        calibration[name] = [round(float(value), 3) for value in (fitted.coef_[0, 0], fitted.intercept_[0])]
    return replace(models, calibration=calibration)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="the folder that gather.py has filled")
    calibrated(load_models(), parser.parse_args().corpus).save(SHIPPED)
