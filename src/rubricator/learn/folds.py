"""Splitting documents for cross-validation."""

import random
from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import NamedTuple, TypeVar

from rubricator.document import Document
from rubricator.errors import InvalidFileError

Item = TypeVar("Item")


class Fold(NamedTuple):
    training: list[Document]
    test: list[Document]


def split(documents: Sequence[Document], count: int, seed: int, name: str) -> list[Fold]:
    """Each document is tested once. Copies of one source file stay together, so none is tested after being learned."""
    sources = [document.source.sha256 if document.source else place for place, document in enumerate(documents)]
    return [Fold(*sides) for sides in split_by(documents, sources, count, seed, name)]


def split_by(
    items: Sequence[Item], documents: Sequence[Hashable], count: int, seed: int, name: str
) -> list[tuple[list[Item], list[Item]]]:
    """For each fold, what to train on and what to test. `documents` says which document each item belongs to."""
    together = defaultdict[Hashable, list[Item]](list)
    for item, document in zip(items, documents, strict=True):
        together[document].append(item)
    if len(together) < count:
        raise InvalidFileError(name, f"too few documents for {count} folds: {len(together)} distinct ones are usable")
    groups = random.Random(seed).sample(list(together.values()), len(together))
    folds: list[tuple[list[Item], list[Item]]] = [([], []) for _ in range(count)]
    for number, (training, test) in enumerate(folds):
        for position, group in enumerate(groups):
            (test if position % count == number else training).extend(group)
    return folds
