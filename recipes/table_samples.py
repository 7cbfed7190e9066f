"""A labelled page as samples for the table networks."""

from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from table_labels import LabelledTable, Place, spots_of
from table_pages import UNSEEN, UNSURE, TablePage

from rubricator.layout.line import PageLines, TextLine
from rubricator.layout.tables.cells import Setting
from rubricator.layout.tables.grid import Grid
from rubricator.layout.tables.gutters import Gutter, find_gutters, gutter_inputs
from rubricator.layout.tables.pieces import Piece, TextRow
from rubricator.layout.tables.row_features import row_inputs
from rubricator.layout.tables.span_features import find_choices, span_inputs
from rubricator.learn.fit import Sample
from rubricator.learn.generate.dice import Dice
from rubricator.networks.network import Inputs
from rubricator.structure.analyse import Judged
from rubricator.structure.lines.verdicts import CLASSES, TABLE, Verdicts
from rubricator.structure.tables.features import region_inputs
from rubricator.structure.tables.regions import pages_to_search

UNKNOWN = -1
_SPOILED_SHARE, _UNSURE_WEIGHT = 0.6, 0.12
_MOST_MISPLACED = 0.3  # of the pieces on either side of a cut


class Weight(NamedTuple):
    share: float
    votes: float

    def sample(self, inputs: Inputs, labels: list) -> Sample:
        """A long table teaches more than a short one, but far from in proportion."""
        features = inputs.features._replace(values=inputs.features.values.astype(np.float16))
        share = self.share * len(labels) ** 0.3
        return Sample(inputs._replace(features=features), np.array(labels, np.float32), share, self.votes)


def region_samples(judged: Judged, owners: dict[TextLine, int], weight: Weight, dice: Dice) -> Iterator[Sample]:
    """Each page comes twice: as the line network judged it, and with some of those verdicts spoiled."""
    for lines in pages_to_search(judged.content, judged.verdicts):
        labels = region_labels(lines, owners)
        if any(label[-1] for label in labels):
            yield weight.sample(region_inputs([lines], judged.content, judged.verdicts), labels)
            _spoil(judged.verdicts, lines, dice)
            spoiled = Weight(_SPOILED_SHARE * weight.share, 0)
            yield spoiled.sample(region_inputs([lines], judged.content, judged.verdicts), labels)


def region_labels(lines: list[TextLine], owners: dict[TextLine, int]) -> list[list[float]]:
    """Whether each line is in a table, whether that is another than the last, and its weight."""
    labels, latest = [], None
    for line in lines:
        owner = owners.get(line, UNSEEN)
        if owner == UNSURE:
            # Where a reader could take either view, cells keep the parts of a line apart, which a paragraph would not.
            labels.append([1, UNKNOWN, _UNSURE_WEIGHT * (line.gaps > 0 or line.grid > 0)])
        else:
            labels.append([owner >= 0, UNKNOWN if latest is None or owner < 0 else owner != latest, owner != UNSEEN])
            latest = owner if owner >= 0 else latest
    return labels


def _spoil(verdicts: Verdicts, lines: list[TextLine], dice: Dice) -> None:
    """The line network has learned from these publishers. It is wrong more often on others, and for long stretches."""
    for _ in range(dice.randint(1, 4)):
        first = dice.randrange(len(lines))
        other = CLASSES.index(dice.pick("paragraph", "paragraph", "list_item", "heading", "contents_entry", "figure"))
        for line in lines[first : first + dice.pick(1, 2, 5, 40)]:
            chances = verdicts.roles[line.position]
            chances[[TABLE, other]] = chances[[other, TABLE]]


def grid_samples(labelled: TablePage, weight: Weight, variants: int, dice: Dice) -> Iterator[tuple[str, Sample]]:
    """Each sample comes with its network's subject. A variant of a table lacks some rows, or its upright rules."""
    owners, page = labelled.owners(), labelled.page
    for number, table in enumerate(labelled.tables):
        lines = [line for line in page.lines if owners[line] == number]
        yield from _samples_of(lines, page, table, weight)
        for _ in range(variants):
            rows, ruled = _some_rows(table, dice), PageLines(page.page, page.turns, level_rules=page.level_rules)
            if dice.chance(0.6):
                ruled.upright_rules = page.upright_rules
            part = [line for line in lines if table.row_at(line.centre_y()) in rows]
            yield from _samples_of(part, ruled, table, Weight(weight.share / variants / 2, 0))


def _some_rows(table: LabelledTable, dice: Dice) -> range:
    """The first rows, or those of the body that a page might end with or start with."""
    count = len(table.rows)
    first = 0 if dice.chance(0.6) or table.head + 2 >= count else dice.randint(table.head, count - 2)
    return range(first, dice.randint(min(max(first, table.head) + 2, count), count))


def _samples_of(
    lines: list[TextLine], page: PageLines, table: LabelledTable, weight: Weight
) -> Iterator[tuple[str, Sample]]:
    if not lines:
        return
    setting = Setting(lines, page)
    text_rows, gutters = setting.text_rows, find_gutters(setting.text_rows, setting.upright_rules)
    labels = gutter_labels(gutters, text_rows, table)
    if gutters:
        yield "columns", weight.sample(gutter_inputs(gutters, text_rows, setting.level_rules, setting.area), labels)
    chosen = [gutter for gutter, (is_cut, _) in zip(gutters, labels, strict=True) if is_cut]
    grid = Grid(text_rows, chosen, setting.level_rules, setting.upright_rules)
    if choices := find_choices(grid):
        spans = [_true_span(choice.piece, grid, table) for choice in choices]
        labels = [
            [one == span, span in own.spans] for own, span in zip(choices, spans, strict=True) for one in own.spans
        ]
        yield "spans", weight.sample(span_inputs(choices, grid), labels)
        for choice, span in zip(choices, spans, strict=True):
            if span in choice.spans:
                choice.piece.first, choice.piece.last = span
    if len(text_rows) > 1:
        yield "rows", weight.sample(row_inputs(grid), row_labels(text_rows, table))


def _place_of(piece: Piece, table: LabelledTable) -> Place:
    """A piece whose words are in several cells covers them all."""
    places = [table.place_at(spot.x, spot.y) for spot in spots_of(piece)]
    tops, firsts, bottoms, lasts = zip(*places or [table.place_at(piece.centre_x(), piece.centre_y())], strict=True)
    return min(tops), min(firsts), max(bottoms), max(lasts)


def _true_span(piece: Piece, grid: Grid, table: LabelledTable) -> tuple[int, int] | None:
    """In the grid's columns, which leave out the empty ones of the label."""
    _, first, _, last = _place_of(piece, table)
    centres = [(column.left + column.right) / 2 for column in grid.columns]
    own = [k for k, centre in enumerate(centres) if first <= bisect_right(table.cuts, centre) <= last]
    return (own[0], own[-1]) if own else None


def gutter_labels(gutters: list[Gutter], text_rows: list[TextRow], table: LabelledTable) -> list[list[float]]:
    """Whether each is the best for one of the labelled cuts, and its weight. One that would do as well has none."""
    placed = [(piece, _place_of(piece, table)) for text_row in text_rows for piece in text_row.pieces]
    single = [(piece, first) for piece, (_, first, _, last) in placed if first == last]
    labels = [[0.0, 1.0] for _ in gutters]
    for cut in range(len(table.cuts) if gutters else 0):
        rights = sorted(piece.right for piece, column in single if column <= cut)
        lefts = sorted(piece.left for piece, column in single if column > cut)
        if not (rights and lefts):
            continue
        misplaced = [len(rights) - bisect_right(rights, one.x + 1) + bisect_right(lefts, one.x - 1) for one in gutters]
        fewest = min(misplaced)
        if fewest > _MOST_MISPLACED * sum(column in (cut, cut + 1) for _, column in single):
            continue
        fitting = [k for k, count in enumerate(misplaced) if count == fewest]
        for k in fitting:
            labels[k][1] = labels[k][0]
        labels[max(fitting, key=lambda k: gutters[k].clearness())] = [1.0, 1.0]
    return labels


def row_labels(text_rows: list[TextRow], table: LabelledTable) -> list[list[float]]:
    """Whether each text row starts a row, whether it is in the header, and its weight."""
    labels, row = [], UNKNOWN
    for text_row in text_rows:
        # A cell that spans rows may stand at the height of any of them.
        own = max(row, *(_place_of(piece, table)[0] for piece in text_row.pieces))
        labels.append([own > row if labels else UNKNOWN, own < table.head, 1.0])
        row = own
    return labels
