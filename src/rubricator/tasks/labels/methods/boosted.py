"""The default labeller: a first round scores each block, and a second corrects it by the scores around it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from rubricator.arrays import Array
from rubricator.networks.ensembles import Trees
from rubricator.tasks.labels.facts.binary_facts import Entries, Signs, Vocabulary, signs_of
from rubricator.tasks.labels.facts.description import Description
from rubricator.tasks.labels.facts.neighbours import ABSENT, feedback, neighbours, surroundings
from rubricator.tasks.labels.facts.relative_measures import Columns, measures
from rubricator.tasks.labels.feature_sets import Features
from rubricator.tasks.labels.methods.experts import FirstRound, Linear, Perceptron, SecondRound
from rubricator.tasks.labels.protocol import Labelling

_NAMES, _WEIGHTS = "names.json", "weights.npz"
_SIGNS_SHOWN, _MEASURES_SHOWN = 6, 2
_TELLTALE_SHARE = 0.48  # of a score; under half, so that they cannot overturn what all else is sure of


class Facts(NamedTuple):
    """All that follows from a description before any model sees it."""

    near: Columns
    numbers: Columns
    signs: Signs

    @staticmethod
    def of(description: Description) -> "Facts":
        own, near = measures(description), neighbours(description)
        return Facts(near, own | surroundings(description, own, near), signs_of(description, own, near))


@dataclass(frozen=True)
class Layout:
    """The models' columns: the `numbers`, the `cues` among the signs and, in the second round, the feedback.

    A label's `telltales` are the signs of a line that all its examples had, and no other block.
    """

    labels: tuple[str, ...]
    vocabulary: Vocabulary
    numbers: tuple[str, ...]
    cues: tuple[int, ...]
    telltales: tuple[tuple[int, ...], ...]

    def first_rows(self, facts: Facts, entries: Entries) -> Array:
        numbers = np.array([facts.numbers[name] for name in self.numbers], np.float32).T
        cue_of = np.full(len(self.vocabulary), len(self.cues))
        cue_of[list(self.cues)] = range(len(self.cues))
        cues = np.zeros((len(numbers), len(self.cues) + 1), np.float32)
        cues[entries.rows, cue_of[entries.columns]] = 1
        return np.hstack([numbers, cues[:, :-1]])

    def second_rows(self, facts: Facts, rows: Array, first: Array) -> tuple[Array, list[str]]:
        """With the names of the added columns."""
        added = feedback(first, [*map(repr, self.labels), "no label"], facts.numbers, facts.near)
        return np.hstack([rows, np.array(list(added.values()), np.float32).T]), list(added)


class _Names(msgspec.Struct, frozen=True):
    features: Features
    cost_ratio: float
    layout: Layout
    shares: tuple[float, ...]


@dataclass(frozen=True)
class BoostedLabeller:
    features: Features
    cost_ratio: float
    layout: Layout
    first: FirstRound
    second: SecondRound

    @property
    def labels(self) -> Sequence[str]:
        return self.layout.labels

    def label(self, description: Description) -> Labelling:
        if not len(description):
            return Labelling(np.zeros((0, len(self.labels))), np.zeros((0, len(self.labels)), bool))
        entries, first, rows, _ = self._first_round(description)
        final = self.second.scores(first, rows)
        scores, none = final[:, :-1], final[:, -1]
        for column, telltales in enumerate(self.layout.telltales):
            if telltales:
                shown = np.bincount(entries.rows[np.isin(entries.columns, telltales)], minlength=len(scores))
                scores[:, column] += _TELLTALE_SHARE * (shown / len(telltales) - scores[:, column])
        # A block's best label has only to beat having none: rivals that share the rest must not leave it bare.
        best = np.arange(len(scores)), scores.argmax(axis=1)
        scores[best] /= np.clip(scores[best] + none, 1e-9, 1)
        return Labelling(scores, self.decide(scores, self.cost_ratio))

    def _first_round(self, description: Description) -> tuple[Entries, Array, Array, list[str]]:
        facts = Facts.of(description)
        entries = self.layout.vocabulary.encode(facts.signs, facts.near)
        rows = self.layout.first_rows(facts, entries)
        first = self.first.scores(entries, rows)
        return entries, first, *self.layout.second_rows(facts, rows, first)

    def decide(self, scores: Array, cost_ratio: float) -> Array:
        return scores >= 1 / (1 + cost_ratio)

    def reasons(self, description: Description, asked: Sequence[tuple[int, str]]) -> list[list[str]]:
        """The signs and the boosted trees' corrections are in log-odds, and the forest's measures in probability."""
        if not asked:
            return []
        entries, _, rows, added = self._first_round(description)
        vocabulary, order = self.layout.vocabulary, entries.rows.argsort(kind="stable")
        bounds = entries.rows[order].searchsorted(np.arange(len(rows) + 1))
        names = [*self.layout.numbers, *map(vocabulary.name, self.layout.cues), *added]

        def lines(block: int, output: int) -> Iterator[str]:
            own = order[bounds[block] : bounds[block + 1]]
            for column in self.layout.telltales[output]:
                shown = "yes" if column in entries.columns[own] else "no"
                yield f"telltale: {vocabulary.name(column)} = {shown}"
            weights = self.first.linear.weights[output, entries.columns[own]] * entries.values[own]
            for place in _heaviest(weights, _SIGNS_SHOWN):
                yield f"{weights[place]:+.2f} sign: {vocabulary.name(entries.columns[own[place]])}"
            for kind, trees in (("measure", self.first.forest), ("correction", self.second.boosted)):
                moved = trees.evidence(rows[block])[:, output]
                for place in _heaviest(moved, _MEASURES_SHOWN):
                    yield f"{moved[place]:+.2f} {kind}: {names[place]} = {self._value(place, rows[block, place])}"

        return [list(lines(block, self.labels.index(label))) for block, label in asked]

    def _value(self, column: int, value: float) -> str:
        if 0 <= column - len(self.layout.numbers) < len(self.layout.cues):
            return "yes" if value else "no"
        return "none" if abs(value) == ABSENT else f"{round(float(value), 2):g}"

    def summary(self) -> str:
        lines = []
        for label, weights in zip(self.labels, self.first.linear.weights, strict=False):
            lines.append(f"{label}: the signs that speak for it most, in log-odds")
            for column in _heaviest(np.maximum(weights, 0), _SIGNS_SHOWN):
                lines.append(f"  {weights[column]:+.2f} {self.layout.vocabulary.name(column)}")
        return "".join(f"{line}\n" for line in lines)

    def save(self, folder: Path) -> None:
        (folder / _NAMES).write_bytes(
            msgspec.json.encode(_Names(self.features, self.cost_ratio, self.layout, self.second.shares))
        )
        arrays = self.first.forest.stored("forest.") | self.second.boosted.stored("boosted.")
        parts = {"linear": self.first.linear, "first": self.first.perceptron, "second": self.second.perceptron}
        for prefix, part in parts.items():
            arrays |= {f"{prefix}.{place}": array for place, array in enumerate(part)}
        np.savez_compressed(folder / _WEIGHTS, allow_pickle=False, **arrays)


def _heaviest(weights: Array, count: int) -> Iterable[int]:
    return (place for place in np.argsort(-np.abs(weights), kind="stable")[:count] if abs(weights[place]) >= 0.005)


def load(folder: Path) -> BoostedLabeller:
    names = msgspec.json.decode((folder / _NAMES).read_bytes(), type=_Names)
    with np.load(folder / _WEIGHTS, allow_pickle=False) as stored:

        def arrays(prefix: str) -> list[Array]:
            return [stored[name] for name in stored.files if name.startswith(prefix)]

        first = FirstRound(Linear(*arrays("linear.")), Trees.restored(stored, "forest."), Perceptron(*arrays("first.")))
        second = SecondRound(Trees.restored(stored, "boosted."), Perceptron(*arrays("second.")), names.shares)
    if first.linear.weights.shape != (len(names.layout.labels) + 1, len(names.layout.vocabulary)):
        raise ValueError(f"{_NAMES} and {_WEIGHTS} are of different models")
    return BoostedLabeller(names.features, names.cost_ratio, names.layout, first, second)
