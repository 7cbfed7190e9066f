"""The small networks behind every decision. One definition serves inference (numpy) and training (torch)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rubricator.arrays import Array, changes
from rubricator.networks.features import Features

Tensor = Any
Matrix = NDArray[np.float32]
SHIPPED = Path(__file__).parent.parent / "models"
_ROWS_IN_CACHE = 384


class Inputs(NamedTuple):
    """One row an item. `words` holds word hashes (0: none); each column of `groups` ties like items together."""

    features: Features
    words: NDArray[np.uint64]
    groups: NDArray[np.int64]


class Operations:
    """What the network needs beyond `@` and indexing. Training overrides these. The first two overwrite `values`."""

    def activate(self, values: Tensor) -> Tensor:
        return np.maximum(values, 0, out=values)

    def add(self, values: Tensor, more: Tensor) -> Tensor:
        return np.add(values, more, out=values)

    def mix_neighbours(self, values: Tensor, distance: int, weights: Tensor) -> Tensor:
        """Each item is weighed with those that lie `distance` before and after it; at the ends, with the nearest."""
        mixed, offsets = np.empty_like(values), np.array([-distance, 0, distance])
        for start in range(0, len(values), _ROWS_IN_CACHE):
            rows = mixed[start : start + _ROWS_IN_CACHE]
            beside = values.take(np.arange(start, start + len(rows))[:, None] + offsets, axis=0, mode="clip")
            np.matmul(beside.reshape(len(rows), -1), weights, out=rows)
        return mixed

    def group_mean(self, values: Tensor, groups: Tensor) -> Tensor:
        order = groups.argsort(kind="stable")
        starts_group = changes(groups[order])
        rank = np.empty(len(groups), int)
        rank[order] = starts_group.cumsum() - 1
        sums = np.add.reduceat(values.take(order, axis=0), np.flatnonzero(starts_group))
        return (sums / np.bincount(rank)[:, None].astype(np.float32)).take(rank, axis=0)


def forward(
    weights: Mapping[str, Tensor], layers: list[str], numbers: Tensor, word_ids: Tensor, groups: Tensor, do: Operations
) -> Tensor:
    embedded = weights["embedding"][word_ids].reshape(len(numbers), -1)
    return _later_layers(weights, layers, numbers @ weights["numbers"] + embedded @ weights["words"], groups, do)


def _later_layers(
    weights: Mapping[str, Tensor], layers: list[str], weighed: Tensor, groups: Tensor, do: Operations
) -> Tensor:
    """Residual layers. "near N" reads the items N before and after, "group N" the mean of the item's Nth group,
    and "self" the item alone.
    """
    state = do.activate(do.add(weighed, weights["bias"]))
    for position, layer in enumerate(layers):
        kind, _, argument = layer.partition(" ")
        if kind == "near":
            mixed = do.mix_neighbours(state, int(argument), weights[f"{position}.mix"])
        else:
            mixed = state @ weights[f"{position}.mix"]
        if kind == "group":
            summary = do.group_mean(do.activate(state @ weights[f"{position}.summary"]), groups[:, int(argument)])
            mixed = do.add(mixed, summary @ weights[f"{position}.spread"])
        mixed = do.activate(do.add(mixed, weights[f"{position}.bias"]))
        state = do.add(state, mixed @ weights[f"{position}.out"])
    return state @ weights["scores"] + weights["scores.bias"]


def word_ids(vocabulary: Array, hashes: Array) -> Array:
    """Row 0 of the embedding is for no word, and row 1 for a word outside the (sorted) vocabulary."""
    places = vocabulary.searchsorted(hashes)
    return np.where(vocabulary.take(places, mode="clip") == hashes, places + 2, hashes != 0)


@dataclass(frozen=True)
class Network:
    """`features` names the rows of `weights["numbers"]`. It passes over any other feature that it is given."""

    features: tuple[str, ...]
    layers: list[str]
    vocabulary: NDArray[np.uint64]
    weights: dict[str, Matrix]
    _arranged: dict[tuple[str, ...], Matrix] = field(default_factory=dict, init=False, repr=False)

    def __call__(self, inputs: Inputs) -> Matrix:
        self.check_features(inputs.features.names)
        return self.score(self.weigh(inputs.features) + self.weigh_words(inputs.words), inputs.groups)

    def check_features(self, names: Sequence[str]) -> None:
        if missing := set(self.features).difference(names):
            raise ValueError(f"the model reads features that are not computed: {', '.join(sorted(missing))}")

    def weigh(self, features: Features) -> Matrix:
        """What some of the features add to the first layer. A part that many items share is weighed once."""
        if (weights := self._arranged.get(features.names)) is None:
            rows = dict(zip(self.features, self.weights["numbers"], strict=True))
            unknown = np.zeros_like(self.weights["bias"])
            weights = self._arranged[features.names] = np.array([rows.get(name, unknown) for name in features.names])
        return features.values @ weights

    def weigh_words(self, words: NDArray[np.uint64], first: int = 0) -> Matrix:
        """What the word slots from `first` on add to the first layer."""
        embedded = self.weights["embedding"].take(word_ids(self.vocabulary, words), axis=0)
        weights = self.weights["words"][first * embedded.shape[2] :][: embedded[0].size]
        weighed: Matrix = embedded.reshape(len(words), -1) @ weights
        return weighed

    def score(self, weighed: Matrix, groups: NDArray[np.int64] | None = None) -> Matrix:
        scores: Matrix = _later_layers(self.weights, self.layers, weighed, groups, Operations())
        return scores

    def save(self, path: Path) -> None:
        described = {"features": np.array(self.features), "layers": np.array(self.layers)}
        np.savez(path, allow_pickle=False, vocabulary=self.vocabulary, **described, **self.weights)

    @classmethod
    def load(cls, path: Path, unnamed: Sequence[str] = ()) -> "Network":
        """A file of model format 1 names no features. It reads as many of the `unnamed` as it has weights for."""
        with np.load(path, allow_pickle=False) as stored:
            arrays = dict(stored)
        names = arrays.pop("features").tolist() if "features" in arrays else unnamed[: len(arrays["numbers"])]
        return cls(tuple(names), arrays.pop("layers").tolist(), arrays.pop("vocabulary"), arrays)


def softmax(scores: Array) -> Array:
    powers: Array = np.exp(scores - scores.max(axis=1, keepdims=True))
    powers /= powers.sum(axis=1, keepdims=True)
    return powers


def sigmoid(scores: Array) -> Array:
    chances: Array = 0.5 + 0.5 * np.tanh(scores / 2)
    return chances
