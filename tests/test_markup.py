"""Styles, links and tables in Markdown and HTML, as a browser would get them."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import html
from msgspec.structs import replace
from pdfs import HEIGHT, Sheet
from renderers import MARKDOWN, as_on_github

import rubricator
from rubricator.document import FURNITURE, Block, Cell, Document, Line, NoteMark, Region, Span
from rubricator.export.html import to_html
from rubricator.export.json import from_json

BOX = (0, 0, 1, 1)
LINK = "https://example.org/a_(b)?c=1&copy;=|2"


def rendered(document, to, **options):
    if to == "html":
        return html.fromstring(to_html(document, **options)).find("body/main")
    render = as_on_github if to == "github" else MARKDOWN.render
    return html.fromstring(f"<main>{render(rubricator.to_markdown(document, **options))}</main>")


def styled_characters(element, tags=frozenset()):
    if isinstance(element.tag, str):
        tags |= {element.tag} & {"strong", "em", "del", "a"}
        yield from ((letter, tags) for letter in element.text or "" if not letter.isspace())
        for child in element:
            yield from styled_characters(child, tags)
            yield from ((letter, tags) for letter in child.tail or "" if not letter.isspace())


def one_block(role, runs, **fields):
    text, spans = "", []
    for words, style in runs:
        spans.append(Span(len(text), len(text) + len(words), "Times", 11, **style))
        text += words
    return Document(pages=(), blocks=(Block("b1", role, text, spans=tuple(spans), **fields),))


LINKS_AND_MATHS = ["http://", "www.", "a@b.de", ".com", "$", "[x]", "](", "]:", "[^1]"]
TEXTS = st.lists(
    st.sampled_from([*'\\`*_[]()<>!#&|~-:."“1a é€', "<b>", "&amp;", "word", " \nx", *LINKS_AND_MATHS]),
    min_size=1,
    max_size=3,
)
STYLES = st.fixed_dictionaries(
    {"bold": st.booleans(), "italic": st.booleans()}, optional={"struck": st.just(True), "link": st.just(LINK)}
)


@pytest.mark.parametrize("to", ["markdown", "github", "html"])
@settings(max_examples=400)
@given(st.sampled_from(["paragraph", "pipes", "spans"]), st.lists(st.tuples(TEXTS.map("".join), STYLES), max_size=5))
def test_each_character_keeps_its_style_and_stays_text(to, kind, runs):
    document = one_block(
        "paragraph" if kind == "paragraph" else "table",
        [("x", {}), *runs, ("y", {})][kind != "paragraph" and bool(runs) :],
    )
    block = document.blocks[0]
    if kind != "paragraph":
        cell = Cell(0, len(block.text), 1, 0, 1, BOX, column_span=1 + (kind == "spans"))
        document = replace(document, blocks=(replace(block, cells=(cell,)),))
    tags = {"bold": "strong", "italic": "em", "struck": "del", "link": "a"}
    wanted = [
        (letter, {tag for name, tag in tags.items() if getattr(span, name)})
        for span in block.spans
        for letter in block.text[span.start : span.end]
        if not letter.isspace()
    ]
    main = rendered(document, to)
    assert list(styled_characters(main)) == wanted
    assert {link.get("href") for link in main.iter("a")} <= {"https://example.org/a_%28b%29?c=1&copy;=%7C2"}


@pytest.mark.parametrize("to", ["markdown", "html"])
@pytest.mark.parametrize("link", ["javascript:alert(1)", " JavaScript:x", "data:text/html,x", "file:///a", "//host/a"])
def test_unsafe_links_are_plain_text(to, link):
    main = rendered(one_block("paragraph", [("here", {"link": link})]), to)
    assert (main.text_content().strip(), main.findall(".//a")) == ("here", [])


@pytest.mark.parametrize("to", ["markdown", "github"])
@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("See https://example.org/a_b?c=1&d=~2.", "See `https://example.org/a_b?c=1&d=~2`."),
        ("Terms (www.example.org/terms) apply", "Terms (`www.example.org/terms`) apply"),
        ("Write to jörg.lee@example.de, or call", "Write to `jörg.lee@example.de`, or call"),
        ("请访问http://example.cn了解", "请访问`http://example.cn`了解"),
        ("Example.com, Inc. and terms.pdf", r"Example\.com, Inc. and terms.pdf"),
        ("A fee of $5, or 3 @ 2.50 each, and/or P@10", "A fee of $5, or 3 @ 2.50 each, and/or P@10"),
        ("From $5 to $6", r"From \$5 to \$6"),
        ("$$x$$", r"\$\$x\$\$"),
        ("[Reserved] as in [1]", "[Reserved] as in [1]"),
        ("[a]: b", r"[a]\: b"),
        ("[x] Yes [1](a)", r"\[x] Yes [1]\(a)"),
    ],
)
def test_addresses_and_prices_stay_text_and_readable(text, written, to):
    document = one_block("paragraph", [(text, {})])
    assert rubricator.to_markdown(document) == f"{written}\n"
    main = rendered(document, to)
    assert (main.text_content().strip(), main.xpath(".//a | .//*[@class]")) == (text, [])


def test_an_address_that_is_a_link_stays_one():
    document = one_block("paragraph", [("www.example.org", {"link": "https://example.org/"}), (" or a@b.de", {})])
    assert rubricator.to_markdown(document) == "[www.example.org](https://example.org/) or `a@b.de`\n"


def test_a_table_in_html_has_no_marks_of_markdown():
    text = "www.example.org, Example.com, $5 or $6"
    document = one_block("table", [(text, {})], cells=(Cell(0, len(text), 0, 0, 1, BOX, column_span=2),))
    assert f'<td colspan="2">{text}</td>' in rubricator.to_markdown(document)


def test_a_page_mark_waits_for_the_end_of_an_address():
    lines, regions = (Line(0, 6, 1, BOX), Line(6, 15, 2, BOX)), (Region(1, BOX), Region(2, BOX))
    document = one_block("paragraph", [("www.example.org", {})], lines=lines, regions=regions)
    assert rubricator.to_markdown(document, page_marks=True).endswith("`www.example.org`<!-- page 2 -->\n")


def test_styles_of_a_pdf_in_markdown():
    sheet = Sheet()
    y = sheet.lines(72, 100)
    x = sheet.text(sheet.text(72, y, "The fee is "), y, "due at once", "Times-Bold")
    x = sheet.text(sheet.text(sheet.text(x, y, ", and is paid "), y, "pro rata", "Times-Italic"), y, " as ")
    end = sheet.text(x, y, "the tariff")
    sheet.canvas.linkURL("https://example.org/tariff", (x, HEIGHT - y - 2, end, HEIGHT - y + 9))
    sheet.text(end, y, " says.")
    markdown = rubricator.to_markdown(rubricator.parse(sheet.pdf()))
    assert "is **due at once**, and is paid *pro rata* as [the tariff](https://example.org/tariff) says." in markdown


def table(*cells):
    """Each cell is its row, its column and other fields, and holds one letter."""
    text = "\t".join("abcdef"[: len(cells)])
    placed = (Cell(2 * k, 2 * k + 1, row, column, 1, BOX, **more) for k, (row, column, more) in enumerate(cells))
    return Document(pages=(), blocks=(Block("b1", "table", text, cells=tuple(placed)),))


def test_a_plain_table_is_a_pipe_table():
    markdown = rubricator.to_markdown(table((0, 0, {}), (0, 1, {}), (1, 1, {})))
    assert markdown == "| a | b |\n| --- | --- |\n|  | c |\n"


@pytest.mark.parametrize("to", ["markdown", "html"])
def test_spans_and_headers_survive(to):
    document = table((0, 0, {"column_span": 2, "header": True}), (1, 0, {"row_span": 2}), (1, 1, {}), (2, 1, {}))
    written = html.tostring(rendered(document, to).find(".//table"), with_tail=False).decode().replace("\n", "")
    assert written == (
        '<table><thead><tr><th colspan="2">a</th></tr></thead>'
        '<tbody><tr><td rowspan="2">b</td><td>c</td></tr><tr><td>d</td></tr></tbody></table>'
    )


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"cells": (Cell(0, 1, 0, 0, 1, BOX, row_span=2), Cell(2, 3, 1, 0, 1, BOX))}, "two cells overlap"),
        ({"cells": (Cell(0, 9, 0, 0, 1, BOX),)}, "cells are not ranges of its text"),
        ({"cells": (Cell(0, 1, -1, 0, 1, BOX),)}, "negative place"),
        ({"cells": (Cell(0, 1, 10**9, 0, 1, BOX),)}, "more than 5,000,000 places"),
        ({"caption_of": "b7"}, "'b7', which does not exist"),
        ({"note_marks": (NoteMark(0, 1, "b7"),)}, "'b7', which does not exist"),
    ],
)
def test_stored_cells_and_ties_are_checked(change, cause):
    stored = rubricator.to_json(Document(pages=(), blocks=(Block("b1", "table", "a\tb", **change),)))
    with pytest.raises(rubricator.InvalidFileError, match=f"a.json: block 'b1': .*{cause}"):
        from_json(stored.encode(), "a.json")


def test_page_marks_stand_where_the_page_changes():
    lines, regions = (Line(0, 5, 1, BOX), Line(6, 12, 2, BOX)), (Region(1, BOX), Region(2, BOX))
    blocks = (
        Block("b1", "signature", "Smith\n<i>Lee", regions=regions, lines=lines),
        Block("b2", "paragraph", "Same page.", regions=regions[1:]),
        Block("b3", "heading", "Next", regions=(Region(3, BOX),)),
    )
    assert rubricator.to_markdown(Document(pages=(), blocks=blocks), page_marks=True) == (
        "<!-- page 1 -->\n\nSmith<!-- page 2 -->  \n\\<i>Lee\n\nSame page.\n\n<!-- page 3 -->\n\n# Next\n"
    )


def test_html_holds_all_content_in_order_and_nests_as_the_tree_does(contract):
    main = rendered(contract, "html")
    content = [block for block in contract.blocks if block.role not in FURNITURE]
    assert [element.get("id") for element in main.iterfind(".//*[@id]")] == [block.id for block in content]
    assert "".join(main.text_content().split()) == "".join("".join(block.text for block in content).split())
    for block in content:
        holders = [one.id for one in contract.ancestors(block) if one.role in ("heading", "list_item")]
        above = [element.get("id") for element in main.get_element_by_id(block.id).iterancestors("section", "li")]
        assert above[::-1] == holders


def test_html_links_lead_somewhere(contract):
    page = html.fromstring(to_html(contract))
    assert [link.text_content() for link in page.iterfind(".//nav//a")] == [one.text for one in contract.headings]
    targets = {(link.text_content(), page.get_element_by_id(link.get("href")[1:]).get("id")) for link in page.iter("a")}
    for reference in contract.references:
        cited = contract.block(reference.block).text[reference.start : reference.end]
        assert not reference.targets or (cited, reference.targets[0]) in targets
    assert {element.text_content() for element in page.iter("dfn")} == {term.term for term in contract.terms}
    assert all(link.get("title") for link in page.find_class("term")) and page.find_class("term")
    assert not page.xpath("//script | //link | //*[@src]")


def test_ids_and_names_stay_text_in_html():
    hostile = '"><script>x</script>'
    page = html.fromstring(
        to_html(Document(pages=(), blocks=(Block("t", "title", hostile), Block(hostile, "heading", hostile))))
    )
    assert not page.xpath("//script")
    assert page.findtext("head/title") == page.find(".//section").get("id") == hostile
