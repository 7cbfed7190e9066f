"""Ligatures and signs that a font gives no true letters for. pdfium takes the standard ligatures apart itself."""

import re
from collections.abc import Callable
from functools import cache

import numpy as np

from rubricator.arrays import expand_ranges
from rubricator.read.pdf.characters import UNKNOWN, Characters

_TEX = dict(zip([*range(0x0B, 0x10), *range(0x1B, 0x20)], ["ff", "fi", "fl", "ffi", "ffl"] * 2, strict=True))
_CALIBRI = {0x14C: "ft", 0x19E: "tf", 0x19F: "ti", 0x1A9: "tt", 0x1AB: "tti"}
_MAY_BE_CALIBRI = re.compile(r"Calibri|CIDFont").search  # Windows prints every font under the second name
_IS_DOUBTFUL = np.zeros(0x10000, bool)
_IS_DOUBTFUL[[UNKNOWN, *_CALIBRI]] = True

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


def spell_out(characters: Characters, glyph_names: Callable[[int], GlyphNames]) -> Characters:
    """`glyph_names` gives those of one of the pages."""
    places = np.flatnonzero(_IS_DOUBTFUL.take(characters.codes, mode="clip"))
    if not len(places):
        return characters
    codes, runs = characters.source.ask("FPDFText_GetUnicode", characters.inked[places]), characters.run[places]
    spelled, glyph_names = {}, cache(glyph_names)
    for place, code, style in zip(places.tolist(), codes.tolist(), characters.style[runs].tolist(), strict=True):
        font = characters.styles[style].font
        letters = None
        if code in _CALIBRI or not font:  # TeX's bitmap fonts have no name
            known = _CALIBRI if _MAY_BE_CALIBRI(font) else {} if font else _TEX
            letters = known.get(code) if _is_in_a_word(characters, place) else None
        elif 0 < code < 256 and not _HAS_NO_NAMES(font):
            names = glyph_names(int(characters.page[characters.run[place]])).get((font, code), ())
            readings = {_named(name) for name in names} - {None}
            letters = readings.pop() if len(readings) == 1 else None
        if letters:
            spelled[place] = letters
    return _replaced(characters, spelled) if spelled else characters


def _named(name: str) -> str | None:
    ligature = _LIGATURE_NAME(name)
    return ligature[1].replace("_", "") if ligature else _LINOTYPE.get(name)


def _is_in_a_word(characters: Characters, place: int) -> bool:
    before, after = (
        characters.text(neighbour, neighbour + 1) if not characters.after_space[gap : gap + 1].all() else ""
        for neighbour, gap in ((place - 1, place), (place + 1, place + 1))
    )
    # At the start of a word, Calibri's "ft" is the Ō of a Japanese name.
    return bool(re.search("[a-z]", before + after) and (before or characters.codes[place] != ord("Ō")))


def _replaced(characters: Characters, spelled: dict[int, str]) -> Characters:
    counts, is_spelled = np.ones(len(characters.codes), int), np.zeros(len(characters.codes), bool)
    counts[list(spelled)], is_spelled[list(spelled)] = list(map(len, spelled.values())), True
    source, part = expand_ranges(np.zeros_like(counts), counts)
    characters = characters.pick(source)
    characters.codes[is_spelled[source]] = list(map(ord, "".join(spelled.values())))
    characters.after_space[part > 0] = characters.starts_line[part > 0] = False
    return characters
