"""Omissions, commissions and F1 for each label, pooled over documents."""

from collections.abc import Mapping, Sequence
from statistics import fmean

import numpy as np
from msgspec import Struct

from rubricator.arrays import Array
from rubricator.learn.f1 import f1_score

NO_LABEL = "(none)"


class LabelScore(Struct, frozen=True):
    """`omissions` is the share of the positives that were missed, `commissions` that of the negatives labelled.

    `seconds` is the CPU time to learn it once, or None where nothing was trained.
    """

    label: str
    positives: int
    omissions: float
    commissions: float
    f1: float
    seconds: float | None = None


class Means(Struct, frozen=True):
    """Over the labels that the gold has."""

    omissions: float
    commissions: float
    f1: float


class Evaluation(Struct, frozen=True):
    """`accuracy` is the share of the items with exactly the right labels, and `curve` has the means by cost ratio.

    `confusion` has a row for each true label and a column for each given one, and a last of each for none.
    """

    name: str
    labels: tuple[LabelScore, ...]
    means: Means
    accuracy: float
    confusion: list[list[int]]
    curve: dict[float, Means] = {}


def evaluation(
    name: str,
    labels: Sequence[str],
    gold: Array,
    given: Array,
    seconds: Mapping[str, float] = {},
    by_cost_ratio: Mapping[float, Array] = {},
) -> Evaluation:
    """The arrays have a row an item and a column a label."""
    scores = _scores(labels, gold, given, seconds)
    curve = {ratio: _means(_scores(labels, gold, decided, {})) for ratio, decided in by_cost_ratio.items()}
    accuracy = float((gold == given).all(axis=1).mean())
    return Evaluation(name, scores, _means(scores), accuracy, _confusion(gold, given), curve)


def _scores(labels: Sequence[str], gold: Array, given: Array, seconds: Mapping[str, float]) -> tuple[LabelScore, ...]:
    counts = (flags.sum(axis=0).tolist() for flags in (gold, gold & ~given, given & ~gold))
    return tuple(
        LabelScore(
            label,
            positives,
            missed / max(positives, 1),
            extra / max(len(gold) - positives, 1),
            f1_score(positives - missed, positives, positives - missed + extra),
            seconds.get(label),
        )
        for label, positives, missed, extra in zip(labels, *counts, strict=True)
    )


def _means(scores: Sequence[LabelScore]) -> Means:
    rows = [(score.omissions, score.commissions, score.f1) for score in scores if score.positives]
    return Means(*map(fmean, zip(*rows, strict=True)))


def _confusion(gold: Array, given: Array) -> list[list[int]]:
    """Right labels count on the diagonal. Each missed one counts against each extra one of its item, or none."""
    missed, extra = (np.column_stack([wrong, ~wrong.any(axis=1)]) for wrong in (gold & ~given, given & ~gold))
    counts = missed.T.astype(float) @ extra
    np.fill_diagonal(counts, [*(gold & given).sum(axis=0), (~(gold | given).any(axis=1)).sum()])
    rows: list[list[int]] = counts.astype(int).tolist()
    return rows
