"""The first-order rules of a classifier, grouped by the attribute that they test."""

from collections.abc import Sequence
from typing import NamedTuple

import msgspec
import numpy as np

from rubricator.arrays import Array
from rubricator.relational.bayes.queries import Attribute, Database
from rubricator.relational.bayes.schema import Route
from rubricator.relational.notation import show_name, show_number, variable_name


class Matches(NamedTuple):
    """Each distinct (individual, cell), and how many of the individual's rows lie in the cell."""

    individuals: Array
    cells: Array
    rows: Array


class Partition(msgspec.Struct, frozen=True):
    """An attribute's cells: the intervals between `cuts`, each with its lower end, or one for each of `names`."""

    attribute: Attribute
    cuts: tuple[float, ...] = ()
    names: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.cuts) + 1 if self.attribute.numeric else len(self.names)

    def matches(self, database: Database, among: Array) -> Matches:
        individuals, values, names = database.values(self.attribute)
        individuals, values = individuals[among[individuals]], values[among[individuals]]
        if self.attribute.numeric:
            cells = np.searchsorted(self.cuts, values, side="right")
        else:
            places = {name: place for place, name in enumerate(self.names)}
            cells = np.array([places.get(name, -1) for name in names], int)[values]
        pairs, rows = np.unique((individuals * len(self) + cells)[cells >= 0], return_counts=True)
        individuals, cells = np.divmod(pairs, max(len(self), 1))
        return Matches(individuals, cells, rows)

    def show(self, cell: int, taken: int) -> tuple[list[str], int]:
        """The cell's literals, and the number of variables taken after them. X is the individual."""
        literals, row, taken = _route_literals(self.attribute.route, taken)
        column, having = self.attribute.column, self.attribute.having
        subject = f"count({row})" if column is None else f"{show_name(column)}({row})"
        if having is not None:
            literals, subject = [*literals, f"{subject} = {show_name(having)}"], f"count({row})"
        if not self.attribute.numeric:
            return [*literals, f"{subject} = {show_name(self.names[cell])}"], taken
        low = [f"{subject} >= {show_number(cut)}" for cut in self.cuts[max(cell - 1, 0) : cell]]
        high = [f"{subject} < {show_number(cut)}" for cut in self.cuts[cell : cell + 1]]
        return literals + low + high, taken


class Condition(msgspec.Struct, frozen=True):
    partition: Partition
    cell: int


class Evidence(msgspec.Struct, frozen=True):
    """A rule for each cell. It adds the cell's weight to the log odds of those who meet the whole `context`."""

    partition: Partition
    weights: tuple[float, ...]
    context: tuple[Condition, ...] = ()

    def __post_init__(self) -> None:
        if len(self.weights) != len(self.partition):
            raise ValueError("there is not one weight for each cell")

    def rule(self, cell: int) -> str:
        literals: list[str] = []
        taken = 1
        for condition in (*self.context, Condition(self.partition, cell)):
            more, taken = condition.partition.show(condition.cell, taken)
            literals += more
        return ", ".join(dict.fromkeys(literals))


def meeting(context: Sequence[Condition], database: Database) -> Array:
    """True for the individuals that meet every condition."""
    among = np.ones(database.size, bool)
    for condition in context:
        individuals, cells, _ = condition.partition.matches(database, among)
        among = np.bincount(individuals[cells == condition.cell], minlength=database.size) > 0
    return among


def _route_literals(route: Route, taken: int) -> tuple[list[str], str, int]:
    """A key is a predicate over (child, parent). A table that the route only passes through becomes one literal."""
    literals: list[str] = []
    before = row = variable_name(0)
    for position, step in enumerate(route):
        table, key = show_name(step.child), "+".join(map(show_name, step.columns))
        if position and route[position - 1].backwards and not step.backwards:
            entered = "+".join(map(show_name, route[position - 1].columns))
            literals[-1] = f"{table}({entered}={before}, {key}={row})"
        else:
            before, row, taken = row, variable_name(taken), taken + 1
            literals.append(f"{table}.{key}({row}, {before})" if step.backwards else f"{table}.{key}({before}, {row})")
    return literals, row, taken
