"""Discretisation in context: attributes are cut again among the individuals that the best rules cover."""

from collections.abc import Iterator, Sequence

import numpy as np

from rubricator.arrays import Array
from rubricator.relational.bayes.estimate import Estimate, estimates
from rubricator.relational.bayes.evidence import Condition, Partition, meeting
from rubricator.relational.bayes.queries import Database

_BRANCHES = 3  # chains of contexts; each is aimed at the positives that those before it left out
_DEPTH = 3
_RELATED = 24  # attributes of related rows that are cut again, beside all the individual's own
_KEPT = 16  # estimates from each context
_RIVALS = 12  # estimates whose cells compete to be the next condition
_FEWEST = 8  # individuals of either class in a context


def contextual_estimates(
    database: Database, general: Sequence[Estimate], known: Array, positive: Array, cautious: bool
) -> Iterator[tuple[Estimate, Array]]:
    """Each with the individuals that it was counted on."""
    ranked = [estimate.partition.attribute for estimate in general]
    attributes = [each for each in ranked if not each.route] + [each for each in ranked if each.route][:_RELATED]
    wanted = positive.copy()
    seen = set()
    for _ in range(_BRANCHES):
        context: tuple[Condition, ...] = ()
        among, rivals = known, general
        for _ in range(_DEPTH):
            condition = _best_condition(database, rivals[:_RIVALS], among, wanted, known & ~positive)
            if condition is None or (*context, condition) in seen:
                break
            context = (*context, condition)
            seen.add(context)
            among = known & meeting(context, database)
            if min((among & positive).sum(), (among & ~positive).sum()) < _FEWEST:
                break
            database.set_classes(np.where(among, positive, -1), 2)
            counted = [(attribute, database.counts(attribute)) for attribute in attributes]
            rivals = estimates(counted, cautious, context)[:_KEPT]
            yield from ((estimate, among) for estimate in rivals)
        wanted &= ~among


def _best_condition(
    database: Database, rivals: Sequence[Estimate], among: Array, wanted: Array, negative: Array
) -> Condition | None:
    """The cell that gains most information about the wanted positives."""
    before = ((among & wanted).sum() + 1) / ((among & (wanted | negative)).sum() + 2)
    best, most = None, 0.0
    for estimate in rivals:
        partition = estimate.partition
        individuals, cells, _ = partition.matches(database, among)
        right, wrong = (np.bincount(cells, side[individuals], len(partition)) for side in (wanted, negative))
        gains = (right >= _FEWEST) * right * np.log((right + 1) / (right + wrong + 2) / before)
        if gains.max() > most:
            best, most = _narrowed(partition, int(gains.argmax())), gains.max()
    return best


def _narrowed(partition: Partition, cell: int) -> Condition:
    """Without the other cells, which a condition has no use for."""
    if partition.attribute.numeric:
        return Condition(Partition(partition.attribute, partition.cuts[max(cell - 1, 0) : cell + 1]), min(cell, 1))
    return Condition(Partition(partition.attribute, names=(partition.names[cell],)), 0)
