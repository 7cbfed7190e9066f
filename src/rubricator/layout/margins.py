"""The line numbers in a pleading's or a bill's margin, which would otherwise join the lines beside them."""

from itertools import pairwise

from rubricator.geometry import median
from rubricator.layout.runs import BY_BASELINE, Run

_FEWEST = 12
_MARGIN_SHARE, _HEIGHT_SHARE = 0.16, 0.55


def find_line_numbers(runs: list[Run], width: float, height: float) -> list[Run]:
    """The runs that count 1, 2, 3... down most of the page's left margin at a steady pace."""
    margin = _MARGIN_SHARE * width
    numbers = [run for run in runs if run.right < margin and run.words[0].text.isdecimal()]
    numbers = sorted([run for run in numbers if run.width() < 2.2 * run.size], key=BY_BASELINE)
    if len(numbers) < _FEWEST or numbers[-1].baseline - numbers[0].baseline < _HEIGHT_SHARE * height:
        return []
    counts_up = all(int(lower.words[0].text) == int(upper.words[0].text) + 1 for upper, lower in pairwise(numbers))
    steps = [lower.baseline - upper.baseline for upper, lower in pairwise(numbers)]
    usual = median(steps)
    is_steady = sum(abs(step - usual) < 0.15 * usual for step in steps) > 0.6 * len(steps)
    return numbers if counts_up and is_steady and usual < 3.2 * numbers[0].size else []
