"""Scoring the choice of a family. Each document is an item, and its family is its one label."""

from collections.abc import Iterable, Sequence

import numpy as np

from rubricator.document import Document
from rubricator.learn.folds import Fold
from rubricator.tasks.kinds.protocol import UNKNOWN, FamilyClassifier
from rubricator.tasks.kinds.training.train_nearest import by_family, check_families, fit_families
from rubricator.tasks.labels.evaluation.scoring import Evaluation, evaluation


def score_families(name: str, trials: Iterable[tuple[FamilyClassifier, Sequence[Document]]]) -> Evaluation:
    """For a document of a family that was not learned, the right answer is unknown."""
    pairs = [
        (kind if kind in families.names else UNKNOWN, families.classify(member))
        for families, documents in trials
        for kind, members in by_family(documents, name).items()
        for member in members
    ]
    names = sorted({kind for pair in pairs for kind in pair})
    gold, given = (np.array(kinds)[:, None] == names for kinds in zip(*pairs, strict=True))
    return evaluation(name, names, gold, given)


def cross_validate(folds: Sequence[Fold], name: str) -> Evaluation:
    trials = []
    for number, fold in enumerate(folds, 1):
        families = by_family(fold.training, name)
        check_families(families, f"{name}, without fold {number}")
        trials.append((fit_families(families), fold.test))
    return score_families("nearest", trials)
