"""What a file says of itself."""

from msgspec import Struct


class Metadata(Struct, frozen=True):
    """As the file states it, which need not be true. `creator` and `producer` name programs. Dates are in ISO 8601."""

    title: str | None = None
    author: str | None = None
    subject: str | None = None
    keywords: str | None = None
    creator: str | None = None
    producer: str | None = None
    created: str | None = None
    modified: str | None = None
