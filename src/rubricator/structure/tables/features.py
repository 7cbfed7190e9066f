"""What the region network sees of a line: the line network's verdict, its runs, and how those near it line up."""

# Compiled with Cython.

from dataclasses import dataclass
from typing import final

import numpy as np

from rubricator.c_types import Hash
from rubricator.geometry import Rectangle, count_below
from rubricator.layout.line import PageLines, Rule, TextLine
from rubricator.layout.tables.grid import Extent
from rubricator.lettering import COLON, DIGIT, LOWER, MONEY, OPEN, STOP
from rubricator.networks.features import FeatureRows, log_count, soft
from rubricator.networks.network import Inputs
from rubricator.read.page import RUN_GAP
from rubricator.structure.captions import label_kind
from rubricator.structure.lines.content import Content
from rubricator.structure.lines.verdicts import CLASSES, TABLE, Verdicts

_ALIGNED = 1.5
_REACH_EMS, _MOST_NEIGHBOURS, _MOST_RULES = 8.0, 14, 12
_ROLES = "table paragraph list_item heading caption figure formula contents_entry footnote form signature".split()
_CHANCES: list[str] = [f"chance_{role}" for role in _ROLES]
_CLASSES: list[int] = [CLASSES.index(role) for role in _ROLES]


@final
@dataclass(slots=True, eq=False)
class _Seen:
    line: TextLine
    runs: list[Extent]
    chance: float  # of a table, by the line network
    place: int = 0  # among the page's lines, from the top


def region_inputs(pages: list[list[TextLine]], content: Content, verdicts: Verdicts) -> Inputs:
    """`pages` has the content lines of some pages."""
    row, table = FeatureRows(sum(map(len, pages))), TABLE
    words: list[Hash] = []
    groups: list[int] = []
    stretch = 0
    lines: list[TextLine]
    for lines in pages:
        seen: list[_Seen] = [_Seen(line, _runs(line), verdicts.chance(line.position, table)) for line in lines]
        page = _Page(seen, content.style.pages[lines[0].page_index])
        for k in range(len(seen)):
            line, before = lines[k], lines[max(k - 1, 0)]
            for role in range(len(_CLASSES)):
                row.add(_CHANCES[role], verdicts.chance(line.position, _CLASSES[role]) ** 0.5)
            row.add("chance_start", float(verdicts.starts[line.position]))
            _add_own(row, seen[k], content.style.body_size)
            _add_step(row, line, before, content.usual_pitch)
            page.add_neighbours(row, seen[k], -1, _ABOVE)
            page.add_neighbours(row, seen[k], 1, _BELOW)
            page.add_level_lines(row, seen[k])
            page.add_rules(row, line, before)
            row.end_row()
            stretch += _is_break(line, before)
            words += (line.phrase.first, line.phrase.last)
            groups += (stretch, 64 * line.page_index + min(line.column, 63))
    hashes = np.array(words, np.uint64).reshape(-1, 2)
    return Inputs(row.features(), hashes, np.array(groups, np.int64).reshape(-1, 2))


def _is_break(line: TextLine, before: TextLine) -> bool:
    """The network takes means over the lines of a ruled grid, and over those that no wide blank parts."""
    return line.new_page or line.grid != before.grid or (line.grid == 0 and (line.new_column or line.pitch > 2.1))


def _runs(line: TextLine) -> list[Extent]:
    runs: list[Extent] = []
    for word in line.words:
        if runs and word.left - runs[-1].right <= RUN_GAP * line.size:
            runs[-1].right = max(runs[-1].right, word.right)
        else:
            runs.append(Extent(word.left, word.right))
    return runs


def _add_own(row: FeatureRows, seen: _Seen, body_size: float) -> None:
    line, runs, letters = seen.line, seen.runs, seen.line.letters
    length, measure = len(line.text), max(line.measure_right - line.measure_left, 1.0)
    row.add("runs", log_count(len(runs), 12))
    row.add("runs_in_row", log_count(line.runs_in_row, 12))
    row.add("gaps", log_count(line.gaps + 1, 9))
    row.add("widest_gap", soft(line.widest_gap))
    row.add("first_run", soft((runs[0].right - runs[0].left) / line.size))
    row.add("last_run", soft((runs[-1].right - runs[-1].left) / line.size))
    row.add("inked", sum([run.right - run.left for run in runs]) / measure)
    row.add("left", (line.left - line.measure_left) / measure)
    row.add("right", (line.measure_right - line.right) / measure)
    row.add("measure", measure / line.page_width)
    row.add("height", line.baseline / line.page_height)
    row.add("centred", line.centred)
    row.add("length", log_count(length, 120))
    row.add("digits", letters.digits / length)
    row.add("capitals", letters.upper / length)
    row.add("money", log_count(letters.signs(MONEY) + 1, 5))
    row.add("has_leader", letters.signs(STOP) > 6)
    row.add("opens_small", letters.first == LOWER)
    row.add("opens_digit", letters.first == DIGIT)
    row.add("opens_bracket", letters.first == OPEN)
    row.add("ends_digit", letters.last == DIGIT)
    row.add("ends_stop", letters.last == STOP)
    row.add("ends_colon", letters.last == COLON)
    row.add("has_colon", letters.signs(COLON) > 0)
    row.add("is_only_signs", letters.lower + letters.upper + letters.digits == 0)
    row.add("has_marker", line.marker is not None)
    row.add("like_contents_entry", line.like_contents_entry)
    kind = label_kind(line.text) if line.phrase.count > 0 and line.letters.digits > 0 else None
    row.add("labels_table", kind == "table")
    row.add("labels_figure", kind == "figure")
    row.add("size", soft(4 * (line.size / body_size - 1)))
    row.add("bold", line.bold)
    row.add("italic", line.italic)
    row.add("math_font", line.math_font)
    row.add("fixed_pitch", line.fixed_pitch)
    row.add("askew", line.askew)
    row.add("in_grid", line.grid > 0)
    row.add("uprights", log_count(line.uprights + 1, 12))
    row.add("dividers", log_count(line.dividers + 1, 12))
    row.add("backing", 2 * line.backing)
    row.add("curves", log_count(line.curves + 1, 30))
    row.add("in_picture", line.to_picture <= 0)
    row.add("to_picture", soft(max(line.to_picture, 0.0) / 10))


def _add_step(row: FeatureRows, line: TextLine, before: TextLine, usual_pitch: float) -> None:
    """From the line before it in reading order."""
    row.add("new_page", line.new_page)
    row.add("new_column", line.new_column)
    row.add("step_down", soft((line.baseline - before.baseline) / line.size))
    row.add("step_right", soft((line.left - before.left) / line.size))
    row.add("pitch", soft(3 * (line.pitch - usual_pitch)) if line.pitch > 0 else 0.0)
    row.add("same_grid", line.grid > 0 and line.grid == before.grid)
    row.add("same_look", line.look == before.look)
    row.add("size_step", soft(8 * (line.size / before.size - 1)))


def _count_aligned(runs: list[Extent], others: list[Extent]) -> int:
    """Of the runs, those that share an edge or the centre with another. Two first runs say little, and do not count."""
    count, other = 0, 0
    for k in range(len(runs)):
        run = runs[k]
        while other + 1 < len(others) and others[other].right < run.left:
            other += 1
        left, right = run.left - others[other].left, run.right - others[other].right
        count += (k > 0 or other > 0) and min(abs(left), abs(right), abs(left + right) / 2) < _ALIGNED
    return count


def is_next_row(line: TextLine, before: TextLine) -> bool:
    """Whether it has three or more runs, close under those of the line before and in the same size."""
    if line.gaps < 2 or not 0 < line.baseline - before.baseline < 3 * line.size or line.size != before.size:
        return False
    runs = _runs(line)
    return _count_aligned(runs, _runs(before)) >= max(len(runs) - 1, 2)


def _count_bridged(runs: list[Extent], others: list[Extent]) -> int:
    """Of the gaps between the runs, those that one of the others lies right across."""
    count, other = 0, 0
    for k in range(1, len(runs)):
        while other + 1 < len(others) and others[other].right < runs[k].left:
            other += 1
        count += others[other].left < runs[k - 1].right and others[other].right > runs[k].left
    return count


_OF_NEIGHBOURS = (
    "aligned_lines aligned_runs next_blank next_chance next_runs next_aligned next_bridges_us we_bridge_next "
    "next_left next_right divided_found divided_blank divided_between divided_chance divided_aligned we_bridge_divided "
    "divided_left divided_right within_stub over_values divided_size"
).split()
_ABOVE: list[str] = [f"above_{name}" for name in _OF_NEIGHBOURS]
_BELOW: list[str] = [f"below_{name}" for name in _OF_NEIGHBOURS]
_OF_A_RULE = "distance start end length".split()
_RULE_ABOVE: list[str] = [f"rule_above_{name}" for name in _OF_A_RULE]
_RULE_BELOW: list[str] = [f"rule_below_{name}" for name in _OF_A_RULE]


@final
class _Page:
    _downwards: list[_Seen]
    _rules: list[Rule]
    _rule_heights: list[float]

    def __init__(self, seen: list[_Seen], page: PageLines) -> None:
        self._downwards = sorted(seen, key=_baseline)
        for k in range(len(seen)):
            one = self._downwards[k]
            one.place = k
        self._rules, self._rule_heights = page.level_rules, [rule.at for rule in page.level_rules]

    def add_neighbours(self, row: FeatureRows, seen: _Seen, step: int, names: list[str]) -> None:
        """Of the lines above it, or below if `step` is 1: the nearest, and the nearest that has several runs."""
        line, runs = seen.line, seen.runs
        nearest: _Seen | None = None
        divided: _Seen | None = None
        aligned_lines, most_aligned, between = 0, 0, 0
        for k in range(1, _MOST_NEIGHBOURS + 1):
            place = seen.place + step * k
            if not 0 <= place < len(self._downwards):
                break
            other = self._downwards[place]
            distance = abs(other.line.baseline - line.baseline) / line.size
            if distance > _REACH_EMS:
                break
            is_across = other.line.left < line.right and other.line.right > line.left
            if distance < 0.4 or not (is_across or (other.line.column == line.column and len(other.runs) > 1)):
                continue
            aligned = _count_aligned(runs, other.runs)
            aligned_lines, most_aligned = aligned_lines + (aligned > 0), max(most_aligned, aligned)
            if nearest is None:
                nearest = other
            if divided is None and len(other.runs) > 1:
                divided = other
            between += divided is None
        row.add(names[0], log_count(aligned_lines + 1, 6))
        row.add(names[1], log_count(most_aligned + 1, 6))
        _add_nearest(row, seen, seen if nearest is None else nearest, names)
        _add_divided(row, seen, divided, between, names)

    def add_level_lines(self, row: FeatureRows, seen: _Seen) -> None:
        """Those beside it: other cells of its row, or another column of the page."""
        line, count, elsewhere, chance, gap, is_on_baseline = seen.line, 0, 0, 0.0, 40.0, False
        for place in range(max(seen.place - 6, 0), min(seen.place + 7, len(self._downwards))):
            other = self._downwards[place].line
            if other is not line and abs(other.baseline - line.baseline) < 0.7 * line.size:
                count, elsewhere = count + 1, elsewhere + (other.column != line.column)
                chance += self._downwards[place].chance
                gap = min(gap, max(other.left - line.right, line.left - other.right) / line.size)
                is_on_baseline = is_on_baseline or abs(other.baseline - line.baseline) < 0.5
        row.add("level_lines", log_count(count + 1, 6))
        row.add("level_in_other_columns", log_count(elsewhere + 1, 6))
        row.add("level_chance", chance / max(count, 1))
        row.add("level_gap", soft(gap))
        row.add("level_on_baseline", is_on_baseline)

    def add_rules(self, row: FeatureRows, line: TextLine, before: TextLine) -> None:
        place = count_below(self._rule_heights, line.centre_y())
        above, below = self._nearest_rule(line, place - 1, -1), self._nearest_rule(line, place, 1)
        _add_rule(row, line, above, _RULE_ABOVE)
        _add_rule(row, line, below, _RULE_BELOW)
        are_alike = (
            above is not None and below is not None and abs(above.start - below.start) < 3 > abs(above.end - below.end)
        )
        row.add("rules_alike", are_alike)
        row.add("ruled_from_before", above is not None and above.at > before.centre_y())
        row.add("rules_from_before", log_count(place - count_below(self._rule_heights, before.centre_y()) + 1, 8))
        row.add("rules_on_page", log_count(len(self._rules) + 1, 40))

    def _nearest_rule(self, line: Rectangle, first: int, step: int) -> Rule | None:
        for k in range(_MOST_RULES):
            place = first + step * k
            if not 0 <= place < len(self._rules):
                break
            if self._rules[place].start < line.right and self._rules[place].end > line.left:
                return self._rules[place]
        return None


def _baseline(seen: _Seen) -> float:
    return seen.line.baseline


def _blank_between(line: TextLine, other: TextLine) -> float:
    return soft(2 * max(other.top - line.bottom, line.top - other.bottom) / line.size)


def _add_nearest(row: FeatureRows, seen: _Seen, other: _Seen, names: list[str]) -> None:
    """`other` is the line itself if there is none."""
    line, exists = seen.line, other is not seen
    row.add(names[2], _blank_between(line, other.line) if exists else 4.0)
    row.add(names[3], other.chance if exists else 0.0)
    row.add(names[4], log_count(len(other.runs), 12) if exists else 0.0)
    row.add(names[5], _count_aligned(seen.runs, other.runs) / len(seen.runs) if exists else 0.0)
    row.add(names[6], _count_bridged(seen.runs, other.runs) / max(len(seen.runs) - 1, 1))
    row.add(names[7], _count_bridged(other.runs, seen.runs) / max(len(other.runs) - 1, 1))
    row.add(names[8], soft((line.left - other.line.left) / line.size))
    row.add(names[9], soft((line.right - other.line.right) / line.size))


def _add_divided(row: FeatureRows, seen: _Seen, other: _Seen | None, between: int, names: list[str]) -> None:
    if other is None:
        for k in range(10, len(names)):
            row.add(names[k], 0.0)
        return
    line = seen.line
    row.add(names[10], 1.0)
    row.add(names[11], _blank_between(line, other.line))
    row.add(names[12], log_count(between + 1, 6))
    row.add(names[13], other.chance)
    row.add(names[14], _count_aligned(seen.runs, other.runs) / len(seen.runs))
    row.add(names[15], log_count(_count_bridged(other.runs, seen.runs) + 1, 6))
    row.add(names[16], soft((line.left - other.line.left) / line.size))
    row.add(names[17], soft((line.right - other.line.right) / line.size))
    row.add(names[18], line.right < other.runs[1].left)
    row.add(names[19], line.left > other.runs[0].right)
    row.add(names[20], soft(8 * (line.size / other.line.size - 1)))


def _add_rule(row: FeatureRows, line: TextLine, rule: Rule | None, names: list[str]) -> None:
    row.add(names[0], 4.5 if rule is None else soft(abs(rule.at - line.centre_y()) / line.size))
    row.add(names[1], 0.0 if rule is None else soft((line.left - rule.start) / line.size))
    row.add(names[2], 0.0 if rule is None else soft((rule.end - line.right) / line.size))
    row.add(names[3], 0.0 if rule is None else (rule.end - rule.start) / line.page_width)
