"""Running headers, footers, page numbers, line numbers and watermarks."""

import re

import numpy as np

from rubricator.arrays import Array, changes, group_ids, group_mean, group_sizes, run_ends, shifted
from rubricator.document import Role
from rubricator.networks.network import Inputs, Network, as_matrix, sigmoid
from rubricator.structure.line_features import soft
from rubricator.structure.sheet import Sheet
from rubricator.structure.text import CLOSE, LOWER

# Content taken for furniture is missing from Markdown, which is worse than a header left in.
FURNITURE_CHANCE = 0.7
_USUAL, _CONCEIVABLE, _FEWEST_IN_SLOT = 0.85, 0.02, 8
_FEWEST_PAGES = 4
_TOP_LINES, _TOP, _DOUBTFUL = 3, 0.15, 0.2
_PROMINENT_SIZE = 1.22
_HEADER_LEADING, _HEADER_ABOVE_ROW = 1.5, 2.6  # in ems
_PAGE_NUMBER = re.compile(
    r"\W*(?:(?:page|p|seite|p[áa]g(?:ina)?|strona|side|sida|blz)\.? ?)?(?:[A-Z]\W{1,3})?(\d{1,4}|[ivxl]{1,6})"
    r"(?: ?(?:of|von|sur|de|di|van|z|/) ?\d{1,4})?\W*",
    re.IGNORECASE,
).fullmatch
_PUBLICATION = re.compile(r"^(?:https?://|www\.)\S+$|\bVol(?:\.|ume) ?\d+\W{1,3}(?:No|Issue)\b").search
_EDGE = 0.09  # of the page's height
_DOTTED_NUMBER = re.compile(r"\d{1,3}\.(?:\d{1,2}\.?)*").fullmatch
_EDGE_NUMBER = re.compile(r"^\W*(\d{1,4})\b|\b(\d{1,4})(?: ?(?:of|von|sur|de|/) ?\d+)?\W*$").search


def furniture_chances(sheet: Sheet, own: Array, words: Array, network: Network) -> Array:
    """The lines of one wrapped sentence stand or fall together, so that no paragraph loses its first or last."""
    inputs, paginated = furniture_evidence(sheet, own, words)
    chances = sigmoid(network(inputs)[:, 0])
    slot = group_ids(np.rint(sheet.lines["baseline"] / 3), np.rint(sheet.size), sheet.font)
    # A line that carries the page's number, where most pages carry it, is furniture whatever else it says.
    numbered_here = np.bincount(slot, paginated)[slot] >= max(_FEWEST_IN_SLOT, 0.4 * len(sheet.pages))
    chances[paginated & numbered_here & (sheet.size <= sheet.body_size + 0.5) & (sheet.bold < 0.5)] = 1
    # Where one style at one height is nearly always furniture, a wording that comes only once is furniture too.
    usual = group_mean(chances, slot)
    outvoted = (usual > _USUAL) & (group_sizes(slot) >= _FEWEST_IN_SLOT) & (chances > _CONCEIVABLE)
    chances = np.where(outvoted, np.maximum(chances, usual), chances)
    chances[_heads_every_page(sheet, slot) & (chances > _CONCEIVABLE)] = 1
    chances[_heads_page_after_page(sheet, slot, chances)] = 1
    sentence = (~_wraps_from_above(sheet)).cumsum()
    lowest = np.ones(sentence[-1] + 1)
    np.minimum.at(lowest, sentence, chances)
    is_content = _is_prominent(sheet) | is_clause_number(sheet) | _is_table_row(sheet, chances)
    return np.where(_names_publication(sheet), 1, lowest.take(sentence) * ~is_content)


def _heads_every_page(sheet: Sheet, slot: Array) -> Array:
    """Small words above all else, in one place on nearly every page, each wording on several: a chapter's name."""
    baseline, page = sheet.lines["baseline"], sheet.page_index
    highest = np.full(len(sheet.pages), np.inf)
    np.minimum.at(highest, page, baseline)
    heads = (baseline == highest[page]) & (sheet.size < sheet.body_size - 0.5) & (sheet.lines["abreast"] < 3)
    heads &= group_sizes(group_ids(slot, sheet.wording)) > 1
    everywhere: Array = heads & (np.bincount(slot, heads)[slot] >= max(_FEWEST_PAGES, 0.8 * len(sheet.pages)))
    return everywhere


def _names_publication(sheet: Sheet) -> Array:
    """A bare web address or a journal's volume at the very top of the first page needs no other page to repeat it."""
    found = np.zeros(len(sheet), bool)
    high = (sheet.lines["baseline"] < _EDGE * sheet.page_height) & (sheet.text.word_count < 8)
    for line in np.flatnonzero(high & (sheet.page_index == 0)).tolist():
        found[line] = bool(_PUBLICATION(sheet.texts[line]))
    return found


def _heads_page_after_page(sheet: Sheet, slot: Array, chances: Array) -> Array:
    """Doubtful words at the top that stand in the same place on the page before, and on several more."""
    page, found = sheet.page_index, np.zeros(len(sheet), bool)
    is_top = np.arange(len(sheet)) - page.searchsorted(page) < _TOP_LINES
    top = np.flatnonzero(is_top & (sheet.lines["baseline"] < _TOP * sheet.page_height))
    numbers: dict[str, int] = {}
    wording = np.array([numbers.setdefault(sheet.texts[line], len(numbers)) for line in top.tolist()], int)
    same = group_ids(wording, slot[top])
    top, same = top[order := same.argsort(kind="stable")], same[order]
    again = ~changes(same) & (page[top] == shifted(page[top], -1) + 1)
    found[top] = again & (group_sizes(same) >= _FEWEST_PAGES) & (group_mean(chances[top], same) > _DOUBTFUL)
    return found


def _is_table_row(sheet: Sheet, chances: Array) -> Array:
    """The header of a long table recurs like a running head, but shares a grid or its columns with the rows below."""
    lines, doubted = sheet.lines, chances > FURNITURE_CHANCE
    abreast, is_row = lines["abreast"], lines["grid"] > 0
    if is_row.any():
        grid = group_ids(sheet.page_index, lines["grid"])
        is_row &= (group_mean(chances, grid) < 0.5) & (group_mean(abreast > 1, grid) > 0.5)
    for line in np.flatnonzero(doubted[:-1] & (abreast[:-1] > 1) & (abreast[1:] > 1))[::-1].tolist():
        below = line + 1
        step = (lines["baseline"][below] - lines["baseline"][line]) / sheet.size[line]
        if doubted[below]:
            is_row[line] |= is_row[below] and 0 < step < _HEADER_LEADING
        elif 0 < step < _HEADER_ABOVE_ROW and abreast[line] > 2 and abs(abreast[line] - abreast[below]) < 2:
            is_row[line] |= abs(lines["last_run_left"][line] - lines["last_run_left"][below]) < 4 * sheet.size[line]
    found: Array = is_row
    return found


def is_clause_number(sheet: Sheet) -> Array:
    """A "12." or "1.5" alone on a line in the middle of a page looks like a page number, but opens a clause."""
    page, found = sheet.page_index, np.zeros(len(sheet), bool)
    inner = (shifted(page, -2) == page) & (shifted(page, 2) == page)
    for line in np.flatnonzero(inner & (sheet.text.word_count == 0) & (sheet.text.length < 10)).tolist():
        found[line] = bool(_DOTTED_NUMBER(sheet.texts[line]))
    return found


def _is_prominent(sheet: Sheet) -> Array:
    """Large or bold words near the top, seen for the first time. Later pages may repeat them; here they name a part."""
    large, text = sheet.size > _PROMINENT_SIZE * sheet.body_size, sheet.text
    bold = (sheet.bold > 0.9) & (sheet.size >= sheet.body_size) & (sheet.lines["abreast"] == 1) & (sheet.page_index > 1)
    bold &= (text.digits == 0) & (text.last_kind != CLOSE)  # not with a page number, or "(continued)"
    placed = group_ids(sheet.wording, np.rint(sheet.size), bold & ~large)
    first = np.unique(placed, return_index=True)[1][placed] == np.arange(len(sheet))
    high = (sheet.lines["baseline"] < 0.3 * sheet.page_height) & ~sheet.lines["apart"]
    # A header that runs through the whole document names nothing.
    sectional = group_sizes(placed) < max(2, 0.6 * len(sheet.pages))
    prominent: Array = first & (large | bold) & high & sectional & (text.lower + text.upper > 3)
    return prominent


def _wraps_from_above(sheet: Sheet) -> Array:
    lines, text = sheet.lines, sheet.text
    step = (lines["baseline"] - shifted(lines["baseline"], -1)) / sheet.size
    close = (step > 0.8) & (step < 1.5) & ~changes(sheet.look) & ~changes(lines["page"])
    prose = (text.first_kind == LOWER) & (text.word_count > 3) & (shifted(text.word_count, -1) > 6)
    wraps: Array = close & prose
    return wraps


def furniture_evidence(sheet: Sheet, own: Array, words: Array) -> tuple[Inputs, Array]:
    """The model's inputs, and which outermost lines hold a number that keeps step with the pages."""
    lines, page, count = sheet.lines, sheet.page_index, len(sheet)
    # Ranks and gaps go by height on the page, not by reading order: a footer may follow either column.
    downward = np.lexsort((lines["baseline"], lines["apart"], page))
    baseline, starts_page = lines["baseline"][downward], changes(page[downward] * 2 + lines["apart"][downward])
    firsts = np.flatnonzero(starts_page)
    on_page = starts_page.cumsum() - 1
    starts_row = starts_page | (baseline - shifted(baseline, -1) > 3)
    row, row_baseline = starts_row.cumsum() - 1, baseline[starts_row]
    from_top, from_bottom = row - row[firsts][on_page], row[run_ends(firsts, count) - 1][on_page] - row
    above = np.where(from_top > 0, (row_baseline - shifted(row_baseline, -1))[row] / sheet.body_size, 0)
    below = np.where(from_bottom > 0, (shifted(row_baseline, 1) - row_baseline)[row] / sheet.body_size, 0)
    by_height = np.empty((4, count))
    by_height[:, downward] = from_top, from_bottom, above, below
    from_top, from_bottom, above, below = by_height

    band = group_ids(np.rint(lines["baseline"] / 3), np.rint(sheet.size))
    at_edge = (from_top < 2) | (from_bottom < 2)
    prose = lines["baseline"][(sheet.text.length > 45) & ~at_edge]
    highest, lowest = np.quantile(prose, [0.005, 0.995]) if len(prose) else (0, 0)
    wraps = _wraps_from_above(sheet)
    bare, numbered, in_step, counting = _numbering(sheet, at_edge)
    columns: list[Array | float] = [
        *(from_top == np.arange(3)[:, None]),
        *(from_bottom == np.arange(3)[:, None]),
        soft(from_top),
        soft(from_bottom),
        soft(above),
        soft(below),
        soft((highest - lines["baseline"]) / sheet.body_size).clip(-2, 3),
        soft((lines["baseline"] - lowest) / sheet.body_size).clip(-2, 3),
        np.minimum(group_sizes(band) / len(sheet.pages), 1.5),
        group_mean(at_edge, band),
        group_mean(at_edge, sheet.look),
        bare,
        numbered,
        np.minimum(in_step, 3),
        np.minimum(in_step / len(sheet.pages), 1),
        counting,
        wraps,
        shifted(wraps, 1),
    ]
    paginated = (in_step >= _FEWEST_IN_SLOT) & ((from_top == 0) | (from_bottom == 0))
    return Inputs(as_matrix([*own.T, *columns], count), words, band[:, None]), paginated


def _numbering(sheet: Sheet, at_edge: Array) -> list[Array]:
    """Whether a line is just a number, and whether its number keeps step with the pages or with other such lines."""
    bare, value = np.zeros(len(sheet), bool), np.full(len(sheet), -1)
    for line in np.flatnonzero((sheet.text.length < 22) | (at_edge & (sheet.text.digits > 0))).tolist():
        bare[line] = bool(_PAGE_NUMBER(sheet.texts[line]))
        if (bare[line] or at_edge[line]) and (match := _EDGE_NUMBER(sheet.texts[line])):
            value[line] = int(match[1] or match[2])
    offset = group_ids(np.where(value < 0, 50_000, value - sheet.lines["page"]))
    in_step = (group_sizes(offset) - 1) * (value >= 0)
    counting = np.zeros(len(sheet))
    alone = np.flatnonzero(bare & (value >= 0))
    steps = np.diff(value[alone]) == 1
    counting[alone[1:]] += steps
    counting[alone[:-1]] += steps
    return [bare, value >= 0, in_step, counting]


def furniture_role(sheet: Sheet, line: int) -> Role:
    row, text = sheet.lines[line], sheet.texts[line]
    if row["apart"] and not row["askew"]:
        return "line_number"
    if _PAGE_NUMBER(text):
        return "page_number"
    height = (row["box"][1] + row["box"][3]) / 2 / sheet.page_height[line]
    if 0.15 < height < 0.85 and (row["askew"] or sheet.size[line] > 2 * sheet.body_size):
        return "watermark"
    return "page_header" if height < 0.33 else "page_footer"
