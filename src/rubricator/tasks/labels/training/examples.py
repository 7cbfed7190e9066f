"""Corrected documents in the form that every labelling method learns from."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rubricator.arrays import Array
from rubricator.document import Document
from rubricator.tasks.labels.facts.description import Description, describe
from rubricator.tasks.labels.feature_sets import Features


class Examples(NamedTuple):
    """For each document, its description and its `targets`: true where a block (row) has a label (column)."""

    labels: tuple[str, ...]
    documents: Sequence[Document]
    descriptions: list[Description]
    targets: list[Array]


def examples_of(documents: Sequence[Document], features: Features) -> Examples:
    labels = tuple(sorted({label for document in documents for block in document.blocks for label in block.labels}))
    descriptions = [describe(document, features) for document in documents]
    return Examples(labels, documents, descriptions, [targets_of(document, labels) for document in documents])


def targets_of(document: Document, labels: Sequence[str]) -> Array:
    rows = [[label in block.labels for label in labels] for block in document.blocks]
    return np.array(rows, bool).reshape(len(rows), len(labels))
