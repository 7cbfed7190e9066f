"""What the row network sees of each text row: its own pieces, the rules near it, and how each column goes on."""

# Compiled with Cython.

from dataclasses import dataclass, field
from typing import final

from rubricator.c_types import Hash
from rubricator.geometry import median
from rubricator.layout.tables.grid import Grid
from rubricator.layout.tables.networks import as_one_group
from rubricator.layout.tables.pieces import Piece
from rubricator.layout.tables.wording import is_marker, is_unfinished, is_unit, is_year_or_unit
from rubricator.lettering import COLON, DIGIT, LOWER, OPEN, STOP, UPPER, Phrase, kind_at, opening_kind
from rubricator.networks.features import FeatureRows, log_count, soft
from rubricator.networks.network import Inputs

_ALIGNED = 1.2
_TIGHT_EMS = 1.5


@final
@dataclass(slots=True, eq=False)
class _Pair:
    """A piece and the one above it in its column."""

    upper: Piece
    lower: Piece
    leading: float  # in ems
    is_ruled: bool
    fill: float  # how much of the column the upper would fill with the lower's first word
    reads_on: bool


@final
@dataclass(slots=True, eq=False)
class _Facts:
    """Of one text row."""

    top: float
    bottom: float
    size: float
    first_drawn: int  # the least and the greatest `order` of its pieces
    last_drawn: int
    values: int = 0
    data: int = 0  # values that are no years or units
    bold: int = 0
    spanning: int = 0
    ruled: int = 0  # columns with a rule above
    pairs: list[_Pair] = field(default_factory=list)
    bridges: int = 0  # close pairs with one piece above this text row and one below
    read_bridges: int = 0  # those that read on
    is_drawn_across: bool = False  # the file draws something from here on before something above


def reads_on(upper: Piece, lower: Piece) -> bool:
    """Whether the wording shows the lower piece to be the rest of the upper."""
    above, below = upper.text, lower.text
    if upper.filler > 0 or above[-1] == ":" or (above[-1].isdigit() and not below[0].isalpha()):
        return False
    starts_small = below.lstrip("(")[:1].islower() if below[0] == "(" else below[0].islower()
    return (starts_small and (" " in above or not above[0].islower())) or is_unfinished(above)


def row_inputs(grid: Grid) -> Inputs:
    count = len(grid.text_rows)
    facts: list[_Facts] = [_facts_of(grid, k) for k in range(count)]
    _add_pairs(facts, grid)
    _note_drawing_order(facts)
    norms = _Norms(facts, grid)
    row = FeatureRows(count)
    words: list[Hash] = []
    band_start, band_end, data_above = 0, 0, 0
    for k in range(count):
        if k == band_end:
            band_start, band_end = k, k + 1
            while band_end < count and 2 * facts[band_end].ruled <= grid.width:
                band_end += 1
        row.add("place", log_count(k + 1, 12))
        row.add("rows_below", log_count(count - k, 12))
        row.add("data_above", log_count(data_above + 1, 4))
        row.add("in_first_band", band_start == 0)
        row.add("in_last_band", band_end == count)
        row.add("place_in_band", log_count(k - band_start + 1, 12))
        row.add("rest_of_band", log_count(band_end - k, 12))
        row.add("band_share", (band_end - band_start) / count)
        _add_own(row, grid, k, facts[k], norms)
        _add_spacing(row, grid, k, facts, norms)
        _add_all_pairs(row, facts[k], norms)
        _add_main_pairs(row, facts[k], norms)
        row.end_row()
        data_above += 2 * facts[k].data >= len(grid.text_rows[k].pieces)
        first = grid.text_rows[k].pieces[0]
        phrase = Phrase().read(first.text, 0, len(first.text))
        words += (phrase.first, phrase.last)
    return as_one_group(row, words)


def _facts_of(grid: Grid, k: int) -> _Facts:
    pieces = grid.text_rows[k].pieces
    facts = _Facts(pieces[0].top, pieces[0].bottom, pieces[0].size, pieces[0].order, pieces[0].order)
    for piece in pieces:
        facts.top, facts.bottom = min(facts.top, piece.top), max(facts.bottom, piece.bottom)
        facts.first_drawn, facts.last_drawn = min(facts.first_drawn, piece.order), max(facts.last_drawn, piece.order)
        facts.size = max(facts.size, piece.size)
        facts.values += piece.is_value
        facts.data += piece.is_value and not is_year_or_unit(piece.text)
        facts.bold += piece.bold
        facts.spanning += piece.last > piece.first
    facts.ruled = grid.count_ruled(k, 0, grid.width - 1)
    return facts


def _add_pairs(facts: list[_Facts], grid: Grid) -> None:
    latest: list[Piece | None] = [None] * grid.width
    for k in range(len(facts)):
        for piece in grid.text_rows[k].pieces:
            upper: Piece | None = None
            for column in range(piece.first, piece.last + 1):
                above = latest[column]
                if above is not None and above.text_row < k and (upper is None or above.text_row > upper.text_row):
                    upper = above
                latest[column] = piece
            if upper is not None:
                pair = _pair_of(upper, piece, grid)
                facts[k].pairs.append(pair)
                if pair.leading < _TIGHT_EMS and not pair.is_ruled:
                    for between in range(upper.text_row + 1, k):
                        bridged = facts[between]
                        bridged.bridges += 1
                        bridged.read_bridges += pair.reads_on


def _pair_of(upper: Piece, lower: Piece, grid: Grid) -> _Pair:
    leading = (lower.centre_y() - upper.centre_y()) / max(upper.size, lower.size)
    room = max(grid.columns[upper.last].right - grid.columns[upper.first].left, 1.0)
    fill = (upper.width() + lower.first_word_right - lower.left + 0.3 * upper.size) / room
    is_ruled = grid.is_ruled_between(upper.text_row, lower.text_row, lower.first)
    return _Pair(upper, lower, leading, is_ruled, fill, not lower.is_value and reads_on(upper, lower))


def _note_drawing_order(facts: list[_Facts]) -> None:
    """A file that draws cell by cell finishes a row before it starts the next."""
    earliest: list[int] = [one.first_drawn for one in facts]
    for k in range(len(facts) - 2, -1, -1):
        earliest[k] = min(earliest[k], earliest[k + 1])
    latest = -1
    for k in range(len(facts)):
        own = facts[k]
        own.is_drawn_across, latest = earliest[k] < latest, max(latest, own.last_drawn)


@final
class _Norms:
    """What is usual in one table. Leadings are in ems."""

    size: float
    leading: float
    least_leading: float
    wrapped_leading: float  # that of the pieces that read on
    value_leading: float  # that from one value to the next
    ruled: float  # this and the next four are shares of the text rows
    with_data: float
    bold: float
    drawn_across: float
    with_stub: float

    def __init__(self, facts: list[_Facts], grid: Grid) -> None:
        pairs: list[_Pair] = [pair for one in facts for pair in one.pairs]
        leadings: list[float] = sorted([pair.leading for pair in pairs] or [1.2])
        self.size = median([one.size for one in facts])
        self.leading, self.least_leading = leadings[len(leadings) // 2], leadings[len(leadings) // 12]
        wrapped: list[float] = sorted([pair.leading for pair in pairs if pair.reads_on] or [1.2])
        self.wrapped_leading = wrapped[len(wrapped) // 4]
        values: list[float] = sorted([pair.leading for pair in pairs if pair.upper.is_value and pair.lower.is_value])
        self.value_leading = values[len(values) // 4] if values else self.leading
        self.ruled = len([one for one in facts if 2 * one.ruled > grid.width]) / len(facts)
        self.with_data = len([one for one in facts if one.data > 0]) / len(facts)
        self.bold = len([one for one in facts if one.bold > 0]) / len(facts)
        self.drawn_across = len([one for one in facts if one.is_drawn_across]) / len(facts)
        self.with_stub = len([text_row for text_row in grid.text_rows if text_row.has_stub()]) / len(facts)


def _add_own(row: FeatureRows, grid: Grid, k: int, facts: _Facts, norms: _Norms) -> None:
    pieces = grid.text_rows[k].pieces
    first, count = pieces[0], len(pieces)
    row.add("columns", log_count(grid.width, 12))
    row.add("boxed", grid.boxed)
    row.add("table_ruled", norms.ruled)
    row.add("table_with_data", norms.with_data)
    row.add("table_bold", norms.bold)
    row.add("table_drawn_across", norms.drawn_across)
    row.add("table_with_stub", norms.with_stub)
    row.add("pieces", log_count(count, 12))
    row.add("filled", count / grid.width)
    row.add("has_stub", first.first == 0)
    row.add("is_only_stub", first.first == 0 and count == 1)
    row.add("reaches_last_column", pieces[-1].last == grid.width - 1)
    row.add("values", facts.values / count)
    row.add("data", facts.data / count)
    row.add("units", len([piece for piece in pieces if is_unit(piece.text)]) / count)
    row.add("repeated", len([piece for piece in pieces if piece.text == pieces[-1].text]) / count if count > 1 else 0.0)
    row.add("data_of_columns", facts.data / grid.width)
    row.add("bold", facts.bold / count)
    row.add("last_is_bold", pieces[-1].bold)
    row.add("italic", first.line.word_at(first.start).style.italic)
    row.add("spanning", facts.spanning / count)
    row.add("size", 4 * (facts.size / norms.size - 1))
    row.add("backing", 2 * first.line.backing)
    row.add("first_is_value", first.is_value)
    row.add("first_length", log_count(len(first.text), 80))
    row.add("first_indent", soft(2 * (first.left - grid.columns[first.first].left) / first.size))
    row.add("first_opens_small", opening_kind(first.text) == LOWER)
    row.add("first_opens_bracket", first.text[0] == "(")
    row.add("first_ends_colon", first.text[-1] == ":")
    row.add("first_has_leader", first.filler > 0)
    row.add("first_in_capitals", first.text.isupper())


def _add_spacing(row: FeatureRows, grid: Grid, k: int, facts: list[_Facts], norms: _Norms) -> None:
    own, above = facts[k], facts[max(k - 1, 0)]
    step = (grid.heights[k] - grid.heights[max(k - 1, 0)]) / max(own.size, above.size)
    row.add("step", soft(2 * step))
    row.add("blank", soft(4 * (own.top - above.bottom) / own.size) if k > 0 else 0.0)
    row.add("step_against_usual", soft(6 * (step - norms.leading)))
    row.add("step_against_least", soft(6 * (step - norms.least_leading)))
    row.add("step_against_wrapped", soft(6 * (step - norms.wrapped_leading)))
    row.add("step_against_values", soft(6 * (step - norms.value_leading)))
    row.add("values_against_wrapped", soft(6 * (norms.value_leading - norms.wrapped_leading)))
    row.add("is_drawn_across", own.is_drawn_across)
    row.add("has_rule", own.ruled > 0)
    row.add("ruled", own.ruled / grid.width)
    row.add("ruled_stub", grid.is_ruled(k, 0))
    row.add("ruled_last", grid.is_ruled(k, grid.width - 1))
    row.add("rules", log_count(len(grid.rules_above[k]) + 1, 6))
    row.add("ruled_below", grid.count_ruled(k + 1, 0, grid.width - 1) / grid.width)
    row.add("bridges", log_count(own.bridges + 1, 4))
    row.add("read_bridges", log_count(own.read_bridges + 1, 4))


def _add_all_pairs(row: FeatureRows, facts: _Facts, norms: _Norms) -> None:
    close, wrapped, read, values, ruled, unlike, next_row, restyled, least = 0, 0, 0, 0, 0, 0, 0, 0, 6.0
    for pair in facts.pairs:
        upper, lower = pair.upper, pair.lower
        is_close = pair.leading < _TIGHT_EMS and not pair.is_ruled
        close += is_close
        wrapped += is_close and pair.fill > 0.95 and not upper.is_value and not lower.is_value
        read += is_close and pair.reads_on
        values += upper.is_value and lower.is_value
        ruled += pair.is_ruled
        unlike += upper.first != lower.first or upper.last != lower.last
        next_row += upper.text_row + 1 == lower.text_row
        restyled += upper.bold != lower.bold
        least = min(least, pair.leading)
    count = max(len(facts.pairs), 1)
    row.add("pairs", log_count(len(facts.pairs) + 1, 9))
    row.add("close_pairs", close / count)
    row.add("wrapped_pairs", wrapped / count)
    row.add("pairs_that_read_on", read / count)
    row.add("any_reads_on", read > 0)
    row.add("value_pairs", values / count)
    row.add("value_pair_count", log_count(values + 1, 6))
    row.add("ruled_pairs", ruled / count)
    row.add("unlike_pairs", unlike / count)
    row.add("pairs_with_row_above", next_row / count)
    row.add("restyled_pairs", restyled / count)
    row.add("least_leading", soft(2 * least))
    row.add("least_against_wrapped", soft(6 * (least - norms.wrapped_leading)))


_OF_A_PAIR = (
    "exists leading against_wrapped rows_apart is_ruled fill is_full reads_on indent is_flush is_centred restyled "
    "upper_is_value upper_words upper_ends_stop upper_ends_colon upper_ends_digit lower_is_value lower_opens_small "
    "lower_opens_capital lower_opens_bracket lower_is_marked open_alike"
).split()
_STUB: list[str] = [f"stub_{name}" for name in _OF_A_PAIR]
_OTHER: list[str] = [f"other_{name}" for name in _OF_A_PAIR]


def _add_main_pairs(row: FeatureRows, facts: _Facts, norms: _Norms) -> None:
    """That of the first column, and of the others the one with the longest text."""
    stub: _Pair | None = None
    other: _Pair | None = None
    for pair in facts.pairs:
        if pair.lower.first == 0:
            stub = pair
        elif other is None or len(pair.upper.text) > len(other.upper.text):
            other = pair
    _add_pair(row, stub, _STUB, norms)
    _add_pair(row, other, _OTHER, norms)


def _add_pair(row: FeatureRows, pair: _Pair | None, names: list[str], norms: _Norms) -> None:
    if pair is None:
        for name in names:
            row.add(name, 0.0)
        return
    upper, lower = pair.upper, pair.lower
    ending, opening = kind_at(upper.text, len(upper.text) - 1), opening_kind(lower.text)
    row.add(names[0], 1.0)
    row.add(names[1], soft(2 * pair.leading))
    row.add(names[2], soft(6 * (pair.leading - norms.wrapped_leading)))
    row.add(names[3], log_count(lower.text_row - upper.text_row, 6))
    row.add(names[4], pair.is_ruled)
    row.add(names[5], min(pair.fill, 1.5))
    row.add(names[6], pair.fill > 0.97)
    row.add(names[7], pair.reads_on)
    row.add(names[8], soft(3 * (lower.left - upper.left) / lower.size))
    row.add(names[9], abs(lower.left - upper.left) < _ALIGNED or abs(lower.right - upper.right) < _ALIGNED)
    row.add(names[10], abs(lower.centre_x() - upper.centre_x()) < _ALIGNED)
    row.add(names[11], upper.line.word_at(upper.end - 1).style.font != lower.line.word_at(lower.start).style.font)
    row.add(names[12], upper.is_value)
    row.add(names[13], log_count(upper.text.count(" ") + 1, 12))
    row.add(names[14], ending == STOP)
    row.add(names[15], ending == COLON)
    row.add(names[16], ending == DIGIT)
    row.add(names[17], lower.is_value)
    row.add(names[18], opening == LOWER)
    row.add(names[19], opening == UPPER)
    row.add(names[20], opening == OPEN)
    row.add(names[21], is_marker(lower.text[:6].partition(" ")[0]))
    row.add(names[22], upper.text[0] == lower.text[0])
