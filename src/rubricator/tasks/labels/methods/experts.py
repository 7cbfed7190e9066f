"""The small models that the default labeller combines. Each gives a column for each label, and a last one for none."""

from typing import NamedTuple

import numpy as np

from rubricator.arrays import Array
from rubricator.networks.ensembles import Trees
from rubricator.networks.network import sigmoid
from rubricator.tasks.labels.facts.binary_facts import Entries

_SURE = 0.01  # no first score counts as nearer than this to 0 or 1


def log_odds(scores: Array) -> Array:
    bounded = np.clip(scores, _SURE, 1 - _SURE)
    result: Array = np.log(bounded / (1 - bounded))
    return result


class Linear(NamedTuple):
    """Logistic regression on the signs. `weights` has a row an output."""

    weights: Array
    bias: Array

    def scores(self, entries: Entries, count: int) -> Array:
        rows, columns = entries.rows.astype(np.intp), entries.columns.astype(np.intp)
        sums = [np.bincount(rows, weights.take(columns) * entries.values, count) for weights in self.weights]
        return sigmoid(np.column_stack(sums) + self.bias)


class Scale(NamedTuple):
    """Brings columns of any size and skew into a network's range."""

    centre: Array
    spread: Array

    @staticmethod
    def of(rows: Array) -> "Scale":
        squashed = np.arcsinh(3 * rows)
        return Scale(squashed.mean(axis=0), squashed.std(axis=0) + 0.1)

    def applied(self, rows: Array) -> Array:
        scaled: Array = np.clip((np.arcsinh(3 * rows) - self.centre) / self.spread, -5, 5)
        return scaled


class Perceptron(NamedTuple):
    """A network with one hidden layer, on rows that are brought to the scale of `centre` and `spread`."""

    centre: Array
    spread: Array
    inner: Array
    inner_bias: Array
    outer: Array
    outer_bias: Array

    def scores(self, rows: Array) -> Array:
        hidden = np.maximum(Scale(self.centre, self.spread).applied(rows) @ self.inner + self.inner_bias, 0)
        return sigmoid(hidden @ self.outer + self.outer_bias)


class FirstRound(NamedTuple):
    """Judges each block by its signs and measures, and those of its neighbours."""

    linear: Linear
    forest: Trees
    perceptron: Perceptron

    def scores(self, entries: Entries, rows: Array) -> Array:
        linear = self.linear.scores(entries, len(rows))
        mean: Array = (2 * linear + self.forest.predict(rows) + self.perceptron.scores(rows)) / 4
        return mean


class SecondRound(NamedTuple):
    """Judges again, knowing the first scores of all blocks. The boosted trees correct a block's first log-odds.

    `shares` weigh the first scores, the corrected ones and the perceptron's.
    """

    boosted: Trees
    perceptron: Perceptron
    shares: tuple[float, ...]

    def scores(self, first: Array, rows: Array) -> Array:
        corrected = sigmoid(log_odds(first) + self.boosted.predict(rows))
        mean: Array = np.average([first, corrected, self.perceptron.scores(rows)], axis=0, weights=self.shares)
        return mean
