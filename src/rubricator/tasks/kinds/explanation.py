"""Why a document got its family, and its blocks their labels."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from rubricator.document import Document
from rubricator.errors import InvalidFileError
from rubricator.tasks.kinds.labelling import choose_labeller
from rubricator.tasks.kinds.protocol import KindsModel
from rubricator.tasks.labels.facts.description import describe
from rubricator.tasks.labels.protocol import Labeller


class Reason(Struct, frozen=True):
    """Whether the block with this id is `given` the label, and why: a rule, or the evidence that weighed most."""

    block: str
    label: str
    given: bool
    score: float
    evidence: tuple[str, ...]


class Explanation(Struct, frozen=True):
    """`kind` and its evidence come from a model for kinds."""

    kind: str | None
    kind_evidence: tuple[str, ...]
    reasons: tuple[Reason, ...]


def explain(
    document: Document, labeller: Labeller | None, kinds: KindsModel | None, blocks: Sequence[str], label: str | None
) -> Explanation:
    """Of all labels that are given, or only those of `blocks` or of `label`.

    A block that is asked for is always answered: for `label`, or if it gets none, for the label that came nearest.
    """
    name = document.source.name if document.source else "the document"
    positions = {block.id: position for position, block in enumerate(document.blocks)}
    if missing := [block for block in blocks if block not in positions]:
        raise InvalidFileError(name, f"no block has the id {missing[0]!r}; parse --to json shows the ids")
    document, labeller = choose_labeller(document, labeller, kinds)
    if labeller and label is not None and label not in labeller.labels:
        raise InvalidFileError(name, f"its labeller does not know {label!r}, only {', '.join(labeller.labels)}")
    reasons = _reasons(document, labeller, [positions[block] for block in blocks], label) if labeller else ()
    if kinds is None:
        return Explanation(None, (), reasons)
    return Explanation(document.kind, tuple(kinds.families.reasons(document)), reasons)


def _reasons(document: Document, labeller: Labeller, positions: list[int], label: str | None) -> tuple[Reason, ...]:
    description, labels = describe(document, labeller.features), list(labeller.labels)
    scores, given = labeller.label(description)
    of_label = np.array([label in (None, known) for known in labels])
    pairs = []
    for position in positions or range(len(description)):
        columns = np.flatnonzero(given[position] & of_label).tolist()
        if positions and not columns:
            columns = [int(np.where(of_label, scores[position], -1).argmax())]
        pairs += [(position, column) for column in columns]
    evidence = labeller.reasons(description, [(position, labels[column]) for position, column in pairs])
    return tuple(
        Reason(document.blocks[at[0]].id, labels[at[1]], bool(given[at]), float(scores[at]), tuple(lines))
        for at, lines in zip(pairs, evidence, strict=True)
    )
