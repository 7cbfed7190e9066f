"""Characters to words with boxes, and the styles that drawn rules give them.

Until its page is laid out, a word's `start` is the place of its first character.
"""

# Compiled with Cython.

from dataclasses import dataclass
from typing import final
from unicodedata import combining

from rubricator.geometry import HeightIndex
from rubricator.read.page import ASCENT, DESCENT, HORIZONTAL, VERTICAL, WORD_GAP, Style
from rubricator.read.pdf.characters import (
    AFTER_SPACE,
    BACKWARD,
    COPY,
    HIDDEN,
    STARTS_LINE,
    STRUCK,
    THICKENED,
    TIED,
    Characters,
)
from rubricator.read.pdf.fonts import restyled
from rubricator.read.pdf.runs import Run
from rubricator.read.words import Graphic, Word

_TOUCHING, _STACKED = 0.08, 0.4  # ems
_LOWEST_UNDERLINE, LOWEST_STRIKE, _HIGHEST_STRIKE = -0.3, 0.13, 0.45  # ems above the baseline


@final
@dataclass(slots=True, eq=False)
class Contact:
    """A level rule that runs under or through a word, and the width that the two share."""

    word: Word
    rule: Graphic
    shared: float


def cut_words(characters: Characters) -> list[Word]:
    words: list[Word] = []
    flags, numbers, count, start = characters.flags, characters.run_numbers, len(characters.flags), 0
    while start < count:
        run, end, marks = characters.run_at(start), start + 1, flags[start]
        while end < count and not flags[end] & (AFTER_SPACE | STARTS_LINE):
            is_new_run: bool = numbers[end] != numbers[end - 1]
            if (flags[end] ^ marks) & (HIDDEN | STRUCK) or (
                is_new_run and (not _look_alike(run, characters.run_at(end)) or _is_stacked(characters, end))
            ):
                break
            marks |= flags[end]
            end += 1
        word = _word(characters, run, start, end)
        if marks & (HIDDEN | STRUCK | THICKENED):
            is_bold = run.style.bold or bool(marks & THICKENED)
            word.style = restyled(run.style, hidden=bool(marks & HIDDEN), struck=bool(marks & STRUCK), bold=is_bold)
        # The boxes of tilted words are too wide to show the space between them.
        is_typed = run.tilted and start > 0 and numbers[start - 1] == numbers[start]
        after_space = characters.has(start, AFTER_SPACE)
        word.spaced = not words or (is_typed and after_space) or _is_spaced(word, words[-1], flags[start])
        words.append(word)
        start = end
    return words


def _look_alike(run: Run, other: Run) -> bool:
    return run.askew == other.askew and (run.style is other.style or run.style == other.style)


def _is_stacked(characters: Characters, place: int) -> bool:
    """Whether a character stands over or under the one before, as in scripts or a fraction, and is no vowel sign."""
    run, before = characters.run_at(place), characters.run_at(place - 1)
    if run.tilted or run.unpainted or abs(run.baseline - before.baseline) < _STACKED * run.size:
        return False
    return not any(map(combining, characters.text[place - 1 : place + 1]))


def _word(characters: Characters, run: Run, start: int, end: int) -> Word:
    left, top, right, bottom = characters.loose_edges(start)
    if end - start > 1:
        last_left, last_top, last_right, last_bottom = characters.loose_edges(end - 1)
        left, top, right, bottom = (
            min(left, last_left),
            min(top, last_top),
            max(right, last_right),
            max(bottom, last_bottom),
        )
    # A level run keeps the baseline that it starts on. Only words that have left it need their own.
    baseline = run.baseline if not run.tilted and top <= run.baseline <= bottom else characters.baseline(start)
    size = max(run.size, 0.1)
    if not run.askew:
        top, bottom = baseline - ASCENT * size, baseline + DESCENT * size
    word = Word(left, top, right, bottom, characters.text[start:end], baseline, size, run.style)
    word.start, word.askew = start, run.askew
    word.tied, word.backward = characters.has(start, TIED), characters.has(start, BACKWARD)
    return word


def _is_spaced(word: Word, before: Word, flags: int) -> bool:
    """pdfium misses some white space between styles. It invents some around a raised or lowered character, and
    on a turned page it may start a line in the middle of a word.
    """
    after_space: bool = flags & AFTER_SPACE > 0
    if word.askew or word.tied:
        return after_space
    gap = (word.left - before.right) / max(word.size, before.size)
    if abs(word.baseline - before.baseline) > 0.1 * word.size:
        is_touching = -0.5 < gap < _TOUCHING
    else:
        is_touching = abs(gap) < _TOUCHING and flags & STARTS_LINE > 0
    return (after_space and not is_touching) or gap > WORD_GAP


def places_of(words: list[Word]) -> list[int]:
    """Those of the words' characters."""
    return [place for word in words for place in range(word.start, word.start + len(word.text))]


def without_unread(characters: Characters, include_hidden: bool) -> Characters:
    """Less the copies, and less what is hidden unless that is wanted. Hidden text leaves a space."""
    if not include_hidden:
        for place in characters.having(HIDDEN):
            if place + 1 < len(characters.flags):
                characters.mark(place + 1, AFTER_SPACE)
    unread = COPY if include_hidden else COPY | HIDDEN
    kept = [place for place in range(len(characters.flags)) if not characters.has(place, unread)]
    return characters.pick(kept) if len(kept) < len(characters.flags) else characters


def share_styles(words: list[Word]) -> None:
    """Make equal styles one object, however each came about."""
    shared: dict[Style, Style] = {}
    given = kept = Style("", 0.0)
    for word in words:
        if word.style is not given:
            given, kept = word.style, shared.setdefault(word.style, word.style)
        word.style = kept


def apply_rules(words: list[Word], graphics: list[Graphic]) -> list[Graphic]:
    """Mark underlined and struck words, and return the graphics less the rules that did it."""
    contacts = find_contacts(words, graphics, _LOWEST_UNDERLINE)
    if not contacts:
        return graphics
    fitting = _fitting_rules(contacts, graphics)
    under, through = 0.0, 0.0
    for index in range(len(contacts)):
        contact = contacts[index]
        word = contact.word
        if contact.rule in fitting and not word.askew:
            if contact.rule.centre_y() < word.baseline - LOWEST_STRIKE * word.size:
                through += contact.shared
            else:
                under += contact.shared
        if index + 1 == len(contacts) or contacts[index + 1].word is not word:
            if under > 0.5 * word.width() + 0.01:
                word.style = restyled(word.style, underline=True)
            if through > 0.5 * word.width() + 0.01:
                word.style = restyled(word.style, struck=True)
            under, through = 0.0, 0.0
    return [graphic for graphic in graphics if graphic not in fitting] if fitting else graphics


def find_contacts(words: list[Word], graphics: list[Graphic], lowest: float) -> list[Contact]:
    """Word by word, with the rules that lie at least `lowest` ems above its baseline."""
    contacts: list[Contact] = []
    rules: list[Graphic] = [graphic for graphic in graphics if graphic.kind == HORIZONTAL]
    if not rules:
        return contacts
    heights = HeightIndex([rule.centre_y() for rule in rules])
    near: list[int] = []
    baseline, size = 0.0, 0.0
    for word in words:
        if word.baseline != baseline or word.size != size:
            baseline, size = word.baseline, word.size
            near = heights.between(baseline - _HIGHEST_STRIKE * size, baseline - lowest * size)
        for index in near:
            shared = min(word.right, rules[index].right) - max(word.left, rules[index].left)
            if shared > 0:
                contacts.append(Contact(word, rules[index], shared))
    return contacts


def _fitting_rules(contacts: list[Contact], graphics: list[Graphic]) -> set[Graphic]:
    """A border or a blank to fill in is much longer than the words that happen to lie on it."""
    worded: dict[Graphic, float] = {}
    for contact in contacts:
        worded[contact.rule] = worded.get(contact.rule, 0.0) + contact.shared
    rules: list[Graphic] = [one for one, width in worded.items() if width > 0.68 * one.width()]
    fitting, tops = set(rules), HeightIndex([rule.top for rule in rules])
    # A rule that ends on an upright one is a cell's border, however well it fits the words above it.
    for upright in graphics:
        if upright.kind == VERTICAL:
            for index in tops.between(upright.top - 2, upright.bottom + 2):
                if min(abs(rules[index].left - upright.centre_x()), abs(rules[index].right - upright.centre_x())) < 1.5:
                    fitting.discard(rules[index])
    return fitting
