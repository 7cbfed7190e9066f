"""Building XML from any text."""

import re

from lxml import etree

from rubricator.export.controls import visible

Element = etree._Element
_NO_CHARACTERS = re.compile("[\ud800-\udfff\ufffe\uffff]")


def legal(text: str) -> str:
    """What XML forbids, or a terminal would obey, becomes its symbol, such as ␁, or else U+FFFD. Offsets stay true."""
    if text.isprintable():
        return text
    # A carriage return is written as a reference, which is harmless.
    return _NO_CHARACTERS.sub("\ufffd", "\r".join(map(visible, text.split("\r"))))


def root_element(namespace: str, name: str, /, **attributes: object) -> Element:
    """The namespace is declared as the default one, so that the elements under it need not name it."""
    return etree.Element(name, {"xmlns": namespace, **_written(attributes)})


def add(parent: Element, name: str, text: str | None = None, /, **attributes: object) -> Element:
    """Attributes that are None or False are left out."""
    element = etree.SubElement(parent, name, _written(attributes))
    if text is not None:
        element.text = legal(text)
    return element


def serialise(root: Element) -> bytes:
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True)


def _written(attributes: dict[str, object]) -> dict[str, str]:
    return {
        name: "true" if value is True else legal(value) if isinstance(value, str) else str(value)
        for name, value in attributes.items()
        if value is not None and value is not False
    }
