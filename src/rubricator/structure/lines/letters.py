"""The greeting and the closing words of a letter, which say what the short lines around them are."""

# Compiled with Cython.

import re
from math import exp
from typing import final

from rubricator.layout.line import TextLine
from rubricator.lettering import hash_words
from rubricator.networks.features import FeatureRows
from rubricator.structure.lines.content import Content

_GREETING_OPENERS = frozenset(
    hash_words(
        "dear ladies gentlemen sehr madame monsieur messieurs cher chère estimado estimada estimados prezado prezada "
        "egregio gentile geachte"
    )
)
_CLOSING_ENDS = frozenset(
    hash_words(
        "sincerely faithfully truly yours regards wishes cordially respectfully grüßen grüssen grüße cordialement "
        "atentamente atenciosamente cumprimentos saluti groet groeten hoogachtend"
    )
)
_IS_GREETING = re.compile(r"(?:Dear|DEAR) |[A-Z].*[,:]$").match
_IS_CLOSING = re.compile(r"[A-Z][^\W\d_]*(?: [^\W\d_]+){0,3},?$").match
_IS_POSTSCRIPT = re.compile(r"(?i)(?:b?cc|enc(?:ls?|s|losures?)?)\.?:").match
_MOST_WORDS, _HEAD_LINES, _FOOT_LINES = 8, 30, 20
_FAR = 1000


@final
class LetterParts:
    _to_greeting: list[int]  # by position: the lines until the next greeting
    _from_closing: list[int]  # and since the last closing words

    def __init__(self, content: Content) -> None:
        self._to_greeting, self._from_closing = [_FAR] * len(content.lines), [_FAR] * len(content.lines)
        has_greeting = False
        for line in content.lines:
            # In large type, "Dear Shareholders" is a heading.
            if not 0 < line.phrase.count <= _MOST_WORDS or line.size >= 1.1 * content.style.body_size:
                continue
            if line.phrase.first in _GREETING_OPENERS and _IS_GREETING(line.text):
                has_greeting = True
                for distance in range(min(_HEAD_LINES, line.position) + 1):
                    self._to_greeting[line.position - distance] = min(
                        self._to_greeting[line.position - distance], distance
                    )
            elif (
                line.phrase.last in _CLOSING_ENDS and _IS_CLOSING(line.text) and (has_greeting or line.text[-1] == ",")
            ):
                for distance in range(min(_FOOT_LINES, len(content.lines) - line.position)):
                    self._from_closing[line.position + distance] = distance

    def add_features(self, row: FeatureRows, line: TextLine) -> None:
        to_greeting, from_closing = self._to_greeting[line.position], self._from_closing[line.position]
        row.add("greeting", to_greeting == 0)
        row.add("before_greeting", exp(-to_greeting / 15) if to_greeting < _FAR else 0.0)
        row.add("closing_words", from_closing == 0)
        row.add("after_closing_words", exp(-from_closing / 5) if from_closing < _FAR else 0.0)
        row.add("postscript", from_closing < _FAR and _IS_POSTSCRIPT(line.text) is not None)
