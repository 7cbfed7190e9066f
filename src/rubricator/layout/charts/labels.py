"""The text that belongs to a plot: what stands in it, and the ticks, names, titles and legend around it."""

# Compiled with Cython.

import re
from typing import final

from rubricator.document.bullets import bullet_length
from rubricator.geometry import HeightIndex, Rectangle
from rubricator.layout.charts.numbers import is_numeric
from rubricator.layout.charts.plot import Plot
from rubricator.layout.figures import distance
from rubricator.layout.runs import Run, box_of, is_next_in_row
from rubricator.read.page import CURVE, FILL, FRAME, HORIZONTAL, VERTICAL
from rubricator.read.words import Graphic

# In ems: how far the nearest labels stand from the plot, the next from those, and a legend; then widths.
_NEAR, _NEXT, _LEGEND, _SHORT, _LONG, _KEY = 2.0, 1.6, 7.0, 9.0, 17.0, 4.5
_LARGEST, _TITLE = 1.35, 2.0  # the sizes of a label, and of a title inside the frame, against that of the ticks
_RINGS, _MOST_IN_FRAME, _LONGEST_NOTE = 4, 8, 6
_ROOMIEST, _BACKDROP_SHARE = 2.2, 0.75  # a frame's area, against the chart's and the page's
_OPENS_CAPTION = re.compile(
    r"(?i)(?:(?:fig|figur[ae]|abb|abbildung|chart|graph|exhibit|tab|table|gr[aá]fico)\.? ?[A-Z]?\.?\d"
    r"|(?:sources?|notes?|quelle|fuente|fonte) ?[:.]|\(?[a-h]\) \w|[図表图] ?\d|出[典所])"
).match


def running_text(runs: list[Run]) -> set[Run]:
    """Long lines, bulleted items and captions, each with the lines that go on from it."""
    found: set[Run] = set()
    first = 0
    for k in range(1, len(runs) + 1):
        if k == len(runs) or not _goes_on(runs[k - 1], runs[k]):
            stack: list[Run] = runs[first:k]
            if any([_is_text(run, len(stack)) for run in stack]):
                found.update(stack)
            first = k
    return found


def _goes_on(before: Run, run: Run) -> bool:
    if is_next_in_row(before, run):
        return len(before.words) == 1 and _is_bulleted(before) and run.left - before.right < 3 * run.size
    is_under = 0 < run.baseline - before.baseline < 1.55 * run.size and abs(run.size - before.size) < 0.3
    return is_under and abs(run.left - before.left) < 2.5 * run.size and not run.apart


def _is_bulleted(run: Run) -> bool:
    """A dash by itself is an axis's zero."""
    return bullet_length(run.words[0].text + " ") > 0 and (len(run.words) > 1 or run.words[0].text not in "-–—")


def _is_text(run: Run, stacked: int) -> bool:
    if run.apart:
        return False
    if run.width() > (_LONG if stacked > 1 else 1.5 * _LONG) * run.size:
        return not is_numeric(run.words[0].text) or not is_numeric(run.words[len(run.words) // 2].text)
    return _is_bulleted(run) or _is_caption(run)


def _is_caption(run: Run) -> bool:
    return bool(_OPENS_CAPTION("".join([" " * word.spaced + word.text for word in run.words[:4]]).lstrip()))


def _is_drawn_with(run: Run, labels: list[Run]) -> bool:
    return any([abs(label.drawn - run.drawn) <= 2 for label in labels])


@final
class Labeller:
    """Hands out a page's runs to its plots."""

    _runs: list[Run]
    _boxes: list[Rectangle]
    _graphics: list[Graphic]
    _heights: HeightIndex
    _text: set[Run]
    _taken: set[Run]

    def __init__(self, runs: list[Run], graphics: list[Graphic], text: set[Run], page_area: float) -> None:
        graphics = [graphic for graphic in graphics if graphic.area() < _BACKDROP_SHARE * page_area]
        self._runs, self._graphics, self._text, self._taken = runs, graphics, text, set()
        self._boxes = [box_of(run) for run in runs]
        self._heights = HeightIndex([graphic.centre_y() for graphic in graphics])

    def take_inside(self, plot: Plot) -> list[Run]:
        """A few long lines well inside a plot are a note on its data."""
        inside = self._free_in(plot)
        notes = [k for k in inside if self._runs[k] in self._text]
        if len(notes) > _LONGEST_NOTE or not all([self._is_note(k, plot) for k in notes]):
            inside = [k for k in inside if self._runs[k] not in self._text]
        return self._take(inside, plot)

    def _is_note(self, place: int, plot: Plot) -> bool:
        box = self._boxes[place]
        return plot.left < box.left and box.right < plot.right + plot.size and not _is_caption(self._runs[place])

    def take_around(self, plot: Plot, inside: list[Run]) -> list[Run]:
        """All its labels. The plot grows to the whole chart."""
        labels: list[Run] = list(inside)
        for ring in range(_RINGS):
            found = [k for k in range(len(self._runs)) if self._is_label(k, plot, ring, labels)]
            if ring and not found:
                break
            labels += self._take(found, plot)
        frame = self._frame_of(plot)
        if frame is not None:
            plot.grow_to(frame)
        return labels + self._take([k for k in self._free_in(plot) if self._runs[k] not in self._text], plot)

    def _free_in(self, area: Rectangle) -> list[int]:
        inside = [k for k in range(len(self._runs)) if area.holds_centre_of(self._boxes[k])]
        return [k for k in inside if self._runs[k] not in self._taken]

    def _take(self, places: list[int], plot: Plot) -> list[Run]:
        for k in places:
            self._taken.add(self._runs[k])
            plot.grow_to(self._boxes[k])
            key = self._key_of(k)
            if key is not None:
                plot.grow_to(key)
        return [self._runs[k] for k in places]

    def _is_label(self, place: int, plot: Plot, ring: int, labels: list[Run]) -> bool:
        run, box = self._runs[place], self._boxes[place]
        gap = distance(box, plot) / max(plot.size, run.size)
        if gap > _LEGEND or run.size > _LARGEST * plot.size + 2 or run in self._taken or run in self._text:
            return False
        is_beside = plot.top - plot.size < box.centre_y() < plot.bottom + plot.size
        is_in_line = plot.left - 2 * plot.size < box.centre_x() < plot.right + 2 * plot.size
        if not (is_beside or is_in_line) or self._is_fenced_off(box, plot):
            return False
        if self._key_of(place) is not None:
            return is_beside or gap < _LEGEND / 2
        if run.apart:
            return gap < 1.5 * _NEAR
        if gap > (_NEXT if ring else _NEAR) or self._is_in_outer_row(place, plot):
            return False
        is_under = box.top > plot.centre_y()
        is_title = (
            is_under and abs(box.centre_x() - plot.centre_x()) < 0.12 * plot.width() and self._is_alone(place, plot)
        )
        if ring or is_title:
            return (is_title and _is_drawn_with(run, labels)) or self._wraps(run, labels)
        if plot.top < box.centre_y() < plot.bottom or is_numeric(run.words[0].text) or not self._is_alone(place, plot):
            return True
        # A lone line above or below may be a heading, unless it looks like the unit of an axis.
        return run.width() < _SHORT * run.size and run.size < plot.size + 0.5 and not run.words[0].style.bold

    def _is_fenced_off(self, box: Rectangle, plot: Plot) -> bool:
        """Whether running text, or a rule that is longer than the plot, lies between the two."""
        grown = plot.outline()
        grown.grow_to(box)
        for k in range(len(self._runs)):
            text = self._boxes[k]
            if distance(text, grown) < -2 < distance(text, plot) and self._runs[k] in self._text:
                return True
        for k in self._heights.between(min(box.bottom, plot.bottom + 2), max(box.top, plot.top - 2)):
            rule = self._graphics[k]
            if rule.kind == HORIZONTAL and rule.left < plot.left + 2 and rule.right > plot.right - 2:
                return not plot.top - 2 < rule.top < plot.bottom + 2
        return False

    def _key_of(self, place: int) -> Rectangle | None:
        """The patch or stroke before an entry of a legend."""
        box, size = self._boxes[place], self._runs[place].size
        for k in self._heights.between(box.top + 0.15 * size, box.bottom - 0.15 * size):
            key = self._graphics[k]
            is_small = key.height() < 1.6 * size and 0.3 * size < key.width() < _KEY * size
            if is_small and -0.1 * size < box.left - key.right < 1.3 * size and key.kind != VERTICAL:
                return key
        return None

    def _is_in_outer_row(self, place: int, plot: Plot) -> bool:
        """Whether it stands beside the plot with more cells beyond it, or is a row's label and not a bar's."""
        run = self._runs[place]
        if plot.left < self._boxes[place].centre_x() < plot.right:
            return False
        for k in range(max(place - 1, 0), min(place + 2, len(self._runs))):
            other = self._runs[k]
            is_beyond = other.right < run.left if run.left < plot.left else other.left > run.right
            if is_beyond and abs(other.baseline - run.baseline) < 0.1 * run.size and other not in self._taken:
                return True
        return False

    def _is_alone(self, place: int, plot: Plot) -> bool:
        run = self._runs[place]
        for k in range(max(place - 1, 0), min(place + 2, len(self._runs))):
            other = self._runs[k]
            if k != place and abs(other.baseline - run.baseline) < run.size / 2 and plot.left < other.left < plot.right:
                return False
        return True

    def _wraps(self, run: Run, labels: list[Run]) -> bool:
        """Whether it is another line of a label, and so drawn next to that."""
        for label in labels:
            is_stacked = abs(label.baseline - run.baseline) < 1.5 * run.size and label.left < run.right
            if abs(label.drawn - run.drawn) == 1 and is_stacked and run.left < label.right:
                return True
        return False

    def _frame_of(self, plot: Plot) -> Rectangle | None:
        """The tightest box that is drawn round the chart, if it holds little else."""
        frame: Rectangle | None = None
        for one in self._graphics:
            is_around = one.left < plot.left + 2 and one.right > plot.right - 2
            is_around = is_around and one.top < plot.top + 2 and one.bottom > plot.bottom - 2
            is_box = one.kind in (FRAME, FILL, CURVE) and one.area() < _ROOMIEST * plot.area()
            if is_around and is_box and (frame is None or one.area() < frame.area()):
                frame = one
        if frame is None:
            return None
        others = self._free_in(frame)
        is_foreign = [self._runs[k] in self._text or self._runs[k].size > _TITLE * plot.size for k in others]
        return None if len(others) > _MOST_IN_FRAME or any(is_foreign) else frame
