"""Labels, kinds and titles are taught with the `teach` extra alone."""

import runpy
import shutil
from functools import partial

import pytest
from absent import python_without
from documents import store
from house_styles import corrected, house_document
from pdfs import EXAMPLE

import rubricator
from rubricator.tasks.labels.task import LABELS_TASK
from rubricator.tasks.titles.task import TITLES_TASK

SCRIPT = EXAMPLE.with_name("teach_labels.py")
HEAVY = "cv2 onnx onnxruntime pycocotools rapidocr safetensors timm torch torchvision transformers yaml".split()
LIGHT = "lightgbm matplotlib openpyxl scipy sklearn textblob".split()
# One process serves several commands, since the imports take longer than the work.
COMMANDS = "import sys; from rubricator.cli import main; sys.exit(any(main(one.split()) for one in sys.argv[1:]))"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder, example = tmp_path_factory.mktemp("teaching"), runpy.run_path(str(SCRIPT))
    letters = [example["corrected_letter"](seed) for seed in range(4)]
    made = (house_document("warnings", seed) for seed in range(4))
    handbooks = [corrected(rubricator.parse(pdf), headings) for pdf, headings in made]
    for name, documents in (("letters", letters), ("handbooks", handbooks)):
        shutil.copytree(store(folder / name, documents), folder / "families" / name)
    (folder / "letter.pdf").write_bytes(example["make_letter"](5)[0])
    (folder / "handbook.pdf").write_bytes(house_document("warnings", 5)[0])
    (folder / "table.csv").write_text("text_blocks,is_bold,is_italic,label\nPayment,1,0,1\n(a) pay it,0,0,0\n")
    return folder


@pytest.fixture
def python(folder):
    return partial(python_without, HEAVY, cwd=folder)


def output(done):
    assert done.returncode == 0, done.stderr
    return done.stdout


def labelled(path):
    return {label for block in rubricator.load(path).blocks for label in block.labels}


def test_the_example(python, tmp_path):
    assert "\nrecipient " in output(python(SCRIPT, tmp_path / "example"))


@pytest.mark.parametrize("method", LABELS_TASK.methods)
def test_labels(python, folder, method):
    commands = [
        f"train letters --method {method} --effort 0.3 --out {method}",
        f"evaluate letters --method {method} --effort 0.3 --folds 2 --report {method}.html",
        f"parse letter.pdf --model {method} --to json --out by-{method}",
        f"explain letter.pdf --model {method}",
    ]
    assert "recipient (score" in output(python("-c", COMMANDS, *commands))
    assert labelled(folder / f"by-{method}" / "letter.json") == {"date", "recipient", "subject"}
    assert "<svg" in (folder / f"{method}.html").read_text("utf-8")


def test_kinds(python, folder):
    commands = [
        "train families --task kinds --labeller rules --out kinds",
        "evaluate families --task kinds --folds 4 --report kinds.html",
        "parse letter.pdf --model kinds --to json --out by-kinds",
        "explain handbook.pdf --model kinds",
    ]
    assert "nearest is handbooks" in output(python("-c", COMMANDS, *commands))
    assert rubricator.load(folder / "by-kinds" / "letter.json").kind == "letters"
    assert "handbooks" in (folder / "kinds.html").read_text("utf-8")


def test_titles(python, folder):
    methods = TITLES_TASK.methods
    commands = [
        *(f"train handbooks --task titles --method {method} --effort 0.3 --out t-{method}" for method in methods),
        *(f"parse handbook.pdf --model t-{method} --to json --out by-t-{method}" for method in methods),
        "evaluate handbooks --task titles --folds 2 --method boosted --method rules --report titles.html",
        "evaluate table.csv --model t-extra-trees --fill filled.xlsx",
        "evaluate filled.xlsx --model t-decision-tree",
    ]
    assert "| rules" in output(python("-c", COMMANDS, *commands))
    assert "<svg" in (folder / "titles.html").read_text("utf-8")
    for method in methods:
        found = {block.text for block in rubricator.load(folder / f"by-t-{method}" / "handbook.json").headings}
        assert found >= set(house_document("warnings", 5)[1]), method


@pytest.mark.parametrize(
    ("command", "extra"),
    [
        *((f"train letters --method {method} --out none", "teach") for method in ("boosted", "bayes")),
        ("train families --task kinds --out none", "teach"),
        ("train handbooks --task titles --out none", "teach"),
        ("outline handbook.pdf --method titles=rules", "teach"),
        ("evaluate letters --method rules --folds 2 --report none.html", "teach"),
        ("train letters --task blocks --out none", "train"),
    ],
)
def test_a_missing_library_names_the_lightest_extra(folder, command, extra):
    done = python_without(HEAVY + LIGHT, "-m", "rubricator", *command.split(), cwd=folder)
    assert (done.returncode, f"[{extra}] extra" in done.stderr) == (8, True), done.stderr
