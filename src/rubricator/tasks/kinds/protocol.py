"""What every method for document families gives."""

from typing import Protocol

from rubricator.arrays import Array
from rubricator.document import Document
from rubricator.tasks.labels.protocol import Labeller

UNKNOWN = "unknown"


class FamilyClassifier(Protocol):
    @property
    def names(self) -> Array: ...

    def classify(self, document: Document) -> str:
        """One of `names`, or `UNKNOWN`."""

    def reasons(self, document: Document) -> list[str]:
        """Lines that say why the document gets its family."""


class KindsModel(Protocol):
    @property
    def families(self) -> FamilyClassifier: ...

    def labeller(self, kind: str) -> Labeller | None:
        """The family's own, if it has labels."""
