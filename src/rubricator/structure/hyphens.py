"""Whether a hyphen at the end of a line is part of the word, judged by how the document spells it elsewhere."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

_LAST_WORD = re.compile(r"([^\W\d_]+)[-‐]$")
_FIRST_WORD = re.compile(r"[^\W\d_]+")
_PUNCTUATION = ".,;:!?()[]\"'“”‘’"
_ALWAYS_HYPHENATED = frozenset({"non", "self", "cross", "well", "third", "e", "x"})
_CONJUNCTIONS = frozenset({"and", "or", "und", "oder", "bzw", "sowie", "et", "ou", "en", "of", "och", "og"})


class Hyphens:
    def __init__(self, texts: Sequence[str]) -> None:
        self._texts = texts

    def join(self, line: str, following: str) -> tuple[bool, str]:
        """Whether the hyphen that ends `line` is dropped, and what goes between the two lines."""
        halves = _halves(line, following)
        if halves is None:
            return False, " " if line[-2:-1] in ("", " ", "-") else ""
        head, tail = halves
        if self._words[head + tail] > self._words[f"{head}-{tail}"]:
            return True, ""
        if tail in _CONJUNCTIONS and not self._words[f"{head}-{tail}"] and (len(tail) > 2 or not self._breaks_words):
            return False, " "
        # The tail of this very break is counted among the words, hence more than one.
        compound = self._words[head] > 0 and self._words[tail] > 1 and min(len(head), len(tail)) > 2
        new_word = following[0].isupper() and not (line[-2].isupper() and following[:2].isupper())
        inside_compound = following[len(tail) : len(tail) + 1] == "-" and self._words[head] > 0
        kept = self._words[f"{head}-{tail}"] or compound or new_word or inside_compound or head in _ALWAYS_HYPHENATED
        return not kept and (self._breaks_words or not self._words[head]), ""

    @cached_property
    def _words(self) -> Counter[str]:
        words: Counter[str] = Counter()
        for word, count in Counter(" ".join(self._texts).lower().split()).items():
            words[word.strip(_PUNCTUATION)] += count
        return words

    @cached_property
    def _breaks_words(self) -> bool:
        """Most word processors never break a word, and then every hyphen is real."""
        breaks = (_halves(line, following) for line, following in pairwise(self._texts) if line[-1] in "-‐")
        return any(self._words[head + tail] > self._words[f"{head}-{tail}"] for head, tail in filter(None, breaks))


def _halves(line: str, following: str) -> tuple[str, str] | None:
    head, tail = _LAST_WORD.search(line[-40:]), _FIRST_WORD.match(following)
    return (head[1].lower(), tail[0].lower()) if head and tail else None
