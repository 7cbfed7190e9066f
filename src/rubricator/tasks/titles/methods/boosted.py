"""Boosted trees that amend the line model's opinion, and only where the user has corrected the like."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np

from rubricator.arrays import Array
from rubricator.networks.ensembles import Trees
from rubricator.networks.network import sigmoid
from rubricator.tasks.titles.candidates import Candidates
from rubricator.tasks.titles.methods.boosted_features import candidate_features, row_features
from rubricator.tasks.titles.methods.format_1 import format_1_features
from rubricator.tasks.titles.methods.precedents import Precedents
from rubricator.tasks.titles.protocol import RowClassifier, TitleClassifier
from rubricator.tasks.titles.text_rows import Row

# In log-odds. The trees start from an opinion cut down to TRUST, so they also learn what the line model has right.
TRUST, _CAUTION = 2.0, 3.0
_TREES, _FACTS = "trees.npz", "titles.json"


class _Facts(msgspec.Struct, frozen=True):
    vocabulary: list[str]
    precedents: Precedents | None = None
    features: list[str] | None = None  # the names of the trees' columns; model format 1 has none


@dataclass(frozen=True)
class Amender(TitleClassifier):
    """Learned from documents. Its trees give what is added to the line model's log-odds."""

    trees: Trees
    features: Sequence[str]
    vocabulary: list[str]
    precedents: Precedents

    def classify(self, candidates: Candidates) -> Array:
        scores, counts = candidates.opinion.copy(), self.precedents.count(candidates)
        if len(covered := np.flatnonzero(counts)):
            given = candidate_features(candidates, self.vocabulary).rows(covered)
            amendments = self.trees.rearranged(self.features, given.names).predict(given.values)[:, 0]
            # With few precedents, the trees must be surer.
            trust = TRUST + _CAUTION / counts[covered]
            scores[covered] = scores[covered].clip(-trust, trust) + amendments
        return sigmoid(scores)

    def save(self, folder: Path) -> None:
        _save(self.trees, _Facts(self.vocabulary, self.precedents, list(self.features)), folder)


@dataclass(frozen=True)
class RowTrees(RowClassifier):
    """Learned from a table."""

    trees: Trees
    features: Sequence[str]
    vocabulary: list[str]

    def classify_rows(self, rows: Sequence[Row]) -> Array:
        given = row_features(rows, self.vocabulary)
        return sigmoid(self.trees.rearranged(self.features, given.names).predict(given.values)[:, 0])

    def classify(self, candidates: Candidates) -> Array:
        """A row shows far less than a page does, so in a document it only settles close calls."""
        votes = (2 * super().classify(candidates) - 1) * candidates.is_block
        return sigmoid(candidates.opinion + votes)

    def save(self, folder: Path) -> None:
        _save(self.trees, _Facts(self.vocabulary, None, list(self.features)), folder)


def _save(trees: Trees, facts: _Facts, folder: Path) -> None:
    np.savez(folder / _TREES, allow_pickle=False, **trees.stored())
    (folder / _FACTS).write_bytes(msgspec.json.encode(facts))


def load(folder: Path) -> Amender | RowTrees:
    facts = msgspec.json.decode((folder / _FACTS).read_bytes(), type=_Facts)
    with np.load(folder / _TREES, allow_pickle=False) as stored:
        trees = Trees.restored(stored)
    features = facts.features or format_1_features(facts.vocabulary, from_documents=bool(facts.precedents))
    if facts.precedents:
        return Amender(trees, features, facts.vocabulary, facts.precedents)
    return RowTrees(trees, features, facts.vocabulary)
