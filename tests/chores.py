"""Tasks for worker processes, most of which misbehave."""

import ctypes
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

import rubricator
from rubricator.workers.pool import share_out
from rubricator.workers.serving import report_progress


def slow_process_id(task):
    time.sleep(0.05)
    if task == "bad":
        raise rubricator.InvalidFileError("bad.pdf", "broken")
    return os.getpid()


def crash():
    ctypes.string_at(0)


def hang():
    """Holds the GIL, as native code may."""
    library = ctypes.PyDLL(None)
    while True:
        library.pause()


def hoard():
    kept = b"x" * 300_000_000
    time.sleep(60)
    return len(kept)


def hoard_in_a_child():
    subprocess.run([sys.executable, "-c", "import time; kept = b'x' * 300_000_000; time.sleep(60)"])


def plod(steps):
    for step in range(steps):
        time.sleep(0.1)
        report_progress(step + 1, steps)
    return "done"


def chatter():
    os.write(1, b"noise")
    print("more noise", flush=True)
    return sys.stdin.read()


def raise_unpicklable():
    raise ValueError(re.match("a", "a"))


def start_children_and_hang(note):
    for apart in (False, True):
        subprocess.Popen(["sleep", "60"], start_new_session=apart)
    Path(f"{note}.new").write_text(tempfile.mkdtemp())
    Path(f"{note}.new").rename(note)
    ctypes.PyDLL(None).sigblock(-1)
    hang()


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return result


def is_gone(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def count_helpers():
    return len({process for _, process in share_out(slow_process_id, range(60), 2)}) - 1
