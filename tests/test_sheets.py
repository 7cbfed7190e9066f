"""Tables as CSV and as DataFrames."""

import csv
import io
import json
import re
import zipfile

import fsspec
import pytest
from absent import python_without
from documents import RICH, document_of, placed, store, struck, table
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from rubricator import to_bytes, to_csv, to_dataframe, to_json

RATES = [["Item", "Day"], ["Pallet, “large”", "-7"]]


def cells_of(content, delimiter=","):
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline=""), delimiter=delimiter))


def with_tables(count):
    return document_of(*(table(f"t{number}", RATES) for number in range(count)))


def names(folder):
    return sorted(path.name for path in folder.iterdir() if path.is_file())


def spanning():
    block = table("t", [["Item", "Rate", ""], ["", "Day", "Night"], ["Pallet", "7", ""], ["Crate", "3", "4"]])
    spans = {(0, 0): {"row_span": 2}, (0, 1): {"column_span": 2}, (2, 1): {"column_span": 2}}
    cells = (replace(cell, header=cell.row < 2, **spans.get((cell.row, cell.column), {})) for cell in block.cells)
    return replace(block, cells=tuple(cells))


def test_a_file_is_as_excel_wants_it():
    assert to_csv(table("t", RATES)) == '\ufeffItem,Day\r\n"Pallet, “large”",-7\r\n'.encode()


@pytest.mark.parametrize("text", ["=1+1", "+SUM(A1)", "-2+3", "@A1", "-1-1", "- see note", "＝1", "-A1", "sep=x"])
def test_a_formula_becomes_text(text):
    assert cells_of(to_csv(table("t", [[text]]))) == [[f"'{text}"]]


@pytest.mark.parametrize("text", ["-7", "-1,250.50", "-1.250,50", "-3%", "+0.5", "-$40", "-1e-3", "(12)", "-", "a-b"])
def test_a_number_stays_one(text):
    assert cells_of(to_csv(table("t", [[text, re.sub("^-(?=.)", "−", text)]]))) == [[text, text]]


@settings(max_examples=300)
@given(st.lists(st.text('=+-@;," \t\r\nA(', min_size=1, max_size=6), min_size=1, max_size=3), st.sampled_from(",;"))
def test_no_text_runs_whichever_sign_parts_the_cells(texts, delimiter):
    cells = [cell for row in cells_of(to_csv(table("t", [["a", *texts]])), delimiter) for cell in row]
    assert not [cell for cell in cells if cell.startswith(tuple("=+-@\t")) and cell != "-"]


def test_a_signed_number_opens_no_call_where_commas_part_nothing():
    rows = [["-1", "5+SUM(A1)"], ["+1", "5+app|'topic'!A0"], ["-1", "Loss (net)"]]
    assert [row[0] for row in cells_of(to_csv(table("t", rows)))] == ["'-1", "'+1", "-1"]


def test_a_header_covers_its_columns_and_a_number_stands_once():
    rows = [["Item", "Rate", "Rate"], ["", "Day", "Night"], ["Pallet", "7", ""], ["Crate", "3", "4"]]
    assert cells_of(to_csv(spanning())) == rows
    frame = to_dataframe(spanning())
    assert (list(frame.columns), frame.to_numpy().tolist()) == (["Item", "Rate Day", "Rate Night"], rows[2:])


def test_struck_cells_tables_without_cells_and_other_blocks():
    block = table("t", [["Fee"], ["900"]])
    assert cells_of(to_csv(replace(block, spans=struck(block.text, "900")))) == [["Fee"], ["<del>900</del>"]]
    assert to_dataframe(placed("t", "table", "a\tb\nc\td")).to_dict("list") == {0: ["a", "c"], 1: ["b", "d"]}
    with pytest.raises(ValueError, match="no table"):
        to_csv(placed("p", "paragraph", "Text"))


def test_without_pandas():
    program = "import rubricator as r; t = r.Block('t', 'table', 'a'); r.to_csv(t); r.to_dataframe(t)"
    assert "needs pandas; install Rubricator's [pandas] extra" in python_without(["pandas"], "-c", program).stderr


def test_the_archive_has_a_file_for_each_table():
    with zipfile.ZipFile(io.BytesIO(to_bytes(RICH, "csv"))) as archive:
        assert archive.namelist() == ["fees-table-1.csv"]
        assert cells_of(archive.read("fees-table-1.csv")) == RICH.block("t").rows()


def test_the_command_writes_a_file_for_each_table(run, tmp_path):
    store(tmp_path / "in", [RICH])
    assert run("parse", tmp_path / "in" / "0.json", "--to", "csv", "--out", tmp_path / "out") == (0, "", "")
    assert names(tmp_path / "out") == ["0-table-1.csv", "0.tables.json"]
    assert json.loads((tmp_path / "out" / "0.tables.json").read_bytes()) == [
        {"file": "0-table-1.csv", "block": "t", "pages": [1, 2], "captions": ["Table 1: Rates"]}
    ]
    with pytest.raises(SystemExit):
        run("parse", tmp_path / "in" / "0.json", "--to", "csv")


@pytest.mark.parametrize("given", ["in", "in/0.json"])
def test_a_second_run_mends_what_is_missing_and_spares_what_is_corrected(run, tmp_path, given):
    store(tmp_path / "in", [with_tables(4)])
    out = tmp_path / "out"
    command = "parse", tmp_path / given, "--to", "csv", "--out", out, "--jobs", 1
    run(*command)
    (out / "0-table-1.csv").unlink()
    (out / "0-table-4.csv").write_text("mine")
    code, _, messages = run(*command)
    assert code == 0 and "kept" in messages and len(names(out)) == 5

    store(tmp_path / "in", [document_of(*(table(f"t{number}", [["New"]]) for number in range(4)))])
    code, _, messages = run(*command)
    assert code == 3 and "0-table-4.csv, which has changed" in messages
    assert cells_of((out / "0-table-1.csv").read_bytes()) == RATES

    store(tmp_path / "in", [with_tables(2)])
    assert run(*command)[0] == 0
    assert names(out) == ["0-table-1.csv", "0-table-2.csv", "0-table-4.csv", "0.tables.json"]
    assert (out / "0-table-4.csv").read_text() == "mine"


def test_only_force_replaces_a_file_of_ones_own(run, fails, tmp_path):
    store(tmp_path, [RICH])
    (tmp_path / "0-table-1.csv").write_text("mine")
    command = "parse", tmp_path / "0.json", "--to", "csv", "--out", tmp_path
    fails(3, "no record of writing", *command)
    assert run(*command, "--force")[0] == 0
    assert (tmp_path / "0-table-1.csv").read_bytes() == to_csv(RICH.block("t"))


def test_tables_go_to_a_store(run, tmp_path):
    for count in (2, 1):
        (tmp_path / "a.json").write_text(to_json(with_tables(count)), encoding="utf-8")
        assert run("parse", tmp_path, "--to", "csv", "--out", "memory://sheets", "--jobs", 1)[0] == 0
        assert len(fsspec.filesystem("memory").glob("/sheets/*.csv")) == count
