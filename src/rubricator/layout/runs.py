"""Runs: stretches of words with no wide gap in them. They are what the layout puts in order."""

# Compiled with Cython.

from dataclasses import dataclass
from operator import attrgetter
from typing import final

from rubricator.geometry import Rectangle
from rubricator.read.page import RUN_GAP
from rubricator.read.words import Word

_OFF_LEVEL = 0.55  # ems between two baselines
_OFF_CENTRE = 0.6  # ems between the centres of two words in one stack
_PROSE_EMS = 7.5
_LEVEL, _TOUCHING = 0.02, 0.05  # ems between two pieces of one word

BY_BASELINE, AS_DRAWN = attrgetter("baseline"), attrgetter("drawn")
BY_LEFT = attrgetter("left")


@final
@dataclass(slots=True, eq=False)
class Run:
    words: list[Word]
    drawn: int  # its place in the order in which the file draws the page's runs
    left: float
    right: float
    baseline: float
    size: float
    apart: bool  # outside the flow of the text: askew, a line number, or a bracket down a caption
    # Set when its column is put into lines.
    row: int = 0
    runs_in_row: int = 1
    cell: int = 0

    def width(self) -> float:
        return self.right - self.left


@final
@dataclass(slots=True, eq=False)
class Column:
    """Runs that are read from top to bottom, listed as drawn, and the edges of the column that they stand in."""

    runs: list[Run]
    left: float
    right: float


def column_of(runs: list[Run]) -> Column:
    """A column that is just as wide as its runs."""
    column = Column(runs, runs[0].left, runs[0].right)
    for run in runs:
        column.left, column.right = min(column.left, run.left), max(column.right, run.right)
    return column


def parts_of(column: Column, above: list[Run], sides: list[list[Run]], below: list[Run]) -> list[Column]:
    """The parts that hold any runs, in reading order. Those above and below the sides keep the column's edges."""
    parts = [Column(above, column.left, column.right)] if above else []
    parts += [column_of(side) for side in sides if side]
    parts += [Column(below, column.left, column.right)] if below else []
    return parts


def find_runs(words: list[Word]) -> list[Run]:
    runs: list[Run] = []
    first = 0
    for k in range(1, len(words) + 1):
        if k == len(words) or _starts_run(words[k - 1], words[k]):
            runs.append(_run_of(words[first:k], len(runs)))
            first = k
    return _with_pieces_joined(runs)


def _with_pieces_joined(runs: list[Run]) -> list[Run]:
    """A file may draw the rest of a word long before or after its start. The whole takes the place of the start."""
    downward: list[Run] = sorted(runs, key=BY_BASELINE)
    first, joined = 0, 0
    for k in range(1, len(downward) + 1):
        if k == len(downward) or downward[k].baseline - downward[k - 1].baseline > _LEVEL * downward[k].size:
            if k - first > 1:
                joined += _join_pieces(downward[first:k])
            first = k
    return [run for run in runs if run.words] if joined else runs


def _join_pieces(level: list[Run]) -> int:
    """A run that touches the one on its left gives that its words. Returns how many did."""
    level.sort(key=BY_LEFT)
    start, joined = level[0], 0
    for k in range(1, len(level)):
        run = level[k]
        if _touches(start.words[-1], run.words[0]):
            run.words[0].spaced = False
            start.words, start.right, run.words = start.words + run.words, run.right, []
            main = longest_word(start.words)
            start.baseline, start.size, joined = main.baseline, main.size, joined + 1
        else:
            start = run
    return joined


def _touches(before: Word, word: Word) -> bool:
    if abs(word.left - before.right) > _TOUCHING * word.size or word.size != before.size:
        return False
    if word.askew or before.askew or word.backward or before.backward:
        return False
    # The pieces of a formula touch too, and a leader touches its words.
    is_leader = before.text.endswith("..") or word.text.startswith("..")
    return (before.text[-1].isalnum() or word.text[0].isalnum()) and not is_leader


def is_next_in_row(before: Run, run: Run) -> bool:
    return before.left < run.left and abs(before.baseline - run.baseline) < 0.3 * run.size


def with_words_apart(runs: list[Run], chosen: set[Word]) -> list[Run]:
    """The runs, but with each of the chosen words cut out as a run that is set apart."""
    parted: list[Run] = []
    for run in runs:
        words, first = run.words, 0
        for k in range(len(words)):
            if words[k] in chosen:
                if k > first:
                    parted.append(_run_of(words[first:k], run.drawn))
                alone = _run_of([words[k]], run.drawn)
                alone.apart, first = True, k + 1
                parted.append(alone)
        if first < len(words):
            parted.append(_run_of(words[first:], run.drawn) if first else run)
    return parted


def stacks_of(words: list[Word]) -> list[list[Word]]:
    """Short words in groups that stand one under another, each from the top down."""
    across: list[Word] = sorted(words, key=Rectangle.centre_x)
    stacks: list[list[Word]] = []
    for k in range(len(across)):
        if k == 0 or across[k].centre_x() - across[k - 1].centre_x() > _OFF_CENTRE * across[k].size:
            stacks.append([])
        stacks[-1].append(across[k])
    return [sorted(stack, key=BY_BASELINE) for stack in stacks]


def box_of(run: Run) -> Rectangle:
    box = run.words[0].outline()
    box.grow_to(run.words[-1])
    box.left, box.right = run.left, run.right
    return box


def is_prose(run: Run) -> bool:
    return run.width() > _PROSE_EMS * run.size


def total_width(runs: list[Run]) -> float:
    return sum([run.width() for run in runs], 0.0)


def longest_word(words: list[Word]) -> Word:
    """It gives a run or a line its baseline and size, which a mark or a bullet must not."""
    longest = words[0]
    for word in words:
        if len(word.text) > len(longest.text):
            longest = word
    return longest


def _starts_run(before: Word, word: Word) -> bool:
    size = max(before.size, word.size)
    if word.askew != before.askew:
        return True
    # Right-to-left words follow one another leftwards, so nearness counts on either side.
    if not word.tied and max(word.left - before.right, before.left - word.right) > RUN_GAP * size:
        return True
    if word.askew:
        return max(word.top - before.bottom, before.top - word.bottom) > size
    return abs(word.baseline - before.baseline) > _OFF_LEVEL * size


def _run_of(words: list[Word], drawn: int) -> Run:
    main = longest_word(words)
    left, right = main.left, main.right
    for word in words:
        left, right = min(left, word.left), max(right, word.right)
    return Run(words, drawn, left, right, main.baseline, main.size, main.askew)
