"""Tables that lie sideways among upright text. Each becomes a part of its page, with a reading frame of its own."""

from copy import copy

from rubricator.geometry import CentreIndex, Rectangle, Shape, enclosing, split_at_gaps, turned
from rubricator.layout.figures import distance
from rubricator.layout.rows import find_rows
from rubricator.layout.runs import find_runs
from rubricator.layout.turned.labels import SAME_ANGLE
from rubricator.read.page import ASCENT, CURVE, DESCENT, FILL, HORIZONTAL, IMAGE, VERTICAL, frame_size
from rubricator.read.words import CHECK_BOXES, Bearing, PageWords, Word

_FEWEST_ROWS, _FEWEST_WORDS, _FEWEST_BARS = 3, 8, 3
_WIDEST_BLANK, _RULE_REACH = 4.0, 2.5  # ems
_LONG_LINE, _PASSAGE = 6, 16  # words
_MARGIN = 0.08  # of the page's height
_ACROSS = {HORIZONTAL: VERTICAL, VERTICAL: HORIZONTAL}


def turned_page(content: PageWords, turns: int) -> PageWords:
    """The page in its frame after some more clockwise quarter turns."""
    size = frame_size(content.page, content.turns)
    result = PageWords(content.page, (content.turns - turns) % 4)
    result.graphics = [_turned(graphic, size, turns) for graphic in content.graphics]
    for graphic in result.graphics:
        if turns % 2 and graphic.kind in _ACROSS:
            graphic.kind = _ACROSS[graphic.kind]
    for word in content.words:
        angle, x, y = content.bearings.get(word) or Bearing(0.0, word.left, word.baseline)
        x, y, _, _ = turned(x, y, x, y, *size, turns)
        new, angle = _turned(word, size, turns), (angle - 90 * turns + 180) % 360 - 180
        new.baseline, new.askew = y, abs(angle) > SAME_ANGLE
        if new.askew:
            result.bearings[new] = Bearing(angle, x, y)
        else:
            new.top, new.bottom = y - ASCENT * new.size, y + DESCENT * new.size
        result.words.append(new)
    return result


def _turned(box: Shape, size: tuple[float, float], turns: int) -> Shape:
    new = copy(box)
    new.left, new.top, new.right, new.bottom = turned(*box.box(), *size, turns)
    return new


def count_turned(content: PageWords, turns: int) -> int:
    """How many words so many clockwise quarter turns would set upright."""
    return sum(
        abs((bearing.angle - 90 * turns + 180) % 360 - 180) <= SAME_ANGLE for bearing in content.bearings.values()
    )


def has_passage(content: PageWords) -> bool:
    """Whether there is more upright running text than a page's header and footer."""
    _, height = frame_size(content.page, content.turns)
    body = [word for word in content.words if not word.askew and _MARGIN < word.baseline / height < 1 - _MARGIN]
    return sum(len(run.words) for run in find_runs(body) if len(run.words) >= _LONG_LINE) >= _PASSAGE


def around_sideways(content: PageWords, turns: int, is_main_text: bool = False) -> list[PageWords]:
    """The page in parts, if these turns set a table upright: what stands above and beside it, it, and what is below."""
    side = turned_page(content, turns)
    level = [word for word in side.words if not word.askew]
    others = CentreIndex([word for word in side.words if word.askew and word.text not in CHECK_BOXES])
    size = max(word.size for word in level[:: len(level) // 9 + 1]) if level else 0.0
    stacks = [level] if is_main_text else split_at_gaps(level, True, _WIDEST_BLANK * size)
    tables = [words for words in stacks if is_main_text or _is_table(words, side, others)]
    if not tables:
        return [content]
    chosen = {word for words in tables for word in words}
    area = enclosing(list(chosen))
    reach = _RULE_REACH * size
    around = Rectangle(area.left - reach, area.top - reach, area.right + reach, area.bottom + reach)
    chosen.update(_level_check_boxes(side, area))
    own_words = [word in chosen for word in side.words]
    own_graphics = [around.holds_centre_of(one) and one.height() < around.height() + reach for one in side.graphics]
    rest = _part(content, [not own for own in own_words], [not own for own in own_graphics])
    _, _, _, bottom = turned(*area.box(), *frame_size(side.page, side.turns), -turns)
    before, *after = _cut_at(rest, bottom)
    return [before, _part(side, own_words, own_graphics), *after]


def _level_check_boxes(side: PageWords, area: Rectangle) -> list[Word]:
    """A field runs no way, so one within the table is set upright with it."""
    boxes = [word for word in side.words if word.askew and word.text in CHECK_BOXES and distance(word, area) < 0]
    for box in boxes:
        box.askew, box.spaced, box.baseline = False, True, box.centre_y() + (ASCENT - DESCENT) / 2 * box.size
        del side.bearings[box]
    return boxes


def _is_table(words: list[Word], side: PageWords, others: CentreIndex) -> bool:
    """A chart's turned labels have its bars, curves or upright numbers among them."""
    if len(words) < _FEWEST_WORDS:
        return False
    rows, area = find_rows(find_runs(words)), enclosing(words)
    divided = sum(len(row) > 1 for row in rows)
    if divided < max(_FEWEST_ROWS, len(rows) / 4) or len(others.inside(area)) > len(words) / 4:
        return False
    centres, inside = CentreIndex(words), [one for one in side.graphics if area.holds_centre_of(one)]
    drawn = sum(one.area() for one in inside if one.kind in (CURVE, IMAGE))
    bars = {round(one.width()) for one in inside if one.kind == FILL and one.shade < 0.8 and not centres.inside(one)}
    return drawn < area.area() / 10 and len(bars) < _FEWEST_BARS


def _cut_at(content: PageWords, y: float) -> list[PageWords]:
    """In two, if more than a footer stands below this height."""
    words, graphics = [one.top > y for one in content.words], [one.top > y for one in content.graphics]
    below = _part(content, words, graphics)
    if not has_passage(below):
        return [content]
    return [_part(content, [not is_below for is_below in words], [not is_below for is_below in graphics]), below]


def _part(content: PageWords, has_word: list[bool], has_graphic: list[bool]) -> PageWords:
    part = PageWords(content.page, content.turns)
    part.words = [word for word, has in zip(content.words, has_word, strict=True) if has]
    part.graphics = [graphic for graphic, has in zip(content.graphics, has_graphic, strict=True) if has]
    part.bearings = {word: content.bearings[word] for word in part.words if word in content.bearings}
    return part
