"""A report as one HTML page that needs no other file and no network. All text is escaped."""

from base64 import b64encode
from collections.abc import Callable, Iterable, Mapping, Sequence
from html import escape
from io import StringIO
from pathlib import Path
from typing import TYPE_CHECKING, NewType

from rubricator.errors import needing_extra
from rubricator.files import opened

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Html = NewType("Html", str)
Curve = tuple[Sequence[float], Sequence[float]]

_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"
_OPENING = (
    '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
    f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
)
_STYLE = """
body { font: 15px/1.45 system-ui, sans-serif; color: #1c1c1c; background: #fff; margin: 2em auto; max-width: 72em;
       padding: 0 1em }
h2 { margin-top: 1.8em }
.table { overflow-x: auto }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; margin: 0.6em 0 }
th, td { border-bottom: 1px solid #ddd; padding: 0.25em 0.7em; text-align: right }
th:first-child { text-align: left }
tbody th { font-weight: normal }
.matrix td, .matrix th { padding: 0.25em 0.45em }
.matrix thead th + th { writing-mode: vertical-rl; rotate: 180deg; text-align: left; font-weight: normal }
svg, img { max-width: 100%; height: auto }
img { border: 1px solid #ddd }
figure { display: inline-block; margin: 0.5em; max-width: 34em; vertical-align: top }
"""


def page(title: str, parts: Iterable[Html]) -> bytes:
    head = f"{_OPENING}<title>{escape(title)}</title><style>{_STYLE}</style></head>"
    body = "\n".join([f"<h1>{escape(title)}</h1>", *parts])
    return f"{head}<body>\n{body}\n</body></html>\n".encode(errors="replace")


def is_report(path: Path) -> bool:
    """Whether the file opens as `page` opens one."""
    with opened(path, str(path)) as file:
        return file.read(len(_OPENING)) == _OPENING.encode()


def heading(text: str) -> Html:
    return Html(f"<h2>{escape(text)}</h2>")


def paragraph(text: str) -> Html:
    return Html(f"<p>{escape(text)}</p>")


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> Html:
    """As for `markdown_table`: the first column holds names, and the others figures."""
    return _table("figures", header, ((name, [f"<td>{escape(c)}</td>" for c in cells]) for name, *cells in rows))


def confusion_matrix(names: Sequence[str], counts: Sequence[Sequence[int]]) -> Html:
    """A row for each true class and a column for each predicted one, shaded by the share of the row."""

    def cell(count: int, total: int, is_right: bool) -> str:
        shade = f"rgb({'46 139 87' if is_right else '200 40 30'} / {0.1 + 0.5 * count / (total or 1):.2f})"
        return f'<td style="background: {shade}">{count}</td>' if count else "<td></td>"

    rows = (
        (name, [cell(count, sum(row), column == position) for column, count in enumerate(row)])
        for position, (name, row) in enumerate(zip(names, counts, strict=True))
    )
    return _table("matrix", ["true ↓  predicted →", *names], rows)


def _table(kind: str, header: Sequence[str], rows: Iterable[tuple[str, list[str]]]) -> Html:
    head = "".join(f"<th>{escape(name)}</th>" for name in header)
    body = "\n".join(f"<tr><th>{escape(name)}</th>{''.join(cells)}</tr>" for name, cells in rows)
    inner = f"<thead><tr>{head}</tr></thead><tbody>\n{body}\n</tbody>"
    return Html(f'<div class="table"><table class="{kind}">{inner}</table></div>')


def picture(jpeg: bytes, caption: str) -> Html:
    source = f"data:image/jpeg;base64,{b64encode(jpeg).decode()}"
    return Html(f'<figure><img src="{source}" alt=""><figcaption>{escape(caption)}</figcaption></figure>')


def plot(curves: Mapping[str, Curve], x_label: str, y_label: str) -> Html:
    """Named lines, each as (x values, y values)."""

    def draw(axes: "Axes") -> None:
        lines = [axes.plot(x, y, marker="." if len(x) <= 30 else "")[0] for x, y in curves.values()]
        axes.set_ylim(bottom=0)
        axes.grid(alpha=0.3)
        axes.legend(lines, list(curves))

    return chart(draw, x_label, y_label)


def chart(draw: Callable[["Axes"], None], x_label: str, y_label: str) -> Html:
    """What `draw` puts on matplotlib's axes, as an inline SVG."""
    with needing_extra("teach", "--report"):
        from matplotlib import rc_context
        from matplotlib.figure import Figure

    drawing = StringIO()
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "rubricator", "text.parse_math": False}):
        figure = Figure(figsize=(6.4, 3.6), layout="constrained")
        draw(figure.add_subplot(xlabel=x_label, ylabel=y_label))
        figure.savefig(drawing, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))
    svg = drawing.getvalue()
    return Html(svg[svg.index("<svg") :])
