"""Tasks shared between this process and helper processes.

The caller works from the first moment, and a helper takes tasks only once it has started. So helpers that come
too late to be of use cost the caller no time.
"""

import atexit
import os
import queue
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from importlib import import_module
from typing import Any, TypeVar

from rubricator.batch import ONE_THREAD

Task = TypeVar("Task")
Result = TypeVar("Result")

_IDLE_SECONDS = 20
_IGNORE_CTRL_C = (signal.SIGINT, signal.SIG_IGN)

_lock = threading.Lock()
_executors: dict[tuple[int, int], Any] = {}
# loky logs when an executor is freed, which fails noisily once the interpreter has begun to drop its modules.
atexit.register(_executors.clear)


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def share_out(
    work: Callable[[Task], Result], tasks: Sequence[Task], jobs: int, here: Callable[[Task], Result] | None = None
) -> Iterator[tuple[int, Result]]:
    """Each task's position and result, as they finish. `work` and the tasks must be picklable.

    `here` is a cheaper way to do the same work in this process.
    """
    waiting = deque(enumerate(tasks))
    finished: queue.SimpleQueue[tuple[int, Any]] = queue.SimpleQueue()
    helpers = min(jobs, len(tasks)) - 1
    for _ in range(helpers):
        threading.Thread(target=_feed, args=(work, waiting, finished, jobs - 1), daemon=True).start()
    try:
        for _ in tasks:
            if finished.empty() and (taken := _take(waiting)):
                yield taken[0], (here or work)(taken[1])
                continue
            position, future = finished.get()
            yield position, future.result()
    finally:
        waiting.clear()


def _take(waiting: deque[tuple[int, Task]]) -> tuple[int, Task] | None:
    try:
        return waiting.popleft()
    except IndexError:
        return None


def _feed(
    work: Callable[[Task], Result],
    waiting: deque[tuple[int, Task]],
    finished: "queue.SimpleQueue[tuple[int, Any]]",
    size: int,
) -> None:
    """Keep one helper busy. Two tasks are out at a time, so that it never waits for this process's GIL."""
    try:
        executor = _executor(size)
        executor.submit(_warm_up).result()
    except (RuntimeError, OSError, AssertionError):
        return  # No helper can start here (a daemonic process, an interpreter shutting down): the caller does it all.
    room = threading.Semaphore(2)
    while room.acquire() and (taken := _take(waiting)):

        def deliver(future: Any, position: int = taken[0]) -> None:
            finished.put((position, future))
            room.release()

        try:
            executor.submit(work, taken[1]).add_done_callback(deliver)
        except RuntimeError as error:
            failed: Future[Result] = Future()
            failed.set_exception(error)
            deliver(failed)
            return


def _executor(size: int) -> Any:
    # loky's processes do not import `__main__` again, so a script needs no main guard.
    from loky import ProcessPoolExecutor

    with _lock:
        key = os.getpid(), size
        try:
            _executors[key].submit(int)
        except (KeyError, RuntimeError):
            _executors[key] = ProcessPoolExecutor(
                size, timeout=_IDLE_SECONDS, env=ONE_THREAD, initializer=signal.signal, initargs=_IGNORE_CTRL_C
            )
        return _executors[key]


def _warm_up() -> None:
    import_module("rubricator.pipeline")
