"""A report, prospectus, manual, book or law."""

from __future__ import annotations

from rubricator.learn.generate.article import write_references
from rubricator.learn.generate.front import Contents, write_cover
from rubricator.learn.generate.sections import Sections
from rubricator.learn.generate.style import Align
from rubricator.learn.generate.writer import Writer


def write_report(writer: Writer) -> None:
    dice, flow, sections = writer.dice, writer.flow, Sections(writer)
    # The rest open without a title, as an extract does.
    opening = dice.choices(("cover", "title", "none"), (35, 50, 15))[0]
    if opening == "cover":
        write_cover(writer)
    elif opening == "title":
        align: Align = dice.pick("left", "centre")
        scale = sections.levels[0].pen.size / writer.size * dice.uniform(1.1, 1.6)
        writer.line("title", writer.name.upper() if dice.chance(0.25) else writer.name, writer.display(scale), align)
        if dice.chance(0.5):
            writer.line("paragraph", writer.words.say(dice.pick("date", "firm")), writer.pen, align)
    contents = Contents(writer) if dice.chance(0.6 if writer.has_cover else 0.12) else None
    flow.start_columns()
    if dice.chance(0.3):
        writer.paragraph(sections.unnumbered(writer.words.say("introduction")) if dice.chance(0.5) else None)
    sections.write(min(6.0, flow.page - 1 + writer.page_goal(5.5)))
    if flow.page < 8 and dice.chance(0.1):
        write_references(writer, sections)
    if contents:
        contents.fill()
