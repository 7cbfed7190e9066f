"""No file takes the command or the calling interpreter down."""

import os
import signal
import subprocess
import sys

import psutil
import pytest
from chores import eventually, is_gone
from pdfs import EXAMPLE, Sheet, edited
from pikepdf import Dictionary, Name

import rubricator


@pytest.fixture(scope="module")
def bomb(tmp_path_factory):
    """Each of forty forms draws the next one twice."""

    def nest(pdf):
        form = pdf.make_stream(b"0 0 9 9 re f", Subtype=Name.Form, BBox=[0, 0, 9, 9])
        for _ in range(40):
            resources = Dictionary(XObject=Dictionary(X=form))
            form = pdf.make_stream(b"/X Do /X Do", Subtype=Name.Form, BBox=[0, 0, 9, 9], Resources=resources)
        pdf.pages[0].Resources.XObject = Dictionary(X=form)
        pdf.pages[0].contents_add(b"/X Do")

    sheet = Sheet()
    sheet.lines(72, 100)
    (path := tmp_path_factory.mktemp("isolation") / "nested.pdf").write_bytes(edited(sheet.pdf(), nest))
    return path


def test_parse_raises_and_goes_on_working(bomb, contract):
    with pytest.raises(rubricator.StoppedError, match=r"nested\.pdf: stopped at the memory limit"):
        rubricator.parse(bomb, memory_limit=400)
    assert rubricator.parse(EXAMPLE) == contract


@pytest.mark.parametrize("command", ["parse", "outline", "check", "show"])
def test_each_command_says_why_it_stopped(command, bomb, fails, tmp_path):
    out = ["--out", tmp_path] * (command == "show")
    fails(9, "stopped at the memory limit", command, bomb, "--memory-limit", 400, *out)


@pytest.mark.skipif(os.name == "nt", reason="sends a POSIX signal")
@pytest.mark.parametrize(
    "program", [["-m", "rubricator", "parse"], ["-c", "import rubricator, sys; rubricator.parse(sys.argv[1])"]]
)
def test_with_no_option_it_runs_in_a_worker_that_ctrl_c_stops(program, bomb):
    def workers():
        return psutil.Process(caller.pid).children(recursive=True)

    with subprocess.Popen([sys.executable, *program, bomb], stderr=subprocess.DEVNULL) as caller:
        eventually(lambda: any(worker.memory_info().rss > 2e8 for worker in workers()), 60)
        started = workers()
        caller.send_signal(signal.SIGINT)
        assert caller.wait(10) in (130, -signal.SIGINT)
    eventually(lambda: all(map(is_gone, started)))


def test_a_warm_worker_follows_the_callers_folder(contract, tmp_path, monkeypatch):
    (tmp_path / EXAMPLE.name).write_bytes(EXAMPLE.read_bytes())
    monkeypatch.chdir(tmp_path)
    assert rubricator.parse(EXAMPLE.name) == contract


def test_a_frozen_program_parses_by_itself(contract):
    program = "import sys, rubricator, psutil; sys.frozen = True; document = rubricator.parse(sys.argv[1]); "
    program += "print(len(document.blocks), psutil.Process().children())"
    printed = subprocess.run([sys.executable, "-c", program, EXAMPLE], capture_output=True, text=True, check=True)
    assert printed.stdout == f"{len(contract.blocks)} []\n"
