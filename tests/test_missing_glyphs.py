"""Text in a font that is not embedded does not depend on the fonts of this machine."""

import pytest
from pdfs import HEIGHT, Sheet, all_text, edited
from pikepdf import Dictionary, Name

import rubricator

# No font has glyphs for the Yi script under this name, and few machines have any for Chinese.
TEXTS = {"GB1": "甲方应当按期支付货款", "Identity": "ꀀꀁꀂꀃꀄꀅꀆꀇꀈꀉ"}


def unembedded(ordering, before=None, after=None):
    """Each letter is drawn by itself, as scanners and some printer drivers do."""
    text, sheet = TEXTS[ordering], Sheet()
    if before:
        before(sheet)
    for place, letter in enumerate(text):
        sheet.canvas.addLiteral(f"BT /Absent 12 Tf {72 + 12 * place} {HEIGHT - 100} Td <{ord(letter):04x}> Tj ET")
    if after:
        after(sheet)

    def add_font(pdf):
        system = Dictionary(Registry="Adobe", Ordering=ordering, Supplement=0)
        descriptor = Dictionary(FontName=Name.Absent, Flags=4, Ascent=800, Descent=-200, FontBBox=[0, -200, 1000, 800])
        glyphs = Dictionary(
            Subtype=Name.CIDFontType2, BaseFont=Name.Absent, CIDSystemInfo=system, FontDescriptor=descriptor
        )
        font = Dictionary(Type=Name.Font, Subtype=Name.Type0, BaseFont=Name.Absent, DescendantFonts=[glyphs])
        font.Encoding = Name("/UniGB-UCS2-H" if ordering == "GB1" else "/Identity-H")
        if ordering == "Identity":
            font.ToUnicode = pdf.make_stream(b"begincmap 1 beginbfrange <a000> <a0ff> <a000> endbfrange")
        pdf.pages[0].Resources.Font.Absent = font

    return edited(sheet.pdf(), add_font)


def over_two_letters(color, alpha=1):
    return lambda sheet: sheet.box(96, 86, 120, 104, color, alpha)


@pytest.mark.parametrize("ordering", TEXTS)
@pytest.mark.parametrize("after", [None, over_two_letters((1, 1, 0), 0.4)], ids=["plain", "highlighted"])
def test_it_is_read(ordering, after):
    assert all_text(rubricator.parse(unembedded(ordering, after=after))) == TEXTS[ordering]


@pytest.mark.parametrize("ordering", TEXTS)
@pytest.mark.parametrize("cover", [{"after": over_two_letters((1, 1, 1))}, {"before": over_two_letters((0, 0, 0))}])
def test_it_can_still_be_hidden(ordering, cover):
    text = all_text(rubricator.parse(unembedded(ordering, **cover)))
    assert text.replace(" ", "") == TEXTS[ordering][:2] + TEXTS[ordering][4:]
