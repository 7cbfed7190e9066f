"""A page's charts, each with its labels."""

# Compiled with Cython.

from dataclasses import dataclass, field
from typing import final

from rubricator.geometry import Rectangle, split_at_gaps
from rubricator.layout.charts.axes import plots_by_axes
from rubricator.layout.charts.bars import find_bars, plot_of_bars
from rubricator.layout.charts.labels import Labeller, running_text
from rubricator.layout.charts.numbers import find_numbers
from rubricator.layout.charts.pictured import may_be_labelled, plot_of_picture
from rubricator.layout.charts.plot import Plot
from rubricator.layout.figures import distance
from rubricator.layout.line import TextLine
from rubricator.layout.runs import AS_DRAWN, BY_LEFT, Run, box_of
from rubricator.read.page import CURVE, FRAME, HORIZONTAL, IMAGE, VERTICAL
from rubricator.read.words import Graphic

_MOST_PLOTS, _MOST_RUNS = 48, 3000
_SMALLEST_SIDE, _LARGEST_SHARE = 50.0, 0.6  # of a labelled picture
_SMALLEST_DATA, _FEWEST_POINTS = 25.0, 4


@final
@dataclass(slots=True, eq=False)
class Chart(Rectangle):
    """A picture that keeps its own text. Its lines are not among the page's."""

    runs: list[Run]
    lines: list[TextLine] = field(default_factory=list)


def find_charts(runs: list[Run], graphics: list[Graphic], pictures: list[Rectangle], page_area: float) -> list[Chart]:
    if len(runs) > _MOST_RUNS:
        return []
    plots = _drawn_plots(runs, graphics)
    large = [one for one in pictures if min(one.width(), one.height()) > _SMALLEST_SIDE][:_MOST_PLOTS]
    labelled = [one for one in large if one.area() < _LARGEST_SHARE * page_area and may_be_labelled(one, runs)]
    if not plots and not labelled:
        return []
    text = running_text(runs)
    for plot in plots:
        _grow_over_parts(plot, graphics, runs, text)
    for picture in labelled:
        if not any([distance(picture, plot) < 0 for plot in plots]):
            found = plot_of_picture(picture, runs, graphics, text)
            if found is not None:
                plots.append(found)
    return _with_labels(_merged(plots), Labeller(runs, graphics, text, page_area))


def _drawn_plots(runs: list[Run], graphics: list[Graphic]) -> list[Plot]:
    upright, level = find_bars(graphics, True), find_bars(graphics, False)
    if not upright and not level and not _may_show_data(graphics):
        return []
    numbers = find_numbers(runs)
    found = [plot_of_bars(bars, True, numbers, runs) for bars in upright]
    found += [plot_of_bars(bars, False, numbers, runs) for bars in level]
    return (plots_by_axes(numbers, runs, graphics) + [plot for plot in found if plot is not None])[:_MOST_PLOTS]


def _may_show_data(graphics: list[Graphic]) -> bool:
    """A line through a few points is read as a frame."""
    points = 0
    for graphic in graphics:
        if graphic.kind in (CURVE, FRAME, IMAGE):
            points += 1
            if points >= _FEWEST_POINTS or graphic.width() > _SMALLEST_DATA:
                return True
    return False


def _grow_over_parts(plot: Plot, graphics: list[Graphic], runs: list[Run], text: set[Run]) -> None:
    """Over what touches it, such as its base line and the upper parts of stacked bars, but not over running text."""
    near = [run for run in runs if run in text and distance(box_of(run), plot) < max(plot.width(), plot.height())]
    barred: list[Rectangle] = [box_of(run) for run in near if not plot.holds_centre_of(box_of(run))]
    start = plot.outline()
    for graphic in graphics:
        if distance(graphic, plot) < 1 and _is_part(graphic, start, plot.size):
            grown = plot.outline()
            grown.grow_to(graphic)
            if grown.area() > plot.area() and not any([distance(box, grown) < 0 for box in barred]):
                plot.grow_to(graphic)


def _is_part(graphic: Graphic, plot: Rectangle, size: float) -> bool:
    """It keeps to the plot's width or to its height, and is not much larger the other way."""
    across, down = 0.15 * plot.width() + size, 0.15 * plot.height() + size
    keeps_width = graphic.left > plot.left - across and graphic.right < plot.right + across
    keeps_height = graphic.top > plot.top - down and graphic.bottom < plot.bottom + down
    if graphic.kind in (HORIZONTAL, VERTICAL) or graphic.area() > 0.5 * plot.area():
        return keeps_width and keeps_height
    return keeps_width or keeps_height


def _merged(plots: list[Plot]) -> list[Plot]:
    """Both axes and the bars may each have found the same plot."""
    merged: list[Plot] = []
    for plot in plots:
        for other in merged:
            if distance(plot, other) < -plot.size:
                plot.grow_to(other)
        merged = [other for other in merged if not plot.holds_centre_of(other)]
        merged.append(plot)
    return merged


def _with_labels(plots: list[Plot], labeller: Labeller) -> list[Chart]:
    """Every plot has its own ticks before any looks around it."""
    inner: list[list[Run]] = [labeller.take_inside(plot) for plot in plots]
    charts: list[Chart] = []
    for k in range(len(plots)):
        plot = plots[k]
        labels = sorted(labeller.take_around(plot, inner[k]), key=AS_DRAWN)
        charts.append(Chart(plot.left, plot.top, plot.right, plot.bottom, labels))
    rows = split_at_gaps([chart for chart in charts if chart.runs], True)
    return [chart for row in rows for chart in sorted(row, key=BY_LEFT)]
