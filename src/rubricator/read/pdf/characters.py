"""The characters of some pages, and the style of each run of them that one text object draws."""

import unicodedata
from dataclasses import dataclass, replace

import numpy as np
from pypdfium2 import raw

from rubricator.arrays import Array, changes, expand_ranges, group_ids, run_ends
from rubricator.read.page import Style, text_of
from rubricator.read.pdf.fonts import Font, read_font
from rubricator.read.pdf.frame import Frames
from rubricator.read.pdf.graphics import shade_of
from rubricator.read.pdf.text_pages import TextPages
from rubricator.read.pdfium import bounded, each, each_into, handles

_SPACE, _NOTHING, UNKNOWN = 0x20, 0, 0xFFFD
_LINE_END_HYPHENS = (0x02, 0xFFFE)
_STROKED, _FILLED_AND_STROKED = raw.FPDF_TEXTRENDERMODE_STROKE, raw.FPDF_TEXTRENDERMODE_FILL_STROKE
_ASKEW_DEGREES = 10
_SLANT = 0.15
_SAMPLE = 200


def _plain_codes() -> Array:
    table = np.arange(0x10000, dtype=np.uint32)
    table[:_SPACE] = table[0x7F:0xA0] = table[0xD800:0xE000] = table[0xFFFF] = UNKNOWN
    table[[0x09, 0x0A, 0x0D, 0xA0, 0x2028, 0x2029, 0x202F, 0x205F, 0x3000, 0xF020, 0xFEFF]] = _SPACE
    table[0x2000:0x200C] = _SPACE
    table[0x200E:0x2010] = table[0x202A:0x202F] = table[0x2066:0x206A] = _NOTHING  # marks of direction
    table[[*_LINE_END_HYPHENS, 0xAD]] = ord("-")
    # Word draws its bullets in Symbol and Wingdings, which come out as private-use characters.
    table[[0xF06C, 0xF06E, 0xF076, 0xF0A7, 0xF0B7, 0xF0D8, 0xF0FC]] = ord("•")
    # Adobe's fonts keep their small capitals and old-style figures there too.
    table[0xF730:0xF73A], table[0xF761:0xF77B] = range(0x30, 0x3A), range(0x61, 0x7B)
    # Many Chinese and Japanese fonts name an ideograph as the radical that looks the same.
    table[0x2F00:0x2FD6] = list(map(ord, unicodedata.normalize("NFKC", text_of(table[0x2F00:0x2FD6]))))
    return table


_PLAIN = _plain_codes()
_PER_CHARACTER = ("codes", "inked", "after_space", "starts_line", "tied", "backward", "run")


@dataclass(slots=True)
class Characters:
    """The fields up to `run` have one item for each character that is not white space, page after page. `inked` is
    its position in the `source`. `tied` and `backward` are as in a word, and whether a space precedes a tied character
    is settled.

    Those from `page` on have one item a run. `drawn` holds their handles, `fonts` are numbered from 0 and apart for
    each page, and `askew` runs are not turned as most text on their page is.
    """

    codes: Array
    inked: Array
    after_space: Array
    starts_line: Array
    tied: Array
    backward: Array
    run: Array
    source: TextPages
    frames: Frames
    styles: list[Style]
    page: Array
    objects: Array
    drawn: Array
    fonts: Array
    style: Array
    size: Array
    shade: Array
    unpainted: Array
    askew: Array
    tilted: Array
    origin: Array

    def text(self, start: int, end: int) -> str:
        return text_of(self.codes[start:end])

    def pick(self, chosen: Array | slice) -> "Characters":
        """Those that a slice picks are shared, not copied."""
        return replace(self, **{name: getattr(self, name)[chosen] for name in _PER_CHARACTER})

    def reorder(self, order: Array) -> None:
        for name in _PER_CHARACTER:
            getattr(self, name)[:] = getattr(self, name)[order]

    def page_of(self, places: Array | slice) -> Array:
        return self.page.take(self.run[places])

    def on_page(self, index: int) -> slice:
        return slice(*self.run.searchsorted(self.page.searchsorted([index, index + 1])).tolist())

    def loose_boxes(self, places: Array | slice) -> Array:
        boxes = self.source.ask_into("FPDFText_GetLooseCharBox", self.inked[places], "f4", 4, as_struct=True)
        left, top, right, bottom = boxes.T
        return self.frames.place_edges(left, bottom, right, top, self.page_of(places))

    def glyph_boxes(self, places: Array) -> Array:
        left, right, bottom, top = self.source.ask_into("FPDFText_GetCharBox", self.inked[places], "f8", 4).T
        return self.frames.place_edges(left, bottom, right, top, self.page_of(places))

    def origins(self, places: Array | slice) -> Array:
        points = self.source.ask_into("FPDFText_GetCharOrigin", self.inked[places], "f8", 2)
        return self.frames.place_points(points, self.page_of(places))


def read_characters(source: TextPages, bounds: Array, rotations: Array) -> Characters | None:
    """`bounds` are the pages' visible parts. A page without text keeps its rotation."""
    codes, line_ends = _read_codes(source)
    inked = np.flatnonzero(codes > _SPACE)
    if not len(inked):
        return None
    firsts, objects = source.text_objects(inked, _line_starts(inked, line_ends))
    if not objects.all():
        owners = objects.repeat(run_ends(firsts, len(inked)) - firsts)
        if not len(inked := inked[owners > 0]):
            return None
        firsts = np.flatnonzero(changes(owners := owners[owners > 0]))
        objects = owners[firsts]
    lengths, page, drawn = run_ends(firsts, len(inked)) - firsts, source.page_of(inked[firsts]), handles(objects)
    run = np.arange(len(firsts)).repeat(lengths)

    addresses, typeface = np.unique(each("FPDFTextObj_GetFont", drawn, pointers=True), return_inverse=True)
    described, fonts = list(map(read_font, addresses.tolist())), group_ids(page, typeface)
    modes = each("FPDFTextObj_GetTextRenderMode", drawn)
    colors = each_into("FPDFPageObj_GetFillColor", drawn, dtype="u4", width=4)
    if (outlined := modes == _STROKED).any():
        colors[outlined] = each_into("FPDFPageObj_GetStrokeColor", drawn[outlined], dtype="u4", width=4)
    matrices = source.ask_into("FPDFText_GetMatrix", inked[firsts], "f4", 6, as_struct=True)
    stated_size = each_into("FPDFTextObj_GetFontSize", drawn, dtype="f4", width=1)[:, 0]
    a, b, c, d = bounded(matrices.T[:4].copy() * stated_size).astype(float)
    advance = np.maximum(np.hypot(a, b), 1e-9)
    size = np.abs(a * d - b * c) / advance
    slanted = np.abs(a * c + b * d) / advance > _SLANT * size
    for font in set(fonts[np.array([not one.name for one in described])[typeface]].tolist()):
        own = np.flatnonzero(fonts == font)
        sample = expand_ranges(firsts[own], firsts[own] + lengths[own])[1][:_SAMPLE]
        size[own] *= _unnamed_font_scale(source, inked[sample], size[run[sample]])
    size = bounded(size).round(1)

    angle = np.degrees(np.arctan2(b, a))
    votes = np.bincount(4 * page + np.rint(angle / 90).astype(int) % 4, lengths, 4 * len(bounds)).reshape(-1, 4)
    turns = np.where(votes.any(axis=1), votes.argmax(axis=1), rotations)
    tilt = np.abs((angle - 90 * turns[page] + 180) % 360 - 180)

    rgb = colors[:, 0] << 16 | colors[:, 1] << 8 | colors[:, 2]
    styles, style = _styles(described, typeface, size, rgb, modes == _FILLED_AND_STROKED, slanted)
    starts_line = np.zeros(len(inked), bool)
    starts_line[_line_starts(inked, line_ends)] = True
    return Characters(
        codes[inked],
        inked,
        _follow_space(codes, inked),
        starts_line,
        np.zeros(len(inked), bool),
        np.zeros(len(inked), bool),
        run,
        source,
        Frames(bounds, turns),
        styles,
        page,
        objects,
        drawn,
        fonts,
        style,
        size,
        np.where(colors[:, 3] < 32, 1.0, shade_of(colors)),
        (modes == raw.FPDF_TEXTRENDERMODE_INVISIBLE) | (modes == raw.FPDF_TEXTRENDERMODE_CLIP),
        tilt > _ASKEW_DEGREES,
        tilt > 0.01,
        matrices[:, 4:],
    )


def _read_codes(source: TextPages) -> tuple[Array, Array]:
    """A plain code point for each position, and the positions at which pdfium ends a line."""
    stated = source.codes()
    codes = _PLAIN.take(stated, mode="clip")
    odd = np.flatnonzero((stated <= ord("\r")) | (stated >= _LINE_END_HYPHENS[1]))
    found = stated[odd]
    astral = odd[(found > 0xFFFF) & (found <= 0x10FFFF)]
    codes[astral] = stated[astral]
    # A carriage return inside a word is a glyph: TeX's "fl".
    returns = odd[found == ord("\r")]
    codes[returns[np.minimum(stated[returns + 1], stated.take(returns + 2, mode="clip")) >= ord("a")]] = UNKNOWN
    return codes, odd[(found == ord("\n")) | (found == _LINE_END_HYPHENS[0]) | (found == _LINE_END_HYPHENS[1])]


def _line_starts(inked: Array, line_ends: Array) -> Array:
    return np.hstack([0, inked.searchsorted(line_ends[line_ends < inked[-1]], "right")])


def _follow_space(codes: Array, inked: Array) -> Array:
    after_space = np.ones(len(inked), bool)
    np.greater(inked[1:] - inked[:-1], 1, after_space[1:])
    if not codes.all():
        after_space[1:] &= (codes[inked[1:] - 1] != _NOTHING) | (codes[inked[:-1] + 1] != _NOTHING)
    return after_space


def _styles(described: list[Font], *traits: Array) -> tuple[list[Style], Array]:
    """The distinct styles, and the number of each run's."""
    restyled = np.logical_or.reduce([changes(trait) for trait in traits])
    keys = list(zip(*(trait[restyled].tolist() for trait in traits), strict=True))
    numbers: dict[Style, int] = {}
    style_of = {}
    for key in dict.fromkeys(keys):
        typeface, points, color, thickened, leaning = key
        name, bold, italic = described[typeface]
        style = Style(name, points, f"#{color:06x}", bold or thickened, italic or leaning)
        style_of[key] = numbers.setdefault(style, len(numbers))
    return list(numbers), np.array([style_of[key] for key in keys])[restyled.cumsum() - 1]


def _unnamed_font_scale(source: TextPages, positions: Array, size: Array) -> float:
    """A Type 3 font has a scale of its own, so its stated size can be far off. Its glyphs show the true one."""
    boxes = source.ask_into("FPDFText_GetCharBox", positions, "f8", 4)
    heights = np.sort((boxes[:, 3] - boxes[:, 2]) / np.maximum(size, 1e-9))
    scale = float(heights[int(0.85 * (len(heights) - 1))]) / 0.7
    return scale if scale > 0 and not 0.4 < scale < 2 else 1.0
