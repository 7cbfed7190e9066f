"""From the trees that scikit-learn and LightGBM fit to our own plain `Trees`."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np

from rubricator.arrays import Array
from rubricator.networks.ensembles import Trees

_FIELD = re.compile(r"^(\w+)=(.*)$", re.MULTILINE)


def from_sklearn(estimators: Iterable[Any], weight: float = 1.0) -> Trees:
    """The sum of single trees, times `weight`. The outputs are a classifier's class shares, or a regressor's values.

    A forest's mean is `from_sklearn(forest.estimators_, 1 / len(forest.estimators_))`.
    """
    return Trees.joined([_one_tree(estimator.tree_) for estimator in estimators], weight)


def _one_tree(tree: Any) -> Trees:
    children = np.column_stack([tree.children_left, tree.children_right])
    values = tree.value.reshape(tree.node_count, -1)
    return Trees(np.zeros(1, int), np.maximum(tree.feature, -1), tree.threshold, children, values)


def from_lightgbm(booster: Any) -> Trees:
    """The raw score of a model with one output, numeric features and no missing values."""
    sections = booster.model_to_string().partition("end of trees")[0].split("\nTree=")[1:]
    return Trees.joined([_boosted_tree(dict(_FIELD.findall(section))) for section in sections])


def _boosted_tree(fields: dict[str, str]) -> Trees:
    def column(name: str, kind: type = float) -> Array:
        return np.array(fields[name].split(), kind)

    leaves, features = column("leaf_value"), column("split_feature", int)
    children = np.column_stack([column("left_child", int), column("right_child", int)])
    children = np.where(children < 0, len(features) + ~children, children)  # LightGBM numbers leaves apart, from -1.
    return Trees(
        np.zeros(1, int),
        np.concatenate([features, np.full(len(leaves), -1)]),
        np.concatenate([column("threshold"), np.zeros(len(leaves))]),
        np.concatenate([children, np.zeros((len(leaves), 2), int)]),
        np.concatenate([column("internal_value"), leaves])[:, None],
    )
