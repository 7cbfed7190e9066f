"""The HTML report: scores, and where each detector goes wrong."""

import io
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from rubricator.learn import html_report as html
from rubricator.tasks.blocks.evaluation.mistakes import LEAST_OVERLAP, LEAST_SCORE, Pair, count_kinds, pair_up
from rubricator.tasks.blocks.evaluation.score_tables import Judged, kinds_table, summary
from rubricator.tasks.blocks.training.examples import LabelledPage
from rubricator.vision.detections import TEXT_KINDS

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_WORST_PAGES, _LONGEST_SIDE = 12, 1000
_RIGHT, _MISSED, _FALSE = (46, 139, 87), (20, 90, 220), (210, 30, 30)
_NOTHING = "(nothing)"

Counts = Counter[tuple[str | None, str | None]]


def to_html(detectors: Sequence[Judged]) -> bytes:
    parts = [html.table(*summary(detectors))]
    recalls = np.linspace(0, 1, 101).tolist()
    if curves := {score.name: (recalls, text.table[0].tolist()) for score, text, _ in detectors if text}:
        parts += [html.heading("Text blocks as one class, at IoU 0.5"), html.plot(curves, "recall", "precision")]
    parts += [part for detector in detectors for part in _analysis(detector)]
    return html.page("Block detection", parts)


def _analysis(detector: Judged) -> Iterator[html.Html]:
    name, results = detector.score.name, detector.score.results
    pages = [pair_up(result) for result in results]
    counts = count_kinds(pages)
    yield html.heading(f"{name}: by kind")
    yield html.table(*kinds_table(detector))
    yield html.heading(f"{name}: what is taken for text")
    yield html.paragraph(f"Boxes that score {LEAST_SCORE} or more, paired with true blocks at IoU {LEAST_OVERLAP}.")
    yield _text_confusion(counts)
    yield html.chart(lambda axes: _draw_bars(axes, counts), "", "blocks")
    kinds = [*sorted({kind for pair in counts for kind in pair if kind is not None}), None]
    matrix = [[counts[true, found] for found in kinds] for true in kinds]
    yield html.confusion_matrix([kind or _NOTHING for kind in kinds], matrix)
    mistakes = [sum(pair.is_missed_text or pair.is_false_text for pair in pairs) for pairs in pages]
    if worst := [place for place in np.argsort(mistakes)[::-1][:_WORST_PAGES] if mistakes[place]]:
        yield html.heading(f"{name}: the pages with most mistakes")
        yield html.paragraph("Green: text that was found. Blue: text that was missed. Red: wrongly taken for text.")
        for place in worst:
            page = results[place].page
            yield html.picture(_draw_page(page, pages[place]), f"{page.name}: {mistakes[place]} wrong")


def _text_confusion(counts: Counts) -> html.Html:
    matrix = [[0, 0], [0, 0]]
    for (true, found), count in counts.items():
        matrix[true not in TEXT_KINDS][found not in TEXT_KINDS] += count
    # Background is everything else on the page, so what is rightly left alone cannot be counted.
    matrix[1][1] = 0
    return html.confusion_matrix(["text", "background"], matrix)


def _draw_bars(axes: "Axes", counts: Counts) -> None:
    """Text kinds stand left of the dashed line, and background kinds right of it."""
    kinds = sorted({true for true, _ in counts if true is not None}, key=lambda kind: (kind not in TEXT_KINDS, kind))
    totals, taken = Counter[str | None](), Counter[str | None]()
    for (true, found), count in counts.items():
        totals[true] += count
        taken[true] += count * (found in TEXT_KINDS)
    places = np.arange(len(kinds))
    for shift, label, color, heights in ((-0.2, "true", "orange", totals), (0.2, "taken for text", "grey", taken)):
        bars = axes.bar(places + shift, [heights[kind] for kind in kinds], 0.4, color=color, label=label)
        axes.bar_label(bars, fontsize=7)
    axes.axvline(sum(kind in TEXT_KINDS for kind in kinds) - 0.5, color="red", linestyle="--")
    axes.set_xticks(places, kinds, rotation=40, horizontalalignment="right")
    axes.legend()


def _draw_page(page: LabelledPage, pairs: Sequence[Pair]) -> bytes:
    whole = Image.fromarray(page.picture())
    scale = _LONGEST_SIDE / max(whole.size)
    picture = whole.resize((max(round(whole.width * scale), 1), max(round(whole.height * scale), 1))).convert("RGB")
    pen, font = ImageDraw.Draw(picture, "RGBA"), ImageFont.load_default(13)
    for pair in pairs:
        if pair.is_missed_text:
            box, color, tag = pair.box, _MISSED, pair.found_kind and f"taken for {pair.found_kind}"
        elif pair.is_false_text:
            box, color, tag = pair.found_box, _FALSE, pair.kind and f"is {pair.kind}"
        else:
            box, color, tag = pair.found_box if pair.kind in TEXT_KINDS else None, _RIGHT, None
        if box is not None:
            left, top, right, bottom = (box * scale).tolist()
            pen.rectangle((left, top, right, bottom), fill=(*color, 20), outline=color, width=2)
            pen.text((right, top), tag or "", fill=color, font=font, anchor="rd")
    encoded = io.BytesIO()
    picture.save(encoded, "JPEG", quality=70)
    return encoded.getvalue()
