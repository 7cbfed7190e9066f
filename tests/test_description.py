"""A document's title, language and metadata."""

from datetime import datetime

import pikepdf
import pytest
from documents import document_of, placed, struck
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace
from pdfs import PROSE, Sheet, edited

import rubricator
from rubricator import Metadata
from rubricator.read.metadata import iso_date
from rubricator.structure.description import described

SENTENCES = {
    "en": " ".join(PROSE),
    "de": "Der Lieferant bringt die Ware an den Ort, der in der Bestellung genannt ist, und haftet für sie.",
    "fr": "Le fournisseur livre les biens au lieu qui est indiqué dans la commande et en supporte le risque.",
    "es": "El proveedor entrega los bienes en el lugar que indica su pedido y responde por las pérdidas del viaje.",
    "pt": "O fornecedor entrega os bens no local que consta do pedido e não responde pela perda em uma viagem.",
    "it": "Il fornitore consegna la merce nel luogo che è indicato e non risponde della perdita per il viaggio.",
    "nl": "De leverancier brengt de goederen naar het adres dat in de order staat en is niet aansprakelijk voor ze.",
    "ru": "Поставщик доставляет товар в место, которое указано в заказе, и отвечает за это, если что не так.",
    "ar": "يسلم المورد البضائع في المكان الذي يحدده المشتري من أجل ذلك على أن يتحمل المخاطر",
    "el": "Ο προμηθευτής παραδίδει τα αγαθά στον τόπο της παραγγελίας.",
    "ja": "供給者は、買主が注文書で指定した場所に商品を引き渡すものとする。",
    "zh": "供应商应将货物交付至买方在订单中指定的地点。",
    "ko": "공급자는 구매자가 주문서에 지정한 장소로 물품을 인도한다.",
}


def language(*texts):
    return described(document_of(*(placed(f"b{k}", "paragraph", text) for k, text in enumerate(texts)))).language


def title(stated, *blocks):
    return described(replace(document_of(*blocks), metadata=Metadata(title=stated))).title


def test_a_pdf_gives_its_metadata_but_not_its_word_on_the_language():
    def describe(pdf):
        pdf.Root.Lang = "de-DE"
        stated = {"Title": " Delivery\nTerms ", "Author": "Zoë 李", "Subject": "", "Keywords": "goods, risk"}
        stated |= {"Creator": "Typist", "Producer": "Press", "CreationDate": "D:20240131093000+01'00'", "ModDate": "no"}
        pdf.trailer.Info = pdf.make_indirect(pikepdf.Dictionary(**stated))

    sheet = Sheet()
    sheet.lines(72, 100)
    document = rubricator.parse(edited(sheet.pdf(), describe))
    assert (document.title, document.language) == ("Delivery Terms", "en")
    assert document.metadata == Metadata(
        "Delivery Terms", "Zoë 李", None, "goods, risk", "Typist", "Press", "2024-01-31T09:30:00+01:00"
    )
    assert '<html lang="en">' in rubricator.to_html(document)
    assert rubricator.parse_text(SENTENCES["fr"]).metadata is None


@pytest.mark.parametrize(
    ("stated", "date"),
    [
        ("D:2024", "2024"),
        ("20240131", "2024-01-31"),
        ("D:202401310930", "2024-01-31T09:30:00"),
        ("D:20240131093005Z00'00'", "2024-01-31T09:30:05Z"),
        ("D:20240131093005-05'30", "2024-01-31T09:30:05-05:30"),
        ("2024-01-31T09:30:05.12+02:00", "2024-01-31T09:30:05+02:00"),
        ("D:20240231", None),
        ("D:00000000000000", None),
    ],
)
def test_dates(stated, date):
    assert iso_date(stated) == date


@settings(max_examples=300)
@given(st.lists(st.sampled_from(["D:", "2024", "01", "31", "99", "T", "Z", "+", "-", "'", ":", "٣"])).map("".join))
def test_any_date_is_a_true_one_or_none(stated):
    date = iso_date(stated) or "2024"
    datetime.fromisoformat(date + "-01-01"[len(date) - 4 :])


def test_the_printed_title_comes_first_without_its_struck_words():
    text = "Draft Lease of\nthe Quay"
    assert title("Other", placed("t", "title", text, spans=struck(text, "Draft"))) == "Lease of the Quay"
    assert [title(stated) for stated in ("Report 2023", "Budget", "年度报告")] == ["Report 2023", "Budget", "年度报告"]


@pytest.mark.parametrize(
    "stated",
    "Microsoft Word - x.doc|Microsoft Word - Lease|lease final.DOCX|Untitled-1|Slide 1|PowerPoint Presentation|"
    r"C:\drafts\lease|lease_v2|A123456|Document1|-".split("|"),
)
def test_a_files_name_or_a_placeholder_is_no_title(stated):
    assert title(stated) is None


@pytest.mark.parametrize("code", SENTENCES)
def test_languages(code):
    assert language(SENTENCES[code]) == code
    assert language(*[SENTENCES["en"]] * 3, *[SENTENCES[code]] * 200) == code


def test_no_language_where_it_is_unsure():
    assert {language(), language("Invoice 12"), language("12 34 56 " * 50), language("Qwrt zxcv plmk " * 50)} == {None}
    assert language(SENTENCES["de"], SENTENCES["fr"]) is None


def test_a_name_that_is_blacked_out_does_not_come_back_in_the_metadata():
    def describe(pdf):
        pdf.trailer.Info = pdf.make_indirect(pikepdf.Dictionary(Title="Offer to Kelvora", Author="The buyer"))

    sheet = Sheet()
    right = sheet.text(72, sheet.lines(72, 100), "The buyer of the goods is ")
    sheet.text(right, 152, "Kelvora")
    sheet.box(right - 1, 140, right + 45, 156)
    pdf = edited(sheet.pdf(), describe)
    assert "Kelvora" not in rubricator.to_json(rubricator.parse(pdf))
    assert rubricator.parse(pdf).metadata.author == "The buyer"
    assert rubricator.parse(pdf, include_hidden=True).metadata.title == "Offer to Kelvora"
