import json
import os
import subprocess
import sys

import pikepdf
import pytest
from pdfs import EXAMPLE, Sheet, edited, repeated
from PIL import Image

import rubricator
from rubricator.cli import main

PDF = EXAMPLE.read_bytes()
LOCKED = edited(PDF, encryption=pikepdf.Encryption(user="open sesame", owner="owner"))


@pytest.fixture
def run(capfd):
    def run(*arguments):
        return main([str(argument) for argument in arguments]), *capfd.readouterr()

    return run


def test_one_file_goes_to_standard_output(run, contract):
    assert run("parse", EXAMPLE) == (0, rubricator.to_markdown(contract), "")
    assert run("parse", EXAMPLE, "--to", "json") == (0, rubricator.to_json(contract), "")


def test_outline_of_a_pdf_and_of_its_json(run, tmp_path):
    run("parse", EXAMPLE, "--to", "json", "--out", tmp_path)
    code, out, _ = run("outline", EXAMPLE)
    assert code == 0
    assert out.startswith(
        "1  [cover]\n1  [introduction]\n1  [body]\n1  ARTICLE I INTERPRETATION\n1    1.1 Definitions.\n"
    )
    assert "3  EXHIBIT A FEE SCHEDULE\n" in out
    assert run("outline", tmp_path / "services-agreement.json") == (0, out, "")


def test_show_draws_the_blocks(run, contract, tmp_path):
    assert run("show", EXAMPLE, "--out", tmp_path)[0] == 0
    assert sorted(path.name for path in tmp_path.glob("*.png")) == [f"services-agreement-{n}.png" for n in (1, 2, 3)]
    picture = Image.open(tmp_path / "services-agreement-1.png")
    left, top, *_ = (value * picture.width / 612 for value in contract.headings[0].regions[0].box)
    red, green, _ = picture.getpixel((left + 3, top + 6))
    assert red > green


def test_show_replaces_only_its_own_untouched_pictures(run, tmp_path):
    first, second, third = (tmp_path / f"services-agreement-{page}.png" for page in (1, 2, 3))
    show = ("show", EXAMPLE, "--out", tmp_path)
    first.write_bytes(b"mine")
    code, _, error = run(*show)
    assert (code, first.read_bytes(), third.exists(), error.count("\n")) == (3, b"mine", True, 1)
    assert f"kept {first}, which Rubricator has no record of writing" in error
    second.write_bytes(b"marked")
    assert f"kept {second}, which has changed" in run(*show)[2]
    assert run(*show, "--force") == run(*show) == (0, "", "")
    assert first.read_bytes()[:4] == second.read_bytes()[:4] == b"\x89PNG"
    before = third.read_bytes()
    assert run(*show, "--pages", "3") == (0, "", "")
    assert third.read_bytes() != before


def test_schema(run):
    assert "Block" in json.loads(run("schema")[1])["$defs"]


@pytest.mark.parametrize(
    ("content", "options", "code", "cause"),
    [
        (None, [], 3, "no such file"),
        (b"", [], 4, "empty"),
        (b"Dear reader, this is a letter.", [], 4, "not a PDF"),
        (PDF[:300], [], 4, "damaged"),
        (LOCKED, [], 5, "password-protected"),
        (LOCKED, ["--password", "guess"], 5, "password is wrong"),
    ],
    ids=["missing", "empty", "text", "cut short", "locked", "wrong password"],
)
@pytest.mark.parametrize("command", ["parse", "outline"])
def test_a_bad_file_gets_one_line_and_its_code(run, tmp_path, command, content, options, code, cause):
    path = tmp_path / "input.pdf"
    if content is not None:
        path.write_bytes(content)
    status, out, error = run(command, path, *options)
    assert (status, out, error.count("\n")) == (code, "", 1)
    assert error.startswith(f"rubricator: {path}: ")
    assert cause in error


def test_the_password_opens_it(run, contract, tmp_path):
    (tmp_path / "locked.pdf").write_bytes(LOCKED)
    assert run("parse", tmp_path / "locked.pdf", "--password", "open sesame")[1] == rubricator.to_markdown(contract)


def test_a_file_with_no_text_says_so(run, tmp_path):
    sheet = Sheet()
    sheet.next_page()
    (tmp_path / "blank.pdf").write_bytes(sheet.pdf())
    code, _, error = run("parse", tmp_path / "blank.pdf")
    assert code == 6
    assert "blank.pdf: page 1: no usable text" in error


def test_a_folder_needs_out(run, tmp_path):
    with pytest.raises(SystemExit) as stopped:
        run("parse", tmp_path)
    assert stopped.value.code == 2


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
def test_a_terminal_shows_progress(tmp_path):
    import termios

    (tmp_path / "long.pdf").write_bytes(repeated(PDF, 300))
    screen, terminal = os.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    command = [sys.executable, "-m", "rubricator", "parse", tmp_path / "long.pdf", "--out", tmp_path]
    with subprocess.Popen(command, stderr=terminal):
        os.close(terminal)
        assert b"/900" in os.read(screen, 4096)
    os.close(screen)


@pytest.mark.parametrize("arguments", [["parse", "a.pdf"], ["train", "a", "--out", "b"], ["serve"]])
def test_reading_the_arguments_does_not_load_numpy(arguments):
    """It would start its threads before the command has limited them, and workers could no longer be forked."""
    script = f"import sys; from rubricator.cli import read_arguments; read_arguments({arguments}); print(*sys.modules)"
    assert "numpy" not in subprocess.check_output([sys.executable, "-c", script], text=True).split()
