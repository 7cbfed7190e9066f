import json
import re

import pytest
from documents import RICH, document_of, placed, struck, table, trees
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace
from tokenizers import Tokenizer, models, pre_tokenizers, processors

from rubricator import InvalidFileError
from rubricator.document import FURNITURE, Block, Line, Region
from rubricator.export import to_bytes
from rubricator.export.chunks import to_chunks
from rubricator.export.sentences import sentence_starts
from rubricator.export.settings import ExportSettings

WORDS = ["The", "buyer", "pays.", "goods;", "Inc.", "4.2", "\n", "支付。", "é", "x" * 70]
TEXTS = st.lists(st.sampled_from(WORDS), max_size=40).map(" ".join)
ROLES = ("heading", "paragraph", "list_item", "list_item", "table", "page_number")


def letters(texts):
    return re.sub(r"</?del>|\s", "", "".join(texts))


def content(document):
    return letters(block.text for block in document.blocks if block.role not in FURNITURE)


@pytest.fixture(scope="module")
def tokenizer(tmp_path_factory):
    """It splits words into letters, adds two tokens, and would cut a text short as MiniLM's does."""
    vocabulary = ["?", "[A]", "[Z]", "The", "buyer", *"ap.4", *(f"##{letter}" for letter in "aysx")]
    made = Tokenizer(models.WordPiece({word: number for number, word in enumerate(vocabulary)}, unk_token="?"))
    made.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    made.post_processor = processors.TemplateProcessing("[A] $A [Z]", special_tokens=[("[A]", 1), ("[Z]", 2)])
    made.enable_truncation(8)
    path = str(tmp_path_factory.mktemp("tokenizer") / "tokenizer.json")
    made.save(path)
    made.no_truncation()
    return path, lambda text: len(made.encode(text))


@settings(max_examples=200)
@given(trees(TEXTS, ROLES), st.integers(16, 400), st.booleans())
def test_all_text_comes_once_in_order_and_under_the_limit(tokenizer, document, size, in_tokens):
    name, count = tokenizer if in_tokens else (None, len)
    chunks = to_chunks(document, chunk_size=size, tokenizer=name)
    assert letters(chunk.text for chunk in chunks) == content(document)
    assert all(0 < count(chunk.text) <= size for chunk in chunks)
    assert len({chunk.id for chunk in chunks}) == len(chunks)
    gone = letters(
        block.text[span.start : span.end]
        for block in document.blocks
        if block.role not in FURNITURE
        for span in block.spans
    )
    assert letters(part for chunk in chunks for part in re.findall("(?s)<del>(.*?)</del>", chunk.text)) == gone


@settings(max_examples=200)
@given(trees(TEXTS, ROLES), st.integers(16, 600))
def test_context_is_true_and_no_heading_is_stranded(document, size):
    chunks = to_chunks(document, chunk_size=size)
    for position, chunk in enumerate(chunks):
        blocks = [document.block(name) for name in chunk.blocks]
        for block in blocks:
            if block.role != "heading":
                assert letters(chunk.heading_path) == letters(document.heading_path(block))
                assert (document.citation(block) or "").startswith(chunk.citation or "")
        later = (document.block(name) for other in chunks[position + 1 :] for name in other.blocks)
        if blocks[-1].role == "heading" and any(block.role != "heading" for block in later):
            assert all(block.role == "heading" for block in blocks)
            headings = [block.text for block in document.blocks if block.role == "heading"]
            assert sum(len(text) + len("<del></del>\n\n") for text in headings) + 60 > size


def test_a_contract_is_cut_along_its_clauses(contract):
    whole = next(chunk for chunk in to_chunks(contract) if chunk.citation == "4.2")
    assert whole.blocks == tuple(block.id for block in contract.find("4.2"))
    assert (whole.heading_path[0], whole.zone, whole.lead_in) == ("ARTICLE IV TERM AND TERMINATION", "body", None)
    assert "4.2(b)(i)" in whole.citations

    inner = contract.find("4.2(b)(iv)")[0]
    chunk = next(chunk for chunk in to_chunks(contract, chunk_size=130) if inner.id in chunk.blocks)
    assert chunk.lead_in == f"A party may end this Agreement by written notice:\n{contract.block(inner.parent).text}"
    assert inner.regions[0] in chunk.boxes
    assert chunk.pages == (inner.page,)


def test_a_sub_clause_that_fits_stays_whole_and_gets_only_the_last_sentence():
    document = document_of(
        placed("p", "paragraph", "Time matters. The seller shall:"),
        placed("a", "list_item", "(a) pack;", parent="p", number="(a)"),
        placed("b", "list_item", "(b) ship:", parent="p", number="(b)"),
        placed("i", "list_item", "(i) by sea, or", parent="b", number="(i)"),
        placed("ii", "list_item", "(ii) by air.", parent="b", number="(ii)"),
    )
    first, second = to_chunks(document, chunk_size=60)
    assert (first.blocks, second.blocks) == (("p", "a"), ("b", "i", "ii"))
    assert (second.citation, second.lead_in) == ("(b)", "The seller shall:")


def test_a_long_clause_is_cut_at_sentences_with_the_boxes_of_its_lines():
    sentences = ["Acme Inc. Europe pays under No. 4.", "It pays in U.S. Dollars.", "Nothing else is ever due."]
    text = " ".join(sentences)
    places = [Region(1, (72, 700, 300, 712)), Region(2, (72, 72, 300, 84)), Region(2, (72, 86, 200, 98))]
    lines = [
        Line(text.index(s), text.index(s) + len(s), at.page, at.box) for s, at in zip(sentences, places, strict=True)
    ]
    clause = Block("p", "paragraph", text, "h", regions=(places[0], Region(2, (72, 72, 300, 98))), lines=tuple(lines))
    chunks = to_chunks(document_of(placed("h", "heading", "Fees"), clause), chunk_size=48)
    assert [chunk.text for chunk in chunks] == [f"Fees\n\n{sentences[0]}", *sentences[1:]]
    assert [chunk.boxes[-1] for chunk in chunks] == places


@pytest.mark.parametrize(
    "marked",
    [
        "4.2. The term is “final.” |It ends, e.g. on sale. |(a) Mr. J. Smith pays 1.5 times.",
        "See Exhibit A. |Is it due? |Yes, under Sec. 4 of the Act.",
        "买方付款。|卖方交货。",
    ],
)
def test_sentences(marked):
    assert sentence_starts(marked.replace("|", "")) == [
        at.start() - n for n, at in enumerate(re.finditer(r"\|", marked))
    ]


def test_a_long_table_is_cut_at_rows_and_repeats_its_header():
    rows = [["Item", "Day", "Night"], *([f"Pallet {number}", "", "7"] for number in range(9))]
    caption = placed("c", "caption", "Rates", caption_of="t")
    first, *rest = to_chunks(document_of(caption, table("t", rows)), chunk_size=50)
    assert (first.text, first.table_header) == ("Rates\n\nItem\tDay\tNight\nPallet 0\t\t7\nPallet 1\t\t7", None)
    assert {chunk.table_header for chunk in rest} == {"Item\tDay\tNight"}
    assert all(chunk.text.startswith("Pallet") for chunk in rest)


@pytest.mark.parametrize("size", [20, 30, 60])
def test_a_header_of_several_rows_goes_with_every_later_part_on_any_page(size):
    rows = [["", "Rates in euros", ""], ["Item", "By day", "By night"], *([f"Pallet {n}", "3", "7"] for n in range(9))]
    rates = table("t", rows)
    rates = replace(rates, cells=tuple(replace(cell, header=cell.row < 2) for cell in rates.cells))
    _, *rest = to_chunks(document_of(rates), chunk_size=size)
    assert {chunk.table_header for chunk in rest} == {"\tRates in euros\nItem\tBy day\tBy night"}
    assert rest[-1].pages[-1] == 2


def test_lines_carry_footnotes_and_leave_furniture_out_unless_asked():
    chunks = [json.loads(line) for line in to_bytes(RICH, "chunks", ExportSettings(chunk_size=60)).splitlines()]
    assert (chunks[0]["footnotes"], chunks[0]["labels"], chunks[0]["source"]) == (
        ["1 Before tax."],
        ["money"],
        "fees.pdf",
    )
    assert "Draft" not in str(chunks)
    assert to_chunks(RICH, keep_furniture=True)[-1].text == "Draft <2> & co"


def test_struck_words_are_marked_in_the_context_too():
    heading, lead = "Old New terms", "You may not:"
    document = document_of(
        placed("h", "heading", heading, spans=struck(heading, "Old")),
        placed("p", "paragraph", lead, parent="h", spans=struck(lead, "not")),
        placed("a", "list_item", "(a) sell the goods to others.", parent="p", number="(a)"),
    )
    last = to_chunks(document, chunk_size=60)[-1]
    assert (last.heading_path, last.lead_in) == (("<del>Old</del> New terms",), "You may <del>not</del>:")


def test_bad_settings(tmp_path):
    with pytest.raises(InvalidFileError, match="cannot load this tokenizer"):
        to_chunks(RICH, tokenizer=str(tmp_path))
    with pytest.raises(ValueError, match="16 or more"):
        to_chunks(RICH, chunk_size=0)


def test_context_that_every_chunk_repeats_is_cut_short():
    blocks = placed("h", "heading", "Long " * 300), placed("p", "paragraph", "Words.", parent="h")
    (chunk,) = to_chunks(document_of(*blocks))
    assert chunk.heading_path == ("Long " * 200 + "…",)
    assert chunk.text.count("Long") == 300
