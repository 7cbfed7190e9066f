"""A page's characters, and the style of each run of them that one text object draws."""

import ctypes
from dataclasses import dataclass

import numpy as np
from pypdfium2 import raw

from rubricator.arrays import Array, changes, expand_ranges
from rubricator.read.fonts import read_font
from rubricator.read.graphics import shade_of
from rubricator.read.page import Style
from rubricator.read.pdfium import Handle, bounded, each, each_into, handles

SPACE, UNKNOWN = 0x20, 0xFFFD
_LINE_END_HYPHENS = (0x02, 0xFFFE)
_STROKED, _FILLED_AND_STROKED = raw.FPDF_TEXTRENDERMODE_STROKE, raw.FPDF_TEXTRENDERMODE_FILL_STROKE
_ASKEW_DEGREES = 10
_SLANT = 0.15
_PROBE_STEP = 8


def _plain_codes() -> Array:
    table = np.arange(0x10000, dtype=np.uint32)
    table[:SPACE] = table[0x7F:0xA0] = table[0xD800:0xE000] = table[0xFFFF] = UNKNOWN
    table[[0x09, 0x0A, 0x0D, 0xA0, 0x2028, 0x2029, 0x202F, 0x205F, 0x3000, 0xF020, 0xFEFF]] = SPACE
    table[0x2000:0x200C] = SPACE
    table[[*_LINE_END_HYPHENS, 0xAD]] = ord("-")
    # Word draws its bullets in Symbol and Wingdings, which come out as private-use characters.
    table[[0xF06C, 0xF06E, 0xF076, 0xF0A7, 0xF0B7, 0xF0D8, 0xF0FC]] = ord("•")
    return table


_PLAIN = _plain_codes()


@dataclass(slots=True)
class Characters:
    """`inked` lists the positions in `codes` that are not white space, and `run` gives the run of each.

    The fields from `objects` on have one item a run. `askew` runs are not turned by `turns` as most text is.
    """

    codes: Array
    ends_line: Array
    inked: Array
    run: Array
    styles: list[Style]
    turns: int
    objects: Array
    style: Array
    size: Array
    shade: Array
    unpainted: Array
    askew: Array
    tilted: Array
    origin: Array


def read_characters(text_page: Handle) -> Characters | None:
    count = raw.FPDFText_CountChars(text_page)
    codes, ends_line = _read_codes(text_page, max(count, 0))
    inked = np.flatnonzero(codes != SPACE)
    owners = _text_objects(text_page, inked)
    inked, owners = inked[owners > 0], owners[owners > 0]
    if not len(inked):
        return None
    starts_run = changes(owners)
    run, firsts, objects = starts_run.cumsum() - 1, inked[starts_run], owners[starts_run]

    drawn = handles(objects.tolist())
    fonts = each("FPDFTextObj_GetFont", drawn, pointers=True)
    modes = each("FPDFTextObj_GetTextRenderMode", drawn)
    colors = each_into("FPDFPageObj_GetFillColor", drawn, "u4", 4)
    if (outlined := modes == _STROKED).any():
        colors[outlined] = each_into("FPDFPageObj_GetStrokeColor", drawn, "u4", 4)[outlined]
    matrices = each_into("FPDFText_GetMatrix", firsts.tolist(), "f4", 6, text_page, as_struct=True)
    a, b, c, d = bounded(matrices[:, :4] * each_into("FPDFTextObj_GetFontSize", drawn, "f4", 1)).astype(float).T
    advance = np.maximum(np.hypot(a, b), 1e-9)
    size = np.abs(a * d - b * c) / advance
    slanted = np.abs(a * c + b * d) / advance > _SLANT * size

    described = {font: read_font(font) for font in set(fonts.tolist())}
    for font, description in described.items():
        if not description.name:
            _measure_unnamed_font(text_page, size, fonts == font, inked, run)
    size = bounded(size).round(1)

    angle = np.degrees(np.arctan2(b, a))
    turns = int(np.bincount(np.rint(angle / 90).astype(int) % 4, np.bincount(run)).argmax())
    tilt = np.abs((angle - 90 * turns + 180) % 360 - 180)

    rgb = colors[:, 0] << 16 | colors[:, 1] << 8 | colors[:, 2]
    traits = (fonts, size, rgb, modes == _FILLED_AND_STROKED, slanted)
    keys = list(zip(*(trait.tolist() for trait in traits), strict=True))
    numbers: dict[Style, int] = {}
    style_of = {}
    for key in dict.fromkeys(keys):
        font, points, color, thickened, leaning = key
        name, bold, italic = described[font]
        style = Style(name, points, f"#{color:06x}", bold or thickened, italic or leaning)
        style_of[key] = numbers.setdefault(style, len(numbers))
    unpainted = (modes == raw.FPDF_TEXTRENDERMODE_INVISIBLE) | (modes == raw.FPDF_TEXTRENDERMODE_CLIP)
    return Characters(
        codes,
        ends_line,
        inked,
        run,
        list(numbers),
        turns,
        objects,
        np.array([style_of[key] for key in keys]),
        size,
        np.where(colors[:, 3] < 32, 1.0, shade_of(colors)),
        unpainted,
        tilt > _ASKEW_DEGREES,
        tilt > 0.01,
        matrices[:, 4:],
    )


def _text_objects(text_page: Handle, positions: Array) -> Array:
    """An object's characters come together, so a stretch that starts and ends in one object needs no more calls."""
    owners, count = np.zeros(len(positions), np.uint64), len(positions)
    if not count:
        return owners
    probes = np.append(np.arange(0, count - 1, _PROBE_STEP), count - 1)
    found = each("FPDFText_GetTextObject", positions[probes].tolist(), text_page, pointers=True)
    owners[:-1], owners[-1] = np.repeat(found[:-1], np.diff(probes)), found[-1]
    mixed = np.flatnonzero((found[1:] != found[:-1]) | (found[1:] == 0))
    between = expand_ranges(probes[mixed] + 1, probes[mixed + 1])[1]
    owners[between] = each("FPDFText_GetTextObject", positions[between].tolist(), text_page, pointers=True)
    return owners


def _read_codes(text_page: Handle, count: int) -> tuple[Array, Array]:
    """One code point for each of pdfium's characters, and which of them are hyphens that end a line."""
    units = np.zeros(2 * count + 1, np.uint16)
    written = raw.FPDFText_GetText(text_page, 0, count, units.ctypes.data_as(ctypes.POINTER(ctypes.c_ushort)))
    codes = units[:count].astype(np.int64)
    if written - 1 == count and not (codes >> 11 == 0x1B).any():
        return _PLAIN[codes], (codes == _LINE_END_HYPHENS[0]) | (codes == _LINE_END_HYPHENS[1])

    # Control characters and surrogates shift the string against the character index, so ask one by one.
    codes = each("FPDFText_GetUnicode", range(count), text_page)
    pairs = np.flatnonzero((codes[:-1] >> 10 == 0x36) & (codes[1:] >> 10 == 0x37))
    codes[pairs] = 0x10000 + ((codes[pairs] & 0x3FF) << 10 | codes[pairs + 1] & 0x3FF)
    codes[pairs + 1] = -1
    plain = np.where((codes > 0xFFFF) & (codes <= 0x10FFFF), codes, _PLAIN[codes.clip(0, 0xFFFF)])
    plain[pairs + 1] = SPACE
    return plain.astype(np.uint32), np.isin(codes, _LINE_END_HYPHENS)


def _measure_unnamed_font(text_page: Handle, size: Array, uses_font: Array, inked: Array, run: Array) -> None:
    """A Type 3 font has a scale of its own, so its stated size can be far off. Its glyphs show the true one."""
    sample = np.flatnonzero(uses_font[run])[:200]
    boxes = each_into("FPDFText_GetCharBox", inked[sample].tolist(), "f8", 4, text_page)
    heights = np.sort((boxes[:, 3] - boxes[:, 2]) / np.maximum(size[run[sample]], 1e-9))
    scale = heights[int(0.85 * (len(heights) - 1))] / 0.7
    if scale > 0 and not 0.4 < scale < 2:
        size[uses_font] *= scale
