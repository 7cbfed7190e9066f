"""Training the FinTOC-2019 models, with the paper's settings and feature sets."""

from typing import Any

import numpy as np
from sklearn.ensemble import ExtraTreesClassifier, GradientBoostingClassifier
from sklearn.tree import DecisionTreeClassifier

from rubricator.learn.fitted_trees import from_sklearn
from rubricator.tasks.titles.methods.fintoc_trees import FEATURES, FintocModel, describe
from rubricator.tasks.titles.settings import Settings
from rubricator.tasks.titles.training.examples import Examples, LabelledRows

# E1 is as the paper's conclusion lists it, E2 has all that it extracts, and E5 the table's own columns.
_FIXED_SETS = {"E1": FEATURES[:11], "E2": FEATURES, "E5": FEATURES[:5]}
_LEAST_IMPORTANCE = {"E3": 0.03, "E4": 0.07}
_LARGEST_LEAF = 1e34


def train(examples: Examples, settings: Settings) -> FintocModel:
    labelled = examples.as_rows()
    features = _choose_features(labelled, settings)
    table = describe(labelled.rows, features)
    fitted = estimator(settings).fit(table, labelled.truth)
    if not isinstance(fitted, GradientBoostingClassifier):
        members = getattr(fitted, "estimators_", [fitted])
        return FintocModel(features, from_sklearn(members, 1 / len(members)), np.zeros(0))
    # At deep-boosting's learning rate some leaves diverge, beyond what float32 holds.
    for (member,) in fitted.estimators_:
        member.tree_.value.clip(-_LARGEST_LEAF, _LARGEST_LEAF, out=member.tree_.value)
    # The exponential loss works in half log-odds.
    scale, share = 2 if fitted.loss == "exponential" else 1, labelled.truth.mean()
    trees = from_sklearn(fitted.estimators_[:, 0], scale * fitted.learning_rate)
    return FintocModel(features, trees, np.log([share / (1 - share)]))


def estimator(settings: Settings) -> Any:
    estimators = {
        "decision-tree": DecisionTreeClassifier(),
        "extra-trees": ExtraTreesClassifier(settings.steps(10)),
        "gradient-boosting": GradientBoostingClassifier(loss="exponential", n_estimators=settings.steps(100)),
        "deep-boosting": GradientBoostingClassifier(learning_rate=0.75, n_estimators=settings.steps(2000), max_depth=5),
    }
    return estimators[settings.method].set_params(random_state=settings.seed)


def _choose_features(labelled: LabelledRows, settings: Settings) -> list[str]:
    """E3 and E4 keep what matters to extra trees, the paper's best method, when they learn from E2."""
    if settings.features in _FIXED_SETS:
        return list(_FIXED_SETS[settings.features])
    forest = estimator(Settings(seed=settings.seed, method="extra-trees")).fit(describe(labelled.rows), labelled.truth)
    importances = forest.feature_importances_
    least = min(_LEAST_IMPORTANCE[settings.features], importances.max())
    return [name for name, importance in zip(FEATURES, importances, strict=True) if importance >= least]
