"""Training the OpenCV baseline."""

from collections.abc import Sequence

from rubricator.tasks.blocks.methods.contours import Contours
from rubricator.tasks.blocks.methods.two_stage import TwoStageDetector
from rubricator.tasks.blocks.settings import Settings
from rubricator.tasks.blocks.training.examples import LabelledPage
from rubricator.tasks.blocks.training.train_two_stage import train_judge


def train(pages: Sequence[LabelledPage], settings: Settings) -> TwoStageDetector:
    return train_judge(Contours(), pages, settings, usual_pages=1200, crops_a_page=32)
