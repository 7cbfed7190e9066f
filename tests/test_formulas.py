"""Scripts in running text, fractions, and the LaTeX of displayed formulas."""

import pickle
import random
import re

import pikepdf
import pypdfium2
import pytest
from formula_sheets import accented, fraction, limits, matrix, page_with, root, scripts, set_part, words
from pdfs import IN_THIS_PROCESS, PROSE, Sheet, all_text, edited
from soundness import assert_sound, characters

import rubricator
from rubricator.layout.packing import PackedPage
from rubricator.pages.reading import pdf_pages


def parsed(pdf):
    document = rubricator.parse(pdf, **IN_THIS_PROCESS)
    assert_sound(document)
    return document


def formulas(document):
    return [block for block in document.blocks if block.role == "formula"]


def marked(block):
    """Its text, with a subscript in _{…} and a superscript in ^{…}."""
    text = ""
    for span in block.spans:
        own, sign = block.text[span.start : span.end], "^" * span.superscript + "_" * span.subscript
        text += f"{sign}{{{own.rstrip()}}}{own[len(own.rstrip()) :]}" if sign else own
    return re.sub(
        r"([_^])\{([^}]*)\}((?:\1\{[^}]*\})+)", lambda found: found[0].replace("}" + found[1] + "{", ""), text
    )


def sentence_with(part):
    sheet = Sheet()
    sheet.lines(72, 100)
    set_part(
        [words("The tests that were made of the goods gave "), part, words(" in each of the five years and")], 11
    ).draw(sheet, 72, 142)
    sheet.lines(72, 156, PROSE[1:])
    return sheet


@pytest.mark.parametrize(
    ("part", "expected"),
    [
        (scripts("X", "i−1"), "X_{i−1}"),
        (scripts("10", upper="−4"), "10^{−4}"),
        (scripts(words("CO"), "2"), "CO_{2}"),
        ([scripts(words("H"), "2"), words("O")], "H_{2}O"),
        (scripts(words("40 m"), upper="2"), "40 m^{2}"),
        (scripts("x", "i", "2"), "x_{i}^{2}"),
        (scripts("x", "jklmn", "k"), "x_{jklmn}^{k}"),
        (scripts("e", upper=scripts("a", "n")), "e^{an}"),
        (fraction("1", "2", 0.7), "1/2"),
        (["2", fraction("3", "4", 0.7)], "2 3/4"),
        (fraction("a+b", "c", 0.7), "(a+b) / c"),
        (root("n+1"), "√(n+1)"),
    ],
)
def test_a_sentence_keeps_the_meaning_of_its_mathematics(part, expected):
    (block,) = parsed(sentence_with(part).pdf()).blocks
    assert f"gave {expected} in each" in marked(block)
    assert (block.role, len(block.lines), block.latex) == ("paragraph", 6, None)


def test_scripts_that_are_drawn_last_join_their_words():
    sheet = Sheet()
    sheet.lines(72, 100)
    first = sheet.text(72, 142, "The plant gives off no more CO")
    second = sheet.text(first + 6.5, 142, "than the law allows for each m")
    sheet.text(second + 6.5, 142, "of its floor, and the buyer then")
    sheet.lines(72, 156, PROSE[1:])
    sheet.text(first, 146.5, "2", size=7)
    sheet.text(second, 136, "2", size=7)
    assert "CO_{2} than the law allows for each m^{2} of" in " ".join(map(marked, parsed(sheet.pdf()).blocks))


def test_small_capitals_and_text_after_a_large_bullet_are_no_scripts():
    sheet = Sheet()
    sheet.text(sheet.text(72, 100, "S", size=12), 100, "UPPLIER", size=9)
    sheet.text(sheet.text(72, 128, "•", size=16), 130, "Goods")
    sheet.lines(72, 160)
    assert not [span for block in parsed(sheet.pdf()).blocks for span in block.spans if span.subscript]


def test_a_helper_process_sends_scripts_and_formulas_back():
    (page,) = pdf_pages(page_with(["y = ", scripts("x", "i", "2")]).pdf(), "sent.pdf")
    received = pickle.loads(pickle.dumps(PackedPage(page)))
    assert [word.text for line in received.lines for word in line.words if word.lowered] == ["i"]
    assert [row.latex for row in received.formulas] == ["y = x_{i}^{2}"]


DISPLAYS = [
    (["y = ", fraction("a + b", "c")], r"y = \frac{a + b}{c}", "y = (a + b) / c"),
    (["y = ", fraction("1", "2a"), "x"], r"y = \frac{1}{2 a} x", "y = (1 / (2a)) x"),
    (
        ["y = ", fraction("1", ["1 + ", fraction("a", "b", 0.7)])],
        r"y = \frac{1}{1 + \frac{a}{b}}",
        "y = 1 / (1 + a / b)",
    ),
    (["y = ", fraction(fraction("a", "b"), "c + d")], r"y = \frac{\frac{a}{b}}{c + d}", "y = (a / b) / (c + d)"),
    (
        ["x = ", fraction(["−b + ", root([scripts("b", upper="2"), " − 4ac"])], "2a")],
        r"x = \frac{- b + \sqrt{b^{2} - 4 a c}}{2 a}",
        "x = (−b + √(b^{2} − 4ac)) / (2a)",
    ),
    (["r = ", root("V", "3"), " + 1"], r"r = \sqrt[3]{V} + 1", "r = ^{3}√V + 1"),
    (
        ["S = ", limits("∑", "i=1", "n"), " α", scripts("x", "i", "2")],
        r"S = \sum_{i = 1}^{n} \alpha x_{i}^{2}",
        "S = ∑_{i=1}^{n} αx_{i}^{2}",
    ),
    (["P = ", limits("∏", "k"), " ", limits("∑", "j≤k"), " λ"], r"P = \prod_{k} \sum_{j \leq k} \lambda", None),
    (["F = ", scripts("∫", "0", "∞"), " f(t) dt"], r"F = \int_{0}^{\infty} f ( t ) d t", None),
    (
        [limits("lim", "n→∞"), " ", words("log"), " ", scripts("a", "n"), " = 0.25"],
        r"\lim_{n \to \infty} \log a_{n} = 0.25",
        None,
    ),
    (["y = ", scripts("e", upper=["−", scripts("x", upper="2")]), " + 1"], r"y = e^{- x^{2}} + 1", None),
    (["y = (", fraction("a", "b"), scripts(")", upper="2")], r"y = \left( \frac{a}{b} \right)^{2}", None),
    ([accented("y", "ˆ"), " = β", accented("x", "¯")], r"\hat{y} = \beta \bar{x}", "y\u0302 = βx\u0304"),
    (
        ["A = ", matrix("ab", "cd")],
        r"A = \left[ \begin{matrix} a & b \\ c & d \end{matrix} \right]",
        "A = [a, b; c, d]",
    ),
    (
        [words("Fee = 1,000 × "), fraction(words("Days in Period"), "365")],
        r"\text{Fee} = 1{,}000 \times \frac{\text{Days in Period}}{365}",
        "Fee = 1,000 × Days in Period / 365",
    ),
]


@pytest.mark.parametrize(("row", "latex", "text"), DISPLAYS)
def test_a_displayed_formula_is_one_block_with_its_latex(row, latex, text):
    document = parsed(page_with(row).pdf())
    assert [block.role for block in document.blocks] == ["paragraph"] * 2 + ["formula"] + ["paragraph"] * 2
    assert document.blocks[2].latex == latex
    assert text in (None, marked(document.blocks[2]))


def test_the_rows_of_a_formula_are_one_block_and_its_number_is_its_caption():
    document = parsed(
        page_with(["y = ", fraction("a", "b"), " + c"], ["= ", fraction("a + bc", "b")], number="(3)").pdf()
    )
    formula, caption = document.blocks[2:4]
    assert formula.latex == r"\begin{gathered} y = \frac{a}{b} + c \\ = \frac{a + b c}{b} \end{gathered}"
    assert formula.text == "y = a / b + c\n= (a + bc) / b"
    assert (caption.text, caption.caption_of) == ("(3)", formula.id)


def clause(draw, announcement="The rent is worked out anew each year:"):
    sheet = Sheet()
    sheet.text(72, sheet.lines(72, 100), announcement)
    draw(sheet)
    sheet.lines(72, 270)
    return parsed(sheet.pdf())


def centred(sheet, y, text, font="Times-Roman"):
    sheet.text(320 - sheet.canvas.stringWidth(text, font, 11) / 2, y, text, font)


def parts(sheet, top=196, foot=213):
    centred(sheet, top, "Base Rent x New Index")
    centred(sheet, foot, "Opening Index")


def drawn(sheet):
    sheet.text(180, 204, "New Rent =")
    parts(sheet)
    sheet.box(245, 200.5, 395, 201)


def in_cells(sheet):
    sheet.text(110, 205, "New Rent")
    sheet.text(205, 205, "=")
    parts(sheet)
    sheet.box(245, 200.5, 395, 201)


def underlined(sheet, foot=209):
    sheet.text(200, 196, "New Rent =")
    parts(sheet, foot=foot)
    sheet.box(266, 197, 374, 197.6)


def underlined_over_a_blank_line(sheet):
    underlined(sheet, 222)


def typed(sheet):
    centred(sheet, 192, "Base Rent x New Index")
    sheet.text(190, 204, "New Rent =")
    centred(sheet, 204, "-" * 34)
    centred(sheet, 216, "Opening Index")


def wrapped(sheet):
    sheet.text(200, 207, "New Rent =")
    centred(sheet, 186, "Base Rent x")
    centred(sheet, 199, "New Index")
    sheet.box(265, 203.5, 375, 204)
    centred(sheet, 216, "Opening Index")


@pytest.mark.parametrize("draw", [drawn, in_cells, underlined, underlined_over_a_blank_line, typed, wrapped])
def test_a_fraction_of_words_keeps_its_bar(draw):
    (formula,) = formulas(clause(draw))
    assert formula.text == "New Rent = (Base Rent x New Index) / Opening Index"
    assert formula.latex == r"\text{New Rent} = \frac{\text{Base Rent} \times \text{New Index}}{\text{Opening Index}}"
    assert not [span for span in formula.spans if span.underline]


def alone(sheet):
    centred(sheet, 196, "Shares Outstanding")
    sheet.box(265, 200.5, 375, 201)
    centred(sheet, 213, "Total Shares")


def test_a_fraction_alone_is_one_where_a_sentence_announces_it():
    (formula,) = formulas(clause(alone, "The price is multiplied by the following fraction:"))
    assert formula.text == "Shares Outstanding / Total Shares"
    assert "/" not in all_text(clause(alone, "The parties have signed this agreement:"))


def signature(sheet):
    sheet.text(240, 196, "By:")
    centred(sheet, 196, "Ann Example")
    sheet.box(260, 199, 380, 199.5)
    centred(sheet, 211, "Managing Director")


def column_of_sums(sheet):
    for y, label, sign, amount in (
        (182, "Income", "", "1,000"),
        (196, "Rate", "x", "0.350"),
        (210, "Tax", "", "350.0"),
    ):
        sheet.text(150, y, label)
        sheet.text(285, y, sign)
        centred(sheet, y, amount)
    sheet.box(305, 198, 335, 198.5)


def underlined_word(sheet):
    end = sheet.text(72, 196, "Where the price = ")
    sheet.box(end, 197, sheet.text(end, 196, "cost"), 197.5)
    sheet.text(72, 210, "the seller may at its own option end this agreement by notice.")


@pytest.mark.parametrize("draw", [signature, column_of_sums, underlined_word])
def test_other_rules_are_no_bars(draw):
    assert "/" not in all_text(clause(draw))


def struck(text):
    def box(size):
        own = words(text)(size)

        def draw(sheet, x, y):
            own.draw(sheet, x, y)
            sheet.box(x, y - 0.35 * size, x + own.width, y - 0.3 * size)

        return own._replace(draw=draw)

    return box


@pytest.mark.parametrize(
    ("row", "text"),
    [
        ([words("Fee = "), fraction([struck("Days"), words(" Weeks")], "52")], "Fee = Days Weeks / 52"),
        ([words("Fee = "), fraction(words("Yearly Rent"), struck("Days"))], "Fee = Yearly Rent / Days"),
        (["y = ", struck("Days"), " + α + β"], "y = Days + α + β"),
    ],
)
def test_a_strike_in_a_formula_is_no_overline(row, text):
    document = parsed(page_with(row).pdf())
    (formula,) = formulas(document)
    assert formula.text == text
    assert [text[span.start : span.end].strip() for span in formula.spans if span.struck] == ["Days"]
    assert "<del>Days" in rubricator.to_markdown(document)


def test_no_text_becomes_a_command():
    (formula,) = formulas(
        parsed(page_with([words("Pay = "), fraction(words(r"\input{a_b} 5% $$"), words("R&D #1"))]).pdf())
    )
    assert formula.latex == (r"\text{Pay} = \frac{\backslash \text{input} \{ a \_ b \} 5 \% \$ \$}{R \& D \# 1}")


@pytest.mark.parametrize("numerator", ["a ¤ b", "a + b)"])
def test_a_formula_with_an_unknown_sign_or_a_lost_bracket_has_only_its_text(numerator):
    (formula,) = formulas(parsed(page_with(["y = ", fraction(numerator, "c")]).pdf()))
    assert formula.latex is None
    assert formula.text.endswith("/ c")


def test_the_signs_of_tex_fonts_are_spelled():
    sheet = Sheet()
    x = sheet.text(72, 100, "It holds for all such values that x ")
    x = sheet.text(sheet.text(x, 100, "2", "Helvetica"), 100, " A and y ")
    sheet.text(sheet.text(x, 100, "6", "Helvetica"), 100, "= 2.")

    def rename(pdf):
        for font in pdf.pages[0].Resources.Font.values():
            if font.BaseFont == "/Helvetica":
                font.BaseFont = pikepdf.Name.CMSY10

    assert all_text(parsed(edited(sheet.pdf(), rename))).endswith("x ∈ A and y ≠ 2.")


@pytest.mark.parametrize("seed", range(4))
def test_scattered_glyphs_and_rules_lose_no_letter_and_give_balanced_latex(seed):
    dice, sheet = random.Random(seed), Sheet()
    for _ in range(10):
        for top in range(60, 700, 80):
            for step in range(dice.randint(1, 14)):
                text = dice.choice([*"abc12=+()[]{}|\\$%^_ˆ∑√∫α", "lim", "Rent", "---"])
                x, y = 200 + 13 * step + dice.uniform(-2, 2), top + dice.choice([0, 0, 0, -4, 2, -8, 8])
                sheet.text(x, y, text, "Symbol" if text in "∑√∫α" else "Times-Roman", dice.choice([5, 7, 10, 10, 22]))
                if dice.random() < 0.3:
                    sheet.box(x - 1, top - 3, x + dice.uniform(6, 40), top - 2.5)
        sheet.next_page()
    document = parsed(pdf := sheet.pdf())
    letters = "".join(page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(pdf))
    assert characters(re.sub(r"[\W_ˆ]", "", all_text(document))) == characters(re.sub(r"[\W_ˆ]", "", letters))
    for block in formulas(document):
        latex = re.sub(r"\\\\|\\[{}$%_&#]", "", block.latex or "")
        depths = [latex[:end].count("{") - latex[:end].count("}") for end in range(len(latex) + 1)]
        assert (min(depths), depths[-1]) == (0, 0)
        assert not re.search("[$%#]", latex)
        assert latex.count(r"\left") == latex.count(r"\right")
