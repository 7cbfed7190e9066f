"""A column, parted around each row of cards in it."""

# Compiled with Cython.

from rubricator.geometry import Rectangle, enclosing, nearest, split_at_gaps
from rubricator.layout.cards import Card, is_marker, row_count
from rubricator.layout.charts.numbers import is_numeric
from rubricator.layout.line import Rule
from rubricator.layout.runs import BY_BASELINE, Column, Run, box_of, is_prose, parts_of

_HEAD_EMS, _NEXT_ROW_EMS, _PITCH_EMS, _MOST_HEAD_ROWS = 2.5, 2.5, 2.0, 2
_FEWEST_COLUMN_LINES, _FEWEST_BESIDE = 4, 2


def around_cards(column: Column, cards: list[Card], rules: list[Rule], is_single: bool) -> list[Column]:
    """Its parts in reading order. Unless the column `is_single`, it may yet be split into columns of text."""
    if not cards:
        return [column]
    own = set(column.runs)
    held = [card for card in cards if all([run in own for run in card.runs])]
    for row in _rows(held):
        parts = _parted(column, row, rules, is_single)
        if parts:
            others = [card for card in held if card not in row]
            return [region for part in parts for region in around_cards(part, others, rules, is_single)]
    return [column]


def _rows(cards: list[Card]) -> list[list[Card]]:
    """The drawn boxes first, since they are the surer sign."""
    drawn, stacked = [card for card in cards if card.is_drawn], [card for card in cards if not card.is_drawn]
    return split_at_gaps(drawn, True) + split_at_gaps(stacked, True)


def _parted(column: Column, row: list[Card], rules: list[Rule], is_single: bool) -> list[Column]:
    """Empty if the row is none to part the column at."""
    band = enclosing(row)
    strips: list[Rectangle] = [enclosing(side) for side in split_at_gaps(row, False)]
    carded = {run for card in row for run in card.runs}
    beside: list[Run] = [run for run in column.runs if band.top < run.baseline < band.bottom and run not in carded]
    beside = [run for run in beside if _strip_of(run, strips) < 0]
    if any([_cuts(run, strips) for run in beside]) or (len(strips) == 1 and not is_single):
        return []
    if len(strips) == 1 and not (beside and (_has_sentences(beside) or _has_sentences(list(carded)))):
        return []
    if _are_cells_of_rows(beside, row):
        return []
    if not row[0].is_drawn and _is_row_of_table(column.runs, band, strips, beside, rules):
        return []
    top = _top_of_heads(column.runs, band, strips) if len(strips) > 1 else band.top
    top, bottom = (
        _past_text(column.runs, beside, strips, top, -1),
        _past_text(column.runs, beside, strips, band.bottom, 1),
    )
    above = [run for run in column.runs if run.baseline <= top]
    below = [run for run in column.runs if run.baseline >= bottom]
    if not is_single and (_stand_in_columns(above + below, strips) or _is_drawn_by_columns(row, below)):
        return []
    sides: list[list[Run]] = [[] for _ in range(2 * len(strips) + 1)]
    for run in column.runs:
        if top < run.baseline < bottom:
            passed = len([strip for strip in strips if strip.right < (run.left + run.right) / 2])
            sides[2 * passed + (1 if _strip_of(run, strips) >= 0 else 0)].append(run)
    return parts_of(column, above, sides, below)


def _past_text(runs: list[Run], beside: list[Run], strips: list[Rectangle], edge: float, way: int) -> float:
    """The band's edge, moved up (-1) or down (1) to where the text beside the cards ends."""
    if not beside:
        return edge
    reached = max([way * run.baseline for run in beside])
    beyond: list[Run] = sorted([run for run in runs if way * run.baseline >= way * edge], key=BY_BASELINE)[::way]
    for run in beyond:
        if way * run.baseline - reached > _PITCH_EMS * run.size or _cuts(run, strips):
            break
        reached = way * run.baseline
    return way * max(way * edge, reached + 0.01)


def _strip_of(run: Run, strips: list[Rectangle]) -> int:
    """Which of them it keeps within, or -1."""
    for k in range(len(strips)):
        if strips[k].left - run.size < run.left and run.right < strips[k].right + run.size:
            return k if strips[k].left < (run.left + run.right) / 2 < strips[k].right else -1
    return -1


def _cuts(run: Run, strips: list[Rectangle]) -> bool:
    return any([run.left < strip.right and run.right > strip.left for strip in strips])


def _are_cells_of_rows(beside: list[Run], row: list[Card]) -> bool:
    """Whether the text beside the cards is their rows' labels, values or bullets, and no text of its own."""
    if not beside:
        return False
    levels = {nearest(run.baseline) + shift for card in row for run in card.runs for shift in range(-1, 2)}
    aligned = [run for run in beside if nearest(run.baseline) in levels]
    worded = [run for run in beside if not is_marker(run)]
    if len(row) == 1 and row_count(worded) < _FEWEST_BESIDE:
        return True
    in_step = all([card.runs[0].size == beside[0].size for card in row]) or not row[0].is_drawn
    return len(aligned) > (0.6 if in_step else 0.9) * len(beside) and not _run_on(worded)


def _has_sentences(runs: list[Run]) -> bool:
    return len([run for run in runs if is_prose(run) and not is_numeric(run.words[0].text)]) > 1


def _run_on(runs: list[Run]) -> bool:
    """Whether they are the lines of sentences."""
    wrapped = [k for k in range(1, len(runs)) if is_prose(runs[k - 1]) and runs[k].words[0].text[0].islower()]
    return len(wrapped) > 0.4 * len(runs)


def _is_row_of_table(
    runs: list[Run], band: Rectangle, strips: list[Rectangle], beside: list[Run], rules: list[Rule]
) -> bool:
    """A row of wrapped cells has rules through it or along it, or other rows next to it."""
    reach = _NEXT_ROW_EMS * runs[len(runs) // 2].size
    columns = [*strips, enclosing([box_of(run) for run in beside])] if len(strips) == 1 else strips
    first, last = min([strip.right for strip in columns]), max([strip.left for strip in columns])
    ruled = [rule for rule in rules if rule.start < first and rule.end > last]
    ruled = [rule for rule in ruled if band.top - reach < rule.at < band.bottom + reach]
    if len(ruled) > 1 and ruled[-1].at > band.top:
        return True
    under = [run for run in runs if band.bottom <= run.baseline < band.bottom + reach + run.size]
    over = [run for run in runs if band.top - 2 * reach < run.baseline <= band.top]
    return _strips_met(under, columns) > 1 or (_strips_met(over, columns) > 1 and row_count(over) > _MOST_HEAD_ROWS)


def _strips_met(runs: list[Run], strips: list[Rectangle]) -> int:
    met: set[int] = set()
    for run in runs:
        touched = [k for k in range(len(strips)) if run.left < strips[k].right and run.right > strips[k].left]
        if len(touched) == 1:
            met.add(touched[0])
    return len(met)


def _top_of_heads(runs: list[Run], band: Rectangle, strips: list[Rectangle]) -> float:
    """Each card may have its heading just above it."""
    top = band.top
    for _ in range(_MOST_HEAD_ROWS):
        near: list[Run] = [run for run in runs if top - _HEAD_EMS * run.size < run.baseline <= top]
        lowest = max([run.baseline for run in near], default=top)
        heads = [run for run in near if run.baseline > lowest - 0.5 * run.size]
        reached = sum([_strips_met([run], strips) for run in heads])
        if _strips_met(heads, strips) < len(strips) or reached < len(heads):
            break
        top = min([box_of(run).top for run in heads])
    return top


def _is_drawn_by_columns(row: list[Card], below: list[Run]) -> bool:
    """Whether the file goes on down the page before it draws the row's last card."""
    starts: list[int] = [card.runs[0].drawn for card in row]
    first, last = min(starts), max(starts)
    return len([run for run in below if first < run.drawn < last]) > 1


def _stand_in_columns(runs: list[Run], strips: list[Rectangle]) -> bool:
    """Whether the text around the cards is in columns too, each of which then reads on through its card."""
    prose = [run for run in runs if is_prose(run) and len(run.words) > 3]
    return len([run for run in prose if run.left > strips[0].right]) >= _FEWEST_COLUMN_LINES
