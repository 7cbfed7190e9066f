"""Cards: boxes of text that stand side by side, and are read one after the other.

A card is drawn as a box or, on a slide, is a stack of lines that the file draws in one go.
"""

# Compiled with Cython.

from dataclasses import dataclass
from operator import attrgetter
from typing import final

from rubricator.geometry import HeightIndex, Rectangle, enclosing, nearest, split_at_gaps
from rubricator.layout.charts.numbers import is_numeric
from rubricator.layout.figures import distance
from rubricator.layout.runs import Run, box_of, is_next_in_row
from rubricator.layout.slides import is_slide
from rubricator.read.page import HORIZONTAL, VERTICAL
from rubricator.read.words import Graphic

_NARROWEST, _LOWEST, _LARGEST_SHARE = 45.0, 14.0, 0.55
_TOUCHING, _MOST_BOXES, _MOST_PARTS = 3.5, 60, 2
_WIDEST_PITCH, _LINE_PITCH, _FEWEST_STACKED = 2.6, 1.6, 2


@final
@dataclass(slots=True, eq=False)
class Card(Rectangle):
    runs: list[Run]
    is_drawn: bool


def find_cards(
    runs: list[Run], graphics: list[Graphic], grids: list[Rectangle], width: float, height: float
) -> list[Card]:
    cards = _drawn_cards(runs, graphics, width * height)
    if width > height and is_slide(width, height, max([run.size for run in runs])):
        stacked = _stacked_cards(runs)
        taken = {run for card in stacked for run in card.runs}
        cards += stacked + _wrapped_cards([run for run in runs if run not in taken])
    return [card for card in cards if not any([_is_cell(card, grid) for grid in grids])]


def _is_cell(card: Card, grid: Rectangle) -> bool:
    return (
        grid.holds_centre_of(card) and grid.width() > 1.2 * card.width() and grid.height() > card.height() - _TOUCHING
    )


def _drawn_cards(runs: list[Run], graphics: list[Graphic], page_area: float) -> list[Card]:
    """Boxes with words on several lines. Those that touch others at their sides, or are many in a pile, are cells."""
    boxes = [one for one in graphics if _is_box(one, page_area)]
    if not boxes or len(boxes) > 10 * _MOST_BOXES:
        return []
    baselines, cards = HeightIndex([run.baseline for run in runs]), []
    for box in boxes:
        level: list[Run] = [runs[k] for k in sorted(baselines.between(box.top, box.bottom))]
        inside = [run for run in level if run.left < box.right and run.right > box.left]
        if inside and all([box.left - run.size < run.left and run.right < box.right + run.size for run in inside]):
            cards.append(Card(box.left, box.top, box.right, box.bottom, inside, True))
    if len(cards) > _MOST_BOXES or not any([row_count(card.runs) > 1 for card in cards]):
        return []
    cards = _outermost(cards)
    apart = [card for card in cards if not any([_abuts(card, other) for other in cards])]
    return [card for card in _with_parts_joined(apart) if _is_worded(card.runs)]


def _stacked_cards(runs: list[Run]) -> list[Card]:
    cards: list[Card] = []
    first, area = 0, box_of(runs[0])
    for k in range(1, len(runs) + 1):
        if k < len(runs) and _goes_on(area, runs[k - 1], runs[k]):
            area.grow_to(box_of(runs[k]))
            continue
        if row_count([run for run in runs[first:k] if _has_word(run)]) > 1 and _is_worded(runs[first:k]):
            cards.append(Card(area.left, area.top, area.right, area.bottom, runs[first:k], False))
        first, area = k, box_of(runs[min(k, len(runs) - 1)])
    return cards[:_MOST_BOXES]


def _wrapped_cards(runs: list[Run]) -> list[Card]:
    """Where the file draws line by line across the slide, a paragraph shows by its edge and its small letters."""
    latest: dict[int, list[Run]] = {}  # by left edge
    stacks: list[list[Run]] = []
    for run in runs:
        stack: list[Run] = latest.get(nearest(run.left), [])
        is_next = len(stack) > 0 and 0 < run.baseline - stack[-1].baseline < _LINE_PITCH * run.size
        if not is_next or stack[-1].size != run.size:
            stack = []
            stacks.append(stack)
            latest[nearest(run.left)] = stack
        stack.append(run)
    cards: list[Card] = []
    for stack in stacks:
        wrapped = len([run for run in stack[1:] if run.words[0].text[0].islower() and len(run.words) > 1])
        if wrapped > 1 and 2 * wrapped >= len(stack):
            box = enclosing([box_of(run) for run in stack])
            cards.append(Card(box.left, box.top, box.right, box.bottom, stack, False))
    return cards[:_MOST_BOXES]


def row_count(runs: list[Run]) -> int:
    return len({nearest(run.baseline / 3) for run in runs})


def is_marker(run: Run) -> bool:
    """A bullet or an item's number, set off from its text."""
    return len(run.words) == 1 and len(run.words[0].text) <= 3 and run.width() < 1.6 * run.size


def _goes_on(area: Rectangle, before: Run, run: Run) -> bool:
    if is_next_in_row(before, run):
        return is_marker(before) and run.left - before.right < 3 * run.size
    is_under = 0 < run.baseline - before.baseline < _WIDEST_PITCH * max(run.size, before.size)
    # A title, however narrow, is no part of the box that is drawn after it.
    is_alike = before.size < 1.45 * run.size or before.width() < 6 * before.size
    return is_under and is_alike and run.left < area.right and run.right > area.left - 2 * run.size


def _has_word(run: Run) -> bool:
    """Unlike the parts of a formula."""
    return any([len(word.text) > 2 and word.text[:3].isalpha() for word in run.words])


def _is_box(graphic: Graphic, page_area: float) -> bool:
    is_large = graphic.width() > _NARROWEST and graphic.height() > _LOWEST
    return is_large and graphic.kind not in (HORIZONTAL, VERTICAL) and graphic.area() < _LARGEST_SHARE * page_area


def _outermost(cards: list[Card]) -> list[Card]:
    """Less shadows, shaded lines and the like. But a tray that holds cards side by side gives way to them."""
    kept: list[Card] = []
    card: Card
    for card in sorted(cards, key=Rectangle.area, reverse=True):
        inner = [one for one in cards if one.area() < 0.5 * card.area() and card.holds_centre_of(one)]
        is_tray = len(split_at_gaps([one for one in inner if row_count(one.runs) > 1], False, _TOUCHING)) > 1
        if not is_tray and not any([other.holds_centre_of(card) for other in kept]):
            kept.append(card)
    return kept


def _abuts(card: Card, other: Card) -> bool:
    is_level = min(card.bottom, other.bottom) - max(card.top, other.top) > 0.5 * min(card.height(), other.height())
    return card is not other and is_level and distance(card, other) < _TOUCHING


def _with_parts_joined(cards: list[Card]) -> list[Card]:
    """A card's head may be a box of its own."""
    piles: list[list[Card]] = []
    card: Card
    for card in sorted(cards, key=attrgetter("top")):
        under = [pile for pile in piles if _lies_on(pile[-1], card)]
        if under:
            under[0].append(card)
        else:
            piles.append([card])
    joined: list[Card] = []
    for pile in piles:
        if len(pile) <= _MOST_PARTS:
            box = enclosing(pile)
            joined.append(Card(box.left, box.top, box.right, box.bottom, [r for one in pile for r in one.runs], True))
    return joined


def _lies_on(upper: Card, lower: Card) -> bool:
    is_as_wide = abs(upper.left - lower.left) + abs(upper.right - lower.right) < 2 * _TOUCHING
    return is_as_wide and lower.top - upper.bottom < 2 * _TOUCHING


def _is_worded(runs: list[Run]) -> bool:
    """On several lines, and with no more figures than words, unlike a table's column."""
    if len(runs) < _FEWEST_STACKED or row_count(runs) < _FEWEST_STACKED:
        return False
    figures = [run for run in runs if len(run.words) <= 2 and is_numeric(run.words[-1].text) and not is_marker(run)]
    return 2 * len(figures) <= len(runs) and not all([is_marker(run) for run in runs])
