"""A box's place in the text: the words in it and beside it, and its own word among them."""

from collections import defaultdict
from collections.abc import Iterable
from copy import copy

from rubricator.geometry import CentreIndex, Rectangle
from rubricator.read.page import ASCENT, DESCENT, Style
from rubricator.read.pdf.fonts import is_dingbats, restyled
from rubricator.read.words import CHECK_BOXES, Graphic, Word

CHECKED, UNCHECKED = CHECK_BOXES
MOST_BOXES = 1000  # on a page; more are a drawing's
_TICKS, _DOTS, _SQUARES = "xX☒×✓✔✕✖✗✘√☓🗴🗸", "•●■◼∎*", "☐☑□❏❐❑❒○◯"
_OFF_LEVEL, _LABEL_REACH = 0.62, 3.0  # ems


class CheckBox(Rectangle):
    def __init__(self, area: Rectangle, inner: list[Word]) -> None:
        self.left, self.top, self.right, self.bottom = area.box()
        self.is_checked = False
        self.inner = inner  # the signs that draw it or its mark
        self.before: Word | None = None  # the nearest words on its line
        self.after: Word | None = None

    def label(self) -> Word | None:
        """The word next to it, and the one after it if both are."""
        if self.after and self.after.left - self.right < _LABEL_REACH * self.after.size:
            return self.after
        return self.before if self.before and self.left - self.before.right < _LABEL_REACH * self.before.size else None


class Surroundings:
    """Finds the words in and beside the boxes of one page."""

    def __init__(self, words: list[Word]) -> None:
        self._words, self._centres = words, CentreIndex(words)

    def inside(self, area: Rectangle) -> list[Word]:
        return [self._words[k] for k in self._centres.inside(area)]

    def box_at(self, area: Rectangle) -> CheckBox:
        box = CheckBox(area, [word for word in self.inside(area) if is_sign(word)])
        reach = max(area.height(), 10.0)
        for k in self._centres.heights.between(area.top - reach, area.bottom + reach):
            word = self._words[k]
            off_level = abs(word.centre_y() - area.centre_y())
            if word.askew or word in box.inner or off_level > max(_OFF_LEVEL * word.size, area.height() / 2):
                continue
            if word.centre_x() > area.centre_x():
                box.after = word if box.after is None or word.left < box.after.left - 1 else box.after
            elif box.before is None or word.right > box.before.right + 1:
                box.before = word
        return box


def is_sign(word: Word) -> bool:
    """Whether it may be a box or its mark. A font of signs gives any code to them."""
    text = word.text
    is_unknown = text == "\ufffd" or "\ue000" <= text <= "\uf8ff" or is_dingbats(word.style.font)
    return len(text) == 1 and (is_unknown or text in _TICKS + _DOTS + _SQUARES)


def is_tick(word: Word) -> bool:
    return word.text in _TICKS and not word.style.hidden


def with_boxes(words: list[Word], boxes: list[CheckBox], ticks: Iterable[Word] = ()) -> list[Word]:
    """The words, with one for each box in place of the signs in it, and less these other ticks."""
    dropped = {word for box in boxes for word in box.inner if not word.style.hidden}.union(ticks)
    ahead, behind, alone = defaultdict[Word, list[Word]](list), defaultdict[Word, list[Word]](list), []
    for box in sorted(boxes, key=Rectangle.centre_x):
        beside = box.label() or box.before or box.after
        if beside is None:
            alone.append(_word_of(box, None))
        else:
            is_first = (beside is box.after) != beside.backward
            (ahead if is_first else behind)[beside].append(_word_of(box, beside))
    placed: list[Word] = []
    for word in words:
        placed += ahead.get(word, ())
        if word not in dropped:
            if not word.spaced and placed and placed[-1].text in (CHECKED, UNCHECKED):
                word = copy(word)
                word.spaced = True
            placed.append(word)
        placed += behind.get(word, ())
    return placed + alone


def without_boxes(graphics: list[Graphic], boxes: list[CheckBox]) -> list[Graphic]:
    """Less those that draw the boxes and their marks, which would pass for rules and pictures."""
    centres = CentreIndex(graphics)
    own = {k for box in boxes for k in centres.inside(widened(box, 1.0)) if is_part_of(graphics[k], box)}
    return [graphic for k, graphic in enumerate(graphics) if k not in own]


def is_part_of(graphic: Rectangle, box: Rectangle) -> bool:
    return max(graphic.width(), graphic.height()) < 2 * max(box.width(), box.height())


def widened(box: Rectangle, margin: float) -> Rectangle:
    return Rectangle(box.left - margin, box.top - margin, box.right + margin, box.bottom + margin)


def _word_of(box: CheckBox, beside: Word | None) -> Word:
    """It takes the type and the baseline of its line."""
    if beside is None:
        size = round(min(box.height(), 11.0), 1)
        style, baseline = Style("", size), box.centre_y() + (ASCENT - DESCENT) / 2 * size
    else:
        size, baseline = beside.size, beside.baseline
        style = restyled(beside.style, underline=False, struck=False, hidden=False, link=None)
    sign = CHECKED if box.is_checked else UNCHECKED
    word = Word(box.left, baseline - ASCENT * size, box.right, baseline + DESCENT * size, sign, baseline, size, style)
    word.backward = beside is not None and beside.backward
    return word
