"""Numbering as a grammar: which number continues which, over the whole document.

This settles each ambiguous number, so that (i) after (h) is a letter unless (ii) comes next, and it leaves a
wrapped line that starts "Section 4.2 of" without the neighbours that a true section has.
"""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from rubricator.arrays import Array, group_sizes
from rubricator.document.numbering import BULLET, LOWER_ROMAN, Marker, Reading

_ALIGNED = 6.0
_LOOK_BACK, _LOOK_AHEAD = 3, 12

_Seen = dict[tuple[tuple[str, int, int, int], tuple[int, ...]], list[int]]


class Sequences:
    """For each item, as positions or -1: the `previous` and `following` number of its list, and the number that it
    `extends` (4 for 4.2). Items of one list share a `chain`, and those numbered alike a `scheme` (0: no marker).
    """

    def __init__(self, markers: Sequence[Marker | None], lefts: Sequence[float], looks: Sequence[int]) -> None:
        count = len(markers)
        self._lefts, self._looks = lefts, looks
        self._following = [-1] * count
        self._seen: _Seen = defaultdict(list)
        marked = [(position, marker) for position, marker in enumerate(markers) if marker]
        chains, rows = list(range(count)), []
        schemes: dict[tuple[str, int, int, int], int] = {}
        latest_with_value: dict[tuple[int, ...], int] = {}
        for place, (position, marker) in enumerate(marked):
            reading = marker.readings[0]
            if len(marker.readings) > 1:
                ahead = marked[place + 1 : place + 1 + _LOOK_AHEAD]
                reading = max(marker.readings, key=lambda option: self._plausibility(option, position, ahead))
            scheme, value, _ = reading
            previous, skips = self._predecessor(reading, position)
            if previous >= 0:
                if self._following[previous] < 0 or self._alike(previous, position):
                    self._following[previous] = position
                chains[position] = chains[previous]
            self._seen[scheme, value].append(position)
            extends = latest_with_value.get(value[:-1], -1) if len(value) > 1 else -1
            if marker.word_kind or (scheme[1] not in (1, LOWER_ROMAN) and scheme[2] < 2):
                latest_with_value[value] = position
            number = schemes.setdefault(scheme, len(schemes) + 1)
            last = value[-1] if value else -1
            rows.append((position, previous, extends, number, *scheme[1:], marker.word_kind, last, skips))

        table = np.zeros((count, 9), np.int64)
        table[:, [0, 1, 3, 4, 7]] = -1
        if rows:
            found = np.array(rows)
            table[found[:, 0]] = found[:, 1:]
        self.previous, self.extends, self.scheme, self.system, self.punctuation = table.T[:5]
        self.parts, self.word_kind, self.value, self.skips = table.T[5:]
        self.following, self.chain = np.array(self._following, np.int64), np.array(chains, np.int64)

    def _alike(self, first: int, second: int) -> int:
        return (abs(self._lefts[first] - self._lefts[second]) < _ALIGNED) + (self._looks[first] == self._looks[second])

    def _predecessor(self, reading: Reading, position: int) -> tuple[int, bool]:
        """The likeliest earlier item of the same list, and whether a number is missing between them."""
        scheme, value, inserted = reading
        if scheme[1] == BULLET:
            return -1, False
        for step in (0, 1) if inserted else (1, 2):
            if earlier := self._seen.get((scheme, (*value[:-1], value[-1] - step))):
                best = max(
                    earlier[: -_LOOK_BACK - 1 : -1],
                    key=lambda other: self._alike(other, position) + 2.5 * (self._following[other] < 0),
                )
                if self._following[best] < 0 or (step < 2 and self._alike(best, self._following[best]) < 2):
                    return best, step == 2
        return -1, False

    def _plausibility(self, reading: Reading, position: int, ahead: list[tuple[int, Marker]]) -> float:
        scheme, (value,), _ = reading
        previous, skips = self._predecessor(reading, position)
        score = 1.5 * (value == 1) - value / 100
        if previous >= 0 and not skips:
            is_latest = previous > max(self._seen.get((scheme, (1,)), [-1])[-1], position - 400) - 1
            score += 1 + 0.5 * self._alike(previous, position) + 0.5 * is_latest
        for distance, (_, marker) in enumerate(ahead):
            if reading in marker.readings:
                break
            if Reading(scheme, (value + 1,)) in marker.readings:
                return score + 3 / (1 + distance / 3)
        return score

    def features(self) -> list[Array]:
        length = group_sizes(self.chain)
        extended = np.zeros(len(length) + 1, bool)
        extended[self.extends] = True
        return [
            *(self.system == np.arange(6)[:, None]),
            *(self.punctuation == np.arange(5)[:, None]),
            *(self.word_kind == np.arange(1, 7)[:, None]),
            *(self.parts > np.arange(1, 4)[:, None]),
            self.value == 1,
            self.value > 60,
            self.skips,
            self.previous >= 0,
            self.following >= 0,
            self.extends >= 0,
            extended[:-1],
            np.log(np.minimum(length, 20)),
        ]
