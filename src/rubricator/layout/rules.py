"""The straight lines on a page, whether drawn as rules, as frames or as the edges of shading, and their grids."""

from typing import NamedTuple

import numpy as np

from rubricator.arrays import Array, box_areas, centres_inside, changes, enclosing_box, pairs_within, slices_of, stacked
from rubricator.read.page import FILL, FRAME, HORIZONTAL, VERTICAL

# Both allow for a scan's jitter.
_SAME_LEVEL, _TOUCHING = 1.6, 3.0
_SHORTEST = 5.0
_WHITE, _PROBE = 0.985, 0.3
_MOST_RULES = 1500  # more than this is a drawing
NO_BOXES = np.zeros((0, 4), np.float32)


class Rules(NamedTuple):
    """Rows of (y, left, right) and of (x, top, bottom), each sorted."""

    across: Array
    down: Array

    def within(self, left: float, top: float, right: float, bottom: float) -> "Rules":
        return Rules(_meeting(self.across, top, bottom, left, right), _meeting(self.down, left, right, top, bottom))


NO_RULES = Rules(np.zeros((0, 3), np.float32), np.zeros((0, 3), np.float32))


def _meeting(rules: Array, low: float, high: float, start: float, end: float) -> Array:
    rules = rules[slice(*rules[:, 0].searchsorted([low, high]))]
    found: Array = rules[(rules[:, 1] < end) & (rules[:, 2] > start)]
    return found


def find_rules(graphics: Array, count: int) -> list[Rules]:
    """Those of each of `count` pages."""
    kind, page = graphics["kind"], graphics["page"]
    framed, shaded = kind == FRAME, (kind == FILL) & (graphics["shade"] < _WHITE)
    shaded &= np.bincount(page, shaded, count)[page] <= _MOST_RULES
    across = _parallel(graphics["box"].T, graphics, kind == HORIZONTAL, framed, shaded, count)
    down = _parallel(graphics["box"].T[[1, 0, 3, 2]], graphics, kind == VERTICAL, framed, shaded, count)
    return [Rules(*both) if max(map(len, both)) <= _MOST_RULES else NO_RULES for both in zip(across, down, strict=True)]


def _parallel(edges: Array, graphics: Array, ruled: Array, framed: Array, shaded: Array, count: int) -> list[Array]:
    """`edges` has a row for each side of the graphics, turned so that the rules that are sought lie level."""
    (start, near, end, far), rules, areas = edges, np.flatnonzero(ruled), np.flatnonzero(framed | shaded)
    if not len(rules) and not len(areas):
        return [NO_RULES.across] * count
    owner = np.concatenate([areas, areas, rules])
    level, page = np.concatenate([near[areas], far[areas], (near[rules] + far[rules]) / 2]), graphics["page"][owner]
    pieces = np.column_stack([level, start[owner], end[owner]])
    if len(fills := np.flatnonzero(shaded)):
        # A word processor shades a cell line by line, so an edge counts only if another shade lies beyond it.
        own = np.flatnonzero(shaded[owner])
        beyond = level[own] + np.where(own < len(areas), -_PROBE, _PROBE)
        probes = np.column_stack([pieces[own, 1], beyond, pieces[own, 2], beyond])
        fill, edge = centres_inside(probes, edges.T[fills], (page[own], graphics["page"][fills]))
        inner = own[edge[np.abs(graphics["shade"][fills[fill]] - graphics["shade"][owner[own[edge]]]) < 0.02]]
        pieces, page = np.delete(pieces, inner, axis=0), np.delete(page, inner)
    pieces, page = _joined(pieces, page)
    return [pieces[own] for own in slices_of(page, count)]


def _joined(pieces: Array, page: Array) -> tuple[Array, Array]:
    """Pieces at one level that touch are one rule."""
    heights = stacked(pieces[:, 0], page)
    order = heights.argsort()
    level = (np.diff(heights[order], prepend=-np.inf) > _SAME_LEVEL).cumsum()
    order = order[np.lexsort((pieces[order, 1], level))]
    (height, start, end), page = pieces.take(order, axis=0).T, page[order]
    apart = level * (2.0 * float(np.abs(pieces).max(initial=0)) + 2 * _TOUCHING)
    reach = np.maximum.accumulate(end + apart)
    firsts = np.flatnonzero(start + apart > np.hstack([-np.inf, reach[:-1]]) + _TOUCHING)
    middles = (np.minimum.reduceat(height, firsts) + np.maximum.reduceat(height, firsts)) / 2
    rules, page = np.column_stack([middles, start[firsts], np.maximum.reduceat(end, firsts)]), page[firsts]
    order = np.lexsort((middles, page))
    order = order[(rules[:, 2] - rules[:, 1] > _SHORTEST)[order]]
    return rules[order], page[order]


def find_grids(rules: Rules) -> Array:
    """The boxes of the sets of rules that meet one another and part some area both ways."""
    across, down = rules
    if min(len(across), len(down)) < 1 or len(across) + len(down) < 4:
        return NO_BOXES
    upright, level = pairs_within(down[:, 1] - _TOUCHING, down[:, 2] + _TOUCHING, across[:, 0])
    meets = (across[level, 1] - _TOUCHING < down[upright, 0]) & (down[upright, 0] < across[level, 2] + _TOUCHING)
    group = _connected(level[meets], upright[meets] + len(across), len(across) + len(down))
    boxes = np.concatenate([across[:, [1, 0, 2, 0]], down[:, [0, 1, 0, 2]]])
    order = group.argsort(kind="stable")
    grids = []
    for members in np.split(order, np.flatnonzero(changes(group[order]))[1:]):
        if len(members) >= 4:
            own = boxes[members]
            low, high = enclosing_box(own).reshape(2, 2)
            inner = (own[:, :2] == own[:, 2:]) & (own[:, :2] > low + _SHORTEST) & (own[:, :2] < high - _SHORTEST)
            if inner.any(axis=0).all():
                grids.append((*low, *high))
    return np.array(grids, np.float32).reshape(-1, 4)


def grid_of(boxes: Array, grids: Array) -> Array:
    """For each line's box, the number from 1 of the grid that it runs through, or 0. The outermost counts."""
    middles, found = (boxes[:, 1] + boxes[:, 3]) / 2, np.zeros(len(boxes), int)
    for number in box_areas(grids).argsort().tolist():
        left, top, right, bottom = grids[number]
        found[(top < middles) & (middles < bottom) & (boxes[:, 0] < right) & (boxes[:, 2] > left)] = number + 1
    return found


def _connected(first: Array, second: Array, count: int) -> Array:
    """For each of `count` items, the lowest that it is linked with, directly or not."""
    group = np.arange(count)
    while (group[first] != group[second]).any():
        lowest = np.minimum(group[first], group[second])
        np.minimum.at(group, first, lowest)
        np.minimum.at(group, second, lowest)
        group = group[group]
    return group
