"""A right password opens a file, whatever its letters and the file's cipher."""

import io
import unicodedata

import pikepdf
import pytest
from pdfs import Sheet, all_text
from pikepdf import Dictionary, Name
from test_annotations import annotated, showing

import rubricator
from rubricator.read.pdf.passwords import open_with_password

REVISIONS = pytest.mark.parametrize("revision", [2, 3, 4, 6], ids=["RC4-40", "RC4-128", "AES-128", "AES-256"])
DECOMPOSED = unicodedata.normalize("NFD", "Grüße")
PASSWORDS = pytest.mark.parametrize(
    ("chosen", "typed"), [("plain", "plain"), ("Grüße", "Grüße"), ("Grüße", DECOMPOSED), ("5 € für", "5 € für")]
)


def locked(password, revision, content=None):
    if content is None:
        sheet = Sheet()
        sheet.text(72, 100, "1. DELIVERY", "Times-Bold", 14)
        sheet.lines(72, 124)
        content = sheet.pdf()
    result, modern = io.BytesIO(), revision >= 4
    with pikepdf.open(io.BytesIO(content)) as pdf:
        pdf.save(
            result, encryption=pikepdf.Encryption(user=password, owner="o", R=revision, aes=modern, metadata=modern)
        )
    return result.getvalue()


@REVISIONS
@PASSWORDS
def test_a_right_password_opens_the_file_and_a_wrong_one_does_not(chosen, typed, revision):
    content = locked(chosen, revision)
    with open_with_password(content, typed) as pdf:
        assert pdf.user_password_matched
    for wrong in (None, typed + "ö"):
        with pytest.raises(pikepdf.PasswordError):
            open_with_password(content, wrong)


def test_a_password_that_was_chosen_decomposed_opens_composed(tmp_path):
    (tmp_path / "a.pdf").write_bytes(locked(DECOMPOSED, 6))
    with open_with_password(tmp_path / "a.pdf", "Grüße") as pdf:
        assert pdf.user_password_matched


def test_a_password_that_the_file_does_not_need_is_ignored():
    with open_with_password(locked("", 4), "Grüße") as pdf:
        assert len(pdf.pages) == 1
    assert rubricator.parse(locked("", 4), password="Grüße").headings


@REVISIONS
@PASSWORDS
def test_the_copy_with_bookmarks_takes_and_keeps_the_password(chosen, typed, revision):
    content = locked(chosen, revision)
    written = rubricator.to_bytes(rubricator.parse(content, password=typed), "pdf", source=content, password=typed)
    with open_with_password(written, chosen) as pdf:
        assert (pdf.encryption.R, str(pdf.Root.Outlines.First.Title)) == (revision, "1. DELIVERY")
    with pytest.raises(rubricator.PasswordError):
        rubricator.parse(written)


@REVISIONS
def test_an_annotation_in_a_switched_off_layer_stays_hidden(revision):
    def add_layer(pdf):
        pdf.pages[0].Annots[0].OC = layer = pdf.make_indirect(Dictionary(Type=Name.OCG, Name="notes"))
        pdf.Root.OCProperties = Dictionary(OCGs=[layer], D=Dictionary(OFF=[layer]))

    content = annotated({"Subtype": Name.FreeText, "AP": showing("layered")}, change=add_layer)
    text = all_text(rubricator.parse(locked("Grüße", revision, content), password="Grüße"))
    assert text == all_text(rubricator.parse(content))
    assert "layered" not in text
