"""The texts and dates of a file's metadata, made tidy."""

import re
from collections.abc import Sequence
from datetime import datetime

from rubricator.document import Metadata

_LONGEST_VALUE = 2000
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
