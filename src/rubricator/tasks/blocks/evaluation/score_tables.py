"""Detectors' scores as tables."""

from collections.abc import Sequence
from typing import NamedTuple

from rubricator.tasks.blocks.evaluation import precision
from rubricator.tasks.blocks.evaluation.precision import Precision
from rubricator.tasks.blocks.evaluation.scoring import Score

Table = tuple[list[str], list[list[str]]]

_OVERLAPS = ("0.5", "0.75", "0.5:0.95")


class Judged(NamedTuple):
    score: Score
    text: Precision | None
    kinds: dict[str, Precision]


def judge(score: Score) -> Judged:
    return Judged(score, precision.of_text(score.results), precision.by_kind(score.results))


def summary(detectors: Sequence[Judged]) -> Table:
    header = ["model", *(f"{measure}@{iou}" for measure in ("text AP", "mAP") for iou in _OVERLAPS), "ms/page", "MB"]
    rows = [
        [
            score.name,
            *_figures(text),
            *_figures(precision.mean_of(kinds)),
            f"{1000 * score.seconds / len(score.results):.0f}",
            f"{score.size / 1e6:.1f}",
        ]
        for score, text, kinds in detectors
    ]
    return header, rows


def kinds_table(detector: Judged) -> Table:
    kinds = [kind for page, _ in detector.score.results for kind in page.kinds]
    rows = [[kind, str(kinds.count(kind)), *_figures(found)] for kind, found in detector.kinds.items()]
    return [detector.score.name, "blocks", *(f"AP@{iou}" for iou in _OVERLAPS)], rows


def _figures(found: Precision | None) -> list[str]:
    return [f"{average:.3f}" for average in found.averages] if found else ["-"] * len(_OVERLAPS)
