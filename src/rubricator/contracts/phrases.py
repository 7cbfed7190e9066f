"""The wording of references: "Sections 4.2(a), (b) and 5 through 7"."""

import re

from msgspec import Struct

from rubricator.contracts.searching import Stems
from rubricator.document.clause_numbers import BRACKETS, STEM, Number, read_number
from rubricator.document.clauses import CITES_ITEM
from rubricator.document.numerals import ATTACHMENT_WORDS, SPELLED, roman
from rubricator.document.patterns import lazy_pattern

_STEMS = Stems(
    [
        *("section", "clause", "paragraph", "article", "§", "part ", "parts ", "item", "recital"),
        *("exhibit", "schedule", "annex", "appendi", "attachment", "addend", "sec.", "art.", "para."),
        *(" above", " below", " hereof", " of this ", " of section"),  # These point back to a bare number.
    ]
)
_WORD = lazy_pattern(
    r"(?i)(?:(section|clause|paragraph|article|part|item|recital|exhibit|schedule|annexure|annex|appendix|appendice"
    r"|attachment|addendum)(e?s|\(s\))?(?:\s|(?<=s), (?=\d+[.,] ?\d)|(?=\d|\(\w\)))"
    r"|(§|sec\.|art\.|para\.)(§)? ?)(?:no\. ?|#)?"
)
_CLAUSE_WORDS = ("section", "clause", "article", "paragraph")
_POINTS_NEARBY = lazy_pattern(r"(?:,? (?:and |or )?\d{1,2}){0,5},? (?:above|below)")
_SUB = lazy_pattern(r"(?i)(?<![^\W\d])(?:sub[- ]?){0,2}$")
_AFTER_STOP = rf"\. {BRACKETS}(?= (?:of|hereof|above|below)\b)"  # "5.1. (d) hereof"
_NUMBER = rf"(?:{STEM}(?:\.?{BRACKETS}|(?: {BRACKETS})|{_AFTER_STOP}){{0,6}}|{BRACKETS}(?: ?{BRACKETS}){{0,5}})"
_SPLIT = rf"\d{{1,2}}\. \d{{1,2}}(?=[,;)]|\.$| [a-z(])(?: ?{BRACKETS}){{0,3}}"  # "7. 1 (f)", from OCR
_LETTER = r"[a-z](?:\)|(?=\.(?!\w)| (?:above|below|hereof|of this)\b))"  # "paragraph c.", not "section a party"
_CLAUSE_NUMBER = lazy_pattern(rf"{_SPLIT}|{_NUMBER}|{_LETTER}|(?i:{'|'.join(SPELLED)})\b(?! \(\d)")
_ATTACHMENT_NUMBER = lazy_pattern(
    rf"[\"“']?{STEM}(?:-(?:\d{{1,2}}|[A-Z])\b)?(?: ?{BRACKETS}){{0,4}}(?:(?<=\w)[\"”](?!\w))?"
    rf"|(?=[A-Z])(?i:{'|'.join(SPELLED)})\b"
)
CAPTION = r"(?: ?[(\[](?=[\"“]?[A-Z][^()]{2})[^()\[\]]{3,120}[)\]])?"
_JOINT = lazy_pattern(
    rf"{CAPTION}(?: \([a-z][^()]{{7,80}}\))?(?:\.(?=,| and | or | through ))?"
    r"(?i:(?P<range> ?(?:through(?: and including)?|thru|to) | ?[-–] ?)"
    r"|(?:,? (?:above|below))?(?P<comma>[,;](?: ?,)?)? ?(?P<last>(?:and/or|and|or|&) )?)"
)
_LIST_AFTER_COLON = lazy_pattern(r"[a-z][^.:;\d]{0,150}: (?=\d{1,2}(?:\.\d{1,2}){0,3}(?:,| and | \())")
_QUANTITY = lazy_pattern(
    r"(?i) ?%|[,/]\d| \(\d| (?:business |calendar |working )?(?:days?|weeks?|months?|years?|hours?|percent|times)\b"
    r"| (?:U\.?S\.?C|C\.?F\.?R)"
)
_STATUTE_TAIL = lazy_pattern(r"(?:-\d{1,5}+[A-Za-z]?(?:\(\w{1,4}\)){0,5}){1,3}(?!\.\d)")
_BARE_NUMBER = rf"(?:\d{{1,2}}(?:\.\d{{1,2}}){{1,3}}|\d{{0,2}}{BRACKETS})(?:{BRACKETS}){{0,3}}"
_BARE_LIST = lazy_pattern(
    rf"(?:(?<=[a-z] )|^(?=\()){_BARE_NUMBER}(?:(?:,|,? (?:and/or|and|or|to|through)) {_BARE_NUMBER}){{0,5}}$"
)
_BARE_ITEM = lazy_pattern(f"(?ai){CITES_ITEM}")
_PLAIN_WORD = lazy_pattern(r" (?!(?:and|or|through|to) )(?:[a-z]+|If|Where) $")
_OPENS_ITEM = lazy_pattern(r"(?<![\w)])\((\w{1,5})\) ")
_GOES_ON_CITING = lazy_pattern(r"[.,;:)](?!\w)|$| (?:of|above|below|here\w+|and|or|shall|will)\b")
_ROMANS = [roman(value).lower() for value in range(1, 26)]


class Item(Struct, frozen=True, gc=False):
    """One cited number, or a range that runs to `last`. It may end at `sure_end`, where a spaced bracket follows."""

    start: int
    end: int
    number: Number
    last: Number | None = None
    sure_end: int = 0


class Phrase(Struct, frozen=True, gc=False):
    """A word such as "Sections" with all the numbers that it introduces."""

    position: int
    word: str
    items: list[Item]
    start: int
    end: int


def _phrase(position: int, word: str, items: list[Item]) -> Phrase:
    return Phrase(position, word, items, items[0].start, items[-1].end)


def find_phrases(text: str, position: int) -> list[Phrase]:
    """The phrases in the text of the block at `position`."""
    hits = _STEMS.starts(text)
    if "(" in text and _BARE_ITEM.search(text):
        hits = sorted(hits + [match.start() for match in _BARE_ITEM.finditer(text)])
    if not hits:
        return []
    phrases: list[Phrase] = []
    taken = bytearray(len(text) + 1)  # by item, not by phrase: a list may hold other references in brackets
    for hit in hits:
        is_pointer = text[hit] == " "
        if taken[hit] or (is_pointer and taken[hit - 1]):
            continue
        read = _read_bare_phrase if is_pointer else _read_bare_item if text[hit] == "(" else _read_phrase
        phrase = read(text, hit, position)
        if phrase and not (phrases and any(1 in taken[item.start : item.end] for item in phrase.items)):
            for item in phrase.items:
                taken[item.start : item.end] = b"\1" * (item.end - item.start)
            phrases.append(phrase)
    return phrases


def _read_bare_phrase(text: str, end: int, position: int) -> Phrase | None:
    """Numbers with no word before them, as in "described in 2.4 below"."""
    end -= text[end - 1 : end] == ","
    if end < 3 or not (text[end - 1] == ")" or text[end - 1].isdigit()):
        return None
    numbers = _BARE_LIST.search(text, max(end - 60, 0), end)
    return _read_bare_list(text, numbers.start(), position) if numbers else None


def _read_bare_item(text: str, start: int, position: int) -> Phrase | None:
    """After a number or a capitalised word, as in "Rule 10 (b).", a bracket is part of a name."""
    return _read_bare_list(text, start, position) if _PLAIN_WORD.search(text, max(start - 20, 0), start) else None


def _read_bare_list(text: str, start: int, position: int) -> Phrase | None:
    match = _CLAUSE_NUMBER.match(text, start)
    if not match or not (number := read_number(match[0])):
        return None
    return _phrase(position, "", _read_list(text, _item(match.start(), match, number), "", plural=True))


def _read_phrase(text: str, start: int, position: int) -> Phrase | None:
    if not (opening := _WORD.match(text, start)):
        return None
    word = (opening[1] or opening[3]).lower().rstrip(".").replace("appendice", "appendix")
    is_attachment = word in ATTACHMENT_WORDS
    pattern = _ATTACHMENT_NUMBER if is_attachment else _CLAUSE_NUMBER
    # "The following Sections survive: 4.2, 7 and 9."
    colon = _LIST_AFTER_COLON.match(text, opening.end()) if opening[2] and word in _CLAUSE_WORDS else None
    if not (match := pattern.match(text, (colon or opening).end())):
        return None
    if not (number := read_number(f"{word} {match[0]}")):
        return None
    if colon:
        return _phrase(position, word, _read_list(text, _item(match.start(), match, number), word, plural=True))
    if (start := _word_start(text, start)) < 0 or _is_ordinary_word(text, opening, match):
        return None
    plural = bool(opening[2] or opening[4])
    if not is_attachment and not plural and (tail := _STATUTE_TAIL.match(text, match.end())):
        number = read_number(f"{word} {text[match.start() : tail.end()]}") or number
        return _phrase(position, word, [Item(start, tail.end(), number)])
    return _phrase(position, word, _read_list(text, _item(start, match, number), word, plural))


def _word_start(text: str, start: int) -> int:
    """With the "sub" of "subsection". -1 inside any other word."""
    if start > 1 and text[start - 1] == " " and text[start - 2] not in "bB":
        return start
    return prefix.start() if (prefix := _SUB.search(text, max(start - 8, 0), start)) else -1


def _read_list(text: str, first: Item, word: str, plural: bool) -> list[Item]:
    items, pattern = [first], _ATTACHMENT_NUMBER if first.number.is_attachment else _CLAUSE_NUMBER
    while (joint := _JOINT.match(text, items[-1].end)) and (joint["range"] or joint["comma"] or joint["last"]):
        if not word and joint["comma"] == ";":
            break  # the sentence's own list goes on: "proof of (a) and (b); and (d) payment"
        at = joint.end()
        if joint["range"] and (again := _WORD.match(text, at)) and again[0].lower().startswith(word):
            at = again.end()
        if not (match := pattern.match(text, at)) or _QUANTITY.match(text, match.end()):
            break
        if not (following := _continuation(text, items, match, joint, plural)):
            break
        if joint["range"]:
            items[-1] = Item(items[-1].start, match.end(), items[-1].number, following)
        else:
            items.append(_item(at, match, following))
    return items


def _item(start: int, match: re.Match[str], number: Number) -> Item:
    sure, gap, _ = match[0].partition(" (")
    return Item(start, match.end(), number, None, match.start() + len(sure.rstrip(".")) if gap else 0)


def _is_ordinary_word(text: str, opening: re.Match[str], number: re.Match[str]) -> bool:
    """As in "schedule 3 meetings", "in part (a) to", "THIS SECTION A PARTY" and "any section one party"."""
    word = (opening[1] or "").lower()
    if number[0].lower() in SPELLED:
        return number[0].islower()
    if word in ("part", "item") and opening[0].islower():
        return word == "part" or not (number[0].startswith("(") or _POINTS_NEARBY.match(text, number.end()))
    return number[0].isdigit() and opening[0].islower() and bool(_QUANTITY.match(text, number.end()))


def _continuation(
    text: str, items: list[Item], match: re.Match[str], joint: re.Match[str], plural: bool
) -> Number | None:
    """The number that `match` adds to the list, if it belongs to the list and not to the sentence around it."""
    previous = items[-1].last or items[-1].number
    if not (number := read_number(f"{previous.word} {match[0]}".lstrip())) or match[0].lower() in SPELLED:
        return None
    if number.stem:
        if not previous.stem or number.parts[0].isdigit() != previous.parts[0].isdigit():
            return None
        if number.stem == 1 and not plural:
            # A bare number after "Section 4.2," is more often a quantity, and a bare letter a word.
            alone = joint["comma"] and not joint["last"] and not _GOES_ON_CITING.match(text, match.end())
            if (
                (previous.stem > 1 and not _GOES_ON_CITING.match(text, match.end()))
                or alone
                or (joint["range"] == " to " and number.is_attachment)
            ):
                return None
        return number
    first = number.parts[0]
    if len(number.parts) > 1 and previous.parts[previous.stem : previous.stem + 1] == (first,):
        return previous.with_parts(previous.parts[: previous.stem] + number.parts)
    for level in reversed(range(previous.stem, len(previous.parts))):
        if 0 < _steps(previous.parts[level], first) < (26 if level == len(previous.parts) - 1 else 4):
            if joint["range"] or plural or not _continues_enumeration(text, items[0].start, first, match.end()):
                return previous.with_parts(previous.parts[:level] + number.parts)
            break
    return None


def _steps(earlier: str, later: str) -> int:
    """How far `later` comes after `earlier` in one series, or 0."""
    if earlier.isdigit() and later.isdigit():
        return int(later) - int(earlier)
    if earlier.islower() != later.islower() or earlier.isdigit() or later.isdigit():
        return 0
    if earlier.lower() in _ROMANS and later.lower() in _ROMANS:
        return _ROMANS.index(later.lower()) - _ROMANS.index(earlier.lower())
    return ord(later[0]) - ord(earlier[0]) if len(earlier) == len(later) == len(set(later)) else 0


def _continues_enumeration(text: str, start: int, part: str, end: int) -> bool:
    """As the last bracket does in "(a) a breach of Section 4(a), or (b) a delay"."""
    if _GOES_ON_CITING.match(text, end):
        return False
    return any(_steps(item, part) == 1 for item in _OPENS_ITEM.findall(text, max(start - 600, 0), start))
