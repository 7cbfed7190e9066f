"""Each file of a folder is converted or named, whatever its name and its store."""

import os
import zipfile
from functools import partial
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from stores import Bucket, website

from rubricator.batch import records
from rubricator.batch.places import place
from rubricator.batch.plan import Plan

PARTS = st.sampled_from(["", ".", "..", "a", "A", "a.txt", "a.md", "..\\b", "\0"])
KEYS = st.lists(PARTS, max_size=3).map(lambda parts: "/".join(["b/in", *parts, "a.txt"]))


@pytest.fixture(autouse=True)
def in_a_folder_and_bucket_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Bucket, "objects", {})


@pytest.fixture
def parse(run):
    return partial(run, "parse", "--jobs", "1", "--out", "out")


def fill(*names):
    for name in names:
        place(name).write(b"Words.")


def outputs():
    found = (path for path in Path("out").rglob("*") if path.is_file() and records.FOLDER not in path.parts)
    return {path.relative_to("out").as_posix(): path.read_text().strip("# \n") for path in found}


@pytest.mark.skipif(os.name == "nt", reason="needs named pipes and links")
def test_what_is_passed_over_is_named(parse):
    fill("in/a.txt", "in/b.doc", "in/sub/c.rtf", "in/d.html", "in/other.json")
    fill("in/.DS_Store", "in/._a.txt", "in/~$b.doc", "in/Thumbs.db", "in/.0123456789ab.partial")
    os.mkfifo("in/pipe.pdf")
    Path("in/disk").symlink_to("unmounted")
    Path("in/up").symlink_to("..")
    named = "in/b.doc, in/d.html, in/disk (a broken link), in/pipe.pdf (a special file), in/sub/c.rtf"
    named = f"rubricator: passed over {named}, in/up (a link in a circle), in/other.json (JSON of another kind)\n"
    assert parse("in", "--out", "in") == (0, "", f"{named}rubricator: 1 converted, 7 passed over\n")
    assert parse("in", "--out", "in") == (0, "", f"{named}rubricator: 1 already done, 7 passed over\n")
    Path("in/lost.pdf").symlink_to("gone.pdf")
    code, _, error = parse("in")
    assert (code, error.endswith("1 failed: in/lost.pdf\n")) == (3, True)


def test_of_many_files_the_rest_are_counted_by_kind(parse):
    fill("in/a.txt", *(f"in/{index}.doc" for index in range(100)), "in/x.RTF", "in/y.rtf")
    named, summary = parse("in")[2].splitlines()
    assert named.endswith(" and 82 more (.doc: 80, .rtf: 2)")
    assert summary == "rubricator: 1 converted, 102 passed over"


@pytest.mark.parametrize("folder", ["bucket://b/in", "bucket://b/in/"])
def test_keys_that_no_disk_could_hold(parse, folder):
    keys = {
        "a.txt": "a.md",
        "a.txt/b.txt": "a.txt/b.md",
        "/a.txt": "unnamed/a.md",
        "sub//deep///c.txt": "sub/unnamed/deep/unnamed/unnamed/c.md",
        "./d.txt": ".-2/d.md",
        "../../e.txt": "..-2/..-2/e.md",
    }
    texts = {key: f"Words{'!' * index}" for index, key in enumerate(keys, 1)}
    Bucket.objects |= {f"b/in/{key}": text.encode() for key, text in texts.items()}
    Bucket.objects |= {"b/in": b"Words." if folder.endswith("/") else b"", "b/in/": b"", "b/in/sub/": b""}
    assert parse(folder) == (0, "", "")
    if os.name != "nt":
        assert outputs() == {output: texts[key] for key, output in keys.items()}
    assert parse(folder) == (0, "", "rubricator: 6 already done\n")


@given(st.sets(KEYS, min_size=1))
def test_every_key_gets_an_output_of_its_own_below_out(keys):
    Bucket.objects = dict.fromkeys(keys, b"Words.")
    items = list(Plan([place("bucket://b/in")], place("out"), "md", None, print))
    assert sorted(item.source.path for item in items) == sorted(keys)
    assert len({item.target.location() for item in items}) == len(keys)
    assert all(item.target.location().is_relative_to(place("out").location()) for item in items)


def test_a_zip_file_with_doubled_slashes(parse):
    with zipfile.ZipFile("in.zip", "w") as archive:
        archive.writestr("sub/a.txt", "First.")
        archive.writestr("sub//a.txt", "Second.")
    assert parse("zip://::in.zip") == (0, "", "")
    assert outputs() == {"sub/a.md": "First.", "sub/unnamed/a.md": "Second."}


def test_the_links_of_a_web_page(parse):
    links = {  # As written, as requested, and the output.
        '"./b%20c.txt"': ("b%20c.txt", "b c.md"),
        '"O\'Neil.txt"': ("O'Neil.txt", "O'Neil.md"),
        '"A&amp;B.txt"': ("A&B.txt", "A&B.md"),
        "bare.txt": ("bare.txt", "bare.md"),
        '"/docs/Müller.txt#page=2"': ("M%C3%BCller.txt", "Müller.md"),
        '"signed.txt?token=secret"': ("signed.txt?token=secret", "signed.md"),
        '"2020/deep.txt"': ("2020/deep.txt", "2020_deep.md"),
        '"sub/listed.txt"': ("sub/listed.txt", "sub/listed.md"),
    }
    others = ["../", "?C=N;O=D", "#top", "mailto:a.txt", "/about.html", "sub/", "old.doc", "http://[", "bare.txt"]
    others += ["%2e%2e/up.txt", "..%2F..%2Fup2.txt?token=secret", "signed.txt?token=secret2"]
    page = "".join(f"<A class=x HREF={link}>x</A>" for link in (*links, *(f'"{link}"' for link in others)))
    pages = {f"/docs/{path}": f"Link {index}.".encode() for index, (path, _) in enumerate(links.values())}
    pages |= {"/docs/": page.encode(), "/docs/sub/": b'<a href="listed.txt"><a href="empty/">', "/docs/sub/empty/": b""}
    with website(pages) as site:
        code, _, error = parse(f"{site}/docs/")
    assert outputs() == {output: f"Link {index}." for index, (_, output) in enumerate(links.values())}
    assert (code, error.splitlines()[1], "secret" in error) == (0, "rubricator: 8 converted, 4 passed over", False)


def test_parquet_outputs_have_no_names_that_spark_leaves_out():
    fill("in/_drafts/.a.txt", "in/_b.txt")
    targets = [item.target.path.as_posix() for item in Plan([place("in")], place("out"), "parquet", None, print)]
    assert targets == ["out/x_drafts/x.a.parquet", "out/x_b.parquet"]
