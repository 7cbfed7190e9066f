"""Small PDFs for tests, drawn with reportlab. Positions count from the top left, as Rubricator's do."""

import io
from pathlib import Path

import pikepdf
from reportlab.pdfgen.canvas import Canvas

EXAMPLE = Path(__file__).parent.parent / "examples" / "services-agreement.pdf"
WIDTH, HEIGHT = 612, 792
# For `parse`, in a test that patches the parser: with no limits there is no worker.
IN_THIS_PROCESS = {"stall_limit": None, "memory_limit": None}
PROSE = [
    "The supplier shall deliver the goods to the place that the buyer names in its order, and",
    "shall bear the risk of their loss until the buyer has signed for them. The buyer shall then",
    "inspect the goods within five days and give written notice of any defect that it finds.",
]


class Sheet:
    def __init__(self):
        self._file = io.BytesIO()
        self.canvas = Canvas(self._file, (WIDTH, HEIGHT), invariant=True)

    def text(self, x, y, text, font="Times-Roman", size=11, color=(0, 0, 0), mode=0):
        self.canvas.saveState()
        self.canvas.setFillColorRGB(*color)
        self.canvas.setFont(font, size)
        self.canvas.drawString(x, HEIGHT - y, text, mode=mode)
        self.canvas.restoreState()
        return x + self.canvas.stringWidth(text, font, size)

    def lines(self, x, y, lines=PROSE, **style):
        for line in lines:
            self.text(x, y, line, **style)
            y += 14
        return y + 10

    def box(self, left, top, right, bottom, color=(0, 0, 0), alpha=1):
        self.canvas.saveState()
        self.canvas.setFillColorRGB(*color, alpha=alpha)
        self.canvas.rect(left, HEIGHT - bottom, right - left, bottom - top, stroke=0, fill=1)
        self.canvas.restoreState()

    def next_page(self):
        self.canvas.showPage()

    def pdf(self):
        self.canvas.save()
        return self._file.getvalue()


def edited(pdf, change=None, **saving):
    result = io.BytesIO()
    with pikepdf.open(io.BytesIO(pdf)) as opened:
        if change:
            change(opened)
        opened.save(result, **saving)
    return result.getvalue()


def with_bookmarks(pdf, bookmarks):
    """`bookmarks` are (text, page, level)."""

    def add(opened):
        with opened.open_outline() as outline:
            open_lists = [outline.root]
            for text, page, level in bookmarks:
                del open_lists[level:]
                item = pikepdf.OutlineItem(text, page - 1)
                open_lists[-1].append(item)
                open_lists.append(item.children)

    return edited(pdf, add)


def repeated(pdf, times):
    def repeat(opened):
        opened.pages.extend(list(opened.pages) * (times - 1))

    return edited(pdf, repeat)


def all_text(document):
    return " ".join(block.text for block in document.blocks)


def tree(document):
    return [(block.role, block.text, block.parent) for block in document.blocks]
