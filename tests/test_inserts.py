"""Code, subscripts, LaTeX and figures in the exporters and under correction, in documents that are built by hand."""

import io
import json
import zipfile

import pyarrow.parquet
import pytest
from docling_core.types.doc import DoclingDocument
from documents import document_of, placed, struck
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree, html
from markdown_it import MarkdownIt
from msgspec.structs import replace
from renderers import MARKDOWN

import rubricator
from rubricator import Block, Line, Region, Span, to_bytes, to_chunks, to_html, to_markdown
from rubricator.server.review import edits
from rubricator.server.review.editing import apply_edit
from rubricator.server.review.state import Review

LISTING = "def total(crates):\n    for crate in crates:\n        if crate < 3:  # a *note*\n\n            yield `crate`"
FRACTION = r"x_{i} = \frac{a}{b}"


def listing(text=LISTING, name="c", top=100, **fields):
    """In type that is 6 points wide."""
    lines, start = [], 0
    for row, line in enumerate(text.split("\n")):
        indent = len(line) - len(line.lstrip())
        box = (72.0 + 6 * indent, top + 12.0 * row, 72.0 + 6 * len(line), top + 12.0 * row + 10)
        lines += [Line(start + indent, start + len(line), 1, box)] * bool(line)
        start += len(line) + 1
    regions, spans = (Region(1, (72.0, top, 400.0, lines[-1].box[3])),), (Span(0, len(text), "Courier", 10.0),)
    return Block(name, "code", text, regions=regions, lines=tuple(lines), spans=spans, **fields)


def formula(latex=FRACTION, name="e", top=300):
    spans = (Span(0, 1, "Times", 11.0), Span(1, 2, "Times", 7.0, subscript=True), Span(2, 10, "Times", 11.0))
    return placed(name, "formula", "xi = a / b", top, latex=latex, spans=spans)


def edited(document, *changes):
    review = Review.of(document)
    for change in changes:
        review = apply_edit(review, change)
    return review.document.blocks


@settings(max_examples=200)
@given(st.lists(st.sampled_from(["```", "~~~", "`", "\n", "    ", "\t", "$", "<b>", "- a", "# b"])), st.integers(0, 3))
def test_code_cannot_close_its_fence(parts, depth):
    text = "".join(parts) + "x"
    items = [placed(f"i{k}", "list_item", "(a) Run:", parent=f"i{k - 1}" if k else None) for k in range(depth)]
    code = placed("c", "code", text, parent=items[-1].id if items else None)
    tokens = MARKDOWN.parse(to_markdown(document_of(*items, code, placed("p", "paragraph", "After."))))
    assert [(token.content, token.level) for token in tokens if token.type == "fence"] == [(f"{text}\n", 2 * depth)]
    assert (tokens[-2].content, tokens[-2].level) == ("After.", 1)


def test_code_keeps_its_lines_and_indents_in_every_format():
    text = "    " + LISTING
    document = document_of(listing(text))
    assert html.fromstring(to_html(document)).find(".//pre/code").text == text
    assert to_bytes(document, "text").decode() == text + "\n"
    assert [chunk.text for chunk in to_chunks(document)] == [text]
    assert json.loads(to_bytes(document, "coco"))["annotations"][0]["text"] == text
    assert pyarrow.parquet.read_table(io.BytesIO(to_bytes(document, "parquet")))["text"].to_pylist() == [text]
    assert "".join(etree.fromstring(to_bytes(document, "xml")).find(".//{*}text").itertext()) == text
    page = zipfile.ZipFile(io.BytesIO(to_bytes(document, "page"))).read("document-1.xml")
    assert etree.fromstring(page).findtext(".//{*}TextRegion/{*}TextEquiv/{*}Unicode") == text
    (item,) = DoclingDocument.model_validate_json(to_bytes(document, "docling")).texts
    assert (item.label, item.text) == ("code", text)


@pytest.mark.parametrize("size", [16, 36, 50, 80])
def test_chunks_of_code_start_with_their_indent(size):
    chunks = [chunk.text for chunk in to_chunks(document_of(listing()), chunk_size=size)]
    assert max(map(len, chunks)) <= size and "".join("".join(chunks).split()) == "".join(LISTING.split())
    if size > 16:
        assert list(filter(None, "\n".join(chunks).split("\n"))) == list(filter(None, LISTING.split("\n")))


def test_struck_code_and_a_page_mark_after_code():
    code = replace(listing("a = 1\nb = 2"), spans=struck("a = 1", "1"))
    code = replace(code, lines=(code.lines[0], replace(code.lines[1], page=2)))
    assert to_markdown(document_of(code, placed("p", "paragraph", "After.", page=2)), page_marks=True) == (
        "<!-- page 1 -->\n\n```\na = <del>1</del>\nb = 2\n```\n\n<!-- page 2 -->\n\nAfter.\n"
    )


def test_subscripts():
    spans = (Span(1, 2, "Times", 7.0, subscript=True), Span(10, 11, "Times", 7.0, subscript=True))
    spans += (Span(14, 16, "Times", 7.0, superscript=True),)
    document = document_of(placed("p", "paragraph", "H2O at 1012 10−4", spans=spans))
    assert to_markdown(document) == "H<sub>2</sub>O at 101<sub>2</sub> 10<sup>−4</sup>\n"
    assert "H<sub>2</sub>O" in to_html(document)
    assert to_bytes(document, "text").decode() == "H2O at 101_2 10^−4\n"


def test_latex_in_the_formats():
    document = document_of(formula())
    assert to_markdown(document) == f"$${FRACTION}$$\n"
    assert to_markdown(document_of(formula(None))) == "x<sub>i</sub> = a / b\n"
    shown = html.fromstring(to_html(document)).find(".//figure/p")
    assert (shown.get("data-latex"), shown.text_content()) == (FRACTION, "xi = a / b")
    root = etree.fromstring(to_bytes(document, "xml"))
    etree.XMLSchema(etree.fromstring(rubricator.xml_schema().encode())).assertValid(root)
    assert root.find(".//{*}block").get("latex") == FRACTION
    assert pyarrow.parquet.read_table(io.BytesIO(to_bytes(document, "parquet")))["latex"].to_pylist() == [FRACTION]
    (item,) = DoclingDocument.model_validate_json(to_bytes(document, "docling")).texts
    assert (item.text, item.orig) == (FRACTION, "xi = a / b")


@pytest.mark.parametrize("latex", ["a$$b", "a\\", "}a{", r"\href{x}{y}", r"\gdef\a{b}", "5%", r"\text{www.a.com}", " "])
def test_latex_that_would_break_out_gives_way_to_the_text(latex):
    assert to_markdown(document_of(formula(latex))) == "x<sub>i</sub> = a / b\n"


def test_the_words_of_a_formula_stay_phrases():
    latex = r"\text{Late Fee} = \frac{\text{Sum Due} \times \text{Days}}{\text{Year}} - x^\text{a} = 1"
    assert to_markdown(document_of(formula(latex))) == (
        r"$$\text{Late Fee = } \frac{\text{Sum Due × Days}}{\text{Year}} - x^\text{a} = 1$$" + "\n"
    )


def test_a_struck_formula_is_not_written_as_if_in_force():
    assert to_markdown(document_of(replace(formula(), spans=struck("xi = a", "a")))) == "xi = <del>a</del> / b\n"


SIGNS = [*"$\\{}<>[]()!`&;#a ", "\\$", "\\\\", "\n\n", "<b>", "](x)", "<!--", "http://a.b", "&lt;", "\\frac"]


@settings(max_examples=500)
@given(st.lists(st.sampled_from(SIGNS), max_size=7))
def test_any_latex_stays_one_formula(parts):
    markdown = to_markdown(
        document_of(placed("e", "formula", "x", latex="".join(parts)), placed("p", "paragraph", "y"))
    )
    kinds = [token.type for token in MARKDOWN.parse(markdown)]
    assert markdown == "x\n\ny\n" or kinds == ["math_block", "paragraph_open", "inline", "paragraph_close"]
    assert {child.type for child in MarkdownIt().parse(markdown)[1].children} == {"text"}


def test_a_figure_leaves_a_trace_and_its_labels_stand_apart():
    figures = placed("f", "figure", "2020\n# Sales"), placed("g", "figure", "")
    document = document_of(placed("p", "paragraph", "Before."), *figures, placed("q", "paragraph", "After."))
    assert to_markdown(document) == "Before.\n\n<!-- figure -->\n\n> 2020  \n> \\# Sales\n\n<!-- figure -->\n\nAfter.\n"
    images = {"g": "a b/(c):$1$.png"}
    assert "\n\n![Figure](a%20b/%28c%29%3A%241%24.png)\n\n" in to_markdown(document, images=images)
    page = html.fromstring(to_html(document, images=images))
    assert page.find(".//figure[@id='g']/img").get("src") == "a%20b/%28c%29%3A%241%24.png"
    assert page.find(".//figure[@id='f']/p").get("class") == "labels"


def test_code_loses_its_indents_with_its_role_and_gets_them_back():
    document = document_of(listing())
    (prose,) = edited(document, edits.SetRole(blocks=["c"], role="paragraph"))
    assert prose.text == " ".join(LISTING.split())
    assert [prose.text[line.start : line.end] for line in prose.lines][1::2] == [
        "for crate in crates:",
        "yield `crate`",
    ]
    (code,) = edited(document_of(prose), edits.SetRole(blocks=["c"], role="code"))
    assert code.text == LISTING.replace("\n\n", "\n").replace("  #", " #")
    assert (code.spans[0].end, code.lines[-1].end) == (len(code.text), len(code.text))


def test_code_is_split_and_merged_with_its_indents():
    first, second = edited(document_of(listing()), edits.Split(block="c", offset=LISTING.index("for")))
    assert [first.text, second.text] == LISTING.split("\n", 1)
    assert edited(document_of(first, second), edits.Merge(blocks=[first.id, second.id]))[0].text == LISTING


def test_latex_lasts_only_while_the_formula_is_whole():
    document = document_of(formula(), formula(name="f", top=320))
    assert edited(document, edits.SetRole(blocks=["e"], role="formula"))[0].latex == FRACTION
    assert edited(document, edits.Redraw(block="e", page=1, box=(60, 295, 560, 315)))[0].latex == FRACTION
    for change in (
        edits.SetRole(blocks=["e"], role="paragraph"),
        edits.Split(block="e", offset=5),
        edits.Merge(blocks=["e", "f"]),
    ):
        changed = [block for block in edited(document, change) if block.id != "f"]
        assert {block.latex for block in changed} == {None}
        assert [changed[0].text[span.start : span.end] for span in changed[0].spans if span.subscript][:1] == ["i"]
