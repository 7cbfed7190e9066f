"""The texts and dates of a file's metadata, made tidy."""

import re
from collections.abc import Sequence
from datetime import datetime

from msgspec.structs import replace

from rubricator.document import Metadata

_LONGEST_VALUE = 2000
_WORD = re.compile(r"[\u2e80-\u9fff]|[^\W_\u2e80-\u9fff]{2,}").findall  # an ideograph is a word by itself
# A PDF writes D:20240131093000+01'00', and Word 2024-01-31T09:30:00Z. Both may stop after any part.
_DATE = re.compile(
    r"(?:D:)?(\d{4})(?:-?(\d\d)(?:-?(\d\d)(?:[T ]?(\d\d)(?::?(\d\d)(?::?(\d\d)(?:\.\d+)?)?)?"
    r"(?:(Z)[0':]*|([+-]\d\d)[':]?(\d\d)?'?)?)?)?)?",
    re.ASCII,
).fullmatch


def metadata_of(texts: Sequence[str], created: str, modified: str) -> Metadata | None:
    """`texts` are in the order of the fields. None if the file states nothing."""
    tidied = [" ".join(text[:_LONGEST_VALUE].replace("\0", "").lstrip("\ufeff").split()) or None for text in texts]
    values = [*tidied, iso_date(created), iso_date(modified)]
    return Metadata(*values) if any(values) else None


def without_hidden(metadata: Metadata, hidden_text: str, shown_text: str) -> Metadata:
    """A name that is blacked out on the pages is often still in the title. A field that has such a word is withheld."""
    secrets = _words(hidden_text) - _words(shown_text)
    fields = ("title", "author", "subject", "keywords")
    return replace(metadata, **{name: None for name in fields if secrets & _words(getattr(metadata, name) or "")})


def _words(text: str) -> set[str]:
    return set(_WORD(text.casefold()))


def iso_date(text: str) -> str | None:
    """No more exact than the text is. None for what is no date."""
    if not (match := _DATE(text.strip())):
        return None
    year, month, day, hour, minute, second, utc, zone_hours, zone_minutes = match.groups()
    zone = utc or (f"{zone_hours}:{zone_minutes or '00'}" if zone_hours else "")
    whole = f"{year}-{month or '01'}-{day or '01'}T{hour or '00'}:{minute or '00'}:{second or '00'}{zone}"
    try:
        datetime.fromisoformat(whole)
    except ValueError:
        return None
    return whole if hour else "-".join(filter(None, (year, month, day)))
