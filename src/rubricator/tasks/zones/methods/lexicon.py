"""How strongly each word, and each pair of words, speaks for each zone."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from rubricator.networks.network import Matrix
from rubricator.tasks.zones.wording import KEY_BITS, PhraseKeys


@dataclass(frozen=True)
class Lexicon:
    """`scores` has a row for each of the `keys`, and a column a zone."""

    keys: NDArray[np.int32]
    scores: NDArray[np.float16]

    @cached_property
    def _table(self) -> tuple[NDArray[np.int32], Matrix]:
        rows = np.zeros(1 << KEY_BITS, np.int32)
        rows[self.keys] = np.arange(1, len(self.keys) + 1)
        return rows, np.pad(self.scores.astype(np.float32), ((1, 0), (0, 0)))

    def judge(self, phrases: PhraseKeys) -> Matrix:
        """The scores of the texts' words: a row a text and a column a zone."""
        rows, scores = self._table
        keys, counts = phrases.arrays()
        found = scores.take(np.hstack([rows.take(keys), 0]), axis=0)
        sums = np.add.reduceat(found, counts.cumsum() - counts) * (counts > 0)[:, None]
        judged: Matrix = sums / np.sqrt(counts // 2 + 4, dtype=np.float32)[:, None]
        return judged
