"""Learning an Mr-SBC model: routes, counts, then a classifier for each label."""

import math
import sqlite3
import time
import warnings
from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np

from rubricator.arrays import Array
from rubricator.relational.bayes.classifier import Bayes, Classifier, Label
from rubricator.relational.bayes.contexts import contextual_estimates
from rubricator.relational.bayes.estimate import Estimate, estimates, single_rules
from rubricator.relational.bayes.queries import Attribute, Database, Source, opened
from rubricator.relational.bayes.roc import roc_curve
from rubricator.relational.bayes.schema import Route
from rubricator.relational.bayes.weights import doubt, fit_weights

COST_RATIO = 10.0
MAX_ROUTES = 2000
MAX_FAN_OUT = 2000  # rows that a route may lead to for each individual, on average
MAX_LABELS = 1000
_TALLIED_SHARE, _MOST_TALLIES = 0.1, 24  # of the individuals, and for one column
_WEIGHED = 120  # the most telling attributes, outside any context


def learn_bayes(
    source: Source,
    table: str,
    column: str,
    *,
    label_table: str | None = None,
    cost_ratio: float = COST_RATIO,
    path_length: int = 2,
    contextual: bool = True,
    weighted: bool = True,
    cautious: bool = False,
    spent: Callable[[Label, float], None] = lambda label, seconds: None,
) -> Bayes:
    """Learn to predict `column` for the rows of `table`, from those in which it is not blank.

    With `label_table`, the column is in that table, which refers to `table`: a row has any number of labels, and
    all rows are learned from. `cautious` suits few positives among very many attributes, as in documents.
    `spent` is told the CPU seconds that go to one label alone.
    """
    if not 0 < cost_ratio < math.inf:
        raise ValueError(f"cost_ratio is {cost_ratio}; it must be a number above 0")
    with opened(source, table) as database:
        label_table = label_table and database.find_table(label_table)
        column = database.find_column(label_table or database.table, column)
        labels, targets = _targets(database, column, label_table)
        known = np.asarray(targets.any(axis=1) | bool(label_table))
        # Individuals with the same labels are one class, so one query serves every label.
        label_sets, classes = np.unique(targets, axis=0, return_inverse=True)
        database.set_classes(np.where(known, classes.ravel(), -1), len(label_sets))
        attributes = list(_attributes(database, path_length, column, label_table))
        attributes += [] if cautious else _tallies(database, attributes)
        counted = [(each, database.counts(each)) for each in attributes]

        classifiers = []
        for label, positive, has_label in zip(labels, targets.T, label_sets.T, strict=True):
            started = time.process_time()
            sides = np.column_stack([~has_label, has_label])
            general = estimates(
                ((each, counts._replace(table=counts.table @ sides)) for each, counts in counted), cautious
            )
            chosen = [*general[:_WEIGHED], *single_rules(general if cautious else ())] if weighted else general
            found = [(estimate, known) for estimate in chosen]
            if contextual:
                found += contextual_estimates(database, general, known, positive, cautious)
            doubts = [doubt(estimate.partition) if cautious else 1.0 for estimate, _ in found] if weighted else None
            classifiers.append(_classifier(database, label, found, known, positive, doubts))
            spent(label, time.process_time() - started)
        return Bayes(database.table, cost_ratio, tuple(classifiers))


def _targets(database: Database, column: str, label_table: str | None) -> tuple[list[Label], Array]:
    route: Route = ()
    if label_table:
        keys = [key for key in database.schema.foreign_keys if (key.child, key.parent) == (label_table, database.table)]
        if len(keys) != 1:
            raise sqlite3.DataError(f"{label_table!r} has {len(keys)} foreign keys to {database.table!r}, not one")
        route = (keys[0].reversed(),)
    stored = database.stored(route, column)
    labels = sorted({label for _, label in stored}, key=lambda label: (type(label).__name__, label))
    if not 1 <= len(labels) <= MAX_LABELS or any(isinstance(label, bytes) for label in labels):
        raise sqlite3.DataError(f"{column!r} has {len(labels)} values; it needs 1 to {MAX_LABELS} words or numbers")
    places = {label: place for place, label in enumerate(labels)}
    targets = np.zeros((database.size, len(labels)), bool)
    for individual, label in stored:
        targets[individual, places[label]] = True
    return labels, targets


def _attributes(database: Database, length: int, target: str, label_table: str | None) -> Iterator[Attribute]:
    """The labels are no attribute, even of a related row: they will not be there when the model is used."""
    schema = database.schema
    routes = list(islice(schema.routes(database.table, length, label_table), MAX_ROUTES + 1))
    if len(routes) > MAX_ROUTES:
        raise sqlite3.DataError(f"its foreign keys form over {MAX_ROUTES} paths; give a smaller path_length")
    columns: dict[str, list[tuple[str, bool]]] = {}
    followed: set[Route] = {()}
    for route in routes:
        table = route[-1].end if route else database.table
        if route[:-1] not in followed:
            continue
        if route and database.fan_out(route) > MAX_FAN_OUT:
            through = " to ".join(repr(step.end) for step in route)
            warnings.warn(f"left out the path to {through}: over {MAX_FAN_OUT} rows for each example", stacklevel=2)
            continue
        followed.add(route)
        if table not in columns:
            names = [n for n in schema.plain_columns(table) if (table, n) != (label_table or database.table, target)]
            columns[table] = [(name, database.holds_numbers(table, name)) for name in names]
        if route and (route[-1].backwards or len(route) == 1):
            yield Attribute(route, None)
        yield from (Attribute(route, name, numeric) for name, numeric in columns[table])


def _tallies(database: Database, attributes: list[Attribute]) -> list[Attribute]:
    """A rule asks only whether some child row has a value. These ask how many have it."""
    return [
        Attribute(each.route, each.column, having=text)
        for each in attributes
        if each.column and not each.numeric and [step.backwards for step in each.route] == [True]
        for text in database.common_texts(each.route, each.column, _TALLIED_SHARE, _MOST_TALLIES)
    ]


def _classifier(
    database: Database,
    label: Label,
    found: list[tuple[Estimate, Array]],
    known: Array,
    positive: Array,
    doubts: list[float] | None,
) -> Classifier:
    ratios = np.zeros((known.sum(), len(found)))
    for place, (estimate, among) in enumerate(found):
        ratios[:, place] = estimate.held_out(database, among, positive)[known]
    positive = positive[known]
    weights, prior = np.ones(len(found)), math.log((positive.sum() + 1) / ((~positive).sum() + 1))
    if doubts is not None:
        weights, prior = fit_weights(doubts, ratios, positive, prior)
    evidence = [estimate.evidence(weight) for (estimate, _), weight in zip(found, weights, strict=True) if weight]
    return Classifier(label, prior, tuple(evidence), roc_curve(prior + ratios @ weights, positive))
