"""Deep hierarchies whose levels differ only slightly, and the marks that the lowest level may carry."""

import dataclasses

from msgspec.structs import replace

from rubricator.learn.generate.levels import Level, Placement, is_worded
from rubricator.learn.generate.made_up_text import Case
from rubricator.learn.generate.style import ACCENTS, Shape
from rubricator.learn.generate.writer import Writer

# Most prominent first. The looks of one tier come in either order.
_TIERS = (
    ("centre bold upper", "centre bold upper underline", "bold upper large"),
    ("centre bold", "centre upper", "bold upper underline", "bold upper colour"),
    ("bold upper", "bold upper", "bold large"),
    ("bold underline", "bold colour", "bold spaced", "upper"),
    ("bold",),
    ("bold italic", "underline", "colour", "bold italic indent"),
    ("italic", "italic", "italic underline", "italic indent"),
)
_TYPEWRITER = ("centre upper", "upper underline", "upper", "underline", "underline indent")


def choose_ladder(writer: Writer, templates: list[str]) -> list[Level]:
    dice = writer.dice
    # The top level is never of the two faintest tiers, since at least three are drawn.
    tiers = sorted(dice.sample(range(len(_TIERS)), len(templates)))
    looks = list(_TYPEWRITER) if writer.theme.typewriter else [dice.choice(_TIERS[tier]) for tier in tiers]
    for depth in range(1, len(templates)):
        if templates[depth] and templates[depth - 1] and dice.chance(0.3):
            looks[depth] = looks[depth - 1].replace("centre", "")  # the numbers alone rank these two
    case: Case = dice.pick("title", "sentence")
    colour, below = dice.choice(ACCENTS), dice.pick(0, 0.3, 1, 1)
    return [_level(writer, *rung, case, colour, below) for rung in zip(templates, looks, strict=False)]


def _level(writer: Writer, template: str, look: str, case: Case, colour: str, below: float) -> Level:
    dice, body, size = writer.dice, writer.theme.body, writer.size
    scale = dice.pick(1.1, 1.2) if "large" in look else 1
    pen = writer.in_look(look, scale)
    pen = replace(pen, color=colour) if "colour" in look else pen
    centred, worded = "centre" in look, is_worded(template)
    separator = dice.pick(" ", "  ", " " if centred else "\t")
    if worded and not template.endswith("."):
        separator = dice.pick(" - ", " – ", ": ", " — ")
    indent = writer.theme.step if "indent" in look else 0
    hang = indent + (size * (4.5 if worded else 2.4) if template and separator == "\t" else 0)
    shape = Shape(
        first=indent,
        left=hang,
        tab=hang,
        align="centre" if centred else "left",
        leading=min(body.leading, 1.3),
        before=max(body.before, 0.6 * size) + (1.2 * size if "spaced" in look else size * dice.pick(0, 0, 0.4)),
        after=max(body.after, 0.8 * size) if "spaced" in look else body.after * (1 if centred else below),
        keep=3.5 * size,
    )
    placement: Placement = "stacked" if worded and centred and dice.chance(0.5) else "own_line"
    return Level(template, pen, pen, shape, "upper" if "upper" in look else case, placement, separator)


def marked_level(writer: Writer, above: list[Level]) -> Level:
    """A lowest level known by its bullet, letter or closing mark, and so able to do with plain type."""
    dice, body = writer.dice, writer.theme.body
    lettered = any("{a}" in level.template for level in above)
    template = dice.pick("•", "•", "-", "–", "", "", "", *(() if lettered else ("{a})", "{a})", "({a})")))
    run_in = dice.chance(0.4)
    looks = ["bold", "bold", "italic", "underline", "underline", "bold italic", "italic underline"]
    look = dice.choice(looks if run_in or not template else [*looks, "plain", "plain"])
    pen = writer.in_look("underline" if writer.theme.typewriter else look)
    closing = dice.pick(":", ":", ".") if run_in or not template or dice.chance(0.5) else ""
    closing = " :" if closing == ":" and writer.words.language == "fr" else closing
    indent = writer.theme.step * dice.pick(0, 0, 0.5, 1) if template else 0
    hang = indent + (1.8 * writer.size if template and dice.chance(0.6) else 0)
    shape = replace(body, first=indent, left=hang, tab=hang, before=max(body.before, 0.5 * writer.size))
    level = Level(template, pen, replace(pen, underline=False), shape, "sentence", "run_in", "\t", closing)
    if run_in:
        return level
    shape = replace(shape, align="left", hyphenate=False, after=dice.pick(0, body.after), keep=3 * writer.size)
    return dataclasses.replace(level, shape=shape, placement="own_line")
