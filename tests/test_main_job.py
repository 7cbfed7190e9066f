"""The command on a digital PDF, a scan and a picture. CI runs this with the lowest versions of the libraries too."""

import subprocess
import sys

import pikepdf
import pypdfium2
import pytest
from pdfs import EXAMPLE, PROSE, Sheet, edited
from rapidfuzz.fuzz import partial_ratio
from scans import pictures, saved

from rubricator.vision.ocr.choice import tesseract_data

needs_tesseract = pytest.mark.skipif(not tesseract_data(["eng"]), reason="Tesseract's data is not installed")


def command(*arguments):
    done = subprocess.run([sys.executable, "-m", "rubricator", *arguments], capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    return done.stdout


def bookmarks(content, password=None):
    with pypdfium2.PdfDocument(content, password) as pdf:
        return [bookmark.get_title() for bookmark in pdf.get_toc()]


def test_a_digital_contract():
    assert b"ARTICLE I INTERPRETATION\n1    1.1 Definitions." in command("outline", EXAMPLE).replace(b"\r", b"")
    assert b"# ARTICLE II SERVICES" in command("parse", EXAMPLE)


@pytest.mark.parametrize("password", [None, "sesame"])
def test_a_digital_contract_gets_bookmarks(tmp_path, password):
    lock = pikepdf.Encryption(user=password, owner="owner") if password else None
    (tmp_path / "a.pdf").write_bytes(edited(EXAMPLE.read_bytes(), encryption=lock, linearize=True))
    copy = command("parse", tmp_path / "a.pdf", "--to=pdf", *[f"--password={password}"] * bool(password))
    assert {"ARTICLE I INTERPRETATION", "1.1 Definitions."} <= set(bookmarks(copy, password))


def test_a_contract_with_rights_but_no_signature_gets_bookmarks(tmp_path):
    def grant(pdf):
        pdf.Root.Perms = pikepdf.Dictionary(UR3=pikepdf.Dictionary())

    (tmp_path / "a.pdf").write_bytes(edited(EXAMPLE.read_bytes(), grant))
    assert "1.1 Definitions." in bookmarks(command("parse", tmp_path / "a.pdf", "--to=pdf"))


@pytest.mark.parametrize("form", ["PDF", "PNG"])
@pytest.mark.parametrize("engine", ["rapidocr", pytest.param("tesseract", marks=needs_tesseract)])
def test_a_scan_gets_bookmarks_and_text(tmp_path, engine, form):
    sheet, y = Sheet(), 100
    for heading in ("1. Delivery", "2. Payment"):
        sheet.text(72, y, heading, "Times-Bold", 14)
        y = sheet.lines(72, y + 24) + 14
    scan = tmp_path / f"scan.{form.lower()}"
    scan.write_bytes(saved(pictures(sheet.pdf(), tilt=1.0), form))
    copy = command("parse", scan, "--to=pdf", "--ocr", engine)
    assert bookmarks(copy) == ["1. Delivery", "2. Payment"]
    with pypdfium2.PdfDocument(copy) as pdf:
        assert partial_ratio(" ".join(PROSE), " ".join(pdf[0].get_textpage().get_text_range().split())) > 98
