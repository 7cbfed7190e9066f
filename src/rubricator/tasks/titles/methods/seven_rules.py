"""Seven rules that tell a title from a paragraph by its text. The first that applies decides."""

from collections.abc import Sequence

import numpy as np
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from rubricator.arrays import Array
from rubricator.tasks.titles.methods.english import parts_of_speech, sentences
from rubricator.tasks.titles.protocol import RowClassifier
from rubricator.tasks.titles.text_rows import Row

_MOST_TOKENS, _FEW_TOKENS = 20, 5


def is_title(text: str) -> bool:
    tokens = text.split()
    if not tokens:
        return True
    if len(tokens) > _MOST_TOKENS:
        return False
    if ")" in tokens[0] or "]" in tokens[0]:
        return False
    if len(tokens) < _FEW_TOKENS:
        return True
    # The tagger reads the whole text, since it needs the stop words as context.
    split = [token for sentence in sentences(text) for token in sentence]
    kept = [k for k, token in enumerate(split) if token[0].isalpha() and token.lower() not in ENGLISH_STOP_WORDS]
    if all(split[k][0].isupper() for k in kept):
        return True
    tags = parts_of_speech(split)
    return not any(tags[k].startswith("VB") for k in kept)


class Rules(RowClassifier):
    def classify_rows(self, rows: Sequence[Row]) -> Array:
        return np.array([is_title(row.text) for row in rows], float)


def ready() -> Rules:
    return Rules()
