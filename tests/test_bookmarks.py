"""A copy's outline: the headings, and the file's own bookmarks for what was not parsed."""

import io

import pikepdf
import pytest
from documents import document_of, placed
from msgspec.structs import replace
from pdfs import EXAMPLE, edited, repeated, with_bookmarks
from pikepdf import Array, Dictionary, Name, String
from test_pdf_export import blank_scan, bookmarks, outline, scanned, text_layer

import rubricator
from rubricator import Document, Page, Span
from rubricator.export.pdf import to_pdf

OWN = [("One", 1, 1), ("1.1", 2, 1), ("1.2", 2, 2), ("Two", 1, 3), ("2.1", 2, 3), ("2.2", 2, 4), ("2.3", 2, 5)]
BOOK = with_bookmarks(repeated(blank_scan(), 5), [(title, page, level) for title, level, page in OWN])


def part(*headings):
    """Each is a title, its page and its parent's title. Only their pages were parsed."""
    blocks = [placed(title, "heading", title, page=page, parent=parent) for title, page, parent in headings]
    return Document(pages=tuple(Page(n, 612, 792) for n in sorted({block.page for block in blocks})), blocks=blocks)


@pytest.mark.parametrize(
    ("document", "wanted"),
    [
        (part(("ONE", 1, None), ("1.1 Fees", 1, "ONE")), [("ONE", 1, 1), ("1.1 Fees", 2, 1), *OWN[2:]]),
        (part(("2.2 Term", 4, None), ("A", 4, "2.2 Term")), [*OWN[:5], ("2.2 Term", 2, 4), ("A", 3, 4), OWN[6]]),
        (part(("Other", 3, None)), [*OWN[:4], ("Other", 2, 3), *OWN[5:]]),
        (part(("One", 1, None), ("2.3 End", 5, "One")), [OWN[0], *OWN[2:6], ("2.3 End", 2, 5)]),
    ],
    ids=["a chapter's start", "its middle", "no heading is the chapter's", "pages far apart"],
)
def test_headings_take_the_place_of_their_own_pages_bookmarks(document, wanted):
    assert bookmarks(to_pdf(document, BOOK)) == wanted


def test_an_unread_page_keeps_its_bookmarks():
    document = part(("One", 1, None), ("Noise", 2, "One"))
    document = replace(document, pages=(document.pages[0], Page(2, 612, 792, "unsure_ocr")))
    assert ("1.2", 2, 2) in bookmarks(to_pdf(document, BOOK))


@pytest.mark.parametrize(
    "choice", [("--pages", "1"), ("--pages", "2"), ("--zones", "body"), ("--zones", "attachments")]
)
def test_a_full_outline_survives_any_choice_and_stored_json(run, contract, tmp_path, choice):
    own = [(title, page, level) for title, level, page in outline(contract)]
    (tmp_path / "a.pdf").write_bytes(with_bookmarks(EXAMPLE.read_bytes(), own))
    assert run("parse", tmp_path / "a.pdf", *choice, "--to", "json", "--out", tmp_path)[0] == 0
    written = to_pdf(rubricator.load(tmp_path / "a.json"), (tmp_path / "a.pdf").read_bytes())
    assert bookmarks(written) == outline(contract)


def test_zones_keep_a_bookmark_below_their_headings_on_a_shared_page():
    def add(pdf):
        with pdf.open_outline() as own:
            own.root.extend(
                pikepdf.OutlineItem(title, 0, "XYZ", top=top) for title, top in [("Up", 760), ("Down", 200)]
            )

    blocks = placed("h", "heading", "Fees", zone="body"), placed("s", "signature", "Lee", 600, zone="signatures")
    written = to_pdf(document_of(*blocks, pages=1).in_zones("body"), edited(blank_scan(), add))
    assert [title for title, _, _ in bookmarks(written)] == ["Up", "Fees", "Down"]


def test_names_actions_and_a_loop():
    def change(pdf):
        place = Array([pdf.pages[1].obj, Name.Fit])
        pdf.Root.Dests = Dictionary(old=place)
        pdf.Root.Names = Dictionary(Dests=Dictionary(Names=[String("new"), Dictionary(D=place)]))
        targets = {
            "Stale": {"Dest": [pdf.pages[0].obj, Name.Fit]},
            "Name": {"Dest": Name.old},
            "Action": {"A": Dictionary(S=Name.GoTo, D=String("new"))},
            "Broken": {"Dest": String("nowhere")},
            "Web": {"A": Dictionary(S=Name.URI, URI="https://example.org/"), "F": 2},
        }
        entries = [pdf.make_indirect(Dictionary(Title=title, **target)) for title, target in targets.items()]
        for before, after in zip(entries, entries[1:] + entries[:1], strict=True):
            before.Next = after
        pdf.Root.Outlines = pdf.make_indirect(Dictionary(First=entries[0], Last=entries[-1]))

    written = to_pdf(part(("One", 1, None)), edited(BOOK, change))
    with pikepdf.open(io.BytesIO(written)) as pdf, pdf.open_outline(strict=True) as own:
        assert [item.title for item in own.root] == ["One", "Name", "Action", "Web"]
        assert (own.root[-1].action.URI, own.root[-1].obj.F) == ("https://example.org/", 2)


def test_hidden_text_is_in_no_bookmark_and_no_text_layer():
    spans = (Span(0, 5, "Scan", 11), Span(5, 11, "Scan", 11, hidden=True))
    partly = placed("a", "heading", "Fees secret", spans=spans)
    wholly = placed("b", "heading", "secret", 200, spans=(Span(0, 6, "Scan", 11, hidden=True),))
    written = to_pdf(scanned(partly, wholly, placed("c", "heading", "Term", 300, parent="b")), blank_scan())
    assert bookmarks(written) == [("Fees", 1, 1), ("Term", 1, 1)]
    assert text_layer(written)[0].split() == ["Fees", "Term"]
