"""Clause numbers in one form, however they are printed or cited: "Section 4.02(b)" and "IV.2(b)" are alike."""

import re
from functools import lru_cache
from typing import NamedTuple

from rubricator.document.numerals import ATTACHMENT_WORDS, ROMAN, SPELLED, roman_value

BRACKETS = r"\((?:\d{1,2}|[a-z]{1,2}|[A-Z]{1,2}|[ivx]{3,6}|[IVX]{3,6})\)"
_ENDS = r"(?:(?![^\W_])|(?<=\d)(?=(?:to|of|and) ))"  # a space may be lost: "4.1to 4.5"
# What comes before any brackets: "4.2", "IV.B", "409A", "A-1".
STEM = (
    r"(?:\d{1,5}[A-Za-z]?|[IVXL]{1,7}|[A-Z]\d{1,2}|[A-Z]|AA|BB|CC)"
    rf"(?:\.(?:\d{{1,4}}[A-Za-z]?|[ivx]{{2,4}}|[A-Za-z]){_ENDS}){{0,6}}{_ENDS}"
)
_ATTACHMENT = re.compile(
    rf"[^\W\d]{{5,10}} (?:(?i:no)\.? ?|# ?)?[\"“']?(?:{STEM}(?:-\w{{1,2}}\b)?(?: ?{BRACKETS}){{0,4}}"
    rf"|(?i:{'|'.join(SPELLED)})\b)"
)
_WORD = re.compile(r"(§+|(?![IVXLivxl]+\b)[^\W\d_]{3,20}+(?=\.? ?[\w(\"“'#]))\.? ?(?:(?i:no)\b\.? ?)?")
_PART = re.compile(r"\d+|[^\W\d_]+")
_IS_ROMAN = re.compile(rf"(?!L$){ROMAN.upper()}").fullmatch
_SHORTENED = {"§": "section", "§§": "section", "sec": "section", "art": "article", "para": "paragraph"}


class Number(NamedTuple):
    """A number such as "Section 4.02(b)" has the word "section" and the parts ("4", "2", "b"), two in its stem."""

    word: str
    parts: tuple[str, ...]
    stem: int

    @property
    def is_attachment(self) -> bool:
        return self.word in ATTACHMENT_WORDS

    @property
    def is_roman(self) -> bool:
        return bool(_IS_ROMAN(self.parts[0]))

    @property
    def key(self) -> tuple[str, ...]:
        """The parts, with a leading roman numeral in arabic."""
        return (arabic(self.parts[0]), *self.parts[1:]) if self.stem else self.parts


@lru_cache(maxsize=4096)
def arabic(part: str) -> str:
    return str(roman_value(part)) if _IS_ROMAN(part) else part


@lru_cache(maxsize=4096)
def read_number(text: str) -> Number | None:
    word = ""
    if match := _WORD.match(text):
        word, text = match[1].lower(), text[match.end() :]
    stem = _PART.findall(text.partition("(")[0])
    parts = [SPELLED.get(part.lower()) or part.lstrip("0") or "0" for part in _PART.findall(text)]
    if not parts:
        return None
    if len(stem) == 2 and parts[1] == "0":
        del stem[1], parts[1]
    return Number(_SHORTENED.get(word, word), tuple(parts), 0 if text.endswith(")") and "(" not in text else len(stem))


def opening_attachment(text: str) -> tuple[Number, int] | None:
    """The name of an attachment at the start of `text`, as in "Schedule 1.1(e) Patents", and where it ends."""
    if text[:12].partition(" ")[0].lower() not in ATTACHMENT_WORDS or not (match := _ATTACHMENT.match(text)):
        return None
    number = read_number(match[0])
    return (number, match.end()) if number else None
