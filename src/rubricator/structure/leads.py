"""The opening phrase of a line that could be a run-in heading. Whether it is one is the model's decision."""

import re
from collections.abc import Sequence

import numpy as np

from rubricator.arrays import Array, changes, group_ids, run_ends
from rubricator.document.numbering import Marker
from rubricator.structure.sheet import Sheet
from rubricator.structure.text import UPPER

BY_STYLE, BY_PUNCTUATION, BY_CAPITALS = 1, 2, 3
_LONGEST = 170
_PHRASE_END = re.compile(
    # It opens with a class of characters, which is found far faster than a choice of patterns.
    r"[-–—.:?](?:(?<=\.)(?<!\b[A-Z]\.)(?<!\b(?:No|NO|Co|Mr|Ms|Dr|St|vs|al)\.)(?<!\b(?:Inc|INC|Ltd|LTD|e\.g|i\.e)\.)"
    r"(?= |$|[A-Z][a-z])|(?<=:)(?= |$)|(?<=\?)(?= )|(?P<spaced>(?<= [-–—]))[-–—]?(?= )|(?<=—))"
)
_CAPITALS = re.compile(r"(?:[A-ZÀ-Þ][A-ZÀ-Þ'’/&,;-]* )*[A-ZÀ-Þ][A-ZÀ-Þ'’/-]{2,}(?= (?:[A-ZÀ-Þ][a-zß-ÿ]|\(a\)))")
_CLOSING = re.compile(r"(?: ?[.:]+)?(?: ?[-–—]+(?= |$))?")
_OPENING = re.compile(r" [“‘\"(\[]+ ?$")
_HAS_LETTERS = re.compile(r"[^\W\d_]").search


class Leads:
    """For each of the `chosen` lines: where its text starts after any number, and where its lead ends (0: none).

    An end past the line's length lies in the next chosen line, counted as if the two were joined by a space.
    """

    def __init__(self, sheet: Sheet, chosen: Array, markers: Sequence[Marker | None], runs_on: Array) -> None:
        self._sheet = sheet
        traits = sheet.style_traits
        emphasis = group_ids(traits[:, 1], traits[:, 2], traits[:, 3:] @ np.array([1, 2, 4]))
        emphasis = emphasis[sheet.spans["style"]]
        turns = changes(emphasis)
        self._emphasis, self._is_plain = (
            emphasis.tolist(),
            (traits[:, 3:].sum(axis=1) == 0)[sheet.spans["style"]].tolist(),
        )
        self._next_emphasis = run_ends(np.flatnonzero(turns), len(turns))[turns.cumsum() - 1].tolist()
        self._span_ends, self._first_span = sheet.spans["end"].tolist(), sheet.first_span.tolist()

        self.start = np.array([marker.end if marker else 0 for marker in markers])
        text = sheet.text
        candidates = np.flatnonzero(
            (self.start > 0) | (text.first_kind[chosen] == UPPER) | (np.diff(sheet.first_span)[chosen] > 1)
        )
        following = np.where(runs_on, np.roll(chosen, -1), -1)
        found = map(
            self._find, chosen[candidates].tolist(), following[candidates].tolist(), self.start[candidates].tolist()
        )
        table = np.zeros((len(chosen), 3), np.int64)
        table[:, 2] = sheet.first_span[chosen]
        table[candidates] = np.array(list(found), np.int64).reshape(-1, 3)
        self.end, self.kind, span = table.T
        self.traits = traits[sheet.spans["style"][span]]

        length = text.length[chosen]
        self.wraps = self.end > length
        self.end_line = np.where(self.wraps, following, chosen)
        self.end_offset = np.where(self.wraps, self.end - length - 1, self.end)
        self.first_word = text.word_at(chosen, self.start)
        self.end_word = np.maximum(text.word_at(self.end_line, self.end_offset), self.first_word)

    def _find(self, line: int, following: int, start: int) -> tuple[int, int, int]:
        """The lead's end, how it was found, and the span that it starts in."""
        texts = self._sheet.texts
        text = texts[line] if following < 0 else f"{texts[line]} {texts[following]}"
        span, last_span = self._first_span[line], self._first_span[line + 1] - 1
        while span < last_span and self._span_ends[span] <= start + 1:
            span += 1
        restyled = self._next_emphasis[span] < self._first_span[max(line, following) + 1]
        if restyled and (end := self._style_end(text, line, following, span)) and start + 1 < end < start + _LONGEST:
            # The quotation mark or bracket that opens the next words may be set in the lead's style.
            end = len(_OPENING.sub("", text[:end]).rstrip())
            return _CLOSING.match(text, end).end(), BY_STYLE, span  # type: ignore[union-attr]
        phrase = _PHRASE_END.search(text, start + 2, start + _LONGEST)
        if (capitals := _CAPITALS.match(text, start)) and (start or " " in capitals[0]):
            between = text[capitals.end() : phrase.start() - (phrase["spaced"] is not None)] if phrase else ""
            if not phrase or (between and not (phrase.end() - capitals.end() < 40 and between.istitle())):
                return capitals.end(), BY_CAPITALS, span
        return (phrase.end(), BY_PUNCTUATION, span) if phrase else (0, 0, span)

    def _style_end(self, text: str, line: int, following: int, first: int) -> int:
        """Where the first words in another style begin, or 0."""
        emphasis, position = self._emphasis[first], self._span_ends[first]
        stretches = [(range(first + 1, self._first_span[line + 1]), 0)]
        if following >= 0:
            stretches.append((range(*self._first_span[following : following + 2]), len(self._sheet.texts[line]) + 1))
        for spans, shift in stretches:
            for span in spans:
                end = self._span_ends[span] + shift
                if self._emphasis[span] != emphasis and _HAS_LETTERS(text, position, end):
                    return 0 if self._is_plain[first] and not self._is_plain[span] else position
                position = end
        return 0
