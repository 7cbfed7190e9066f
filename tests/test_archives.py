import io
import json
import os
import signal
import subprocess
import sys
import threading
import zipfile
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import fsspec
import pikepdf
import psutil
import pytest
from chores import eventually, is_gone
from hypothesis import given
from hypothesis import strategies as st
from pdfs import EXAMPLE, edited

import rubricator
from rubricator.batch import records
from rubricator.batch.convert import Conversion
from rubricator.batch.names import output_names
from rubricator.batch.places import place
from rubricator.batch.plan import Plan
from rubricator.export.settings import ExportSettings
from rubricator.options import Options

PDF = EXAMPLE.read_bytes()
NAMES = st.lists(st.sampled_from(["a", "A", ".", ".pdf", ".txt", ".md", "-2"]), min_size=1).map("".join)
posix = pytest.mark.skipif(os.name == "nt", reason="needs named pipes, links and signals")


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def fill(tmp_path):
    def fill(files):
        for name, content in files.items() if isinstance(files, dict) else ((name, b"Words.") for name in files):
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(content)

    return fill


@pytest.fixture
def parse(run):
    return partial(run, "parse", "--jobs", "1")


def files_in(folder):
    found = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return sorted(path.as_posix() for path in found if records.FOLDER not in path.parts)


def planned(*inputs, out="out", extension="md"):
    items = Plan([place(text) for text in inputs], place(out), extension, None, print)
    return {str(item.source): item.refusal or str(item.target) for item in items}


def test_a_tree_is_mirrored_and_goes_on_past_a_bad_file(parse, fill, tmp_path, contract):
    fill({"in/a.pdf": PDF, "in/sub/a.PDF": PDF, "in/v1.2.pdf": PDF, "in/sub/bad.pdf": b"", "in/other.json": b"[1]"})
    fill({"in/stored.json": rubricator.to_json(contract).encode()})
    fill(["in/a.txt", "in/notes.doc", "in/._a.pdf", "in/~$a.docx"])
    code, _, error = parse("in", "--out", "out")
    assert code == 4
    assert error.replace(os.sep, "/").splitlines() == [
        "rubricator: in/sub/bad.pdf: the file is empty",
        "rubricator: passed over in/notes.doc, in/other.json (JSON of another kind)",
        "rubricator: 5 converted, 2 passed over, 1 failed: in/sub/bad.pdf",
    ]
    assert files_in(tmp_path / "out") == ["a.md", "a.txt.md", "stored.md", "sub/a.md", "v1.2.md"]
    for name in ("sub/a.md", "stored.md"):
        assert (tmp_path / "out" / name).read_text(encoding="utf-8") == rubricator.to_markdown(contract)


@given(st.dictionaries(NAMES, st.booleans()))
def test_names_never_collide_or_leave_the_folder(entries):
    names = output_names(entries, "md")
    assert names.keys() == entries.keys()
    assert len({name.casefold() for name in names.values()} - {".", ".."}) == len(entries)


@posix
def test_several_inputs(fill):
    fill(["x/a.pdf", "x/b.pdf", "y/a.pdf", "z/x/c.pdf"])
    assert planned("x/a.pdf", "z/x/c.pdf", "x/../x/a.pdf").keys() == {"x/../x/a.pdf", "z/x/c.pdf"}
    assert planned("x/b.pdf", "y/a.pdf") == {"x/b.pdf": "out/b.md", "y/a.pdf": "out/a.md"}
    assert planned("x/a.pdf", "y/a.pdf") == {"x/a.pdf": "out/x/a.md", "y/a.pdf": "out/y/a.md"}
    assert planned("y", "z", "y/a.pdf") == {"y/a.pdf": "out/y/a.md", "z/x/c.pdf": "out/z/x/c.md"}
    assert set(planned("x", "z/x").values()) == {"out/x/a.md", "out/x/b.md", "out/z/x/c.md"}


@posix
def test_linked_folders_are_followed_but_not_in_circles(fill, tmp_path):
    fill(["in/a.pdf", "elsewhere/b.pdf"])
    (tmp_path / "in/linked").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "elsewhere/back").symlink_to(tmp_path / "in")
    assert planned("in") == {"in/a.pdf": "out/a.md", "in/linked/b.pdf": "out/linked/b.md"}


def test_a_second_run_does_only_what_changed(parse, fill, tmp_path):
    fill(f"in/{name}.txt" for name in ("same", "touched", "changed", "lost", "emptied", "corrected"))
    assert parse("in", "--out", "out") == (0, "", "")
    assert parse("in", "--out", "out") == (0, "", "rubricator: 6 already done\n")
    before = (tmp_path / "in/changed.txt").stat()
    fill({"in/changed.txt": b"Other.", "in/touched.txt": b"Words.", "out/emptied.md": b"", "out/corrected.md": b"Mine"})
    os.utime(tmp_path / "in/changed.txt", ns=(before.st_atime_ns, before.st_mtime_ns))
    (tmp_path / "out/lost.md").unlink()
    assert parse("in", "--out", "out")[2] == "rubricator: 3 converted, 3 already done\n"
    texts = [
        (tmp_path / f"out/{name}.md").read_text().strip("# \n") for name in ("changed", "lost", "emptied", "corrected")
    ]
    assert texts == ["Other.", "Words.", "Words.", "Mine"]
    assert "5 converted, 1 failed" in parse("in", "--out", "out", "--include-hidden")[2]
    assert parse("in", "--out", "out", "--include-hidden", "--force") == (0, "", "")
    parse("in/same.txt", "--out", "out")
    assert parse("in", "--out", "out", "--include-hidden")[2] == "rubricator: 1 converted, 5 already done\n"


def test_the_recipe_follows_models_and_the_release_but_not_the_password(fill, tmp_path, monkeypatch):
    def recipe(settings=None, **options):
        options = Options(models=(tmp_path / "model",), **options)
        return records.recipe_of(Conversion(options, "markdown", settings or ExportSettings()))

    fill({"model/weights": b"1"})
    first = recipe()
    assert first == recipe(password="secret") != recipe(ExportSettings(page_marks=True))
    fill({"model/weights": b"2"})
    assert (second := recipe()) != first
    monkeypatch.setattr(records, "release", lambda: "the next")
    assert recipe() != second


def test_a_password_is_not_stored(parse, fill, tmp_path):
    fill({"in/a.pdf": edited(PDF, encryption=pikepdf.Encryption(user="sesame", owner="owner"))})
    assert parse("in", "--out", "out", "--password", "sesame")[0] == 0
    assert not any(b"sesame" in path.read_bytes() for path in (tmp_path / "out").rglob("*") if path.is_file())


@pytest.mark.parametrize(("out", "written"), [("in", "a.json"), ("in/parsed", "parsed/a.json")])
def test_outputs_among_the_inputs_are_not_inputs(parse, fill, tmp_path, out, written):
    fill(["in/a.txt"])
    parse("in", "--to", "json", "--out", out)
    assert parse("in", "--to", "json", "--out", out) == (0, "", "rubricator: 1 already done\n")
    assert files_in(tmp_path / "in") == sorted(["a.txt", written])
    assert list(planned("in", out="elsewhere")) == [str(place("in/a.txt"))]


def test_stored_outputs_are_inputs_of_another_run(parse, fill, tmp_path):
    fill({"in/sub/a.pdf": PDF})
    parse("in", "--to", "json", "--out", "parsed")
    assert parse("parsed", "--to", "pdf", "--source", "in", "--out", "parsed") == (0, "", "")
    assert len(pikepdf.open(tmp_path / "parsed/sub/a.pdf").open_outline().root) > 3
    code, _, error = parse("parsed/sub/a.json", "--to", "pdf", "--source", "in/sub/a.pdf", "--out", "in/sub")
    assert (code, "would overwrite" in error, (tmp_path / "in/sub/a.pdf").read_bytes()) == (3, True, PDF)


@pytest.mark.parametrize(
    "arguments",
    ["in/a.pdf --to pdf", "in --to pdf", "in --to text", "in/a.pdf in/a.txt --to text", "in/a.txt --to text"],
)
def test_an_input_is_never_overwritten(parse, fill, tmp_path, arguments):
    fill({"in/a.pdf": PDF, "in/a.txt": b"My  notes."})
    code, _, error = parse(*arguments.split(), "--out", tmp_path / "in")
    assert code == 3
    assert "would overwrite" in error
    assert [(tmp_path / "in" / name).read_bytes() for name in ("a.pdf", "a.txt")] == [PDF, b"My  notes."]


def test_a_folder_without_documents(fails, fill):
    fill(["in/notes.doc"])
    fails(4, "in: holds no document", "parse", "in", "--out", "out")
    fails(4, f"; passed over {place('in/notes.doc')}", "parse", "in", "--out", "out")
    fails(3, "notes.doc: cannot write", "parse", "in", "--out", "in/notes.doc")
    fails(3, "name is empty", "parse", "in", "--out", "")


@posix
def test_a_file_that_hangs_is_stopped_and_the_rest_go_on(parse, fill, tmp_path):
    fill(["in/a.txt", "in/z.txt"])
    os.mkfifo(tmp_path / "in/hangs.pdf")
    code, _, error = parse("in/a.txt", "in/hangs.pdf", "in/z.txt", "--out", "out", "--stall-limit", "3")
    assert (code, files_in(tmp_path / "out")) == (9, ["a.md", "z.md"])
    assert "in/hangs.pdf: stopped at the stall limit" in error
    assert error.endswith("2 converted, 1 failed: in/hangs.pdf\n")


@posix
def test_a_crash_costs_one_file(fill, tmp_path):
    def open_once_read():
        with suppress(OSError):
            return os.open(tmp_path / "in/crashes.pdf", os.O_WRONLY | os.O_NONBLOCK)

    fill({"in/a.txt": b"Words.", "in/z.txt": b""})
    os.mkfifo(tmp_path / "in/crashes.pdf")
    inputs = ["in/a.txt", "in/crashes.pdf", "in/z.txt"]
    command = [sys.executable, "-m", "rubricator", "parse", *inputs, "--out", "out", "--jobs", "1"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as parent:
        pipe = eventually(open_once_read)
        psutil.Process(parent.pid).children()[0].children()[0].send_signal(signal.SIGSEGV)
        os.close(pipe)
        assert parent.stderr.read().splitlines() == [
            "rubricator: in/crashes.pdf: the worker process crashed (SIGSEGV)",
            "rubricator: in/z.txt: the file is empty",
            "rubricator: 1 converted, 2 failed: in/crashes.pdf, in/z.txt",
        ]


@posix
@pytest.mark.parametrize(("number", "code"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_an_interrupted_run_leaves_whole_outputs_and_no_process(parse, fill, tmp_path, contract, number, code):
    fill({f"in/{index}.pdf": PDF for index in range(20)})
    command = [sys.executable, "-m", "rubricator", "parse", "in", "--out", "out", "--jobs", "2"]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as parent:
        eventually(lambda: any(tmp_path.glob("out/*.md")))
        workers = psutil.Process(parent.pid).children(recursive=True)
        parent.send_signal(number)
        assert (parent.stderr.read(), parent.wait()) == (b"", code)
    eventually(lambda: all(map(is_gone, workers)), 20)
    left = files_in(tmp_path / "out")
    assert {(tmp_path / "out" / name).read_text() for name in left} == {rubricator.to_markdown(contract)}
    assert parse("in", "--out", "out")[2] == f"rubricator: {20 - len(left)} converted, {len(left)} already done\n"


def test_from_one_store_to_another(parse, run, contract, tmp_path):
    store, root = fsspec.filesystem("memory"), f"memory://{tmp_path.name}"
    store.pipe({f"{root}/in/x/a.pdf": PDF, f"{root}/in/y/a.txt": b"Words.", f"{root}/in/y/bad.pdf": b""})
    code, _, error = parse(f"{root}/in", "--out", f"{root}/out")
    assert (code, error.splitlines()[0]) == (4, f"rubricator: {root}/in/y/bad.pdf: the file is empty")
    assert store.cat(f"{root}/out/x/a.md").decode() == rubricator.to_markdown(contract)
    store.pipe(f"{root}/in/y/a.txt", b"Other.")
    assert "1 converted, 1 already done" in parse(f"{root}/in", "--out", f"{root}/out")[2]
    assert b"Other." in store.cat(f"{root}/out/y/a.md")
    assert run("outline", f"{root}/in/x/a.pdf") == run("outline", EXAMPLE)
    assert "would overwrite" in str(planned(f"{root}/in", out=f"{root}/in/", extension="pdf")[f"{root}/in/x/a.pdf"])


def test_from_a_zip_file(parse, tmp_path):
    with zipfile.ZipFile(tmp_path / "in.zip", "w") as archive:
        for name in ("a.txt", "sub/a.txt", "../escape.txt"):
            archive.writestr(name, "Words.")
    assert parse("zip://::in.zip", "--out", "out") == (0, "", "")
    assert files_in(tmp_path) == ["in.zip", "out/..-2/escape.md", "out/a.md", "out/sub/a.md"]


def test_from_a_web_server(parse, fails, fill, tmp_path, contract):
    class Quiet(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            pass

    fill({"site/docs/a b.pdf": PDF, "site/docs/sub/c#1.txt": b"Words."})
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=tmp_path / "site")) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        host = f"127.0.0.1:{server.server_port}"
        assert parse(f"http://{host}/docs/", "--out", "out") == (0, "", "")
        assert parse(f"http://{host}/docs/a%20b.pdf?token=secret") == (0, rubricator.to_markdown(contract), "")
        fails(3, f"rubricator: http://{host}/no.pdf: cannot read", "parse", f"http://me:secret@{host}/no.pdf?t=secret")
        assert "secret" not in parse(f"http://me:secret@{host}/no.pdf?t=secret")[2]
        server.shutdown()
    assert files_in(tmp_path / "out") == ["a b.md", "sub/c#1.md"]


def test_an_unknown_store(fails):
    fails(3, "nowhere://a.pdf: cannot open", "parse", "nowhere://a.pdf")


def test_standard_input(parse, monkeypatch, contract, tmp_path):
    def piped(content, *options):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
        return parse("-", *options)

    for content in (PDF, rubricator.to_json(contract).encode()):
        assert piped(content) == (0, rubricator.to_markdown(contract), "")
    assert piped(PDF, "--to", "json", "--out", "out", "--time-limit", "100")[0] == 0
    assert len(json.loads((tmp_path / "out/stdin.json").read_bytes())["blocks"]) == len(contract.blocks)
    assert piped(b"") == (4, "", "rubricator: <stdin>: the file is empty\n")


@pytest.mark.parametrize("cache", ["", "filecache::"])
def test_a_store_with_brackets_in_its_names_and_a_cache_in_front(parse, tmp_path, cache):
    store, root = fsspec.filesystem("memory"), f"memory://{tmp_path.name}"
    store.pipe_file(f"{root}/in/[2020]/why?.txt", b"Words.")
    assert parse(f"{cache}{root}/in", "--out", f"{root}/out") == (0, "", "")
    assert b"Words." in store.cat_file(f"{root}/out/[2020]/why?.md")
