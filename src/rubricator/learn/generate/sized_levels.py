"""The usual hierarchy of a report or an article: up to four levels, of falling size and emphasis."""

from msgspec.structs import replace

from rubricator.learn.generate.levels import Level, Placement, is_worded
from rubricator.learn.generate.made_up_text import Case
from rubricator.learn.generate.style import BLACK, TINTS, WHITE, Shape
from rubricator.learn.generate.writer import Writer

# Faces for headings of the body's size, most prominent first.
_LOOKS = ("bold upper", "bold underline", "bold", "upper", "bold italic", "underline", "italic")


def choose_levels(writer: Writer, templates: list[str]) -> list[Level]:
    dice = writer.dice
    count = len(templates)
    case: Case = "title" if dice.chance(0.5) else "sentence"
    if writer.theme.typewriter:
        scale, looks = 1.0, ["upper underline", "upper", "underline", "plain"]
    else:
        scale = dice.pick(1, 1.1, 1.2, 1.4, 1.6, 2) if writer.kind == "report" else dice.pick(1, 1, 1.1, 1.2, 1.35)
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
        _level(writer, template, depth, looks[depth], scales[depth], case, count)
        for depth, template in enumerate(templates)
    ]


def _level(writer: Writer, template: str, depth: int, look: str, scale: float, case: Case, count: int) -> Level:
    dice, theme, report = writer.dice, writer.theme, writer.kind == "report"
    pen = writer.in_look(look, scale)
    pen = replace(pen, family=theme.display_family, color=theme.accent if depth < 2 or dice.chance(0.4) else BLACK)
    case = "upper" if "upper" in look or (depth == 0 and dice.chance(0.15)) else case
    if depth == count - 1 and scale == 1 and dice.chance(0.4 if depth > 1 else 0.12):
        shape = replace(theme.body, before=max(theme.body.before, 0.4 * writer.size))
        return Level(template, pen, pen, shape, case, "run_in", " ", dice.pick(".", ".", ":"))
    worded = is_worded(template)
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
    if report and not theme.typewriter and dice.chance((0.35, 0.08, 0, 0)[depth]):
        pen = replace(pen, underline=False)
        match dice.pick("rule", "rule", "tint", "bar") if look != "underline" else "rule":
            case "rule":
                shape = replace(shape, rule=theme.accent)
            case "tint":
                shape = replace(shape, fill=dice.choice(TINTS))
            case _:
                shape, pen = replace(shape, fill=theme.accent), replace(pen, color=WHITE)
    closing = ":" if depth and report and dice.chance(0.08) else ""
    return Level(template, pen, pen, shape, case, placement, separator, closing)
