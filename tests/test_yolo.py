import numpy as np
import pytest
from pdfs import EXAMPLE
from scans import DPI, pictures, saved

import rubricator
from rubricator.arrays import box_overlaps
from rubricator.tasks.blocks.methods.yolo import HEIGHT, WIDTH, shipped
from rubricator.tasks.blocks.settings import Settings
from rubricator.tasks.blocks.training.examples import LabelledPage
from rubricator.tasks.blocks.training.train_yolo import train
from rubricator.tasks.blocks.training.yolo_pages import PageMaker
from rubricator.trained import save_model
from rubricator.vision.selection import select


@pytest.fixture(scope="module")
def pages(contract):
    def labelled(number, picture):
        blocks = [block for block in contract.blocks if block.page == number and not block.run_in]
        boxes = np.array([block.regions[0].box for block in blocks]) * DPI / 72
        return LabelledPage(str(number), "example", lambda: np.asarray(picture), boxes, [b.role for b in blocks])

    return [labelled(number, picture) for number, picture in enumerate(pictures(EXAMPLE.read_bytes()), 1)]


def found_share(detector, page):
    return (box_overlaps(page.boxes[:, None], select(detector.detect(page.picture())).boxes).max(axis=1) > 0.5).mean()


def test_the_shipped_detector_finds_the_blocks_of_a_contract(pages):
    assert found_share(shipped(), pages[1]) > 0.8


def test_varied_pages_keep_ink_in_their_boxes(pages):
    maker = PageMaker(pages, sorted({"figure", *(kind for page in pages for kind in page.kinds)}), 0)
    for _ in range(40):
        ink, boxes, kinds, _ = maker.make()
        boxes = np.unique(boxes[kinds >= 0], axis=0)
        assert (boxes > -1).all() and (boxes < np.array([WIDTH, HEIGHT] * 2) + 1).all()
        for left, top, right, bottom in np.rint(boxes).clip(0).astype(int):
            assert np.ptp(ink[0, top : bottom + 1, left : right + 1]) > 0.05


def test_training_goes_on_from_the_shipped_detector_and_its_kinds_become_labels(pages, tmp_path):
    renamed = [page._replace(kinds=["prose" if kind != "heading" else kind for kind in page.kinds]) for page in pages]
    detector = train(renamed[::2], Settings(effort=0.002))
    assert found_share(detector, pages[1]) > 0.7
    save_model(detector, "blocks", "yolo-small", tmp_path)
    scan = saved(list(pictures(EXAMPLE.read_bytes()))[1:2])
    assert any(block.labels == ("prose",) and block.text for block in rubricator.parse(scan, model=tmp_path).blocks)
    limited = rubricator.parse(scan, model=tmp_path, ocr_only="prose")
    assert {bool(block.text) for block in limited.blocks if block.labels} == {True}
    assert not any(block.text for block in limited.blocks if not block.labels)


def test_an_unjudged_area_is_not_learned_as_background():
    picture = np.full((64, 64), 240, np.uint8)
    picture[2:10, 2:30] = picture[20:30, 2:30] = 0
    page = LabelledPage("a", "a", lambda: picture, np.array([[2, 2, 30, 10]]), ["heading"], np.array([[0, 0, 64, 32]]))
    shown = page.to_learn_from()
    assert (shown[:10] == picture[:10]).all()
    assert (shown[10:] == 240).all()
