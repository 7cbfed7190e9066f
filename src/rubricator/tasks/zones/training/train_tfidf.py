"""Training the TF-IDF baseline, with scikit-learn."""

from collections.abc import Sequence

import numpy as np
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, TfidfVectorizer

from rubricator.document import ZONES, Block, Document
from rubricator.errors import InvalidFileError
from rubricator.learn.regression import logistic_regression
from rubricator.tasks.zones.methods.tfidf import TfidfClassifier, words_of
from rubricator.tasks.zones.numbered_zones import zone_numbers
from rubricator.tasks.zones.protocol import content_blocks
from rubricator.tasks.zones.settings import Settings

_VOCABULARY_SIZE = 1000
# Idle words in ordinary prose, but the very marks of a contract's opening, recitals and signatures.
_STOP_WORDS = ENGLISH_STOP_WORDS - {"between", "hereby", "name", "therefore", "whereas"}


def train(documents: Sequence[Document], settings: Settings) -> TfidfClassifier:
    """The fit has one best answer and runs until it is found, so no setting matters."""
    blocks = [block for document in documents for block in content_blocks(document)]
    if not any(map(_telling_words, blocks)):
        raise InvalidFileError("method tfidf", "the documents hold no words but stop words")
    vectoriser = TfidfVectorizer(analyzer=_telling_words, max_features=_VOCABULARY_SIZE)
    regression = logistic_regression(10, max_iter=2000).fit(vectoriser.fit_transform(blocks), zone_numbers(blocks))
    # A zone that training never saw is never given. Of two zones, scikit-learn scores the second against the first.
    weights, bias = np.zeros((len(vectoriser.idf_), len(ZONES))), np.full(len(ZONES), -np.inf)
    bias[regression.classes_] = 0
    scored = regression.classes_[-len(regression.coef_) :]
    weights[:, scored], bias[scored] = regression.coef_.T, regression.intercept_
    return TfidfClassifier(vectoriser.get_feature_names_out().astype(str), vectoriser.idf_, weights, bias)


def _telling_words(block: Block) -> list[str]:
    return [word for word in words_of(block) if word not in _STOP_WORDS]
