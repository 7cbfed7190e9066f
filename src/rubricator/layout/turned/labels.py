"""Labels: turned words that follow one another along one line."""

from math import cos, radians, sin
from typing import NamedTuple

from rubricator.geometry import Rectangle, enclosing
from rubricator.read.page import ASCENT, DESCENT, RUN_GAP
from rubricator.read.words import Bearing, PageWords, Word

SAME_ANGLE = 3.0  # degrees


class Label(NamedTuple):
    words: list[Word]
    box: Rectangle
    angle: float
    size: float
    across: float  # grows from one line of a turned paragraph to the next
    foot_x: float  # the middle of its lower end

    def is_steep(self) -> bool:
        return abs(abs(self.angle) - 90) < SAME_ANGLE


def find_labels(content: PageWords) -> list[Label]:
    groups: list[list[Word]] = []
    for word in content.words:
        if word in content.bearings and not word.style.hidden:
            if not groups or not _follows(groups[-1][-1], word, content.bearings):
                groups.append([])
            groups[-1].append(word)
    return [_label_of(words, content.bearings[words[0]]) for words in groups]


def _across(bearing: Bearing) -> float:
    return bearing.x * sin(radians(bearing.angle)) + bearing.y * cos(radians(bearing.angle))


def _follows(before: Word, word: Word, bearings: dict[Word, Bearing]) -> bool:
    first, second, size = bearings[before], bearings[word], max(before.size, word.size)
    gap = max(word.left - before.right, before.left - word.right, word.top - before.bottom, before.top - word.bottom)
    is_in_line = abs(first.angle - second.angle) < SAME_ANGLE and abs(_across(first) - _across(second)) < 0.55 * size
    return is_in_line and gap < RUN_GAP * size


def _label_of(words: list[Word], start: Bearing) -> Label:
    box, size = enclosing(words), max(word.size for word in words)
    if abs(abs(start.angle) - 90) < SAME_ANGLE:
        foot_x = box.centre_x()
    else:
        inset = (ASCENT + DESCENT) / 2 * size * abs(sin(radians(start.angle)))
        foot_x = box.left + inset if 0 < start.angle < 90 or start.angle < -90 else box.right - inset
    return Label(words, box, start.angle, size, _across(start), foot_x)
