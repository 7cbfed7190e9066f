"""A font's name, weight and slant. pdfium's own weight is unreliable, so the name speaks first."""

import re
from functools import lru_cache
from typing import Any

from rubricator.read.page import Style

_SUBSET_PREFIX = re.compile(r"^(?:[A-Z]{6}\+)+")
_BOLD = re.compile(
    r"(?i:bold|black|heavy|demi|fett|gras\b|-medi(?:ital)?$|^(?:cm|ec|sf|lm)(?:ss)?(?:bx|b\d|sx|mib))"
    r"|[-.,+ ](?:B|BI|Bd\w*|Blk\w*|Hv\w*|Sb\w*)$|(?:Lin\w+[OT]|TX)[BZ]I?$"
)
_ITALIC = re.compile(
    r"(?i:ital|obli|slant|kursiv|^(?:cm|ec|sf)(?:bx)?(?:ti|sl|mi|bi))|[-.,+ ]B?I$|It$|Lin\w+[OT][BZ]?I$"
)
_KNOWN_REGULAR = re.compile(
    r"(?i)regu|roman|book|light|medium|normal|times|arial|helvet|calibri|courier|free|liberation|dejavu|^cm|math|symbol"
    r"|trebuchet|verdana|tahoma|georgia|cambria|segoe|^(?:ec|sf)rm"
)
_DINGBATS = re.compile(r"(?i)dings|dingbats|zadb|sorts|marlett|awesome|icons")
_FORCE_BOLD_FLAG, _ITALIC_FLAG = 1 << 18, 1 << 6
_BOLD_WEIGHT, _HEAVIEST = 600, 1000  # pdfium works a weight out from a stem's width, which may be nonsense


def whole_font(name: str) -> str:
    """Without the prefix that marks a subset."""
    return _SUBSET_PREFIX.sub("", name)


@lru_cache(maxsize=1024)
def describe_font(name: str, flags: int, weight: int) -> tuple[str, bool, bool]:
    """Its name, and whether it is bold and whether italic."""
    name = whole_font(name)
    heavy = bool(flags & _FORCE_BOLD_FLAG) or _BOLD_WEIGHT <= weight <= _HEAVIEST
    bold = bool(_BOLD.search(name)) or (heavy and not _KNOWN_REGULAR.search(name))
    return name, bold, bool(flags & _ITALIC_FLAG or _ITALIC.search(name))


@lru_cache(maxsize=1024)
def is_doubtful(name: str, weight: int) -> bool:
    """Whether only pdfium's weight says that the font is bold, so that its own file had better be asked."""
    return weight >= _BOLD_WEIGHT and not _BOLD.search(name) and not _KNOWN_REGULAR.search(name)


@lru_cache(maxsize=1024)
def is_dingbats(name: str) -> bool:
    """Whether the font draws signs at the codes of letters."""
    return bool(_DINGBATS.search(name))


@lru_cache(maxsize=1024)
def style_of(font: str, size: float, color: int, bold: bool, italic: bool) -> Style:
    return Style(font, size, f"#{color:06x}", bold, italic)


@lru_cache(maxsize=1024)
def restyled(style: Style, **change: Any) -> Style:
    return style._replace(**change)
