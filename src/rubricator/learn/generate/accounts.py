"""Financial statements and their notes: headings directly above unruled tables."""

import dataclasses

from rubricator.learn.generate.breaker import Run, break_lines, height
from rubricator.learn.generate.canvas import Draft
from rubricator.learn.generate.made_up_text import capitalise
from rubricator.learn.generate.sections import Sections
from rubricator.learn.generate.style import Pen, Shape
from rubricator.learn.generate.writer import Writer


class Accounts:
    def __init__(self, writer: Writer, sections: Sections) -> None:
        dice = writer.dice
        self._writer, self._sections = writer, sections
        self._firm, self._year = writer.words.say("firm"), int(writer.words.say("year"))
        scale = dice.pick(0.85, 0.9, 1, 1)
        self._pen, self._bold = writer.styled(scale=scale), writer.styled(scale=scale, bold=True)
        self._leading, self._indent = dice.uniform(1.15, 1.5), dice.pick(0, 0, 8)
        self._unit = dice.pick("", "", "£000", "€m", "$", "EUR")

    def write(self) -> None:
        writer, sections, dice, words = self._writer, self._sections, self._writer.dice, self._writer.words
        depth = int(len(sections.levels) > 2 and sections.ranked_by_looks and dice.chance(0.5))
        parent = sections.chapter(words.say("accounts")) if depth else None
        named, styled = dice.chance(0.7), dice.chance(0.5)
        level = sections.levels[depth]
        align, firm = level.shape.align, self._firm.upper() if level.case == "upper" else self._firm
        for name in [*words.several("account", dice.randint(1, 3)), ""]:
            own_page = dice.chance(0.3) and writer.flow.page < 8
            if not depth:
                sections.turn_page(own_page)
            elif own_page and sections.latest is not parent:
                writer.flow.new_page()
            writer.flow.need(24 * writer.size)
            if named:
                # It precedes the heading, so in the tree it ends the section before.
                pen = level.pen if styled and not level.shape.fill else writer.strong
                above = Draft("paragraph", sections.latest)
                writer.flow.write([Run(firm, pen, above)], Shape(align=align, before=2 * writer.size))
            heading = sections.heading(depth, parent, name or words.say("notes"), numbered=False, close=named)
            for rule in dice.pick(("units",), ("period",), ("period", "units"), ()):
                writer.flow.close_up()
                pen = dice.pick(writer.pen, writer.strong, writer.styled(italic=True))
                writer.flow.write([Run(words.say(rule), pen, Draft("paragraph", heading))], Shape(align=align))
            if name:
                self._table(heading, dice.randint(2, 3))
            else:
                self._notes(heading, depth + 1)

    def write_long(self) -> None:
        """Statements that each open a page with their title, which their later pages repeat as a running head."""
        writer, dice, words = self._writer, self._writer.dice, self._writer.words
        for name in [*words.several("account", dice.randint(1, 2)), ""]:
            if writer.flow.page < 10:
                self._long_statement(name or words.say("notes"), tabular=bool(name))

    def _long_statement(self, name: str, tabular: bool) -> None:
        writer, dice, words, flow = self._writer, self._writer.dice, self._writer.words, self._writer.flow
        level = self._sections.levels[0]
        flow.new_page(1)
        heading = self._sections.unnumbered(name)
        period, below = (
            words.say("period") if dice.chance(0.6) else "",
            Shape(align=level.shape.align, after=writer.size),
        )
        suffix, pen = dice.pick("", f" ({words.say('continued')})"), dice.pick(writer.pen, writer.strong)

        def print_period(draft: Draft) -> None:
            if period:
                flow.close_up()
                flow.write([Run(period, pen, draft)], below)

        def repeat_title() -> None:
            flow.write([Run(heading.text + suffix, level.pen, Draft("page_header", heads_page=True))], level.shape)
            print_period(Draft("page_header", heads_page=True))
            flow.take(0, writer.size)

        print_period(Draft("paragraph", heading))
        flow.on_new_page, until = repeat_title, flow.progress + dice.uniform(1.1, 2.6)
        if tabular and dice.chance(0.5):
            self._sections.inserts.long_table(heading)
        elif tabular:
            self._table(heading, dice.randint(4, 12))
        while not tabular and flow.progress < until:
            writer.paragraph(heading)
        flow.on_new_page = None

    def _notes(self, parent: Draft, depth: int) -> None:
        writer, dice, words, levels = self._writer, self._writer.dice, self._writer.words, self._sections.levels
        word = words.cased(words.say("note_word"), levels[depth].case)
        template, separator = dice.pick(
            ("{n}.", "\t"), ("{n}", "\t"), ("{n}.", " "), (word + " {n}", " - "), (word + " {n}.", " ")
        )
        level = dataclasses.replace(levels[depth], template=template, separator=separator, closing="")
        shape = level.shape if level.placement != "run_in" else Shape(before=writer.size, after=0.3 * writer.size)
        level = dataclasses.replace(level, shape=shape, placement="own_line")
        for index, name in enumerate(words.several("ledger", dice.randint(4, 9)), 1):
            if index > 2 and writer.flow.page > 10:
                break
            writer.flow.need(13 * writer.size)
            note = writer.heading(level, (index,), parent, words.cased(name, level.case))
            self._sections.latest = note
            if prose := dice.chance(0.3):
                writer.paragraph(note, words.sentences(1, 2))
            if not prose or dice.chance(0.6):
                self._table(note, dice.pick(1, 1, 2))
            if len(levels) > depth + 1 and not levels[depth + 1].template and dice.chance(0.3):
                for topic in words.several("topic", 2):
                    self._sections.heading(depth + 1, note, topic, words.sentences(1, 2))

    def _table(self, parent: Draft, groups: int) -> None:
        writer, dice, words = self._writer, self._writer.dice, self._writer.words
        draft, ems = Draft("table", parent), writer.flow.width / writer.size
        count = 1 if ems < 21 else 2 if ems < 38 else dice.pick(2, 2, 3)

        def amounts() -> list[str]:
            return [words.say("money") for _ in range(count)]

        writer.flow.take(0, 0.4 * writer.size)
        writer.flow.need(7 * writer.size)
        self._row(draft, "", [str(self._year - index) for index in range(count)], self._bold)
        if self._unit:
            self._row(draft, "", [self._unit] * count, self._bold)
        for _ in range(groups):
            name = words.say("ledger")
            if groups > 1 or dice.chance(0.3):
                self._row(draft, words.cased(name, dice.pick("sentence", "sentence", "upper")), [], self._bold)
            for entry in words.several("ledger", dice.randint(2, 5)):
                self._row(draft, capitalise(entry), amounts(), self._pen, self._indent)
            self._row(draft, words.say("total") + dice.pick("", " " + name), amounts(), self._bold)
            writer.flow.take(0, after=0.6 * writer.size)

    def _row(self, draft: Draft, label: str, amounts: list[str], pen: Pen, indent: float = 0) -> None:
        flow, slot = self._writer.flow, 5.6 * self._writer.size
        room = flow.width - slot * len(amounts)
        left = Shape(first=indent, left=indent, leading=self._leading)
        right = Shape(align="right", leading=self._leading)
        rows = break_lines([Run(" " + label, pen, draft)], left, room) if label else []
        top = flow.take(max(height(rows, left), pen.size * self._leading))
        flow.print_rows(rows, left, flow.x, top, room)
        for index, amount in enumerate(amounts):
            cell = break_lines([Run(" " + amount, pen, draft)], right, slot)
            flow.print_rows(cell, right, flow.x + room + slot * index, top, slot)
