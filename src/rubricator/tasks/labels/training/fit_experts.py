"""Fitting the small models of the default labeller. `targets` has a column for each label, and a last one for none."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.random import Generator
from scipy.sparse import csr_matrix, hstack
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.neural_network import MLPClassifier
from sklearn.tree import ExtraTreeRegressor

from rubricator.arrays import Array
from rubricator.learn.fitted_trees import from_sklearn
from rubricator.learn.regression import logistic_regression
from rubricator.networks.ensembles import Trees
from rubricator.networks.network import sigmoid
from rubricator.tasks.labels.methods.experts import Linear, Perceptron, Scale, log_odds

_NEVER = 6.0  # log-odds against a label without examples
_HIDDEN, _DROPOUT = 160, 0.2
_BOOSTING_ROWS, _BOOSTING_RATE = 1500, 0.1


def _seed(random: Generator) -> int:
    return int(random.integers(2**31))


def label_frequency(targets: Array) -> Array:
    """For each block, how many have its rarest label."""
    counts: Array = np.where(targets, targets.sum(axis=0), len(targets)).min(axis=1)
    return counts


def association(signs: csr_matrix, targets: Array) -> Array:
    """From 0 to 1, how closely each sign (row) and each label go together or exclude each other: their phi²."""
    present, total = (signs > 0).astype(np.float32), len(targets)
    both = present.T @ targets.astype(np.float32)
    having, positives = np.asarray(present.sum(axis=0), float).T, targets.sum(axis=0)
    spread = (having + 1) * (total - having + 1) * np.maximum(positives * (total - positives), 1)
    squared: Array = (both * total - having * positives) ** 2 / spread
    return squared


def fit_linear(signs: csr_matrix, targets: Array, plenty: float) -> Linear:
    """Each sign is scaled by its association with the label. With few examples (`plenty` near 0), the more so."""
    weights, bias = np.zeros((targets.shape[1], signs.shape[1]), np.float32), np.where(targets[0], _NEVER, -_NEVER)
    scales = 0.2 + 0.4 * plenty + 3 * association(signs, targets)
    # The bias is the weight of a last sign that every block has, so that it is penalised like the others.
    rows = hstack([signs, np.ones((len(targets), 1), np.float32)], "csr")
    for output, (truth, scale) in enumerate(zip(targets.T, scales.T, strict=True)):
        if truth.any() and not truth.all():
            model = logistic_regression(
                4 * 8**-plenty, fit_intercept=False, class_weight={False: 1, True: _upweight(truth)}
            )
            values = rows.data * np.hstack([scale, 1])[rows.indices]
            [found] = model.fit(csr_matrix((values, rows.indices, rows.indptr), rows.shape), truth).coef_
            weights[output], bias[output] = found[:-1] * scale, found[-1]
    return Linear(weights, bias)


def _upweight(targets: Array) -> Array:
    """The weight of a positive: halfway, on a log scale, to balancing the classes."""
    positives = targets.sum(axis=0)
    weight: Array = np.sqrt(np.maximum((len(targets) - positives) / np.maximum(positives, 1), 1))
    return weight


def fit_forest(rows: Array, targets: Array, count: int, random: Generator) -> Trees:
    forest = ExtraTreesRegressor(count, max_features=0.15, random_state=_seed(random))
    return from_sklearn(forest.fit(rows, targets, label_frequency(targets) ** -0.5).estimators_, 1 / count)


def fit_perceptron(rows: Array, targets: Array, scale: Scale, draws: int, random: Generator) -> Perceptron:
    """It learns from draws that favour rare labels and hide some columns. The later weights are averaged."""
    size = int(np.clip(len(rows), 256, 4096))
    network = MLPClassifier(
        (_HIDDEN,), alpha=0.02, batch_size=int(4 * size**0.5), learning_rate_init=2e-3, random_state=_seed(random)
    )
    rows, odds = scale.applied(rows), label_frequency(targets) ** -0.5
    masks = (random.random((2 * size, rows.shape[1]), np.float32) > _DROPOUT) / np.float32(1 - _DROPOUT)
    later = []
    for draw in range(draws):
        drawn, start = random.choice(len(rows), size, p=odds / odds.sum()), random.integers(size)
        network.partial_fit(rows[drawn] * masks[start : start + size], targets[drawn], classes=range(targets.shape[1]))
        if draw >= draws // 2:
            (inner, outer), (inner_bias, outer_bias) = network.coefs_, network.intercepts_
            later.append([array.copy() for array in (inner, inner_bias, outer, outer_bias)])
    return Perceptron(*scale, *(np.mean(arrays, axis=0) for arrays in zip(*later, strict=True)))


def mean_perceptron(parts: Sequence[Perceptron]) -> Perceptron:
    """One wide network that gives the mean log-odds of several on the same scale."""
    centres, spreads, inner, inner_bias, outer, outer_bias = zip(*parts, strict=True)
    mean_outer = np.vstack(outer) / len(parts), np.mean(outer_bias, axis=0)
    return Perceptron(centres[0], spreads[0], np.hstack(inner), np.hstack(inner_bias), *mean_outer)


def fit_boosting(rows: Array, targets: Array, first: Array, rounds: int, leaves: int, random: Generator) -> Trees:
    """Gradient boosting from the first scores. Each tree serves all labels, and sees mostly the blocks still wrong.

    Its splits are drawn at random: with few examples many columns fit by chance, and no single one should decide.
    """
    weights, odds, trees = np.where(targets, _upweight(targets), 1), log_odds(first), []
    for _ in range(rounds):
        scores = sigmoid(odds)
        slopes, curvatures = weights * (targets - scores), weights * scores * (1 - scores)
        need = np.sqrt(np.abs(slopes).sum(axis=1)) + 1e-3
        shares = np.minimum(need / need.sum() * _BOOSTING_ROWS, 1) if len(rows) > _BOOSTING_ROWS else np.ones(len(rows))
        drawn = np.flatnonzero(random.random(len(rows)) < shares)
        tree = ExtraTreeRegressor(max_features=0.1, max_leaf_nodes=leaves, random_state=_seed(random))
        tree.fit(rows[drawn], slopes[drawn] / np.sqrt(weights[drawn]), 1 / shares[drawn])
        members = tree.decision_path(rows[drawn], check_input=False).T
        slope, curvature = (members @ (values[drawn] / shares[drawn, None]) for values in (slopes, curvatures))
        steps = _BOOSTING_RATE * np.clip(slope / (curvature + 1), -4, 4)
        odds = odds + steps[tree.apply(rows, check_input=False)]
        trees.append(replace(from_sklearn([tree]), values=steps))
    return Trees.joined(trees)
