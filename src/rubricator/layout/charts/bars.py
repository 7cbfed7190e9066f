"""Plots that are known by their bars: shapes of one thickness and many lengths, which stand on one base."""

# Compiled with Cython.

from rubricator.geometry import Rectangle, enclosing, median, nearest
from rubricator.layout.charts.numbers import Number
from rubricator.layout.charts.plot import Plot, plot_at
from rubricator.layout.runs import BY_LEFT, Run, box_of
from rubricator.read.page import CURVE, FILL, IMAGE
from rubricator.read.words import Graphic

_FEWEST, _MOST_SERIES, _MOST_BARS = 3, 24, 100
_SHORTEST, _THICKEST = 24.0, 110.0  # of the longest bar, and of any
_WHITE = 0.98
_VALUE_EMS = 2.0  # from a bar's tip


def find_bars(graphics: list[Graphic], are_upright: bool) -> list[list[Rectangle]]:
    """Each series from left to right. Level bars are turned, so that they too stand on their bottoms."""
    by_base: dict[int, list[Rectangle]] = {}
    for graphic in graphics:
        if graphic.kind == IMAGE or (graphic.kind in (FILL, CURVE) and 0 <= graphic.shade < _WHITE):
            thickness = graphic.width() if are_upright else graphic.height()
            if thickness < _THICKEST:
                bar = _stood_up(graphic, are_upright)
                by_base.setdefault(nearest(bar.bottom), []).append(bar)
    found: list[list[Rectangle]] = []
    bars: list[Rectangle]
    for bars in by_base.values():
        if _differ_in_length(bars):
            thickness = median([bar.width() for bar in bars])
            alike = [bar for bar in bars if abs(bar.width() - thickness) < 0.5 + 0.04 * thickness]
            found += [series for series in _series(alike, thickness) if _differ_in_length(series)]
    return found[:_MOST_SERIES]


def _stood_up(box: Rectangle, is_upright: bool) -> Rectangle:
    return box if is_upright else Rectangle(box.top, -box.right, box.bottom, -box.left)


def _differ_in_length(bars: list[Rectangle]) -> bool:
    """The shaded cells of a table have few lengths."""
    if len(bars) < _FEWEST:
        return False
    lengths = {nearest(bar.height()) for bar in bars}
    return len(lengths) >= max(_FEWEST, min(0.5 * len(bars), 8.0)) and max(lengths) > _SHORTEST


def _series(bars: list[Rectangle], thickness: float) -> list[list[Rectangle]]:
    """Cut where a gap is far wider than the others, as between two charts."""
    bars.sort(key=BY_LEFT)
    gaps: list[float] = [bars[k].left - bars[k - 1].right for k in range(1, len(bars))]
    if not gaps:
        return []
    widest = max(1.8 * sorted(gaps)[(3 * len(gaps) - 1) // 4], 1.5 * thickness)
    series: list[list[Rectangle]] = [[bars[0]]]
    for k in range(len(gaps)):
        if gaps[k] > min(widest, 8 * thickness):
            series.append([])
        if gaps[k] > -0.5 * thickness:
            series[-1].append(bars[k + 1])
    return series


def plot_of_bars(bars: list[Rectangle], are_upright: bool, numbers: list[Number], runs: list[Run]) -> Plot | None:
    """Bars need their values, or if upright their names: highlights and redactions are level bars too."""
    sample = bars[:_MOST_BARS]
    texts: list[Rectangle] = [_stood_up(box_of(run), are_upright) for run in runs]
    labels = _values(sample, are_upright, numbers)
    if 2 * len(labels) > len(sample):
        size = median([label.size for label in labels])
        if not are_upright and _are_in_rows(labels, numbers):
            return None
    else:
        size = _size_of_names(sample, runs) if are_upright else 0.0
    box = enclosing(bars)
    inked = sum([text.area() for text in texts if box.holds_centre_of(text)], 0.0)
    if size == 0 or inked > 0.25 * box.area():
        return None
    return plot_at(box if are_upright else Rectangle(-box.bottom, box.left, -box.top, box.right), size)


def _values(bars: list[Rectangle], are_upright: bool, numbers: list[Number]) -> list[Number]:
    """For each bar that has one, the number at its tip or its middle."""
    boxes: list[Rectangle] = [_stood_up(number, are_upright) for number in numbers]
    values: list[Number] = []
    for bar in bars:
        for k in range(len(boxes)):
            box, reach = boxes[k], _VALUE_EMS * numbers[k].size
            is_at_tip = box.top - reach < bar.top < box.bottom + reach
            is_placed = is_at_tip or abs(box.centre_y() - bar.centre_y()) < numbers[k].size
            if is_placed and abs(box.centre_x() - bar.centre_x()) < 0.3 * bar.width() + 1:
                values.append(numbers[k])
                break
    return values


def _are_in_rows(values: list[Number], numbers: list[Number]) -> bool:
    """Whether each value has more numbers on its line, as where a table draws bars in one of its columns."""
    level = 0
    for value in values:
        if len([other for other in numbers if abs(other.bottom - value.bottom) < 0.05 * value.size]) > 1:
            level += 1
    return level == len(values)


def _size_of_names(bars: list[Rectangle], runs: list[Run]) -> float:
    """That of the short texts under the bars. 0 unless there are several, and the bars hold no words."""
    box = enclosing(bars)
    sizes: list[float] = []
    for run in runs:
        text = box_of(run)
        if box.left < text.centre_x() < box.right and 0 < text.top - box.bottom < _VALUE_EMS * run.size:
            sizes.append(run.size)
        elif len(run.words) > 2 and box.holds_centre_of(text):
            return 0.0
    return median(sizes) if len(sizes) >= _FEWEST else 0.0
