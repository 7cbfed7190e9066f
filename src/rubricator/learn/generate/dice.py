"""The one source of randomness."""

from collections.abc import Iterator
from contextlib import contextmanager
from random import Random
from typing import TypeVar

T = TypeVar("T")


class Dice(Random):
    def chance(self, probability: float) -> bool:
        return self.random() < probability

    @contextmanager
    def aside(self, name: str) -> Iterator[None]:
        """Draw from a stream of this name for a while, which leaves the main stream where it was."""
        state = self.getstate()
        self.seed(f"{name} {self.random()}")
        yield
        self.setstate(state)

    def chance_aside(self, name: str, probability: float) -> bool:
        with self.aside(name):
            return self.chance(probability)

    def pick(self, *options: T) -> T:
        """One of the options; repeat an option to make it likelier."""
        return options[int(self.random() * len(options))]
