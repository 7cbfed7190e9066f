"""What kinds of characters and which words each line holds, for all lines at once and in any script."""

import unicodedata
from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np

from rubricator.arrays import Array, run_ends, true_runs

(
    LOWER,
    UPPER,
    DIGIT,
    SPACE,
    STOP,
    COMMA,
    COLON,
    SEMICOLON,
    DASH,
    OPEN,
    CLOSE,
    QUOTE,
    BLANK,
    MATH,
    MONEY,
    AT,
    ASK,
    OTHER,
) = range(18)
KINDS = OTHER + 1
_BY_CHARACTER = {
    **dict.fromkeys(" \n", SPACE),
    **dict.fromkeys(".…。·", STOP),
    **dict.fromkeys(",，、", COMMA),
    **dict.fromkeys(":：", COLON),
    **dict.fromkeys(";；", SEMICOLON),
    **dict.fromkeys("\"'", QUOTE),
    **dict.fromkeys("?!？", ASK),
    "_": BLANK,
    "%": MONEY,
    "@": AT,
    "\ufffd": MATH,
}
_BY_CATEGORY = {
    **dict.fromkeys(("Ll", "Lo", "Lm", "Mn", "Mc"), LOWER),
    **dict.fromkeys(("Lu", "Lt"), UPPER),
    **dict.fromkeys(("Pi", "Pf"), QUOTE),
    "Nd": DIGIT,
    "Pd": DASH,
    "Ps": OPEN,
    "Pe": CLOSE,
    "Sm": MATH,
    "Sc": MONEY,
}
_LAST_CASED, _CASED_EXTENSIONS = 0x58F, 0x1E00 >> 9
_LINES_IN_CACHE = 1024
_MIX = np.uint64(0x9E3779B97F4A7C15)
_POSITION_WEIGHTS = np.cumprod(np.full(32, 1_000_003, np.uint64))


@cache
def _describe(code: int) -> tuple[int, int]:
    character = chr(code)
    kind = _BY_CHARACTER.get(character, _BY_CATEGORY.get(unicodedata.category(character), OTHER))
    return kind, ord(character.lower()[0]) if kind <= UPPER else 0


_LATIN_1 = [bytes(column) for column in zip(*map(_describe, range(256)), strict=True)]


class TextStatistics:
    """Counts have one item a line. A word is a run of letters, known by a hash that ignores case."""

    def __init__(self, texts: Sequence[str]) -> None:
        self.length = np.fromiter(map(len, texts), np.int64, len(texts))
        self.starts = (self.length + 1).cumsum() - self.length - 1
        firsts = range(0, len(texts) or 1, _LINES_IN_CACHE)
        parts = zip(*(self._read(texts, slice(first, first + _LINES_IN_CACHE)) for first in firsts), strict=True)
        codes, kinds, self.counts, self.word_starts, word_ends, self.word_hashes = map(np.concatenate, parts)
        self.codes, self.kinds = codes, kinds
        self.lower, self.upper, self.digits = self.counts[:, :3].T
        self.first_kind, self.last_kind = kinds[self.starts], kinds[self.starts + self.length - 1]

        # A script with no capitals cannot show that a line starts mid-sentence.
        opening = codes[self.starts]
        self.first_kind[(self.first_kind == LOWER) & (opening > _LAST_CASED) & (opening >> 9 != _CASED_EXTENSIONS)] = (
            OTHER
        )

        self.word_length = word_ends - self.word_starts
        self.first_word = self.word_starts.searchsorted(self.starts)
        self.end_word = np.hstack([self.first_word[1:], len(self.word_starts)])
        self.word_count = self.end_word - self.first_word

        self._hash_sums = _running_total(self.word_hashes)
        long = self.word_length > 3
        self._long_words = _running_total(long.astype(np.int32))
        self._capitalised = _running_total((long & (kinds[self.word_starts] == UPPER)).astype(np.int32))
        self._shouted = _running_total((long & (kinds[word_ends - 1] == UPPER)).astype(np.int32))

    def _read(self, texts: Sequence[str], lines: slice) -> tuple[Array, ...]:
        codes, length, offset = _codes_of(texts[lines]), self.length[lines], self.starts[lines][:1]
        kinds, folded = _kinds_and_small_letters(codes)
        cells = np.arange(0, len(length) * KINDS, KINDS).repeat(length + 1)
        cells += kinds
        counts = np.bincount(cells, minlength=len(length) * KINDS).reshape(-1, KINDS).astype(np.float32)
        starts, ends, hashes = _find_words(kinds, folded)
        return codes, kinds, counts, starts + offset, ends + offset, hashes

    def word_at(self, lines: Array, offsets: Array) -> Array:
        """The first word that starts at or after a character of each line."""
        words: Array = self.word_starts.searchsorted(self.starts[lines] + offsets)
        return words

    def signature(self, first: Array, end: Array) -> Array:
        """Equal for ranges of words that hold the same words; 0 for no words."""
        sums: Array = self._hash_sums[end] - self._hash_sums[first]
        return sums

    def casing(self, first: Array, end: Array) -> tuple[Array, Array]:
        """The shares of the longer words in each range that start with a capital, and that are all capitals."""
        count = np.maximum(self._long_words[end] - self._long_words[first], 1)
        return (self._capitalised[end] - self._capitalised[first]) / count, (
            self._shouted[end] - self._shouted[first]
        ) / count

    def hash_at(self, words: Array, valid: Array) -> Array:
        return self.signature(words * valid, (words + 1) * valid)


def hash_words(words: Iterable[str]) -> Array:
    return _find_words(*_kinds_and_small_letters(_codes_of(words)))[2]


def _codes_of(texts: Iterable[str]) -> Array:
    return np.frombuffer(("\n".join(texts) + "\n").encode("utf-32-le"), "<u4")


def _kinds_and_small_letters(codes: Array) -> tuple[Array, Array]:
    """The second is 0 for all but letters."""
    plain, others = codes.astype(np.uint8).tobytes(), np.flatnonzero(codes > 0xFF)
    kinds, folded = (np.frombuffer(plain.translate(table), np.uint8) for table in _LATIN_1)
    kinds, folded = kinds.copy(), folded.astype(np.uint64)
    if len(others):
        present = np.flatnonzero(np.bincount(codes[others]))
        described = np.zeros((2, present[-1] + 1), np.uint32)
        described[:, present] = np.array([_describe(code) for code in present.tolist()]).T
        kinds[others], folded[others] = described.take(codes[others], axis=1)
    return kinds, folded


def _find_words(kinds: Array, folded: Array) -> tuple[Array, Array, Array]:
    """Their starts, ends and hashes."""
    starts, ends = true_runs(kinds <= UPPER).T.copy()
    if not len(starts):
        return starts, ends, np.zeros(0, np.uint64)
    position = np.arange(starts[0], len(kinds))
    position -= starts.repeat(run_ends(starts, len(kinds)) - starts)
    folded[starts[0] :] *= _POSITION_WEIGHTS.take(position, mode="clip")
    hashes = np.add.reduceat(folded, starts) * _MIX
    return starts, ends, hashes ^ hashes >> np.uint64(29)


def _running_total(values: Array) -> Array:
    totals = np.zeros(len(values) + 1, values.dtype)
    np.cumsum(values, out=totals[1:])
    return totals
