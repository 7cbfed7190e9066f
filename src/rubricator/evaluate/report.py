"""Scores as a Markdown table, aligned for the terminal."""

from collections.abc import Sequence

from rubricator.document import ZONES
from rubricator.evaluate.metrics import f1_by_zone, in_five_zones, macro_f1
from rubricator.evaluate.scoring import Score
from rubricator.export.outline import printable

_HEADER = ["model", *ZONES, "zones5", "zones7", "ms/doc", "MB"]


def to_table(scores: Sequence[Score]) -> str:
    rows = [_HEADER, *map(_row, scores)]
    first, *others = (max(3, *map(len, column)) for column in zip(*rows, strict=True))
    rows.insert(1, ["-" * first, *(":".rjust(width, "-") for width in others)])
    lines = (" | ".join([name.ljust(first), *map(str.rjust, figures, others)]) for name, *figures in rows)
    return "".join(f"| {line} |\n" for line in lines)


def _row(score: Score) -> list[str]:
    f1 = f1_by_zone(score.confusion)
    return [
        printable(score.name),
        *(f"{f1[zone]:.3f}" if zone in f1 else "-" for zone in ZONES),
        f"{macro_f1(in_five_zones(score.confusion)):.3f}",
        f"{macro_f1(score.confusion):.3f}",
        f"{1000 * score.seconds / score.documents:.1f}",
        f"{score.size / 1e6:.2f}",
    ]
