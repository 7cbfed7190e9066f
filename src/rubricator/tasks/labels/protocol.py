"""What every labelling method gives."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

from rubricator.arrays import Array
from rubricator.tasks.labels.facts.description import Description
from rubricator.tasks.labels.feature_sets import Features


class Labelling(NamedTuple):
    """A row a block and a column a label: `scores` from 0 to 1, and whether the label is `given`."""

    scores: Array
    given: Array


class Labeller(Protocol):
    @property
    def labels(self) -> Sequence[str]: ...

    @property
    def features(self) -> Features:
        """Those of the descriptions that it reads."""

    def label(self, description: Description) -> Labelling: ...

    def decide(self, scores: Array, cost_ratio: float) -> Array:
        """What `given` would be, were a miss to cost this many false alarms."""

    def reasons(self, description: Description, asked: Sequence[tuple[int, str]]) -> list[list[str]]:
        """For each (block's position, label), lines that say why the block got it, or why not."""

    def summary(self) -> str:
        """What it learned, for a person to read."""

    def save(self, folder: Path) -> None: ...
