"""A programmer's handbook, with listings among its text, or a printout of nothing but source code."""

import re

from msgspec.structs import replace

from rubricator.learn.generate.breaker import Run
from rubricator.learn.generate.canvas import Draft
from rubricator.learn.generate.programs import program
from rubricator.learn.generate.sections import Sections
from rubricator.learn.generate.style import ACCENTS, BLACK, TINTS, Pen, Shape
from rubricator.learn.generate.writer import Writer

_TOKEN = re.compile(r"\S+(?: \S+)*")
_KEYWORD = re.compile(r"(?:def|for|if|return|import|class|int|while|const|SELECT|FROM|WHERE)\b")


def write_handbook(writer: Writer) -> None:
    dice, listings = writer.dice, _Listings(writer)
    if listings.pen.family == "Courier" and dice.chance(0.15):
        listings.write(None, dice.randint(3, 20))
        return
    sections, goal = Sections(writer), writer.page_goal(3)
    while writer.flow.progress < goal:
        heading = sections.chapter(writer.words.topic())
        for _ in range(dice.randint(1, 3)):
            writer.paragraph(heading, dice.pick(writer.words.lead_in(), writer.prose()))
            listings.write(heading, dice.pick(1, 1, 1, 2, 3, 5))
            if dice.chance(0.35):
                writer.paragraph(heading, writer.words.lead_in())
                dice.pick(listings.write_typed_table, listings.write_typed_text)(heading)
            elif dice.chance(0.15):
                sections.inserts.table(heading)
            elif dice.chance(0.2):
                writer.item_list(heading, writer.theme.body)


class _Listings:
    """They look alike throughout one document, and so does the typed matter that is no code."""

    def __init__(self, writer: Writer) -> None:
        dice = writer.dice
        self._writer = writer
        self.pen = Pen(dice.pick(*["Courier"] * 6, "Helvetica"), min(writer.size - dice.pick(0, 1, 1, 2), 10))
        self._leading = self.pen.size * dice.uniform(1.1, 1.5)
        self._indent, self._inset = dice.pick(2, 4, 4), dice.pick(0, 0, 6, writer.theme.step)
        self._box = dice.pick("", "", "frame", "fill")
        self._tint = dice.choice(TINTS)
        self._keyword_pen = replace(self.pen, bold=dice.chance(0.3), color=dice.pick(BLACK, dice.choice(ACCENTS)))
        self._number_pen = dice.pick(None, None, None, self.pen, Pen(writer.pen.family, 0.7 * self.pen.size))

    def write(self, parent: Draft | None, snippets: int) -> None:
        writer, draft, joiner = self._writer, Draft("code", parent), "\n"
        lines = program(writer.dice, writer.words.sentence(), snippets, self._indent)
        for number, text in enumerate(lines, 1):
            before, after = (writer.size * (number == end) for end in (1, len(lines)))
            top = writer.flow.take(self._leading, before, after)
            self._draw_box(top, number == 1, number == len(lines))
            left, baseline = writer.flow.x + self._inset, top + 0.75 * self._leading
            if self._number_pen:
                left += 2 * self.pen.size
                draft_of_number = Draft("line_number")
                writer.sheet.label(
                    draft_of_number, str(number), self._number_pen, writer.flow.page, left - 7, baseline, 1
                )
            if text:
                self._print(draft, text, left, baseline, joiner)
            joiner = "\n" if text else joiner + "\n"

    def write_typed_text(self, parent: Draft) -> None:
        """A quoted contract or transcript, which only its words tell from code."""
        writer, dice = self._writer, self._writer.dice
        labels = dice.pick(("", ""), ("", ""), ("Q.  ", "A.  "), ("(a) ", "(b) "), ("THE COURT:  ", "THE WITNESS:  "))
        shape = Shape(first=self._inset, left=self._inset, before=self._leading * dice.pick(0, 1), after=0)
        writer.flow.take(0, writer.size)
        for number in range(dice.randint(1, 5)):
            text = labels[number % 2] + dice.pick(writer.words.sentences(1, 3), writer.words.say("question"))
            writer.flow.write([Run(text, Pen("Courier", self.pen.size), Draft("paragraph", parent))], shape)
        writer.flow.take(0, writer.size)

    def write_typed_table(self, parent: Draft) -> None:
        writer, dice, draft = self._writer, self._writer.dice, Draft("table", parent)
        form = dice.pick("{:,.0f}", "{:,.2f}", "${:,.0f}", "{:.1f}%", "({:,.0f})")
        count, most, width = dice.randint(2, 3), 10 ** dice.randint(2, 5), dice.randint(10, 13)
        heads = [dice.pick(writer.words.say("year"), writer.words.topic().split()[0][:8]) for _ in range(count + 1)]
        rows = [heads] + [
            [writer.words.topic()[: dice.randint(8, 18)], *(form.format(dice.uniform(0, most)) for _ in range(count))]
            for _ in range(dice.randint(3, 8))
        ]
        lines = [row[0].ljust(20) + "".join(cell.rjust(width) for cell in row[1:]) for row in rows]
        if dice.chance(0.6):
            lines.insert(1, dice.pick("-", "=") * len(lines[0]))
        for number, text in enumerate(lines, 1):
            before, after = (writer.size * (number == end) for end in (1, len(lines)))
            baseline = writer.flow.take(self._leading, before, after) + 0.75 * self._leading
            self._print(draft, text, writer.flow.x + self._inset, baseline, "\n")

    def _print(self, draft: Draft, text: str, left: float, baseline: float, joiner: str) -> None:
        sheet, flow = self._writer.sheet, self._writer.flow
        while left + self.pen.width(text) > flow.x + flow.width and len(text.strip()) > 1:
            text = text[:-1].rstrip()
        tokens = list(_TOKEN.finditer(text))
        for token in tokens:
            x = left + self.pen.width(text[: token.start()])
            keyword = found[0] if (found := _KEYWORD.match(token[0])) else ""
            for part, pen in ((keyword, self._keyword_pen), (token[0].removeprefix(keyword), self.pen)):
                if part:
                    sheet.ink(flow.page, part, pen, x, x + pen.width(part), baseline)
                    x += pen.width(part)
        start = left + self.pen.width(text[: tokens[0].start()])
        box = start, baseline - 0.8 * self.pen.size, x, baseline + 0.2 * self.pen.size
        sheet.record(draft, text, flow.page, box, flow.column, joiner)

    def _draw_box(self, top: float, is_first: bool, is_last: bool) -> None:
        sheet, flow = self._writer.sheet, self._writer.flow
        left, right = flow.x - 3, flow.x + flow.width + 3
        top, bottom = top - 3 * is_first, top + self._leading + 3 * is_last
        if self._box == "fill":
            sheet.fill(flow.page, (left, top, right, bottom), self._tint)
        elif self._box == "frame":
            for x in (left, right):
                sheet.stroke(flow.page, (x, top, x, bottom))
            for y in [top] * is_first + [bottom] * is_last:
                sheet.stroke(flow.page, (left, y, right, y))
