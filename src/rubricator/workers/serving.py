"""A worker's side of the pipes: it takes a task, reports progress, and answers."""

import os
import pickle
import signal
import sys
import threading
from contextlib import suppress
from typing import IO, Any, NoReturn

from rubricator.workers import collect_less

# The worker's first line ends in this and its process id. Whatever Python printed while starting comes before.
GREETING = b"rubricator worker "
PROGRESS, RESULT, ERROR = range(3)
_LENGTH_BYTES = 8

_replies: IO[bytes] | None = None
_lock = threading.Lock()


def report_progress(*state: Any) -> None:
    """In a worker, shows that the task is not stalled, and hands any `state` to the caller's `progress`."""
    if _replies:
        with _lock:
            send(_replies, pickle.dumps((PROGRESS, state)))


def send(pipe: IO[bytes], message: bytes) -> None:
    pipe.write(len(message).to_bytes(_LENGTH_BYTES) + message)
    pipe.flush()


def receive(pipe: IO[bytes]) -> bytes:
    header = pipe.read(_LENGTH_BYTES)
    message = pipe.read(length := int.from_bytes(header))
    if len(header) < _LENGTH_BYTES or len(message) < length:
        raise EOFError
    return message


class _Terminated(BaseException):
    """Unwinds the task, so that its `finally` clauses run."""


def _terminate(*_: object) -> NoReturn:
    raise _Terminated


def serve() -> NoReturn:
    global _replies
    # Libraries and child programs get the null device in place of the pipes.
    requests = os.fdopen(os.dup(0), "rb")
    # A fork of this worker replaces the object, which must not then close a number that is in use again.
    _replies = os.fdopen(os.dup(1), "wb", closefd=False)
    for descriptor in (0, 1):
        os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
    collect_less()
    with suppress(EOFError, OSError, _Terminated):
        signal.signal(signal.SIGTERM, _terminate)
        _replies.write(b"%b%d\n" % (GREETING, os.getpid()))
        _replies.flush()
        while True:
            reply = _answer(receive(requests))
            with _lock:
                send(_replies, reply)
            del reply
    sys.stderr.flush()
    os._exit(128 + signal.SIGTERM)


def _answer(request: bytes) -> bytes:
    try:
        function, arguments = pickle.loads(request)
        return pickle.dumps((RESULT, function(*arguments)))
    except Exception as error:
        try:
            pickle.loads(reply := pickle.dumps((ERROR, error)))
        except Exception:
            return pickle.dumps((ERROR, RuntimeError(f"{type(error).__name__}: {error}")))
        return reply
