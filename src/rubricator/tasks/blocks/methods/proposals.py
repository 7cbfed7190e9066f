"""Low-threshold proposals from a pretrained layout model, run by rapid-layout."""

import logging
from importlib.util import find_spec
from pathlib import Path

import cv2
import numpy as np

from rubricator.errors import MissingExtraError, needing_extra
from rubricator.tasks.blocks.methods.normalised_page import Sheet
from rubricator.tasks.blocks.methods.two_stage import FILE, Proposals, TwoStageDetector

# rapid-layout cannot fall back on OpenCV, as our own networks do.
if not find_spec("onnxruntime"):
    raise MissingExtraError(
        "method proposals",
        "needs onnxruntime; install Rubricator's [proposals] extra, on a Python for which ONNX Runtime has a wheel",
    )
with needing_extra("proposals", "method proposals"):
    from rapid_layout import RapidLayout, RapidLayoutInput
    from rapid_layout.utils.typings import ModelType

NAMES = tuple(kind.value for kind in ModelType)
_NAME, _NETWORK = "proposer.txt", "proposer.onnx"
_LEAST_SCORE, _MOST_OVERLAP = 0.08, 0.6


class LayoutModel:
    """One of `NAMES`, with weights from an ONNX file. Without a file, rapid-layout finds or downloads its own."""

    def __init__(self, name: str, file: Path | None = None) -> None:
        threads = dict.fromkeys(("intra_op_num_threads", "inter_op_num_threads"), 1)
        self._options = RapidLayoutInput(
            ModelType(name), file, engine_cfg=threads, conf_thresh=_LEAST_SCORE, iou_thresh=_MOST_OVERLAP
        )
        # It sets up its own loggers as it starts, so only a switch for all of them keeps it quiet.
        quiet_up_to = logging.root.manager.disable
        logging.disable(logging.CRITICAL)
        try:
            self._model = RapidLayout(self._options)
        finally:
            logging.disable(quiet_up_to)

    def propose(self, sheet: Sheet) -> Proposals:
        found = self._model(cv2.cvtColor(255 - sheet.darkness, cv2.COLOR_GRAY2BGR))
        return Proposals(np.reshape(found.boxes, (-1, 4)), np.asarray(found.scores))

    def save(self, folder: Path) -> None:
        """With a copy of the weights, so that parsing downloads nothing."""
        (folder / _NAME).write_text(self._options.model_type.value)
        (folder / _NETWORK).write_bytes(Path(self._options.model_dir_or_path).read_bytes())


def load(folder: Path) -> TwoStageDetector:
    proposer = LayoutModel((folder / _NAME).read_text().strip(), folder / _NETWORK)
    return TwoStageDetector(proposer, (folder / FILE).read_bytes())
