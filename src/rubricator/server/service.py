"""The running service's parts, as the routes reach them."""

from collections.abc import Callable
from typing import Annotated, Any, TypeVar

from fastapi import Depends, Request
from starlette.concurrency import run_in_threadpool

from rubricator.server.desk import Desk
from rubricator.server.jobs import Jobs
from rubricator.server.lanes import Lane
from rubricator.server.metrics import Metrics
from rubricator.server.refusals import RefusalError
from rubricator.server.settings import Settings
from rubricator.server.store import Store
from rubricator.server.stored import Stored

Result = TypeVar("Result")

_VIEWERS = 2


class Service:
    """Jobs, calls that parse or export, and the page's views each have their own workers, so none waits for another."""

    def __init__(self, settings: Settings) -> None:
        self.settings, self.metrics, self.store = settings, Metrics(), Store(settings.data, settings.limits)
        self.desk = Desk(self.store)
        self.calls, self.views = Lane(settings.workers, settings), Lane(_VIEWERS, settings)
        self.jobs = Jobs(self.store, self.desk, settings, self.metrics)
        self.metrics.waiting.labels("calls").set_function(lambda: self.calls.requests)
        self.metrics.waiting.labels("views").set_function(lambda: self.views.requests)
        self.metrics.waiting.labels("jobs").set_function(lambda: len(self.jobs.unfinished))

    def warm_up(self) -> None:
        """Best called while the process has one thread: its workers are then copies of it, and ready at once."""
        self.calls.pool.warm_up()
        self.views.pool.warm_up()
        self.jobs.pool.warm_up(1)

    def close(self) -> None:
        for part in (self.jobs, self.calls, self.views, self.store):
            part.close()

    async def work_on(
        self, document: str, stored: Stored, lane: Lane, request: Request, task: Callable[..., Result], *arguments: Any
    ) -> Result:
        async with lane.turn(request):
            try:
                return await lane.call(task, stored, *arguments, name=stored.name)
            except RefusalError:
                await run_in_threadpool(self.store.summary, document)  # It may have been deleted meanwhile.
                raise


async def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


Running = Annotated[Service, Depends(_service)]
