import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import chores
import psutil
import pytest
from chores import eventually, is_gone

from rubricator.workers import ONE_THREAD
from rubricator.workers.limits import Limits, StoppedError
from rubricator.workers.pool import Pool

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the tasks misbehave in POSIX ways")


@pytest.fixture(scope="module")
def pool():
    with Pool(1, preload=["chores"]) as pool:
        yield pool


def test_a_worker_stays_warm_through_errors_and_noise(pool):
    first = pool.call(os.getpid, name="a")
    with pytest.raises(ZeroDivisionError):
        pool.call(divmod, 1, 0, name="a")
    with pytest.raises(RuntimeError, match="ValueError"):
        pool.call(chores.raise_unpicklable, name="a")
    assert pool.call(chores.chatter, name="a") == ""
    assert pool.call(bytes, b"large" * 2**20, name="a") == b"large" * 2**20
    assert pool.call(os.getpid, name="a") == first != os.getpid()


@pytest.mark.parametrize(
    ("task", "limits", "reason", "words"),
    [
        ([chores.crash], Limits(), "crash", "SIGSEGV"),
        ([os._exit, 3], Limits(), "crash", "code 3"),
        ([chores.hang], Limits(stalled_seconds=0.2), "time", "0.2 s without progress"),
        ([chores.plod, 600], Limits(seconds=0.3), "time", "time limit of 0.3 s"),
        ([chores.hoard], Limits(megabytes=200), "memory", "200 MB"),
        ([chores.hoard_in_a_child], Limits(megabytes=200), "memory", "200 MB"),
        ([bytes, 2**60], Limits(), "memory", "out of memory"),
    ],
)
def test_only_the_task_at_fault_fails(pool, task, limits, reason, words):
    with pytest.raises(StoppedError, match=rf"^a\.pdf: .*{words}") as stopped:
        pool.call(*task, name="a.pdf", limits=limits)
    assert stopped.value.reason == reason
    assert pool.call(abs, -1, name="b.pdf") == 1


def test_long_work_that_reports_progress_goes_on(pool):
    seen = []
    limits = Limits(stalled_seconds=1)
    assert pool.call(chores.plod, 20, name="a", limits=limits, progress=lambda *state: seen.append(state)) == "done"
    assert seen == [(step, 20) for step in range(1, 21)]


def test_a_worker_that_died_while_idle_fails_no_task(pool):
    worker = psutil.Process(pool.call(os.getpid, name="a"))
    guard = worker.parent()
    worker.kill()
    eventually(lambda: is_gone(guard))
    assert pool.call(abs, -1, name="a") == 1


def test_threads_take_turns(pool):
    with ThreadPoolExecutor(4) as threads:
        assert len(set(threads.map(lambda _: pool.call(os.getpid, name="a"), range(40)))) == 1


def test_another_thread_cancels_a_task(pool):
    with pool.borrow("a") as worker, pytest.raises(StoppedError, match="cancelled"):
        worker.call(chores.plod, 600, name="a", progress=lambda *_: threading.Thread(target=worker.stop).start())


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_nothing_outlives_the_parent(tmp_path, number):
    script = "import chores, rubricator.workers.pool as p\nwith p.Pool(1, ()) as pool:\n"
    script += f" pool.call(chores.start_children_and_hang, {str(tmp_path / 'note')!r}, name='a')"
    with subprocess.Popen(
        [sys.executable, "-c", script], cwd=Path(__file__).parent, stderr=subprocess.DEVNULL
    ) as parent:
        eventually((tmp_path / "note").exists)
        descendants = psutil.Process(parent.pid).children(recursive=True)
        assert len(descendants) == 4
        parent.send_signal(number)
    eventually(lambda: all(map(is_gone, descendants)), 20)
    assert not Path((tmp_path / "note").read_text()).exists()


def test_a_forked_worker_can_fork_helpers():
    script = "import chores, rubricator.workers.pool as p, rubricator.workers.launch as l\nl.allow_forking()\n"
    script += "with p.Pool(1) as pool: print(pool.call(chores.count_helpers, name='a'))"
    here, environment = Path(__file__).parent, os.environ | ONE_THREAD
    result = subprocess.run([sys.executable, "-c", script], cwd=here, env=environment, capture_output=True, text=True)
    assert (result.stdout, result.stderr) == ("1\n", "")
