"""Training and evaluating replace nothing that the user wrote."""

import runpy

import pytest
from documents import store
from labelled_pages import coco, draw, write
from pdfs import EXAMPLE

from rubricator.tasks.blocks.training.annotations import read_pages
from rubricator.tasks.titles.training.spreadsheets import read_grids, write_grid

letter = runpy.run_path(str(EXAMPLE.with_name("teach_labels.py")))["corrected_letter"]


@pytest.fixture(scope="module")
def families(tmp_path_factory):
    folder = tmp_path_factory.mktemp("families")
    store(folder / "letters", map(letter, range(3)))
    return folder


@pytest.fixture
def evaluate(tmp_path):
    table = tmp_path / "table.csv"
    table.write_text("text_blocks,is_bold,is_italic,label\nPayment,1,0,1\n(a) it is paid within ten days,0,0,0\n")
    return ["evaluate", table, "--task=titles", "--method=rules"]


@pytest.mark.parametrize("options", ["--method=rules", "--task=kinds --labeller=rules"])
def test_training_again_keeps_an_edited_theory(run, fails, families, tmp_path, options):
    train = ["train", families, *options.split(), "--out", tmp_path]
    assert run(*train)[0] == run(*train)[0] == 0
    [theory] = tmp_path.rglob("theory.txt")
    theory.write_text(edited := theory.read_text() + "date(X) :- word(X) = april.\n")
    fails(3, "theory.txt: was edited", *train)
    assert theory.read_text() == edited
    theory.unlink()
    assert run(*train)[0] == 0 and theory.exists()


@pytest.mark.parametrize("name", ["filled.csv", "filled.xlsx"])
def test_filling_again_keeps_corrected_labels(run, fails, evaluate, tmp_path, name):
    filled = tmp_path / name
    assert run(*evaluate, "--fill", filled)[0] == run(*evaluate, "--fill", filled)[0] == 0
    grid = next(read_grids(filled))
    grid.rows[1][-1] = 0
    write_grid(filled, grid)
    corrected = filled.read_bytes()
    fails(3, "holds other values", *evaluate, "--fill", filled)
    assert filled.read_bytes() == corrected
    assert run(*evaluate, "--fill", filled, "--force")[0] == 0
    assert int(next(read_grids(filled)).rows[1][-1]) == 1


def test_a_report_replaces_only_a_report(run, fails, evaluate, tmp_path):
    report = tmp_path / "report.html"
    assert run(*evaluate, "--report", report)[0] == run(*evaluate, "--report", report)[0] == 0
    report.write_text("<!doctype html>Mine")
    fails(3, "is no report", *evaluate, "--report", report)
    assert report.read_text() == "<!doctype html>Mine"
    assert run(*evaluate, "--report", report, "--force")[0] == 0
    assert "<svg" in report.read_text()


def test_yolo_files_beside_coco_are_not_passed_over_in_silence(tmp_path):
    for name in ("a.png", "b.png"):
        draw(tmp_path / name)
    write(tmp_path / "coco.json", coco("a.png", boxes=[("text", (9, 9, 50, 50))]))
    (tmp_path / "b.txt").write_text("0 0.5 0.5 0.2 0.2")
    notes = []
    assert len(read_pages(tmp_path, notes.append)) == 1
    assert len(notes) == 1 and "b.txt: not read" in notes[0]
