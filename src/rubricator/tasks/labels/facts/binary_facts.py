"""A description as named yes-or-no facts: the words, categories and rough measures of a block and its neighbours."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from rubricator.arrays import Array, expand_ranges
from rubricator.tasks.labels.facts import neighbours as context
from rubricator.tasks.labels.facts.description import Description
from rubricator.tasks.labels.facts.relative_measures import Columns
from rubricator.tasks.labels.facts.text_facts import shape, tokens

LINE = "has a line"
_SIDES = (context.PREVIOUS, context.NEXT, context.ABOVE, context.LEFT, context.FIRST, context.OUTDENTED, context.PARENT)
_NEIGHBOUR_WEIGHT = 0.6
_SHORT, _CAPTION = 8, 5  # tokens
_STEPS = {
    "left": 24,
    "right": 24,
    "x_pos_centre": 24,
    "top": 60,
    "left_inset": 8,
    "right_inset": 12,
    "off_centre": 10,
    "font_size": 0.5,
    "relative_width": 0.2,
    "relative_line_height": 0.15,
    "relative_em_width": 0.12,
    "run_relative_em_width": 0.06,
    "run_relative_step": 0.08,
    "run_left_inset": 6,
    "place_in_document": 0.1,
    "bold_share": 0.5,
    "italic_share": 0.5,
    "capital_share": 0.2,
    "capitalised_share": 0.25,
    "digit_share": 0.15,
    "prose_share": 0.15,
    "mark_share": 0.15,
    "symbol_share": 0.1,
}
_DOUBLING = ("lines", "words", "gap_above", "gap_below", "blocks_before", "blocks_after", "repeats")


class Signs(NamedTuple):
    """For each block: its `marks`, which its neighbours are told too, and its words and pairs of words."""

    marks: list[list[str]]
    phrases: list[list[str]]


class Entries(NamedTuple):
    """A sparse table with a row a block."""

    rows: Array
    columns: Array
    values: Array


def signs_of(description: Description, own: Columns, near: Columns) -> Signs:
    columns = [_named(f"{name} is {{!r}}", values) for name, values in description.categories.items()]
    rough = {name: np.rint(own[name] / step) * step for name, step in _STEPS.items() if name in own}
    rough |= {name: 2 ** np.rint(np.log2(np.maximum(own[name], 0) + 1)) - 1 for name in _DOUBLING if name in own}
    columns += [_named(f"{name} is near {{:g}}", values + 0.0) for name, values in rough.items()]
    marks = [list(row) for row in zip(*columns, strict=True)]
    for row, words, previous in zip(marks, description.words, near[context.PREVIOUS].tolist(), strict=True):
        if words:
            row += [f"starts with {' '.join(words[:3])!r}", f"ends with {words[-1]!r}"]
        if len(words) <= _SHORT:
            row += [f"is short and has {word!r}" for word in dict.fromkeys(words)]
        # A caption such as "Total:" is at times a block of its own, and at times the start of its value's block.
        caption = description.words[previous] if previous >= 0 and len(description.words[previous]) <= _CAPTION else ()
        row += [f"is introduced by {word!r}" for word in dict.fromkeys([*caption, *words[:3]]) if word.isalpha()]
    return Signs(marks, list(map(_phrases, description.words, description.lines)))


def _phrases(words: Sequence[str], lines: Sequence[str]) -> list[str]:
    found = [f"has {phrase!r}" for phrase in (*words, *map(" ".join, pairwise(words)))]
    for line in lines:
        found += [f"{LINE} that starts with {word!r}" for word in tokens(line)[:1]]
        found.append(f"{LINE} shaped {shape(line)!r}")
    return list(dict.fromkeys(found))


def _named(form: str, values: Array) -> list[str]:
    listed = values.tolist()
    return list(map({value: form.format(value) for value in set(listed)}.__getitem__, listed))


@dataclass(frozen=True)
class Vocabulary:
    """The signs that a model knows. Its columns are the phrases, then the marks of the block and of each neighbour."""

    marks: Sequence[str]
    phrases: Sequence[str]

    def __len__(self) -> int:
        return len(self.phrases) + len(self.marks) * (1 + len(_SIDES))

    @cached_property
    def _places(self) -> list[dict[str, int]]:
        return [{sign: place for place, sign in enumerate(known)} for known in (self.marks, self.phrases)]

    def encode(self, signs: Signs, near: Columns) -> Entries:
        (marks, mark_counts), (phrases, phrase_counts) = map(_look_up, signs, self._places)
        blocks = np.arange(len(mark_counts))
        rows = np.repeat(blocks, phrase_counts)
        parts = [(rows, phrases, 2 * phrase_counts[rows] ** -0.25)]
        ends = np.hstack([mark_counts.cumsum(), 0])  # The last is that of a missing neighbour.
        starts = ends - np.hstack([mark_counts, 0])
        for side, other in enumerate([blocks, *(near[name] for name in _SIDES)]):
            rows, places = expand_ranges(starts[other], ends[other])
            columns = marks[places] + len(self.phrases) + side * len(self.marks)
            parts.append((rows, columns, np.full(len(rows), _NEIGHBOUR_WEIGHT if side else 1.0)))
        kinds = (np.int32, np.int32, np.float32)
        return Entries(*(np.concatenate(p, dtype=k) for p, k in zip(zip(*parts, strict=True), kinds, strict=True)))

    def name(self, column: int) -> str:
        if column < len(self.phrases):
            return self.phrases[column]
        side, place = divmod(column - len(self.phrases), len(self.marks))
        return f"{_SIDES[side - 1]}: {self.marks[place]}" if side else self.marks[place]


def _look_up(signs: Sequence[Sequence[str]], places: dict[str, int]) -> tuple[Array, Array]:
    """The places of the known signs, block after block, and how many each block has."""
    known = [[places[sign] for sign in own if sign in places] for own in signs]
    return np.array([place for own in known for place in own], int), np.array(list(map(len, known)))
