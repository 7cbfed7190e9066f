"""The features and tree models of the University of Porto's entry to FinTOC-2019."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np

from rubricator.arrays import Array
from rubricator.document.numerals import ATTACHMENT_WORDS
from rubricator.networks.ensembles import Trees
from rubricator.networks.network import sigmoid
from rubricator.tasks.titles.methods.english import parts_of_speech, sentences
from rubricator.tasks.titles.protocol import RowClassifier
from rubricator.tasks.titles.text_rows import Row

FEATURES = (*(f"Fe{number}" for number in range(1, 15)), "Fe6a")
UPPER, LOWER, NUMERIC, OTHER = range(4)
NO_TENSE, PAST, PRESENT, FUTURE = range(4)
# Each feature is one column, so that it has one importance. Related tags are neighbours.
TAGS = (
    "NNP NNPS NN NNS JJ JJR JJS VBG VBN VB VBP VBZ VBD MD RB RBR RBS RP DT PDT PRP PRP$ EX WDT WP WP$ WRB IN TO CC "
    "POS UH FW CD LS SYM"
).split()
_LENGTH_LIMITS = (0, 3, 9, 16, 21, 30, 40, 50, 70, 100, 150, 200, 400, 600, 1000, 1500)
_TITLE_WORDS = {*ATTACHMENT_WORDS, *"article chapter part section title introduction summary glossary".split()}
_MONTH = r"(?:jan|febr)uary|march|april|may|june|july|august|(?:septem|octo|novem|decem)ber"
_MONTH += "|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec"
_HAS_DATE = re.compile(
    rf"\b(?:(?:{_MONTH})\.?,? (?:\d{{1,2}}(?:st|nd|rd|th)?|\d{{4}})|\d{{1,2}}(?:st|nd|rd|th)? (?:day )?(?:of )?"
    rf"(?-i:(?=[A-Z]))(?:{_MONTH})|\d{{1,2}}/\d{{1,2}}/\d\d|\d{{1,2}}[./-]\d{{1,2}}[./-]\d{{4}}|\d{{4}}-\d\d-\d\d)\b",
    re.IGNORECASE,
).search
_TAGGED_TOKENS = 24
_FILE = "fintoc.npz"


def describe(rows: Sequence[Row], features: Sequence[str] = FEATURES) -> Array:
    """One column for each of the named features."""
    table = np.array([(*row[1:6], *_text_features(row.text)) for row in rows], np.float32)
    return table[:, [FEATURES.index(name) for name in features]]


@lru_cache(maxsize=1 << 17)
def _text_features(text: str) -> tuple[int, ...]:
    """Fe6 to Fe14, and Fe6a. The cache serves cross-validation, which describes each row many times."""
    parts = sentences(text)
    tokens = [token for sentence in parts for token in sentence]
    opening = tokens[:_TAGGED_TOKENS]
    tags = parts_of_speech(opening)
    return (
        len(text),
        _character_type(text[:1]),
        _character_type(text[-1:]),
        len(tokens),
        len(parts),
        TAGS.index(tags[0]) if tags and tags[0] in TAGS else len(TAGS),
        bool(_HAS_DATE(text)),
        bool(tokens) and tokens[0].lower() in _TITLE_WORDS,
        _tense(opening, tags),
        bisect_left(_LENGTH_LIMITS, len(text)),
    )


def _character_type(character: str) -> int:
    if character.isalpha():
        return UPPER if character.isupper() else LOWER
    return NUMERIC if character.isdigit() else OTHER


def _tense(tokens: Sequence[str], tags: Sequence[str]) -> int:
    """That of the first finite verb."""
    for token, tag in zip(tokens, tags, strict=True):
        if tag == "VBD":
            return PAST
        if tag in ("VBP", "VBZ", "MD"):
            return FUTURE if token.lower() in ("will", "shall") else PRESENT
    return NO_TENSE


@dataclass(frozen=True)
class FintocModel(RowClassifier):
    """Boosted trees give log-odds, from `start`. The others have no `start`, and give the share of each class."""

    features: list[str]
    trees: Trees
    start: Array

    def classify_rows(self, rows: Sequence[Row]) -> Array:
        sums = self.trees.predict(describe(rows, self.features))[:, -1]
        return sigmoid(sums + self.start) if len(self.start) else sums

    def save(self, folder: Path) -> None:
        np.savez(folder / _FILE, allow_pickle=False, features=self.features, start=self.start, **self.trees.stored())


def load(folder: Path) -> FintocModel:
    with np.load(folder / _FILE, allow_pickle=False) as stored:
        return FintocModel(stored["features"].tolist(), Trees.restored(stored), stored["start"])
