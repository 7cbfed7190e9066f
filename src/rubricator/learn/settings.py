"""What a user can choose about any training run."""

from dataclasses import dataclass

from rubricator.workers import Progress


@dataclass(frozen=True)
class Settings:
    """`effort` scales the number of training steps. `progress` starts again with each stage."""

    effort: float = 1.0
    seed: int = 0
    progress: Progress = lambda done, total: None

    def steps(self, usual: int) -> int:
        return max(int(usual * self.effort), 1)
