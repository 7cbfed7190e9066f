"""What pdfium does not tell of a page, read from its dictionaries. Few pages need this, so it is imported late."""

from collections import defaultdict
from collections.abc import Iterator

import pikepdf

from rubricator.read.pdf.fonts import whole_font
from rubricator.read.pdf.glyphs import GlyphNames


def glyph_names(pdf: pikepdf.Pdf, index: int) -> GlyphNames:
    """Those that the fonts of a page and of its forms give their codes."""
    names: GlyphNames = defaultdict(set)
    for holder in _page_and_forms(pdf, index):
        for font in _values(_entry(_entry(holder, "/Resources"), "/Font")):
            code, differences = 0, _entry(_entry(font, "/Encoding"), "/Differences")
            for item in iter(differences) if isinstance(differences, pikepdf.Array) else ():
                if isinstance(item, pikepdf.Name):
                    names[whole_font(_name(_entry(font, "/BaseFont"))), code].add(_name(item))
                code = item if isinstance(item, int) else code + 1
    return names


def _page_and_forms(pdf: pikepdf.Pdf, index: int) -> Iterator[object]:
    """With the forms within forms, and the images."""
    holders, seen = list[object]([pdf.pages[index].obj]), set()
    while holders:
        yield (holder := holders.pop())
        for form in _values(_entry(_entry(holder, "/Resources"), "/XObject")):
            holders += [form] * (form.objgen not in seen)
            seen.add(form.objgen)


def has_switched_off_form(pdf: pikepdf.Pdf, index: int) -> bool:
    settings = _entry(_entry(pdf.Root, "/OCProperties"), "/D")
    forms = (one for one in _page_and_forms(pdf, index) if _entry(one, "/Subtype") == "/Form")
    return not all(_is_on(_entry(form, "/OC"), settings) for form in forms)


def switched_off_annotations(pdf: pikepdf.Pdf, index: int) -> set[int]:
    """The indexes of those in a layer that a viewer does not show."""
    settings, annotations = _entry(_entry(pdf.Root, "/OCProperties"), "/D"), _entry(pdf.pages[index].obj, "/Annots")
    return {place for place, one in enumerate(_items(annotations)) if not _is_on(_entry(one, "/OC"), settings)}


def chosen_buttons(pdf: pikepdf.Pdf, index: int) -> set[int]:
    """The indexes of the widgets that their field's value names."""
    annotations = _items(_entry(pdf.pages[index].obj, "/Annots"))
    return {place for place, widget in enumerate(annotations) if _is_chosen(widget)}


def _is_chosen(widget: pikepdf.Object) -> bool:
    """With no appearances to name its states, only a field's single widget can be told to be on."""
    parent, states = _entry(widget, "/Parent"), _entry(_entry(widget, "/AP"), "/N")
    is_own = "/V" in widget
    stated = _entry(widget if is_own else parent, "/V")
    value = bytes(stated).decode(errors="replace") if isinstance(stated, pikepdf.String) else _name(stated)
    if value.lstrip("/") in ("", "Off"):
        return False
    if isinstance(states, pikepdf.Dictionary):
        return "/" + value.lstrip("/") in states.keys()  # noqa: SIM118, as `in` would parse the name
    return is_own or len(_items(_entry(parent, "/Kids"))) == 1


def switched_off_layers(pdf: pikepdf.Pdf) -> list[pikepdf.Object]:
    layers = _entry(pdf.Root, "/OCProperties")
    return [layer for layer in _items(_entry(layers, "/OCGs")) if not _is_on(layer, _entry(layers, "/D"))]


def _is_on(layer: object, settings: object) -> bool:
    """`layer` may be one, a combination of several, or None."""
    members = _items(_entry(layer, "/OCGs") if _entry(layer, "/Type") == "/OCMD" else layer)
    on, off = ({one.objgen for one in _items(_entry(settings, state))} for state in ("/ON", "/OFF"))
    starts_on = _entry(settings, "/BaseState") != "/OFF"
    states = [one.objgen not in off and (starts_on or one.objgen in on) for one in members]
    policies = {"AllOn": all(states), "AnyOff": not all(states), "AllOff": not any(states)}
    return not states or policies.get(_name(_entry(layer, "/P")), any(states))


def _entry(owner: object, key: str) -> object:
    return owner.get(key) if isinstance(owner, pikepdf.Dictionary | pikepdf.Stream) else None


def _name(value: object) -> str:
    return bytes(value)[1:].decode(errors="replace") if isinstance(value, pikepdf.Name) else ""


def _values(owner: object) -> list[pikepdf.Object]:
    values = [value for _, value in owner.items()] if isinstance(owner, pikepdf.Dictionary) else []
    return [value for value in values if isinstance(value, pikepdf.Object)]


def _items(value: object) -> list[pikepdf.Object]:
    """The dictionaries of an array, or the one that stands for it. Any other item counts as an empty one."""
    items = list(iter(value)) if isinstance(value, pikepdf.Array) else [value] * isinstance(value, pikepdf.Dictionary)
    return [item if isinstance(item, pikepdf.Dictionary) else pikepdf.Dictionary() for item in items]
