"""Running labellers on gold documents: a trained one, or a method in each fold."""

import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from rubricator.arrays import Array
from rubricator.document import Document
from rubricator.learn.folds import Fold
from rubricator.tasks.labels.evaluation.scoring import Evaluation, evaluation
from rubricator.tasks.labels.facts.description import describe
from rubricator.tasks.labels.protocol import Labeller
from rubricator.tasks.labels.settings import Settings
from rubricator.tasks.labels.task import LABELS_TASK
from rubricator.tasks.labels.training.examples import examples_of, targets_of
from rubricator.tasks.labels.training.label_checks import label_counts

COST_RATIOS = (1.0, *map(float, range(2, 21, 2)))


class Tally:
    """Gathers the true and the given labels of all blocks, whichever labeller gave them."""

    def __init__(self, labels: Iterable[str]) -> None:
        self._labels = sorted(set(labels))
        self._gold: list[Array] = []
        self._given: list[Array] = []

    def add(self, labeller: Labeller, documents: Sequence[Document]) -> None:
        columns = [self._labels.index(label) for label in labeller.labels]
        for document in documents:
            scores, given = labeller.label(describe(document, labeller.features))
            decided = np.zeros((1 + len(COST_RATIOS), len(given), len(self._labels)), bool)
            decided[:, :, columns] = [given, *(labeller.decide(scores, ratio) for ratio in COST_RATIOS)]
            self._given.append(decided)
            self._gold.append(targets_of(document, self._labels))

    def result(self, name: str, seconds: dict[str, float]) -> Evaluation:
        given, *by_ratio = np.concatenate(self._given, axis=1)
        curve = dict(zip(COST_RATIOS, by_ratio, strict=True))
        return evaluation(name, self._labels, np.concatenate(self._gold), given, seconds, curve)


def score_labeller(name: str, labeller: Labeller, documents: Sequence[Document]) -> Evaluation:
    tally = Tally([*label_counts(documents), *labeller.labels])
    tally.add(labeller, documents)
    return tally.result(name, {})


def cross_validate(method: str, folds: Sequence[Fold], settings: Settings) -> Evaluation:
    """The blocks of all folds are pooled. The times are means over the folds."""
    trainer = LABELS_TASK.trainer(method)
    tally = Tally(label for fold in folds for label in label_counts(fold.training + fold.test))
    seconds = defaultdict[str, float](float)

    def spent(label: str, amount: float) -> None:
        seconds[label] += amount / len(folds)

    for done, fold in enumerate(folds, 1):
        start, before = time.process_time(), sum(seconds.values())
        examples = examples_of(fold.training, settings.features)
        labeller = trainer.train(examples, replace(settings, spent=spent, progress=Settings.progress))
        shared = time.process_time() - start - (sum(seconds.values()) - before) * len(folds)
        for label in examples.labels:
            spent(label, max(shared, 0) / len(examples.labels))
        tally.add(labeller, fold.test)
        settings.progress(done, len(folds))
    return tally.result(method, seconds)
