"""Learning a theory from examples that are given by name."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from rubricator.arrays import Array
from rubricator.relational.notation import variable_name
from rubricator.relational.rules.clause import Concept
from rubricator.relational.rules.conquer import conquer
from rubricator.relational.rules.facts import Facts, as_tuples
from rubricator.relational.rules.language import Atom
from rubricator.relational.rules.preference import PREFERENCE, Preference
from rubricator.relational.rules.settings import Search
from rubricator.relational.rules.theory import Theory, parse_theory

MAX_IMPLIED_NEGATIVES = 4_000_000


def learn_rules(
    facts: Facts,
    positives: Mapping[str, Iterable[Any]],
    negatives: Mapping[str, Iterable[Any]] | None = None,
    *,
    background: Theory | str = "",
    prefer: str = PREFERENCE,
    noise: float = 0.0,
    near_misses: bool = Search.near_misses,
    beam: int = Search.beam,
    seeds: int = Search.seeds,
    max_literals: int = Search.max_literals,
    max_variables: int = Search.max_variables,
    seed: int = 0,
) -> Theory:
    """Examples are individuals or pairs, by concept. Where a concept has no `negatives` given, all else is negative."""
    search = Search(Preference(prefer), near_misses, beam, seeds, max_literals, max_variables)
    if not 0 <= noise < 1:
        raise ValueError(f"noise is {noise}; it must be at least 0 and below 1")
    negatives = negatives or {}
    if not positives or negatives.keys() - positives.keys():
        raise ValueError("every concept needs positive examples")
    concepts = [_concept(facts, name, examples, negatives.get(name), noise) for name, examples in positives.items()]
    given = parse_theory(background, "background") if isinstance(background, str) else background
    return conquer(facts, concepts, given.rules, search, seed, lambda name, seconds: None)


def _concept(
    facts: Facts, name: str, positives: Iterable[Any], negatives: Iterable[Any] | None, noise: float
) -> Concept:
    right = _codes(facts, name, as_tuples(name, positives))
    if not len(right):
        raise ValueError(f"{name} has no positive example")
    shape = (len(facts),) * right.shape[1]
    if (name, len(shape)) in facts.relations:
        raise ValueError(f"{name} is among the facts, so there is nothing to learn")
    wanted = np.ravel_multi_index(right.T, shape)
    if negatives is None:
        if len(facts) ** len(shape) > MAX_IMPLIED_NEGATIVES:
            raise ValueError(f"{name} would have over {MAX_IMPLIED_NEGATIVES:,} negative examples; list some instead")
        codes = np.arange(len(facts) ** len(shape))
    else:
        wrong = _codes(facts, name, as_tuples(name, negatives))
        if len(wrong) and wrong.shape[1] != len(shape):
            raise ValueError(f"{name} has both individuals and pairs as examples")
        unwanted = np.ravel_multi_index(wrong.reshape(-1, len(shape)).T, shape)
        if np.isin(unwanted, wanted).any():
            raise ValueError(f"{name} has an example that is both positive and negative")
        codes = np.union1d(wanted, unwanted)
    head = Atom(name, tuple(map(variable_name, range(len(shape)))))
    return Concept(head, np.column_stack(np.unravel_index(codes, shape)), np.isin(codes, wanted), noise)


def _codes(facts: Facts, name: str, rows: list[tuple[Any, ...]]) -> Array:
    places = {individual: place for place, individual in enumerate(facts.names)}
    try:
        return np.array([[places[individual] for individual in row] for row in rows], int)
    except KeyError as error:
        raise ValueError(f"an example of {name} names {error}, of which there is no fact") from None
