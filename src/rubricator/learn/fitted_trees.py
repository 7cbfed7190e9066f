"""From the trees that scikit-learn and LightGBM fit to our own plain `Trees`."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from rubricator.networks.ensembles import Trees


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
    return Trees.joined([_boosted_tree(tree["tree_structure"]) for tree in booster.dump_model()["tree_info"]])


def _boosted_tree(root: dict[str, Any]) -> Trees:
    nodes, children = [root], []
    for node in nodes:  # The list grows as it is walked, level by level.
        if "split_feature" in node:
            children.append((len(nodes), len(nodes) + 1))
            nodes += node["left_child"], node["right_child"]
        else:
            children.append((0, 0))
    return Trees(
        np.zeros(1, int),
        np.array([node.get("split_feature", -1) for node in nodes]),
        np.array([node.get("threshold", 0) for node in nodes], float),
        np.array(children),
        np.array([[node.get("leaf_value", node.get("internal_value"))] for node in nodes], float),
    )
