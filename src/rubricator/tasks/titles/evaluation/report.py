"""Title scores as a table, and as an HTML page."""

from collections.abc import Iterator, Sequence

import numpy as np

from rubricator.learn import html_report as page
from rubricator.learn.markdown_table import markdown_table
from rubricator.tasks.titles.evaluation.scoring import Score

_HEADER = ["model", "titles", "omissions", "commissions", "F1 title", "F1 other", "macro F1", "learning s"]
_COST_RATIOS = [1, 2, 3, 5, 10, 15, 20]
_MISTAKES_SHOWN, _CHARACTERS_SHOWN = 40, 120


def to_table(scores: Sequence[Score]) -> str:
    return markdown_table(_HEADER, [_row(score) for score in scores])


def _row(score: Score) -> list[str]:
    figures = (*score.error_rates(), *score.f1(), score.f1().mean())
    seconds = "-" if score.seconds is None else f"{score.seconds:.1f}"
    return [score.name, str(score.truth.sum()), *(f"{figure:.3f}" for figure in figures), seconds]


def to_page(scores: Sequence[Score]) -> bytes:
    details = (part for score in scores for part in _details(score))
    return page.page("Title detection", [page.table(_HEADER, map(_row, scores)), *details])


def _details(score: Score) -> Iterator[page.Html]:
    yield page.heading(score.name)
    yield page.confusion_matrix(["title", "other"], score.confusion().tolist())
    omissions, commissions = np.transpose([score.error_rates(1 / (1 + ratio)) for ratio in _COST_RATIOS]).tolist()
    curves = {"omissions": (_COST_RATIOS, omissions), "commissions": (_COST_RATIOS, commissions)}
    yield page.plot(curves, "cost of a miss over that of a false alarm", "error rate")
    wrong = np.flatnonzero((score.chances > 0.5) != score.truth)
    worst = sorted(wrong, key=lambda k: -abs(score.chances[k] - 0.5))[:_MISTAKES_SHOWN]
    rows = [
        [score.texts[k][:_CHARACTERS_SHOWN], "title" if score.truth[k] else "other", f"{score.chances[k]:.2f}"]
        for k in worst
    ]
    if rows:
        yield page.table(["the surest mistakes", "truth", "chance of a title"], rows)
