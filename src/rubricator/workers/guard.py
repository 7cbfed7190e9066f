"""The program that a worker runs: `guard.py LIFELINE PATH...`, with the paths that its parent imports from.

A worker that hangs in native code cannot notice that its parent is gone. So the program forks: the child does the
work, and the process itself stays behind as a guard. LIFELINE is a pipe that only the parent holds open. When it
closes, or the worker dies, the guard ends the worker and all that it started, and removes their temporary files.

Windows cannot fork. There LIFELINE is the parent's process id, and a thread of the worker waits for that to end.
"""

# Each import delays every worker's start, so there is no pathlib here.
# ruff: noqa: PTH102, PTH106, PTH118
import os
import signal
import sys
import threading
import time
from contextlib import suppress
from typing import Any, NoReturn

# Sent down the lifeline when the worker is between tasks, and so has nothing to tidy up.
IDLE = b"i"
_NO_LIFELINE = -1
_GRACE_SECONDS = 0.5


def command(lifeline: int) -> list[str]:
    return [sys.executable, "-P", __file__, str(lifeline), *map(str, sys.path)]


def family(pid: int, descendants: bool = True) -> list[Any]:
    """A process and its descendants, as psutil's objects."""
    import psutil

    with suppress(psutil.Error):
        process = psutil.Process(pid)
        return [process, *process.children(recursive=True)] if descendants else [process]
    return []


def signal_all(processes: list[Any], number: int) -> None:
    for process in processes:
        with suppress(Exception):
            process.send_signal(number)


def _work() -> NoReturn:
    from rubricator.workers.serving import serve

    serve()


if sys.platform == "win32":

    def main(parent: int) -> None:
        def outlive() -> None:
            import psutil

            with suppress(psutil.Error):
                psutil.Process(parent).wait()
            signal_all(family(os.getpid())[::-1], signal.SIGTERM)

        threading.Thread(target=outlive, daemon=True).start()
        _work()

else:

    def kill_group(leader: int) -> None:
        with suppress(OSError):
            os.killpg(leader, signal.SIGKILL)

    def main(lifeline: int) -> None:
        scratch = os.path.join(os.environ.get("TMPDIR") or "/tmp", f"rubricator-{os.urandom(6).hex()}")
        with suppress(OSError):
            os.mkdir(scratch, 0o700)
            os.environ["TMPDIR"] = scratch
        if tempfile := sys.modules.get("tempfile"):  # A fork of the parent may have chosen its folder already.
            vars(tempfile).update(tempdir=None)
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        if not (worker := os.fork()):
            os.close(lifeline)
            os.setpgid(0, 0)
            if sys.platform == "darwin":  # Its system libraries refuse to work in a fork.
                os.execv(sys.executable, command(_NO_LIFELINE))
            _work()
        # The parent knows that the worker is gone when nobody holds their pipes.
        os.close(0)
        os.close(1)
        # A service manager sends this to every process. The worker's end is the guard's cue.
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        status = _watch(worker, lifeline)
        _remove(scratch)
        os._exit(128 - status if status < 0 else status)

    def _watch(worker: int, lifeline: int) -> int:
        descendants: list[Any] = []

        def end() -> None:
            if os.read(lifeline, 1) != IDLE:
                # Some may have left the process group. SIGTERM lets the worker remove a half-written output.
                descendants.extend(family(worker))
                signal_all(descendants[:1], signal.SIGTERM)
                time.sleep(_GRACE_SECONDS)
            with suppress(OSError):
                os.kill(worker, signal.SIGKILL)

        threading.Thread(target=end, daemon=True).start()
        _, status = os.waitpid(worker, 0)
        kill_group(worker)
        signal_all(descendants, signal.SIGKILL)
        return os.waitstatus_to_exitcode(status)

    def _remove(folder: str) -> None:
        try:
            os.rmdir(folder)
        except OSError:
            import shutil

            shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    sys.path[:] = sys.argv[2:]
    if int(sys.argv[1]) == _NO_LIFELINE:
        _work()
    main(int(sys.argv[1]))
