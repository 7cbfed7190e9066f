"""The order in which the blocks of a scanned page are read, by their boxes alone.

The words are then written in this order, which `layout.columns` takes as evidence, as it does a PDF's order of drawing.
"""

from collections.abc import Iterable
from operator import attrgetter

from rubricator.geometry import Rectangle, enclosing, split_at_gaps

_NARROWEST_COLUMN = 0.18
_MOST_INSET, _MOST_INSET_OF_PAGE = 0.2, 0.004


def reading_order(edges: Iterable[Iterable[float]]) -> list[int]:
    """Down the page, but each of two columns to its end. Neighbouring boxes may overlap a little."""
    if not (boxes := [Rectangle(*map(float, box)) for box in edges]):
        return []
    page = enclosing(boxes).box()
    boxes = [_inset(box, _MOST_INSET_OF_PAGE * (max(page) - min(page))) for box in boxes]
    narrowest = _NARROWEST_COLUMN * enclosing(boxes).width()
    ordered, pending = [], [boxes]
    while pending:
        group = pending.pop()
        parts = _columns(group, narrowest)
        if len(parts) == 1:
            parts = _bands(group, narrowest)
        if len(parts) == 1:
            parts = split_at_gaps(group, downwards=False)
        if len(parts) == 1:
            ordered += sorted(group, key=attrgetter("top"))
        else:
            pending += parts[::-1]
    positions = {box: position for position, box in enumerate(boxes)}
    return [positions[box] for box in ordered]


def _inset(box: Rectangle, most: float) -> Rectangle:
    across, down = min(_MOST_INSET * box.width(), most), min(_MOST_INSET * box.height(), most)
    return Rectangle(box.left + across, box.top + down, box.right - across, box.bottom - down)


def _columns(group: list[Rectangle], narrowest: float) -> list[list[Rectangle]]:
    """Numbers that hang in the margin are no column, and nor are boxes that have nothing beside them."""
    columns: list[list[Rectangle]] = []
    for part in split_at_gaps(group, downwards=False):
        if columns and enclosing(columns[-1]).width() < narrowest:
            columns[-1] += part
        else:
            columns.append(part)
    boxes = [enclosing(column) for column in columns]
    side_by_side = max(box.top for box in boxes) < min(box.bottom for box in boxes)
    return columns if side_by_side and boxes[-1].width() >= narrowest else [group]


def _bands(group: list[Rectangle], narrowest: float) -> list[list[Rectangle]]:
    """Where paragraphs end at one height in both columns, the columns still go on."""
    bands: list[list[Rectangle]] = []
    count = 1
    for band in split_at_gaps(group, downwards=True):
        if count > 1 and len(_columns(bands[-1] + band, narrowest)) > 1:
            bands[-1] += band
        else:
            bands.append(band)
            count = len(_columns(band, narrowest))
    return bands
