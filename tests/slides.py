"""Slides and posters for tests: charts, cards, and letters that are drawn as outlines."""

import ctypes
from functools import cache
from importlib.resources import files

import pypdfium2
from pdfs import HEIGHT, Sheet
from pypdfium2 import raw
from reportlab.pdfbase.pdfmetrics import stringWidth

BLUE, ORANGE, GREEN, PALE = (0.15, 0.3, 0.6), (0.9, 0.5, 0.1), (0.2, 0.6, 0.3), (0.88, 0.92, 0.98)
WHITE = (1, 1, 1)
QUARTERS, VALUES = ["Q1", "Q2", "Q3", "Q4"], [34, 52, 47, 76]


class Slide(Sheet):
    """A sheet of another size. Its positions still count from its top."""

    def __init__(self, title=None, width=960, height=540):
        super().__init__()
        self._height = height
        self.canvas.setPageSize((width, height))
        self._open(title)

    def _open(self, title):
        self.canvas.translate(0, self._height - HEIGHT)
        if title:
            self.say(50, 70, title, 30, "Helvetica-Bold")

    def next_slide(self, title):
        self.next_page()
        self._open(title)

    def say(self, x, y, text, size=18, font="Helvetica", color=(0, 0, 0), align=0):
        """`align` is the share of the text that lies left of x."""
        self.text(x - align * stringWidth(text, font, size), y, text, font, size, color)

    def bullets(self, x, y, items, size=18, color=(0, 0, 0)):
        for item in items:
            self.say(x, y, "•", size, color=color)
            for line in item:
                self.say(x + size, y, line, size, color=color)
                y += 1.25 * size
            y += 0.9 * size

    def stroke(self, *points):
        path = self.canvas.beginPath()
        path.moveTo(points[0][0], HEIGHT - points[0][1])
        for x, y in points[1:]:
            path.lineTo(x, HEIGHT - y)
        self.canvas.drawPath(path)

    def card(self, left, top, right, bottom, shape="fill"):
        self.canvas.saveState()
        self.canvas.setFillColorRGB(*PALE)
        area = left, HEIGHT - bottom, right - left, bottom - top
        if shape == "round":
            self.canvas.roundRect(*area, 10, stroke=0, fill=1)
        elif shape:
            self.canvas.rect(*area, stroke=shape == "frame", fill=shape == "fill")
        self.canvas.restoreState()

    def legend(self, x, y, names):
        for name, color in zip(names, (BLUE, ORANGE, GREEN), strict=False):
            self.box(x, y - 9, x + 10, y + 1, color)
            self.say(x + 15, y, name, 12)
            x += 100

    def chart(self, kind, left, top):
        """It takes up about 380 by 330 points. Returns its labels."""
        return getattr(self, f"_{kind}")(left + 40, top + 10, top + 260)

    def _axes(self, left, top, base, has_ticks=True):
        ticks = [str(20 * k) for k in range(5)] if has_ticks else []
        self.stroke((left, base), (left + 320, base))
        for k, tick in enumerate(ticks):
            self.stroke((left - 4, base - 60 * k), (left, base - 60 * k))
            self.say(left - 8, base - 60 * k + 4, tick, 12, align=1)
        if ticks:
            self.stroke((left, top), (left, base))
        for k, quarter in enumerate(QUARTERS):
            self.say(left + 40 + 80 * k, base + 18, quarter, 12, align=0.5)
        self.legend(left + 70, base + 45, ["Orders", "Returns"])
        return [*ticks, *QUARTERS, "Orders", "Returns"]

    def _columns(self, left, top, base, has_ticks=True):
        for k, value in enumerate(VALUES):
            self.box(left + 15 + 80 * k, base - 3 * value, left + 65 + 80 * k, base, BLUE)
        return self._axes(left, top, base, has_ticks)

    def _valued(self, left, top, base):
        for k, value in enumerate(VALUES):
            self.say(left + 40 + 80 * k, base - 3 * value - 6, f"${value}m", 12, align=0.5)
        return self._columns(left, top, base, False) + [f"${value}m" for value in VALUES]

    def _line(self, left, top, base):
        self.stroke(*[(left + 40 + 80 * k, base - 3 * value) for k, value in enumerate(VALUES)])
        self.canvas.saveState()
        self.canvas.translate(left - 30, HEIGHT - base + 90)
        self.canvas.rotate(90)
        self.canvas.drawString(0, 0, "Thousands")
        self.canvas.restoreState()
        return [*self._axes(left, top, base), "Thousands"]

    def _bars(self, left, top, base):
        names = ["Norway", "Portugal", "Chile", "Kenya"]
        for k, (name, value) in enumerate(zip(names, VALUES, strict=True)):
            self.say(left + 22, top + 25 + 65 * k, name, 12, align=1)
            self.box(left + 30, top + 65 * k, left + 30 + 3 * value, top + 40 + 65 * k, GREEN)
            self.say(left + 36 + 3 * value, top + 25 + 65 * k, f"{value}%", 12)
        return names + [f"{value}%" for value in VALUES]

    def _pie(self, left, top, base):
        for start, extent, color in ((0, 180, BLUE), (180, 108, ORANGE), (288, 72, GREEN)):
            self.canvas.setFillColorRGB(*color)
            self.canvas.wedge(left + 30, HEIGHT - base, left + 270, HEIGHT - base + 240, start, extent, 0, 1)
        for x, y, share in ((140, 180, "50%"), (90, 70, "30%"), (200, 80, "20%")):
            self.say(left + x, base - y, share, 14, color=WHITE)
        self.legend(left + 20, base + 30, ["Retail", "Trade", "Online"])
        return ["50%", "30%", "20%", "Retail", "Trade", "Online"]

    def outlines(self, x, y, text, size, color=(0, 0, 0), by_letter=False):
        """The text as one filled path, or as one for each letter."""
        self.canvas.saveState()
        self.canvas.setFillColorRGB(*color)
        path = self.canvas.beginPath()
        for letter in text:
            points, advance = _glyph(letter)
            _trace(path, [(kind, x + size * across, HEIGHT - y + size * up) for kind, across, up in points])
            x += size * advance
            if by_letter and points:
                self.canvas.drawPath(path, stroke=0, fill=1)
                path = self.canvas.beginPath()
        if not by_letter:
            self.canvas.drawPath(path, stroke=0, fill=1)
        self.canvas.restoreState()


@cache
def _glyph(letter):
    """The points of its outline in Vera, each with its kind of segment, and its advance; all in ems."""
    data, pdf = (files("reportlab") / "fonts" / "Vera.ttf").read_bytes(), pypdfium2.PdfDocument.new()
    font = raw.FPDFText_LoadFont(pdf, (ctypes.c_uint8 * len(data)).from_buffer_copy(data), len(data), 2, False)
    path, points, x, y = raw.FPDFFont_GetGlyphPath(font, ord(letter), 1), [], ctypes.c_float(), ctypes.c_float()
    for index in range(max(raw.FPDFGlyphPath_CountGlyphSegments(path), 0)):
        segment = raw.FPDFGlyphPath_GetGlyphPathSegment(path, index)
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        points.append((raw.FPDFPathSegment_GetType(segment), x.value, y.value))
    raw.FPDFFont_GetGlyphWidth(font, ord(letter), 1, x)
    raw.FPDFFont_Close(font)
    pdf.close()
    return points, x.value


def _trace(path, points):
    curve = []
    for kind, x, y in points:
        if kind == raw.FPDF_SEGMENT_MOVETO:
            path.moveTo(x, y)
        elif kind == raw.FPDF_SEGMENT_LINETO:
            path.lineTo(x, y)
        elif len(curve := [*curve, x, y]) == 6:
            path.curveTo(*curve)
            curve = []
