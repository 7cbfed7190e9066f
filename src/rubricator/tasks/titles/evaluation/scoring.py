"""Scoring title classifiers on labelled rows or corrected documents, and cross-validating their methods."""

import time
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rubricator.arrays import Array
from rubricator.errors import InvalidFileError
from rubricator.learn.f1 import f1_score
from rubricator.learn.folds import split_by
from rubricator.networks.network import sigmoid
from rubricator.tasks.titles.candidates import Candidates
from rubricator.tasks.titles.protocol import RowClassifier, TitleClassifier
from rubricator.tasks.titles.settings import Settings
from rubricator.tasks.titles.task import TITLES_TASK
from rubricator.tasks.titles.text_rows import Row
from rubricator.tasks.titles.training.examples import Examples, LabelledRows, check_trainable

Fold = tuple[Examples, Examples]


class Shipped(TitleClassifier):
    """The line model alone."""

    def classify(self, candidates: Candidates) -> Array:
        return sigmoid(candidates.opinion)


class Score(NamedTuple):
    """The arrays and `texts` have one item a block. `seconds` is the CPU time to train once."""

    name: str
    texts: list[str]
    truth: Array
    chances: Array
    seconds: float | None = None

    def confusion(self, threshold: float = 0.5) -> Array:
        """Rows are the truth and columns the decision, titles first."""
        return np.bincount(2 * ~self.truth + (self.chances <= threshold), minlength=4).reshape(2, 2)

    def error_rates(self, threshold: float = 0.5) -> Array:
        """Omissions over titles, and commissions over other blocks."""
        counts = self.confusion(threshold)
        rates: Array = counts[[0, 1], [1, 0]] / np.maximum(counts.sum(axis=1), 1)
        return rates

    def f1(self) -> Array:
        """Of titles, and of other blocks."""
        counts = self.confusion()
        return np.array(list(map(f1_score, counts.diagonal(), counts.sum(axis=1), counts.sum(axis=0))))


def row_chances(name: str, classifier: TitleClassifier, rows: Sequence[Row]) -> Array:
    if not isinstance(classifier, RowClassifier):
        cause = "reads the layout of pages, which a table lacks; use a model trained on a table, or --method rules"
        raise InvalidFileError(name, cause)
    return classifier.classify_rows(rows)


def score(name: str, classifier: TitleClassifier, gold: Examples) -> Score:
    """In a document, the text blocks count, and any other piece that is a heading or is taken for one."""
    if isinstance(gold, LabelledRows):
        return Score(name, [row.text for row in gold.rows], gold.truth, row_chances(name, classifier, gold.rows))
    scores = []
    for document in gold.documents:
        candidates, missed = document.candidates, len(document.missed)
        chances = classifier.classify(candidates)
        counted = np.flatnonzero(candidates.is_block | document.truth | (chances > 0.5))
        scores.append(
            Score(name, [candidates.rows[k].text for k in counted], document.truth[counted], chances[counted])
        )
        scores.append(Score(name, document.missed, np.ones(missed, bool), np.zeros(missed)))
    return pooled(scores)


def pooled(scores: Sequence[Score]) -> Score:
    return Score(
        scores[0].name,
        [text for part in scores for text in part.texts],
        np.concatenate([part.truth for part in scores]),
        np.concatenate([part.chances for part in scores]),
    )


def split_examples(gold: Examples, count: int, seed: int, name: str) -> list[Fold]:
    origins = gold.origins
    sides = split_by(range(len(origins)), origins, count, seed, name)
    folds: list[Fold] = [(gold.part(training), gold.part(test)) for training, test in sides]
    for number, (training, _) in enumerate(folds, 1):
        check_trainable(training, f"{name}, without fold {number}")
    return folds


def cross_validate(folds: Sequence[Fold], settings: Settings) -> Score:
    """Blocks are pooled over the folds."""
    trainer, scores, seconds = TITLES_TASK.trainer(settings.method), [], 0.0
    for done, (training, test) in enumerate(folds, 1):
        start = time.process_time()
        model = trainer.train(training, settings)
        seconds += time.process_time() - start
        scores.append(score(settings.name, model, test))
        settings.progress(done, len(folds))
    return pooled(scores)._replace(seconds=seconds / len(folds))
