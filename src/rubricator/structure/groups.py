"""Counting the lines that have something in common."""

# Compiled with Cython.

from typing import final

from rubricator.c_types import HASH_MASK, Hash
from rubricator.geometry import nearest


def key_of(first: Hash, second: int, third: int = 0, fourth: int = 0) -> Hash:
    """One number that is equal where all the parts are."""
    return (((first * 1_000_003 + second) * 1_000_033 + third) * 1_000_037 + fourth) & HASH_MASK


@final
class Groups:
    """Numbers the keys from 0 as they come, and counts how often each does."""

    _numbers: dict[Hash, int]
    sizes: list[int]

    def __init__(self) -> None:
        self._numbers, self.sizes = {}, []

    def add(self, key: Hash) -> int:
        """Returns the key's group."""
        group: int = self._numbers.setdefault(key, len(self.sizes))
        if group == len(self.sizes):
            self.sizes.append(1)
        else:
            self.sizes[group] += 1
        return group

    def count(self, key: Hash) -> int:
        group: int = self._numbers.get(key, -1)
        return self.sizes[group] if group >= 0 else 0


@final
class Tally:
    """Finds the multiple of `step` around which most weight lies. In a tie, the lowest."""

    _step: float
    _weights: dict[int, float]
    # Neighbours mostly agree, so weight is gathered here until the multiple changes.
    _latest: int
    _pending: float

    def __init__(self, step: float) -> None:
        self._step, self._weights, self._latest, self._pending = step, {}, 0, 0.0

    def add(self, value: float, weight: float) -> None:
        multiple = nearest(value / self._step)
        if multiple != self._latest:
            self._settle()
        self._latest, self._pending = multiple, self._pending + weight

    def _settle(self) -> None:
        if self._pending > 0:
            self._weights[self._latest] = self._weights.get(self._latest, 0.0) + self._pending
        self._pending = 0.0

    def commonest(self, default: float = 0.0) -> float:
        self._settle()
        if not self._weights:
            return default
        return max(sorted(self._weights), key=self._weights.__getitem__) * self._step
