"""Supervised discretisation: the intervals that say most about the class for what they cost to describe."""

import math

import numpy as np

from rubricator.arrays import Array

_CANDIDATES = 24  # cuts tried for each of the two classes, at its quantiles


def disorder(counts: Array) -> Array:
    """The nats that it takes to tell the classes (last axis) of the counted rows apart."""
    shares = counts / np.maximum(counts.sum(axis=-1, keepdims=True), 1e-12)
    nats: Array = -(counts * np.log(np.maximum(shares, 1e-12))).sum(axis=-1)
    return nats


def interval_starts(counts: Array, cautious: bool) -> Array:
    """Where each interval starts, given the (negative, positive) counts of the distinct values in order."""
    totals = np.vstack([(0, 0), counts.cumsum(axis=0)])
    edges = _candidate_edges(counts, totals)
    between = np.maximum(totals[edges, None] - totals[edges], 0)
    naming = (1.25 if cautious else 0.5) * math.log(len(counts)) + 1  # the nats that name an interval
    costs = disorder(between) + naming
    best, previous = np.zeros(len(edges)), np.zeros(len(edges), int)
    for end in range(1, len(edges)):
        options = best[:end] + costs[end, :end]
        previous[end] = options.argmin()
        best[end] = options[previous[end]]
    starts = [previous[-1]]
    while starts[-1]:
        starts.append(previous[starts[-1]])
    found: Array = edges[starts[::-1]]
    return found


def _candidate_edges(counts: Array, totals: Array) -> Array:
    """A best cut never parts two values that hold one and the same class alone."""
    pure = counts == 0
    inner = np.flatnonzero(~(pure[1:] & pure[:-1]).any(axis=1)) + 1
    if len(inner) > 2 * _CANDIDATES:
        shares = np.linspace(0, 1, _CANDIDATES)
        places = np.concatenate([side[inner].searchsorted(shares * side[-1]) for side in totals.T])
        inner = inner[np.unique(np.minimum(np.hstack([places, len(inner)]), len(inner) - 1))]
    return np.concatenate([[0], inner, [len(counts)]])
