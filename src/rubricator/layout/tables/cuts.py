"""Where to cut an axis, given stretches that each speak for or against a cut somewhere inside them."""

# Compiled with Cython.

from dataclasses import dataclass
from operator import attrgetter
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
    step: float = 0.0  # a change of weight from here on that is yet to be added

    def rank(self) -> tuple[int, float]:
        return -nearest(1000 * self.weight), -self.gap


def choose_cuts(stretches: list[Stretch], made: list[float], places: list[Place], least: float) -> list[float]:
    """Cuts at the best of the sorted places, then at the next best, while the weight for one is `least` or more.

    Some cuts are already `made`. They are not among the results.
    """
    positions: list[float] = [place.at for place in places]
    counted: list[Stretch] = []
    for stretch in stretches:
        stretch.first, stretch.stop = count_below(positions, stretch.start + _HAIR), count_below(positions, stretch.end)
        is_met = stretch.weight > 0 and count_below(made, stretch.start + _HAIR) < count_below(made, stretch.end)
        if stretch.first < stretch.stop and not is_met:
            counted.append(stretch)
    _add_weights(places, counted, 1.0)
    candidates: list[Place] = [place for place in places if place.weight > least - _HAIR]
    shared = [stretch for stretch in counted if stretch.weight > 0 and stretch.stop > stretch.first + 1]
    # Where no stretch asks for a cut at two places, the order does not matter.
    return _cut_in_turn(candidates, places, shared, least) if shared else [place.at for place in candidates]


def _cut_in_turn(candidates: list[Place], places: list[Place], shared: list[Stretch], least: float) -> list[float]:
    """Each cut takes the weight of the stretches that it satisfies off their other places."""
    candidates.sort(key=Place.rank)
    shared.sort(key=attrgetter("start"))
    starts: list[float] = [stretch.start for stretch in shared]
    longest: float = max([stretch.end - stretch.start for stretch in shared])
    cuts: list[float] = []
    for place in candidates:
        if place.weight > least - _HAIR:
            cuts.append(place.at)
            near: list[Stretch] = shared[count_below(starts, place.at - longest) : count_below(starts, place.at)]
            satisfied: list[Stretch] = [stretch for stretch in near if stretch.end > place.at and stretch.weight > 0]
            _add_weights(places, satisfied, -1.0)
            for stretch in satisfied:
                stretch.weight = 0.0
    return sorted(cuts)


def _add_weights(places: list[Place], stretches: list[Stretch], sign: float) -> None:
    """Add each stretch's weight to the places inside it, or take it off, in one sweep."""
    first, stop = len(places), 0
    for stretch in stretches:
        first, stop = min(first, stretch.first), max(stop, stretch.stop)
        place = places[stretch.first]
        place.step += stretch.weight
        if stretch.stop < len(places):
            place = places[stretch.stop]
            place.step -= stretch.weight
    total = 0.0
    for k in range(first, min(stop + 1, len(places))):
        place = places[k]
        total += place.step
        place.weight, place.step = place.weight + sign * total, 0.0
