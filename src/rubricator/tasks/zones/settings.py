"""What a user can choose about the training of a zone model."""

from dataclasses import dataclass
from pathlib import Path

from rubricator.learn import settings
from rubricator.trained import read_manifest


@dataclass(frozen=True)
class Settings(settings.Settings):
    """`encoder` is a model's name on Hugging Face, or its folder."""

    encoder: str = "distilbert/distilroberta-base"


def holds_tuned_encoder(folder: Path) -> bool:
    manifest = read_manifest(folder)
    return manifest is not None and manifest.method in ("roberta", "hierarchical", "transformer")
