"""Text in a font that is not embedded does not depend on the fonts of this machine."""

import pypdfium2
import pytest
from pdfs import HEIGHT, Sheet, all_text, edited
from pikepdf import Dictionary, Name

import rubricator
from rubricator.read.pdf.page_picture import draw_page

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


def test_it_is_read_on_shaded_cells_under_a_tint():
    def cells(sheet):
        for left in range(60, 200, 2):
            sheet.box(left, 86, left + 14, 104, (0.9, 0.9, 0.9))

    pdf = unembedded("Identity", cells, lambda sheet: sheet.box(0, 0, 600, 700, (0, 0, 1), 0.2))
    assert all_text(rubricator.parse(pdf)) == TEXTS["Identity"]


@pytest.mark.parametrize("layer", ["Shown", "Off"])
def test_it_counts_as_its_own_layer_is_shown(layer):
    def add_layers(pdf):
        layers = {name: pdf.make_indirect(Dictionary(Type=Name.OCG, Name=name)) for name in ("Shown", "Off")}
        pdf.Root.OCProperties = Dictionary(OCGs=list(layers.values()), D=Dictionary(OFF=[layers["Off"]]))
        pdf.pages[0].Resources.Properties = Dictionary(**layers)

    def close(sheet):
        sheet.canvas.addLiteral("EMC")
        sheet.text(72, 300, "Signed")

    pdf = edited(unembedded("Identity", lambda sheet: sheet.canvas.addLiteral(f"/OC /{layer} BDC"), close), add_layers)
    assert (TEXTS["Identity"] in all_text(rubricator.parse(pdf))) == (layer == "Shown")


def in_a_missing_font(width):
    def rename(pdf):
        for font in pdf.pages[0].Resources.Font.values():
            font.BaseFont, font.FontDescriptor = Name("/Missing"), Dictionary(Flags=32)
            font.FirstChar, font.LastChar, font.Widths = 32, 126, [width] * 95

    sheet = Sheet()
    sheet.lines(72, 100, ["Mum will mow", "a warm lawn"])
    return edited(sheet.pdf(), rename)


def test_a_file_reads_the_same_whatever_was_drawn_before():
    results = []
    for width in (300, 1100):
        with pypdfium2.PdfDocument(in_a_missing_font(width)) as other:
            draw_page(other, 1, 1.0)
        results.append(rubricator.parse(in_a_missing_font(500)))
    assert results[0] == results[1]
