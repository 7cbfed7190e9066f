"""What a user can choose about the training of a block detector."""

from dataclasses import dataclass

from rubricator.learn import settings


@dataclass(frozen=True)
class Settings(settings.Settings):
    """`backbone` is a timm model's name, and `proposer` a pretrained layout model's."""

    method: str = "yolo-small"
    backbone: str = "resnet18.a1_in1k"
    proposer: str = "pp_layout_cdla"
