"""F1 of zones, weighted by printed lines."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean

from rubricator.document import ZONES, Block, Zone
from rubricator.learn.f1 import f1_score

# The number of lines for each pair of a true zone and a given one.
Confusion = Counter[tuple[Zone, Zone]]

_AS_BODY: dict[Zone, Zone] = {"signatures": "body", "attachments": "body"}


def count_lines(gold: Sequence[Block], given: Sequence[Zone]) -> Confusion:
    """A block that records no lines counts as one."""
    confusion: Confusion = Counter()
    for block, zone in zip(gold, given, strict=True):
        if block.zone:
            confusion[block.zone, zone] += len(block.lines) or 1
    return confusion


def f1_by_zone(confusion: Confusion) -> dict[Zone, float]:
    """Only the zones that the gold has, so that every model is averaged over the same ones."""
    true, given = Counter[Zone](), Counter[Zone]()
    for (true_zone, given_zone), lines in confusion.items():
        true[true_zone] += lines
        given[given_zone] += lines
    return {zone: f1_score(confusion[zone, zone], true[zone], given[zone]) for zone in ZONES if true[zone]}


def macro_f1(confusion: Confusion) -> float:
    return fmean(f1_by_zone(confusion).values())


def in_five_zones(confusion: Confusion) -> Confusion:
    merged: Confusion = Counter()
    for (true, given), lines in confusion.items():
        merged[_AS_BODY.get(true, true), _AS_BODY.get(given, given)] += lines
    return merged
