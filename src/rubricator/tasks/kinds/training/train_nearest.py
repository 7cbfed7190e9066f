"""Learning document families, and a labeller for each that has labels."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from rubricator.document import Document
from rubricator.errors import InvalidFileError
from rubricator.learn.corpus import read_corrected
from rubricator.tasks.kinds.methods.nearest import Families, labeller_folder
from rubricator.tasks.kinds.profile import Profile, profile
from rubricator.tasks.kinds.protocol import UNKNOWN
from rubricator.tasks.labels.protocol import Labeller
from rubricator.tasks.labels.settings import Settings
from rubricator.tasks.labels.task import LABELS_TASK
from rubricator.tasks.labels.training.examples import examples_of
from rubricator.tasks.labels.training.label_checks import LEAST_DOCUMENTS, check_spelling, label_counts, tidy
from rubricator.trained import save_model

_LEAST_CORPUS = 15  # documents; in fewer, what one family's all have would count as too common to matter


class Examples(NamedTuple):
    """Documents that each have a `kind`, and the method of the families' labellers."""

    documents: Sequence[Document]
    method: str


@dataclass(frozen=True)
class _Trained:
    families: Families
    labellers: Mapping[int, Labeller]
    method: str

    def save(self, folder: Path) -> None:
        self.families.save(folder)
        for place, labeller in self.labellers.items():
            save_model(labeller, "labels", self.method, labeller_folder(folder, place))


def read_families(folder: Path) -> list[Document]:
    """A document whose JSON names no family is of that of its subfolder."""
    documents, subfolders = {}, {}
    for path, document in read_corrected(folder).items():
        subfolders[path] = tidy(path.relative_to(folder).parts[0]) if path.parent != folder else ""
        kind = tidy(document.kind or "")
        if subfolders[path] and kind in ("", UNKNOWN):
            kind = subfolders[path]
        if not kind:
            raise InvalidFileError(str(path), 'no family; move it into a subfolder named after one, or set its "kind"')
        documents[path] = replace(document, kind=kind)
    kinds = {document.kind for document in documents.values()}
    for path, document in documents.items():
        if subfolders[path] in kinds - {document.kind}:
            cause = f'its "kind" is {document.kind!r}, but its folder says {subfolders[path]!r}; correct one of them'
            raise InvalidFileError(str(path), cause)
    return list(documents.values())


def by_family(documents: Sequence[Document], name: str) -> dict[str, list[Document]]:
    """In the order of the families' names. `name` stands for the documents in errors."""
    families: dict[str, list[Document]] = {}
    for document in documents:
        if not (kind := tidy(document.kind or "")):
            raise InvalidFileError(document.source.name if document.source else name, 'no family; set its "kind"')
        families.setdefault(kind, []).append(document)
    if not families:
        raise InvalidFileError(name, "there are no documents")
    check_spelling(list(families), "families", name)
    return dict(sorted(families.items()))


def check_families(families: Mapping[str, Sequence[Document]], name: str) -> None:
    for kind, members in families.items():
        if (count := sum(bool(member.blocks) for member in members)) < LEAST_DOCUMENTS:
            cause = f"the family {kind!r} has {count} usable document; give it at least {LEAST_DOCUMENTS}, and better 5"
            raise InvalidFileError(name, cause)


def train(examples: Examples, settings: Settings) -> _Trained:
    families = by_family(examples.documents, "the documents")
    labellers = {
        place: LABELS_TASK.trainer(examples.method).train(examples_of(members, settings.features), settings)
        for place, members in enumerate(families.values())
        if label_counts(members)
    }
    return _Trained(fit_families(families), labellers, examples.method)


def fit_families(families: Mapping[str, Sequence[Document]]) -> Families:
    profiles = [[profile(member) for member in members if member.blocks] for members in families.values()]
    return fit_profiles(list(families), profiles, [bool(label_counts(members)) for members in families.values()])


def fit_profiles(names: Sequence[str], profiles: Sequence[Sequence[Profile]], has_labeller: Sequence[bool]) -> Families:
    keys, documents = np.unique(np.concatenate([one.keys for own in profiles for one in own]), return_counts=True)
    documents = np.hstack([documents, 1])
    # What only one document has is mostly its content, and says less of its family.
    rarity = np.log((1 + max(sum(map(len, profiles)), _LEAST_CORPUS)) / documents) * np.where(documents > 1, 1, 0.5)
    centres, usual = np.zeros((len(profiles), len(rarity))), []
    for centre, own in zip(centres, profiles, strict=True):
        squares = 0.0
        for one in own:
            places = keys.searchsorted(one.keys)
            vector = one.vector(rarity[places])
            centre[places] += vector / len(own)
            squares += vector @ vector
        usual.append((len(own) ** 2 * (centre @ centre) - squares) / (len(own) * (len(own) - 1)))
    return Families(np.array(names), keys, rarity, centres, np.maximum(usual, 1e-6), np.array(has_labeller))
