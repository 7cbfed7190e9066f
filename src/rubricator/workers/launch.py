"""Starting a worker's guard, with pipes to the worker and a lifeline to the guard."""

import os
import subprocess
import sys
import threading
from contextlib import suppress
from typing import IO, Any, NamedTuple, Protocol

from rubricator.workers import ONE_THREAD, guard

# An answer that fits the pipe is read in one go, so the worker does not wait for a busy parent's GIL piece by piece.
_PIPE_BYTES = 2**20

_forking_allowed = False


class Process(Protocol):
    pid: int

    def poll(self) -> int | None: ...

    def wait(self) -> int: ...


class Launched(NamedTuple):
    process: Process
    requests: IO[bytes]
    replies: IO[bytes]
    lifeline: IO[bytes] | None


def allow_forking() -> None:
    """For the command's own process. A copy of it is ready in milliseconds; a copy of someone's program is a risk."""
    global _forking_allowed
    _forking_allowed = sys.platform == "linux"


def can_fork() -> bool:
    """Only while there is no other thread, in Python or in a library, that could hold a lock."""
    with suppress(OSError):
        return _forking_allowed and len(os.listdir("/proc/self/task")) == 1  # noqa: PTH208
    return False


def has_interpreter() -> bool:
    """In a frozen program, and in a host such as uWSGI, `sys.executable` is that program."""
    name = os.path.basename(sys.executable or "").lower()  # noqa: PTH119
    return "python" in name and not getattr(sys, "frozen", False)


def launch() -> Launched:
    """The worker never imports `__main__`, so scripts need no main guard. It leaves Ctrl-C to its parent."""
    if not has_interpreter():
        raise OSError("there is no interpreter to start")
    (stdin, requests), (replies, stdout), (lifeline, held) = os.pipe(), os.pipe(), os.pipe()
    pipes = os.fdopen(requests, "wb"), os.fdopen(replies, "rb", _PIPE_BYTES), os.fdopen(held, "wb", 0)
    if sys.platform == "linux":
        import fcntl

        with suppress(OSError):  # A user may have only so many large pipes.
            fcntl.fcntl(replies, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)
    try:
        if sys.platform == "win32":
            pipes[2].close()
            process = _spawn(stdin, stdout, os.getpid(), creationflags=subprocess.CREATE_NEW_PROCESS_GROUP)
            return Launched(process, *pipes[:2], None)
        if can_fork():
            return Launched(_Fork(stdin, stdout, lifeline), *pipes)
        return Launched(_spawn(stdin, stdout, lifeline, pass_fds=[lifeline], start_new_session=True), *pipes)
    finally:
        for theirs in (stdin, stdout, lifeline):
            os.close(theirs)


def _spawn(stdin: int, stdout: int, lifeline: int, **apart: Any) -> Process:
    return subprocess.Popen(guard.command(lifeline), stdin=stdin, stdout=stdout, env=os.environ | ONE_THREAD, **apart)


class _Fork:
    def __init__(self, stdin: int, stdout: int, lifeline: int) -> None:
        self._waiting = threading.Lock()
        self._code: int | None = None
        self.pid = os.fork()
        if self.pid:
            return
        try:
            os.setsid()
            os.dup2(stdin, 0)
            os.dup2(stdout, 1)
            # The lifelines of other workers are among these, and must close when the parent dies.
            for descriptor in set(map(int, os.listdir("/proc/self/fd"))) - {0, 1, 2, lifeline}:  # noqa: PTH208
                with suppress(OSError):
                    os.close(descriptor)
            guard.main(lifeline)
        finally:
            os._exit(1)

    def poll(self) -> int | None:
        return self._code if self._waiting.locked() else self._reap(os.WNOHANG)

    def wait(self) -> int:
        return self._reap(0) or 0

    def _reap(self, flags: int) -> int | None:
        with self._waiting:
            if self._code is None:
                try:
                    pid, status = os.waitpid(self.pid, flags)
                except ChildProcessError:  # SIGCHLD is ignored, so the status is lost.
                    pid, status = self.pid, 0
                self._code = os.waitstatus_to_exitcode(status) if pid else None
        return self._code
