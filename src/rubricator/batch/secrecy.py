"""Passwords and URL credentials go to a cluster only if they are encrypted or stay on this machine."""

import ipaddress
import re
from urllib.parse import urlsplit

from rubricator.errors import FileAccessError, needing_extra

with needing_extra("cluster", "--cluster"):
    from distributed.comm.addressing import parse_address

# "user:password@", a token as a web address's user, and any query, since each store names its signatures differently.
_CREDENTIALS = re.compile(r"://[^/:]*:[^/]*@|https?://[^/]*@|://.*\?", re.I)


def secret_among(password: str | None, *places: str | None) -> str | None:
    """What to call the secret in a message, if there is one."""
    if password:
        return "the password"
    return "a URL's credentials or query" if any(_CREDENTIALS.search(text or "") for text in places) else None


def is_encrypted(address: str) -> bool:
    return parse_address(address)[0] in ("tls", "wss")


def refuse_to_expose(secret: str | None, address: str) -> None:
    """`address` is a scheduler's or a worker's. No name is looked up, so nothing leaves this machine."""
    if secret and not is_encrypted(address) and not _is_loopback(address):
        cause = f"{secret} would travel there unencrypted; use tls:// for the scheduler and the workers"
        raise FileAccessError(address, cause)


def _is_loopback(address: str) -> bool:
    try:
        host = urlsplit("//" + parse_address(address)[1]).hostname or ""
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False
