"""What one task may use, and the watch over it."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from typing import Any, Literal

from rubricator.errors import RubricatorError
from rubricator.workers.guard import family

Reason = Literal["time", "memory", "crash", "cancelled"]

_MEGABYTES_A_PROCESS = 1024
_TICK_SECONDS = 0.2
# Listing descendants reads the whole process table, so it is not done at every tick.
_TICKS_A_LISTING = 5
# A longer tick means that this process was suspended, which is not the task's fault.
_LONGEST_TICK_SECONDS = 2.0


@dataclass(frozen=True)
class Limits:
    """Seconds in all, seconds between two reports of progress, and resident megabytes with all child processes.

    The processes together may take `spare_megabytes` more, but no single one may.
    """

    seconds: float | None = None
    stalled_seconds: float | None = 300
    megabytes: float | None = 4096
    spare_megabytes: float = 0

    def for_one_file(self, cores: int) -> "Limits":
        """With room for a process on each core, unless the user has chosen the limit."""
        if self.megabytes is None or self.megabytes != Limits.megabytes:
            return self
        return replace(self, spare_megabytes=max(cores * _MEGABYTES_A_PROCESS - self.megabytes, 0))

    def processes(self, cores: int) -> int:
        """How many may share in one task. They all count towards its memory."""
        if not self.megabytes:
            return cores
        return max(1, min(cores, int((self.megabytes + self.spare_megabytes) // _MEGABYTES_A_PROCESS)))


class StoppedError(RubricatorError):
    """The work on a file passed a limit, crashed its process or was cancelled. `reason` says which."""

    exit_code = 9

    def __init__(self, name: str, cause: str, reason: Reason = "crash") -> None:
        super().__init__(name, cause)
        self.reason = reason


class Watch:
    """Calls `stop` with the cause when a task passes its limits. One thread serves all of a worker's tasks."""

    def __init__(self, stop: Callable[[str, Reason], None]) -> None:
        self._stop = stop
        self._lock, self._closed = threading.Lock(), threading.Event()
        self._thread: threading.Thread | None = None
        self._limits: Limits | None = None
        self._processes: list[Any] = []
        self._pid = self._ticks = 0
        self._seconds = self._progressed_at = self._ticked_at = self.megabytes = 0.0

    @contextmanager
    def over(self, pid: int, limits: Limits | None) -> Iterator[None]:
        with self._lock:
            self._pid, self._limits, self._processes, self._ticks = pid, limits, [], 0
            self._seconds, self._progressed_at, self._ticked_at = 0.0, 0.0, time.monotonic()
        if limits and not self._thread:
            self._thread = threading.Thread(target=self._run, daemon=True)
            self._thread.start()
        try:
            yield
        finally:
            with self._lock:
                self._limits = None

    def note_progress(self) -> None:
        self._progressed_at = self._seconds

    def close(self) -> None:
        self._closed.set()

    def _run(self) -> None:
        while not self._closed.wait(_TICK_SECONDS):
            with self._lock:
                if self._limits and (passed := self._tick(self._limits)):
                    self._stop(*passed)
                    return

    def _tick(self, limits: Limits) -> tuple[str, Reason] | None:
        now = time.monotonic()
        self._seconds += min(now - self._ticked_at, _LONGEST_TICK_SECONDS)
        self._ticked_at, self._ticks = now, self._ticks + 1
        if limits.megabytes:
            if not (self._processes and self._ticks % _TICKS_A_LISTING):
                self._processes = family(self._pid, descendants=self._ticks > 1)
            each = list(map(_megabytes, self._processes))
            self.megabytes = max(sum(each) - limits.spare_megabytes, *each, 0)
            if self.megabytes > limits.megabytes:
                return f"stopped at the memory limit of {limits.megabytes:g} MB", "memory"
        if limits.seconds and self._seconds > limits.seconds:
            return f"stopped at the time limit of {limits.seconds:g} s", "time"
        # Progress is dated to the tick before it.
        if limits.stalled_seconds and self._seconds - self._progressed_at > limits.stalled_seconds + _TICK_SECONDS:
            return f"stopped at the stall limit, after {limits.stalled_seconds:g} s without progress", "time"
        return None


def _megabytes(process: Any) -> float:
    with suppress(Exception):
        return float(process.memory_info().rss / 2**20)
    return 0.0
