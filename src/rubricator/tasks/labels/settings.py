"""What a user can choose about the training of a labeller."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from rubricator.learn import settings
from rubricator.tasks.labels.feature_sets import Features


@dataclass(frozen=True)
class Settings(settings.Settings):
    """`cost_ratio` is the cost of a miss over that of a false alarm; None leaves it to the method.

    A method tells `spent` the CPU seconds that went to one label alone. The rest is shared evenly among the labels.
    """

    features: Features = "all"
    cost_ratio: float | None = None
    spent: Callable[[str, float], None] = lambda label, seconds: None
    # For rules.
    background: Path | None = None
    prefer: str | None = None
    noise: float | None = None
    near_misses: bool = True
    # For bayes.
    contextual: bool = True
    weighted: bool = True
