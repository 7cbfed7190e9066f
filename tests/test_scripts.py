"""Arabic, Hebrew, Chinese and Japanese."""

import re

import pytest
from pdfs import HEIGHT, Sheet, all_text, edited
from pikepdf import Dictionary, Name
from soundness import assert_sound

import rubricator
from rubricator.document.numbering import read_marker
from rubricator.structure.numbering import link_numbers

SIZE, RIGHT = 10, 540
FORWARD = re.compile(r"[A-Za-z][A-Za-z ]*[A-Za-z]|\d[\d.,/]*\d%?|\d%")


def width(text):
    return sum(SIZE if letter > "\u2e80" else 0.6 * SIZE for letter in text)


def typeset(pieces, ligatures=None):
    """Pieces of (x, y, text, size), drawn from the left. Courier stands in for the fonts of each script."""
    alphabet = sorted({letter for piece in pieces for letter in piece[2]})
    spare = iter(range(161, 256))
    codes = {letter: ord(letter) if letter.isascii() else next(spare) for letter in alphabet}

    def draw(pdf):
        stated = {code: (ligatures or {}).get(letter, letter) for letter, code in codes.items()}
        pairs = " ".join(f"<{code:02x}> <{text.encode('utf-16-be').hex()}>" for code, text in stated.items())
        widths = {code: 100 * width(letter) for letter, code in codes.items()}
        font = Dictionary(Type=Name.Font, Subtype=Name.Type1, BaseFont=Name.Courier, Encoding=Name.WinAnsiEncoding)
        font.FirstChar, font.LastChar, font.Widths = 0, 255, [widths.get(code, 600) for code in range(256)]
        font.ToUnicode = pdf.make_stream(f"begincmap {len(codes)} beginbfchar {pairs} endbfchar endcmap".encode())
        shown = (
            f"BT /F {size} Tf {x} {HEIGHT - y} Td <{bytes(map(codes.get, text)).hex()}> Tj ET"
            for x, y, text, size in pieces
        )
        pdf.pages[0].Resources = Dictionary(Font=Dictionary(F=font))
        pdf.pages[0].Contents = pdf.make_stream("\n".join(shown).encode())

    sheet = Sheet()
    sheet.next_page()
    return edited(sheet.pdf(), draw)


def leftwards(y, text, right=RIGHT, size=SIZE, mirror=True):
    shown = FORWARD.sub(lambda run: run[0][::-1], text)[::-1]
    shown = shown.translate(str.maketrans("()", ")(")) if mirror else shown
    return right - width(text) * size / SIZE, y, shown, size


def letter_by_letter(piece):
    x, y, text, size = piece
    return [(x + width(text[:k]), y, letter, size) for k, letter in enumerate(text) if letter != " "]


HEBREW = [
    'הספק יספק את הטובין למקום שהקונה ינקוב בו (להלן: "המקום") בתוך 30 ימים,',
    "והתשלום בסך 1,250.50 דולר יועבר אל Example Bank Ltd לפי סעיף 4.2 להסכם,",
    "בתוספת 5% לשנה, עד יום 12/03/2024.",
]
ARABIC = [
    "يلتزم المورد بتسليم البضائع إلى المكان (المحدد في الطلب) خلال 30 يوما،",
    "ويدفع المشتري المبلغ إلى Example Bank Ltd وفقا للبند 4.2 من الاتفاقية.",
]


@pytest.mark.parametrize("lines", [HEBREW, ARABIC], ids=["Hebrew", "Arabic"])
@pytest.mark.parametrize("way", ["by line", "by letter", "brackets by meaning"])
def test_right_to_left_text_is_in_logical_order(lines, way):
    pieces = [leftwards(100 + 13 * row, line, mirror=way != "brackets by meaning") for row, line in enumerate(lines)]
    if way == "by letter":
        pieces = [letter for piece in pieces for letter in letter_by_letter(piece)]
    document = rubricator.parse(typeset(pieces))
    assert_sound(document)
    assert [block.text for block in document.blocks] == [" ".join(lines)]
    assert document.blocks[0].lines[-1].box[::2] == pytest.approx((RIGHT - width(lines[-1]), RIGHT), abs=1)


@pytest.mark.parametrize("stated", ["لا", "\ufefb"], ids=["as two letters", "as one"])
def test_an_arabic_ligature_keeps_its_order(stated):
    assert all_text(rubricator.parse(typeset([leftwards(100, "خ\ufefbل شهر")], {"\ufefb": stated}))) == "خلال شهر"


def test_a_hebrew_name_in_an_english_line():
    name = "שלום עולם"
    assert all_text(rubricator.parse(typeset([(72, 100, f"The party {name[::-1]} signs here.", SIZE)]))) == (
        f"The party {name} signs here."
    )


def test_hebrew_clauses_with_hanging_numbers_make_a_tree():
    pieces = []
    for row, title in enumerate(["הגדרות", "אספקה", "תשלום"]):
        top = 90 + 150 * row
        pieces += [leftwards(top, f"{row + 1}.", size=13), leftwards(top, title, RIGHT - 36, 13)]
        for place, letter in enumerate("אב"):
            pieces.append(leftwards(top + 24 + 52 * place, f"({letter})", RIGHT - 36))
            pieces += [leftwards(top + 24 + 52 * place + 13 * k, line, RIGHT - 72) for k, line in enumerate(HEBREW)]
    document = rubricator.parse(typeset(pieces))
    assert [document.citation(block) for block in document.blocks] == [
        f"{section}{item}" for section in "123" for item in ("", "(א)", "(ב)")
    ]
    assert document.blocks[1].text == " ".join(["(א)", *HEBREW])


def test_the_right_column_of_an_arabic_page_comes_first():
    columns = {RIGHT: "يلتزم المورد بتسليم البضائع إلى المكان", 290: "ويدفع المشتري المبلغ وفقا لهذه الشروط"}
    pieces = [leftwards(100 + 13 * row, text, right) for row in range(8) for right, text in columns.items()]
    assert all_text(rubricator.parse(typeset(pieces))) == " ".join(text for text in columns.values() for _ in range(8))


def test_english_beside_arabic():
    english, arabic = "the supplier shall deliver the goods", "يلتزم المورد بتسليمها إلى Example Bank"
    pieces = [(60, 100 + 13 * row, english, SIZE) for row in range(6)]
    pieces += [leftwards(100 + 13 * row, arabic) for row in range(6)]
    assert all_text(rubricator.parse(typeset(pieces))) == " ".join([english] * 6 + [arabic] * 6)


CHINESE = [
    "供应商应当将货物交付至买方在订单中指定的地点，并在买方签收之前承担货物灭失的风险，买方应当",
    "在收货之后向Example Bank支付货款，并在发现任何缺陷时以书面形式通知供应商，期限为收货后",
    "30日。",
]
JAPANESE = ["売主は、買主が注文書で指定した場所に商品を引き渡し、買主が受領するまで危険を負担するものと", "する。"]


@pytest.mark.parametrize("lines", [CHINESE, JAPANESE], ids=["Chinese", "Japanese"])
def test_ideographs_get_no_invented_spaces(lines):
    pieces = []
    for row, line in enumerate(lines):
        x = 72
        for part in re.split(r"([\w ]+)", line, flags=re.ASCII):  # padded, as word processors do
            pieces.append((x, 100 + 15 * row, part, SIZE))
            x += width(part) + 2.5 * bool(part)
    document = rubricator.parse(typeset(pieces))
    assert_sound(document)
    assert all_text(document) == "".join(lines)
    assert all_text(rubricator.parse_text("\n".join(lines))) == "".join(lines)


def test_a_spaced_chinese_title_is_one_word():
    assert (
        all_text(rubricator.parse(typeset([(250 + 18 * k, 90, one, SIZE) for k, one in enumerate("买卖合同")])))
        == "买卖合同"
    )


@pytest.mark.parametrize(
    ("chapter", "article", "item"),
    [("第{}章", "第{}条", "（{}）"), ("第{}条", "{}、", "（{}）")],
    ids=["law", "contract"],
)
def test_chinese_numbering_makes_a_tree(chapter, article, item):
    pieces, y, expected = [], 60, []
    for outer in "一二":
        pieces.append((72, y := y + 34, f"{chapter.format(outer)} 货物交付", 14))
        expected.append(chapter.format(outer))
        for inner in "一二":
            pieces.append((72, y := y + 26, f"{article.format(inner)} 付款期限", 12))
            expected.append(f"{chapter.format(outer)}, {article.format(inner).rstrip('、')}")
            parent = expected[-1]
            for letter in "一二":
                pieces.append((92, y := y + 22, item.format(letter) + CHINESE[0][:40], SIZE))
                pieces.append((72, y := y + 15, CHINESE[0][40:] + "付款。", SIZE))
                expected.append(parent + item.format(letter))
    document = rubricator.parse(typeset(pieces))
    assert [document.citation(block) for block in document.blocks] == expected


@pytest.mark.parametrize(
    ("text", "number", "value"),
    [
        ("第一条 定义", "第一条", (1,)),
        ("第一百零五条之一 定义", "第一百零五条之一", (105,)),
        ("第１２章　総則", "第１２章", (12,)),
        ("第3条の2（目的）", "第3条の2", (3,)),
        ("二十一、付款", "二十一", (21,)),
        ("（十）付款", "（十）", (10,)),
        ("（2）付款", "（2）", (2,)),
        ("3、付款", "3", (3,)),
        ("4.2供应商", "4.2", (4, 2)),
        ("③支払", "③", (3,)),
        ("(ג) תשלום", "(ג)", (3,)),
        ("ب- الدفع", "ب", (2,)),
        ("المادة الثانية: الدفع", "المادة الثانية", (2,)),
        ("مادة ١٢ الدفع", "مادة ١٢", (12,)),
    ],
)
def test_markers(text, number, value):
    marker = read_marker(text)
    assert (marker.number, marker.readings[0].value) == (number, value)


@pytest.mark.parametrize(
    "text", ["一方应当付款", "30日内付款", "第三方的权利", "十分重要", "ב-2024 נחתם", "ويدفع المبلغ"]
)
def test_prose_has_no_marker(text):
    assert read_marker(text) is None


def test_each_kind_of_number_continues_its_own_list():
    markers = [
        read_marker(f"{number}付款") for number in "第九条 一、 （一） 1、 （二） 二、 第十条 第十条之一".split()
    ]
    assert [item.previous for item in link_numbers(markers, [0.0] * 8, [0] * 8)] == [-1, -1, -1, -1, 2, 1, 0, 6]
