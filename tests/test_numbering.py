import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rubricator.document.citation import cite
from rubricator.document.numbering import LOWER_LETTER, LOWER_ROMAN, read_marker
from rubricator.structure.numbering import link_numbers


@pytest.mark.parametrize(
    ("text", "number", "rest"),
    [
        ("7.4 Costs and Fees.", "7.4", "Costs and Fees."),
        ("1.Term", "1", "Term"),
        ("(iv) any other", "(iv)", "any other"),
        ("8.1(a) The Bank", "8.1(a)", "The Bank"),
        ("2.B. Fees", "2.B", "Fees"),
        ("Proposal 2: Auditors", "Proposal 2", "Auditors"),
        ("b) second", "b)", "second"),
        ("ARTICLE IV - TERM", "ARTICLE IV", "TERM"),
        ("Section 1.01. Terms", "Section 1.01", "Terms"),
        ("Item 1A. Risk Factors", "Item 1A", "Risk Factors"),
        ("Artikel 3 Laufzeit", "Artikel 3", "Laufzeit"),
        ("CLÁUSULA SEGUNDA: Objeto", "CLÁUSULA SEGUNDA", "Objeto"),
        ("§ 651r Sicherung", "§ 651r", "Sicherung"),
        ("Annexe B", "Annexe B", ""),
        ("• a point", None, "a point"),
    ],
)
def test_markers(text, number, rest):
    marker = read_marker(text)
    assert (marker.number, text[marker.end :]) == (number, rest)


@pytest.mark.parametrize(
    "text", ["The parties", "e.g. this", "U.S. law", "Title in the goods", "Part of it", "1,000 units"]
)
def test_prose_has_no_marker(text):
    assert read_marker(text) is None


def sequences(numbers):
    markers = [read_marker(f"{number} Text") for number in numbers.split()]
    return link_numbers(markers, [0.0] * len(markers), [0] * len(markers))


def test_i_after_h_is_a_letter_unless_ii_follows():
    assert sequences("(g) (h) (i) (j)")[2].system == LOWER_LETTER
    assert sequences("(g) (h) (i)")[2].system == LOWER_LETTER
    nested = sequences("(g) (h) (i) (ii) (i) (j)")
    assert [item.system for item in nested[2:5]] == [LOWER_ROMAN, LOWER_ROMAN, LOWER_LETTER]
    assert nested[4].previous == 1


def test_numbers_continue_skip_and_extend():
    found = sequences("1. 1.1 1.2 2. 2.1 2A. 4.")
    assert [item.previous for item in found] == [-1, -1, 1, 0, -1, 3, 5]
    assert [item.extends for item in found] == [-1, 0, 0, -1, 3, -1, -1]


@pytest.mark.parametrize(
    ("numbers", "citation"),
    [
        (["ARTICLE IV", "4.2", "(b)", "(iv)"], "4.2(b)(iv)"),
        (["Article 1", "Section 1.01", "a"], "Section 1.01(a)"),
        (["1", "11.2"], "1, 11.2"),
        (["Exhibit A", "3", "a)"], "Exhibit A, 3(a)"),
        (["Schedule 1", "1.1"], "Schedule 1, 1.1"),
        (["§ 433", "(1)"], "§ 433(1)"),
        (["1", " "], "1"),
        ([], None),
    ],
)
def test_citations(numbers, citation):
    assert cite(numbers) == citation


TOKENS = [
    *["1", "0", "4", ".", ".", ")", "(", "[", "]", "i", "v", "x", "a", "A", "I", "-", "§", "²", "٣", "İ", "ſ"],
    " ",
    "Article ",
    "Annex ",
    "one",
]


@settings(max_examples=500)
@given(st.lists(st.lists(st.sampled_from(TOKENS), min_size=1, max_size=6).map("".join), min_size=1, max_size=8))
def test_any_lines_give_links_that_point_backwards(lines):
    markers = [read_marker(line) for line in lines]
    found = link_numbers(markers, [0.0] * len(lines), [0] * len(lines))
    assert all(item.previous < position for position, item in enumerate(found))
    numbers = [marker.number for marker in markers if marker and marker.number]
    assert bool(cite(numbers)) == bool(numbers)
