"""Pages with tables in random styles, and their exact labels."""

from collections.abc import Callable
from dataclasses import dataclass
from io import BytesIO
from itertools import accumulate, pairwise
from typing import NamedTuple

from reportlab.lib.utils import simpleSplit
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.pdfgen.canvas import Canvas
from table_contents import TICK, Contents, made_up_contents
from table_labels import LabelledTable, Place

from rubricator.layout.tables.wording import is_value
from rubricator.learn.generate.dice import Dice
from rubricator.learn.generate.made_up_text import Words

_FONTS = (("Times-Roman", "Times-Bold"), ("Helvetica", "Helvetica-Bold"))
_MARGIN, _TRIES = 54, 6


@dataclass
class Look:
    """An alignment is the share of the spare room that lies above or before the text."""

    font: str
    bold: str
    size: float
    leading: float
    padding: float  # above and below each row
    gap: float  # between two columns
    ruling: str
    header_font: str
    header_grey: float
    stripes: bool
    tints_column: bool
    header_sinks: float
    values_sink: float
    text_sinks: float
    header_is_centred: bool
    spanners_align: float
    centres_on_text: bool  # a spanner is centred over the text of its columns, not over their cells
    values_align: float
    hanging: float
    signs_apart: bool
    leaders: bool
    overhangs: bool  # the first label of the header may reach over the labels of the rows
    order: str  # of drawing


def choose_look(dice: Dice, is_single: bool) -> Look:
    """Only its frame makes a table of a single column."""
    font, bold = dice.choice(_FONTS)
    ruling = (
        "grid"
        if is_single
        else dice.pick("grid", "rows", "ends", "header", "totals", "totals", "sums", "groups", "none")
    )
    is_ruled, size = ruling in ("grid", "rows"), dice.uniform(6.5, 11)
    values_sink = dice.pick(0, 0.5, 1)
    return Look(
        font,
        bold,
        size,
        leading=size * dice.uniform(1.08, 1.3),
        padding=dice.uniform(1, 5) if is_ruled else dice.pick(0, dice.uniform(0, 2), dice.uniform(1, 5)),
        gap=size * dice.pick(dice.uniform(0.6, 1), dice.uniform(1, 2.5)),
        ruling=ruling,
        header_font=dice.pick(bold, bold, bold, font),
        header_grey=dice.pick(1, 1, 0.8),
        stripes=dice.chance(0.25),
        tints_column=dice.chance(0.15),
        header_sinks=dice.pick(1, 1, 0.5, 0),
        values_sink=values_sink,
        text_sinks=0.5 if values_sink == 0.5 else 0,
        header_is_centred=dice.chance(0.55),
        spanners_align=dice.pick(0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 0, 1),
        centres_on_text=dice.chance(0.5),
        values_align=dice.pick(1, 1, 1, 0.5, 0),
        hanging=dice.pick(0, 0, size),
        signs_apart=dice.chance(0.7),
        leaders=not is_ruled and dice.chance(0.12),
        overhangs=ruling != "grid" and dice.chance(0.3),
        order=dice.pick("cells", "cells", "cells", "lines"),
    )


class _Text(NamedTuple):
    baseline: float
    x: float
    text: str
    font: str


class Typeset:
    """One table, broken into lines. Its `edges` and `tops` count from its own corner."""

    def __init__(self, contents: Contents, look: Look, room: float, dice: Dice) -> None:
        self.contents, self.look = contents, look
        self.count = max(last for _, _, _, last in contents.cells) + 1
        self.is_numeric = [self._is_numeric(column) for column in range(self.count)]
        self.edges = list(accumulate(self._widths(room, dice), initial=0))
        self.lines = {
            place: simpleSplit(text, self._font(place), look.size, self._room(place) - self._hanging(place) + 0.01)
            for place, text in contents.cells.items()
        }
        heights = [0.0] * (max(bottom for _, _, bottom, _ in contents.cells) + 1)
        for (top, _, bottom, _), lines in sorted(self.lines.items(), key=lambda item: item[0][2] - item[0][0]):
            needed = len(lines) * look.leading + 2 * look.padding
            heights[bottom] += max(needed - sum(heights[top : bottom + 1]), 0)
        self.tops = list(accumulate(heights, initial=0))

    def fits(self, width: float, height: float) -> bool:
        return self.edges[-1] <= width + 1 and self.tops[-1] <= height

    def _body(self, column: int) -> list[tuple[Place, str]]:
        cells = self.contents.cells.items()
        return [
            (place, text) for place, text in cells if place[1] == place[3] == column and place[0] >= self.contents.head
        ]

    def _is_numeric(self, column: int) -> bool:
        body = self._body(column)
        return column > 0 and 2 * sum(is_value(text) or len(text) == 1 for _, text in body) > len(body)

    def _font(self, place: Place) -> str:
        if place[0] < self.contents.head:
            return self.look.header_font
        return self.look.bold if place[0] in self.contents.strong_rows else self.look.font

    def _hanging(self, place: Place) -> float:
        return self.look.hanging * (place[1] == 0 and place[0] >= self.contents.head)

    def _room(self, place: Place) -> float:
        return self.edges[place[3] + 1] - self.edges[place[1]] - self.look.gap + self._overhang(place)

    def _overhang(self, place: Place) -> float:
        top, first, _, last = place
        if not self.look.overhangs or top >= self.contents.head or not first == last == 1 or not self.is_numeric[1]:
            return 0.0
        has_corner = any(row < self.contents.head and column == 0 for row, column, _, _ in self.contents.cells)
        return 0.0 if has_corner else 4 * self.look.size

    def _widths(self, room: float, dice: Dice) -> list[float]:
        """As a browser finds them: each column gets its longest word, and a share of the rest by what it lacks."""
        least, most = [self.look.size] * self.count, [self.look.size] * self.count
        for place, text in sorted(self.contents.cells.items(), key=lambda item: item[0][3] - item[0][1]):
            first, last, font = place[1], place[3], self._font(place)
            unbroken = text.splitlines() if is_value(text) else text.split()
            longest = max(stringWidth(word, font, self.look.size) for word in unbroken)
            longest += self._hanging(place) - self._overhang(place)
            least[last] += max(longest - sum(least[first : last + 1]), 0)
            if first == last and (place[0] >= self.contents.head or (dice.chance(0.3) and not self._overhang(place))):
                most[first] = max(most[first], stringWidth(text, font, self.look.size) + self._hanging(place))
        lacking = [min(max(full - own, 0), room) for own, full in zip(least, most, strict=True)]
        spare = max(room - sum(least) - self.look.gap * self.count, 0)
        given = min(spare / max(sum(lacking), 1), 1)
        rest, stub_share = (spare - given * sum(lacking)) * dice.pick(0.1, 1, 1), dice.pick(0, 0.5, 0.9)
        widths = [
            own + given * lack + self.look.gap + rest * (1 - stub_share) / self.count
            for own, lack in zip(least, lacking, strict=True)
        ]
        widths[0] += rest * stub_share
        return widths

    def _texts(self, place: Place) -> list[_Text]:
        look, (top, first, bottom, last), lines = self.look, place, self.lines[place]
        in_header, font, room = top < self.contents.head, self._font(place), self._room(place)
        align = look.values_align if self.is_numeric[first] else 0
        if in_header and first > 0 and (look.header_is_centred or last > first):
            align = look.spanners_align if last > first else 0.5
        align = 1 if self._overhang(place) else align
        sinks = look.header_sinks if in_header else look.values_sink if self.is_numeric[first] else look.text_sinks
        spare = self.tops[bottom + 1] - self.tops[top] - 2 * look.padding - len(lines) * look.leading
        left, texts = self.edges[first] + look.gap / 2 - self._overhang(place), []
        for number, line in enumerate(lines):
            baseline = self.tops[top] + look.padding + sinks * spare + (number + 0.5) * look.leading + 0.3 * look.size
            if look.signs_apart and align == 1 and not in_header and line.startswith("$ "):
                texts.append(_Text(baseline, left, "$", font))
                line = line[2:]
            if look.leaders and first == 0 and not in_header and number == len(lines) - 1 and self.is_numeric[-1]:
                spare_width = room - self._hanging(place) - stringWidth(line, font, look.size)
                line += " ." * int(spare_width / stringWidth(" .", font, look.size))
            if look.centres_on_text and in_header and last > first and align == 0.5 and look.values_align == 1:
                left = self.edges[first] + (look.gap + self._blank_in(first)) / 2
            x = left + align * (room - stringWidth(line, font, look.size)) + self._hanging(place) * (number > 0)
            texts.append(_Text(baseline, x, line, "ZapfDingbats" if line == TICK else font))
        return texts

    def _blank_in(self, column: int) -> float:
        """What the widest of a column's own lines leaves of its room."""
        place = 0, column, 0, column
        own = [line for (_, first, _, last), lines in self.lines.items() if first == last == column for line in lines]
        return self._room(place) - max((stringWidth(line, self.look.font, self.look.size) for line in own), default=0)

    def draw(self, sheet: "Sheet", x: float, y: float) -> LabelledTable:
        look, head = self.look, self.contents.head
        xs, ys = [x + edge for edge in self.edges], [y + top for top in self.tops]
        for row, (top, bottom) in enumerate(pairwise(ys)):
            grey = look.header_grey if row < head else 0.9 if look.stripes and (row - head) % 2 == 0 else 1
            if grey < 1:
                sheet.fill(xs[0], top, xs[-1], bottom, grey)
        if look.tints_column and any(self.is_numeric):
            column = self.is_numeric.index(True)
            sheet.fill(xs[column], ys[head], xs[column + 1], ys[-1], 0.85)
        self._draw_rules(sheet, xs, ys)
        texts = [text for place in sorted(self.lines) for text in self._texts(place)]
        for text in sorted(texts) if look.order == "lines" else texts:
            sheet.text(x + text.x, y + text.baseline, text.text, text.font, look.size)
        spans = tuple(place for place in self.lines if place[:2] != place[2:])
        return LabelledTable(
            [xs[0], ys[0] + 2, xs[-1], ys[-1] - 3], xs[1:-1], [top + 2 for top in ys[:-1]], head, spans
        )

    def _draw_rules(self, sheet: "Sheet", xs: list[float], ys: list[float]) -> None:
        """The ruling "totals" is under each label and over each total, and "sums" only over the totals."""
        ruling, head, inset = self.look.ruling, self.contents.head, self.look.gap / 2
        if ruling in ("grid", "rows"):
            for top, first, bottom, last in self._all_places():
                sheet.rule(xs[first], ys[bottom + 1], xs[last + 1], ys[bottom + 1])
                if ruling == "grid":
                    sheet.rule(xs[first], ys[top], xs[first], ys[bottom + 1])
        if ruling == "grid":
            sheet.rule(xs[-1], ys[0], xs[-1], ys[-1])
        whole = {"grid": [0], "rows": [0], "ends": [0, head, -1], "header": [head] if head else []}
        if ruling == "groups":
            whole["groups"] = list(range(head + 1))
            spanners = [place for place in self.lines if place[0] < head and place[1] < place[3]]
            for edge in {edge for _, first, _, last in spanners for edge in (first, last + 1)}:
                sheet.rule(xs[edge], ys[0], xs[edge], ys[-1])
        for top, first, bottom, _ in self.lines:
            whole["ends"] += [top, bottom + 1] if first == 0 and head <= top < bottom else []
        for row in whole.get(ruling, []):
            sheet.rule(xs[0], ys[row], xs[-1], ys[row])
        for top, first, bottom, last in self.lines if ruling in ("ends", "header", "totals", "sums") else ():
            if bottom < head and first > 0 and (ruling == "totals" or (last > first and ruling != "sums")):
                sheet.rule(xs[first] + inset, ys[bottom + 1], xs[last + 1] - inset, ys[bottom + 1])
            elif ruling in ("totals", "sums") and top in self.contents.strong_rows and self.is_numeric[first]:
                sheet.rule(xs[first] + inset, ys[top], xs[last + 1] - inset, ys[top])

    def _all_places(self) -> list[Place]:
        """Those of the empty cells too."""
        covered = {
            (row, column)
            for top, first, bottom, last in self.lines
            for row in range(top, bottom + 1)
            for column in range(first, last + 1)
        }
        corners = [(row, column) for row in range(len(self.tops) - 1) for column in range(self.count)]
        return [*self.lines, *(corner * 2 for corner in corners if corner not in covered)]


class Sheet:
    """One page. Its y runs down from the top."""

    def __init__(self, width: float, height: float, justifies: bool) -> None:
        self.width, self.height, self.justifies, self._file = width, height, justifies, BytesIO()
        self._canvas = Canvas(self._file, (width, height), invariant=True)
        self._canvas.setLineWidth(0.5)

    def text(self, x: float, baseline: float, text: str, font: str, size: float) -> None:
        self._canvas.setFont(font, size)
        self._canvas.drawString(x, self.height - baseline, text)

    def passage(self, top: float, text: str, font: str, size: float, centred: bool = False) -> float:
        """Returns where it ends."""
        room = self.width - 2 * _MARGIN
        lines = simpleSplit(text, font, size, room)
        for line in lines:
            spare = room - stringWidth(line, font, size)
            stretch = spare / max(line.count(" "), 1) if self.justifies and not centred and line != lines[-1] else 0
            self._canvas.setFont(font, size)
            self._canvas.drawString(_MARGIN + centred * spare / 2, self.height - top - size, line, wordSpace=stretch)
            top += 1.2 * size
        return top

    def rule(self, left: float, top: float, right: float, bottom: float) -> None:
        self._canvas.line(left, self.height - top, right, self.height - bottom)

    def fill(self, left: float, top: float, right: float, bottom: float, grey: float) -> None:
        self._canvas.setFillGray(grey)
        self._canvas.rect(left, self.height - bottom, right - left, bottom - top, stroke=0, fill=1)
        self._canvas.setFillGray(0)

    def pdf(self) -> bytes:
        self._canvas.save()
        return self._file.getvalue()


def table_page(seed: int, real: list[Contents]) -> tuple[bytes, list[LabelledTable]]:
    """A page of prose, headings and tables. Half of the pages take their cells from `real`, if there are any."""
    dice = Dice(seed)
    words, sheet = (
        Words(dice, legal=False),
        Sheet(*dice.pick((612, 792), (595, 842), (595, 842), (792, 612)), dice.chance(0.4)),
    )
    source: Callable[[], Contents] = (
        (lambda: dice.choice(real)) if real and dice.chance(0.5) else lambda: made_up_contents(words, dice)
    )
    look, y, tables = choose_look(dice, False), float(_MARGIN), []
    width, bottom = sheet.width - 2 * _MARGIN, sheet.height - _MARGIN
    for _ in range(_TRIES):
        contents = source()
        is_single = all(last == 0 for *_, last in contents.cells)
        typeset = Typeset(
            contents, choose_look(dice, True) if is_single else look, width * dice.pick(1, 1, 0.75, 0.55), dice
        )
        is_legible = not contents.needs_room or look.ruling in ("grid", "rows") or look.padding > 2
        if not is_legible or not typeset.fits(width, bottom - y - 110) or (tables and not contents.head):
            continue
        if contents.head or dice.chance(0.4):
            y = _write_lead(sheet, y, words, look, dice)
        x = _MARGIN + (width - typeset.edges[-1]) * dice.pick(0, 0.5)
        tables.append(typeset.draw(sheet, x, y))
        y += typeset.tops[-1] + dice.uniform(0.3, 1.2) * look.size
        if dice.chance(0.35):
            note = dice.pick(words.say("source"), "(1) " + words.sentence(), "* " + words.sentence())
            y = sheet.passage(y, note, look.font, 0.9 * look.size)
        y += look.size
    if bottom - y > 70:
        sheet.passage(y, words.sentences(1, 4), look.font, look.size)
    return sheet.pdf(), tables


def _write_lead(sheet: Sheet, y: float, words: Words, look: Look, dice: Dice) -> float:
    """What stands above a table. Returns where the table starts."""
    size, centred = min(look.size * dice.pick(1, 1, 1.15), 11), dice.chance(0.35)
    if dice.chance(0.6):
        y = sheet.passage(y, dice.pick(words.sentences(1, 2), words.lead_in()), look.font, size) + 0.5 * size
    if dice.chance(0.6):
        number = words.say("d")
        title = dice.pick("", f"{words.say('table')} {number}. ", f"{number}.{' ' * 6}") + words.topic("title")
        y = sheet.passage(y, title, look.bold, size, centred)
        if dice.chance(0.3):
            y = sheet.passage(y, words.say("units"), look.font, size, centred)
    return y + dice.uniform(0.2, 1.2) * size
