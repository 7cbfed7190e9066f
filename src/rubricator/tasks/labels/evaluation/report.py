"""Evaluations as tables for the terminal, and as an HTML page."""

from collections.abc import Iterator, Sequence

from rubricator.export.outline import printable
from rubricator.learn import html_report as page
from rubricator.learn.markdown_table import markdown_table
from rubricator.tasks.labels.evaluation.scoring import NO_LABEL, Evaluation, LabelScore, Means

_HEADER = ("label", "positives", "omissions", "commissions", "F1", "seconds")
_KEY = (
    "Omissions are the positives that were missed, over all positives. Commissions are the negatives that were "
    "labelled, over all negatives. Seconds are the CPU time to learn a label once. Means are over the gold's labels."
)


def to_tables(evaluations: Sequence[Evaluation]) -> str:
    return "\n".join(f"{printable(_verdict(one))}\n\n{markdown_table(_HEADER, _rows(one))}" for one in evaluations)


def to_page(title: str, evaluations: Sequence[Evaluation]) -> bytes:
    return page.page(title, [page.paragraph(_KEY), *(part for one in evaluations for part in _section(one))])


def _section(one: Evaluation) -> Iterator[page.Html]:
    yield page.heading(_verdict(one))
    yield page.table(_HEADER, _rows(one))
    if one.curve:
        yield page.heading(f"{one.name}: errors by cost ratio")
        curves = {
            name: (list(one.curve), [getattr(means, name) for means in one.curve.values()])
            for name in ("omissions", "commissions")
        }
        yield page.plot(curves, "cost of a miss over that of a false alarm", "mean over the labels")
        yield page.table(("cost ratio", *_HEADER[2:5]), [(f"{r:g}", *_figures(m)) for r, m in one.curve.items()])
    yield page.heading(f"{one.name}: confusion matrix")
    yield page.confusion_matrix([*(score.label for score in one.labels), NO_LABEL], one.confusion)


def _verdict(one: Evaluation) -> str:
    return f"{one.name}: macro F1 {one.means.f1:.3f}, accuracy {one.accuracy:.3f}"


def _rows(one: Evaluation) -> list[tuple[str, ...]]:
    rows = [(score.label, str(score.positives), *_figures(score), _seconds([score])) for score in one.labels]
    total = sum(score.positives for score in one.labels)
    return [*rows, ("(all)", str(total), *_figures(one.means), _seconds(one.labels))]


def _figures(score: LabelScore | Means) -> tuple[str, str, str]:
    if isinstance(score, LabelScore) and not score.positives:
        return "-", f"{score.commissions:.4f}", "-"
    return f"{score.omissions:.3f}", f"{score.commissions:.4f}", f"{score.f1:.3f}"


def _seconds(scores: Sequence[LabelScore]) -> str:
    known = [score.seconds for score in scores if score.seconds is not None]
    return f"{sum(known):.2f}" if known else "-"
