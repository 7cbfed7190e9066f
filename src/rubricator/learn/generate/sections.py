"""The sections of a report or an article, whose levels are told apart mostly by their looks."""

from __future__ import annotations

import dataclasses

from msgspec.structs import replace

from rubricator.learn.generate.contract import write_form
from rubricator.learn.generate.inserts import Inserts
from rubricator.learn.generate.levels import Level, Path, Placement
from rubricator.learn.generate.sheet import Draft
from rubricator.learn.generate.style import BLACK, TINTS, WHITE, Shape
from rubricator.learn.generate.words import Case
from rubricator.learn.generate.writer import Writer

# Label templates for four levels, parted by "|". Capitalised words are put into the document's language.
_SHARED_SCHEMES = ("|||", "{path}|{path}|{path}|", "{path}.|{path}.|{path}.|", "{I}.|{A}.|{n})|")
_REPORT_SCHEMES = (
    *["|||"] * 5,
    "{path}|{path}|{path}|{path}",
    "{n}.|{path}||",
    "{n}.|||",
    "{A}.|{n}.|{a})|",
    "|{n}.||",
    "Chapter {n}|{path}|{path}|",
    "Chapter {n}|||",
    "Part {I}|Chapter {n}|Article {n}|",
    "Part {A}|{n}.||",
    "Chapter {I}|§ {n}||",
)
# Faces for headings of the body's size, most prominent first.
_LOOKS = ("bold upper", "bold underline", "bold", "upper", "bold italic", "underline", "italic")


class Sections:
    def __init__(self, writer: Writer) -> None:
        dice = writer.dice
        self._writer, self._inserts = writer, Inserts(writer)
        self._report = writer.kind == "report"
        scheme = dice.choice(_SHARED_SCHEMES + (_REPORT_SCHEMES if self._report else ()))
        for word in ("Chapter", "Part", "Article"):
            local = writer.words.say(word.lower())
            scheme = scheme.replace(word, dice.pick(local, local.upper()))
        templates = scheme.split("|")[: dice.pick(2, 3, 3, 4 if self._report else 3)]
        self.levels = self._choose_levels(templates)
        self._question_rate = dice.pick(0, 0, 0, 0.05, 0.1, 0.6) if self._report else 0.02
        self._chapters_open_pages = self._report and dice.chance(0.2)
        self._insert_rate = dice.pick(0.3, 1, 1, 1.7)
        self._numbered_paragraphs = scheme[0].isalpha() and templates[1][:1] not in ("", "{")
        self._flush_openings = dice.chance(0.6)

    def write(self, until: float) -> None:
        writer, flow, index = self._writer, self._writer.flow, 0
        while flow.progress < until:
            index += 1
            if index > 1 and self._chapters_open_pages:
                flow.new_page()
            share = writer.dice.uniform(0.5, 1.8) / writer.theme.columns**0.5
            self._section((index,), None, min(until, flow.progress + share))

    def unnumbered(self, caption: str) -> Draft:
        """A top-level heading that stands outside the numbering."""
        level = dataclasses.replace(self.levels[0], template="")
        return self._writer.heading(level, (1,), None, self._writer.words.cased(caption, level.case))

    def _choose_levels(self, templates: list[str]) -> list[Level]:
        writer, dice = self._writer, self._writer.dice
        count, case = len(templates), dice.chance(0.5)
        if writer.theme.typewriter:
            scale, looks = 1.0, ["upper underline", "upper", "underline", "plain"]
        else:
            scale = dice.pick(1, 1.1, 1.2, 1.4, 1.6, 2) if self._report else dice.pick(1, 1, 1.1, 1.2, 1.35)
            looks = [_LOOKS[index] for index in sorted(dice.sample(range(len(_LOOKS)), count))]
            if scale >= 1.2 and dice.chance(0.7):
                weight = dice.pick("bold", "bold", "bold", "plain")
                looks = [weight, weight if scale >= 1.4 else "bold", dice.pick("bold italic", "bold"), "italic"]
                looks[2] = "italic" if scale < 1.4 else looks[2]
                looks[3] = "underline" if scale < 1.4 else looks[3]
        scales = (
            scale,
            1 + (scale - 1) * dice.uniform(0.35, 0.55) if scale >= 1.2 else 1,
            1.1 if scale > 1.5 else 1,
            1,
        )
        return [
            self._choose_level(template, depth, looks[depth], scales[depth], "title" if case else "sentence", count)
            for depth, template in enumerate(templates)
        ]

    def _choose_level(self, template: str, depth: int, look: str, scale: float, case: Case, count: int) -> Level:
        writer, dice, theme = self._writer, self._writer.dice, self._writer.theme
        pen = writer.styled(scale=scale, bold="bold" in look, italic="italic" in look, underline="underline" in look)
        pen = replace(pen, family=theme.display_family, color=theme.accent if depth < 2 or dice.chance(0.4) else BLACK)
        case = "upper" if "upper" in look or (depth == 0 and dice.chance(0.15)) else case
        if depth == count - 1 and scale == 1 and dice.chance(0.4 if depth > 1 else 0.12):
            shape = replace(theme.body, before=max(theme.body.before, 0.4 * writer.size))
            return Level(template, pen, pen, shape, case, "run_in", " ", dice.pick(".", ".", ":"))
        worded = template[:1].isalpha() or template.startswith("§")
        placement: Placement = "stacked" if worded and dice.chance(0.55) else "own_line"
        centred = dice.chance(0.45 if worded else 0.18 if depth == 0 else 0.02)
        separator = dice.pick(" – ", ": ", " ") if worded else " " if centred else dice.pick(" ", "  ", "\t", "\t")
        hang = pen.size * (1.7 + 0.6 * depth) if template and separator == "\t" else 0
        shape = Shape(
            left=hang,
            tab=hang,
            align="centre" if centred else "left",
            leading=min(theme.body.leading, 1.3),
            before=max(theme.body.before, pen.size * dice.uniform(0.7, 1.7 - 0.25 * depth)),
            after=pen.size * dice.pick(0, 0.25, 0.4, 0.6, 0.9),
            keep=3.5 * writer.size,
        )
        if self._report and not theme.typewriter and dice.chance((0.35, 0.08, 0, 0)[depth]):
            pen = replace(pen, underline=False)
            match dice.pick("rule", "rule", "tint", "bar") if look != "underline" else "rule":
                case "rule":
                    shape = replace(shape, rule=theme.accent)
                case "tint":
                    shape = replace(shape, fill=dice.choice(TINTS))
                case _:
                    shape, pen = replace(shape, fill=theme.accent), replace(pen, color=WHITE)
        closing = ":" if depth and self._report and dice.chance(0.08) else ""
        return Level(template, pen, pen, shape, case, placement, separator, closing)

    def _section(self, path: Path, parent: Draft | None, until: float) -> None:
        writer, dice, words, flow = self._writer, self._writer.dice, self._writer.words, self._writer.flow
        level = self.levels[len(path) - 1]
        caption = words.topic(level.case)
        if dice.chance(self._question_rate):
            caption = words.cased(words.say("question"), level.case)
        elif not self._report and len(path) == 1 and (path == (1,) or dice.chance(0.6)):
            caption = words.cased(words.say("introduction" if path == (1,) else "paper_part"), level.case)
        heading = writer.heading(level, path, parent, caption, writer.prose())
        branches = len(path) < len(self.levels) and flow.progress < until and dice.chance(0.85 - 0.2 * (len(path) - 1))
        if not heading.run_in and (not branches or dice.chance(0.6)):
            self._opening(heading)
        for _ in range(dice.pick(0, 0, 1) if branches else dice.pick(0, 1, 1, 2, 3)):
            if flow.progress < until + 0.2:
                self._passage(heading)
        for index in range(1, dice.randint(2, 5) + 1 if branches else 0):
            if index > 2 and flow.progress > until:
                break
            self._section((*path, index), heading, until)

    def _opening(self, heading: Draft) -> None:
        writer, body = self._writer, self._writer.theme.body
        if self._numbered_paragraphs and heading.parent:
            for index in range(1, writer.dice.randint(2, 4) + 1):
                text = writer.words.sentences(1, 2)
                writer.labelled("list_item", heading, f"({index}) ", writer.pen, text, body).number = f"({index})"
        else:
            writer.paragraph(heading, shape=replace(body, before=0, first=0 if self._flush_openings else body.first))

    def _passage(self, heading: Draft) -> None:
        writer, dice, body = self._writer, self._writer.dice, self._writer.theme.body
        rate = self._insert_rate
        weights = (
            (8, 2.2, 0.8, 1.6, 1.8 * rate, 1.4 * rate, 0.15, 0.12)
            if self._report
            else (8, 0.7, 0.4, 0.4, rate, 1.6 * rate, 2 * rate, 0)
        )
        match dice.choices(("text", "bullets", "steps", "decoy", "table", "figure", "formula", "form"), weights)[0]:
            case "text":
                writer.paragraph(heading)
            case "bullets":
                writer.item_list(heading, body)
            case "steps":
                writer.item_list(heading, body, dice.pick("{n}.", "{n}.", "({a})", "{a})", "({i})", "{n})"))
            case "decoy":
                writer.false_heading(heading, body)
            case "table":
                self._inserts.table(heading)
            case "figure":
                self._inserts.figure(heading)
            case "formula":
                writer.paragraph(heading, writer.words.lead_in())
                self._inserts.formula(heading)
                writer.paragraph(heading, writer.words.say("where"), replace(body, first=0))
            case _:
                write_form(writer, heading)
