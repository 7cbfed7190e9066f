"""Input past a limit is refused, and the rest of its file is still read. The limits are lowered to keep this quick."""

import pytest
from pdfs import IN_THIS_PROCESS, PROSE, Sheet, all_text, repeated

import rubricator


def many_letters(sheet):
    sheet.lines(72, 100, PROSE * 4)


def many_paths(sheet):
    sheet.text(72, 100, " ".join("many words"))
    for left in range(400):
        sheet.box(left, 90, left + 4, 110, (0.9, 0.9, 0.9))


def many_paths_in_forms(sheet):
    sheet.canvas.beginForm("paths")
    for left in range(20):
        sheet.box(left, 90, left + 4, 110)
    sheet.canvas.endForm()
    for _ in range(20):
        sheet.canvas.doForm("paths")


def many_links(sheet):
    for top in range(400):
        sheet.canvas.linkURL("https://example.org/", (0, top, 9, top + 1))


@pytest.mark.parametrize(
    ("limit", "draw"),
    [
        ("pdf.loading.MOST_CHARACTERS", many_letters),
        ("pdf.loading.MOST_OBJECTS", many_paths),
        ("pdf.loading.MOST_OBJECTS", many_paths_in_forms),
        ("limits._MOST_PAIRS", many_paths),
        ("pdf.loading.MOST_ANNOTATIONS", many_links),
    ],
)
def test_a_page_that_holds_too_much_is_reported(limit, draw, monkeypatch):
    monkeypatch.setattr(f"rubricator.read.{limit}", 300)
    sheet = Sheet()
    draw(sheet)
    sheet.next_page()
    sheet.lines(72, 100)
    with pytest.warns(rubricator.PageWarning, match="page 1: .*too many"):
        document = rubricator.parse(sheet.pdf(), **IN_THIS_PROCESS)
    assert [page.problem for page in document.pages] == ["too_large", None]
    assert all_text(document) == " ".join(PROSE)


def test_too_many_pages_are_refused_but_some_can_be_chosen(monkeypatch):
    monkeypatch.setattr("rubricator.options.MOST_PAGES", 3)
    sheet = Sheet()
    sheet.lines(72, 100)
    pdf = repeated(sheet.pdf(), 4)
    with pytest.raises(rubricator.InvalidFileError, match="4 pages and the limit is 3"):
        rubricator.parse(pdf, **IN_THIS_PROCESS)
    assert len(rubricator.parse(pdf, pages="2-4", **IN_THIS_PROCESS).pages) == 3


def test_too_long_a_text_is_refused(monkeypatch):
    monkeypatch.setattr("rubricator.read.text.MOST_TEXT", 50)
    with pytest.raises(rubricator.InvalidFileError, match="the limit is 50 characters"):
        rubricator.parse_text(PROSE[0])
