"""Sentences that the line network takes for a figure's labels, because they stand on a coloured box or a picture."""

import numpy as np

from rubricator.document.bullets import bullet_length
from rubricator.layout.line import TextLine
from rubricator.structure.captions import label_kind
from rubricator.structure.lines.content import Content
from rubricator.structure.lines.verdicts import CLASSES, LIST_ITEM, PARAGRAPH, Verdicts

_FIGURE = CLASSES.index("figure")
_WIDEST_PITCH, _FEWEST_WORDS, _LONG_EMS = 1.7, 12, 11.0
_SMALLEST = 0.8  # of the body text's size
_SURE = 0.8


def free_sentences(content: Content, verdicts: Verdicts) -> None:
    """But what an author captions as a figure may hold sentences."""
    lines, end = content.lines, 0
    captioned: dict[int, bool] = {}
    for position in np.flatnonzero(verdicts.roles.argmax(axis=1) == _FIGURE).tolist():
        page = lines[position].page_index
        if page not in captioned:
            captioned[page] = any(label_kind(line.text) == "figure" for line in content.style.pages[page].lines)
        if position < end or captioned[page]:
            continue
        first, end = position, position + 1
        while first > 0 and position - first < _FEWEST_WORDS and _goes_on(lines[first - 1], lines[first]):
            first -= 1
        while end < len(lines) and _goes_on(lines[end - 1], lines[end]):
            end += 1
        if _is_text(lines[first:end], content.style.body_size):
            _make_text(lines[first:end], content.near(lines[end - 1], 1), verdicts)


def _goes_on(before: TextLine, line: TextLine) -> bool:
    is_under = not line.jumps and line.pitch < _WIDEST_PITCH and line.left < before.right and line.right > before.left
    is_plain = line.gaps == 0 and before.gaps <= (before.marker is not None) and not bullet_length(line.text)
    return is_under and is_plain and abs(line.size - before.size) < 0.5


def _is_text(lines: list[TextLine], body_size: float) -> bool:
    first = lines[0]
    if first.askew or first.size < _SMALLEST * body_size or first.gaps > (first.marker is not None):
        return False
    words, widest = sum(line.phrase.count for line in lines), max(line.width() / line.size for line in lines)
    if bullet_length(first.text):
        return words > 1 or widest > _LONG_EMS
    is_sentence, is_wide = lines[-1].text[-1] in ".!?", widest > _LONG_EMS
    return words * (is_sentence + is_wide) >= _FEWEST_WORDS


def _make_text(lines: list[TextLine], following: TextLine, verdicts: Verdicts) -> None:
    first = lines[0]
    if verdicts.roles[first.position].argmax() == _FIGURE:
        verdicts.starts[first.position] = _SURE
    for line in lines:
        if line is not first and verdicts.roles[line.position].argmax() == _FIGURE:
            verdicts.starts[line.position] = _SURE if line.marker else 1 - _SURE
        verdicts.move_chance(line.position, _FIGURE, LIST_ITEM if line.marker else PARAGRAPH)
    if following is not lines[-1] and verdicts.roles[following.position].argmax() == _FIGURE:
        verdicts.starts[following.position] = _SURE
