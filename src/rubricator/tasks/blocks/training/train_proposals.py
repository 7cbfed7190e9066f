"""Training a CNN on the proposals of a pretrained layout model."""

from collections.abc import Sequence
from pathlib import Path

from rubricator.errors import FileAccessError, InvalidFileError, first_line
from rubricator.tasks.blocks.methods.proposals import NAMES, LayoutModel
from rubricator.tasks.blocks.methods.two_stage import TwoStageDetector
from rubricator.tasks.blocks.settings import Settings
from rubricator.tasks.blocks.training.examples import LabelledPage
from rubricator.tasks.blocks.training.train_two_stage import train_judge


def train(pages: Sequence[LabelledPage], settings: Settings) -> TwoStageDetector:
    name, _, file = settings.proposer.partition("=")
    if name not in NAMES:
        raise InvalidFileError(name, f"no such layout model; choose from {', '.join(NAMES)}")
    try:
        proposer = LayoutModel(name, Path(file).expanduser() if file else None)
    except Exception as error:  # rapid-layout and ONNX Runtime raise many kinds.
        raise FileAccessError(file or name, f"cannot get this layout model: {first_line(error)}") from None
    return train_judge(proposer, pages, settings, usual_pages=400, crops_a_page=96)
