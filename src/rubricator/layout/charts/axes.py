"""Plots that are known by an axis: numbers that count in equal steps at equal distances, beside a drawing."""

# Compiled with Cython.

from rubricator.geometry import Rectangle, enclosing
from rubricator.layout.charts.numbers import Number, value_of
from rubricator.layout.charts.plot import Plot, plot_at, transposed
from rubricator.layout.runs import BY_LEFT, Run, box_of
from rubricator.read.page import FRAME, HORIZONTAL, VERTICAL
from rubricator.read.words import Graphic

_FEWEST_TICKS, _MOST_AXES = 3, 48
# In ems: from the ticks to the drawing, between two parts of that, and its least depth.
_FIRST_GAP, _GAP, _SHALLOWEST = 5.0, 1.5, 4.0
_UNEVEN, _MOST_INK = 0.12, 0.2


def plots_by_axes(numbers: list[Number], runs: list[Run], graphics: list[Graphic]) -> list[Plot]:
    plots: list[Plot] = []
    ticks: list[Number]
    for ticks in _find_axes(numbers)[:_MOST_AXES]:
        plot = None if _are_in_cells(ticks, graphics) else _plot_of(ticks, runs, graphics)
        if plot is not None:
            plots.append(plot)
    return plots


def _are_in_cells(ticks: list[Number], graphics: list[Graphic]) -> bool:
    """A table may frame each of its cells. A chart's frame holds all of its ticks, or none."""
    framed = 0
    for graphic in graphics:
        if graphic.kind == FRAME:
            framed += graphic.holds_centre_of(ticks[0]) != graphic.holds_centre_of(ticks[1])
    return framed >= 2


def _find_axes(numbers: list[Number]) -> list[list[Number]]:
    """A file draws an axis's ticks one after the other, or by turns with those of a second axis."""
    axes = _series(numbers)
    taken = {tick for ticks in axes for tick in ticks}
    rest = [number for number in numbers if number not in taken] if taken else numbers
    return axes + _series(rest[::2]) + _series(rest[1::2])


def _series(numbers: list[Number]) -> list[list[Number]]:
    found: list[list[Number]] = []
    first = 0
    for k in range(2, len(numbers) + 1):
        if k == len(numbers) or not _count_on(numbers[k - 2], numbers[k - 1], numbers[k]):
            if k - first >= _FEWEST_TICKS:
                found.append(numbers[first:k])
            first = k - 1
    return found


def _count_on(first: Number, second: Number, third: Number) -> bool:
    if _is_upright(first, third):
        step, following = first.centre_y() - second.centre_y(), second.centre_y() - third.centre_y()
        is_in_line = _is_upright(first, second)
    else:
        step, following = second.centre_x() - first.centre_x(), third.centre_x() - second.centre_x()
        is_in_line = abs(first.top - second.top) + abs(second.top - third.top) < 0.5 * first.size
    if not is_in_line or abs(step - following) >= _UNEVEN * abs(step):
        return False
    low, middle, high = value_of(first), value_of(second), value_of(third)
    is_even = abs(low + high - 2 * middle) < 0.02 * abs(high - low)
    is_logarithmic = low > 0 and abs(low * high - middle * middle) < 1e-6 * low * high and low != high
    return (is_even or is_logarithmic) and (high > low) == (step > 0)


def _is_upright(one: Number, other: Number) -> bool:
    return one.left < other.right and other.left < one.right


def _plot_of(ticks: list[Number], runs: list[Run], graphics: list[Graphic]) -> Plot | None:
    """The search is written for an upright axis. For a level one, all is transposed."""
    is_upright, size = _is_upright(ticks[0], ticks[-1]), ticks[0].size
    marks: list[Rectangle] = [_facing(tick, is_upright) for tick in ticks]
    axis, shapes = enclosing(marks), []
    for graphic in graphics:
        box, is_rule = _facing(graphic, is_upright), graphic.kind in (HORIZONTAL, VERTICAL)
        # Data may pass the last tick, but a rule that does so further than a frame is the page's.
        slack = 0.3 * size if graphic.kind == (HORIZONTAL if is_upright else VERTICAL) else axis.height() / len(ticks)
        if box.top > axis.top - slack and box.bottom < axis.bottom + slack:
            shapes.append(Graphic(box.left, box.top, box.right, box.bottom, VERTICAL if is_rule else graphic.kind))
    area = _nearer_drawing(axis, shapes, size)
    if area is None or _is_table(area, marks, [_facing(box_of(run), is_upright) for run in runs], size):
        return None
    area.grow_to(axis)
    return plot_at(_facing(area, is_upright), size)


def _facing(box: Rectangle, is_upright: bool) -> Rectangle:
    return box if is_upright else transposed(box)


def _nearer_drawing(axis: Rectangle, shapes: list[Graphic], size: float) -> Rectangle | None:
    right = _drawing_from(axis.right, shapes, size)
    mirrored = [Graphic(-one.right, one.top, -one.left, one.bottom, one.kind) for one in shapes]
    left = _drawing_from(-axis.left, mirrored, size)
    if left is None or (right is not None and right.left - axis.right < left.left + axis.left):
        return right
    return Rectangle(-left.right, left.top, -left.left, left.bottom)


def _drawing_from(edge: float, shapes: list[Graphic], size: float) -> Rectangle | None:
    """The shapes that follow one another rightwards from the edge, if they are more than rules."""
    beyond: list[Graphic] = sorted([shape for shape in shapes if shape.left > edge - size], key=BY_LEFT)
    if not beyond or beyond[0].left > edge + _FIRST_GAP * size:
        return None
    area, has_data = beyond[0].outline(), False
    for shape in beyond:
        if shape.left > area.right + _GAP * size:
            break
        area.grow_to(shape)
        has_data = has_data or shape.kind != VERTICAL
    return area if has_data and min(area.width(), 2 * area.height()) > _SHALLOWEST * size else None


def _is_table(area: Rectangle, ticks: list[Rectangle], texts: list[Rectangle], size: float) -> bool:
    """Years count in steps too, but each has its row or column of cells."""
    inside: list[Rectangle] = [text for text in texts if area.top < text.centre_y() < area.bottom]
    inside = [text for text in inside if area.left < text.centre_x() < area.right]
    if sum([text.area() for text in inside], 0.0) > _MOST_INK * area.area():
        return True
    axis = enclosing(ticks)
    step = max((axis.height() - ticks[0].height()) / (len(ticks) - 1), 0.1)
    met: set[int] = set()
    for text in inside:
        place = (text.centre_y() - axis.top - ticks[0].height() / 2) / step
        if abs(place - round(place)) * step < 0.1 * size + 0.5 * abs(text.height() - size):
            met.add(round(place))
    return len(met) > 0.7 * len(ticks) or area.height() < 0.4 * axis.height()
