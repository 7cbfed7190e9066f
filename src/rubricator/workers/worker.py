"""One worker process, as its parent sees it."""

import pickle
import signal
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib import import_module
from typing import Any, TypeVar, cast

from rubricator.workers import collect_less, guard, serving
from rubricator.workers.launch import launch
from rubricator.workers.limits import Limits, Reason, StoppedError, Watch

Result = TypeVar("Result")

_STARTING = Limits(seconds=300, stalled_seconds=None, megabytes=None)


class Worker:
    """It starts at once and imports `preload` meanwhile. One thread at a time may call; any may `stop`."""

    def __init__(self, preload: Sequence[str] = ()) -> None:
        self._lock = threading.Lock()
        self._pid: int | None = None
        self._busy = self._bloated = False
        self._stopped: tuple[str, Reason] | None = None
        self._watch = Watch(self._end)
        self._process, self._requests, self._replies, self._lifeline = launch()
        with suppress(OSError):
            serving.send(self._requests, pickle.dumps((_preload, (tuple(preload),))))

    @property
    def usable(self) -> bool:
        return not (self._stopped or self._bloated) and self._process.poll() is None

    def wait_until_ready(self, name: str) -> None:
        if self._pid is None:
            self._exchange(None, name, _STARTING, None)

    def call(
        self,
        function: Callable[..., Result],
        *arguments: Any,
        name: str,
        limits: Limits | None = None,
        progress: Callable[..., None] | None = None,
    ) -> Result:
        """What the function returns or raises in the worker, or a `StoppedError` for the file `name`."""
        request = pickle.dumps((function, arguments))
        self.wait_until_ready(name)
        return cast(Result, self._exchange(request, name, limits, progress))

    def stop(self, cause: str = "cancelled", reason: Reason = "cancelled") -> None:
        """End the process and all that it started. A call in progress raises the cause."""
        with self._lock:
            if self._stopped:
                return
            self._stopped = cause, reason
            self._watch.close()
            if self._lifeline is None:
                guard.signal_all(guard.family(self._process.pid), signal.SIGTERM)
                return
            # Closing is not enough: a fork of this process may hold the pipe too.
            with suppress(OSError), self._lifeline:
                self._lifeline.write(b"b" if self._busy else guard.IDLE)

    def wait(self) -> None:
        """After `stop`, until all is gone."""
        # With its guard killed, nobody else ends the worker.
        if self._process.wait() < 0 and self._pid and sys.platform != "win32":
            guard.kill_group(self._pid)

    def close(self) -> None:
        self.stop()
        self.wait()
        for pipe in (self._requests, self._replies):
            with suppress(OSError):
                pipe.close()

    def _exchange(
        self, request: bytes | None, name: str, limits: Limits | None, progress: Callable[..., None] | None
    ) -> Any:
        try:
            with self._watch.over(self._pid or self._process.pid, limits):
                kind, value = self._converse(request, progress)
        except BaseException:
            self.close()
            raise
        if kind is None:
            stopped = self._stopped
            self.close()
            raise StoppedError(name, *stopped or (_describe_exit(self._process.wait()), "crash"))
        # What one file leaves behind must not count against the next.
        self._bloated = bool(limits and limits.megabytes and self._watch.megabytes > limits.megabytes / 2)
        if kind == serving.RESULT:
            return value
        if isinstance(value, MemoryError):
            raise StoppedError(name, "ran out of memory", "memory")
        raise value

    def _converse(self, request: bytes | None, progress: Callable[..., None] | None) -> tuple[int | None, Any]:
        """The answer to the request, or to the first message if there is none. No kind: the worker is gone."""
        self._busy = request is not None
        while True:
            try:
                if request:
                    serving.send(self._requests, request)
                    request = None
                elif self._pid is None:
                    self._pid = self._read_greeting()
                message = serving.receive(self._replies)
            except (EOFError, OSError, ValueError):
                return None, None
            kind, value = pickle.loads(message)
            if kind != serving.PROGRESS:
                self._busy = False
                return kind, value
            self._watch.note_progress()
            if progress and value:
                progress(*value)

    def _read_greeting(self) -> int:
        for line in self._replies:
            if serving.GREETING in line:
                return int(line.split()[-1])
        raise EOFError

    def _end(self, cause: str, reason: Reason) -> None:
        self.stop(cause, reason)
        self.wait()


def _preload(modules: Sequence[str]) -> None:
    for module in modules:
        import_module(module)
    collect_less()


def _describe_exit(code: int) -> str:
    """The guard passes a signal on as 128 plus its number, as a shell does."""
    number = -code if code < 0 else code - 128
    if number not in set(signal.Signals):
        return f"the worker process ended with code {code}"
    name = signal.Signals(number).name
    if name == "SIGKILL":
        return "the worker process was killed (SIGKILL), perhaps for lack of memory"
    return f"the worker process crashed ({name})"
