"""What speaks for each line's being in a table, before any cell is read."""

# Compiled with Cython.

from typing import NamedTuple, final

from rubricator.geometry import count_below
from rubricator.layout.line import PageLines, Rule, TextLine
from rubricator.structure.captions import label_kind

LIKELY, _CONCEIVABLE = 0.3, 0.1
_IN_PICTURE = 0.4
_FEWEST_ALIGNED = 3
_CAPTION_REACH_EMS = 5.0
_SAME_END = 4.0
_DIVIDED_SHARE = 0.4


class TableChances(NamedTuple):
    """What the line network finds for each content line."""

    table: list[float]
    rival: list[float]  # something else with rules or columns, such as a chart
    caption: list[float]
    proposed: list[bool]  # no role is likelier than a table


@final
class Evidence:
    """Each list has an item for each of the document's content lines."""

    is_seed: list[bool]  # a table may grow from it, as from any ruled grid
    _is_captioned: list[bool]  # a caption such as "Table 2", and the rules next to it, mark it out
    _table: list[float]
    _rival: list[float]

    def __init__(self, lines: list[TextLine], pages: list[PageLines], chances: TableChances) -> None:
        self._table, self._rival, self.is_seed = chances.table, chances.rival, chances.proposed.copy()
        self._is_captioned = [False] * len(lines)
        captions: list[float] = chances.caption
        aligned = 0
        for k in range(len(lines)):
            line = lines[k]
            aligned = aligned + 1 if self._is_like_a_row(line) else 0
            if aligned >= _FEWEST_ALIGNED:
                for earlier in range(_FEWEST_ALIGNED):
                    self.is_seed[k - earlier] = True
            if captions[k] > _CONCEIVABLE and pages[line.page_index].level_rules and label_kind(line.text) == "table":
                self._follow_caption(line, page_of(line, lines), pages[line.page_index].level_rules)

    def table_chance(self, lines: list[TextLine]) -> float:
        return sum([self._table[line.position] for line in lines]) / len(lines)

    def rival_chance(self, lines: list[TextLine]) -> float:
        return sum([self._rival_of(line) for line in lines]) / len(lines)

    def is_captioned(self, lines: list[TextLine]) -> bool:
        return 2 * len([line for line in lines if self._is_captioned[line.position]]) > len(lines)

    def _rival_of(self, line: TextLine) -> float:
        return self._rival[line.position] + (_IN_PICTURE if line.to_picture <= 0 else 0.0)

    def _is_like_a_row(self, line: TextLine) -> bool:
        if line.gaps == 0 or self._rival_of(line) >= 0.5:
            return False
        chance = self._table[line.position]
        return chance > LIKELY or (
            line.gaps > 1 and (chance > _CONCEIVABLE or 4 * line.letters.digits > len(line.text))
        )

    def _follow_caption(self, caption: TextLine, lines: list[TextLine], level_rules: list[Rule]) -> None:
        rules: list[Rule] = [rule for rule in level_rules if rule.start < caption.right and rule.end > caption.left]
        below = [rule for rule in rules if rule.at > caption.centre_y()]
        above = [rule for rule in rules if rule.at < caption.centre_y()][::-1]
        found: list[TextLine] = _between_rules(caption, lines, below, 1) + _between_rules(caption, lines, above, -1)
        for line in found:
            self._is_captioned[line.position] = self.is_seed[line.position] = True


def page_of(line: TextLine, lines: list[TextLine]) -> list[TextLine]:
    """Those of the document's content lines that share a page with this one."""
    start, stop = line.position, line.position + 1
    while start > 0 and lines[start - 1].page_index == line.page_index:
        start -= 1
    while stop < len(lines) and lines[stop].page_index == line.page_index:
        stop += 1
    return lines[start:stop]


def _between_rules(caption: TextLine, lines: list[TextLine], rules: list[Rule], direction: int) -> list[TextLine]:
    """The lines from the nearest rule on to each that is as long, for as long as those between are divided.

    The rules lead away from the caption: downwards if `direction` is 1, and upwards if it is -1.
    """
    if not rules or abs(rules[0].at - caption.centre_y()) > _CAPTION_REACH_EMS * caption.size:
        return []
    left, right = rules[0].start, rules[0].end
    heights = [direction * rule.at for rule in rules if max(abs(rule.start - left), abs(rule.end - right)) < _SAME_END]
    bands: list[list[TextLine]] = [[] for _ in range(len(heights) + 1)]
    for line in lines:
        if line.left > left - _SAME_END and line.right < right + _SAME_END:
            bands[count_below(heights, direction * line.baseline)].append(line)
    found: list[TextLine] = []
    for band in bands[1:-1]:
        if _ends_table(band):
            break
        found += band
    return found


def _ends_table(band: list[TextLine]) -> bool:
    """Whether the lines between two rules are running text, or hold the next caption."""
    divided = [line for line in band if line.runs_in_row > 1]
    if len(band) > 2 and len(divided) / len(band) < _DIVIDED_SHARE:
        return True
    return len([line for line in band if label_kind(line.text)]) > 0
