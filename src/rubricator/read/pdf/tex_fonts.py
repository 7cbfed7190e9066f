"""The signs of TeX's mathematical fonts, which most files leave at their codes: "X" for a sum, "0" for a prime."""

# Compiled with Cython.

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache

from rubricator.read.pdf.characters import AFTER_SPACE, STARTS_LINE, Characters
from rubricator.read.pdf.glyphs import GlyphNames
from rubricator.read.pdf.runs import Font

TEXT_FONT, OTHER_MATH, LETTERS, SYMBOLS, AMS, EXTENSION, RENUMBERED = range(7)
_FAMILIES = {
    EXTENSION: re.compile(r"(?i)^(?:tex-)?cmex|mathextension|^[tp]xex(?!a)"),
    RENUMBERED: re.compile(r"(?i)^(?:mt2?ex|blex)"),  # publishers number its glyphs as they come
    SYMBOLS: re.compile(r"(?i)^cmb?sy|^lmmathsymbols|^[tp]xsys?$"),
    LETTERS: re.compile(r"(?i)^cmmi|^lmmathitalic|^r?[tp]xmi$"),
    AMS: re.compile(r"(?i)^msam"),
    OTHER_MATH: re.compile(r"(?i)math|^r?mt2?(?:mi|sy)|^msbm|^eu[frs][mb]|^rsfs|^mt\W*(?:20)?extra|^[tp]x(?:mi|sy)"),
}
_UNKNOWN = "\ufffd"
# By code. The pieces of a tall bracket are Unicode's, and an unknown sign is the tip of a brace or the like.
_EXTENSION = (
    "()[]⌊⌋⌈⌉{}⟨⟩|‖/\\()()[]⌊⌋⌈⌉{}⟨⟩/\\()[]⌊⌋⌈⌉{}⟨⟩/\\/\\⎛⎞⎡⎤⎣⎦⎢⎥⎧⎫⎩⎭⎨⎬⎪⎪⎝⎠⎜⎟⟨⟩⨆⨆∮∮⨀⨀⨁⨁⨂⨂"
    "∑∏∫⋃⋂⨄⋀⋁∑∏∫⋃⋂⨄⋀⋁∐∐ˆˆˆ˜˜˜[]⌊⌋⌈⌉{}√√√√√" + _UNKNOWN * 11
)
_SHALLOW_BRACKETS, _SHALLOW_EMS = 12, 1.2  # the first codes, and how far they hang
# Only the codes that cannot be the true character of a glyph in that font.
_SIGNS = {
    SYMBOLS: dict(
        zip(
            "\x0c\x16\x17\x1c\x1d\"#$%&'0123456789:;<=>?`abcdefghijklmnpqrstuvw",
            "⊙⪯⪰≪≫↑↓↔↗↘≃′∞∈∋△▽\u0338∣∀∃¬∅ℜℑ⊤⊥⊢⊣⌊⌋⌈⌉{}⟨⟩|‖↕⇕\\√⨿∇∫⊔⊓⊑⊒",
            strict=True,
        )
    ),
    AMS: dict(zip("\x03\x04&,.6>", "□■≳≜≲⩽⩾", strict=True)),
    LETTERS: dict(zip("\x0f\"#$%&':;=?@]`~", "ϵεϑϖϱςφ.,/⋆∂♯ℓ\u20d7", strict=True)),
}
_NAMED = {
    **dict(zip("parenleft parenright bracketleft bracketright braceleft braceright".split(), "()[]{}", strict=True)),
    **dict(zip("summation product integral radical union intersection".split(), "∑∏∫√⋃⋂", strict=True)),
    **dict(zip("hat tilde vextendsingle vextenddouble".split(), "ˆ˜|‖", strict=True)),
}
# Signs that TeX prints as one glyph over another.
_OVERLAID = ("\u0338", "∣→", "∈/")
_OVERLAYS = re.compile("\u0338[=∈≡∼⊂⊆≤≥]|∣→|∈/").finditer
_SIZE_IN_NAME = re.compile(r"(?:[bB]igg?|text|display|wide(?:r|st)?)$")


@lru_cache(maxsize=1024)
def font_family(name: str) -> int:
    return next((family for family, pattern in _FAMILIES.items() if pattern.search(name)), TEXT_FONT)


def spell_tex_signs(characters: Characters, glyph_names: Callable[[], GlyphNames]) -> Characters:
    families: dict[Font, int] = {font: font_family(font.name) for font in characters.fonts}
    if max(families.values(), default=TEXT_FONT) < LETTERS:
        return characters
    spelled: dict[int, str] = {}
    names: GlyphNames = glyph_names() if RENUMBERED in families.values() else {}
    font, family = characters.fonts[0], families[characters.fonts[0]]
    for place in range(len(characters.text)):
        if characters.run_at(place).font is not font:
            font = characters.run_at(place).font
            family = families[font]
        if family >= LETTERS and (code := characters.stated_code(place)) < len(_EXTENSION):
            sign = _sign_at(characters, place, code, family, names)
            if sign and sign != characters.text[place]:
                spelled[place] = sign
    if spelled:
        _respell(characters, spelled)
    return _with_overlays_joined(characters)


def _sign_at(characters: Characters, place: int, code: int, family: int, names: GlyphNames) -> str:
    """Empty if the character is right as it is."""
    run = characters.run_at(place)
    if family == RENUMBERED:
        signs = {_NAMED.get(_SIZE_IN_NAME.sub("", name), _UNKNOWN) for name in names.get((run.font.name, code), ())}
        return signs.pop() if len(signs) == 1 else "" if characters.text[place] in "()[]{}|" else _UNKNOWN
    if family != EXTENSION:
        return _SIGNS[family].get(chr(code), "") if code >= 0 else ""
    depth = (characters.glyph_box(place).bottom - run.baseline) / max(run.size, 0.1)
    if code < _SHALLOW_BRACKETS and abs(depth - _SHALLOW_EMS) > 0.1:
        return _UNKNOWN  # the file has renumbered the font
    # A file that does name its brackets gives them the codes of other glyphs, which hang less or further.
    is_named = (
        (chr(code) in "()" and depth < 2.7)
        or (chr(code) in "[]" and abs(depth - 1.4) > 0.1)
        or (chr(code) in "{}|" and depth > 0.4)
    )
    return "" if is_named else _EXTENSION[code]


def _respell(characters: Characters, spelled: dict[int, str]) -> None:
    letters = list(characters.text)
    for place, sign in spelled.items():
        # pdfium takes the code 2 for a hyphen that ends its line.
        if letters[place] == "-" and place + 1 < len(letters):
            characters.mark(place + 1, STARTS_LINE, False)
        letters[place] = sign
    characters.text = "".join(letters)


def _with_overlays_joined(characters: Characters) -> Characters:
    """The whole sign takes the place of the glyph that gives it its width."""
    if not any(map(characters.text.__contains__, _OVERLAID)):
        return characters
    letters = list(characters.text)
    for found in _OVERLAYS(characters.text):
        first, pair = found.start(), found[0]
        if pair == "∈/":
            letters[first], letters[first + 1] = "∉", ""
        else:
            letters[first], letters[first + 1] = "", "↦" if pair == "∣→" else unicodedata.normalize("NFC", pair[::-1])
            for flag in (AFTER_SPACE, STARTS_LINE):
                characters.mark(first + 1, flag, characters.has(first, flag))
    return characters.pick([place for place in range(len(letters)) if letters[place]], "".join(letters))
