"""Without --force, no run replaces a file that we did not write or that has changed since."""

import io
import json
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import pytest
from pdfs import Sheet
from stores import Bucket, website

from rubricator.batch import records
from rubricator.batch.places import place
from rubricator.workers.pool import Pool

MINE = b"My correction."


@pytest.fixture(autouse=True)
def in_a_folder_and_bucket_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Bucket, "objects", {})


@pytest.fixture
def parse(run, monkeypatch):
    """It converts in this process: these tests make hundreds of runs, and a worker takes a second to start."""
    monkeypatch.setattr(Pool, "warm_up", lambda *_: None)
    monkeypatch.setattr(Pool, "call", lambda _, function, *arguments, **__: function(*arguments))
    return partial(run, "parse", "--jobs", "1")


@pytest.fixture(params=["out", "bucket://b/out"])
def out(request):
    return place(request.param)


@pytest.fixture(params=["in", "in/a.txt"], ids=["folder", "file"])
def given(request):
    write("in/a.txt", b"Words.")
    return request.param


def write(name, content):
    place(name).write(content)


def record_of(output):
    return output.parent / records.FOLDER / records.digest(output.name)


def pdf_saying(words):
    sheet = Sheet()
    sheet.text(72, 100, words, "Times-Roman", 11)
    return sheet.pdf()


@pytest.mark.parametrize("change", ["option", "release", "input"])
def test_a_correction_outlives_any_change(parse, given, out, change, monkeypatch):
    assert parse(given, "--out", out) == (0, "", "")
    (out / "a.md").write(MINE)
    code, _, error = parse(given, "--out", out)
    assert (code, "already done" in error) == (0, True)
    if change == "release":
        monkeypatch.setattr(records, "release", lambda: "the next")
    if change == "input":
        write("in/a.txt", b"More. Words.")
    command = partial(parse, given, "--out", out, *["--page-marks"] * (change == "option"))
    for _ in range(2):
        code, _, error = command()
        assert (code, (out / "a.md").read()) == (3, MINE)
        assert f"kept {out / 'a.md'}, which has changed since it was written" in error
    assert command("--force") == (0, "", "")
    assert b"Words." in (out / "a.md").read()
    (out / "a.md").write(MINE)
    assert (command()[0], (out / "a.md").read()) == (0, MINE)


def test_untouched_outputs_follow_the_options_while_a_corrected_one_is_kept(parse, out):
    for name in "abc":
        write(f"in/{name}.txt", b"Words.")
    parse("in", "--out", out)
    before = (out / "a.md").read()
    (out / "b.md").write(MINE)
    assert parse("in", "--out", out, "--page-marks")[2].endswith(f"2 converted, 1 failed: {Path('in/b.txt')}\n")
    assert before != (out / "a.md").read() == (out / "c.md").read()


@pytest.mark.parametrize("content", [b'{"mine": 1}', b""])
def test_the_users_own_file_is_kept(parse, given, out, content):
    (out / "a.json").write(content)
    code, _, error = parse(given, "--to", "json", "--out", out)
    assert (code, (out / "a.json").read(), records.read_record(out / "a.json")) == (3, content, None)
    assert "no record of writing" in error


@pytest.mark.skipif(os.name == "nt", reason="needs named pipes and links")
@pytest.mark.parametrize("make", [lambda path: os.mkfifo(path), lambda path: path.symlink_to("unmounted")])
def test_a_pipe_or_a_broken_link_is_kept(fails, make):
    write("a.txt", b"Words.")
    make(Path("a.md"))
    fails(3, "a.md: cannot read: not a regular file", "parse", "a.txt", "--out", ".")


@pytest.mark.parametrize("corrected", [False, True])
def test_a_newcomer_does_not_take_an_outputs_name(parse, given, out, corrected):
    parse(given, "--out", out)
    if corrected:
        (out / "a.md").write(MINE)
    before = (out / "a.md").read()
    write("in/a.pdf", pdf_saying("Newcomer."))
    assert parse("in/a.pdf", "--out", out)[0] == 3
    assert parse("in", "--out", out) == (0, "", "rubricator: 1 converted, 1 already done\n")
    assert parse("in/a.pdf", "in/a.txt", "--out", out) == (0, "", "rubricator: 2 already done\n")
    assert (out / "a.md").read() == before
    assert b"Newcomer." in (out / "a.pdf.md").read()


@pytest.mark.parametrize("store", ["", "bucket://b/"])
@pytest.mark.parametrize("file", ["", "/a.txt"])
def test_another_inputs_output_is_kept_while_that_input_exists(parse, out, store, file):
    write(f"{store}x/a.txt", b"First.")
    write(f"{store}copy/a.txt", b"First.")
    write(f"{store}y/a.txt", b"Second.")
    for folder in ("x", "copy"):
        assert parse(f"{store}{folder}{file}", "--out", out)[0] == 0
    code, _, error = parse(f"{store}y{file}", "--out", out)
    assert (code, b"First." in (out / "a.md").read()) == (3, True)
    assert "x/a.txt; move it away" in error
    Bucket.objects.pop("b/x/a.txt") if store else Path("x/a.txt").unlink()
    assert parse(f"{store}y{file}", "--out", out) == (0, "", "")
    assert b"Second." in (out / "a.md").read()


@pytest.mark.parametrize("folder", [False, True])
def test_corrected_json_replaces_the_output_of_its_file_and_not_the_reverse(parse, given, out, folder):
    parse(given, "--out", out)
    parse(given, "--out", out, "--to", "json")
    stored = out / "a.json"
    for old, new in ((b"Words", b"Fixed"), (b"Fixed", b"Again")):
        stored.write(stored.read().replace(old, new))
        assert parse(out if folder else stored, "--out", out) == (0, "", "")
        code, _, error = parse(given, "--out", out)
        assert (code, new in (out / "a.md").read()) == (0, True)
        assert f"already done; kept {out / 'a.md'}, which was made from its stored JSON" in error
    code, _, error = parse(given, "--out", out, "--page-marks")
    assert (code, b"Again" in (out / "a.md").read(), "made from its stored JSON" in error) == (3, True, True)
    assert parse(given, "--out", out, "--force") == (0, "", "")
    assert b"Words" in (out / "a.md").read()


def test_stored_json_replaces_neither_another_files_output_nor_a_correction(parse):
    for folder in "xy":
        write(f"{folder}/a.txt", f"Words of {folder}.".encode())
        parse(f"{folder}/a.txt", "--to", "json", "--out", folder)
    parse("x/a.txt", "--out", "out")
    assert parse("y/a.json", "--out", "out")[0] == 3
    write("out/a.md", MINE)
    assert (parse("x/a.json", "--out", "out")[0], Path("out/a.md").read_bytes()) == (3, MINE)


def test_a_query_can_choose_the_document(parse):
    pages = {"/a.txt?id=1": b"First.", "/a.txt?id=1&signed=anew": b"First.", "/a.txt?id=2": b"Second."}
    with website(pages) as site:
        assert [parse(site + page, "--out", "out")[0] for page in pages] == [0, 0, 3]
        assert "First." in Path("out/a.md").read_text()
        assert parse(f"{site}/a.txt?id=1", f"{site}/a.txt?id=2", "--out", "both")[0] == 3


def test_standard_input_replaces_only_its_own_untouched_output(parse, monkeypatch):
    def piped(words):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(pdf_saying(words))))
        return parse("-", "--out", ".")[0]

    assert (piped("First."), piped("Second."), "Second." in Path("stdin.md").read_text()) == (0, 0, True)
    write("stdin.md", MINE)
    assert (piped("Third."), Path("stdin.md").read_bytes()) == (3, MINE)


def test_pages_are_tried_again_until_the_output_is_corrected(parse, out):
    sheet = Sheet()
    sheet.text(72, 100, " ", "Times-Roman", 11)
    write("in/a.pdf", sheet.pdf())
    assert [parse("in", "--out", out, "--no-ocr")[0] for _ in range(2)] == [6, 6]
    (out / "a.md").write(MINE)
    for given in ("in", "in/a.pdf"):
        code, _, error = parse(given, "--out", out, "--no-ocr")
        assert (code, (out / "a.md").read(), f"already done; kept {out / 'a.md'}" in error) == (0, MINE, True)


def test_a_record_that_the_store_refuses_is_not_a_missing_one(parse, given, monkeypatch):
    def unavailable(action, key):
        if action == "read" and records.FOLDER in key:
            raise OSError("503 Slow Down")

    parse(given, "--out", "bucket://b/out")
    Bucket.objects["b/out/a.md"] = MINE
    before = dict(Bucket.objects)
    with monkeypatch.context() as patch:
        patch.setattr(Bucket, "before", staticmethod(unavailable))
        code, _, error = parse(given, "--out", "bucket://b/out")
    assert (code, "cannot read its record: 503" in error) == (3, True)
    assert Bucket.objects.items() >= before.items()
    assert parse(given, "--out", "bucket://b/out")[0] == 0


def test_an_output_whose_record_is_refused_is_not_read_as_an_input(parse, monkeypatch):
    def unavailable(action, key):
        if action == "read" and key.endswith(records.digest("a.json")):
            raise OSError("503 Slow Down")

    write("bucket://b/in/a.txt", b"Words.")
    command = partial(parse, "bucket://b/in", "--to", "json", "--out", "bucket://b/in")
    command()
    before = dict(Bucket.objects)
    write("bucket://b/in/z.txt", b"Words.")
    monkeypatch.setattr(Bucket, "before", staticmethod(unavailable))
    assert "1 converted, 2 failed" in command()[2]
    assert Bucket.objects.items() >= before.items()
    assert "b/in/a.json.json" not in Bucket.objects


@pytest.mark.parametrize("corrected", [False, True])
@pytest.mark.parametrize(("replacing", "writes"), [(False, 0), (False, 1), (True, 0), (True, 1), (True, 2)])
def test_a_run_cut_short_at_any_write(parse, monkeypatch, replacing, writes, corrected):
    def cut(action, key):
        if action == "write" and next(allowed, None) is None:
            raise OSError("the connection is lost")

    allowed, command = iter(range(writes)), partial(parse, "a.txt", "--out", "bucket://b")
    if replacing:
        write("a.txt", b"Old.")
        command()
    write("a.txt", b"New.")
    with monkeypatch.context() as patch:
        patch.setattr(Bucket, "before", staticmethod(cut))
        assert command()[0] == 3
    write("a.txt", b"Newest.")
    if corrected:
        Bucket.objects["b/a.md"] = MINE
    assert command()[0] == (3 if corrected else 0)
    assert (MINE if corrected else b"Newest.") in Bucket.objects["b/a.md"]


@pytest.mark.skipif(os.name == "nt", reason="needs a named pipe")
@pytest.mark.parametrize("replacing", [False, True])
def test_a_correction_made_during_the_conversion_survives(parse, out, replacing):
    def correct_once_it_is_read():
        with Path("a.txt").open("wb") as pipe:
            (out / "a.md").write(MINE)
            pipe.write(b"New.")

    write("a.txt", b"Old.")
    write("b.txt", b"Words.")
    if replacing:
        parse("a.txt", "b.txt", "--out", out)
    Path("a.txt").unlink()
    os.mkfifo("a.txt")
    with ThreadPoolExecutor() as threads:
        threads.submit(correct_once_it_is_read)
        assert parse("a.txt", "b.txt", "--out", out)[0] == 3
    assert (out / "a.md").read() == MINE


@pytest.mark.parametrize("replacing", [False, True])
def test_a_correction_made_while_the_record_is_written_survives(parse, monkeypatch, replacing):
    def correct(action, key):
        if action == "write":
            Bucket.objects["b/a.md"] = MINE

    if replacing:
        write("a.txt", b"Old.")
        parse("a.txt", "--out", "bucket://b")
    write("a.txt", b"New.")
    monkeypatch.setattr(Bucket, "before", staticmethod(correct))
    assert [parse("a.txt", "--out", "simplecache::bucket://b")[0] for _ in range(2)] == [3, 3]
    assert Bucket.objects["b/a.md"] == MINE


# As earlier releases wrote it, without the output's hash.
OLD_RECORD = json.dumps({"source": "../in/a.txt", "recipe": "1", "version": "2", "sha256": "3", "empty": False})


@pytest.mark.parametrize("record", [OLD_RECORD.encode(), b"", b"[1]", b'{"outputs": 1}', None])
def test_an_output_without_a_hash_is_taken_up_only_if_it_is_the_same(parse, given, record):
    output = place("out/a.md")
    output.write(MINE)
    if record is not None:
        record_of(output).write(record)
    code, _, error = parse(given, "--out", "out")
    assert (code, output.read(), "replace it with --force" in error) == (3, MINE, True)
    output.write(parse("in/a.txt")[1].encode())
    assert parse(given, "--out", "out") == (0, "", "")
    write("in/a.txt", b"Other.")
    assert (parse(given, "--out", "out")[0], b"Other." in output.read()) == (0, True)


def test_a_second_run_reads_only_records(parse, monkeypatch):
    for name in "ab":
        write(f"bucket://b/in/{name}.txt", b"Words.")
    parse("bucket://b/in", "--out", "bucket://b/in")
    touched = []
    monkeypatch.setattr(Bucket, "before", staticmethod(lambda action, key: touched.append(key)))
    assert parse("bucket://b/in", "--out", "bucket://b/in") == (0, "", "rubricator: 2 already done\n")
    assert sorted(touched) == sorted(
        f"b/in/{records.FOLDER}/{name}" for name in ("README", *map(records.digest, ("a.md", "b.md")))
    )
