"""Labelling by Mr-SBC, which reads the description as a database."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

import msgspec
import numpy as np

from rubricator.arrays import Array
from rubricator.files import read_file, write_file
from rubricator.relational.bayes.classifier import Bayes
from rubricator.relational.bayes.queries import opened, quoted
from rubricator.tasks.labels.facts.description import Description
from rubricator.tasks.labels.facts.word_facts import word_facts
from rubricator.tasks.labels.feature_sets import Features
from rubricator.tasks.labels.protocol import Labelling

MODEL = "bayes.json"
_REASONS = 5


@contextmanager
def database_of(descriptions: Sequence[Description]) -> Iterator[sqlite3.Connection]:
    """A table of the blocks of all the documents, numbered through; and one for each word fact and relation."""
    first = descriptions[0]
    columns = [f"{quoted(name)} REAL" for name in first.numbers] + [f"{quoted(name)} TEXT" for name in first.categories]
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.execute("PRAGMA temp_store = MEMORY")
        connection.execute(f"CREATE TABLE block (id INTEGER PRIMARY KEY, {', '.join(columns)})")
        for name in first.relations:
            connection.execute(f"CREATE TABLE {quoted(name)} (a REFERENCES block, b REFERENCES block)")
        start = 0
        for each in descriptions:
            blocks = range(start, start + len(each))
            values = [column.round(3).tolist() for column in each.numbers.values()] + list(each.categories.values())
            connection.executemany(
                f"INSERT INTO block VALUES (?{', ?' * len(columns)})", zip(blocks, *values, strict=True)
            )
            for name, words in word_facts(each).items():
                connection.execute(f"CREATE TABLE IF NOT EXISTS {name}s (block REFERENCES block, {name} TEXT)")
                rows = ((block, word) for block, own in zip(blocks, words, strict=True) for word in own)
                connection.executemany(f"INSERT INTO {name}s VALUES (?, ?)", rows)
            for name, pairs in each.relations.items():
                connection.executemany(f"INSERT INTO {quoted(name)} VALUES (?, ?)", (pairs + start).tolist())
            start = blocks.stop
        yield connection


class BayesLabeller(msgspec.Struct, frozen=True):
    model: Bayes
    features: Features

    @property
    def labels(self) -> list[str]:
        return list(map(str, self.model.labels))

    def label(self, description: Description) -> Labelling:
        with database_of([description]) as connection:
            _, log_odds = self.model.log_odds(connection)
        return Labelling(_probability(log_odds), log_odds >= self.model.thresholds())

    def decide(self, scores: Array, cost_ratio: float) -> Array:
        return scores >= _probability(self.model.thresholds(cost_ratio))

    def reasons(self, description: Description, asked: Sequence[tuple[int, str]]) -> list[list[str]]:
        found = {}
        with database_of([description]) as connection, opened(connection, self.model.table) as database:
            for classifier, threshold in zip(self.model.classifiers, self.model.thresholds(), strict=True):
                if blocks := [block for block, label in asked if label == classifier.label]:
                    odds = classifier.log_odds(database)
                    for block, rules in zip(blocks, classifier.weightiest(database, blocks, _REASONS), strict=True):
                        verdict = f"log odds {odds[block]:+.1f}, and the threshold is {threshold:+.1f}"
                        found[block, classifier.label] = [verdict, *(f"{w:+.1f}  {rule}" for w, rule in rules)]
        return [found[pair] for pair in asked]

    def summary(self) -> str:
        return self.model.summary()

    def save(self, folder: Path) -> None:
        write_file(folder / MODEL, msgspec.json.encode(self))


def load(folder: Path) -> BayesLabeller:
    return msgspec.json.decode(read_file(folder / MODEL), type=BayesLabeller)


def _probability(log_odds: Array) -> Array:
    probability: Array = np.exp(-np.logaddexp(0, -log_odds))
    return probability
