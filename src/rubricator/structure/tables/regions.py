"""Which lines make each table. The line model proposes, and rules and alignment correct it."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from rubricator.arrays import Array, changes, expand_ranges, shifted
from rubricator.layout.tables.cells import Table, read_table
from rubricator.structure.flow import Flow
from rubricator.structure.tables.edges import Edges, is_caption
from rubricator.structure.tables.kinds import has_own_header, is_clause_list, is_orderly, is_regular
from rubricator.structure.tables.signs import LIKELY, Signs

_SURE = 0.75
_WIDEST_PITCH = 5.0
_MOST_ABREAST = 4


class Found(NamedTuple):
    """`lines` are positions in the flow."""

    lines: Array
    table: Table


def find_tables(flow: Flow, signs: Signs) -> list[Found]:
    bounds = np.hstack([np.flatnonzero(flow.new_page), len(flow.chosen)])
    found: list[Found] = []
    for page in np.flatnonzero(np.logical_or.reduceat(signs.seeds | (flow.lines["grid"] > 0), bounds[:-1])).tolist():
        for lines, table in _on_page(flow, signs, np.arange(bounds[page], bounds[page + 1])):
            goes_on = bool(found) and lines[0] - found[-1].lines[-1] < 3 and lines[0] == bounds[page]
            if (goes_on and table.width == found[-1].table.width) or _stands_alone(table, signs, lines):
                found.append(Found(lines, table))
    return found


def _stands_alone(table: Table, signs: Signs, lines: Array) -> bool:
    if min(table.width, table.height) < 2:
        return False
    if signs.named[lines].mean() > 0.5:
        return True
    return (signs.table[lines].mean() > _SURE or is_orderly(table)) and not is_clause_list(table)


def _on_page(flow: Flow, signs: Signs, page: Array) -> list[Found]:
    edges, parts = Edges(flow, page), []
    grid = flow.lines["grid"][page]
    for number in np.unique(grid[grid > 0]).tolist():
        lines = page[grid == number]
        named = signs.named[lines].mean() > 0.5
        if len(lines) > 1 and (named or signs.rival[lines].mean() < 0.5):
            table = _read(flow, lines)
            if table.width > 1 and (named or signs.table[lines].mean() > LIKELY or is_regular(table)):
                parts.append(Found(edges.take(lines), table))
    for run in _runs(flow, edges.free(page[signs.seeds[page]])):
        if len(lines := edges.trimmed(edges.free(run))):
            lines = edges.take(edges.filled(lines))
            parts.append(Found(lines, _read(flow, lines)))
    tables: list[Found] = []
    for lines, table in sorted(parts, key=lambda part: flow.lines["baseline"][part.lines].min()):
        if len(more := edges.take(edges.outgrowth(lines, table))):
            lines = np.union1d(lines, more)
            table = _read(flow, lines)
        above = next((one for one in tables[: -1 - _MOST_ABREAST : -1] if edges.are_one(*one, lines, table)), None)
        if above and (above.table.height == 1 or not has_own_header(table)):
            tables = [one for one in tables if one is not above]
            lines = edges.take(edges.filled(np.union1d(above.lines, lines)))
            table = _read(flow, lines)
        tables.append(Found(lines, table))
    return sorted(tables, key=lambda one: one.lines[0])


def _runs(flow: Flow, seeds: Array) -> Iterator[Array]:
    """Lines that follow one another down one column, or down columns that are only those of the table."""
    if not len(seeds):
        return
    lines = flow.lines[seeds]
    captions = np.array([is_caption(flow.sheet.texts[line]) for line in flow.chosen[seeds].tolist()])
    starts = (seeds != shifted(seeds, -1) + 1) | (flow.pitch[seeds] > _WIDEST_PITCH) | changes(lines["column"])
    starts |= captions & (lines["gaps"] < 2)
    run, *others = np.split(seeds, np.flatnonzero(starts[1:]) + 1)
    for other in others:
        tops, bottoms = ([edge(flow.lines["baseline"][part]) for part in (run, other)] for edge in (np.min, np.max))
        beside = min(bottoms) - max(tops) > 0.6 * (max(bottoms) - min(tops))
        if beside and min(flow.lines["abreast"][part].mean() for part in (run, other)) < 1.5:
            run = np.hstack([run, other])
        else:
            yield run
            run = other
    yield run


def _read(flow: Flow, positions: Array) -> Table:
    sheet, lines = flow.sheet, flow.chosen[positions]
    page = sheet.pages[sheet.page_index[lines[0]]]
    _, words = expand_ranges(sheet.first_place[lines], sheet.first_place[lines + 1])
    return read_table(sheet.places[words], sheet.texts, page.styles, page.rules)
