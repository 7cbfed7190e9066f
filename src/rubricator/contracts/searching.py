"""The searches that pass over every character of a contract, and for which regular expressions are too slow."""

# Compiled with Cython.

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import final

_BYTE, _ASCII = 0xFF, 128
_PROBED, _GROUPS = 6, 8  # characters, and the bits for each of them
_MAY_OPEN_NAME: bytes = bytes([chr(code).isupper() or chr(code).isdigit() for code in range(_ASCII)])
_IS_IN_WORD: bytes = bytes([chr(code).isalnum() or chr(code) == "_" for code in range(_ASCII)])


@final
class Stems:
    """Finds any of a few short strings, which are given in small letters, in either case of the letters A to Z.

    This is the shift-and search, over the first six characters, with the stems in eight groups by their length. A
    character's mask has a byte for each of the six places, with a bit for each group that allows the character there.
    """

    _stems: list[str]
    _masks: list[int]

    def __init__(self, stems: Iterable[str]) -> None:
        self._stems = list(stems)
        masks = [0] * (_BYTE + 1)
        past_the_end: int = 0
        for stem in self._stems:
            group: int = 1 << (min(len(stem), _GROUPS) - 1)
            for place in range(_PROBED):
                bit: int = group << place * _GROUPS
                if place < len(stem):
                    masks[ord(stem[place]) & _BYTE] |= bit
                    masks[ord(stem[place].upper()) & _BYTE] |= bit
                else:
                    past_the_end |= bit
        self._masks = [mask | past_the_end for mask in masks]

    def starts(self, text: str) -> list[int]:
        found: list[int] = []
        matching: int = 0
        start: int = -_PROBED
        padded: str = text + "\n" * _PROBED  # for a short stem at the end
        for character in padded:
            mask: int = self._masks[ord(character) & _BYTE]
            matching = (matching << _GROUPS | _BYTE) & mask
            start += 1
            if matching >> (_PROBED - 1) * _GROUPS and self._stands_at(text, start):
                found.append(start)
        return found

    def matches(self, pattern: re.Pattern[str], text: str) -> list[re.Match[str]]:
        """What `finditer` gives, for a pattern whose every match opens with a stem."""
        found: list[re.Match[str]] = []
        for start in self.starts(text):
            if (not found or start >= found[-1].end()) and (match := pattern.match(text, start)):
                found.append(match)
        return found

    def _stands_at(self, text: str, start: int) -> bool:
        for stem in self._stems:  # noqa: SIM110 (a generator is not compiled)
            if _starts_with(text, start, stem):
                return True
        return False


def _starts_with(text: str, start: int, stem: str) -> bool:
    if start + len(stem) > len(text):
        return False
    for offset in range(len(stem)):
        code: int = ord(text[start + offset])
        if ord("A") <= code <= ord("Z"):
            code += ord("a") - ord("A")
        if code != ord(stem[offset]):
            return False
    return True


@final
class Spellings:
    """Finds names that open with a capital from A to Z or a digit, as whole words. The longest wins."""

    _names: dict[str, str]
    _lengths: dict[str, list[int]]  # by first word, longest first
    _openings: bytearray  # Most capitalised words can be passed over by their first and last characters.

    def __init__(self, names: dict[str, str]) -> None:
        """`names` gives for each spelling the name that it stands for."""
        self._names, self._openings = names, bytearray(1 << 14)
        lengths: dict[str, set[int]] = defaultdict(set)
        for spelling in names:
            if end := _word_end(spelling, 0):
                lengths[spelling[:end]].add(len(spelling))
                self._openings[_ends_of(spelling, 0, end)] = True
        self._lengths = {word: sorted(found, reverse=True) for word, found in lengths.items()}

    def find(self, text: str) -> list[tuple[str, int, int]]:
        """Each name, with the start and the end of its spelling."""
        found: list[tuple[str, int, int]] = []
        start: int = -1
        taken: int = 0
        for character in text:
            start += 1
            code: int = ord(character)
            if code >= _ASCII or not _MAY_OPEN_NAME[code] or start < taken:
                continue
            if (start == 0 or not _is_in_word(text, start - 1)) and (end := self._spelling_end(text, start)):
                found.append((self._names[text[start:end]], start, end))
                taken = end
        return found

    def _spelling_end(self, text: str, start: int) -> int:
        """0 where none starts."""
        word_end = _word_end(text, start)
        if self._openings[_ends_of(text, start, word_end)]:
            length: int
            for length in self._lengths.get(text[start:word_end], ()):
                end = start + length
                is_whole = end == len(text) or (end < len(text) and not text[end].isalnum())
                if is_whole and text[start:end] in self._names:
                    return end
        return 0


def _is_in_word(text: str, offset: int) -> bool:
    code: int = ord(text[offset])
    return _IS_IN_WORD[code] != 0 if code < _ASCII else text[offset].isalnum()


def _word_end(text: str, start: int) -> int:
    while start < len(text) and _is_in_word(text, start):
        start += 1
    return start


def _ends_of(text: str, start: int, end: int) -> int:
    """A word's first and last characters as one number of 14 bits."""
    return (ord(text[start]) & 0x7F) << 7 | ord(text[end - 1]) & 0x7F
