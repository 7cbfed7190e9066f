"""A learned Mr-SBC model at work."""

import os
from collections.abc import Iterator, Sequence
from itertools import compress
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from rubricator.arrays import Array
from rubricator.errors import InvalidFileError
from rubricator.files import read_file, write_file
from rubricator.relational.bayes.evidence import Condition, Evidence, meeting
from rubricator.relational.bayes.queries import Database, Source, opened
from rubricator.relational.bayes.roc import Curve
from rubricator.relational.notation import show_name

Label = str | int | float


class Classifier(msgspec.Struct, frozen=True):
    """Tells one label from its absence. `prior` is the log odds before any evidence."""

    label: Label
    prior: float
    evidence: tuple[Evidence, ...]
    curve: Curve

    def fired(self, database: Database) -> Iterator[tuple[Evidence, Array, Array]]:
        """Each piece of evidence, with the individuals that its rules cover and the cells that they lie in."""
        contexts: dict[tuple[Condition, ...], Array] = {}
        for evidence in self.evidence:
            if evidence.context not in contexts:
                contexts[evidence.context] = meeting(evidence.context, database)
            individuals, cells, _ = evidence.partition.matches(database, contexts[evidence.context])
            yield evidence, individuals, cells

    def log_odds(self, database: Database) -> Array:
        total = np.full(database.size, self.prior)
        for evidence, individuals, cells in self.fired(database):
            total += np.bincount(individuals, np.take(evidence.weights, cells), database.size)
        return total

    def weightiest(self, database: Database, individuals: Sequence[int], count: int) -> list[list[tuple[float, str]]]:
        """For each individual, the (log odds, rule) that moved it most either way."""
        found: dict[int, list[tuple[float, Evidence, int]]] = {individual: [] for individual in individuals}
        for evidence, covered, cells in self.fired(database):
            for individual, cell in np.c_[covered, cells][np.isin(covered, individuals)].tolist():
                found[individual].append((evidence.weights[cell], evidence, cell))
        ranked = (sorted(found[individual], key=lambda item: -abs(item[0])) for individual in individuals)
        return [[(weight, evidence.rule(cell)) for weight, evidence, cell in items[:count]] for items in ranked]


class Bayes(msgspec.Struct, frozen=True):
    """Its methods take a database with the tables that it learned from, and answer by the primary key of `table`."""

    table: str
    cost_ratio: float
    classifiers: tuple[Classifier, ...]

    @property
    def labels(self) -> list[Label]:
        return [classifier.label for classifier in self.classifiers]

    def thresholds(self, cost_ratio: float | None = None) -> Array:
        return np.array([each.curve.threshold(cost_ratio or self.cost_ratio) for each in self.classifiers])

    def log_odds(self, source: Source) -> tuple[list[Any], Array]:
        """The keys, and a row for each with a column for each label."""
        with opened(source, self.table) as database:
            return database.keys(), np.column_stack([each.log_odds(database) for each in self.classifiers])

    def predict(self, source: Source, cost_ratio: float | None = None) -> dict[Any, list[Label]]:
        """The labels that pass their thresholds: none, one or several."""
        keys, scores = self.log_odds(source)
        given = (scores >= self.thresholds(cost_ratio)).tolist()
        return {key: list(compress(self.labels, row)) for key, row in zip(keys, given, strict=True)}

    def classify(self, source: Source) -> dict[Any, Label]:
        """The one most probable label."""
        keys, scores = self.log_odds(source)
        return {key: self.classifiers[best].label for key, best in zip(keys, scores.argmax(axis=1), strict=True)}

    def explain(self, source: Source, key: Any, label: Label, count: int = 5) -> list[tuple[float, str]]:
        """The rules that weighed most for the label or against it, each after the log odds that it added."""
        if label not in self.labels:
            raise ValueError(f"{label!r} is not one of the labels {self.labels}")
        with opened(source, self.table) as database:
            if key not in (keys := database.keys()):
                raise ValueError(f"{self.table!r} has no row with the key {key!r}")
            return self.classifiers[self.labels.index(label)].weightiest(database, [keys.index(key)], count)[0]

    def summary(self, count: int = 8) -> str:
        """The rules that speak most for each label."""
        lines = []
        for classifier in self.classifiers:
            rules = [(w, each, cell) for each in classifier.evidence for cell, w in enumerate(each.weights) if w > 0]
            for weight, evidence, cell in sorted(rules, key=lambda rule: -rule[0])[:count]:
                lines.append(f"{weight:+.2f}  {show_name(str(classifier.label))}(X) :- {evidence.rule(cell)}.")
        return "\n".join(lines)

    def save(self, path: str | os.PathLike[str]) -> None:
        write_file(Path(path), msgspec.json.encode(self))


def load_bayes(path: str | os.PathLike[str]) -> Bayes:
    try:
        return msgspec.json.decode(read_file(path), type=Bayes)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise InvalidFileError(os.fspath(path), f"not a Bayes model: {error}") from None
