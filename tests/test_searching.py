"""The contract map's own searches find what plain regular expressions would."""

import re
import subprocess
import sys

from hypothesis import given
from hypothesis import strategies as st

from rubricator.contracts.searching import Spellings, Stems

STEMS = ["§", "art.", "part ", "section", " of section"]
PIECES = [*STEMS, "PART ", "Section", "sectio", "ſection", "Ƨ", "p", " ", "\n", "of"]


@given(st.lists(st.sampled_from(PIECES)).map("".join))
def test_stems_are_found_in_either_case_and_where_they_overlap(text):
    pattern = f"(?ai)(?={'|'.join(map(re.escape, STEMS))})"
    assert Stems(STEMS).starts(text) == [match.start() for match in re.finditer(pattern, text)]


def test_the_matches_at_stems_do_not_overlap():
    found = Stems(["this "]).matches(re.compile(r"This(?: [A-Z]\w+)+"), "This This Lease and this or This Deed")
    assert [match[0] for match in found] == ["This This Lease", "This Deed"]


def test_the_longest_spelling_wins_and_only_as_whole_words():
    names = {"Product": "Product", "Licensed Product": "Licensed Product", "Licensed": "Licensed", "Été": "Été"}
    text = "Licensed Product, ByProduct, Products, éProduct, Licensed Productions, Product"
    assert Spellings(names).find(text) == [("Licensed Product", 0, 16), ("Licensed", 49, 57), ("Product", 71, 78)]


def test_the_map_and_the_exporters_need_no_numpy():
    modules = "rubricator.contracts.findings, rubricator.export.markdown, rubricator.export.json"
    subprocess.run([sys.executable, "-c", f"import sys, {modules}; assert 'numpy' not in sys.modules"], check=True)
