"""Paragraphs that look like headings: warnings, and the lead-ins of theorems."""

from msgspec.structs import replace

from rubricator.learn.generate.breaker import Run
from rubricator.learn.generate.canvas import Draft
from rubricator.learn.generate.style import TINTS, Align
from rubricator.learn.generate.writer import Writer


def write_warning(writer: Writer, parent: Draft | None) -> None:
    dice, words, body = writer.dice, writer.words, writer.theme.body
    text = (words.say("note") + " " if dice.chance(0.3) else "") + words.sentences(1, dice.pick(1, 1, 3))
    text, pen = dice.pick((text, writer.strong), (text.upper(), writer.strong), (text.upper(), writer.pen))
    align: Align = dice.pick(body.align, body.align, "centre")
    gap, fill = max(body.before, 0.6 * writer.size), dice.choice(TINTS) if dice.chance(0.15) else None
    shape = replace(body, first=0, align=align, before=gap, after=gap, fill=fill)
    writer.flow.write([Run(text, pen, Draft("paragraph", parent))], shape)


class Theorems:
    def __init__(self, writer: Writer) -> None:
        dice = writer.dice
        self._writer, self._count = writer, 0
        self._pen = dice.pick(writer.strong, writer.strong, writer.styled(bold=True, italic=True))
        self._by_section, self._mark = dice.chance(0.5), dice.pick(".", ".", "", ":")

    def write(self, parent: Draft, section: int) -> None:
        writer, dice, words = self._writer, self._writer.dice, self._writer.words
        self._count += 1
        number = f"{section}.{self._count}" if self._by_section else str(self._count)
        name = f" ({words.topic()})" if dice.chance(0.25) else ""
        italic, gap = writer.styled(italic=True), max(writer.theme.body.before, 0.6 * writer.size)
        draft, shape = Draft("paragraph", parent), replace(writer.theme.body, first=0, before=gap, after=gap)
        label = Run(f"{words.say('theorem')} {number}{name}{self._mark} ", self._pen, draft)
        writer.flow.write([label, Run(words.sentences(1, 3), dice.pick(italic, writer.pen), draft)], shape)
        if dice.chance(0.5):
            pen = dice.pick(italic, self._pen)
            writer.labelled("paragraph", parent, words.say("proof") + ". ", pen, writer.prose(), shape)
