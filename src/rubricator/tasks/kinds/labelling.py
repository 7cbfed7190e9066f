"""Giving a document its family and its labels."""

from itertools import compress

from msgspec.structs import replace

from rubricator.document import Document
from rubricator.tasks.kinds.protocol import KindsModel
from rubricator.tasks.labels.facts.description import describe
from rubricator.tasks.labels.protocol import Labeller


def choose_labeller(
    document: Document, labeller: Labeller | None, kinds: KindsModel | None
) -> tuple[Document, Labeller | None]:
    """The document with its `kind`, and that family's own labeller if it has one."""
    if kinds is None:
        return document, labeller
    kind = kinds.families.classify(document)
    return replace(document, kind=kind), kinds.labeller(kind) or labeller


def assign_labels(document: Document, labeller: Labeller | None, kinds: KindsModel | None = None) -> Document:
    """Where a labeller applies, it replaces any labels that the blocks had."""
    document, labeller = choose_labeller(document, labeller, kinds)
    if labeller is None:
        return document
    given = labeller.label(describe(document, labeller.features)).given.tolist()
    labelled = zip(document.blocks, (tuple(compress(labeller.labels, row)) for row in given), strict=True)
    return replace(document, blocks=tuple(replace(block, labels=labels) for block, labels in labelled))
