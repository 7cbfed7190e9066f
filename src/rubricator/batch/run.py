"""A job over all the files of a plan, on this machine or on a cluster, with only a few in hand at a time."""

import heapq
import queue
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Protocol

from rubricator.batch.convert import PARSER
from rubricator.batch.job import Job, Report
from rubricator.batch.places import Local
from rubricator.batch.plan import Item
from rubricator.workers.launch import can_fork
from rubricator.workers.pool import Pool

_LOOKAHEAD = 1000
# While some threads wait for a store, others keep the workers busy.
_THREADS_A_WORKER_FOR_URLS = 4


class Runner(Protocol):
    def room(self) -> int:
        """How many files should be out at a time."""

    def submit(self, item: Item, total: int | None) -> Future[Report]:
        """`total` is the number of files in the run, once that is known."""

    def report(self, item: Item, future: Future[Report]) -> Report: ...

    def close(self) -> None: ...


class ThisMachine:
    def __init__(self, job: Job, jobs: int, uses_urls: bool) -> None:
        self._job, self._jobs, self._pool = job, jobs, Pool(jobs, [PARSER])
        self._thread_count = jobs * (_THREADS_A_WORKER_FOR_URLS if uses_urls else 1)
        self._threads = ThreadPoolExecutor(self._thread_count)

    def room(self) -> int:
        return 2 * self._thread_count

    def submit(self, item: Item, total: int | None) -> Future[Report]:
        workers = min(self._jobs, total or self._jobs)
        if can_fork():  # That is before the first thread starts. Other workers start once a file needs them.
            self._pool.warm_up(workers)
        # With fewer files than cores, the spare ones share in each file's pages.
        return self._threads.submit(self._job.do, item, self._pool, self._job.limits.processes(self._jobs // workers))

    def report(self, item: Item, future: Future[Report]) -> Report:
        return future.result()

    def close(self) -> None:
        self._pool.close()
        self._threads.shutdown(cancel_futures=True)


def run_all(items: Iterable[Item], runner: Runner) -> Iterator[tuple[Report, int | None]]:
    """Each file's report as it finishes, with the number of files once that is known."""
    out: dict[Future[Report], Item] = {}
    finished: queue.SimpleQueue[Future[Report]] = queue.SimpleQueue()

    def collect() -> Report:
        future = finished.get()
        return runner.report(out.pop(future), future)

    for item, total in _largest_first(items):
        while len(out) >= runner.room():
            yield collect(), total
        out[future := runner.submit(item, total)] = item
        future.add_done_callback(finished.put)
    while out:
        yield collect(), total


def _largest_first(items: Iterable[Item]) -> Iterator[tuple[Item, int | None]]:
    """Among those in view, so that no long file is left to run alone at the end."""
    in_view: list[tuple[int, int, Item]] = []
    for total, item in enumerate(items, 1):
        facts = item.source.facts() if isinstance(item.source, Local) else None
        heapq.heappush(in_view, (-facts.size if facts else 0, total, item))
        if len(in_view) > _LOOKAHEAD:
            yield heapq.heappop(in_view)[2], None
    while in_view:
        yield heapq.heappop(in_view)[2], total
