"""How strongly each word, and each pair of words, speaks for each zone."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rubricator.arrays import Array
from rubricator.structure.text import TextStatistics

KEY_BITS = 18


def phrase_keys(text: TextStatistics) -> Array:
    """Two for each word: its own, and that of its pair with the word before it in its text."""
    before = np.hstack([np.uint64(1), text.word_hashes])
    before[text.first_word] = 1
    pairs = before[:-1] * np.uint64(3) + text.word_hashes * np.uint64(5)
    keys: Array = np.column_stack([text.word_hashes, pairs]) >> np.uint64(64 - KEY_BITS)
    return keys.astype(np.intp)


@dataclass(frozen=True)
class Lexicon:
    """`scores` has a row for each of the `keys`, and a column a zone."""

    keys: Array
    scores: Array

    @cached_property
    def _table(self) -> tuple[Array, Array]:
        rows = np.zeros(1 << KEY_BITS, np.int32)
        rows[self.keys] = np.arange(1, len(self.keys) + 1)
        return rows, np.pad(self.scores.astype(np.float32), ((1, 0), (0, 0)))

    def judge(self, text: TextStatistics) -> Array:
        """A row a text and a column a zone."""
        rows, scores = self._table
        found = scores.take(np.hstack([rows.take(phrase_keys(text)).ravel(), 0]), axis=0)
        sums = np.add.reduceat(found, 2 * text.first_word) * (text.word_count > 0)[:, None]
        judged: Array = sums / np.sqrt(text.word_count + 4, dtype=np.float32)[:, None]
        return judged
