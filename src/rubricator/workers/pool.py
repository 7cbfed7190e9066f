"""Warm worker processes: `Pool` runs tasks under limits, and `share_out` lends helpers to one long job.

Tasks, their arguments and their results must be picklable, so a task is a function at the top of a module.
"""

import atexit
import os
import queue
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from importlib import import_module
from typing import Any, TypeVar

from rubricator.workers.launch import can_fork
from rubricator.workers.limits import Limits, StoppedError
from rubricator.workers.worker import Worker

Task = TypeVar("Task")
Result = TypeVar("Result")

# The name in the error of a helper that crashes.
HELPER = "a helper"
_IDLE_SECONDS = 20


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Pool:
    """Any number of threads may `call`. At most `size` tasks run at a time, and the others wait their turn.

    Workers start when they are first needed, or at `warm_up`, and stay until `close` or until they have been idle for
    `idle_seconds`. Each first imports the modules of `preload`. One that crashes or passes a limit is replaced, and
    only its own task fails.
    """

    def __init__(self, size: int | None = None, preload: Sequence[str] = (), idle_seconds: float | None = None) -> None:
        self._preload, self._idle_seconds, self._size = preload, idle_seconds, size
        self._changed = threading.Condition()
        self._idle: list[Worker] = []
        self._lent: set[Worker] = set()
        self._timer: threading.Timer | None = None
        self._closed = False

    def __enter__(self) -> "Pool":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def warm_up(self, count: int | None = None) -> None:
        """Start workers until `count` are idle (default: all that the size allows), without waiting for them."""
        if can_fork():  # Then they inherit what is imported here.
            for module in self._preload:
                import_module(module)
        with self._changed:
            wanted = (self._size or 0) - len(self._lent) if count is None else count
            while len(self._idle) < wanted and not self._closed:
                self._idle.append(Worker(self._preload))

    def call(
        self,
        function: Callable[..., Result],
        *arguments: Any,
        name: str,
        limits: Limits | None = Limits(),  # noqa: B008
        progress: Callable[..., None] | None = None,
    ) -> Result:
        """What the function returns or raises in a worker, or a `StoppedError` for the file `name`.

        `progress` is called in this thread with whatever the task gives to `serving.report_progress`.
        """
        with self.borrow(name) as worker:
            return worker.call(function, *arguments, name=name, limits=limits, progress=progress)

    @contextmanager
    def borrow(self, name: str) -> Iterator[Worker]:
        """A worker for this thread alone. Another thread can cancel its task with `worker.stop()`."""
        with self._changed:
            self._changed.wait_for(lambda: self._closed or not self._size or len(self._lent) < self._size)
            if self._closed:
                raise StoppedError(name, "cancelled", "cancelled")
            while self._idle and not self._idle[-1].usable:
                self._idle.pop().close()
            worker = self._idle.pop() if self._idle else Worker(self._preload)
            self._lent.add(worker)
        try:
            yield worker
        finally:
            self._take_back(worker)

    def close(self) -> None:
        """End every worker. Calls in progress, and later ones, raise `StoppedError`."""
        with self._changed:
            self._closed = True
            lent = list(self._lent)
            for worker in (*lent, *self._idle):
                worker.stop()
            self._changed.notify_all()
        self._close_idle()
        for worker in lent:
            worker.wait()

    def _take_back(self, worker: Worker) -> None:
        if not (usable := worker.usable):
            worker.close()
        with self._changed:
            self._lent.remove(worker)
            self._changed.notify()
            if usable:
                self._idle.append(worker)
            if self._idle_seconds and not self._lent and not self._closed:
                if self._timer:
                    self._timer.cancel()
                self._timer = threading.Timer(self._idle_seconds, self._close_idle)
                self._timer.daemon = True
                self._timer.start()

    def _close_idle(self) -> None:
        with self._changed:
            idle, self._idle = self._idle, []
        for worker in idle:
            worker.close()


def shared_pool(*preload: str) -> Pool:
    """This process's own workers, as many as are asked for at a time."""
    return _pool_of(os.getpid(), preload, None, _IDLE_SECONDS)


def parsing_pool(*preload: str) -> Pool:
    """The workers of `rubricator.parse`. They wait longer, since a person may be typing the next call."""
    return _pool_of(os.getpid(), preload, max(core_count(), 2), 15 * _IDLE_SECONDS)


@cache
def _pool_of(pid: int, preload: tuple[str, ...], size: int | None, idle_seconds: float) -> Pool:
    pool = Pool(size, preload, idle_seconds)
    atexit.register(lambda: pool.close() if os.getpid() == pid else None)
    return pool


def share_out(
    work: Callable[[Task], Result],
    tasks: Sequence[Task],
    jobs: int,
    here: Callable[[Task], Result] | None = None,
    preload: Sequence[str] = (),
) -> Iterator[tuple[int, Result]]:
    """Each task's position and result, as they finish. `here` is a cheaper way to do the same work in this process.

    The caller works from the first moment, and a helper takes tasks only once it has started. So helpers that come
    too late to be of use cost the caller no time.
    """
    pool, waiting = shared_pool(*preload), deque(enumerate(tasks))
    finished: queue.SimpleQueue[tuple[int, Any, Exception | None]] = queue.SimpleQueue()

    def feed() -> None:
        # Where no helper can start, the caller does it all.
        with suppress(OSError, RuntimeError, StoppedError), pool.borrow(HELPER) as helper:
            helper.wait_until_ready(HELPER)
            while helper.usable and (taken := _take(waiting)):
                try:
                    finished.put((taken[0], helper.call(work, taken[1], name=HELPER), None))
                except Exception as error:
                    finished.put((taken[0], None, error))

    if (helpers := min(jobs, len(tasks)) - 1) > 0:
        with suppress(OSError):
            pool.warm_up(helpers)
    for _ in range(helpers):
        threading.Thread(target=feed, daemon=True).start()
    try:
        for _ in tasks:
            if finished.empty() and (taken := _take(waiting)):
                yield taken[0], (here or work)(taken[1])
                continue
            position, result, error = finished.get()
            if error:
                raise error
            yield position, result
    finally:
        waiting.clear()


def _take(waiting: deque[tuple[int, Task]]) -> tuple[int, Task] | None:
    try:
        return waiting.popleft()
    except IndexError:
        return None
