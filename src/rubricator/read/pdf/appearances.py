"""Drawings for the annotations that a file leaves to the viewer, and that pdfium does not draw itself."""

from decimal import Decimal

import pikepdf
from pikepdf import Array, Dictionary, Name

# For a colour of so many components, the operators that set it for filling and for stroking.
_COLOR_OPERATORS = {1: ("g", "G"), 3: ("rg", "RG"), 4: ("k", "K")}


def missing_drawings(pdf: pikepdf.Pdf, index: int) -> dict[int, str]:
    """Drawing operators by the annotation's index: lines, polygons, and the ground of a typed-on note."""
    annotations = pdf.pages[index].obj.get(Name.Annots)
    listed: list[object] = list(iter(annotations)) if isinstance(annotations, Array) else []
    return {place: _drawing(one) for place, one in enumerate(listed) if isinstance(one, Dictionary)}


def _drawing(annotation: Dictionary) -> str:
    kind, is_opaque = annotation.get(Name.Subtype), (_numbers(annotation.get(Name.CA)) or [1])[0] > 0.5
    fill = _color(annotation.get(Name.C if kind == Name.FreeText else Name.IC), stroking=False) * is_opaque
    if kind == Name.FreeText and fill and len(box := _numbers(annotation.get(Name.Rect))) == 4:
        return f"q {fill} {box[0]:f} {box[1]:f} {box[2] - box[0]:f} {box[3] - box[1]:f} re f Q "
    points = _numbers(annotation.get(Name.L if kind == Name.Line else Name.Vertices))
    if len(points) < 4:
        return ""
    style = annotation.get(Name.BS)
    stated = _numbers(style.get(Name.W)) if isinstance(style, Dictionary) else _numbers(annotation.get(Name.Border))[2:]
    width = (stated or [1])[0]
    stroke = _color(annotation.get(Name.C), stroking=True) * (is_opaque and width > 0)
    corners = zip(points[::2], points[1::2], strict=False)
    path = " ".join(f"{x:f} {y:f} {'l' if place else 'm'}" for place, (x, y) in enumerate(corners))
    paint = ("b" if stroke else "f") if kind == Name.Polygon and fill else "s" if kind == Name.Polygon else "S"
    return f"q {fill} {stroke} {width:f} w {path} {paint} Q" if stroke or paint == "f" else ""


def _color(value: object, stroking: bool) -> str:
    """Nothing for a transparent one."""
    parts = _numbers(value)
    operators = _COLOR_OPERATORS.get(len(parts))
    return " ".join([*(f"{part:f}" for part in parts), operators[stroking]]) if operators else ""


def _numbers(value: object) -> list[float]:
    items: list[object] = list(iter(value)) if isinstance(value, Array) else [value]
    return [float(item) for item in items if isinstance(item, int | float | Decimal)]
