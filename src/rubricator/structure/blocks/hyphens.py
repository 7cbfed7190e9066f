"""Whether a hyphen at the end of a line is part of the word, judged by how the document spells it elsewhere."""

# Compiled with Cython.

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rubricator.c_types import Hash
from rubricator.lettering import AT, BLANK, DASH, DIGIT, MATH, MONEY, OTHER, WordReader, hash_words, kind_at
from rubricator.structure.groups import key_of

_LAST_WORD = re.compile(r"([^\W\d_]+)[-‐]$")
_FIRST_WORD = re.compile(r"[^\W\d_]+")
_ALWAYS_HYPHENATED = frozenset({"non", "self", "cross", "well", "third"})
_CONJUNCTIONS = frozenset({"and", "or", "und", "oder", "bzw", "sowie", "et", "ou", "en", "of", "och", "og"})
_SIEVE_SIZE = 16_384


class _Uses(NamedTuple):
    """How often the document has each half of a broken word alone, the two as one word, and the two with a hyphen."""

    head: int
    tail: int
    closed: int
    hyphenated: int


def join_hyphens(breaks: Sequence[tuple[str, str]], texts: Iterable[str]) -> list[tuple[bool, str]]:
    """For each line and the next, whether the hyphen that ends the line is dropped, and what goes between the two.

    `texts` are all the document's lines.
    """
    halves = [_halves(line, following) for line, following in breaks]
    uses = _count_uses(list(set(filter(None, halves))), texts)
    # Most word processors never break a word, and then every hyphen is real.
    breaks_words = any(one.closed > one.hyphenated for one in uses.values())
    return [
        _join(line, following, *both, uses[both], breaks_words)
        if both
        else (False, " " if line[-2:-1] in ("", " ", "-", "–", "—") else "")
        for (line, following), both in zip(breaks, halves, strict=True)
    ]


def _join(line: str, following: str, head: str, tail: str, uses: _Uses, breaks_words: bool) -> tuple[bool, str]:
    if uses.closed > uses.hyphenated:
        return True, ""
    if tail in _CONJUNCTIONS and not uses.hyphenated and (len(tail) > 2 or not breaks_words):
        return False, " "
    # The tail of this very break is counted among the words, hence more than one.
    compound = uses.head > 0 and uses.tail > 1 and min(len(head), len(tail)) > 2
    new_word = following[0].isupper() and not (line[-2].isupper() and following[:2].isupper())
    inside_compound = following[len(tail) : len(tail) + 1] == "-" and uses.head > 0
    kept = uses.hyphenated or compound or new_word or inside_compound or len(head) == 1 or head in _ALWAYS_HYPHENATED
    return not kept and (breaks_words or not uses.head), ""


def _halves(line: str, following: str) -> tuple[str, str] | None:
    head, tail = _LAST_WORD.search(line[-40:]), _FIRST_WORD.match(following)
    return (head[1].lower(), tail[0].lower()) if head and tail and (head[1] + tail[0]).isalpha() else None


def _count_uses(halves: list[tuple[str, str]], texts: Iterable[str]) -> dict[tuple[str, str], _Uses]:
    spellings = {both: _spellings(*both) for both in halves}
    counts = {spelling: 0 for four in spellings.values() for spelling in four}
    sieve = bytearray(_SIEVE_SIZE)  # most words are passed over by one look at this
    for spelling in counts:
        sieve[spelling % _SIEVE_SIZE] = 1
    for text in texts if halves else ():
        _count_in(text, counts, sieve)
    return {both: _Uses(*[counts[spelling] for spelling in four]) for both, four in spellings.items()}


def _spellings(head: str, tail: str) -> list[Hash]:
    """In the order of `_Uses`."""
    first, second, closed = (hash_words(word)[0] for word in (head, tail, head + tail))
    return [first, second, closed, _with_hyphen(first, second)]


def _with_hyphen(head: Hash, tail: Hash) -> Hash:
    return key_of(head, 0) ^ tail


def _count_in(text: str, counts: dict[Hash, int], sieve: bytearray) -> None:
    words = WordReader(text)
    head: Hash = 0  # the word before, if a hyphen may join it to this one
    head_end = 0
    while words.advance():
        is_joined = head != 0 and words.start == head_end + 1
        spelling: Hash = _with_hyphen(head, words.hash) if is_joined else words.hash
        if sieve[spelling % _SIEVE_SIZE] and spelling in counts:
            opens = is_joined or not _is_tie(kind_at(text, words.start - 1))
            counts[spelling] += opens and not _is_tie(kind_at(text, words.end))
        head, head_end = 0, words.end
        if words.end < len(text) and text[words.end] == "-" and not _is_tie(kind_at(text, words.start - 1)):
            head = words.hash


def _is_tie(kind: int) -> bool:
    """A word that such a character touches is a part of something longer."""
    return kind in (AT, BLANK, DASH, DIGIT, MATH, MONEY, OTHER)
