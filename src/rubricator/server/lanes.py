"""Workers for requests that wait for their answer, first come, first served."""

import asyncio
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from functools import partial
from typing import Any, TypeVar

from starlette.requests import ClientDisconnect, Request

from rubricator.server.refusals import RefusalError
from rubricator.server.settings import Settings
from rubricator.workers.pool import Pool

Result = TypeVar("Result")

PRELOAD = ("rubricator.server.tasks",)


class Lane:
    def __init__(self, size: int, settings: Settings) -> None:
        self.pool, self.requests = Pool(size, PRELOAD), 0
        self._size, self._settings = size, settings
        # One more than there are workers, so that the next task is ready the moment that a worker is.
        self._turns, self._threads = asyncio.Semaphore(size + 1), ThreadPoolExecutor(size + 1)

    @asynccontextmanager
    async def turn(self, request: Request) -> AsyncIterator[None]:
        if self.requests >= self._size + self._settings.most_waiting:
            raise RefusalError.busy(self._settings.most_waiting)
        self.requests += 1
        try:
            async with self._turns:
                if await request.is_disconnected():
                    raise ClientDisconnect
                yield
        finally:
            self.requests -= 1

    async def call(self, function: Callable[..., Result], *arguments: Any, name: str) -> Result:
        """Within a `turn`. Whatever goes wrong is a refusal that names the file."""
        call = partial(self.pool.call, function, *arguments, name=name, limits=self._settings.limits)
        try:
            return await asyncio.get_running_loop().run_in_executor(self._threads, call)
        except Exception as error:
            raise RefusalError.of(error, name) from None

    def close(self) -> None:
        self.pool.close()
        self._threads.shutdown()
