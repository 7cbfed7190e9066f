"""What a user can choose about a training run."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    """`effort` scales the number of training steps. `encoder` is a model's name on Hugging Face, or its folder."""

    effort: float = 1.0
    seed: int = 0
    encoder: str = "distilbert/distilroberta-base"
