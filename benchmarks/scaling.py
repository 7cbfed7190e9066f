"""Time and memory at one size and at ten times that, on made-up documents. Needs reportlab."""

import sys
import tempfile
from pathlib import Path

from reportlab.pdfgen.canvas import Canvas
from speed import measure

SENTENCE = "The “Term {n}” means what Section {m}(a) says, and the Seller shall keep it so."


def clauses_pdf(path: Path, count: int) -> None:
    canvas = Canvas(str(path))
    for n in range(count):
        if n and n % 20 == 0:
            canvas.showPage()
        canvas.drawString(60, 780 - 34 * (n % 20), f"{n // 50 + 1}.{n % 50 + 1} " + SENTENCE.format(n=n, m=n // 50 + 1))
    canvas.save()


def clauses_text(path: Path, count: int) -> None:
    clauses = (f"{n // 50 + 1}.{n % 50 + 1} " + SENTENCE.format(n=n, m=n // 50 + 1) for n in range(count))
    path.write_text("\n\n".join(clauses), encoding="utf-8")


def crowded_page(path: Path, count: int) -> None:
    canvas = Canvas(str(path), (4000, 4000))
    canvas.setFont("Helvetica", 4)
    for n in range(count):
        x, y = 20 + 19 * (n % 200), 3980 - 15 * (n // 200)
        canvas.drawString(x, y, f"w{n}")
        canvas.rect(x - 1, y - 3, 18, 10)
        canvas.circle(x + 16, y + 8, 1.5)
    canvas.save()


CASES = [
    ("clauses, PDF", clauses_pdf, "pdf", 2000),
    ("clauses, text", clauses_text, "txt", 2000),
    ("words and twice as many paths on one page", crowded_page, "pdf", 5000),
]

if __name__ == "__main__":
    print("| Input | Size | Wall seconds | Peak MB |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        for title, write, extension, size in CASES:
            for count in (size, 10 * size):
                write(path := Path(scratch, f"input.{extension}"), count)
                command = [sys.executable, "-m", "rubricator", "parse", path, "--to", "json", "--jobs", "1"]
                wall, _, memory = measure([*command, "--contract", "yes"])
                print(f"| {title} | {count:,} | {wall:.2f} | {memory:.0f} |", flush=True)
