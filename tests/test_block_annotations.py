import hashlib
import json
from pathlib import Path

import numpy as np
import pytest
from labelled_pages import BOXES, coco, draw, has_the_boxes, read, write, write_corrected
from PIL import Image

from rubricator.errors import FileAccessError, InvalidFileError
from rubricator.tasks.blocks.training.annotations.picture_files import document_of

LINES = "0 0.35 0.125 0.5 0.05\n1 0.5 0.35 0.8 0.3\n"


@pytest.mark.parametrize(
    ("annotations", "written", "picture"),
    [
        ("_annotations.coco.json", "a.png", "a.png"),
        ("annotations/instances_default.json", "a.png", "images/a.png"),
        ("result.json", "../../label-studio/media/upload/1/a.png", "images/a.png"),
        ("result.json", "images/lease%201.png", "images/lease 1.png"),
        ("result.json", "C:\\Scans\\A.PNG", "a.png"),
        ("result.json", "re\u0301sume\u0301.png", "résumé.png"),
    ],
)
def test_coco_pictures_are_found_wherever_a_tool_says_they_were(tmp_path, annotations, written, picture):
    draw(tmp_path / picture)
    write(tmp_path / annotations, b"\xef\xbb\xbf" + json.dumps(coco(written)).encode())
    write(tmp_path / "._result.json", b"\0\5")
    write(tmp_path / "notes.json", [1])
    for source in (tmp_path, tmp_path / annotations):
        [page], notes = read(source)
        assert has_the_boxes(page) and page.picture().shape == (400, 200) and not notes


def test_pictures_of_one_name_go_with_their_own_file_or_are_skipped(tmp_path):
    for part in ("train", "val"):
        draw(tmp_path / "images" / part / "1.png")
    for part in ("train", "val", "all"):
        write(tmp_path / "annotations" / f"instances_{part}.json", coco("1.png"))
    [page], _ = read(tmp_path / "annotations/instances_val.json")
    assert Path(page.name).parent.name == "val"
    pages, [note] = read(tmp_path)
    assert len(pages) == 2 and "it could be" in note


def test_coco_as_loosely_as_tools_write_it(tmp_path):
    draw(tmp_path / "a.png")
    content = coco("a.png", boxes=[("Section-header", BOXES["heading"]), ("Text", BOXES["paragraph"])])
    content["images"][0] = {"id": "0", "file_name": "a.png", "width": None}
    content["annotations"][0] |= {"bbox": ["20", "40.0", 100, 20], "iscrowd": "0", "segmentation": {"counts": "x"}}
    content["annotations"][1] |= {"bbox": [], "segmentation": [[20, 80, 180, 80, 180, 200, 20, 200]]}
    content["annotations"].append({"image_id": 0, "category_id": 1, "bbox": [0, 300, 50, 50], "iscrowd": 1})
    write(tmp_path / "coco.json", content)
    [page], notes = read(tmp_path)
    assert has_the_boxes(page) and page.unjudged.tolist() == [[0, 300, 50, 350]] and not notes


def test_boxes_follow_a_resized_picture_but_not_a_turned_one(tmp_path):
    draw(tmp_path / "small.png", size=(100, 200))
    draw(tmp_path / "turned.png", size=(400, 200))
    write(tmp_path / "coco.json", coco("small.png", "turned.png"))
    [page], [note] = read(tmp_path)
    assert np.allclose(2 * page.boxes, list(BOXES.values()))
    assert "annotated at 200x400 and its picture is 400x200" in note


def test_a_photograph_is_read_as_its_exif_data_turns_it(tmp_path):
    draw(tmp_path / "a.jpg")
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.open(tmp_path / "a.jpg").rotate(90, expand=True).save(tmp_path / "a.jpg", exif=exif)
    write(tmp_path / "coco.json", coco("a.jpg"))
    [page], _ = read(tmp_path)
    assert page.picture()[85:195, 25:175].max() < 50


def test_contradictory_boxes_are_reported_and_skipped(tmp_path):
    draw(tmp_path / "a.png")
    bad = [("table", (90, 10, 20, 30)), ("table", (5, 5, 50, 5)), ("table", (190, 0, 300, 20))]
    twice = [("heading", BOXES["heading"]), ("table", (0, 300, 90, 350)), ("stamp", (0, 300, 90, 350))]
    content = coco("a.png", boxes=[*BOXES.items(), *bad, *twice])
    content["annotations"] += [{"image_id": 7, "category_id": 0}, {"image_id": 0, "category_id": 9}]
    write(tmp_path / "coco.json", content)
    [page], notes = read(tmp_path)
    assert has_the_boxes(page) and len(page.unjudged) == 2
    causes = ["no image has", "no category has", "not above 0", "not above 0", "off the page", "is stamp", "is table"]
    assert all(cause in note for cause, note in zip(causes, notes, strict=True))


def test_blank_missing_damaged_and_unannotated_pages_are_reported_and_skipped(tmp_path):
    draw(tmp_path / "good.png")
    draw(tmp_path / "bare.png")
    draw(tmp_path / "blank.png", boxes=())
    write(tmp_path / "cut.png", (tmp_path / "good.png").read_bytes()[:90])
    content = coco("good.png", "missing.png", "blank.png", "cut.png")
    content["images"].append({"id": 9, "file_name": "bare.png"})
    write(tmp_path / "coco.json", content)
    [page], notes = read(tmp_path)
    assert page.name.endswith("good.png")
    assert all(c in note for c, note in zip(["no such picture", "is blank", "damaged", "no boxes"], notes, strict=True))


@pytest.mark.parametrize(
    ("picture", "boxes", "names", "listing", "given"),
    [
        ("a.png", "a.txt", "classes.txt", "heading\r\nparagraph\r\n\r\n", ""),
        ("obj_train_data/a.png", "obj_train_data/a.txt", "obj.names", "\ufeffHeading\nText", ""),
        ("train/images/a.b.png", "train/labels/a.b.txt", "data.yaml", "nc: 2\nnames: [heading, text]", "train"),
        ("images/val/a.png", "labels/val/a.txt", "set.yml", "names:\n  1: text\n  0: heading", "images/val"),
    ],
)
def test_yolo_layouts(tmp_path, picture, boxes, names, listing, given):
    draw(tmp_path / picture)
    write(tmp_path / boxes, LINES.encode())
    write(tmp_path / names, listing.encode())
    [page], notes = read(tmp_path / given)
    assert has_the_boxes(page) and not notes


@pytest.mark.parametrize(
    "content",
    [
        LINES.replace("\n", "\r\n\r\n").replace(" ", "\t").encode("utf-16"),
        LINES.replace(".", ",").encode(),
        LINES.replace(" ", ", ").encode(),
        LINES.replace(" ", ",").encode(),
        b"0.0 0.35 0.125 0.5 0.05 0.93\n1 0.1 0.2 0.9 0.2 0.9 0.5 0.1 0.5",
    ],
)
def test_yolo_lines_as_tools_write_them(tmp_path, content):
    draw(tmp_path / "a.png")
    write(tmp_path / "a.txt", content)
    write(tmp_path / "classes.txt", b"heading\nparagraph")
    [page], notes = read(tmp_path)
    assert has_the_boxes(page) and not notes


def test_bad_yolo_lines_and_files_are_named(tmp_path):
    for name, content in (("a", LINES + "0 0.5 0.5\n5 .5 .5 .1 .1\n0 70 50 100 20\n0 nan 0 1 1"), ("b", "")):
        draw(tmp_path / f"{name}.png")
        write(tmp_path / f"{name}.txt", content.encode())
    with pytest.raises(InvalidFileError, match=r"classes\.txt"):
        read(tmp_path)
    write(tmp_path / "classes.txt", b"heading\nparagraph")
    [page], notes = read(tmp_path)
    causes = ["line 3", "class 5 has no name", "line 5 of a.txt", "line 6 of a.txt", "b.png: skipped"]
    assert has_the_boxes(page) and all(cause in note for cause, note in zip(causes, notes, strict=True))


def test_a_corrected_pdf_is_drawn_and_its_ink_lies_in_the_boxes(tmp_path):
    write_corrected(tmp_path, 1)
    (tmp_path / "1.pdf").rename(tmp_path / "renamed.pdf")
    pages, notes = read(tmp_path)
    assert len(pages) == 2 and pages[0].document == pages[1].document and not notes
    for page in pages:
        ink = page.picture() < 100
        total = ink.sum()
        for left, top, right, bottom in page.boxes.round().astype(int):
            ink[top : bottom + 1, left : right + 1] = False
        assert ink.sum() < 0.1 * total


def test_a_run_in_heading_and_its_text_are_one_box(tmp_path):
    def block(name, role, *boxes, **more):
        return {"id": name, "role": role, "text": "x", "regions": [{"page": 1, "box": box} for box in boxes]} | more

    draw(tmp_path / "a.png")
    source = {"name": "a.png", "sha256": hashlib.sha256((tmp_path / "a.png").read_bytes()).hexdigest()}
    blocks = [
        block("b1", "heading", [10, 20, 60, 30]),
        block("b2", "heading", [10, 40, 40, 46], run_in=True, parent="b1"),
        block("b3", "paragraph", [15, 41, 90, 100], parent="b2"),
    ]
    pages = [{"number": 1, "width": 100, "height": 200}]
    write(tmp_path / "a.json", {"schema_version": 1, "source": source, "pages": pages, "blocks": blocks})
    [page], _ = read(tmp_path)
    assert has_the_boxes(page)


def test_a_missing_or_changed_source_is_reported(tmp_path):
    write_corrected(tmp_path, 1, pages=1)
    for name in ("changed", "missing"):
        content = json.loads((tmp_path / "1.json").read_bytes())
        write(tmp_path / f"{name}.json", content | {"source": {"name": f"{name}.pdf", "sha256": "0"}})
    write(tmp_path / "changed.pdf", b"%PDF")
    pages, notes = read(tmp_path)
    assert len(pages) == 1 and "is not the file" in notes[0] and "put missing.pdf beside it" in notes[1]


def test_a_folder_without_usable_annotations_is_refused(tmp_path):
    with pytest.raises(FileAccessError):
        read(tmp_path / "absent")
    with pytest.raises(InvalidFileError, match="found no"):
        read(tmp_path)
    for content, cause in ((coco("a.png"), "no page has usable boxes"), (b'{"images": [', "coco.json: ")):
        write(tmp_path / "coco.json", content)
        with pytest.raises(InvalidFileError, match=cause):
            read(tmp_path)


def test_a_fault_in_the_names_is_given_with_its_line(tmp_path):
    draw(tmp_path / "a.png")
    write(tmp_path / "a.txt", b"0 0.35 0.125 0.5 0.05")
    write(tmp_path / "data.yaml", b"names:\n\t0: heading")
    with pytest.raises(InvalidFileError, match="line 2: found character"):
        read(tmp_path)


def test_pages_are_grouped_by_their_names():
    def count(*names):
        return len({document_of(Path(name)) for name in names})

    assert count("lease-01.png", "lease_page_2.jpg", "lease-3_png.rf.0a1b.jpg", "0123abcd-lease-4.png") == 1
    assert count("lease-1.png", "loan-1.png", "page_1.png", "page_2.png", "001.png", "002.png") == 6
