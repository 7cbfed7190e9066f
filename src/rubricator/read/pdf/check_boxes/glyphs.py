"""Boxes that are characters. Where a font's codes say nothing, the glyph's ink does."""

import re
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple

from rubricator.read.pdf.binding import Function
from rubricator.read.pdf.characters import Characters
from rubricator.read.pdf.check_boxes.ink import Inside
from rubricator.read.pdf.check_boxes.pictures import BoxPictures
from rubricator.read.pdf.check_boxes.text import CHECKED, MOST_BOXES, UNCHECKED
from rubricator.read.pdf.fonts import is_dingbats
from rubricator.read.words import Word


class _Sign(Enum):
    BOX = auto()
    CHECKED_BOX = auto()
    SQUARE = auto()  # a box or a bullet
    RING = auto()  # a radio button or a bullet
    CHECKED_RING = auto()
    SOLID = auto()  # a bullet, or a chosen box among empty ones


class _Glyph(NamedTuple):
    word: Word
    offset: int
    sign: _Sign


def _table(*codes: str) -> dict[str, _Sign]:
    return {code: sign for sign, own in zip(_Sign, codes, strict=True) for code in own}


_UNICODE = _table("☐", "☑☒⌧⊠🗵🗷🗹⮽", "□◻▢❏❐❑❒⬜🞎🞏", "○◯⚪❍", "◉⦿🔘", "■◼")
_WINGDINGS = _table("\xa8o", "x\xfd\xfe", "pqr", "m\xa1\xa2", "\xa4\xa5", "n")
_WINGDINGS_2 = _table("\xa3*", "QRST", "0", "\x99\x9a\x81", "\x9c\x9d\x9e8UV", "")
_ZAPF = _table("", "", "opqr", "m", "", "n")
_MAY_BE_BOX = re.compile(f"[{''.join(_UNICODE)}\ue000-\uf8ff\ufffd]").search
_IS_MATH = re.compile(r"(?i)math|^(?:cm|ms[ab]m|[tp]xsy)").search
_ASKS = re.compile(r"(?i)(?:yes|no|ja|nein|oui|non|s[ií])\W*").fullmatch
_INSTRUCTS = re.compile(
    r"(?i)(?:check|tick|mark) (?:one|all|if this|here|only one|(?:the |this )?(?:box|appropriate|applicable))"
    r"|checklist|ankreuzen|cochez|marque con|____"
).search
_SMALLEST_EMS, _WIDEST_CHOICE, _SLIDE_TYPE = 0.5, 14.0, 15.0
_IS_EMBEDDED = Function("FPDFFont_GetIsEmbedded")


def spell_box_glyphs(characters: Characters, words: list[Word], pictures: BoxPictures, has_fields: bool) -> None:
    glyphs = _find_glyphs(characters, words, pictures)
    signs = {glyph.sign for glyph in glyphs}
    squares = [glyph for glyph in glyphs if glyph.sign in (_Sign.SQUARE, _Sign.BOX)]
    is_form = has_fields or _Sign.CHECKED_BOX in signs or (bool(squares) and _are_choices(squares, words))
    are_buttons = _Sign.RING in signs and _Sign.CHECKED_RING in signs
    spellings = {
        _Sign.CHECKED_BOX: CHECKED,
        _Sign.BOX: UNCHECKED,
        _Sign.SQUARE: UNCHECKED * is_form,
        _Sign.SOLID: CHECKED * is_form,
        _Sign.RING: UNCHECKED * are_buttons,
        _Sign.CHECKED_RING: CHECKED * are_buttons,
    }
    for word, offset, sign in glyphs:
        is_slide_bullet = sign == _Sign.BOX and not is_form and word.size > _SLIDE_TYPE
        is_bullet = sign == _Sign.SOLID and not any(_are_in_line(word, other.word) for other in squares[:MOST_BOXES])
        if spellings[sign] and not is_slide_bullet and not is_bullet:
            word.text = word.text[:offset] + spellings[sign] + word.text[offset + 1 :]


def _are_in_line(word: Word, other: Word) -> bool:
    is_stacked = abs(word.left - other.left) < 1 and abs(word.baseline - other.baseline) < 6 * word.size
    return word.style.font == other.style.font and (is_stacked or abs(word.baseline - other.baseline) < 1)


def _find_glyphs(characters: Characters, words: list[Word], pictures: BoxPictures) -> list[_Glyph]:
    glyphs, known = [], dict[tuple[int, int], _Sign | None]()
    sign_fonts = {font.name for font in characters.fonts if is_dingbats(font.name)}
    for word in words:
        if word.style.font not in sign_fonts and (word.text.isascii() or not _MAY_BE_BOX(word.text)):
            continue
        for offset, letter in enumerate(word.text):
            place, sign = word.start + offset, _UNICODE.get(letter)
            if sign is None and (word.style.font in sign_fonts or _MAY_BE_BOX(letter)):
                if characters.text[place : place + 1] != letter or letter == "•":
                    continue
                key = characters.run_at(place).font.handle, characters.stated_code(place)
                # Glyphs with no code at all may each be another.
                if key not in known or key[1] in (0, 0xFFFD):
                    known[key] = _sign_at(characters, place, pictures)
                sign = known[key]
            if sign and not (letter in "⊠□◻" and _IS_MATH(word.style.font)):
                glyphs.append(_Glyph(word, offset, sign))
    return glyphs


def _sign_at(characters: Characters, place: int, pictures: BoxPictures) -> _Sign | None:
    run, code = characters.run_at(place), characters.stated_code(place)
    name = re.sub(r"[\W_]", "", run.font.name).lower()
    table = _WINGDINGS_2 if "wingdings2" in name else _ZAPF if "dingbats" in name else {}
    table = _WINGDINGS if re.search("wingdings(?![23])", name) else table
    stated = table.get(chr(code & 0xFF)) if code >> 8 in (0, 0xF0) else None
    if _IS_EMBEDDED.number(run.font.handle) == 0 or (stated and code >> 8):
        return stated
    # A subset may number its glyphs anew.
    box = characters.glyph_box(place)
    is_square = _SMALLEST_EMS * run.size < box.height() < 1.4 * box.width() < 2.2 * box.height()
    if is_square and stated:
        return stated
    ink = pictures.ink_at(box) if is_square else None
    if ink and ink.is_round:
        return {Inside.EMPTY: _Sign.RING, Inside.MARKED: _Sign.CHECKED_RING}.get(ink.inside)
    signs = {Inside.EMPTY: _Sign.SQUARE, Inside.TICKED: _Sign.CHECKED_BOX, Inside.FILLED: _Sign.SOLID}
    return signs.get(ink.inside) if ink else None


def _are_choices(squares: list[_Glyph], words: list[Word]) -> bool:
    """Bullets stand one to a line, on a page that asks nothing."""
    own = {glyph.word for glyph in squares}
    for k, word in enumerate(words):
        beside = (other.text.lstrip("☐□") for other in words[max(k - 1, 0) : k + 2])
        if word in own and any(map(_ASKS, beside)):
            return True
    # Two columns of bullets are further apart than the choices of one line.
    for (first, _, _), (second, _, _) in pairwise(squares):
        if abs(first.baseline - second.baseline) < 1 and 2 < (second.left - first.left) / first.size < _WIDEST_CHOICE:
            return True
    return bool(_INSTRUCTS(" ".join(word.text for word in words)))
