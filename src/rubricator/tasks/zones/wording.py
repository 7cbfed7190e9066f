"""What the words of a text say: the cues among them, and the keys under which a lexicon knows them."""

# Compiled with Cython.

from typing import final

import numpy as np
from numpy.typing import NDArray

from rubricator.c_types import HASH_MASK, Hash, IntBuffer
from rubricator.lettering import hash_words, next_word, word_end, word_hash
from rubricator.tasks.zones.cues import CUES

KEY_BITS = 18
NO_CUE = -1
_SIEVE_BITS = 14
_CUE_NUMBERS = {name: number for number, name in enumerate(CUES)}
# A word that stands under two cues has the first.
_CUE_OF_WORD = {word: _CUE_NUMBERS[name] for name in reversed(CUES) for word in hash_words(CUES[name])}
# By the first bits of a hash. It spares most words the look-up.
_MAY_BE_CUE: bytearray = bytearray(1 << _SIEVE_BITS)
for _word in _CUE_OF_WORD:
    _MAY_BE_CUE[_word >> (64 - _SIEVE_BITS)] = True


@final
class Wording:
    """How many words a text has, how many of each of the `CUES`, and how it opens."""

    count: int
    cue_counts: list[int]
    first_cue: int
    second_cue: int
    third_word: Hash

    def __init__(self, text: str) -> None:
        self.count, self.cue_counts = 0, [0] * len(CUES)
        self.first_cue, self.second_cue, self.third_word = NO_CUE, NO_CUE, 0
        start = next_word(text, 0)
        while start < len(text):
            end = word_end(text, start)
            self._add(word_hash(text, start, end))
            start = next_word(text, end)

    def _add(self, word: Hash) -> None:
        cue: int = NO_CUE
        if _MAY_BE_CUE[word >> (64 - _SIEVE_BITS)]:
            cue = _CUE_OF_WORD.get(word, NO_CUE)
        if cue != NO_CUE:
            self.cue_counts[cue] += 1
        self.count += 1
        if self.count == 1:
            self.first_cue = cue
        elif self.count == 2:
            self.second_cue = cue
        elif self.count == 3:
            self.third_word = word

    def times(self, name: str) -> int:
        cue: int = _CUE_NUMBERS[name]
        return self.cue_counts[cue]

    def has(self, name: str) -> bool:
        return self.times(name) > 0

    def opens_with(self, name: str) -> bool:
        """Whether the first or the second word is this cue."""
        cue: int = _CUE_NUMBERS[name]
        return cue in (self.first_cue, self.second_cue)


def phrase_keys(texts: list[str]) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
    """The keys of all the texts, and how many each has. A word has two: alone, and paired with the word before it."""
    written = np.empty(sum(map(len, texts)) + len(texts), np.int32)
    keys: IntBuffer = written
    counts: list[int] = []
    filled = 0
    for text in texts:
        first, start = filled, next_word(text, 0)
        before: Hash = 1
        while start < len(text):
            end = word_end(text, start)
            word = word_hash(text, start, end)
            keys[filled] = word >> (64 - KEY_BITS)
            keys[filled + 1] = ((3 * before + 5 * word) & HASH_MASK) >> (64 - KEY_BITS)
            filled += 2
            before, start = word, next_word(text, end)
        counts.append(filled - first)
    return written[:filled], np.array(counts, np.int64)
