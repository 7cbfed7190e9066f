"""A PDF portfolio is read as its cover sheet and then the documents in it."""

import io

import pikepdf
import pytest
from pdfs import Sheet, all_text, edited
from pikepdf import AttachedFileSpec, Dictionary, Name
from scans import pictures, saved
from test_annotations import SENTENCE, annotated, field

import rubricator

COVER = "Open this portfolio in a viewer that shows them."


def page(text):
    sheet = Sheet()
    sheet.text(72, 300, text)
    return sheet.pdf()


def portfolio(members, collection=True, **saving):
    def attach(pdf):
        for name, content in members.items():
            pdf.attachments[name] = AttachedFileSpec(pdf, content, filename=name)
        if collection:
            pdf.Root.Collection = Dictionary(Type=Name.Collection)

    return edited(page(COVER), attach, **saving)


def texts(document):
    return [(block.page, block.text) for block in document.blocks]


def test_its_documents_follow_the_cover():
    scan = saved(pictures(page("The rent is due monthly.")), "PNG")
    inner = portfolio({"inner.pdf": page("The deposit is held in trust.")})
    document = rubricator.parse(
        portfolio({"a.pdf": page("This lease runs five years."), "b.png": scan, "c.pdf": inner})
    )
    expected = [
        COVER,
        "This lease runs five years.",
        "The rent is due monthly.",
        COVER,
        "The deposit is held in trust.",
    ]
    assert texts(document) == list(enumerate(expected, 1))


def test_the_attachments_of_an_ordinary_pdf_are_not_its_pages():
    assert texts(rubricator.parse(portfolio({"a.pdf": page("Attached")}, collection=False))) == [(1, COVER)]


@pytest.mark.parametrize(
    "content", [b"PK\x03\x04", b"", edited(page("Locked"), encryption=pikepdf.Encryption(user="other", owner="other"))]
)
def test_a_file_that_cannot_be_read_is_named(content):
    with pytest.warns(rubricator.PageWarning, match="page 2"):
        document = rubricator.parse(portfolio({"budget.xlsx": content, "lease.pdf": page("The lease.")}))
    assert [page.problem for page in document.pages] == [None, "damaged", None]
    assert "budget.xlsx is in this portfolio, but cannot be read" in all_text(document)
    assert texts(document)[-1] == (3, "The lease.")


def test_fields_keep_their_values_and_hidden_layers_stay_hidden():
    def add_layer(pdf):
        layer = pdf.make_indirect(Dictionary(Type=Name.OCG, Name="notes"))
        pdf.Root.OCProperties = Dictionary(OCGs=[layer], D=Dictionary(BaseState=Name.OFF))
        pdf.pages[0].Resources.Properties = Dictionary(Notes=layer)

    def draw(sheet):
        sheet.canvas.addLiteral("/OC /Notes BDC")
        sheet.text(72, 400, "secret")
        sheet.canvas.addLiteral("EMC")

    members = {f"{name}.pdf": annotated(field(V=name), change=add_layer, draw=draw) for name in ("Alder", "Birch")}
    text = all_text(rubricator.parse(portfolio(members)))
    assert (f"{SENTENCE} Alder" in text, text.endswith(f"{SENTENCE} Birch"), "secret" in text) == (True, True, False)


def test_its_copy_has_all_the_pages_and_keeps_the_password():
    source = portfolio({"a.pdf": page("The lease.")}, encryption=pikepdf.Encryption(user="open", owner="own"))
    document = rubricator.parse(source, password="open")
    copy = rubricator.to_bytes(document, "pdf", source=source, password="open")
    with pytest.raises(pikepdf.PasswordError):
        pikepdf.open(io.BytesIO(copy))
    assert texts(rubricator.parse(copy, password="open")) == texts(document) == [(1, COVER), (2, "The lease.")]
