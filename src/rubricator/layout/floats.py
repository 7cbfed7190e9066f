"""Ruled tables with other text beside them, which must not share its lines."""

# Compiled with Cython.

from rubricator.geometry import HeightIndex, Rectangle, median, nearest
from rubricator.layout.runs import Column, Run, parts_of

_FEWEST_CELLS = 4
_LONGEST_LABEL_EMS = 14.0


def around_grids(column: Column, grids: list[Rectangle]) -> list[Column]:
    """The column, in parts: what is above a grid, to its left, in it, to its right and below it."""
    runs = column.runs
    heights = HeightIndex([run.baseline for run in runs])
    for grid in grids:
        level: list[Run] = [runs[k] for k in sorted(heights.between(grid.top, grid.bottom))]
        inside = [run for run in level if _holds(grid, run)]
        beside: list[Run] = [run for run in level if run.baseline > grid.top and not _holds(grid, run)]
        if len(inside) < _FEWEST_CELLS or not beside or _are_its_labels(beside, inside, grids):
            continue
        above = [run for run in runs if run.baseline <= grid.top]
        left = [run for run in beside if (run.left + run.right) / 2 <= grid.left]
        right = [run for run in beside if (run.left + run.right) / 2 > grid.left]
        below = [run for run in runs if run.baseline >= grid.bottom]
        parts = parts_of(column, above, [left, inside, right], below)
        others = [other for other in grids if other is not grid]
        return [region for part in parts for region in around_grids(part, others)]
    return [column]


def _holds(grid: Rectangle, run: Run) -> bool:
    return grid.top < run.baseline < grid.bottom and grid.left < (run.left + run.right) / 2 < grid.right


def _are_its_labels(beside: list[Run], inside: list[Run], grids: list[Rectangle]) -> bool:
    """Some tables rule only their values, and leave the labels of the rows outside."""
    for run in beside:
        for grid in grids:
            if _holds(grid, run):
                return False
    levels = {nearest(run.baseline) + offset for run in inside for offset in range(-2, 3)}
    aligned = len([run for run in beside if nearest(run.baseline) in levels])
    return aligned > 0.7 * len(beside) and median([run.width() / run.size for run in beside]) < _LONGEST_LABEL_EMS
