"""Control characters, which a terminal would obey. No text format holds one, but for the tab and the line feed."""

import re

_SYMBOLS = {
    **{code: 0x2400 + code for code in range(0x20) if chr(code) not in "\t\n"},
    0x7F: ord("␡"),
    **dict.fromkeys(range(0x80, 0xA0), ord("\ufffd")),
}
_HARMLESS = bytes(code for code in range(256) if code not in _SYMBOLS)
_C1_IN_UTF8 = re.compile(rb"\xc2([\x80-\x9f])")


def visible(text: str) -> str:
    """Each control character becomes its symbol, such as ␛, or else U+FFFD. Offsets stay true."""
    # Nearly every text has none, and this finds that out several times faster than a search.
    has_controls = text.encode("latin-1", "ignore").translate(None, _HARMLESS)
    return text.translate(_SYMBOLS) if has_controls else text


def escaped(json: bytes) -> bytes:
    """The same JSON with escapes for DEL and the C1 controls, which an encoder leaves as they are."""
    return _C1_IN_UTF8.sub(lambda found: rb"\u00%x" % found[1][0], json).replace(b"\x7f", rb"\u007f")
