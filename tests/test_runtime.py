"""The two ways to run a network. Each test skips where its libraries are not installed together."""

import sys
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import cv2
import numpy as np
import pytest
from pdfs import EXAMPLE
from scans import pictures

from rubricator.errors import MissingExtraError
from rubricator.networks.network import SHIPPED
from rubricator.tasks.blocks.methods import yolo
from rubricator.tasks.blocks.methods.normalised_page import as_sheet
from rubricator.vision import styles
from rubricator.vision.ocr import rapid
from rubricator.vision.runtime import OnnxRuntimeNetwork, OpenCvNetwork

RAPID = Path(find_spec("rapidocr").origin).with_name("models")
needs_both = pytest.mark.skipif(
    not (find_spec("onnxruntime") and find_spec("onnx") and int(cv2.__version__.split(".")[0]) >= 5),
    reason="needs ONNX Runtime, onnx and OpenCV 5",
)


@pytest.fixture(scope="module")
def page():
    return np.asarray(list(pictures(EXAMPLE.read_bytes()))[1])


def assert_alike(file, *runs):
    """Each network serves all the runs, as it serves lines of every width."""
    first, second = (runtime(file.read_bytes()) for runtime in (OnnxRuntimeNetwork, OpenCvNetwork))
    assert first.metadata == second.metadata
    for inputs in runs:
        for one, other in zip(first.run(inputs), second.run(inputs), strict=True):
            np.testing.assert_allclose(other, one, rtol=1e-3, atol=1e-3, strict=True)


def lines(page, count, width):
    """Strips from the page's inkiest row on, as rapidocr's networks take them."""
    top = page.sum(axis=1).argmin() - 24
    strips = np.stack([page[top : top + 48, 200 + 100 * number :][:, :width] for number in range(count)])
    return {"x": np.repeat(strips[:, None].astype(np.float32) / 127.5 - 1, 3, axis=1)}


@needs_both
def test_they_agree_on_blocks(page):
    assert_alike(SHIPPED / yolo.FILE, {"ink": yolo.as_ink(yolo.shrink(page, yolo.WIDTH, yolo.HEIGHT))[None, None]})


@needs_both
def test_they_agree_on_styles(page):
    top = page.sum(axis=1).argmin() - styles.HEIGHT // 2
    ink = 1 - np.tile(page[top : top + styles.HEIGHT], 3)[:, : styles.WIDTH].astype(np.float32) / 255
    assert_alike(SHIPPED / styles.FILE, {"ink": ink[None, None], "weight": np.float32([1.5])})


@needs_both
def test_they_agree_on_text_and_on_which_way_is_up(page):
    assert_alike(RAPID / rapid._RECOGNISER, *(lines(page, 1, width) for width in (900, 16, 333)))
    assert_alike(RAPID / rapid._TURN_CLASSIFIER, *(lines(page, count, 192) for count in (5, 1)))


@pytest.mark.skipif(not (find_spec("onnxruntime") and find_spec("rapid_layout")), reason="needs the proposals extra")
def test_the_layout_model_proposes_boxes(page):
    from rubricator.tasks.blocks.methods.proposals import LayoutModel

    boxes, scores = LayoutModel("pp_layout_cdla").propose(as_sheet(page))
    assert len(boxes) == len(scores) > 5 and (boxes[:, 2:] > boxes[:, :2]).all()


def test_proposals_say_that_they_need_onnx_runtime(monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    monkeypatch.delitem(sys.modules, "rubricator.tasks.blocks.methods.proposals", raising=False)
    with pytest.raises(MissingExtraError, match=r"needs onnxruntime; install Rubricator's \[proposals\] extra"):
        import_module("rubricator.tasks.blocks.methods.proposals")
