"""The tuples for which a predicate holds, indexed for joins."""

import numpy as np

from rubricator.arrays import Array, expand_ranges
from rubricator.errors import RubricatorError

MAX_ROWS = 20_000_000


class TooManyMatchesError(RubricatorError):
    def __init__(self) -> None:
        super().__init__("theory", f"a rule matches in over {MAX_ROWS:,} ways; give it more conditions")


class Singles:
    """Adding takes time for the new rows alone, which keeps a long recursion linear."""

    def __init__(self, size: int) -> None:
        self.mask = np.zeros(size, bool)

    def rows(self) -> Array:
        return np.flatnonzero(self.mask)[:, None]

    def holds(self, rows: Array) -> Array:
        held: Array = self.mask[rows[:, 0]]
        return held

    def add(self, rows: Array) -> Array:
        """Those that are new."""
        new = np.unique(rows[~self.holds(rows), 0])
        self.mask[new] = True
        return new[:, None]


class Pairs:
    def __init__(self, size: int) -> None:
        self.size = size
        self.codes = np.zeros(0, np.int64)
        self._indexes: dict[int, tuple[Array, Array]] = {}

    def rows(self) -> Array:
        return np.column_stack(np.divmod(self.codes, self.size))

    def holds(self, rows: Array) -> Array:
        codes = rows[:, 0] * self.size + rows[:, 1]
        held: Array = self.codes.searchsorted(codes) < self.codes.searchsorted(codes, side="right")
        return held

    def add(self, rows: Array) -> Array:
        """Those that are new."""
        new = np.unique((rows[:, 0] * self.size + rows[:, 1])[~self.holds(rows)])
        if len(self.codes) + len(new) > MAX_ROWS:
            raise TooManyMatchesError
        self.codes, self._indexes = np.insert(self.codes, self.codes.searchsorted(new), new), {}
        return np.column_stack(np.divmod(new, self.size))

    def degrees(self, side: int, individuals: Array) -> Array:
        """In how many pairs each stands as the first (side 0) or the second (side 1)."""
        starts, _ = self._index(side)
        degrees: Array = starts[individuals + 1] - starts[individuals]
        return degrees

    def partners(self, side: int, individuals: Array) -> tuple[Array, Array]:
        """Every (position in `individuals`, partner), in order of position."""
        if self.degrees(side, individuals).sum() > MAX_ROWS:
            raise TooManyMatchesError
        starts, others = self._index(side)
        owners, places = expand_ranges(starts[individuals], starts[individuals + 1])
        return owners, others[places]

    def _index(self, side: int) -> tuple[Array, Array]:
        if side not in self._indexes:
            rows = self.rows()
            starts = np.hstack([0, np.bincount(rows[:, side], minlength=self.size).cumsum()])
            self._indexes[side] = starts, rows[rows[:, side].argsort(kind="stable"), 1 - side]
        return self._indexes[side]
