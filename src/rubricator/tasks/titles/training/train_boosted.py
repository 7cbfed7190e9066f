"""Training the boosted trees."""

from collections import Counter
from collections.abc import Iterable

import lightgbm
import numpy as np

from rubricator.arrays import Array
from rubricator.learn.fitted_trees import from_lightgbm
from rubricator.networks.ensembles import Trees
from rubricator.tasks.titles.methods.appearance import looks
from rubricator.tasks.titles.methods.boosted import TRUST, Amender, RowTrees
from rubricator.tasks.titles.methods.boosted_features import candidate_features, row_features, words_of
from rubricator.tasks.titles.methods.precedents import Precedents
from rubricator.tasks.titles.settings import Settings
from rubricator.tasks.titles.text_rows import Row
from rubricator.tasks.titles.training.examples import Examples, LabelledRows

_ALWAYS = {
    "objective": "binary",
    "num_leaves": 6,
    "lambda_l2": 2,
    "max_delta_step": 2,
    "min_data_in_leaf": 1,
    "min_data_in_bin": 1,
    "max_bin": 31,
    "enable_bundle": False,  # With tiny leaves, bundled and sparse columns have crashed LightGBM 4.7.
    "is_enable_sparse": False,
    "force_col_wise": True,
    "deterministic": True,
    "verbose": -1,
}
_FOR_ROWS = {"learning_rate": 0.06, "feature_fraction": 0.5}
# Each tree sees few of the features, so the model rests on all that mark a style, and not on one.
_FOR_DOCUMENTS = {"learning_rate": 0.25, "feature_fraction": 0.15}
_ROUNDS, _WORDS = 120, 200


def train(examples: Examples, settings: Settings) -> Amender | RowTrees:
    if isinstance(examples, LabelledRows):
        vocabulary = _vocabulary(examples.rows)
        names, values = row_features(examples.rows, vocabulary)
        return RowTrees(_fit(values, examples.truth, None, _FOR_ROWS, settings), names, vocabulary)
    documents = examples.documents
    vocabulary = _vocabulary(examples.as_rows().rows)
    features = [candidate_features(one.candidates, vocabulary) for one in documents]
    opinion = np.concatenate([one.candidates.opinion for one in documents]).clip(-TRUST, TRUST)
    truth = np.concatenate([one.truth for one in documents])
    precedents = Precedents.among([look for one in documents for look in looks(one.candidates)], truth)
    trees = _fit(np.concatenate([one.values for one in features]), truth, opinion, _FOR_DOCUMENTS, settings)
    return Amender(trees, features[0].names, vocabulary, precedents)


def _vocabulary(rows: Iterable[Row]) -> list[str]:
    counts = Counter(word for row in rows for word in sorted(words_of(row)))
    return [word for word, count in counts.most_common(_WORDS) if count > 2]


def _fit(features: Array, truth: Array, start: Array | None, pace: dict[str, float], settings: Settings) -> Trees:
    data = lightgbm.Dataset(features, truth, init_score=start)
    parameters = {**_ALWAYS, **pace, "seed": settings.seed % 2**31}
    return from_lightgbm(lightgbm.train(parameters, data, settings.steps(_ROUNDS)))
