"""What a user can choose about a training run."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    """`effort` scales the number of training steps. `encoder` is a model's name on Hugging Face, or its folder.

    `progress` is called with the work done in the current stage, and its total.
    """

    effort: float = 1.0
    seed: int = 0
    encoder: str = "distilbert/distilroberta-base"
    progress: Callable[[int, int], None] = lambda done, total: None

    def steps(self, usual: int) -> int:
        return max(int(usual * self.effort), 1)
