"""Cover pages and printed tables of contents."""

from rubricator.learn.generate.breaker import Run, break_lines, height
from rubricator.learn.generate.canvas import Draft
from rubricator.learn.generate.pouring import Flow
from rubricator.learn.generate.style import Align, Shape
from rubricator.learn.generate.writer import Writer


def write_cover(writer: Writer) -> None:
    dice, words = writer.dice, writer.words
    contract = writer.kind == "contract"
    align: Align = "centre" if contract or dice.chance(0.5) else "left"
    pen, gap = writer.styled(scale=dice.uniform(1, 1.3), bold=dice.chance(0.5)), dice.uniform(1, 2.5)
    writer.flow.take(writer.theme.height * dice.uniform(0.05, 0.25))
    if dice.chance(0.3):
        writer.line("paragraph", words.say("firm").upper(), pen, align, gap)
    name = writer.name.upper() if dice.chance(0.7 if contract else 0.3) else writer.name
    writer.line("title", name, writer.display(dice.uniform(1.2, 2 if contract else 3)), align, gap)
    for rule in ("between", "firm", "and", "firm", "date") if contract else ("firm", "date"):
        writer.line("paragraph", words.say(rule), pen if rule == "firm" else writer.pen, align, gap)
    writer.has_cover = True
    writer.flow.new_page()


def write_loud_cover(writer: Writer) -> None:
    """A cover with several large lines, of which only one is the title."""
    dice, words = writer.dice, writer.words
    align: Align = dice.pick("centre", "centre", "left")
    scale = dice.uniform(1.5, 2.6 if writer.theme.height > 700 else 1.8)
    above = dice.sample(("firm", "legend", "date"), dice.pick(0, 1, 1, 2))
    below = dice.sample([rule for rule in ("firm", "date", "caption", "town", "period") if rule not in above], 3)
    writer.flow.take(writer.theme.height * dice.uniform(0.02, 0.15))
    for rule in (*above, "", *below[: dice.randint(2, 3)]):
        text = words.cased(words.say(rule) if rule else writer.name, dice.pick("upper", "title"))
        pen = writer.display(scale * dice.uniform(0.6, 0.95), dice.chance(0.7)) if rule else writer.display(scale)
        writer.line("paragraph" if rule else "title", text, pen, align, dice.uniform(0.6, 3))
    if dice.chance(0.4):
        writer.line("paragraph", words.sentences(1, 2), dice.pick(writer.strong, writer.small), align, 3)
    writer.has_cover = True
    writer.flow.new_page()


class Contents:
    """Room kept for a table of contents, which is filled once the headings have their pages."""

    def __init__(self, writer: Writer) -> None:
        dice, flow = writer.dice, writer.flow
        self._writer = writer
        caption = writer.words.cased(writer.words.say("contents"), dice.pick("upper", "title"))
        flow.need(200)
        self._heading = writer.line(
            "heading", caption, writer.display(dice.uniform(1, 1.5)), dice.pick("left", "centre")
        )
        self._flow = Flow(writer.sheet, writer.theme, flow.page)
        self._flow.y = flow.y + writer.size
        flow.new_page()

    def fill(self) -> None:
        writer, dice, flow, drafts = self._writer, self._writer.dice, self._flow, self._writer.sheet.drafts
        place, count = drafts.index(self._heading) + 1, len(drafts)
        deepest, leader = dice.pick(0, 1, 1, 2), dice.pick(".", ".", ". ", "")
        top_pen, gap = dice.pick(writer.pen, writer.strong), writer.size * dice.pick(0, 0.3, 0.8)
        step, paged = dice.pick(0, 12, 24), dice.chance(0.92)
        for heading in drafts[place:]:
            depth = _depth(heading)
            if heading.role != "heading" or depth > deepest:
                continue
            entry, pen = Draft("contents_entry", self._heading), writer.pen if depth else top_pen
            shape = Shape(first=depth * step, left=depth * step + 18, right=40)
            rows = break_lines([Run(heading.text.rstrip(".:–— -"), pen, entry)], shape, flow.width)
            flow.y += 0 if depth else gap
            if flow.y + height(rows, shape) > flow.bottom:
                break
            if paged:
                last, page = rows[-1].pieces[-1], str(heading.page)
                start = flow.width - pen.width(page)
                if leader:
                    dots = (leader * int((start - last.end - 8) / pen.width(leader))).strip()
                    rows[-1].add(last.run, dots, "\t", start - 3 - pen.width(dots), start - 3)
                rows[-1].add(last.run, page, "\t", start, flow.width)
            flow.y = flow.print_rows(rows, shape, flow.x, flow.y, flow.width) + gap / 2
        drafts[place:] = drafts[count:] + drafts[place:count]


def _depth(draft: Draft) -> int:
    return 1 + _depth(draft.parent) if draft.parent else 0
