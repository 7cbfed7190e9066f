"""Everything that is drawn on a page, with its forms opened up."""

# Compiled with Cython.

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import final

from rubricator.geometry import Rectangle
from rubricator.read.limits import within
from rubricator.read.page import MOST_PIXELS
from rubricator.read.pdf.binding import Function, scratch_float, scratch_int
from rubricator.read.pdf.frame import bounded

TEXT, PATH, BITMAP, _SHADING, _FORM = range(1, 6)  # pdfium's types of object
_LOOK_AHEAD = 16

_PAGE_COUNT: Function = Function("FPDFPage_CountObjects")
_PAGE_OBJECT: Function = Function("FPDFPage_GetObject")
_FORM_COUNT: Function = Function("FPDFFormObj_CountObjects")
_FORM_OBJECT: Function = Function("FPDFFormObj_GetObject")
_TYPE: Function = Function("FPDFPageObj_GetType")
_BOUNDS: Function = Function("FPDFPageObj_GetBounds")
_MATRIX: Function = Function("FPDFPageObj_GetMatrix")
_PIXEL_SIZE: Function = Function("FPDFImageObj_GetImagePixelSize")
_SET_ACTIVE: Function = Function("FPDFPageObj_SetIsActive")


@final
@dataclass(slots=True, eq=False)
class PageObject(Rectangle):
    """Its box is unplaced. That of a text object is in the space of the form that holds it, as its clip is."""

    handle: int = 0
    kind: int = 0
    depth: int = 0  # its place in the painting order
    holder: int = 0  # the handle of the innermost form that holds it, or 0
    form: int = 0  # that of the outermost

    def measure(self) -> None:
        _BOUNDS.ask(self.handle)
        self.left, self.bottom = bounded(scratch_float(0)), -bounded(scratch_float(1))
        self.right, self.top = bounded(scratch_float(2)), -bounded(scratch_float(3))

    def pixel_count(self) -> float:
        """Of a bitmap; 0 for any other object."""
        _PIXEL_SIZE.ask(self.handle)
        return abs(float(scratch_int(0)) * scratch_int(1))


@final
class ObjectFinder:
    """Finds objects by their handles. That is quickest in about the order in which they are painted."""

    _objects: list[PageObject]
    _depths: dict[int, int]
    _last: int

    def __init__(self, objects: list[PageObject]) -> None:
        self._objects, self._depths, self._last = objects, {}, 0

    def find(self, handle: int) -> PageObject:
        for depth in range(self._last, min(self._last + _LOOK_AHEAD, len(self._objects))):
            if self._objects[depth].handle == handle:
                self._last = depth
                return self._objects[depth]
        if not self._depths:
            self._depths = {one.handle: one.depth for one in self._objects}
        self._last = self._depths[handle]
        return self._objects[self._last]


def list_objects(page: int, limit: int) -> list[PageObject]:
    """In painting order. `limit` is how many there may be, forms included."""
    objects: list[PageObject] = []
    _add_objects(objects, page, 0, 0, limit)
    return objects


def _add_objects(objects: list[PageObject], page: int, holder: int, form: int, limit: int) -> int:
    """Those of the form `holder`, or else of the page. Returns what is left of the limit."""
    count = max(_FORM_COUNT.number(holder) if holder else _PAGE_COUNT.number(page), 0)
    limit -= within(limit, count)
    for index in range(count):
        handle = _FORM_OBJECT.handle(holder, index) if holder else _PAGE_OBJECT.handle(page, index)
        kind, depth = _TYPE.number(handle), len(objects)
        if kind == _FORM:
            limit = _add_objects(objects, page, handle, form if form else handle, limit)
            _move_out_of(handle, objects[depth:])
        else:
            one = PageObject(0.0, 0.0, 0.0, 0.0)
            one.handle, one.kind, one.depth, one.holder, one.form = handle, kind, depth, holder, form
            one.measure()
            objects.append(one)
    return limit


def _move_out_of(form: int, objects: list[PageObject]) -> None:
    """Take the boxes of a form's graphics into the space around it."""
    _MATRIX.ask(form)
    a, b, c = bounded(scratch_float(0)), bounded(scratch_float(1)), bounded(scratch_float(2))
    d, e, f = bounded(scratch_float(3)), bounded(scratch_float(4)), bounded(scratch_float(5))
    for one in objects:
        if one.kind != TEXT:
            left, bottom, right, top = one.left, -one.bottom, one.right, -one.top
            one.left = bounded(min(a * left, a * right) + min(c * bottom, c * top) + e)
            one.right = bounded(max(a * left, a * right) + max(c * bottom, c * top) + e)
            one.bottom = -bounded(min(b * left, b * right) + min(d * bottom, d * top) + f)
            one.top = -bounded(max(b * left, b * right) + max(d * bottom, d * top) + f)


def text_objects(objects: list[PageObject], narrower_than: float = 1e9) -> list[PageObject]:
    return [one for one in objects if one.kind == TEXT and one.width() < narrower_than]


def has_vast_bitmap(objects: list[PageObject]) -> bool:
    """A page that has one is never drawn."""
    return bool([one for one in objects if one.kind == BITMAP and one.pixel_count() > MOST_PIXELS])


@contextmanager
def left_out(objects: Iterable[PageObject]) -> Iterator[None]:
    """Meanwhile these objects are neither drawn nor read."""
    chosen = list(objects)
    _set_active(chosen, False)
    try:
        yield
    finally:
        _set_active(chosen, True)


def _set_active(objects: list[PageObject], is_active: bool) -> None:
    for one in objects:
        _SET_ACTIVE.number(one.handle, is_active)
