"""What the furniture network knows of a line beyond the line itself: its place on the page, page after page."""

# Compiled with Cython.

import re
from dataclasses import dataclass
from operator import attrgetter
from typing import final

import numpy as np

from rubricator.geometry import clamp, nearest
from rubricator.layout.line import TextLine
from rubricator.lettering import CLOSE, LOWER
from rubricator.networks.features import FeatureRows, StoredRows, soft
from rubricator.networks.network import Inputs
from rubricator.structure.groups import Groups, key_of
from rubricator.structure.lines.style import DocumentStyle

PAGE_NUMBER = re.compile(
    r"\W*(?:(?:page|p|seite|p[áa]g(?:ina)?|strona|side|sida|blz)\.? ?)?(?:[A-Z]\W{1,3})?(\d{1,4}|[ivxl]{1,6})"
    r"(?: ?(?:of|von|sur|de|di|van|z|/) ?\d{1,4})?\W*",
    re.IGNORECASE,
).fullmatch
_EDGE_NUMBER = re.compile(r"^\W*(\d{1,4})\b|\b(\d{1,4})(?: ?(?:of|von|sur|de|/) ?\d+)?\W*$").search
_PUBLICATION = re.compile(r"^(?:https?://|www\.)\S+$|\bVol(?:\.|ume) ?\d+\W{1,3}(?:No|Issue)\b").search
_CLAUSE_NUMBER = re.compile(r"\d{1,3}\.(?:\d{1,2}\.?)*").fullmatch
_SAME_ROW = 3.0  # points
_BY_HEIGHT = attrgetter("baseline")


@final
@dataclass(slots=True, eq=False)
class _Place:
    """Where a line stands among the rows of its page, and what its number says."""

    from_top: int = 0  # in rows
    from_bottom: int = 0
    space_above: float = 0.0  # in points
    space_below: float = 0.0
    band: int = 0  # equal for lines of one size at one height, on any page
    is_bare_number: bool = False
    number: int = -1
    in_step: int = 0  # the other lines whose numbers differ from their pages' by as much
    counts_on: int = 0  # how many of the bare numbers before and after it are its neighbours in value

    def is_at_edge(self) -> bool:
        return self.from_top < 2 or self.from_bottom < 2


@final
@dataclass(slots=True, eq=False)
class _Company:
    """Counts over the lines of one band, or of one look."""

    lines: int = 0
    at_edge: int = 0
    paginated: int = 0
    repeated: int = 0

    def add(self, line: TextLine, place: _Place) -> None:
        self.lines += 1
        self.at_edge += place.is_at_edge()
        self.paginated += place.in_step > 2
        self.repeated += line.repeats_in_place > 0


def furniture_inputs(style: DocumentStyle, own: Inputs) -> Inputs:
    places = _place_lines(style)
    _read_numbers(style.lines, places)
    bands: list[_Company] = [_Company() for _ in range(max([place.band for place in places]) + 1)]
    looks: list[_Company] = [_Company() for _ in style.look_shares]
    prose: list[float] = []
    for line in style.lines:
        place = places[line.index]
        bands[place.band].add(line, place)
        looks[line.look].add(line, place)
        if len(line.text) > 45 and not place.is_at_edge():
            prose.append(line.baseline)
    prose.sort()
    highest, lowest = _quantile(prose, 0.005), _quantile(prose, 0.995)

    row, own_rows = FeatureRows(len(style.lines)), StoredRows(own.features)
    for line in style.lines:
        row.add_row_of(own_rows, line.index)
        place = places[line.index]
        _add_place(row, place, style.body_size)
        row.add("above_prose", clamp(soft((highest - line.baseline) / style.body_size), -2, 3))
        row.add("below_prose", clamp(soft((line.baseline - lowest) / style.body_size), -2, 3))
        _add_company(row, place, bands[place.band], looks[line.look], len(style.pages))
        _add_signs_of_content(row, line, style)
        row.end_row()
    groups = np.array([place.band for place in places], np.int64)[:, None]
    return Inputs(row.features(), own.words, groups)


def _quantile(ordered: list[float], share: float) -> float:
    if not ordered:
        return 0.0
    below: int = int(share * (len(ordered) - 1))
    above = min(below + 1, len(ordered) - 1)
    return ordered[below] + (ordered[above] - ordered[below]) * (share * (len(ordered) - 1) - below)


def _place_lines(style: DocumentStyle) -> list[_Place]:
    places: list[_Place] = [_Place() for _ in range(len(style.lines))]
    for page in style.pages:
        _rank_rows([line for line in page.lines if not line.apart], places)
        _rank_rows([line for line in page.lines if line.apart], places)
    bands = Groups()
    for line in style.lines:
        places[line.index].band = bands.add(key_of(nearest(line.size), nearest(line.baseline / _SAME_ROW)))
    return places


def _rank_rows(lines: list[TextLine], places: list[_Place]) -> None:
    """By height on the page, not by reading order: a footer may follow either column."""
    lines.sort(key=_BY_HEIGHT)
    heights: list[float] = []
    for k in range(len(lines)):
        if k == 0 or lines[k].baseline - lines[k - 1].baseline > _SAME_ROW:
            heights.append(lines[k].baseline)
        places[lines[k].index].from_top = len(heights) - 1
    for line in lines:
        place = places[line.index]
        row, place.from_bottom = place.from_top, len(heights) - 1 - place.from_top
        place.space_above = heights[row] - heights[max(row - 1, 0)]
        place.space_below = heights[min(row + 1, len(heights) - 1)] - heights[row]


def _read_numbers(lines: list[TextLine], places: list[_Place]) -> None:
    offsets, last_bare = Groups(), _Place(number=-2)
    for line in lines:
        place = places[line.index]
        if len(line.text) >= 22 and not (place.is_at_edge() and line.letters.digits):
            continue
        place.is_bare_number = PAGE_NUMBER(line.text) is not None
        if (place.is_bare_number or place.is_at_edge()) and line.letters.digits and (match := _EDGE_NUMBER(line.text)):
            place.number = int(match[1] or match[2])
            offsets.add(key_of(0, place.number - line.page))
            if place.is_bare_number:
                if place.number == last_bare.number + 1:
                    place.counts_on, last_bare.counts_on = 1, last_bare.counts_on + 1
                last_bare = place
    for line in lines:
        place = places[line.index]
        if place.number >= 0:
            place.in_step = offsets.count(key_of(0, place.number - line.page)) - 1


def _add_place(row: FeatureRows, place: _Place, em: float) -> None:
    row.add("top_row", place.from_top == 0)
    row.add("second_row", place.from_top == 1)
    row.add("third_row", place.from_top == 2)
    row.add("bottom_row", place.from_bottom == 0)
    row.add("second_last_row", place.from_bottom == 1)
    row.add("third_last_row", place.from_bottom == 2)
    row.add("rows_above", soft(place.from_top))
    row.add("rows_below", soft(place.from_bottom))
    row.add("space_above", soft(place.space_above / em))
    row.add("space_below", soft(place.space_below / em))


def _add_company(row: FeatureRows, place: _Place, band: _Company, look: _Company, page_count: int) -> None:
    row.add("band_lines_a_page", min(band.lines / page_count, 1.5))
    row.add("band_at_edge", band.at_edge / band.lines)
    row.add("look_at_edge", look.at_edge / look.lines)
    row.add("bare_number", place.is_bare_number)
    row.add("has_number", place.number >= 0)
    row.add("numbers_in_step", min(place.in_step, 3))
    row.add("numbers_in_step_a_page", min(place.in_step / page_count, 1.0))
    row.add("number_counts_on", place.counts_on)
    row.add("band_paginated", band.paginated / band.lines)
    row.add("band_repeated", band.repeated / band.lines)


def _add_signs_of_content(row: FeatureRows, line: TextLine, style: DocumentStyle) -> None:
    lines = style.lines
    before, after = lines[max(line.index - 1, 0)], lines[min(line.index + 1, len(lines) - 1)]
    row.add("wraps_from_above", _wraps_from(before, line))
    row.add("wraps_below", _wraps_from(line, after))
    row.add("lone_clause_number", _is_lone_clause_number(line, lines))
    row.add("prominent", is_prominent(line, style))
    row.add("in_grid", line.grid > 0)
    row.add("heads_table_rows", _heads_rows(line, after))
    # A bare web address or a journal's volume at the very top of the first page needs no other page to repeat it.
    is_high = line.page_index == 0 and line.baseline < 0.09 * line.page_height and line.phrase.count < 8
    row.add("names_publication", is_high and _PUBLICATION(line.text) is not None)


def _wraps_from(above: TextLine, line: TextLine) -> bool:
    """Whether the line goes on with a sentence of running text."""
    is_close = line.page == above.page and 0.8 < (line.baseline - above.baseline) / line.size < 1.5
    is_prose = line.letters.first == LOWER and line.phrase.count > 3 and above.phrase.count > 6
    return is_close and is_prose and line.look == above.look


def _is_lone_clause_number(line: TextLine, lines: list[TextLine]) -> bool:
    """A "12." or "1.5" alone on a line in the middle of a page looks like a page number, but opens a clause."""
    if line.phrase.count or len(line.text) >= 10:
        return False
    is_inner = lines[max(line.index - 2, 0)].page == line.page == lines[min(line.index + 2, len(lines) - 1)].page
    return is_inner and _CLAUSE_NUMBER(line.text) is not None


def is_prominent(line: TextLine, style: DocumentStyle) -> bool:
    """Large or bold words near the top, seen for the first time. Later pages may repeat them; here they name a part."""
    if line.baseline > 0.3 * line.page_height or line.apart or line.letters.lower + line.letters.upper <= 3:
        return False
    is_bold = line.bold > 0.9 and line.size >= style.body_size and line.runs_in_row == 1 and line.page_index > 1
    is_bold = is_bold and line.letters.digits == 0 and line.letters.last != CLOSE  # not with "(continued)"
    # A header that runs through the whole document names nothing.
    is_sectional = line.repeats_in_place + 1 < max(2.0, 0.6 * len(style.pages))
    return (is_bold or line.size > 1.22 * style.body_size) and is_sectional and line.first_in_place


def _heads_rows(line: TextLine, below: TextLine) -> bool:
    """The header of a long table recurs like a running head, but shares its columns with the row below."""
    is_close = below.page == line.page and 0 < (below.baseline - line.baseline) / line.size < 2.6
    is_alike = line.runs_in_row > 2 and abs(line.runs_in_row - below.runs_in_row) < 2
    return is_close and is_alike and abs(line.last_run_left - below.last_run_left) < 4 * line.size
