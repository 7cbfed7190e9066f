# Every offset is checked here before it is used.
# cython: boundscheck=False, wraparound=False, nonecheck=False
"""What kinds of characters a text holds, and which words, in any script.

A word here is a run of letters. It is known by a hash that ignores case, and which the models' vocabularies store.
"""

# Compiled with Cython.

import unicodedata
from dataclasses import dataclass
from functools import cache
from typing import final

from rubricator.c_types import HASH_MASK, Hash

LOWER, UPPER, DIGIT, SPACE, STOP, COMMA, COLON, SEMICOLON, DASH = range(9)
OPEN, CLOSE, QUOTE, BLANK, MATH, MONEY, AT, ASK, OTHER = range(9, 18)
KIND_NAMES = (
    "lower upper digit space stop comma colon semicolon dash open close quote blank math money at ask other".split()
)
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
_LAST_CASED, _CASED_EXTENSIONS = 0x58F, 0xF  # the second is the block of 512 code points from U+1E00
_MIX, _STEP, _LAST_WEIGHTED = 0x9E3779B97F4A7C15, 1_000_003, 31
_LONG_WORD = 4


@cache
def _look_up(code: int) -> tuple[int, int]:
    """A character's kind, and the code of its small letter."""
    character = chr(code)
    return _BY_CHARACTER.get(character, _BY_CATEGORY.get(unicodedata.category(character), OTHER)), ord(
        character.lower()[0]
    )


_LATIN_KINDS: bytes = bytes([_look_up(code)[0] for code in range(256)])
_LATIN_SMALL: bytes = bytes([_look_up(code)[1] for code in range(256)])


def _kind_of(code: int) -> int:
    if code < 256:
        return _LATIN_KINDS[code]
    return _beyond_latin(code, 0)


def _small_letter(code: int) -> int:
    if code < 256:
        return _LATIN_SMALL[code]
    return _beyond_latin(code, 1)


def _beyond_latin(code: int, part: int) -> int:
    """A function of its own, so that the two above stay small enough for the compiler to inline."""
    return _look_up(code)[part]


def kind_at(text: str, offset: int) -> int:
    """Beyond either end of a text lies a SPACE."""
    return _kind_of(ord(text[offset])) if 0 <= offset < len(text) else SPACE


def opening_kind(text: str) -> int:
    """The first character's. A script with no capitals cannot show that a text starts mid-sentence, so it is OTHER."""
    kind = kind_at(text, 0)
    if kind == LOWER and ord(text[0]) > _LAST_CASED and ord(text[0]) >> 9 != _CASED_EXTENSIONS:
        return OTHER
    return kind


@final
class WordReader:
    """Goes through the words of a text that lie wholly at or after an offset. Call `advance` before the first too."""

    text: str
    start: int
    end: int
    hash: Hash

    def __init__(self, text: str, offset: int = 0) -> None:
        self.text, self.start, self.end, self.hash = text, 0, max(offset, 0), 0
        if kind_at(text, offset - 1) <= UPPER and kind_at(text, offset) <= UPPER:
            self.advance()

    def advance(self) -> bool:
        """Whether there was one more word."""
        text, offset = self.text, max(self.end, 0)
        length = len(text)
        while offset < length and _kind_of(ord(text[offset])) > UPPER:
            offset += 1
        self.start = offset
        total: Hash = 0
        weight: Hash = _STEP
        while offset < length:
            code: int = ord(text[offset])
            if _kind_of(code) > UPPER:
                break
            letter: Hash = _small_letter(code)
            total = (total + letter * weight) & HASH_MASK
            if offset - self.start < _LAST_WEIGHTED:
                weight = (weight * _STEP) & HASH_MASK
            offset += 1
        total = (total * _MIX) & HASH_MASK
        self.end, self.hash = offset, total ^ (total >> 29)
        return offset > self.start


def hash_words(text: str) -> list[Hash]:
    words, hashes = WordReader(text), []
    while words.advance():
        hashes.append(words.hash)
    return hashes


@final
class Letters:
    """How many characters of each kind a text has, and the kinds of its first and last."""

    _counts: bytearray  # of the kinds from STOP on, up to 255
    lower: int
    upper: int
    digits: int
    spaces: int  # with the break that ends the text
    first: int
    last: int

    def __init__(self, text: str) -> None:
        self._counts = bytearray(OTHER + 1)
        self.lower, self.upper, self.digits, self.spaces = 0, 0, 0, 1
        for character in text:
            kind = _kind_of(ord(character))
            if kind == LOWER:
                self.lower += 1
            elif kind == SPACE:
                self.spaces += 1
            elif kind == UPPER:
                self.upper += 1
            elif kind == DIGIT:
                self.digits += 1
            elif self._counts[kind] < 255:
                self._counts[kind] += 1
        self.first, self.last = opening_kind(text), kind_at(text, len(text) - 1)

    def signs(self, kind: int) -> int:
        """The count of one kind of punctuation or symbol."""
        return self._counts[kind] if 0 <= kind <= OTHER else 0


@final
@dataclass(slots=True, eq=False)
class Phrase:
    """The words of a stretch of text. A hash of 0 stands for no word."""

    count: int = 0
    first: Hash = 0
    second: Hash = 0
    last: Hash = 0
    signature: Hash = 0  # equal for phrases of the same words
    opening_signature: Hash = 0  # the same, of the first four words
    long_words: int = 0
    capitalised: int = 0  # of the long words
    in_capitals: int = 0

    def read(self, text: str, start: int, end: int, most: int = 1_000_000) -> "Phrase":
        """Adds the words that start between the two offsets, until the phrase has `most`."""
        words = WordReader(text, start)
        while self.count < most and words.advance() and words.start < end:
            self.add_word(words)
        return self

    def add_word(self, words: WordReader) -> None:
        """The one at which the reader stands."""
        self._add(words.hash)
        if words.end - words.start >= _LONG_WORD:
            self.long_words += 1
            self.capitalised += kind_at(words.text, words.start) == UPPER
            self.in_capitals += kind_at(words.text, words.end - 1) == UPPER

    def _add(self, word: Hash) -> None:
        self.count += 1
        self.last, self.signature = word, (self.signature + word) & HASH_MASK
        if self.count == 1:
            self.first = word
        elif self.count == 2:
            self.second = word
        if self.count <= 4:
            self.opening_signature = self.signature

    def extend(self, following: "Phrase") -> None:
        """Adds another's words, but not to the signatures."""
        if following.count:
            if self.count == 0:
                self.first, self.second = following.first, following.second
            elif self.count == 1:
                self.second = following.first
            self.count, self.last = self.count + following.count, following.last
            self.long_words += following.long_words
            self.capitalised += following.capitalised
            self.in_capitals += following.in_capitals

    def capitalised_share(self) -> float:
        return self.capitalised / max(self.long_words, 1)

    def capitals_share(self) -> float:
        return self.in_capitals / max(self.long_words, 1)


NO_LETTERS, NO_WORDS = Letters(""), Phrase()
