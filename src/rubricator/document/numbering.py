"""The number or bullet that opens a line, and each way in which it can be read."""

# Compiled with Cython.

import re
from functools import lru_cache
from typing import NamedTuple

from rubricator.document import bullets
from rubricator.document.numerals import (
    ATTACHMENT_WORDS,
    FOREIGN_LETTER,
    IDEOGRAPHIC_NUMBER,
    ROMAN,
    SPELLED,
    foreign_letter_value,
    ideographic_value,
    letters_value,
    roman_value,
)

ARABIC, LOWER_LETTER, UPPER_LETTER, LOWER_ROMAN, UPPER_ROMAN, BULLET = range(6)
BARE, DOTTED, CLOSED, ENCLOSED, BRACKETED = range(5)
NO_WORD, PART_WORD, CHAPTER_WORD, ARTICLE_WORD, SECTION_WORD, ATTACHMENT_WORD, OTHER_WORD = range(7)

_WORDS = {
    **dict.fromkeys(
        "part book title division volume buch teil partie livre titre parte libro livro título titolo deel "
        "boek titel część část osa del 编 編 篇 部分 部 חלק الباب".split(),
        PART_WORD,
    ),
    **dict.fromkeys(
        "chapter subpart subchapter kapitel abschnitt untertitel unterabschnitt unterkapitel chapitre "
        "capítulo capitolo capo hoofdstuk rozdział kapitola capitolul luku fejezet bab bölüm "
        "章 节 節 פרק الفصل".split(),
        CHAPTER_WORD,
    ),
    **dict.fromkeys(
        "article art artikel artículo articulo artigo articolo artykuł článek articolul madde pasal clause "
        "cláusula clausula clausola item note rule 条 條 المادة مادة".split(),
        ARTICLE_WORD,
    ),
    **dict.fromkeys(
        "section sec subsection paragraph sección seção secção sezione afdeling paragraaf ziffer § §§ "
        "款 项 項 סעיף البند".split(),
        SECTION_WORD,
    ),
    **dict.fromkeys(ATTACHMENT_WORDS, ATTACHMENT_WORD),
}
_SPELLED = {
    word: value
    for series in (
        " ".join(SPELLED),
        "first second third fourth fifth sixth seventh eighth ninth tenth",
        "primera segunda tercera cuarta quinta sexta séptima octava novena décima",
        "primeira segunda terceira quarta quinta sexta sétima oitava nona décima",
        "premier",
        "الأولى الثانية الثالثة الرابعة الخامسة السادسة السابعة الثامنة التاسعة العاشرة",
        "الأول الثاني الثالث الرابع الخامس السادس السابع الثامن التاسع العاشر",
    )
    for value, word in enumerate(series.split(), 1)
}
_IS_ROMAN = re.compile(ROMAN, re.IGNORECASE).fullmatch
_DIGITS = r"(?:[A-Z][.-]?)?\d{1,4}(?:[.-]\d{1,3}){0,6}"
_LETTERS = rf"(?:{ROMAN}|{ROMAN.upper()}|[a-z]|[A-Z]|(?P<twice>[a-zA-Z])(?P=twice){{1,2}})"
_LETTERED = r"\([a-zA-Z]\)|\.[A-Z](?:\.\d{1,2})?(?=[. ])"
_WORDED = re.compile(
    r"(?P<word>§§?|[^\W\d_a-z][^\W\d_]{2,13}+)\.? ?(?:(?i:no|nr|n[°º])\.? ?)?(?<![^\W\d])[\"“']?"
    rf"(?P<value>{_DIGITS}(?:[a-zA-Z]\b)?|{_LETTERS}|(?i:{'|'.join(_SPELLED)}))\b[\"”'°ºª]?(?:\.(?!\d))?"
)
# No list holds every language's word for "chapter", nor "Proposal 2" and "Step 3". The sequence will tell.
_OTHER_WORDED = re.compile(
    r"(?!(?i:fig|tab|abb|chart|page|seite|p[áa]g|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec))"
    r"[^\W\d_]{4,14} (?:\d{1,2}|[IVX]{1,5})(?:\.?$|[.:] | [-–—] | [^\W\d_a-zß-ÿ])"
).match
_PLAIN = re.compile(
    rf"(?P<open>[(\[] ?)?(?P<value>{_DIGITS}(?:[a-zA-Z](?=[.) ])|{_LETTERED})?|{_LETTERS})"
    r"(?P<close> ?[)\]]|\.\)|\.-|°|\.(?!\d|[A-Za-z]\.)"
    r"|(?<=\w\))(?= [^a-z]|$)|(?<=\d)(?= |$|[A-Z][a-z])|(?<=\d\.\d)(?=[A-Z]{3})|(?<=^[A-Z])(?=$| [A-Z–-]))"
)
# These are compiled at their first use, which most documents never come to. "之一" and "の2" mark an inserted article.
_COUNTED = (
    rf"第 ?(?P<value>\d{{1,4}}|{IDEOGRAPHIC_NUMBER}) ?(?P<word>部分|[编編篇部章节節条條款项項])"
    rf"(?P<inserted>[之の](?:\d{{1,2}}|{IDEOGRAPHIC_NUMBER}))?"
)
_FOREIGN = (
    rf"(?P<open>\()?(?P<value>{IDEOGRAPHIC_NUMBER}|{FOREIGN_LETTER}|\d{{1,3}}(?:\.\d{{1,2}}){{0,4}})"
    r"(?P<close>(?(open)\)|(?:[.)](?!\d)|(?<=\D) ?-(?= )|(?<=\.\d)(?=[^\x00-\u2e7f])|(?<=\d)(?= |$))))"
    r"|(?P<circled>[①-⑳])"
)
_NARROW = str.maketrans("（）．、０１２３４５６７８９", "()..0123456789")
_HAS_FOREIGN = re.compile(r"[^\x00-\u05cf\u1e00-\u245f]").search
# Most lines start so, and no number does: two different small letters that open no roman numeral.
_IS_PROSE = re.compile(r"(?![ivxl]{2})([a-z])(?!\1)[a-z]").match
_BULLET = re.compile(rf"{bullets.BULLET}|[□◇➔→✓✔☐☒]|[-–—−*o\ufffd¾§Ø](?= )")


class Reading(NamedTuple):
    """`scheme` is shared by the numbers of one list: (word, counting system, punctuation, number of parts)."""

    scheme: tuple[str, int, int, int]
    value: tuple[int, ...]
    inserted: bool = False  # such as 4A, which follows 4


class Marker(NamedTuple):
    """`number` is None for a bullet. `end` is where the line's own text starts."""

    number: str | None
    end: int
    word_kind: int
    readings: tuple[Reading, ...]


def read_marker(text: str) -> Marker | None:
    if _IS_PROSE(text):
        return None
    if match := _PLAIN.match(text):
        return _plain_marker(match[0], match["open"], match["value"], match["close"], _text_start(text, match))
    if (match := _WORDED.match(text)) and (match["word"].lower() in _WORDS or _OTHER_WORDED(text)):
        return _worded_marker(match[0], match["word"].lower(), match["value"], _text_start(text, match))
    if match := _BULLET.match(text):
        return Marker(None, _text_start(text, match), NO_WORD, (Reading((match[0], BULLET, BARE, 1), ()),))
    return None if text.isascii() or not _HAS_FOREIGN(text, 0, 12) else _foreign_marker(text)


def _foreign_marker(text: str) -> Marker | None:
    """第一条, 第1章, 一、, （一）, １．, ①, (א) and أ-."""
    narrow = text.translate(_NARROW)
    if match := re.match(_COUNTED, narrow):
        value = int(match["value"]) if match["value"].isdecimal() else ideographic_value(match["value"])
        reading = Reading((match["word"], ARABIC, BARE, 1), (value,), bool(match["inserted"]))
        return Marker(text[: match.end()], _text_start(text, match), _WORDS[match["word"]], (reading,))
    if not (match := re.match(_FOREIGN, narrow)):
        return None
    printed, closing = match["value"], match["close"]
    punctuation = ENCLOSED if match["open"] else CLOSED if closing == ")" else DOTTED if closing else BARE
    if match["circled"]:
        reading = Reading(("①", ARABIC, ENCLOSED, 1), (ord(match["circled"]) - ord("①") + 1,))
    elif printed[0].isdecimal():
        [reading] = _readings("", printed, punctuation)
    elif re.match(FOREIGN_LETTER, printed):
        reading = Reading(("א", LOWER_LETTER, punctuation, 1), (foreign_letter_value(printed),))
    else:
        reading = Reading(("一", ARABIC, punctuation, 1), (ideographic_value(printed),))
    return Marker(text[: match.end()].rstrip(".．、- "), _text_start(text, match), NO_WORD, (reading,))


def _text_start(text: str, match: re.Match[str]) -> int:
    return len(text) - len(text[match.end() :].lstrip(" -–—:："))


@lru_cache(maxsize=4096)
def _plain_marker(printed: str, opening: str | None, value: str, closing: str, end: int) -> Marker | None:
    closing = closing.strip()
    if opening:
        if opening[0] + closing not in ("()", "[]", "(.)"):
            return None
        punctuation = ENCLOSED if opening[0] == "(" else BRACKETED
    elif closing == "]":
        return None
    else:
        punctuation = CLOSED if ")" in closing else DOTTED if closing else BARE
    return Marker(printed.replace(" ", "").rstrip(".-"), end, NO_WORD, _readings("", value, punctuation))


@lru_cache(maxsize=4096)
def _worded_marker(printed: str, word: str, value: str, end: int) -> Marker | None:
    readings = _readings(word, value, BARE)
    return Marker(printed.rstrip("."), end, _WORDS.get(word, OTHER_WORD), readings) if readings else None


def _readings(word: str, value: str, punctuation: int) -> tuple[Reading, ...]:
    if any(map(str.isdigit, value)):
        # A letter is a part of its own in "A.1", "2.B" and "8.1(a)", but not in "4A".
        printed = re.findall(r"\d+|(?<!\d)[a-zA-Z]", value)
        parts = [int(part) if part.isdigit() else letters_value(part) for part in printed]
        if len(parts) == 2 and parts[1] == 0:
            parts.pop()
        # Writers are careless with the full stop after "4.2", and it never tells two levels apart.
        if len(parts) > 1 and punctuation == DOTTED:
            punctuation = BARE
        inserted = value[-1].isalpha() and value[-2].isdigit()
        return (Reading((word, ARABIC, punctuation, len(parts)), tuple(parts), inserted),)
    if value.lower() in _SPELLED:
        return (Reading((word, ARABIC, punctuation, 1), (_SPELLED[value.lower()],)),)
    readings = []
    if len(set(value)) == 1:
        place = letters_value(value)
        readings.append(Reading((word, LOWER_LETTER if value.islower() else UPPER_LETTER, punctuation, 1), (place,)))
    if _IS_ROMAN(value):
        system = LOWER_ROMAN if value.islower() else UPPER_ROMAN
        readings.append(Reading((word, system, punctuation, 1), (roman_value(value),)))
    return tuple(readings)
