"""Who may ask, how much they may send, and what a browser may do with the answer."""

import hmac
import re
from ipaddress import ip_address

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from rubricator.server.refusals import RefusalError
from rubricator.server.settings import Settings
from rubricator.server.wire import refuse

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
)
_HEADERS = {
    "content-security-policy": _POLICY,
    "x-content-type-options": "nosniff",
    "cross-origin-resource-policy": "same-origin",
    "cross-origin-opener-policy": "same-origin",
    "referrer-policy": "same-origin",
    # A deleted document must not live on in a browser's cache.
    "cache-control": "no-store",
}
_HOST = re.compile(r"(?:\[([0-9a-f:]+)\]|([\w.-]+))(?::\d+)?")
# These touch nothing stored, so `Settings.open_parsing` opens them.
STATELESS = ("/api/parse", "/api/health", "/api/about", "/metrics")
_UPLOADS = ("/api/parse", "/api/documents")
_MEGABYTE = 2**20
_FORM_BYTES, _OTHER_MEGABYTES = 2**14, 4


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


class Guard:
    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app, self._settings = app, settings

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        headers, path, received = Headers(scope=scope), scope["path"], 0
        megabytes = self._settings.most_megabytes if path in _UPLOADS else _OTHER_MEGABYTES
        most, too_large = megabytes * _MEGABYTE + _FORM_BYTES, f"the upload is larger than the limit of {megabytes} MB"

        async def limited() -> Message:
            nonlocal received
            message = await receive()
            if (received := received + len(message.get("body", b""))) > most:
                raise HTTPException(413, too_large)  # FastAPI would turn any other error into a 400.
            return message

        async def hardened(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        has_token = _has_token(headers, self._settings.token)
        scope.setdefault("state", {})["has_token"] = has_token
        refusal = None if has_token else self._check_stranger(path, headers)
        if not refusal and int(headers.get("content-length", 0)) > most:
            refusal = RefusalError("too_large", too_large)
        await (refuse(refusal) if refusal else self._app)(scope, limited, hardened)

    def _check_stranger(self, path: str, headers: Headers) -> RefusalError | None:
        """What may be asked without the token."""
        if self._settings.open_parsing and path in STATELESS:
            return _check_site(headers)
        if path in ("/", "/api/health", "/openapi.json") or path.startswith("/page/"):
            return None
        return RefusalError.unauthorized()


def _has_token(headers: Headers, token: str) -> bool:
    """A browser never sends it unasked, so another site's page gains nothing by a request."""
    scheme, _, sent = headers.get("authorization", "").partition(" ")
    return scheme.lower() == "bearer" and hmac.compare_digest(sent.encode(), token.encode())


def _check_site(headers: Headers) -> RefusalError | None:
    """The Host stops a site that points its own name at this machine, and the others stop one that asks openly."""
    host = headers.get("host", "").lower()
    if not (match := _HOST.fullmatch(host)) or not is_loopback(match[1] or match[2]):
        return RefusalError("forbidden", "without a token, the service answers only as localhost or a loopback address")
    is_ours = headers.get("origin") in (None, f"http://{host}")
    if is_ours and headers.get("sec-fetch-site", "none") in ("none", "same-origin"):
        return None
    return RefusalError("forbidden", "requests from another site's page are refused")
