"""Health, metrics, and what the service offers."""

from fastapi import APIRouter, Request, Response
from msgspec import Struct
from prometheus_client import generate_latest

from rubricator.document import FURNITURE, ROLES, ZONES, Role, Zone
from rubricator.export import FORMATS
from rubricator.server.service import Running
from rubricator.server.wire import described, reply

router = APIRouter(tags=["status"])


class Health(Struct, frozen=True):
    status: str = "ok"


class About(Struct, frozen=True):
    """`formats` gives each one's extension."""

    version: str
    roles: tuple[Role, ...]
    furniture: list[Role]
    zones: tuple[Zone, ...]
    formats: dict[str, str]
    most_megabytes: int
    most_pages: int


@router.get("/api/health", **described(Health, guarded=False))
async def get_health() -> Response:
    """Answers at once, however busy the workers are. It needs no token."""
    return reply(Health())


@router.get("/api/about", **described(About))
async def get_about(service: Running, request: Request) -> Response:
    """The version, the names that the service knows, and its limits."""
    formats = {name: form.extension for name, form in FORMATS.items()}
    limits = service.settings.most_megabytes, service.settings.most_pages
    return reply(About(request.app.version, ROLES, sorted(FURNITURE), ZONES, formats, *limits))


@router.get("/metrics", **described(["text/plain"]))
def get_metrics(service: Running) -> Response:
    """In Prometheus's text format."""
    return Response(generate_latest(service.metrics.registry), media_type="text/plain; version=0.0.4")
