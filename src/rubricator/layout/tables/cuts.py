"""Where to cut an axis, given stretches that each speak for or against a cut somewhere inside them."""

# Compiled with Cython.

from dataclasses import dataclass
from typing import final

from rubricator.geometry import count_below, nearest

_HAIR = 1e-9  # more than the error of rounding


@final
@dataclass(slots=True, eq=False)
class Stretch:
    """One cut satisfies a stretch that asks for it, but every cut counts against one with a negative `weight`."""

    start: float
    end: float
    weight: float
    first: int = 0  # the places from `first` up to `stop` lie inside it
    stop: int = 0


@final
@dataclass(slots=True, eq=False)
class Place:
    """Where a cut could be. Of two with the same weight, the one with the wider gap is better."""

    at: float
    gap: float
    weight: float = 0.0
    number: int = 0

    def add(self, weight: float) -> None:
        self.weight += weight

    def rank(self) -> tuple[int, float]:
        return -nearest(1000 * self.weight), -self.gap


def choose_cuts(stretches: list[Stretch], made: list[float], places: list[Place], least: float) -> list[float]:
    """Cuts at the best of the sorted places, then at the next best, while the weight for one is `least` or more.

    Some cuts are already `made`. They are not among the results.
    """
    unsatisfied: list[Stretch] = _weigh(places, stretches, made)
    candidates: list[Place] = [place for place in places if place.weight > least - _HAIR]
    if unsatisfied:
        candidates.sort(key=Place.rank)
    cuts: list[float] = []
    for place in candidates:
        if place.weight > least - _HAIR:
            cuts.append(place.at)
            for stretch in unsatisfied:
                if stretch.first <= place.number < stretch.stop:
                    for k in range(stretch.first, stretch.stop):
                        places[k].add(-stretch.weight)
                    stretch.stop = stretch.first
    cuts.sort()
    return cuts


def _weigh(places: list[Place], stretches: list[Stretch], made: list[float]) -> list[Stretch]:
    """Give each place the weight of the stretches around it. Returns those that ask for a cut at one of several."""
    positions: list[float] = [place.at for place in places]
    shared: list[Stretch] = []
    for stretch in stretches:
        if stretch.weight > 0 and count_below(made, stretch.start + _HAIR) < count_below(made, stretch.end):
            continue
        stretch.first, stretch.stop = count_below(positions, stretch.start + _HAIR), count_below(positions, stretch.end)
        if stretch.first < stretch.stop:
            places[stretch.first].add(stretch.weight)
            if stretch.stop < len(places):
                places[stretch.stop].add(-stretch.weight)
            if stretch.weight > 0 and stretch.stop > stretch.first + 1:
                shared.append(stretch)
    for k in range(1, len(places)):
        places[k].add(places[k - 1].weight)
        places[k].number = k
    return shared
