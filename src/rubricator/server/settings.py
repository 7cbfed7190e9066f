"""What the person who starts the service chooses."""

import secrets
from dataclasses import dataclass, field
from pathlib import Path

from rubricator.options import Options
from rubricator.workers.limits import Limits


def new_token() -> str:
    return secrets.token_hex(24)


@dataclass(frozen=True)
class Settings:
    """`limits` hold for each task in a worker. `most_waiting` holds for jobs, and separately for calls.

    With `open_parsing`, this machine needs no token for what touches nothing stored.
    """

    data: Path = Path("rubricator-data")
    token: str = field(default_factory=new_token, repr=False)
    open_parsing: bool = False
    workers: int = 1
    most_megabytes: int = 200
    most_pages: int = 5000
    most_waiting: int = 256
    limits: Limits = field(default_factory=Limits)
    options: Options = field(default_factory=Options)
