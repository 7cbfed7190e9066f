"""A sum of decision trees as plain arrays: stored without pickle, and applied with numpy alone."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, replace

import numpy as np

from rubricator.arrays import Array

_WALKS = 1 << 18  # (row, tree) pairs that are followed at once


@dataclass(frozen=True)
class Trees:
    """All nodes of all trees. A row goes to `children[node, 1]` if its `feature` is above the `threshold`.

    A leaf has the feature -1. `values` has a column an output; at an inner node it is the mean of the leaves below.
    """

    roots: Array
    feature: Array
    threshold: Array
    children: Array
    values: Array

    def __post_init__(self) -> None:
        inner = np.flatnonzero(self.feature >= 0)
        if (self.children[inner] <= inner[:, None]).any():
            raise ValueError("a tree leads back into itself")

    def predict(self, rows: Array) -> Array:
        """The sum of the leaves that each row reaches."""
        totals = np.zeros((len(rows), self.values.shape[1]))
        step = max(_WALKS // len(self.roots), 1)
        for start in range(0, len(rows), step):
            part = rows[start : start + step]
            leaves = np.tile(self.roots, len(part))
            for walks, _, reached in self._steps(part):
                leaves[walks] = reached
            totals[start : start + step] = self.values[leaves.reshape(len(part), -1)].sum(axis=1)
        return totals

    def rearranged(self, learned: Sequence[str], given: Sequence[str]) -> "Trees":
        """For rows with the `given` features, where these trees know the `learned` ones.

        A split on a feature that is not given becomes a leaf. It has the mean of what lay below it in training, and so
        takes neither side.
        """
        column_of = {name: column for column, name in enumerate(given)}
        columns = np.array([column_of.get(name, -1) for name in learned])
        return replace(self, feature=np.where(self.feature >= 0, columns[self.feature], -1))

    def evidence(self, row: Array) -> Array:
        """How far each feature (row) moved each output (column) on the way to the leaves."""
        moved = np.zeros((len(row), self.values.shape[1]))
        for _, left, reached in self._steps(row[None]):
            np.add.at(moved, self.feature[left], self.values[reached] - self.values[left])
        return moved

    def _steps(self, rows: Array) -> Iterator[tuple[Array, Array, Array]]:
        """Level by level: the walks (row by row, then tree by tree) that go on, and the nodes they leave and reach."""
        cells, children = np.asarray(rows, np.float32).ravel(), self.children.ravel()
        nodes = np.tile(self.roots, len(rows))
        walks = np.arange(len(nodes))
        offsets = walks // len(self.roots) * rows.shape[1]
        while len(inner := np.flatnonzero((features := self.feature.take(nodes)) >= 0)):
            walks, offsets, left = walks.take(inner), offsets.take(inner), nodes.take(inner)
            nodes = children.take(2 * left + (cells.take(offsets + features.take(inner)) > self.threshold.take(left)))
            yield walks, left, nodes

    def stored(self, prefix: str = "") -> dict[str, Array]:
        """For `np.savez`."""
        return {prefix + name: array for name, array in vars(self).items()}

    @staticmethod
    def restored(arrays: Mapping[str, Array], prefix: str = "") -> "Trees":
        return Trees(*(arrays[prefix + field.name] for field in fields(Trees)))

    @staticmethod
    def joined(parts: Sequence["Trees"], weight: float = 1.0) -> "Trees":
        """Their sum, times `weight`."""
        starts = np.cumsum([0, *(len(part.feature) for part in parts[:-1])])
        placed = list(zip(parts, starts, strict=True))
        return Trees(
            np.concatenate([part.roots + start for part, start in placed], dtype=np.int32),
            np.concatenate([part.feature for part in parts], dtype=np.int32),
            np.concatenate([part.threshold for part in parts]),
            np.concatenate([part.children + start for part, start in placed], dtype=np.int32),
            np.concatenate([part.values * weight for part in parts], dtype=np.float32),
        )
