"""The FinTOC-2019 table, and that paper's features and models."""

import csv
import io
import random

import numpy as np
import pytest
from openpyxl import Workbook, load_workbook
from pdfs import EXAMPLE, PROSE

import rubricator
from rubricator.tasks.titles.methods import fintoc_trees as fintoc
from rubricator.tasks.titles.settings import Settings
from rubricator.tasks.titles.text_rows import Row
from rubricator.tasks.titles.training import train_fintoc as trainer
from rubricator.tasks.titles.training.examples import LabelledRows
from rubricator.tasks.titles.training.fintoc_table import Table

HEADER = "text_blocks begins_with_numbering is_bold is_italic is_all_caps begins_with_cap xmlfile page_nb label".split()
TITLES = ["Risk Factors", "FEES AND CHARGES", "2. Dépôt; résumé", 'The "Fund"', "Annex A"]
OTHERS = [*PROSE, "=1+1", "- a dash, then text", "@home", "-12.5"]


def make_rows(count=60):
    dice, rows = random.Random(0), []
    for number in range(count):
        is_title = number % 3 == 0
        row = Row.of(dice.choice(TITLES if is_title else OTHERS), bold=dice.random() < (0.8 if is_title else 0.1))
        rows.append([row.text, *map(int, row[1:6]), f"fund{number // 10}.xml", number, int(is_title)])
    return rows


ROWS = make_rows()


def as_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def as_xlsx(*sheets):
    workbook, content = Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = workbook.create_sheet()
        for row in rows:
            sheet.append(row)
    workbook.save(content)
    return content.getvalue()


def worded(no, yes):
    return [
        [text, *((no, yes)[flag] for flag in flags), file, page, (no, yes)[label]]
        for text, *flags, file, page, label in ROWS
    ]


@pytest.fixture
def write(tmp_path):
    def write(content, name="table.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return write


@pytest.fixture
def table(write):
    return write(as_csv([HEADER, *ROWS]), "clean.csv")


@pytest.mark.parametrize(
    "content",
    [
        as_csv([["sep=;"], HEADER, *worded("FALSCH", "WAHR")], delimiter=";").encode("cp1252"),
        as_csv([HEADER, *worded("0.0", "1.0")], delimiter="\t").encode("utf-16"),
        "\n".join("\t".join(map(str, row)) for row in [HEADER, *ROWS]),
        as_csv([["Fund titles"], [], [name.replace("_", " ").title() for name in HEADER], *ROWS, [""] * 9]),
        as_csv([row[::-1] for row in [HEADER, *ROWS[:5], HEADER, *ROWS[5:]]]).encode("utf-8-sig"),
        as_csv([[row[0], *row[2:4], *row[6:]] for row in [HEADER, *ROWS]]),
        as_xlsx([["Notes"]], [[], HEADER, *worded(False, True)]),
    ],
    ids=["german", "utf-16", "unquoted", "titled", "reordered", "fewer columns", "workbook"],
)
def test_a_table_as_people_save_it(write, table, content):
    saved, clean = Table(write(content)).labelled(), Table(table).labelled()
    assert (saved.rows, saved.origins) == (clean.rows, clean.origins)
    assert saved.truth.tolist() == [bool(row[-1]) for row in ROWS]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("", "no header"),
        ("text_blocks,is_italic,label\nA,0,1", "has no column is_bold"),
        ("text,is_bold,is_italic,label\n", "no rows"),
        ("text,is_bold,is_italic,label,Label\nA,0,0,1,1", "two columns for label"),
        ("text,is_bold,is_italic,label\nA,0,0,1\nB,0,0,maybe", "row 3 has 'maybe' for label"),
        ("text,is_bold,is_italic,label\nA,0,0,1\nB,0,0,", "row 3 has no label"),
        ("text,is_bold,is_italic,label\nA,1,0,0,1", "row 2 has more cells"),
        ('text,is_bold,is_italic,label\n"A,0,0,1\nB,0,0,1', "row 2 is not valid CSV"),
        ("text,is_bold,is_italic,label\nA,0,0,1\nB,0,0,0", "too few to train on"),
        (as_xlsx([HEADER, *ROWS], [HEADER, *ROWS]), "several sheets"),
        (as_xlsx([HEADER, *ROWS])[:900], "not a usable .xlsx"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "save it as .xlsx"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_a_bad_table_is_explained(write, fails, tmp_path, content, words):
    fails(4, words, "train", write(content), "--task", "titles", "--out", tmp_path / "model")


def test_the_papers_features():
    texts = [
        "Annex 2: Fees",
        "1. the fund was launched on 3 May 2019. It grew.",
        "Shares will be issued",
        "It is so",
        "",
    ]
    assert fintoc.describe([Row.of(text, italic=True) for text in texts[:2]], fintoc.FEATURES[:10]).tolist() == [
        [1, 0, 1, 0, 1, 13, fintoc.UPPER, fintoc.LOWER, 4, 1],
        [1, 0, 1, 0, 0, 48, fintoc.NUMERIC, fintoc.OTHER, 14, 3],
    ]
    tag, date, cue, tense, length = fintoc.describe(
        list(map(Row.of, texts)), ["Fe11", "Fe12", "Fe13", "Fe14", "Fe6a"]
    ).T
    assert [fintoc.TAGS[int(number)] for number in tag[1:4]] == ["CD", "NNS", "PRP"]
    assert (date.tolist(), cue.tolist(), length.tolist()) == ([0, 1, 0, 0, 0], [1, 0, 0, 0, 0], [3, 7, 4, 2, 0])
    assert tense.tolist() == [fintoc.NO_TENSE, fintoc.PAST, fintoc.FUTURE, fintoc.PRESENT, fintoc.NO_TENSE]


@pytest.mark.parametrize("method", ["decision-tree", "extra-trees", "gradient-boosting", "deep-boosting"])
def test_a_stored_model_gives_what_scikit_learn_gives(table, tmp_path, method):
    labelled, settings = (
        Table(table).labelled(),
        Settings(0.01 if "deep" in method else 1, method=method, features="E5"),
    )
    trainer.train(labelled, settings).save(tmp_path)
    columns = fintoc.describe(labelled.rows)[:, :5]
    expected = trainer.estimator(settings).fit(columns, labelled.truth).predict_proba(columns)[:, 1]
    assert fintoc.load(tmp_path).classify_rows(labelled.rows) == pytest.approx(expected, abs=1e-5)


def test_e3_and_e4_follow_the_importances():
    dice = random.Random(0)
    rows = [Row.of("Fees", dice.random() < 0.5, dice.random() < 0.03) for _ in range(2000)]
    labelled = LabelledRows(rows, np.array([row.is_bold or row.is_italic for row in rows]), [])
    chosen = {
        name: trainer.train(labelled, Settings(method="decision-tree", features=name)).features for name in ("E3", "E4")
    }
    assert chosen == {"E3": ["Fe2", "Fe3"], "E4": ["Fe2"]}


@pytest.mark.parametrize("name", ["filled.csv", "filled.xlsx"])
@pytest.mark.parametrize("width", [8, 9])
def test_filling_in_labels(run, write, table, tmp_path, name, width):
    assert run("train", table, "--task", "titles", "--out", tmp_path / "model")[0] == 0
    empty = write(as_csv([HEADER[:width], *(row[:8] for row in ROWS)]))
    assert run("evaluate", empty, "--model", tmp_path / "model", "--fill", tmp_path / name)[:2] == (0, "")
    filled = Table(tmp_path / name).labelled()
    assert (filled.rows, filled.truth.tolist()) == (Table(table).rows, [bool(row[-1]) for row in ROWS])
    if name.endswith(".xlsx"):
        assert {cell.data_type for cell in load_workbook(tmp_path / name).active["A"]} == {"s"}
    else:
        texts = {row[0] for row in csv.reader((tmp_path / name).read_text(encoding="utf-8-sig").splitlines())}
        assert {"'=1+1", "'- a dash, then text", "'@home", "-12.5"} <= texts


def test_the_input_is_never_overwritten(fails, table, tmp_path):
    before = table.read_bytes()
    (tmp_path / "link.csv").symlink_to(table)
    for option in ("--fill", "--report"):
        fails(
            3,
            "never overwritten",
            "evaluate",
            tmp_path / "link.csv",
            "--task",
            "titles",
            "--method",
            "rules",
            option,
            table,
        )
    assert table.read_bytes() == before


def test_the_grid_on_a_table(run, fails, table):
    grid = ["--method", "boosted", "--method", "extra-trees", "--features", "E1", "--features", "E5"]
    code, out, _ = run("evaluate", table, "--task", "titles", "--folds", 3, *grid)
    rows = [[cell.strip() for cell in line.split("|")] for line in out.splitlines()[2:]]
    assert (code, [row[1] for row in rows]) == (0, ["boosted", "extra-trees E1", "extra-trees E5"])
    assert all(row[2] == "20" and float(row[5]) > 0.8 for row in rows)
    fails(4, "6 distinct ones", "evaluate", table, "--task", "titles", "--folds", 7)
    fails(4, "which a table lacks", "evaluate", table, "--task", "titles")


def test_a_model_from_a_table_overturns_no_clear_decision(run, table, tmp_path, contract):
    run("train", table, "--task", "titles", "--out", tmp_path / "model")
    assert rubricator.parse(EXAMPLE, model=tmp_path / "model") == contract
