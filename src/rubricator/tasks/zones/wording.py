"""What the words of a text say: the cues among them, and the keys under which a lexicon knows them."""

# Compiled with Cython.

from typing import final

import numpy as np
from numpy.typing import NDArray

from rubricator.c_types import HASH_MASK, Hash, IntBuffer
from rubricator.lettering import Phrase, WordReader, hash_words
from rubricator.tasks.zones.cues import CUES

KEY_BITS = 18
NO_CUE = -1
_SIEVE_BITS = 14
_NO_COUNTS: list[int] = [0] * len(CUES)
_CUE_NUMBERS: dict[str, int] = {name: number for number, name in enumerate(CUES)}
# A word that stands under two cues has the first.
_CUE_OF_WORD: dict[int, int] = {word: _CUE_NUMBERS[name] for name in reversed(CUES) for word in hash_words(CUES[name])}
# By the first bits of a hash. It spares most words the look-up.
_MAY_BE_CUE: bytearray = bytearray(1 << _SIEVE_BITS)
for _word in _CUE_OF_WORD:
    _MAY_BE_CUE[_word >> (64 - _SIEVE_BITS)] = True


@final
class PhraseKeys:
    """The keys of the words of one text after another. A word has two: alone, and paired with the word before it."""

    _array: object
    _keys: IntBuffer
    _filled: int
    _starts: list[int]

    def __init__(self, texts: list[str]) -> None:
        """It has room for the words of these texts."""
        self._array = self._keys = np.empty(sum(map(len, texts)) + len(texts), np.int32)
        self._filled, self._starts = 0, []

    def start_text(self) -> None:
        self._starts.append(self._filled)

    def add(self, before: Hash, word: Hash) -> None:
        self._keys[self._filled] = word >> (64 - KEY_BITS)
        self._keys[self._filled + 1] = ((3 * before + 5 * word) & HASH_MASK) >> (64 - KEY_BITS)
        self._filled += 2

    def arrays(self) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
        """All the keys, and how many each text has."""
        bounds = np.array([*self._starts, self._filled], np.int64)
        return np.asarray(self._array)[: self._filled], bounds[1:] - bounds[:-1]


@final
class Wording:
    """A text's words, how many of them are each of the `CUES`, and how it opens."""

    words: Phrase
    cue_counts: list[int]
    first_cue: int
    second_cue: int
    third_word: Hash

    def __init__(self, text: str, keys: PhraseKeys | None = None) -> None:
        """It adds the text to the `keys` too, so that each word is read once."""
        self.words, self.cue_counts = Phrase(), _NO_COUNTS.copy()
        self.first_cue, self.second_cue, self.third_word = NO_CUE, NO_CUE, 0
        if keys is not None:
            keys.start_text()
        before: Hash = 1
        reader = WordReader(text)
        while reader.advance():
            self.words.add_word(reader)
            self._count_cue(self.words.last)
            if keys is not None:
                keys.add(before, self.words.last)
            before = self.words.last

    def _count_cue(self, word: Hash) -> None:
        cue: int = NO_CUE
        if _MAY_BE_CUE[word >> (64 - _SIEVE_BITS)]:
            cue = _CUE_OF_WORD.get(word, NO_CUE)
        if cue != NO_CUE:
            self.cue_counts[cue] += 1
        if self.words.count == 1:
            self.first_cue = cue
        elif self.words.count == 2:
            self.second_cue = cue
        elif self.words.count == 3:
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


def phrase_keys(texts: list[str]) -> PhraseKeys:
    keys = PhraseKeys(texts)
    for text in texts:
        Wording(text, keys)
    return keys
