"""Which of a page's small squares and rings are there to be ticked, and which are bullets, swatches, combs or icons."""

from collections.abc import Callable
from typing import NamedTuple

from rubricator.geometry import Rectangle
from rubricator.read.pdf.check_boxes.ink import Ink, Inside
from rubricator.read.pdf.check_boxes.text import CheckBox, Surroundings, is_tick, widened

_SMALLEST_EMS, _SMALLEST_LONE_EMS, _LARGEST_EMS = 0.56, 0.7, 2.6
_SAME_SIZE, _SAME_SHADE = 1.15, 14
_COMB_GAP, _IN_LINE = 0.45, 0.3  # of a side
_LONGEST_LEGEND = 8


class Shape(NamedTuple):
    box: CheckBox
    ink: Ink


def possible_box(area: Rectangle, words: Surroundings) -> CheckBox | None:
    """A box stands on a line of text, is about as tall as that, and holds no text but its mark."""
    box = words.box_at(area)
    beside = box.label() or box.before or box.after
    if beside is None or not _SMALLEST_EMS < area.height() / beside.size < _LARGEST_EMS:
        return None
    core = widened(area, -0.3 * area.height())
    is_written_over = (box.before and box.before.right > core.left) or (box.after and box.after.left < core.right)
    return None if is_written_over or len(words.inside(area)) > len(box.inner) else box


def choose_boxes(shapes: list[Shape], is_by_chart: Callable[[Rectangle], bool]) -> list[CheckBox]:
    chosen = []
    for alike in _sets(shapes):
        alike = [shape for shape in alike if _is_placed_as_box(shape, alike)]
        if _are_boxes(alike, is_by_chart):
            chosen += _with_states(alike)
    return chosen


def _sets(shapes: list[Shape]) -> list[list[Shape]]:
    """Those of one form and size."""
    sets: list[list[Shape]] = []
    for shape in sorted(shapes, key=lambda one: (one.ink.is_round, _side(one))):
        last = sets[-1][-1] if sets else None
        if last is None or last.ink.is_round != shape.ink.is_round or _side(shape) > _SAME_SIZE * _side(last):
            sets.append([])
        sets[-1].append(shape)
    return sets


def _side(shape: Shape) -> float:
    return min(shape.box.width(), shape.box.height())


def _is_placed_as_box(shape: Shape, alike: list[Shape]) -> bool:
    """A comb's cells nearly touch. A box with no label of its own is one of a row or a column."""
    box, side = shape.box, _side(shape)
    others = [other.box for other in alike if other is not shape and _are_in_line(other.box, box)]
    if any(_IN_LINE < abs(other.centre_x() - box.centre_x()) / side < 1 + _COMB_GAP for other in others):
        return False
    return bool(others) or box.label() is not None


def _are_in_line(box: Rectangle, other: Rectangle) -> bool:
    return min(abs(box.centre_x() - other.centre_x()), abs(box.centre_y() - other.centre_y())) < _IN_LINE * box.height()


def _are_boxes(alike: list[Shape], is_by_chart: Callable[[Rectangle], bool]) -> bool:
    empty, filled = ([one for one in alike if one.ink.inside == inside] for inside in (Inside.EMPTY, Inside.FILLED))
    if not alike or _shade_count(empty) > 2:
        return False
    if len(alike) == 1 and not _may_stand_alone(alike[0]):
        return False
    if alike[0].ink.is_round and len(alike) <= _LONGEST_LEGEND and not all(one.box.label() for one in alike):
        return False
    if not empty:
        return not alike[0].ink.is_round and all(map(_is_ticked, alike)) and not is_by_chart(alike[0].box)
    if any(_is_ticked(one) and one.box.inner for one in alike):
        return True
    if len(alike) > _LONGEST_LEGEND:
        return 2 * len(empty) > len(filled) and not all(is_by_chart(one.box) for one in alike)
    return _shade_count(filled) < 2 and 2 * sum(is_by_chart(one.box) for one in alike) <= len(alike)


def _may_stand_alone(shape: Shape) -> bool:
    """A radio button has others, and a small square by itself is an ornament."""
    label = shape.box.label()
    return not shape.ink.is_round and label is not None and _side(shape) > _SMALLEST_LONE_EMS * label.size


def _is_ticked(shape: Shape) -> bool:
    return shape.ink.inside == Inside.TICKED or any(map(is_tick, shape.box.inner))


def _shade_count(shapes: list[Shape]) -> int:
    shades = sorted(shape.ink.shade for shape in shapes)
    return sum(k == 0 or shades[k] - shades[k - 1] > _SAME_SHADE for k in range(len(shades)))


def _with_states(alike: list[Shape]) -> list[CheckBox]:
    """A filled shape is a chosen box only in line with an empty one. Elsewhere it is a bullet."""
    empty, boxes = [shape.box for shape in alike if shape.ink.inside == Inside.EMPTY], []
    for shape in alike:
        if shape.ink.inside != Inside.FILLED or any(_are_in_line(shape.box, other) for other in empty):
            shape.box.is_checked = shape.ink.inside != Inside.EMPTY or _is_ticked(shape)
            boxes.append(shape.box)
    return boxes
