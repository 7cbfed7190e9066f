"""A document's language, from a sample of its text: by its script, and then by its commonest words."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import accumulate

from rubricator.document import FURNITURE, Block
from rubricator.structure.description.common_words import COMMON_WORDS

_NO_PROSE = frozenset({*FURNITURE, "code", "formula", "reference"})
_LISTS = frozenset({"table", "figure", "contents_entry"})
_WINDOWS, _WINDOW = 40, 100  # characters
_FEWEST_LETTERS, _FEWEST_WORDS, _LEAST_SHARE, _LEAD = 12, 4, 0.07, 2
# By their first code points. A script with "" has several languages, and one with None has none that is known.
_SCRIPTS = {
    0: "", 0x370: "el", 0x400: "", 0x530: "hy", 0x590: "he", 0x600: "", 0x700: None, 0x900: "", 0x980: "bn",
    0xA00: "pa", 0xA80: "gu", 0xB00: "or", 0xB80: "ta", 0xC00: "te", 0xC80: "kn", 0xD00: "ml", 0xD80: "si",
    0xE00: "th", 0xE80: "lo", 0xF00: "bo", 0x1000: "my", 0x10A0: "ka", 0x1100: "ko", 0x1200: None, 0x1780: "km",
    0x1800: None, 0x1E00: "", 0x1F00: "el", 0x2000: None, 0x3040: "ja", 0x3100: None, 0x3400: "zh", 0xA000: None,
    0xAC00: "ko", 0xD7B0: None,
}  # fmt: skip
_SCRIPT_STARTS = list(_SCRIPTS)
# One of these characters says about as much as so many letters.
_WEIGHTS = {"zh": 3, "ja": 2, "ko": 2}


def language_of(blocks: Sequence[Block]) -> str | None:
    """Its code in ISO 639-1. None if there is too little text, or no language is clearly ahead."""
    texts = [block.text for block in blocks if block.role not in _NO_PROSE and block.role not in _LISTS]
    if sum(map(len, texts)) < _WINDOWS * _WINDOW:
        texts = [block.text for block in blocks if block.role not in _NO_PROSE]
    sample = _sample(texts)
    script = "" if sample.isascii() else _by_script(sample)
    return _by_words(sample.lower().split()) if script == "" else script


def _sample(texts: list[str]) -> str:
    """From all over the document, since a cover or a summary may be in another language."""
    ends = list(accumulate(map(len, texts)))
    if not ends or ends[-1] <= _WINDOWS * _WINDOW:
        return " ".join(texts)
    windows = []
    for step in range(_WINDOWS):
        position = ends[-1] * step // _WINDOWS
        index = bisect_right(ends, position)
        start = max(min(position - ends[index], -_WINDOW) + len(texts[index]), 0)
        window = texts[index][start : start + _WINDOW]
        if window.count(" ") > 2 and len(texts[index]) > _WINDOW:  # A part of a word may be a word of another language.
            window = window[window.find(" ") : window.rfind(" ")]
        windows.append(window)
    return " ".join(windows)


def _by_script(sample: str) -> str | None:
    weights = Counter[str | None]()
    for letter, count in Counter(sample[:: 1 + len(sample) // 1000]).items():
        if letter.isalpha():
            script = _SCRIPTS[_SCRIPT_STARTS[bisect_right(_SCRIPT_STARTS, ord(letter)) - 1]]
            weights[script] += count * _WEIGHTS.get(script or "", 1)
    if weights["ja"] > weights["zh"] / 10:  # Japanese uses Chinese characters too.
        weights["ja"] += weights.pop("zh", 0)
    if weights.total() < _FEWEST_LETTERS:
        return None
    script, weight = weights.most_common(1)[0]
    return script if weight > weights.total() / 2 else None


def _by_words(words: list[str]) -> str | None:
    """The best language must lead each other in the words that the two do not share."""
    counts, index = Counter(words), _languages_by_word()
    found = defaultdict[str, set[str]](set)
    for word in counts.keys() & index.keys():
        for language in index[word]:
            found[language].add(word)

    def uses(some: set[str]) -> int:
        return sum(map(counts.__getitem__, some))

    ranked = sorted(found, key=lambda language: (-uses(found[language]), language))
    best = found[ranked[0]] if ranked else set()
    if len(best) < _FEWEST_WORDS or uses(best) < _LEAST_SHARE * sum(map(str.isalpha, words)):
        return None
    is_ahead = all(uses(best - found[rival]) > _LEAD * uses(found[rival] - best) + 1 for rival in ranked[1:5])
    return ranked[0] if is_ahead else None


@cache
def _languages_by_word() -> dict[str, list[str]]:
    index: dict[str, list[str]] = {}
    for language, words in COMMON_WORDS.items():
        for word in words.split():
            index.setdefault(word, []).append(language)
    return index
