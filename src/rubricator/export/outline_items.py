"""The bookmarks that a PDF already has, and where they lead."""

from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal

import pikepdf
from pikepdf import Array, Dictionary, Name, String

from rubricator.document import Document, Page
from rubricator.export.page_space import page_space

_CONTENT = ("/Title", "/Dest", "/A", "/C", "/F", "/SE")
_DEEPEST = 100  # what stands above an item is looked up for each, so a chain would cost the square of its length


@dataclass(eq=False)
class Item:
    """`entry` is a bookmark's dictionary, without its ties to others. `top` is in points from the top of `page`."""

    entry: Dictionary
    title: str
    parent: "Item | None"
    page: int | None = None
    top: float = 0.0

    @property
    def is_action(self) -> bool:
        """It does something else than go to a page, such as open a web address or another file."""
        action = self.entry.get(Name.A)
        return isinstance(action, Dictionary) and action.get(Name.S) != Name.GoTo


def own_items(pdf: pikepdf.Pdf, pages: dict[int, pikepdf.Page], document: Document) -> list[Item]:
    """Parents before their children. pikepdf's own reader refuses outlines with faults that viewers forgive."""
    numbers = {page.obj.objgen: number for number, page in pages.items()}
    shown = {page.number: page for page in document.pages}
    items, seen = [], set()
    pending: list[tuple[object, Item | None, int]] = [(_get(pdf.Root, "/Outlines", "/First"), None, 1)]
    while pending:
        entry, parent, depth = pending.pop()
        if not isinstance(entry, Dictionary) or (entry.is_indirect and entry.objgen in seen):
            continue
        seen.add(entry.objgen)
        item = Item(Dictionary({key: entry[key] for key in _CONTENT if key in entry}), _title(entry), parent)
        target, *view = _destination(pdf, entry) or [None]
        if isinstance(target, Dictionary):
            item.page = numbers.get(target.objgen)
        elif isinstance(target, int) and target + 1 in pages:
            item.page = target + 1
        if item.page in shown:
            item.top = _top(view, shown[item.page], pages[item.page])
        items.append(item)
        pending.append((entry.get(Name.Next), parent, depth))
        pending.append((entry.get(Name.First), item if depth < _DEEPEST else parent, depth + 1))
    return items


def _title(entry: Dictionary) -> str:
    with suppress(UnicodeDecodeError):
        if isinstance(title := entry.get(Name.Title), String):
            return str(title)
    return ""


def _destination(pdf: pikepdf.Pdf, entry: Dictionary) -> list[object]:
    """A page and how to show it. A bookmark gives these itself or through an action, and either of those by a name."""
    target = _get(entry, "/A", "/D") if _get(entry, "/A", "/S") == Name.GoTo else entry.get(Name.Dest)
    if isinstance(target, Name | String):
        with suppress(pikepdf.PdfError, UnicodeDecodeError):
            name = str(target).removeprefix("/") if isinstance(target, Name) else str(target)
            target = _named(pdf, name)
    if isinstance(target, Dictionary):
        target = target.get(Name.D)
    return list(target.as_list()) if isinstance(target, Array) else []


def _named(pdf: pikepdf.Pdf, name: str) -> object:
    tree = _get(pdf.Root, "/Names", "/Dests")
    if isinstance(tree, Dictionary):
        names = pikepdf.NameTree(pdf.make_indirect(tree) if not tree.is_indirect else tree)
        if name in names:
            return names[name]
    return _get(pdf.Root, "/Dests", f"/{name}")


def _top(view: list[object], shown: Page, page: pikepdf.Page) -> float:
    kind, first, second = [*view, None, None, None][:3]
    x, y = (first or 0, second) if kind == Name.XYZ else (0, first) if kind in (Name.FitH, Name.FitBH) else (0, None)
    if not isinstance(x, int | Decimal) or not isinstance(y, int | Decimal):
        return 0.0
    # The way down the page as shown is (c, d), from its corner (e, f). Old pikepdf gets a matrix's inverse wrong.
    _, _, c, d, e, f = page_space(shown, page).shorthand
    return ((float(x) - e) * c + (float(y) - f) * d) / (c * c + d * d or 1)


def _get(value: object, *keys: str) -> object:
    for key in keys:
        value = value.get(key) if isinstance(value, Dictionary) else None
    return value
