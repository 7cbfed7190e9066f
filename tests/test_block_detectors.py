import shutil
import subprocess
import sys
from importlib import import_module

import numpy as np
import pytest
from backbones import save_backbone
from labelled_pages import coco, draw, write, write_corrected
from PIL import Image, ImageDraw, ImageFont

from rubricator.arrays import box_overlaps
from rubricator.cli import main
from rubricator.tasks.blocks.methods.contours import Contours
from rubricator.tasks.blocks.methods.normalised_page import as_sheet
from rubricator.tasks.blocks.methods.smoothing import smooth
from rubricator.tasks.blocks.methods.suppression import choose
from rubricator.tasks.blocks.methods.two_stage import cut
from rubricator.tasks.blocks.task import BLOCKS_TASK
from rubricator.tasks.blocks.training.train_retinanet import fit_anchors
from rubricator.tasks.catalogue import load_model
from rubricator.vision import runtime

EFFORTS = {"contours": 0.03, "proposals": 0.005, "retinanet": 0.003}
LINE = "The supplier shall keep the records of each order for seven years"


@pytest.fixture(scope="module")
def backbone(tmp_path_factory):
    return save_backbone(tmp_path_factory.mktemp("backbone"), "test_resnet")


@pytest.fixture(scope="module")
def gold(tmp_path_factory):
    folder = tmp_path_factory.mktemp("gold")
    for seed in (1, 2):
        write_corrected(folder, seed)
    return folder


@pytest.fixture(scope="module")
def trained(gold, backbone, tmp_path_factory):
    models = tmp_path_factory.mktemp("models")

    def trained(method):
        if method == "proposals":
            pytest.importorskip("rubricator.vision.runtime")  # first, as in the product
            pytest.importorskip("onnxruntime")
            pytest.importorskip("rapid_layout")
        if not (models / method).exists():
            options = ["--method", method, "--effort", EFFORTS[method], "--backbone", backbone]
            assert main(list(map(str, ["train", gold, "--task", "blocks", "--out", models / method, *options]))) == 0
        return models / method

    return trained


def text_page():
    """Two paragraphs, and their boxes."""
    picture = Image.new("L", (850, 1100), 255)
    pen, options = ImageDraw.Draw(picture), {"font": ImageFont.load_default(15), "spacing": 3}
    text = "\n".join([LINE] * 4)
    for y in (100, 220):
        pen.multiline_text((100, y), text, 0, **options)
    return picture, np.array([pen.multiline_textbbox((100, y), text, **options) for y in (100, 220)])


def first_rows(out):
    rows = (line.strip("|").split("|") for line in out.partition("\n\n")[0].splitlines()[2:])
    return {name.strip(): list(map(float, figures)) for name, *figures in rows}


@pytest.mark.parametrize("method", [*EFFORTS, "smoothing"])
def test_every_detector_keeps_the_protocol_on_any_picture(method, trained):
    detector = BLOCKS_TASK.ready(method) if method == "smoothing" else load_model(trained(method))
    noise = np.random.default_rng(0).choice(np.uint8([0, 255]), (300, 200), p=[0.02, 0.98])
    odd = [np.full(shape, shade, np.uint8) for shape, shade in (((1, 1), 0), ((2, 3000), 255), ((900, 700), 0))]
    for picture in (np.asarray(text_page()[0]), noise, *odd):
        boxes, kinds, scores = detector.detect(picture)
        assert boxes.shape == (len(kinds), 4) and scores.shape == (len(kinds),)
        assert (scores >= 0.05).all() and (scores <= 1).all() and (boxes[:, 2:] > boxes[:, :2]).all()
        assert (boxes >= 0).all() and (boxes <= np.array(picture.shape[::-1] * 2) + 1e-6).all()


def test_the_baseline_learns_and_is_scored_beside_smoothing(run, gold, trained, tmp_path):
    model, report = trained("contours"), tmp_path / "report.html"
    code, out, err = run("evaluate", gold, "--model", model, "--method", "smoothing", "--report", report)
    rows = first_rows(out)
    assert (code, err) == (0, "") and rows[str(model)][0] > 0.5 and rows["smoothing"][0] > 0.5
    assert all(part in report.read_text() for part in ("<svg", "taken for text", "data:image/jpeg", "heading"))


def test_trained_detectors_run_without_torch(trained):
    script = (
        "import sys, numpy; sys.modules['torch'] = None; from rubricator.tasks.catalogue import load_model\n"
        "for folder in sys.argv[1:]: load_model(folder).detect(numpy.eye(99, dtype='uint8'))"
    )
    subprocess.run([sys.executable, "-c", script, trained("contours"), trained("retinanet")], check=True)


@pytest.mark.parametrize("method", ["contours", "retinanet"])
def test_a_trained_detector_finds_the_same_in_both_runtimes(method, trained, monkeypatch):
    pytest.importorskip("onnxruntime")
    pytest.importorskip("cv2", minversion="5")
    load, picture = import_module(f"rubricator.tasks.blocks.methods.{method}").load, np.asarray(text_page()[0])
    usual = load(trained(method)).detect(picture)
    monkeypatch.setattr(runtime, "OnnxRuntimeNetwork", runtime.OpenCvNetwork)
    other = load(trained(method)).detect(picture)
    assert other.scores[:5] == pytest.approx(usual.scores[:5], abs=1e-3)
    assert other.boxes[:1] == pytest.approx(usual.boxes[:1], abs=0.5)


def test_folds_test_each_page_once_and_keep_documents_whole(run, fails, gold, backbone):
    options = ["--task", "blocks", "--method", "contours", "--effort", 0.002, "--backbone", backbone]
    code, out, _ = run("evaluate", gold, "--folds", 2, *options, "--method", "smoothing")
    folded, whole = ([row.split("|")[1:3] for row in table.splitlines()[2:]] for table in out.split("\n\n")[1:])
    assert code == 0 and list(first_rows(out)) == ["contours", "smoothing"]
    assert [count for _, count in folded] == [count for _, count in whole]
    fails(4, "too few documents for 3 folds", "evaluate", gold, "--folds", 3, *options)


def test_a_transformer_can_judge_crops_but_has_no_pyramid(run, fails, gold, tmp_path):
    transformer = save_backbone(tmp_path / "vit", "test_vit")
    command = ["train", gold, "--task", "blocks", "--out", tmp_path / "m", "--effort", 0.002, "--backbone", transformer]
    assert run(*command, "--method", "contours")[0] == 0
    assert len(load_model(tmp_path / "m").detect(np.asarray(text_page()[0])).boxes)
    fails(4, "strides 8, 16 and 32", *command, "--method", "retinanet")


def test_bad_choices_and_models_get_one_line(fails, gold, backbone, trained, tmp_path):
    options = ["--task", "blocks", "--out", tmp_path / "m", "--effort", 0.002, "--method", "contours"]
    fails(3, "cannot get this timm backbone", "train", gold, *options, "--backbone", "no_such_network")
    draw(tmp_path / "set/a.png")
    write(tmp_path / "set/coco.json", coco("a.png", boxes=[("table", (0, 300, 90, 390))]))
    fails(4, "no proposal overlaps", "train", tmp_path / "set", *options, "--backbone", backbone)
    damaged = shutil.copytree(trained("contours"), tmp_path / "damaged")
    (damaged / "crops.onnx").write_bytes(b"cut short")
    fails(4, "damaged", "evaluate", gold, "--model", damaged)


def test_a_proposer_is_one_of_rapid_layouts_names(fails, gold, trained, tmp_path):
    edited = shutil.copytree(trained("proposals"), tmp_path / "edited")
    (edited / "proposer.txt").write_text("another")
    fails(4, "damaged", "evaluate", gold, "--model", edited)
    command = ["train", gold, "--task", "blocks", "--out", tmp_path / "m", "--method", "proposals", "--proposer"]
    fails(4, "choose from pp_layout_cdla", *command, "another")
    fails(3, "cannot get this layout model", *command, f"pp_layout_cdla={tmp_path / 'absent.onnx'}")


def test_names_in_a_report_stay_text(run, tmp_path):
    draw(tmp_path / "a&b.png")
    write(tmp_path / "coco.json", coco("a&b.png", boxes=[("<b>$x$", (9, 9, 50, 50)), ("text", (9, 300, 99, 390))]))
    assert run("evaluate", tmp_path, "--task", "blocks", "--method", "smoothing", "--report", tmp_path / "r")[0] == 0
    report = (tmp_path / "r").read_text()
    assert "<b>" not in report and "&lt;b&gt;$x$" in report and "a&amp;b.png" in report


def test_contours_find_paragraphs_inside_a_frame_and_nothing_on_noisy_paper():
    picture, paragraphs = text_page()
    ImageDraw.Draw(picture).rectangle((0, 0, 849, 1099), outline=0, width=8)
    proposed = Contours().propose(as_sheet(np.asarray(picture))).boxes
    assert box_overlaps(paragraphs[:, None], proposed).max(axis=1).min() > 0.9
    paper = np.random.default_rng(0).normal(220, 6, (1100, 850)).astype(np.uint8)
    assert not len(Contours().propose(as_sheet(paper)).boxes)


def test_a_crop_has_its_box_in_one_place_whatever_its_size():
    for left, top, right, bottom in ((0, 0, 9, 5), (50, 300, 800, 1100)):
        picture = np.full((1100, 850), 255, np.uint8)
        picture[top:bottom, left:right] = 0
        [crop] = cut(as_sheet(picture), np.array([[left, top, right, bottom]]))
        assert crop[16:-16, 16:-16].min() == 255 and (crop > 0).sum() == crop[16:-16, 16:-16].size


def test_choosing_pools_doubt_among_text_kinds_and_drops_repeats():
    boxes = np.array([[0, 0, 50, 10], [0, 1, 50, 11], [0, 30, 50, 40], [0, 60, 50, 70], [200, 0, 300, 9]], float)
    chances = np.array([[0.3, 0.4, 0.35], [0, 0, 0.6], [0.1, 0.1, 0.9], [0.01, 0, 0], [1, 0, 0]])
    found = choose(boxes, chances, ["heading", "paragraph", "table"], np.zeros((99, 99)))
    assert found.kinds == ["table", "paragraph"] and found.scores == pytest.approx([0.9, 0.7])


def test_anchors_fit_the_boxes_however_few_they_are():
    boxes = np.array([[0, 0, 240, 8], [0, 0, 6, 7], [0, 0, 220, 600]], float)
    shapes = fit_anchors(boxes, np.random.default_rng(0))
    anchors = np.concatenate([0 * shapes, shapes], axis=-1).reshape(-1, 4)
    assert box_overlaps(boxes[:, None], anchors).max(axis=1).min() > 0.9
    assert shapes[0, :, 1].max() <= shapes[-1, :, 1].min()


def test_smoothing_fills_only_short_gaps_between_ink():
    assert smooth(np.array([[0, 1, 0, 0, 1, 0, 0, 0, 1, 0]]), 2).tolist() == [[0, 1, 1, 1, 1, 0, 0, 0, 1, 0]]


def test_smoothing_gives_each_block_its_type():
    picture, paragraphs = text_page()
    pen = ImageDraw.Draw(picture)
    drawn = {
        "horizontal line": (100, 350, 600, 352),
        "vertical line": (790, 100, 792, 300),
        "picture": (100, 420, 300, 600),
        "graphic": (500, 420, 650, 600),
        "mixed": (90, 860, 620, 960),
    }
    for kind, box in drawn.items():
        pen.rectangle(box, None if kind in ("graphic", "mixed") else 60, 0, 2)
    pen.line(drawn["graphic"], 0, 2)
    pen.multiline_text((100, 870), "\n".join([LINE] * 4), 0, ImageFont.load_default(15))
    found = BLOCKS_TASK.ready("smoothing").detect(np.asarray(picture.resize((1700, 2200))))
    assert found.kinds.count("paragraph") == 2 and box_overlaps(found.boxes[:2] / 2, paragraphs).min() > 0.9
    others = dict(zip(found.kinds[2:], found.boxes[2:] / 2, strict=True))
    assert others.keys() == drawn.keys() and all(np.allclose(others[kind], drawn[kind], atol=3) for kind in drawn)
