"""What a user can choose about training a title classifier."""

from dataclasses import dataclass

from rubricator.learn import settings

FEATURE_SETS = ("E1", "E2", "E3", "E4", "E5")


@dataclass(frozen=True)
class Settings(settings.Settings):
    """The FinTOC methods share a trainer, which `method` tells apart. Only they read `features`."""

    method: str = "boosted"
    features: str = "E1"

    @property
    def name(self) -> str:
        return self.method if self.method == Settings.method else f"{self.method} {self.features}"
