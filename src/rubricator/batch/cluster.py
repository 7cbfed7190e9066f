"""A job on Dask distributed. Each thread of a Dask worker does what a thread of a local run does."""

import logging
import time
from concurrent.futures import CancelledError, Future
from functools import partial

from rubricator.batch.convert import PARSER
from rubricator.batch.job import Job, Report
from rubricator.batch.places import Local, Place, Remote
from rubricator.batch.plan import Item
from rubricator.batch.records import release
from rubricator.batch.secrecy import is_encrypted, refuse_to_expose, secret_among
from rubricator.errors import FileAccessError, RubricatorError, first_line, needing_extra
from rubricator.workers.limits import StoppedError
from rubricator.workers.pool import shared_pool

with needing_extra("cluster", "--cluster"):
    from distributed import Client, KilledWorker
    from distributed.comm.addressing import get_address_host

_FILES_OUT_A_THREAD, _FEWEST_FILES_OUT = 4, 16
_SECONDS_BETWEEN_COUNTS, _SECONDS_BETWEEN_LOOKS = 5, 0.5


class Cluster:
    def __init__(self, job: Job, address: str, out: Place) -> None:
        self._address, self._do = address, partial(_do, job, release(), out)
        self._password, self._out = job.conversion.options.password, out
        # Dask logs tracebacks for what gets one line here.
        for logger in ("distributed", "distributed.client"):
            logging.getLogger(logger).setLevel(logging.CRITICAL)
        try:
            self._client = Client(address, set_as_default=False)  # type: ignore[no-untyped-call]
        except Exception as error:
            raise FileAccessError(address, f"cannot reach a Dask scheduler: {first_line(error)}") from None
        # Not pure: the same call gives another result once the output is there.
        self._executor = self._client.get_executor(pure=False)  # type: ignore[no-untyped-call]
        self._workers: dict[str, int] = {}
        self._counted_at = -float("inf")

    def threads(self) -> int:
        """Workers come and go during a run."""
        if not self._workers or time.monotonic() - self._counted_at > _SECONDS_BETWEEN_COUNTS:
            try:
                self._workers = self._client.nthreads()  # type: ignore[no-untyped-call]
            except Exception:
                raise self._lost() from None
            self._counted_at = time.monotonic()
        return sum(self._workers.values())

    def room(self) -> int:
        return max(_FEWEST_FILES_OUT, _FILES_OUT_A_THREAD * self.threads())

    def submit(self, item: Item, total: int | None) -> Future[Report]:
        hosts = self._trusted_hosts(item)
        try:
            # Inside a partial, Dask does not search the arguments for its own collections.
            future: Future[Report] = self._executor.submit(partial(self._do, item), workers=hosts)
        except Exception:
            raise self._lost() from None
        return future

    def report(self, item: Item, future: Future[Report]) -> Report:
        """When a worker dies, the scheduler gives its files to others, a few times."""
        try:
            return future.result()
        except KilledWorker:
            return Report.of_error(StoppedError(str(item.source), "each Dask worker that it was given to died"), item)
        except CancelledError:
            raise self._lost() from None
        except RubricatorError:
            raise
        except Exception as error:  # A file's own failures are in its report, so the task could not even be unpickled.
            cause = f"cannot run Rubricator ({first_line(error)}); install this release on the scheduler and workers"
            raise FileAccessError(self._address, cause) from None

    def close(self) -> None:
        self._client.close()  # type: ignore[no-untyped-call]

    def _trusted_hosts(self, item: Item) -> list[str] | None:
        """The only machines that may be given this file's secrets, or None for any."""
        # The links on a web page can be signed though its own address is not.
        places = (given for given in (item.source, item.originals, self._out) if isinstance(given, Remote))
        secret = secret_among(self._password, *(text for given in places for text in (given.url, given.path)))
        if not secret:
            return None
        refuse_to_expose(secret, self._address)
        # A scheduler on this machine passes the secret on, so its workers count too.
        while not self.threads():
            time.sleep(_SECONDS_BETWEEN_LOOKS)
        for worker in self._workers:
            refuse_to_expose(secret, worker)
        # A worker that joins from elsewhere after this check must not get the file.
        return None if is_encrypted(self._address) else sorted(set(map(get_address_host, self._workers)))

    def _lost(self) -> FileAccessError:
        return FileAccessError(self._address, "lost the Dask scheduler; run the same command again to go on")


def _do(job: Job, expected_release: str, out: Place, item: Item) -> Report:
    if release() != expected_release:
        raise FileAccessError("--cluster", "a worker has another release of Rubricator; install the same one on all")
    if isinstance(out, Local) and not out.path.is_dir():
        raise FileAccessError(str(out), "a worker does not see this folder; use a shared disk or a URL")
    return job.do(item, shared_pool(PARSER))
