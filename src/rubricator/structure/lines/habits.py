"""How the lines of one style behave throughout the document."""

# Compiled with Cython.

from dataclasses import dataclass
from typing import final

from rubricator.layout.line import TextLine
from rubricator.networks.features import FeatureRows, log_count
from rubricator.structure.lines.content import Content

_NAMES = "short in_row before_prose first_of_wording count".split()


@final
@dataclass(slots=True, eq=False)
class _Counts:
    lines: int = 0
    short: int = 0
    in_row: int = 0
    before_prose: int = 0
    first_of_wording: int = 0


@final
class Habits:
    """`groups` gives each content line's group, numbered as they come. Feature names start with the `prefix`."""

    groups: list[int]
    _counts: list[_Counts]
    _names: list[str]

    def __init__(self, content: Content, groups: list[int], prefix: str) -> None:
        self.groups, self._counts, self._names = groups, [], [prefix + name for name in _NAMES]
        for line in content.lines:
            if groups[line.position] == len(self._counts):
                self._counts.append(_Counts())
            counts, after = self._counts[groups[line.position]], content.near(line, 1)
            counts.lines += 1
            counts.short += line.slack > 4
            counts.in_row += line.runs_in_row > 1
            counts.before_prose += after.face.font == content.style.body_font and after.phrase.count > 7
            counts.first_of_wording += line.first_of_wording

    def add_features(self, row: FeatureRows, line: TextLine) -> None:
        counts, names = self._counts[self.groups[line.position]], self._names
        row.add(names[0], counts.short / counts.lines)
        row.add(names[1], counts.in_row / counts.lines)
        row.add(names[2], counts.before_prose / counts.lines)
        row.add(names[3], counts.first_of_wording / counts.lines)
        row.add(names[4], log_count(counts.lines, 30))
