"""Which lines make each listing. A network of its own decides, and is asked only about pages that may hold one."""

from functools import cache
from itertools import pairwise
from typing import NamedTuple

from rubricator.layout.line import TextLine
from rubricator.networks.network import SHIPPED, Network, sigmoid
from rubricator.structure.code.candidates import TYPED_SHARE, candidate_lines, is_statement, typed_share
from rubricator.structure.code.features import code_inputs
from rubricator.structure.code.fixed_pitch import FixedFonts
from rubricator.structure.furniture.features import PAGE_NUMBER
from rubricator.structure.furniture.roles import FURNITURE_CHANCE
from rubricator.structure.lines.style import DocumentStyle

_CONCEIVABLE, _DECIDED = 0.1, 0.6
_SURE_ALONE = 0.7  # a single line in a fixed pitch is as often a name, an address or the end of a sentence
_MOST_BRIDGED = 6  # doubtful lines between two of code
_LEAST_STATEMENTS = 0.1  # of the lines
_CLOSE_EMS, _ONE_BLANK_EMS, _TWO_BLANKS_EMS = 1.7, 3.1, 4.6
_LINES_AT_ONCE = 3000


class Listing(NamedTuple):
    """Its part on one page."""

    lines: list[TextLine]
    chance: float


@cache
def _shipped_network() -> Network:
    return Network.load(SHIPPED / "code.npz")


def find_listings(style: DocumentStyle, furniture_chances: list[float]) -> list[Listing]:
    """It amends the chances, since a brace that opens page after page is no running head."""
    fonts = FixedFonts(style.lines)
    typed = typed_share(style, fonts)
    lines, listings = candidate_lines(style, fonts, typed), []
    for batch in _batches(lines):
        chances, starts = sigmoid(_shipped_network()(code_inputs(batch, style, fonts, typed))).T.tolist()
        _add_neighbours(batch, chances, fonts)
        _bridge_doubts(batch, chances, fonts)
        _settle_furniture(batch, chances, furniture_chances)
        for first, end in _stretches(batch, chances, starts):
            chance = sum(chances[first:end]) / (end - first)
            if (end - first > 1 or chance > _SURE_ALONE) and _is_evident(batch[first:end], fonts, typed):
                listings.append(Listing(batch[first:end], chance))
    return listings


def _batches(lines: list[TextLine]) -> list[list[TextLine]]:
    """Whole pages, and few enough that a long manual needs little memory."""
    batches: list[list[TextLine]] = []
    for line in lines:
        if not batches or (len(batches[-1]) >= _LINES_AT_ONCE and line.page_index != batches[-1][-1].page_index):
            batches.append([])
        batches[-1].append(line)
    return batches


def _are_near(one: TextLine, other: TextLine, ems: float) -> bool:
    reach = ems * max(one.largest_size, other.largest_size)
    return one.page_index == other.page_index and abs(one.baseline - other.baseline) < reach


def _is_evident(lines: list[TextLine], fonts: FixedFonts, typed: float) -> bool:
    """Where its pitch does not set it off from the document's text, a listing has to hold statements."""
    if typed < TYPED_SHARE and sum(map(fonts.share_of, lines)) > 0.4 * len(lines):
        return True
    return sum(map(is_statement, lines)) >= max(2, _LEAST_STATEMENTS * len(lines))


def _add_neighbours(lines: list[TextLine], chances: list[float], fonts: FixedFonts) -> None:
    """A doubtful line in the type of the code close beside it is code too, as is a lone brace or a line's number."""
    for step, places in ((1, range(1, len(lines))), (-1, range(len(lines) - 2, -1, -1))):
        for k in places:
            if chances[k] <= 0.5 < chances[k - step]:
                line, code = lines[k], lines[k - step]
                is_alike = line.closing_face.equals(code.closing_face) and fonts.share_of(line) > 0.9
                is_scrap = not line.phrase.count and (line.text.isdecimal() or fonts.holds(line.words[-1]))
                if (is_scrap or (is_alike and chances[k] > _CONCEIVABLE)) and _are_near(line, code, _CLOSE_EMS):
                    chances[k] = _DECIDED


def _bridge_doubts(lines: list[TextLine], chances: list[float], fonts: FixedFonts) -> None:
    """A comment in words is code if it stands close between lines of code, in their size."""
    for above, below in pairwise([k for k, chance in enumerate(chances) if chance > 0.5]):
        if not 1 < below - above <= _MOST_BRIDGED + 1:
            continue
        for k in range(above, below):
            line, is_fixed = lines[k], fonts.holds(lines[k].words[-1])
            is_close = _are_near(lines[k + 1], line, _ONE_BLANK_EMS if is_fixed else _CLOSE_EMS)
            if not (
                is_close and line.largest_size == lines[below].largest_size and (is_fixed or chances[k] > _CONCEIVABLE)
            ):
                break
        else:
            chances[above + 1 : below] = [_DECIDED] * (below - above - 1)


def _settle_furniture(lines: list[TextLine], chances: list[float], furniture_chances: list[float]) -> None:
    """A line that seems both is code if it goes on from code, downwards or upwards."""
    both = [k for k, line in enumerate(lines) if chances[k] > 0.5 and furniture_chances[line.index] > FURNITURE_CHANCE]
    for step, places in ((1, both), (-1, both[::-1])):
        for k in places:
            beside = k - step
            if 0 <= beside < len(lines) and chances[beside] > 0.5:
                is_near = _are_near(
                    lines[k], lines[beside], _CLOSE_EMS if PAGE_NUMBER(lines[k].text) else _ONE_BLANK_EMS
                )
                if is_near and furniture_chances[lines[beside].index] <= FURNITURE_CHANCE:
                    furniture_chances[lines[k].index] = 0.0
    for k in both:
        if furniture_chances[lines[k].index] > FURNITURE_CHANCE:
            chances[k] = 0.0


def _stretches(lines: list[TextLine], chances: list[float], starts: list[float]) -> list[tuple[int, int]]:
    """The first place and the end of each listing."""
    found: list[tuple[int, int]] = []
    for k, chance in enumerate(chances):
        if chance <= 0.5:
            continue
        line, before = lines[k], lines[k - 1]
        follows = bool(found) and found[-1][1] == k and line.page_index == before.page_index
        if follows and not _starts_listing(line, before, starts[k]):
            found[-1] = found[-1][0], k + 1
        else:
            found.append((k, k + 1))
    return found


def _starts_listing(line: TextLine, before: TextLine, chance: float) -> bool:
    """Blank lines part two listings only if a frame does too, or if the network has next to no doubt."""
    if chance <= 0.5 or _are_near(line, before, _CLOSE_EMS):
        return False
    is_ruled_off = line.rule_above < 1.6 * line.size and before.rule_below < 1.6 * before.size
    return is_ruled_off or chance > 0.97 or not _are_near(line, before, _TWO_BLANKS_EMS)
