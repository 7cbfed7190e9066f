import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
import threadpoolctl
from chores import eventually, is_gone, slow_process_id
from pdfs import EXAMPLE, IN_THIS_PROCESS, repeated

import rubricator
from rubricator.learn.generate import generate
from rubricator.workers.pool import share_out


def test_helpers_share_the_tasks_and_each_is_done_once():
    results = list(share_out(slow_process_id, range(100), 2))
    assert sorted(position for position, _ in results) == list(range(100))
    assert len({process for _, process in results}) == 2


def test_an_error_reaches_the_caller():
    with pytest.raises(rubricator.InvalidFileError, match="broken"):
        list(share_out(slow_process_id, ["good"] * 6 + ["bad"], 2, here=lambda task: time.sleep(1)))


def test_a_long_file_does_not_depend_on_jobs():
    pdf, seen = repeated(EXAMPLE.read_bytes(), 200), []
    assert rubricator.parse(pdf, jobs=2, progress=lambda *state: seen.append(state)) == rubricator.parse(pdf, jobs=1)
    assert seen[-1] == (600, 600)


def test_a_folder_does_not_depend_on_jobs(tmp_path):
    for seed in range(16):
        (tmp_path / f"{seed}.pdf").write_bytes(generate(2_000_000 + seed)[0])
    outputs = []
    for jobs in "12":
        out = tmp_path / jobs
        command = [sys.executable, "-m", "rubricator", "parse", tmp_path, "--to", "json", "--out", out, "--jobs", jobs]
        assert subprocess.run(command, capture_output=True, check=True).stderr == b""
        outputs.append({path.name: path.read_bytes() for path in out.glob("*.json")})
    assert len(outputs[0]) == 16
    assert outputs[0] == outputs[1]


def test_threads():
    pdfs = [generate(3_000_000 + seed)[0] for seed in range(4)] * 6
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(rubricator.parse, pdfs)) == [rubricator.parse(pdf) for pdf in pdfs[:4]] * 6


@pytest.mark.parametrize("copies", [28, 200], ids=["ends while the helper starts", "uses the helper"])
def test_a_script_needs_no_main_guard(tmp_path, copies):
    (tmp_path / "long.pdf").write_bytes(repeated(EXAMPLE.read_bytes(), copies))
    (tmp_path / "script.py").write_text("import rubricator\nprint(len(rubricator.parse('long.pdf', jobs=2).pages))\n")
    result = subprocess.run([sys.executable, "script.py"], cwd=tmp_path, capture_output=True, text=True, timeout=60)
    assert (result.returncode, result.stdout, result.stderr) == (0, f"{3 * copies}\n", "")


@pytest.mark.skipif(os.name == "nt", reason="counts the processes that POSIX systems start")
def test_a_helper_does_not_outlive_the_command(tmp_path):
    (tmp_path / "long.pdf").write_bytes(repeated(EXAMPLE.read_bytes(), 1000))
    with subprocess.Popen(
        [sys.executable, "-m", "rubricator", "parse", tmp_path / "long.pdf", "--jobs", "2"]
    ) as parent:
        eventually(lambda: len(psutil.Process(parent.pid).children(recursive=True)) == 4)  # two, each with its guard
        helpers = psutil.Process(parent.pid).children(recursive=True)
        parent.kill()
    eventually(lambda: all(map(is_gone, helpers)), 20)


def test_numpys_threads_rest_during_a_parse_and_come_back_after_it():
    def blas_threads():
        pools = (pool for pool in threadpoolctl.threadpool_info() if "numpy" in pool["filepath"])
        return {pool["num_threads"] for pool in pools}

    rubricator.parse(EXAMPLE, **IN_THIS_PROCESS)  # loads numpy
    during = set()
    with threadpoolctl.threadpool_limits(2, "blas"):
        before = blas_threads()
        rubricator.parse(EXAMPLE, progress=lambda *_: during.update(blas_threads()), **IN_THIS_PROCESS)
        assert during <= {1}
        assert blas_threads() == before
