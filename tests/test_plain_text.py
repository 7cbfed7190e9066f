import re
import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pdfs import all_text, tree
from soundness import assert_sound, characters

import rubricator

PARAGRAPHS = [
    "SUPPLY AGREEMENT",
    "This Agreement is made on 4 May 2027 between Société Exemple SA (the “Seller”) and Sample Cafés Ltd "
    "(the “Buyer”), who agree as follows:",
    "1. Delivery. The Seller shall deliver the coffee to the Buyer’s warehouse on the first Monday of each month, "
    "and shall bear the risk of its loss until then.",
    "2. Price. The Buyer shall pay £12 a kilo, less each of the following:",
    "(a) the price of any coffee that arrives damp, mouldy or otherwise unfit for roasting, as an independent "
    "inspector finds it; and",
    "(b) any duty that the Buyer has paid for the Seller.",
    "3. Term. This Agreement ends after two years, unless the parties extend it in writing before that day.",
    "IN WITNESS WHEREOF, the parties have signed this Agreement.",
]
WRAPPED = "\n\n".join(textwrap.fill(paragraph, 72) for paragraph in PARAGRAPHS) + "\n"


def test_a_hard_wrapped_contract():
    document = rubricator.parse_text(WRAPPED)
    assert [heading.text for heading in document.headings] == ["1. Delivery.", "2. Price.", "3. Term."]
    clause = next(block for block in document.blocks if block.number == "(a)")
    assert (clause.text, clause.zone, document.citation(clause)) == (PARAGRAPHS[4], "body", "2(a)")
    assert document.blocks[-1].zone == "signatures"


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252", "mac_roman"])
def test_common_encodings_and_line_ends(tmp_path, encoding, newline):
    (tmp_path / "saved.TXT").write_text(WRAPPED, encoding=encoding, newline=newline)
    assert rubricator.parse(tmp_path / "saved.TXT").blocks == rubricator.parse_text(WRAPPED).blocks


@pytest.mark.parametrize("between", ["\n", "\n\n"])
def test_a_paragraph_to_a_line(between):
    assert tree(rubricator.parse_text(between.join(PARAGRAPHS))) == tree(rubricator.parse_text(WRAPPED))


@pytest.mark.parametrize("mark", ["\f", "<PAGE>\n"])
def test_a_page_mark_inside_a_paragraph(mark):
    cut = WRAPPED.index("\n", WRAPPED.index("1. Delivery"))
    document = rubricator.parse_text(f"{WRAPPED[:cut]}\n\n{'-1-':^72}\n{mark}{WRAPPED[cut:]}")
    assert len(document.pages) == 2
    assert rubricator.to_markdown(document) == rubricator.to_markdown(rubricator.parse_text(WRAPPED))


@pytest.mark.parametrize(
    ("content", "cause"), [(b" \n", "empty"), (bytes(range(256)) * 9, "not text")], ids=["blank", "binary"]
)
def test_a_file_that_holds_no_text(tmp_path, content, cause):
    (tmp_path / "bad.txt").write_bytes(content)
    with pytest.raises(rubricator.InvalidFileError, match=cause):
        rubricator.parse(tmp_path / "bad.txt")


@settings(max_examples=150)
@given(
    st.lists(
        st.sampled_from([*PARAGRAPHS, "\n", "\n\n", "\t", " " * 9, "\f", "7", "-", "(i)", "条", "😀"]), max_size=14
    )
)
def test_any_text_loses_nothing(parts):
    text = "".join(parts) + "x"
    document = rubricator.parse_text(text)
    assert characters(all_text(document)) == characters(text)
    assert_sound(document)


def test_the_colours_of_a_terminal_leave_nothing():
    assert all_text(rubricator.parse_text("Pay in \x1b[1;32mten\x1b[0m days.")) == "Pay in ten days."


def test_a_wide_gap_after_a_sentence_is_no_gutter():
    text = (
        "The mediator shall be chosen by both parties.  The fees and expenses of the\n"
        "mediator and of the venue shall be shared.     Neither party may claim them\n"
        "back from the other party."
    )
    assert all_text(rubricator.parse_text(text)).split() == text.split()


def test_a_clause_number_alone_on_its_line_is_no_page_number():
    clauses = (f"{number}.\n\n{PARAGRAPHS[2][3:]}" for number in range(1, 15))
    markdown = rubricator.to_markdown(rubricator.parse_text("\n\n".join([PARAGRAPHS[0], PARAGRAPHS[1], *clauses])))
    assert re.findall(r"\d+(?=\\?\.)", markdown) == [str(number) for number in range(1, 15)]


@pytest.mark.parametrize("between", ["\n", "\n\n"])
def test_lines_that_are_wrapped_wider_than_any_page(between):
    paragraphs = [paragraph + f" {PARAGRAPHS[2][13:]}" * 2 * (len(paragraph) > 140) for paragraph in PARAGRAPHS]
    wide = between.join(textwrap.fill(paragraph, 170) for paragraph in paragraphs)
    assert tree(rubricator.parse_text(wide)) == tree(rubricator.parse_text("\n".join(paragraphs)))


@pytest.mark.parametrize(
    ("part", "count", "cause"),
    [("a\n", 2_000_001, "2,000,000 lines"), ("\t", 7_000_000, "000 characters"), ("a\f", 50_001, "50,001 pages")],
)
def test_too_much_text_is_refused(tmp_path, part, count, cause):
    (tmp_path / "a.txt").write_text(part * count)
    with pytest.raises(rubricator.InvalidFileError, match=cause):
        rubricator.parse(tmp_path / "a.txt")


def test_too_large_a_file_is_refused_unread(tmp_path, fails):
    with (tmp_path / "a.txt").open("wb") as file:
        file.truncate(201 * 10**6)
    fails(4, "the limit is 200 MB", "parse", tmp_path / "a.txt")


def test_hundreds_of_like_clauses_each_stay_a_clause():
    numbers = [f"{n // 50 + 1}.{n % 50 + 1}" for n in range(300)]
    clauses = (
        f"{number} The “Term {number}” means what Section 1(a) says, and the Seller shall keep it so."
        for number in numbers
    )
    blocks = rubricator.parse_text("\n\n".join(clauses)).blocks
    assert [(block.role, block.number) for block in blocks] == [("list_item", number) for number in numbers]


@pytest.mark.parametrize("text", ["a", "7", "Hi\n\n1. Abc\n", "Page 1 of 2"])
def test_a_short_note_is_not_all_furniture(text):
    assert rubricator.to_markdown(rubricator.parse_text(text)).strip()
