"""Subscripts and superscripts in running text. Each takes its line's baseline, so the layout keeps it in that line."""

# Compiled with Cython.

from rubricator.geometry import HeightIndex
from rubricator.read.page import RUN_GAP, WORD_GAP
from rubricator.read.pdf.characters import Characters
from rubricator.read.words import Word

# In ems of the word that bears the script.
_SMALLEST, _LARGEST = 0.4, 0.9
_LEAST_RISE, _MOST_RISE, _LEAST_DROP, _MOST_DROP = 0.18, 0.75, 0.05, 0.5
_TOUCHING, _NEAR, _OVERLAP = 0.12, 0.25, -0.35
_JITTER = 0.35  # points by which a word processor's baselines differ within a line
_LONGEST, _LONGEST_STRAY = 40, 8  # characters
_MOST_STRAYS = 500  # more than this are the marks of a chart


def mark_scripts(characters: Characters, words: list[Word]) -> list[Word]:
    """Returns the words with each script after its base, and a subscript before the superscript that is over it."""
    words = _with_strays_in_place(words)
    place = 1
    while place < len(words):
        base = words[place - 1]
        # The sizes and baselines of an OCR layer are guesses.
        if _is_script(words[place], base) and not characters.run_at(base.start).unpainted:
            end = _script_end(words, place)
            if sum([len(word.text) for word in words[place:end]]) <= _LONGEST:
                _mark(words, place, end)
            place = end
        place += 1
    return words


def _is_script(word: Word, base: Word) -> bool:
    if not _is_off_line(word, base) or not _OVERLAP < (word.left - base.right) / base.size < _NEAR:
        return False
    # A large bullet or box often stands off the baseline of its text.
    last = base.text[-1]
    return word.baseline < base.baseline or last.isalnum() or last in ")]}|‖⟩′'ˆ˜¯∇∂∑∏∫∞⊗×≤≥→"


def _is_off_line(word: Word, base: Word) -> bool:
    if not _SMALLEST * base.size < word.size < _LARGEST * base.size or word.askew or base.askew or base.backward:
        return False
    drop = (word.baseline - base.baseline) / base.size
    return _LEAST_RISE < -drop < _MOST_RISE or (_LEAST_DROP < drop < _MOST_DROP and drop * base.size > _JITTER)


def _script_end(words: list[Word], first: int) -> int:
    base, reach, end = words[first - 1], words[first].right, first + 1
    while end < len(words):
        word = words[end]
        is_beside = base.right + _OVERLAP * base.size < word.left < reach + 0.4 * base.size
        if not (is_beside and (_is_off_line(word, base) or _is_nested(word, words[end - 1]))):
            break
        reach, end = max(reach, word.right), end + 1
    return end


def _is_nested(word: Word, script: Word) -> bool:
    is_beside = abs(word.left - script.right) < _NEAR * script.size
    return is_beside and word.size < _LARGEST * script.size and abs(word.baseline - script.baseline) < 0.6 * script.size


def _mark(words: list[Word], first: int, end: int) -> None:
    base = words[first - 1]
    lower: list[Word] = []
    upper: list[Word] = []
    is_upper = False
    for k in range(first, end):
        if k == first or not _is_nested(words[k], words[k - 1]):
            is_upper = words[k].baseline < base.baseline
        (upper if is_upper else lower).append(words[k])
    reach = max(_level(lower, base, False), _level(upper, base, True))
    words[first:end] = lower + upper
    if end < len(words) and abs(words[end].baseline - base.baseline) < _LEAST_RISE * base.size:
        following, gap = words[end], (words[end].left - reach) / base.size
        if _OVERLAP < gap < RUN_GAP:
            following.spaced = gap > WORD_GAP or (following.spaced and gap > _TOUCHING)
            following.tied = following.tied or (len(lower) > 0 and len(upper) > 0)


def _level(script: list[Word], base: Word, is_upper: bool) -> float:
    """Returns how far right the script reaches."""
    reach = base.right
    for k in range(len(script)):
        word = script[k]
        word.spaced = word.spaced and word.left - reach > _TOUCHING * base.size
        word.raised, word.lowered, word.baseline = is_upper, not is_upper, base.baseline
        reach = max(reach, word.right)
    return reach


def _with_strays_in_place(words: list[Word]) -> list[Word]:
    """Some files draw a line's scripts before or after all its other words."""
    strays: list[list[Word]] = _small_strays(words)
    if not 0 < len(strays) <= _MOST_STRAYS:
        return words
    baselines = HeightIndex([word.baseline for word in words])
    borne: dict[Word, list[Word]] = {}
    moved: set[Word] = set()
    small = {word for stray in strays for word in stray}
    for stray in strays:
        first: Word = stray[0]
        for k in baselines.between(first.baseline - first.size, first.baseline + 1.5 * first.size):
            if _is_script(first, words[k]) and words[k] not in small:
                borne.setdefault(words[k], []).extend(stray)
                moved.update(stray)
                break
    return [one for word in words if word not in moved for one in (word, *borne.get(word, ()))] if moved else words


def _small_strays(words: list[Word]) -> list[list[Word]]:
    """Short stretches of small words that stand beside neither the word drawn before nor the one drawn after."""
    total = 0.0
    for word in words:
        total += word.size
    small = _LARGEST * total / max(len(words), 1)
    strays: list[list[Word]] = []
    first, length, largest = 0, 0, 0.0
    for k in range(len(words)):
        length, largest = length + len(words[k].text), max(largest, words[k].size)
        if k + 1 == len(words) or not _goes_on(words[k], words[k + 1]):
            if length <= _LONGEST_STRAY and largest < small:
                strays.append(words[first : k + 1])
            first, length, largest = k + 1, 0, 0.0
    return strays


def _goes_on(before: Word, word: Word) -> bool:
    size = max(before.size, word.size)
    is_beside = before.left - _NEAR * size < word.left < before.right + 0.5 * size
    return is_beside and abs(word.baseline - before.baseline) < 1.2 * size
