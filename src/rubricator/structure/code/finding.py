"""Which lines make each listing. A network of its own decides, and is asked only about pages that may hold one."""

from functools import cache
from itertools import pairwise
from typing import NamedTuple

from rubricator.layout.line import TextLine
from rubricator.networks.network import SHIPPED, Network, sigmoid
from rubricator.structure.code.candidates import candidate_lines, typed_share
from rubricator.structure.code.features import code_inputs
from rubricator.structure.code.fixed_pitch import FixedFonts
from rubricator.structure.furniture.features import PAGE_NUMBER
from rubricator.structure.furniture.roles import FURNITURE_CHANCE
from rubricator.structure.lines.style import DocumentStyle

_SURE_ALONE = 0.7  # a single line in a fixed pitch is as often a name, an address or the end of a sentence
_MOST_BRIDGED = 2  # doubtful lines between two of code
_CLOSE_EMS, _ONE_BLANK_EMS = 1.6, 2.9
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
        _bridge_doubts(batch, chances)
        _settle_furniture(batch, chances, furniture_chances)
        for first, end in _stretches(batch, chances, starts):
            chance = sum(chances[first:end]) / (end - first)
            if end - first > 1 or chance > _SURE_ALONE:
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


def _is_under(line: TextLine, above: TextLine, ems: float) -> bool:
    return line.page_index == above.page_index and 0 < line.baseline - above.baseline < ems * line.size


def _bridge_doubts(lines: list[TextLine], chances: list[float]) -> None:
    """A comment in words is code if it stands close between lines of code, in their size."""
    sure = [k for k, chance in enumerate(chances) if chance > 0.5]
    for above, below in pairwise(sure):
        if 1 < below - above <= _MOST_BRIDGED + 1 and min(chances[above:below]) > 0.1:
            steps = range(above, below)
            if all(_is_under(lines[k + 1], lines[k], _CLOSE_EMS) and lines[k].size == lines[below].size for k in steps):
                chances[above + 1 : below] = [0.51] * (below - above - 1)


def _settle_furniture(lines: list[TextLine], chances: list[float], furniture_chances: list[float]) -> None:
    """A line that seems both is code if it goes on from code, downwards or upwards."""
    both = [k for k, line in enumerate(lines) if chances[k] > 0.5 and furniture_chances[line.index] > FURNITURE_CHANCE]
    for step, places in ((1, both), (-1, both[::-1])):
        for k in places:
            beside = k - step
            if 0 <= beside < len(lines) and chances[beside] > 0.5 and not PAGE_NUMBER(lines[k].text):
                is_near = _is_under(lines[max(k, beside)], lines[min(k, beside)], _ONE_BLANK_EMS)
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
        if follows and (starts[k] <= 0.5 or _is_under(line, before, _CLOSE_EMS)):
            found[-1] = found[-1][0], k + 1
        else:
            found.append((k, k + 1))
    return found
