"""The baseline: logistic regression on each block's TF-IDF vector. Using it needs numpy alone."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from rubricator.arrays import Array
from rubricator.document import Block, Zone
from rubricator.tasks.zones.numbered_zones import best_zones

_FILE = "tfidf.npz"
_WORD = re.compile(r"[^\W_]+")


@dataclass(frozen=True)
class TfidfClassifier:
    """`rarity` (the inverse document frequency) and `weights` have a row for each word of the vocabulary."""

    vocabulary: Array
    rarity: Array
    weights: Array
    bias: Array

    def classify(self, blocks: Sequence[Block]) -> list[Zone]:
        place_of = {word: place for place, word in enumerate(self.vocabulary.tolist())}
        scores = np.tile(self.bias, (len(blocks), 1))
        for row, block in zip(scores, blocks, strict=True):
            if known := [place_of[word] for word in words_of(block) if word in place_of]:
                places, counts = np.unique(known, return_counts=True)
                vector = counts * self.rarity[places]
                row += vector @ self.weights[places] / np.linalg.norm(vector)
        return best_zones(scores)

    def save(self, folder: Path) -> None:
        np.savez(folder / _FILE, allow_pickle=False, **vars(self))


def load(folder: Path) -> TfidfClassifier:
    with np.load(folder / _FILE, allow_pickle=False) as stored:
        return TfidfClassifier(**stored)


def words_of(block: Block) -> list[str]:
    return _WORD.findall(block.text.lower())
