"""A scholarly article."""

from msgspec.structs import replace

from rubricator.learn.generate.breaker import Run
from rubricator.learn.generate.canvas import Draft
from rubricator.learn.generate.sections import Sections
from rubricator.learn.generate.style import Align, Shape
from rubricator.learn.generate.writer import Writer


def write_article(writer: Writer) -> None:
    dice, flow, sections = writer.dice, writer.flow, Sections(writer)
    align: Align = dice.pick("centre", "centre", "left")
    flow.take(dice.uniform(0, 30))
    writer.line("title", writer.name, writer.display(dice.uniform(1.45, 2.3), dice.chance(0.7)), align, 1.4)
    _write_authors(writer, align)
    if dice.chance(0.55):
        flow.start_columns()
    _write_abstract(writer, sections)
    flow.start_columns()
    sections.write(writer.page_goal(5.2))
    if dice.chance(0.4):
        writer.paragraph(sections.unnumbered(writer.words.say("thanks")), writer.words.sentences(1, 2))
    write_references(writer, sections)
    if dice.chance(0.4):
        _write_biographies(writer, sections)


def _write_authors(writer: Writer, align: Align) -> None:
    dice, words, flow = writer.dice, writer.words, writer.flow
    name_pen = writer.styled(scale=dice.uniform(1, 1.25), bold=dice.chance(0.35))
    place_pen = writer.styled(scale=dice.uniform(0.85, 1), italic=dice.chance(0.5))
    if align == "centre" and flow.width > 440 and dice.chance(0.5):
        count, top, lowest = dice.randint(2, 3), flow.take(0, writer.size), 0.0
        for index in range(count):
            left, right = flow.width * index / count, flow.width * (count - 1 - index) / count
            shape = Shape(left=left + 6, first=left + 6, right=right + 6, align="centre")
            flow.y = top
            flow.write([Run(words.say("person"), name_pen, Draft("author"))], shape)
            place = f"{words.say('institute')}\n{words.say('town')}\n{words.say('email')}"
            flow.write([Run(place, place_pen, Draft("affiliation"))], shape)
            lowest = max(lowest, flow.y)
        flow.y = lowest
    else:
        names = ", ".join(words.say("person") for _ in range(dice.randint(1, 5)))
        writer.line("author", names, name_pen, align, 0.6)
        for _ in range(dice.randint(1, 3)):
            writer.line("affiliation", f"{words.say('institute')}, {words.say('town')}", place_pen, align, 0.2)
    flow.take(0, after=1.5 * writer.size)


def _write_abstract(writer: Writer, sections: Sections) -> None:
    dice, words, flow = writer.dice, writer.words, writer.flow
    inset = dice.pick(0, 24, 36) if flow.columns == 1 else 0
    shape = replace(writer.theme.body, left=inset, first=inset, right=inset, after=writer.size)
    scale = dice.pick(0.9, 1)
    pen = writer.styled(scale=scale, bold=dice.chance(0.12), italic=dice.chance(0.2))
    label_pen = writer.styled(scale=scale, bold=True, italic=dice.chance(0.3))
    mark, heading = dice.pick(". ", ": ", "—"), None
    if dice.chance(0.6):
        label = words.say("abstract")
        heading = writer.line("heading", label, writer.strong, "centre", 0.6) if inset else sections.unnumbered(label)
    abstract = Draft("abstract", heading)
    opening = [] if heading or dice.chance(0.2) else [Run(words.say("abstract") + mark, label_pen, abstract)]
    flow.write([*opening, Run(words.sentences(3, 6), pen, abstract)], shape)
    if dice.chance(0.7):
        keywords = Draft("keywords", heading)
        terms = dice.pick(", ", "; ", " · ").join(words.say("topic") for _ in range(dice.randint(3, 6)))
        flow.write([Run(words.say("keywords") + mark, label_pen, keywords), Run(terms, pen, keywords)], shape)


def write_references(writer: Writer, sections: Sections) -> None:
    dice, words = writer.dice, writer.words
    heading = sections.unnumbered(words.say("references"))
    template, pen = dice.pick("[{}]\t", "[{}]\t", "{}.\t", "", ""), dice.pick(writer.pen, writer.small)
    hang, gap = pen.size * (2.3 if template else 1.4), dice.pick(0, 2, 4)
    shape = replace(writer.theme.body, first=0, left=hang, tab=hang, before=gap, after=gap, leading=1.18)
    journal_pen = replace(pen, italic=not writer.theme.typewriter and dice.chance(0.7))
    cited = sorted(words.say("cited" if template else "cited_by_year") for _ in range(dice.randint(4, 16)))
    for index, authors in enumerate(cited, 1):
        label = template.format(index)
        draft = Draft("reference", heading, label.rstrip(".\t") or None)
        runs = [
            Run(f"{label}{authors} {words.cased(words.say('article_title'), 'sentence')}. ", pen, draft),
            Run(words.say("journal"), journal_pen, draft),
            Run(f", {words.say('issue')}.", pen, draft),
        ]
        writer.flow.write(runs, shape)


def _write_biographies(writer: Writer, sections: Sections) -> None:
    dice, words = writer.dice, writer.words
    heading = sections.unnumbered(words.say("about_authors")) if dice.chance(0.4) else None
    pen = dice.pick(writer.pen, writer.small)
    name_pen = replace(pen, bold=dice.chance(0.8))
    shape = replace(writer.theme.body, first=0, leading=1.2, before=writer.size * dice.uniform(1, 2.5))
    for _ in range(dice.randint(1, 3)):
        draft, life = Draft("biography", heading), f" {words.say('career')} {words.say('interests')}"
        writer.flow.write([Run(words.say("person"), name_pen, draft), Run(life, pen, draft)], shape)
