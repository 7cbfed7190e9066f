"""From the database's counts to one label's evidence."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from rubricator.arrays import Array
from rubricator.relational.bayes.discretise import disorder, interval_starts
from rubricator.relational.bayes.evidence import Condition, Evidence, Partition
from rubricator.relational.bayes.queries import Attribute, Counts, Database
from rubricator.relational.notation import round_between

_SMOOTHING = 2.0  # imagined rows in each class, spread as the rows of both classes are
_SINGLE_RULES = 8
_FEWEST_TO_SPARE = 3  # with fewer positives, leaving one out would leave nothing to learn from


class Estimate(NamedTuple):
    """`counts` holds (negative, positive) rows for each cell, and `totals` those of all cells, kept or not."""

    partition: Partition
    context: tuple[Condition, ...]
    counts: Array
    totals: Array

    @property
    def information(self) -> float:
        """Nats about the class, less what chance would give so many cells."""
        rest = disorder(self.totals - self.counts.sum(axis=0))
        chance = np.minimum(self.counts.sum(axis=1) * self.totals.min() / self.totals.sum(), 0.5).sum()
        return float(disorder(self.totals) - disorder(self.counts).sum() - rest - chance)

    def evidence(self, weight: float) -> Evidence:
        ratios = weight * _log_ratios(self.counts, self.totals)
        return Evidence(self.partition, tuple(ratios.round(4).tolist()), self.context)

    def held_out(self, database: Database, among: Array, positive: Array) -> Array:
        """Each individual's log likelihood ratio, with its own rows taken out of the counts."""
        individuals, cells, rows = self.partition.matches(database, among)
        own = np.eye(2)[positive[individuals].astype(int)] * (positive.sum() >= _FEWEST_TO_SPARE)
        all_rows = np.bincount(individuals, rows)[individuals]
        ratios = _log_ratios(self.counts[cells] - own * rows[:, None], self.totals - own * all_rows[:, None])
        return np.bincount(individuals, ratios, database.size)


def estimates(
    counted: Iterable[tuple[Attribute, Counts]], cautious: bool, context: tuple[Condition, ...] = ()
) -> list[Estimate]:
    """Those that say something about the class, the most telling first."""
    found = [
        _estimate(attribute, counts, cautious, context)
        for attribute, counts in counted
        if counts.table.sum(axis=0).all()
    ]
    telling = [estimate for estimate in found if estimate.counts.size and (estimate.counts != estimate.totals).any()]
    return sorted(telling, key=lambda estimate: -estimate.information)


def single_rules(found: Iterable[Estimate]) -> Iterator[Estimate]:
    """Where an individual has many values, such as a block's words, the strongest are also weighed one by one."""
    for estimate in found:
        attribute, names = estimate.partition.attribute, estimate.partition.names
        if len(names) > 1 and attribute.route and attribute.route[-1].backwards:
            gains = estimate.counts[:, 1] * _log_ratios(estimate.counts, estimate.totals)
            for cell in np.argsort(-gains, kind="stable")[:_SINGLE_RULES]:
                yield estimate._replace(
                    partition=Partition(attribute, names=(names[cell],)), counts=estimate.counts[[cell]]
                )


def _estimate(attribute: Attribute, counts: Counts, cautious: bool, context: tuple[Condition, ...]) -> Estimate:
    held = counts.table.any(axis=1)
    values, table = counts.values[held], counts.table[held]
    if attribute.numeric:
        # The rows of one individual are alike, so together they count as one observation.
        rows_each = max(table.sum() / counts.individuals, 1)
        starts = interval_starts(table / rows_each, cautious or rows_each > 1)
        cuts = tuple(round_between(*values[start - 1 : start + 1].tolist()) for start in starts[1:])
        return Estimate(Partition(attribute, cuts=cuts), context, np.add.reduceat(table, starts), table.sum(axis=0))
    # A value is worth keeping if it recurs, and either came with the label or was missed there.
    rows = table.sum(axis=1)
    kept = (rows > 1) & ((table[:, 1] > 0) | (rows * table[:, 1].sum() > 0.25 * rows.sum()))
    return Estimate(Partition(attribute, names=tuple(values[kept])), context, table[kept], table.sum(axis=0))


def _log_ratios(counts: Array, totals: Array) -> Array:
    pooled = (counts.sum(axis=-1, keepdims=True) + 0.5) / (totals.sum(axis=-1, keepdims=True) + 1)
    likelihoods = np.log((counts + _SMOOTHING * pooled) / (totals + _SMOOTHING))
    ratios: Array = likelihoods[:, 1] - likelihoods[:, 0]
    return ratios
