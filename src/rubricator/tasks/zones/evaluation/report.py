"""Zone scores as a table."""

from collections.abc import Sequence

from rubricator.document import ZONES
from rubricator.learn.markdown_table import markdown_table
from rubricator.tasks.zones.evaluation.line_f1 import f1_by_zone, in_five_zones, macro_f1
from rubricator.tasks.zones.evaluation.scoring import Score

_HEADER = ["model", *ZONES, "zones5", "zones7", "ms/doc", "MB"]


def to_table(scores: Sequence[Score]) -> str:
    return markdown_table(_HEADER, [_row(score) for score in scores])


def _row(score: Score) -> list[str]:
    f1 = f1_by_zone(score.confusion)
    return [
        score.name,
        *(f"{f1[zone]:.3f}" if zone in f1 else "-" for zone in ZONES),
        f"{macro_f1(in_five_zones(score.confusion)):.3f}",
        f"{macro_f1(score.confusion):.3f}",
        f"{1000 * score.seconds / score.documents:.1f}",
        f"{score.size / 1e6:.2f}",
    ]
