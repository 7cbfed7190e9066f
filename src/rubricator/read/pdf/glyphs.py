"""Ligatures and signs that a font gives no true letters for. pdfium takes the standard ligatures apart itself."""

import re
from collections.abc import Callable
from functools import cache

from rubricator.read.pdf.characters import AFTER_SPACE, STARTS_LINE, UNKNOWN, Characters

_TEX = dict(zip([*range(0x0B, 0x10), *range(0x1B, 0x20)], ["ff", "fi", "fl", "ffi", "ffl"] * 2, strict=True))
_CALIBRI = {0x14C: "ft", 0x19E: "tf", 0x19F: "ti", 0x1A9: "tt", 0x1AB: "tti"}
_MAY_BE_CALIBRI = re.compile(r"Calibri|CIDFont").search  # Windows prints every font under the second name
_DOUBTFUL = "".join(map(chr, [UNKNOWN, *_CALIBRI]))

# Looking up a glyph's name is slow, and those of bullets and of TeX's signs tell nothing.
_HAS_NO_NAMES = re.compile(r"(?i)dings|symbol|^(?:cm|lm|ms[ab]|eu|[tp]x)").search
_LIGATURE_NAME = re.compile(r"([A-Za-z](?:_[A-Za-z])+)(?:\..*)?").fullmatch
# Linotype's mathematical fonts, which many journals use, number their glyphs.
_LINOTYPE = {
    f"H{first + place}": sign
    for first, signs in {
        9001: "ΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡΣΤΥΦΧΨΩ",
        9251: "αβγδεζηθικλμνξοπρσςτυφχψω",
        11001: "+−×÷=±",
        11011: "∼",
        11021: "<>",
        11032: "′″°",
        11349: "≤≥",
        20849: "()[]",
    }.items()
    for place, sign in enumerate(signs)
}

GlyphNames = dict[tuple[str, int], set[str]]  # by font and code


def spell_out(characters: Characters, glyph_names: Callable[[], GlyphNames]) -> Characters:
    """`glyph_names` gives those of the page."""
    text = characters.text
    if not any(map(text.__contains__, _DOUBTFUL)):
        return characters
    spelled, glyph_names = {}, cache(glyph_names)
    for place in (found.start() for found in re.finditer(f"[{_DOUBTFUL}]", text)):
        code, font = characters.stated_code(place), characters.run_at(place).font.name
        letters = None
        if code in _CALIBRI or not font:  # TeX's bitmap fonts have no name
            known = _CALIBRI if _MAY_BE_CALIBRI(font) else {} if font else _TEX
            letters = known.get(code) if _is_in_a_word(characters, place) else None
        elif 0 < code < 256 and not _HAS_NO_NAMES(font):
            names = glyph_names().get((font, code), ())
            readings = {_named(name) for name in names} - {None}
            letters = readings.pop() if len(readings) == 1 else None
        if letters:
            spelled[place] = letters
    return _replaced(characters, spelled) if spelled else characters


def _named(name: str) -> str | None:
    ligature = _LIGATURE_NAME(name)
    return ligature[1].replace("_", "") if ligature else _LINOTYPE.get(name)


def _is_in_a_word(characters: Characters, place: int) -> bool:
    text, following = characters.text, place + 1
    before = "" if characters.has(place, AFTER_SPACE) else text[place - 1]
    after = "" if following == len(text) or characters.has(following, AFTER_SPACE) else text[following]
    # At the start of a word, Calibri's "ft" is the Ō of a Japanese name.
    return bool(re.search("[a-z]", before + after) and (before or text[place] != "Ō"))


def _replaced(characters: Characters, spelled: dict[int, str]) -> Characters:
    places, letters = list(range(len(characters.text))), list(characters.text)
    for place, spelling in spelled.items():
        places += [place] * (len(spelling) - 1)
        letters[place] = spelling
    characters, added = characters.pick(sorted(places), "".join(letters)), 0
    for place, spelling in spelled.items():
        for _ in spelling[1:]:
            added += 1
            characters.mark(place + added, AFTER_SPACE | STARTS_LINE, False)
    return characters
