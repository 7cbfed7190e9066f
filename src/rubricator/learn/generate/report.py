"""A report, prospectus, manual, book or law."""

from rubricator.learn.generate.accounts import Accounts
from rubricator.learn.generate.article import write_references
from rubricator.learn.generate.front import Contents, write_cover, write_loud_cover
from rubricator.learn.generate.listings import write_directory, write_funds, write_glossary
from rubricator.learn.generate.sections import Sections
from rubricator.learn.generate.style import Align
from rubricator.learn.generate.writer import Writer


def write_report(writer: Writer) -> None:
    dice, flow, sections = writer.dice, writer.flow, Sections(writer)
    # The rest open without a title, as an extract does.
    opening = dice.choices(("cover", "title", "none"), (42, 45, 13))[0]
    if opening == "cover":
        dice.pick(write_cover, write_loud_cover, write_loud_cover)(writer)
    elif opening == "title":
        align: Align = dice.pick("left", "centre")
        scale = sections.levels[0].pen.size / writer.size * dice.uniform(1.1, 1.6)
        writer.line("title", writer.name.upper() if dice.chance(0.25) else writer.name, writer.display(scale), align)
        if dice.chance(0.5):
            writer.line("paragraph", writer.words.say(dice.pick("date", "firm")), writer.pen, align)
    contents = Contents(writer) if dice.chance(0.6 if writer.has_cover else 0.12) else None
    flow.start_columns()
    framed, glossary = dice.chance(0.3), dice.choices(("front", "back", "none"), (12, 14, 74))[0]
    funds, accounts = dice.chance(0.2), dice.chance(0.27)
    if framed:
        _write_matter(writer, sections, "front_matter")
    elif dice.chance(0.25):
        writer.paragraph(sections.unnumbered(writer.words.say("introduction")) if dice.chance(0.5) else None)
    if dice.chance(0.2):
        write_directory(writer, sections)
    if glossary == "front":
        write_glossary(writer, sections)
    sections.write(min(7.5, flow.progress + writer.page_goal(3.5 if funds or accounts else 5.5)))
    # Each part starts only while there is room for it within the 14 pages.
    if funds and flow.page < 9:
        write_funds(writer, sections)
    if accounts and flow.page < 9:
        Accounts(writer, sections).write()
    if glossary == "back" and flow.page < 11:
        write_glossary(writer, sections)
    for _ in range(dice.randint(1, 2) if framed else 0):
        if flow.page < 12:
            _write_matter(writer, sections, "back_matter")
    if flow.page < 11 and dice.chance(0.1):
        sections.turn_page()
        write_references(writer, sections)
    with dice.aside("statements"):
        if not accounts and not writer.echo and dice.chance(0.35):
            Accounts(writer, sections).write_long()
    if contents:
        contents.fill()


def _write_matter(writer: Writer, sections: Sections, rule: str) -> None:
    heading = sections.matter(rule)
    for _ in range(writer.dice.randint(1, 2)):
        writer.paragraph(heading)
    if sections.ranked_by_looks and writer.dice.chance(0.4):
        for topic in writer.words.several("caption", 2):
            sections.heading(1, heading, topic, writer.words.sentences(1, 3), numbered=False)
