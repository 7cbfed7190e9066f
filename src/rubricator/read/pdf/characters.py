"""The characters of a page."""

# Compiled with Cython.

import unicodedata
from dataclasses import dataclass
from typing import final

import numpy as np

from rubricator.c_types import IntBuffer
from rubricator.geometry import Rectangle
from rubricator.read.pdf.binding import Function, scratch_double, scratch_float
from rubricator.read.pdf.frame import Frame, bounded
from rubricator.read.pdf.objects import PageObject
from rubricator.read.pdf.runs import Font, Run, RunReader, finish_runs, upright_frame

# A character's flags. `TIED` and `BACKWARD` are as in a word, and whether a space precedes a tied character is settled.
AFTER_SPACE, STARTS_LINE, TIED, BACKWARD = 1, 2, 4, 8
# A `COPY` repeats another character a hair apart, which is then `THICKENED`.
HIDDEN, STRUCK, THICKENED, COPY = 16, 32, 64, 128

_NOTHING, _LINE_FEED, _RETURN, _SPACE, _DIRECTION_MARK, UNKNOWN = 0, 0x0A, 0x0D, 0x20, 0x200E, 0xFFFD
_HYPHEN_CONTROL, _HYPHEN_MARK = 0x02, 0xFFFE  # pdfium's two codes for a hyphen that ends a line
_HIGH_SURROGATE, _LOW_SURROGATE = 0x36, 0x37  # the first six of their sixteen bits
_SAMPLE = 200

_COUNT: Function = Function("FPDFText_CountChars")
_TEXT: Function = Function("FPDFText_GetText")
_UNICODE: Function = Function("FPDFText_GetUnicode")
_TEXT_OBJECT: Function = Function("FPDFText_GetTextObject")
_LOOSE_BOX: Function = Function("FPDFText_GetLooseCharBox")
_GLYPH_BOX: Function = Function("FPDFText_GetCharBox")
_ORIGIN: Function = Function("FPDFText_GetCharOrigin")

_PLAIN: dict[int, int] = {
    **dict.fromkeys([*range(0x20), *range(0x7F, 0xA0), 0xFFFF], UNKNOWN),
    **dict.fromkeys([0x09, 0x0A, 0x0D, 0xA0, 0x2028, 0x2029, 0x202F, 0x205F, 0x3000, 0xF020, 0xFEFF], _SPACE),
    **dict.fromkeys(range(0x2000, 0x200C), _SPACE),
    **dict.fromkeys([0x200E, 0x200F, *range(0x202A, 0x202F), *range(0x2066, 0x206A)], _NOTHING),  # marks of direction
    **dict.fromkeys([_HYPHEN_CONTROL, _HYPHEN_MARK, 0xAD], ord("-")),
    # Word draws its bullets in Symbol and Wingdings, which come out as private-use characters.
    **dict.fromkeys([0xF06C, 0xF06E, 0xF076, 0xF0A7, 0xF0B7, 0xF0D8, 0xF0FC], ord("•")),
    # Adobe's fonts keep their small capitals and old-style figures there too.
    **{0xF700 + code: code for code in [*range(0x30, 0x3A), *range(0x61, 0x7B)]},
    # Many Chinese and Japanese fonts name an ideograph as the radical that looks the same.
    **{code: ord(unicodedata.normalize("NFKC", chr(code))) for code in range(0x2F00, 0x2FD6)},
}


@final
@dataclass(slots=True, eq=False)
class Characters:
    """All but white space. A character is known by its place in `text`, and the next three fields go by that too."""

    text: str
    flags: bytearray
    positions: IntBuffer  # in pdfium's text page
    run_numbers: IntBuffer
    runs: list[Run]
    fonts: list[Font]
    text_page: int
    frame: Frame

    def run_at(self, place: int) -> Run:
        number: int = self.run_numbers[place]
        return self.runs[number]

    def position(self, place: int) -> int:
        return int(self.positions[place])

    def has(self, place: int, flags: int) -> bool:
        """Whether the character has any of the flags."""
        return self.flags[place] & flags != 0

    def mark(self, place: int, flags: int, is_set: bool = True) -> None:
        self.flags[place] = self.flags[place] | flags if is_set else self.flags[place] & ~flags

    def having(self, flags: int) -> list[int]:
        return [place for place in range(len(self.flags)) if self.flags[place] & flags]

    def pick(self, places: list[int], text: str | None = None) -> "Characters":
        """These characters in this order, perhaps with another text."""
        chosen = np.array(places, np.intp)
        if text is None:
            text = "".join([self.text[place] for place in places])
        flags = bytearray([self.flags[place] for place in places])
        positions, run_numbers = np.take(self.positions, chosen), np.take(self.run_numbers, chosen)
        return Characters(text, flags, positions, run_numbers, self.runs, self.fonts, self.text_page, self.frame)

    def stated_code(self, place: int) -> int:
        return _UNICODE.number(self.text_page, self.position(place))

    def loose_edges(self, place: int) -> tuple[float, float, float, float]:
        """The left, top, right and bottom of the room that the character takes up in its line."""
        _LOOSE_BOX.ask_at(self.text_page, self.position(place))
        left, top = bounded(scratch_float(0)), bounded(scratch_float(1))
        return self.frame.edges(left, bounded(scratch_float(3)), bounded(scratch_float(2)), top)

    def loose_box(self, place: int) -> Rectangle:
        left, top, right, bottom = self.loose_edges(place)
        return Rectangle(left, top, right, bottom)

    def glyph_box(self, place: int) -> Rectangle:
        """The box of the character's ink."""
        _GLYPH_BOX.ask_at(self.text_page, self.position(place))
        left, right = bounded(scratch_double(0)), bounded(scratch_double(1))
        left, top, right, bottom = self.frame.edges(left, bounded(scratch_double(2)), right, bounded(scratch_double(3)))
        return Rectangle(left, top, right, bottom)

    def origin(self, place: int) -> tuple[float, float]:
        x, y = _origin(self.text_page, self.position(place))
        return self.frame.point(x, y)

    def baseline(self, place: int) -> float:
        _, y = self.origin(place)
        return y


def read_characters(text_page: int, objects: list[PageObject], visible: Rectangle, rotation: int) -> Characters:
    """`visible` is the unplaced box of what the page shows."""
    stated = _stated_codes(text_page)
    codes: IntBuffer = np.empty(len(stated), np.int32)
    positions: IntBuffer = np.empty(len(stated), np.int32)
    run_numbers: IntBuffer = np.empty(len(stated), np.int32)
    reader, flags = RunReader(text_page, objects), bytearray(len(stated))
    run: Run | None = None
    count, last, pending = 0, -1, AFTER_SPACE | STARTS_LINE
    for position in range(len(stated)):
        code = _plain_code(stated, position)
        text_object = _TEXT_OBJECT.handle(text_page, position) if code > _SPACE else 0
        if text_object:
            if run is None or text_object != run.drawn.handle:
                run = reader.add(text_object, position)
            run.length += 1
            # A mark of direction is no space.
            if position > last + 1 and (_plain_code(stated, last + 1) or _plain_code(stated, position - 1)):
                pending |= AFTER_SPACE
            codes[count], positions[count], run_numbers[count] = code, position, len(reader.runs) - 1
            flags[count] = pending
            count, last, pending = count + 1, position, 0
        if stated[position] in (_LINE_FEED, _HYPHEN_CONTROL, _HYPHEN_MARK):
            pending |= STARTS_LINE

    text, runs, fonts = bytes(codes[:count]).decode("utf-32"), reader.runs, list(reader.fonts.values())
    frame = upright_frame(runs, visible, rotation)
    characters = Characters(text, flags[:count], positions, run_numbers, runs, fonts, text_page, frame)
    for font in characters.fonts:
        if not font.name:
            font.scale = _unnamed_font_scale(characters, font)
    finish_runs(runs, frame)
    return characters


def _plain_code(stated: IntBuffer, position: int) -> int:
    code: int = int(stated[position])
    if _SPACE <= code < 0x7F:
        return code
    # A carriage return inside a word is a glyph: TeX's "fl".
    if code == _RETURN and position + 2 < len(stated) and min(stated[position + 1], stated[position + 2]) >= ord("a"):
        return UNKNOWN
    return UNKNOWN if _is_surrogate(code) or not 0 <= code <= 0x10FFFF else _PLAIN.get(code, code)


def _is_surrogate(code: int) -> bool:
    return _HIGH_SURROGATE <= code >> 10 <= _LOW_SURROGATE


def _stated_codes(text_page: int) -> IntBuffer:
    """The code point that the file states at each position."""
    count = max(_COUNT.number(text_page), 0)
    units = np.empty(2 * count + 1, np.uint16)  # The string may be twice as long as the count.
    is_aligned: bool = _TEXT.number(text_page, 0, count, units.ctypes.data) - 1 == count
    codes: IntBuffer = units[:count].astype(np.int32)
    for position in range(count):
        is_aligned = is_aligned and not _is_surrogate(codes[position])
    if not is_aligned:
        # Control characters and surrogates shift a page's string against its characters.
        for position in range(count):
            codes[position] = _UNICODE.number(text_page, position)
        _join_surrogates(text_page, codes)
    return codes


def _join_surrogates(text_page: int, codes: IntBuffer) -> None:
    last_code, last_position = 0, 0
    for position in range(len(codes) - 1):
        if codes[position] >> 10 == _HIGH_SURROGATE and codes[position + 1] >> 10 == _LOW_SURROGATE:
            code = 0x10000 + ((codes[position] & 0x3FF) << 10 | codes[position + 1] & 0x3FF)
            codes[position], codes[position + 1] = code, _DIRECTION_MARK
            # Word names each letter of a formula twice.
            if code == last_code and position == last_position + 2:
                x, y = _origin(text_page, position)
                last_x, last_y = _origin(text_page, last_position)
                if x == last_x and y == last_y:
                    codes[position] = _DIRECTION_MARK
            last_code, last_position = code, position


def _origin(text_page: int, position: int) -> tuple[float, float]:
    _ORIGIN.ask_at(text_page, position)
    return bounded(scratch_double(0)), bounded(scratch_double(1))


def _unnamed_font_scale(characters: Characters, font: Font) -> float:
    """A Type 3 font has a scale of its own, so its stated size can be far off. Its glyphs show the true one."""
    heights: list[float] = []
    for place in range(len(characters.text)):
        run = characters.run_at(place)
        if run.font is font:
            _GLYPH_BOX.ask_at(characters.text_page, characters.position(place))
            heights.append((bounded(scratch_double(3)) - bounded(scratch_double(2))) / max(run.size, 1e-9))
            if len(heights) == _SAMPLE:
                break
    heights.sort()
    scale = heights[int(0.85 * (len(heights) - 1))] / 0.7
    return scale if scale > 0 and not 0.4 < scale < 2 else 1.0
