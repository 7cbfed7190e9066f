"""Plots that are known by the labels on a picture: a pie with its shares, or an image with names typed over it."""

# Compiled with Cython.

from rubricator.geometry import Rectangle, enclosing, median, nearest
from rubricator.layout.charts.numbers import is_numeric
from rubricator.layout.charts.plot import Plot, plot_at
from rubricator.layout.figures import distance
from rubricator.layout.runs import Run, box_of, is_prose
from rubricator.read.page import CURVE, IMAGE
from rubricator.read.words import Graphic

_FEWEST_LABELS, _MOST_INK, _NEAR_EMS = 3, 0.12, 2.5


def plot_of_picture(picture: Rectangle, runs: list[Run], graphics: list[Graphic], text: set[Run]) -> Plot | None:
    """`text` is the page's running text. A picture under some of that is a backdrop."""
    inside: list[Run] = [run for run in runs if picture.holds_centre_of(box_of(run))]
    inked = sum([run.width() * run.size for run in inside], 0.0)
    if inked > _MOST_INK * picture.area() or any([run in text for run in inside]) or _are_cells(inside):
        return None
    parts: list[Graphic] = [graphic for graphic in graphics if picture.holds_centre_of(graphic)]
    if _is_pie(picture, parts):
        shares = [run for run in runs if _is_share(run) and _is_near(run, picture)]
        values: list[Run] = shares or [run for run in inside if is_numeric(run.words[-1].text)]
        if len(values) < 2 and _has_wedges(picture, parts):
            values = [run for run in runs if run not in text and _is_near(run, picture)]
        if len(values) > 1:
            box = enclosing([picture, *[box_of(run) for run in values]])
            return plot_at(box, median([run.size for run in values]))
    is_image = any([part.kind == IMAGE and 0.6 < part.area() / picture.area() < 1.01 for part in parts])
    if not is_image or len(inside) < _FEWEST_LABELS or not text or _is_one_stack(inside):
        return None
    # A title on a photograph is larger than the text.
    is_small = max([run.size for run in inside]) < 1.1 * median([run.size for run in runs if run in text])
    return plot_at(picture, median([run.size for run in inside])) if is_small else None


def may_be_labelled(picture: Rectangle, runs: list[Run]) -> bool:
    """A quick test, which most photographs and logos fail."""
    count = 0
    for run in runs:
        if _is_near(run, picture) and (not is_prose(run) or _is_share(run) or picture.holds_centre_of(box_of(run))):
            count += 1
    return count > 1


def _is_near(run: Run, picture: Rectangle) -> bool:
    return distance(box_of(run), picture) < _NEAR_EMS * run.size


def _is_share(run: Run) -> bool:
    return len(run.words) <= 4 and run.words[-1].text.rstrip(")").endswith("%")


def _is_pie(picture: Rectangle, parts: list[Graphic]) -> bool:
    """Its slices have several shades, and their boxes meet."""
    least = 0.02 * picture.area()
    slices: list[Graphic] = [part for part in parts if part.kind == CURVE and part.shade >= 0 and part.area() > least]
    covered = sum([one.area() for one in slices], 0.0)
    is_round = 0.5 < picture.width() / picture.height() < 2
    return is_round and len({one.shade for one in slices}) > 1 and covered > 0.5 * picture.area()


def _has_wedges(picture: Rectangle, parts: list[Graphic]) -> bool:
    """Whether several shapes have an edge at its centre, as no logo's have."""
    x, y, count = picture.centre_x(), picture.centre_y(), 0
    for part in parts:
        to_edge = min(min(abs(part.left - x), abs(part.right - x)), min(abs(part.top - y), abs(part.bottom - y)))
        if part.kind != IMAGE and to_edge < 0.03 * picture.width() and part.area() > 0.02 * picture.area():
            count += 1
    return count >= _FEWEST_LABELS and 0.85 < picture.width() / picture.height() < 1.18


def _is_one_stack(runs: list[Run]) -> bool:
    """An address or a motto has its lines one under the other, while labels are scattered."""
    return max([run.left for run in runs]) < min([run.right for run in runs])


def _are_cells(runs: list[Run]) -> bool:
    """Whether most stand in rows, as in a table or a form over a tint."""
    rows = {nearest(run.baseline) for run in runs}
    return len(rows) >= 3 and len(runs) >= 1.8 * len(rows)
