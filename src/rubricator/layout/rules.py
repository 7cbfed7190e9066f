"""The straight lines on a page, whether drawn as rules, as frames or as the edges of shading, and their grids."""

# Compiled with Cython.

from operator import attrgetter

from rubricator.geometry import HeightIndex, Rectangle, enclosing
from rubricator.layout.line import Rule
from rubricator.read.page import FILL, FRAME, HORIZONTAL, VERTICAL
from rubricator.read.words import Graphic

# Both allow for a scan's jitter.
_SAME_LEVEL, _TOUCHING = 1.6, 3.0
_SHORTEST = 5.0
_WHITE, _SAME_SHADE, _PROBE = 0.985, 0.02, 0.3
_MOST_RULES = 1500  # more than this is a drawing
_BY_LEVEL, _BY_START = attrgetter("at"), attrgetter("start")


def find_rules(graphics: list[Graphic]) -> tuple[list[Rule], list[Rule]]:
    """The level rules and the upright ones."""
    areas: list[Graphic] = [one for one in graphics if one.kind == FILL and one.shade < _WHITE]
    if len(areas) > _MOST_RULES:
        areas = []
    areas += [one for one in graphics if one.kind == FRAME]
    level = [Rule(one.centre_y(), one.left, one.right) for one in graphics if one.kind == HORIZONTAL]
    upright = [Rule(one.centre_x(), one.top, one.bottom) for one in graphics if one.kind == VERTICAL]
    transposed = [Graphic(one.top, one.left, one.bottom, one.right, one.kind, one.shade) for one in areas]
    level, upright = _joined(level + _level_edges(areas)), _joined(upright + _level_edges(transposed))
    return (level, upright) if max(len(level), len(upright)) <= _MOST_RULES else ([], [])


def _level_edges(areas: list[Graphic]) -> list[Rule]:
    """A word processor shades a cell line by line, so a fill's edge counts only if another shade lies beyond it."""
    fills: list[Graphic] = [area for area in areas if area.kind == FILL]
    edges = [Rule(y, area.left, area.right) for area in areas if area.kind == FRAME for y in (area.top, area.bottom)]
    if fills:
        under = _borders_own_shade(fills, [fill.top - _PROBE for fill in fills])
        over = _borders_own_shade(fills, [fill.bottom + _PROBE for fill in fills])
        edges += [Rule(fill.top, fill.left, fill.right) for fill in fills if fill not in under]
        edges += [Rule(fill.bottom, fill.left, fill.right) for fill in fills if fill not in over]
    return edges


def _borders_own_shade(fills: list[Graphic], probes: list[float]) -> set[Graphic]:
    """The fills whose shade is found again at their height among the `probes`, in line with their centre."""
    heights, found = HeightIndex(probes), set()
    for other in fills:
        for k in heights.between(other.top, other.bottom):
            if other.left <= fills[k].centre_x() <= other.right and abs(other.shade - fills[k].shade) < _SAME_SHADE:
                found.add(fills[k])
    return found


def _joined(pieces: list[Rule]) -> list[Rule]:
    """Pieces at one level that touch are one rule."""
    pieces.sort(key=_BY_LEVEL)
    rules: list[Rule] = []
    first = 0
    for k in range(1, len(pieces) + 1):
        if k == len(pieces) or pieces[k].at - pieces[k - 1].at > _SAME_LEVEL:
            rules += _joined_at_one_level(pieces[first:k])
            first = k
    rules.sort(key=_BY_LEVEL)
    return rules


def _joined_at_one_level(pieces: list[Rule]) -> list[Rule]:
    pieces.sort(key=_BY_START)
    rules, k = [], 0
    while k < len(pieces):
        start, end, low, high = pieces[k].start, pieces[k].end, pieces[k].at, pieces[k].at
        k += 1
        while k < len(pieces) and pieces[k].start <= end + _TOUCHING:
            end, low, high = max(end, pieces[k].end), min(low, pieces[k].at), max(high, pieces[k].at)
            k += 1
        if end - start > _SHORTEST:
            rules.append(Rule((low + high) / 2, start, end))
    return rules


def find_grids(level: list[Rule], upright: list[Rule]) -> list[Rectangle]:
    """The boxes of the sets of rules that meet one another and part some area both ways."""
    if not level or not upright:
        return []
    # The level rules are counted first, and then the upright ones. Each links to an earlier one of its set, or itself.
    links: list[int] = list(range(len(level) + len(upright)))
    heights = HeightIndex([rule.at for rule in level])
    for u in range(len(upright)):
        for k in heights.between(upright[u].start - _TOUCHING, upright[u].end + _TOUCHING):
            if level[k].start - _TOUCHING < upright[u].at < level[k].end + _TOUCHING:
                one, other = _first_of_set(links, k), _first_of_set(links, len(level) + u)
                links[max(one, other)] = min(one, other)
    boxes = [Rectangle(rule.start, rule.at, rule.end, rule.at) for rule in level]
    boxes += [Rectangle(rule.at, rule.start, rule.at, rule.end) for rule in upright]
    sets: dict[int, list[Rectangle]] = {}
    for k in range(len(boxes)):
        sets.setdefault(_first_of_set(links, k), []).append(boxes[k])
    return [enclosing(rules) for rules in sets.values() if len(rules) >= 4 and _part_both_ways(rules)]


def _first_of_set(links: list[int], position: int) -> int:
    while links[position] != position:
        links[position] = links[links[position]]
        position = links[position]
    return position


def _part_both_ways(rules: list[Rectangle]) -> bool:
    box = enclosing(rules)
    level = [rule for rule in rules if rule.height() == 0 and box.top + _SHORTEST < rule.top < box.bottom - _SHORTEST]
    upright = [rule for rule in rules if rule.width() == 0 and box.left + _SHORTEST < rule.left < box.right - _SHORTEST]
    return len(level) > 0 and len(upright) > 0
