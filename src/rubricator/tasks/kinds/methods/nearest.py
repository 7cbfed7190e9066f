"""A document is of the family whose mean profile is nearest, unless even that is much further than its members are."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from rubricator.arrays import Array
from rubricator.document import Document
from rubricator.tasks.kinds.profile import Profile, profile
from rubricator.tasks.kinds.protocol import UNKNOWN
from rubricator.tasks.labels.protocol import Labeller
from rubricator.tasks.labels.task import LABELS_TASK

_FILE = "kinds.npz"
_FACTS_SHOWN = 8


@dataclass(frozen=True)
class Families:
    """`keys` are the sorted hashes of the known facts. `rarity` and `centres` have one more column, for any other fact.

    `usual` is the mean cosine between two of a family's documents. `has_labeller` says which have labels.
    """

    names: Array
    keys: Array
    rarity: Array
    centres: Array
    usual: Array
    has_labeller: Array

    @property
    def _needed(self) -> float:
        """The least share of `usual`. With few families to compare, more of any likeness is what all documents have."""
        return 0.57 + 0.2 / len(self.names)

    def classify(self, document: Document) -> str:
        return self.family_of(profile(document))

    def family_of(self, facts: Profile) -> str:
        return self._verdict(self._evidence(facts).sum(axis=1))[0]

    def reasons(self, document: Document) -> list[str]:
        facts = profile(document)
        evidence = self._evidence(facts)
        _, nearest, likeness = self._verdict(evidence.sum(axis=1))
        shared = (place for place in np.argsort(-evidence[nearest])[:_FACTS_SHOWN] if evidence[nearest, place] > 0)
        return [
            f"nearest is {self.names[nearest]}: {likeness:.0%} of the usual likeness; {self._needed:.0%} is needed",
            *(f"{evidence[nearest, place] / self.usual[nearest]:+.1%} {facts.facts[place]}" for place in shared),
        ]

    def _evidence(self, facts: Profile) -> Array:
        """Each fact's (column) part in the mean cosine with each family's (row) documents."""
        places = self.keys.searchsorted(facts.keys)
        places[self.keys.take(places, mode="clip") != facts.keys] = len(self.keys)
        parts: Array = self.centres[:, places] * facts.vector(self.rarity[places])
        return parts

    def _verdict(self, cosines: Array) -> tuple[str, int, float]:
        nearest = int((cosines / np.linalg.norm(self.centres, axis=1)).argmax())
        likeness = float(cosines[nearest] / self.usual[nearest])
        return str(self.names[nearest]) if likeness >= self._needed else UNKNOWN, nearest, likeness

    def save(self, folder: Path) -> None:
        np.savez_compressed(folder / _FILE, allow_pickle=False, **vars(self))


def labeller_folder(folder: Path, place: int) -> Path:
    """By the family's place, since its name may be no file name."""
    return folder / f"labels-{place + 1}"


@dataclass(frozen=True)
class NearestKinds:
    families: Families
    folder: Path

    def labellers(self) -> dict[str, Path]:
        found = enumerate(zip(self.families.names.tolist(), self.families.has_labeller, strict=True))
        return {name: labeller_folder(self.folder, place) for place, (name, has_one) in found if has_one}

    def labeller(self, kind: str) -> Labeller | None:
        folder = self.labellers().get(kind)
        return LABELS_TASK.load(folder) if folder else None


def load(folder: Path) -> NearestKinds:
    with np.load(folder / _FILE, allow_pickle=False) as stored:
        return NearestKinds(Families(**stored), folder)
