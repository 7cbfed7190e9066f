"""Results on standard output; messages and progress on standard error."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rubricator.errors import FileAccessError, first_line
from rubricator.export.outline import printable


def emit(content: bytes) -> None:
    rest = memoryview(content)
    try:
        while rest:  # With PYTHONUNBUFFERED, a disk that fills up takes a part and raises nothing.
            rest = rest[sys.stdout.buffer.write(rest) :]
        sys.stdout.flush()
    except BrokenPipeError:
        raise
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes it again as it exits.
        raise FileAccessError("standard output", f"cannot write: {first_line(error)}") from None


def tell(message: str | None) -> None:
    if message:
        clear_bar = "\r\x1b[K" if sys.stderr.isatty() else ""
        print(f"{clear_bar}rubricator: {printable(message)}", file=sys.stderr)


@contextmanager
def progress_bar(unit: str) -> Iterator[Callable[[int, int | None], None]]:
    """Takes (done, total). It shows only on a terminal, and only once the work has taken a moment."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from tqdm import tqdm

    tqdm.monitor_interval = 0  # With its thread running, helpers could not be forked.
    with tqdm(unit=unit, leave=False, delay=0.2) as bar:

        def advance(done: int, total: int | None) -> None:
            bar.total = total
            bar.update(done - bar.n)

        yield advance
