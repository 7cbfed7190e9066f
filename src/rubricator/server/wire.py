"""msgspec's structs as FastAPI's request bodies, answers and OpenAPI schemas."""

from typing import Annotated, Any

import msgspec
from fastapi import Depends, Request, Response

from rubricator.server.refusals import Problem, RefusalError

_JSON = "application/json"
_ADVICE = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "1"}}
_MEANINGS = {
    401: "The token is missing or wrong.",
    404: "There is no such thing.",
    409: "The document has changed or is not parsed yet, or there is nothing to act on.",
    413: "The size or page limit is passed.",
    422: "The request or the file is bad, or its work passed a time or memory limit.",
    429: "The queue is full.",
    507: "The disk is full, or the store cannot be read or written.",
}

components: dict[str, Any] = {}


def _content(kind: Any) -> dict[str, Any]:
    (schema,), named = msgspec.json.schema_components([kind], ref_template="#/components/schemas/{name}")
    components.update(named)
    return {"content": {_JSON: {"schema": schema}}}


def described(answer: Any, *refusals: int, status: int = 200, body: Any = None, guarded: bool = True) -> dict[str, Any]:
    """A route's keywords. `answer` is a type, a list of media types, or None. Only health is not `guarded`."""
    refusals = (*refusals, 401, 507) if guarded else refusals
    media = {"content": {name: {} for name in answer}} if isinstance(answer, list) else answer and _content(answer)
    responses = {code: {"description": _MEANINGS[code], **_content(Problem)} for code in sorted(refusals)}
    return {
        "status_code": status,
        "response_class": Response,
        "response_model": None,
        "responses": {status: media or {}, **responses, "4XX": {"description": "Refused.", **_content(Problem)}},
        "openapi_extra": body and {"requestBody": {"required": True, **_content(body)}},
    }


def body_of(kind: Any) -> Any:
    """For `Annotated[Kind, body_of(Kind)]`."""

    async def content(request: Request) -> bytes:
        return await request.body()

    def decoded(data: Annotated[bytes, Depends(content)]) -> Any:
        try:
            return msgspec.json.decode(data or b"{}", type=kind)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            raise RefusalError("invalid_request", f"the body is not what this route takes: {error}") from None

    return Depends(decoded)


def reply(value: object, status: int = 200, headers: dict[str, str] | None = None) -> Response:
    """Bytes are JSON already."""
    return Response(value if isinstance(value, bytes) else msgspec.json.encode(value), status, headers, _JSON)


def refuse(refusal: RefusalError) -> Response:
    return reply(refusal.problem, refusal.status, _ADVICE.get(refusal.status))
