"""The web application: the routes, the page, and one form for every refusal."""

import sqlite3
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from rubricator.errors import RubricatorError, first_line
from rubricator.server import wire
from rubricator.server.access import STATELESS, Guard
from rubricator.server.metrics import Measured
from rubricator.server.refusals import Code, Problem, RefusalError
from rubricator.server.routes import corrections, documents, exports, models, status
from rubricator.server.service import Service

_PAGE = Path(__file__).parent / "page"
_MEDIA_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_CODES: dict[int, Code] = {404: "not_found", 413: "too_large"}


class _Application(FastAPI):
    def openapi(self) -> dict[str, Any]:
        spec = super().openapi()
        spec["components"]["schemas"] |= wire.components
        spec["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
        # An empty requirement makes the token optional.
        opened = STATELESS if self.state.service.settings.open_parsing else ("/api/health",)
        for path, operations in spec["paths"].items():
            for operation in operations.values():
                operation["security"] = [{"token": []}, {}] if path in opened else [{"token": []}]
        return spec


def create_app(service: Service) -> FastAPI:
    """It starts the service's jobs, and closes the service when it ends."""

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        service.jobs.start()
        yield
        service.close()

    # FastAPI's own pages of documentation load scripts from the network.
    app = _Application(
        title="Rubricator",
        summary="The blocks, headings and clause tree of documents: parse, correct, export and train.",
        version=version("rubricator"),
        docs_url=None,
        redoc_url=None,
        lifespan=lifespan,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.service = service
    for routes in (exports, documents, corrections, models, status):
        app.include_router(routes.router)
    _add_page(app)
    refusals = RefusalError, RubricatorError, HTTPException, RequestValidationError, ClientDisconnect
    for kind in (*refusals, sqlite3.OperationalError):
        app.add_exception_handler(kind, _answer)
    app.add_middleware(Guard, settings=service.settings)
    app.add_middleware(Measured, metrics=service.metrics)
    return app


def _add_page(app: FastAPI) -> None:
    files = {path.relative_to(_PAGE).as_posix(): path for path in _PAGE.rglob("*") if path.suffix in _MEDIA_TYPES}

    @app.get("/page/{name:path}", include_in_schema=False)
    def page_file(name: str) -> Response:
        if name not in files:
            raise HTTPException(404)
        return Response(files[name].read_bytes(), media_type=_MEDIA_TYPES[files[name].suffix])

    @app.get("/", include_in_schema=False)
    def page() -> Response:
        return page_file("index.html")


async def _answer(_: Request, error: Exception) -> Response:
    match error:
        case HTTPException(__cause__=OSError() as cause):  # A large upload is spooled to a temporary file.
            detail = f"cannot keep the upload in a temporary file: {first_line(cause)}"
            return wire.refuse(RefusalError("storage", detail))
        case HTTPException():
            detail = error.detail.encode(errors="replace").decode()
            problem = Problem(_CODES.get(error.status_code, "invalid_request"), detail)
            return wire.reply(problem, error.status_code, dict(error.headers or {}))
        case RequestValidationError():
            faults = (f"{' '.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors())
            return wire.refuse(RefusalError("invalid_request", "; ".join(faults)))
        case ClientDisconnect():
            return wire.refuse(RefusalError("invalid_request", "the client went away"))
    return wire.refuse(RefusalError.of(error, "the store"))
