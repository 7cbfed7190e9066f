"""Gutters: the upright strips of a table that might part two columns, and what the column network sees of each."""

# Compiled with Cython.

from dataclasses import dataclass
from math import inf
from operator import attrgetter
from typing import final

from rubricator.geometry import Rectangle, count_below
from rubricator.layout.line import Rule
from rubricator.layout.tables.networks import as_one_group
from rubricator.layout.tables.pieces import Piece, TextRow
from rubricator.layout.tables.wording import is_marker, is_sign
from rubricator.networks.features import FeatureRows, log_count, soft
from rubricator.networks.network import Inputs

_SAME_RULE, _ALIGNED = 3.5, 1.2
_MOST_CROSSED = 0.7  # of the text rows
_HEAD_ROWS = 3
_BY_X = attrgetter("x")


@final
@dataclass(slots=True, eq=False)
class _Side:
    """Counts of the nearest pieces on one side of a gutter, one from each text row that does not cross it."""

    pieces: int = 0
    own: int = 0  # those that reach into the strip between this gutter and the next on that side
    within: int = 0  # those that lie wholly in that strip
    values: int = 0
    signs: int = 0
    markers: int = 0
    in_head: int = 0
    flush_near: int = 0  # with the piece before, at the edge that faces the gutter
    flush_far: int = 0
    centred: int = 0
    width: float = 0.0
    latest: Piece | None = None


@final
@dataclass(slots=True, eq=False)
class Gutter:
    """Some text ends at `left`, and the next starts at `right`. Text of other rows may cross it."""

    left: float
    right: float
    x: float
    crossed: int
    before: _Side
    after: _Side
    ruled: float = 0.0  # the length of the upright rules in it
    crossed_in_head: int = 0
    crossed_by_lone: int = 0  # the only piece of its text row
    crossed_by_first: int = 0
    crossed_by_value: int = 0
    crossed_at_space: int = 0
    gaps: int = 0  # text rows with a piece on each side
    # Of those gaps, the ones that have no clearer gutter in them.
    votes: int = 0
    wide_votes: int = 0
    value_votes: int = 0
    head_votes: int = 0
    voted_width: float = 0.0
    narrowest_vote: float = 20.0
    rule_breaks: int = 0
    rule_ends: int = 0

    def clearness(self) -> float:
        """For comparing two: less text crosses the clearer one, or else it is ruled or wider."""
        return self.ruled + self.right - self.left - 1000 * self.crossed


def find_gutters(text_rows: list[TextRow], upright_rules: list[Rule]) -> list[Gutter]:
    """From the left. An upright rule is one too, whatever crosses it."""
    lefts: list[float] = sorted([piece.left for text_row in text_rows for piece in text_row.pieces])
    rights: list[float] = sorted([piece.right for text_row in text_rows for piece in text_row.pieces])
    gutters: list[Gutter] = []
    ended = 0
    for k in range(1, len(lefts)):
        before = ended
        while ended < k and rights[ended] <= lefts[k]:
            ended += 1
        if ended > before and k - ended <= _MOST_CROSSED * len(text_rows):
            left = rights[ended - 1]
            gutters.append(Gutter(left, lefts[k], (left + lefts[k]) / 2, k - ended, _Side(), _Side()))
    starts: list[float] = [gutter.left for gutter in gutters]
    for rule in upright_rules:
        if rights[0] - _SAME_RULE < rule.at < lefts[-1] + _SAME_RULE:
            place = count_below(starts, rule.at + _SAME_RULE) - 1
            if place >= 0 and rule.at < gutters[place].right + _SAME_RULE:
                gutter = gutters[place]
            elif len(gutters) > len(starts) and rule.at - gutters[-1].x < _SAME_RULE:
                gutter = gutters[-1]
            else:
                crossed = count_below(lefts, rule.at) - count_below(rights, rule.at)
                gutter = Gutter(rule.at, rule.at, rule.at, crossed, _Side(), _Side())
                gutters.append(gutter)
            if rule.end - rule.start > gutter.ruled:
                gutter.x = min(max(rule.at, gutter.left), gutter.right)
            gutter.ruled += rule.end - rule.start
    gutters.sort(key=_BY_X)
    return gutters


def gutter_inputs(gutters: list[Gutter], text_rows: list[TextRow], level_rules: list[Rule], area: Rectangle) -> Inputs:
    for k in range(len(text_rows)):
        _count_text_row(gutters, text_rows[k].pieces, k < _HEAD_ROWS)
    _count_rule_ends(gutters, level_rules)
    size, height = text_rows[len(text_rows) // 2].pieces[0].size, len(text_rows)
    ruled = len([gutter for gutter in gutters if gutter.ruled > 0.5 * area.height()])
    most_votes = max([gutter.votes for gutter in gutters])
    row = FeatureRows(len(gutters))
    for k in range(len(gutters)):
        gutter = gutters[k]
        start = gutters[k - 1].right if k > 0 else area.left
        end = gutters[k + 1].left if k + 1 < len(gutters) else area.right
        row.add("is_first", k == 0)
        row.add("is_last", k + 1 == len(gutters))
        row.add("place", (gutter.x - area.left) / max(area.width(), 1.0))
        row.add("from_left", soft((gutter.left - area.left) / size))
        row.add("from_right", soft((area.right - gutter.right) / size))
        row.add("text_rows", log_count(height, 60))
        row.add("width", soft(2 * (gutter.right - gutter.left) / size))
        row.add("strip_before", soft((gutter.left - start) / size))
        row.add("strip_after", soft((end - gutter.right) / size))
        row.add("is_ruled", gutter.ruled > 0)
        row.add("ruled", min(gutter.ruled / max(area.height(), 1.0), 1.0))
        row.add("ruled_gutters", log_count(ruled + 1, 6))
        row.add("rule_breaks", log_count(gutter.rule_breaks + 1, 9))
        row.add("rule_ends", log_count(gutter.rule_ends + 1, 9))
        row.add("level_rules", log_count(len(level_rules) + 1, 20))
        row.add("votes_of_most", gutter.votes / max(most_votes, 1))
        _add_crossings(row, gutter, height)
        _add_votes(row, gutter, height)
        _add_side(row, gutter.before, _BEFORE, height, size)
        _add_side(row, gutter.after, _AFTER, height, size)
        row.end_row()
    return as_one_group(row, [])


def _count_text_row(gutters: list[Gutter], pieces: list[Piece], is_head: bool) -> None:
    following = 0  # the first piece that ends beyond the gutter
    clearest: Gutter | None = None
    for k in range(len(gutters)):
        gutter, passed = gutters[k], following
        while following < len(pieces) and pieces[following].right <= gutter.x:
            following += 1
        is_crossed = following < len(pieces) and pieces[following].left < gutter.x
        if clearest is not None and (following > passed or is_crossed):
            _vote(clearest, pieces[passed - 1], pieces[passed], is_head)
            clearest = None
        if is_crossed:
            _count_crossing(gutter, pieces, following, is_head)
            continue
        if following > 0:
            _count_side(gutter.before, pieces[following - 1], gutters[k - 1].x if k > 0 else -inf, gutter.x, is_head)
        if following < len(pieces):
            limit = gutters[k + 1].x if k + 1 < len(gutters) else inf
            _count_side(gutter.after, pieces[following], limit, gutter.x, is_head)
        if 0 < following < len(pieces):
            gutter.gaps += 1
            if clearest is None or gutter.clearness() > clearest.clearness():
                clearest = gutter
    if clearest is not None:
        _vote(clearest, pieces[following - 1], pieces[following], is_head)


def _vote(gutter: Gutter, before: Piece, after: Piece, is_head: bool) -> None:
    gap = (after.left - before.right) / after.size
    gutter.votes += 1
    gutter.wide_votes += gap > 1
    gutter.value_votes += before.is_value and after.is_value
    gutter.head_votes += is_head
    gutter.voted_width += min(gap, 10.0)
    gutter.narrowest_vote = min(gutter.narrowest_vote, gap)


def _count_crossing(gutter: Gutter, pieces: list[Piece], place: int, is_head: bool) -> None:
    piece = pieces[place]
    gutter.crossed_in_head += is_head
    gutter.crossed_by_lone += len(pieces) == 1
    gutter.crossed_by_first += place == 0
    gutter.crossed_by_value += piece.is_value
    gutter.crossed_at_space += piece.has_space_near(gutter.left, gutter.right)


def _count_side(side: _Side, piece: Piece, limit: float, x: float, is_head: bool) -> None:
    """`limit` is the x of the next gutter on that side."""
    is_before, latest = limit < x, side.latest
    side.pieces += 1
    if piece.right < limit if is_before else piece.left > limit:
        return
    side.own += 1
    side.within += piece.left >= limit if is_before else piece.right <= limit
    side.values += piece.is_value
    side.signs += is_sign(piece.text)
    side.markers += is_marker(piece.text)
    side.in_head += is_head
    side.width += piece.width()
    if latest is not None:
        flush_left, flush_right = abs(piece.left - latest.left) < _ALIGNED, abs(piece.right - latest.right) < _ALIGNED
        side.flush_near += flush_right if is_before else flush_left
        side.flush_far += flush_left if is_before else flush_right
        side.centred += abs(piece.centre_x() - latest.centre_x()) < _ALIGNED
    side.latest = piece


def _count_rule_ends(gutters: list[Gutter], level_rules: list[Rule]) -> None:
    """Each column may have its own short rule, under its label or above its total."""
    starts: list[float] = sorted([rule.start for rule in level_rules])
    ends: list[float] = sorted([rule.end for rule in level_rules])
    for gutter in gutters:
        left, right = gutter.left - _SAME_RULE, gutter.right + _SAME_RULE
        starting = count_below(starts, right) - count_below(starts, left)
        ending = count_below(ends, right) - count_below(ends, left)
        gutter.rule_breaks, gutter.rule_ends = min(starting, ending), starting + ending


def _add_crossings(row: FeatureRows, gutter: Gutter, height: int) -> None:
    crossed = max(gutter.crossed, 1)
    row.add("crossed", log_count(gutter.crossed + 1, 30))
    row.add("crossed_share", gutter.crossed / height)
    row.add("crossed_in_body", log_count(gutter.crossed - gutter.crossed_in_head + 1, 30))
    row.add("crossed_among_others", log_count(gutter.crossed - gutter.crossed_by_lone + 1, 30))
    row.add("crossed_by_first", gutter.crossed_by_first / crossed)
    row.add("crossed_by_value", log_count(gutter.crossed_by_value + 1, 9))
    row.add("crossed_at_space", gutter.crossed_at_space / crossed)


def _add_votes(row: FeatureRows, gutter: Gutter, height: int) -> None:
    votes = max(gutter.votes, 1)
    row.add("gaps", gutter.gaps / height)
    row.add("votes", log_count(gutter.votes + 1, 30))
    row.add("votes_share", gutter.votes / height)
    row.add("votes_of_gaps", gutter.votes / max(gutter.gaps, 1))
    row.add("votes_against_crossings", gutter.votes / (votes + gutter.crossed))
    row.add("wide_votes", gutter.wide_votes / votes)
    row.add("value_votes", gutter.value_votes / votes)
    row.add("head_votes", gutter.head_votes / 2)
    row.add("voted_width", soft(2 * gutter.voted_width / votes))
    row.add("narrowest_vote", soft(2 * gutter.narrowest_vote))


_OF_A_SIDE = "any own own_share within values signs markers in_head flush_near flush_far centred width".split()
_BEFORE: list[str] = [f"before_{name}" for name in _OF_A_SIDE]
_AFTER: list[str] = [f"after_{name}" for name in _OF_A_SIDE]


def _add_side(row: FeatureRows, side: _Side, names: list[str], height: int, size: float) -> None:
    own = max(side.own, 1)
    row.add(names[0], side.pieces / height)
    row.add(names[1], log_count(side.own + 1, 30))
    row.add(names[2], side.own / height)
    row.add(names[3], log_count(side.within + 1, 30))
    row.add(names[4], side.values / own)
    row.add(names[5], side.signs / own)
    row.add(names[6], side.markers / own)
    row.add(names[7], side.in_head / 2)
    row.add(names[8], side.flush_near / own)
    row.add(names[9], side.flush_far / own)
    row.add(names[10], side.centred / own)
    row.add(names[11], soft(side.width / own / size))
