"""The contract map: `find`, references, terms, contents links and `check`."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace
from pdfs import EXAMPLE

import rubricator
from rubricator import Block, Document, Page, Region
from rubricator.cli import main
from rubricator.contracts import map_contract
from rubricator.document.numbering import read_marker

ROLES = {"#": "heading", ">": "contents_entry", "~": "page_number", "!": "title", "|": "table", "=": "paragraph"}
BODY = """\
# ARTICLE I SERVICES
 # 1.01 Scope.
  The Provider shall (a) store and (b) ship the Goods.
 # 1.02 Care.
  (a) Keep them cold.
  (b) Keep them dry:
   (i) in summer; and
   (ii) in winter.
  (c) Keep them safe.
 # 1.03 Reports.
# ARTICLE II FEES
 # 2.01 Payment.
  {}
 # 2.02 Taxes.
# EXHIBIT A RATES
 # 1. Storage.
  (a) By the pallet.
 # 2. Shipping.
  {}
# EXHIBIT B FORMS
"""


def build(outline, problem=None):
    """One block a line: indentation gives the parent, a sign from `ROLES` the role, and "---" a new page."""
    blocks, above, page = [], {}, 1
    for line in outline.splitlines():
        text, depth = line.strip(), len(line) - len(line.lstrip())
        if text == "---":
            page += 1
        elif text:
            role, text = (ROLES[text[0]], text[2:]) if text[0] in ROLES else (None, text)
            text = text.replace("/", "\n") if role == "table" else text
            marker = read_marker(text) if role in (None, "heading") else None
            number = marker.number if marker else None
            role = role or ("list_item" if number else "paragraph")
            above[depth] = f"b{len(blocks) + 1}"
            regions = (Region(page, (0, 0, 1, 1)),)
            blocks.append(Block(above[depth], role, text, above.get(depth - 1), number=number, regions=regions))
    pages = tuple(Page(number, 612, 792, problem if number == 2 else None) for number in range(1, page + 1))
    return map_contract(Document(pages=pages, blocks=tuple(blocks)))


def cited(document):
    """Each reference's words, with the citations of its targets or else its status."""
    return {
        document.block(one.block).text[one.start : one.end]: (
            " + ".join(document.citation(document.block(target)) for target in one.targets) or one.status
        )
        for one in document.references
    }


def findings(outline, **options):
    return [finding.message for finding in rubricator.check(build(outline, **options))]


@pytest.mark.parametrize(
    ("citation", "within", "opening"),
    [
        ("1.02(b)", None, "(b) Keep them dry"),
        ("Section 1.2(b)(ii)", None, "(ii) in winter"),
        ("Article II", None, "ARTICLE II"),
        ("article 2", None, "ARTICLE II"),
        ("1.1(b)", None, "The Provider shall"),
        ("Exhibit A", None, "EXHIBIT A"),
        ("1(a)", "Exhibit A", "(a) By the pallet"),
        ("Section 2 of Exhibit A", None, "2. Shipping"),
        ("(c)", "1.02", "(c) Keep them safe"),
    ],
)
def test_find(citation, within, opening):
    assert build(BODY.format("Pay.", "Ship.")).find(citation, within=within)[0].text.startswith(opening)


@pytest.mark.parametrize("citation", ["1.04", "1.02(d)", "Exhibit C", "Exhibit B, 1", "", "()", "the weather"])
def test_find_gives_nothing_for_what_is_absent(citation):
    assert build(BODY.format("Pay.", "Ship.")).find(citation) == []


def test_find_gives_the_descendants_and_takes_every_citation(contract):
    assert [block.number for block in contract.find("4.2(b)")] == ["(b)", "(i)", "(ii)", "(iii)", "(iv)"]
    for block in contract.blocks:
        assert not block.number or contract.find(contract.citation(block))[0] == block


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("See Section 1.2(b)(i) hereof.", {"Section 1.2(b)(i)": "1.02(b)(i)"}),
        ("See Section 1.01(b).", {"Section 1.01(b)": "1.01"}),
        ("See Article 1 of this Agreement.", {"Article 1": "ARTICLE I"}),
        ("See Sections 1.02(a), (c) and 2.02.", {"Sections 1.02(a)": "1.02(a)", "(c)": "1.02(c)", "2.02": "2.02"}),
        ("See Sections 1.01 (Scope) and 1.03 (Reports).", {"Sections 1.01": "1.01", "1.03": "1.03"}),
        ("See Sections 1.02 through 2.01.", {"Sections 1.02 through 2.01": "1.02 + 1.03 + 2.01"}),
        ("See Section 1.02(a)-(c).", {"Section 1.02(a)-(c)": "1.02(a) + 1.02(b) + 1.02(c)"}),
        ("See clause (b) of Section 1.02.", {"clause (b)": "1.02(b)", "Section 1.02": "1.02"}),
        ("See Section 2 of Exhibit A.", {"Section 2": "EXHIBIT A, 2", "Exhibit A": "EXHIBIT A"}),
        ("See Exhibit A, Section 1.", {"Exhibit A": "EXHIBIT A", "Section 1": "EXHIBIT A, 1"}),
        ("See Exhibits “A” and “C”.", {"Exhibits “A”": "EXHIBIT A", "“C”": "unresolved"}),
        ("These Sections survive: 1.03 (as amended), , and 2.02.", {"1.03": "1.03", "2.02": "2.02"}),
        ("See clauses 1.02to 1.03of this Agreement.", {"clauses 1.02to 1.03": "1.02 + 1.03"}),
        (
            "Sections 1.03 (save Article II), 2.02.",
            {"Sections 1.03": "1.03", "Article II": "ARTICLE II", "2.02": "2.02"},
        ),
        ("As set out in 1.03 above.", {"1.03": "1.03"}),
        ("Under Section 1.03, 30 days later.", {"Section 1.03": "1.03"}),
        ("On (a) breach of Section 1.02(a), or (b) delay.", {"Section 1.02(a)": "1.02(a)"}),
        ("See Section 1.09.", {"Section 1.09": "unresolved"}),
        ("See Section 1.01 of the Credit Agreement.", {"Section 1.01": "external"}),
        ("See Section 1 or Section 2 of the Act.", {"Section 1": "external", "Section 2": "external"}),
        ("See the Lease and Section 1.01 thereof.", {"Section 1.01": "external"}),
        ("See 9 U.S.C. § 2 and Section 409A.", {"§ 2": "external", "Section 409A": "external"}),
        ("See O.C.G.A. Section 1-2 and M.G.L. c.214, §1.", {"Section 1-2": "external", "§1": "external"}),
        ("See Section 1 of such stock option agreement.", {"Section 1": "external"}),
        ("See Section 1. 2 (b), as agreed.", {"Section 1. 2 (b)": "1.02(b)"}),
        ("See Section 1.02. (b) hereof.", {"Section 1.02. (b)": "1.02(b)"}),
        ("See Sections, 1, 2.", {"Sections, 1": "ARTICLE I", "2": "ARTICLE II"}),
        ("See subpart (b) of Section 1.02.", {"(b)": "1.02(b)", "Section 1.02": "1.02"}),
        ("We schedule 2 days for a part of it.", {}),
    ],
)
def test_references_from_the_body(sentence, expected):
    assert cited(build(BODY.format(sentence, "Ship."))) == expected


def test_an_exhibit_cites_its_own_numbers_first():
    document = build(BODY.format("Pay.", "See Section 1, Section 1.03, and also Section 2 of this Agreement."))
    assert cited(document) == {"Section 1": "EXHIBIT A, 1", "Section 1.03": "1.03", "Section 2": "ARTICLE II"}


def test_relative_references_take_the_nearest_clause():
    document = build("# 1. A\n (a) One.\n# 2. B\n (a) Two.\n (b) Despite paragraph (a) above, this clause (b) holds.")
    assert cited(document) == {"paragraph (a)": "2(a)", "clause (b)": "2(b)"}


def test_a_wrong_tree_still_resolves():
    document = build("# 1.1 A\n (a) One.\n(b) Two. 1.2 Buried. Text.\n# 1.3 C\n See Section 1.1(b) and Section 1.2.")
    assert [reference.targets for reference in document.references] == [("b3",), ("b3",)]
    assert rubricator.check(document) == []


def test_items_that_the_tree_put_one_level_too_high_are_found():
    document = build("# 1.1 A\n (d) One.\n  (i) Two.\n (ii) Three.\n (e) Section 1.1(d)(ii) and Section 1.1(e)(ii).")
    assert [reference.targets for reference in document.references] == [("b4",), ()]


def test_a_vast_range_has_only_its_ends():
    clauses = "".join(f"1.{number} Words.\n" for number in range(1, 300))
    document = build(f"{clauses}See Sections 1.1 through 1.100, but not Sections 1.1 through 1.299.")
    assert [len(reference.targets) for reference in document.references] == [100, 2]


def test_a_wrapped_reference_that_was_taken_for_a_clause_is_still_a_reference():
    document = build("# 1.1 A\n Fees are as provided in\n Section 1.2 below.\n# 1.2 B")
    assert [reference.targets for reference in document.references] == [("b4",)]


def test_to_an_amendment_the_agreement_is_another_document():
    text = "# 1. Changes\n By this Amendment, Section 1 of the Agreement ends, and Section 2 is hereby deleted.\n# 2. B"
    assert set(cited(build(text)).values()) == {"external"}


@pytest.mark.parametrize("title", ["! Amendment to the Restated Lease", "It is amended.\n" * 3])
def test_new_text_in_an_amendment_cites_the_amended_agreement(title):
    outline = f"""{title}
1. The Lease is hereby amended to add:
 4.1 Rent. Under Section 2 of this Agreement, and Section 4.3 below.
 4.3 Tax. Subject to Section 9 hereof.
2. Effect. The change in paragraph 1 holds."""
    assert cited(build(outline)) == {
        "Section 2": "external",
        "Section 4.3": "1, 4.3",
        "Section 9": "external",
        "paragraph 1": "1",
    }
    assert findings(outline) == []


@pytest.mark.parametrize(
    ("outline", "opening"),
    [
        ("# 8.1 A\n 8.1(a) Delay; or 8.1(b) Fraud.\n# 8.2 B\n See Section 8.1(b).", "8.1(a) Delay"),
        ("# 8.1 A\n 8.1(a) (1) Delay.\n# 8.2 B\n See Section 8.1(a).", "8.1(a) (1)"),
        ("# 1.A LOANS\n 1.A.1 Bank may lend.\n See Section 1.A.1.", "1.A.1"),
        ("# 2.2 A\n Buyer shall Section 2.3. Fees. pay.\n# 2.4 B\n See Section 2.3.", "Buyer shall"),
        ("# 1.1 A\n (k) One.\n (l) Two.\n# 1.2 B\n See Section 1.1(1).", "(l)"),
        ("# 1. A\n (a) One.\n (b) Two.\n# 2. B\n Upon an event in clause (b), all is due.", "(b)"),
        ("# 1. A\n See Exhibit 1.2.\n= Exhibit 1.2\nNOTE", "Exhibit 1.2"),
        ("# 1. A\n See Exhibit B.\n| EXHIBIT B/Name/Date", "EXHIBIT B"),
    ],
)
def test_untidy_targets(outline, opening):
    document = build(outline)
    assert document.block(document.references[-1].targets[0]).text.startswith(opening)
    assert rubricator.check(document) == []


@pytest.mark.parametrize(
    ("outline", "targets"),
    [
        ("# 1. A\n Compare (a) cost with (b) price. If (a) is greater than (b), pay.", ["b2", "b2"]),
        ("# 1. A\n It needs (a) work, (b) tests, (c) proof of (a) and (b); and (d) payment.", ["b2", "b2"]),
        ("# 1. A\n (a) Add.\n (b) Halve the sum obtained in (a) for May.", ["b2"]),
        ("# 1. A\n It shall (i) mend or (ii) swap it, or if (i) and (ii) fail, pay.", ["b2", "b2"]),
        ("# 1. A\n (a) One.\n (b) If it (a) is late or (b) is lost, as described in (a) the Plan.", []),
        ("# 1. A\n (a) One.\n (b) Use the rate in (a) above.", ["b2"]),
        ("# 1. A\n (a) Save as in (b) below, pay.\n (b) Two.", ["b3"]),
        ("# 1. A\n a. One.\n b. Despite paragraph a., in this section a party pays.", ["b2"]),
        ("# 1. A\n (a) One.\n (b) As in subsection\n (a) above, pay.", ["b2"]),
        ("# 1. A\n See Exhibit A.\n---\n= EXHIBIT A “Title” means " + "a rank, " * 20, ["b3"]),
        ("# 1. A\n See Annex A.\n# Annex A, Fees\nAnnex B, Map\n# ANNEX A\n Text.\n Text.\n# ANNEX B", ["b5"]),
        ("# 1. A\n This Agreement binds.\n# EXHIBIT A\n Obey the Agreement, including Section 1 thereof.", ["b1"]),
        ("# 1. A\n This Agreement binds.\n# EXHIBIT A\n Obey the Lease, including Section 1 thereof.", []),
        ("# 1. A\n See section 1 of Closing Steps.\n# Closing Steps\n 1. Sign.", ["b4"]),
        ("SECOND AMENDMENT (this “Amendment”).\n# 1. A\n See Section 1 of the Second Amendment.", ["b2"]),
        ("SECOND AMENDMENT (this “Amendment”).\n# 1. A\n See Section 1 of the First Amendment.", []),
        ("! Amendment No. 1\nIt will be amended (the “New Lease”) as in Section 1 hereof.\n# 1. A", ["b3"]),
    ],
)
def test_loosely_worded_references(outline, targets):
    assert [target for reference in build(outline).references for target in reference.targets] == targets


def test_a_heading_that_lost_its_number_is_still_a_clause():
    document = build("# ARTICLE VI DEFAULT\n See Article VI.")
    blocks = (replace(document.blocks[0], number=None), document.blocks[1])
    assert [one.targets for one in map_contract(replace(document, blocks=blocks)).references] == [("b1",)]


def test_terms_with_their_definitions_and_uses():
    document = build(
        'Acme Ltd (the "Seller") sells each Licensed Product, marked "Fragile".\n'
        "“Product” means a thing, and “Licensed Products” shall mean the Seller’s Products.\n"
        "# 1.1 Party.\n means either side; the Parties like Productivity."
    )
    spelt = {
        term.term: [document.block(use.block).text[use.start : use.end] for use in term.uses] for term in document.terms
    }
    assert spelt == {
        "Seller": ["Seller"],
        "Product": ["Products"],
        "Licensed Products": ["Licensed Product"],
        "Party": ["Parties"],
    }
    assert [term.definitions[0].block for term in document.terms] == ["b1", "b2", "b2", "b3"]


CONTENTS = "> 1. Scope ..... 1\n> 2. Fees 1\n> 3. Term 1\n{}\n# 1. Scope\n# 2. FEES\n# 3. Term\n# 4. Law\n# Signatures"


def test_contents_entries_link_to_their_headings():
    document = build(CONTENTS.format("> Signatures . . . 2"))
    headings = [document.block(link.heading).text for link in document.contents_links]
    assert headings == ["1. Scope", "2. FEES", "3. Term", "Signatures"]
    assert rubricator.check(document) == []


@pytest.mark.parametrize(
    ("outline", "message"),
    [
        (BODY.format("See Section 1.09.", ""), "refers to Section 1.09, which does not exist"),
        (BODY.format("See Section 1.02(d).", ""), "refers to Section 1.02(d), which does not exist"),
        (BODY.format("See Section 1.02(c), (d) and (e).", ""), "refers to 1.2(d), which does not exist"),
        (BODY.format("See Exhibit C, then Exhibit C.", ""), "refers to Exhibit C, which is not attached"),
        ("# 1. A\n# 2. B\n# 4. D", "the numbering skips from 2 to 4"),
        ("# 1. A\n (a) One.\n (b) Two.\n (b) Three.", "the number (b) is used twice"),
        ("# 1.1 A\n# 1.2 B\n# 1.1 C\n# 1.4 D", "the number 1.1 is used twice"),
        (CONTENTS.format("> 4. Notices 2"), 'the contents list 4 "Notices", which the body calls "Law"'),
        (CONTENTS.format("> 5. Law 2"), 'the contents list 5 "Law", which is 4 in the body'),
        (CONTENTS.format("> 5. Notices 2"), 'the contents list 5 "Notices", which is not in the body'),
    ],
)
def test_check_finds(outline, message):
    assert findings(outline) == [message]


def test_check_compares_printed_page_numbers():
    entries = [f"> {number}. Part {'x' * number} {number + (number == 5)}" for number in range(1, 9)]
    pages = [f"---\n# {number}. Part {'x' * number}\n~ {number}" for number in range(1, 9)]
    assert findings("\n".join(entries + pages)) == ["the contents put 5 on page 6, but it is on page 5"]


@pytest.mark.parametrize(
    "outline",
    [
        "# 1. A\n Text. 2. B was missed.\n# 3. C\n See Section 2.",
        "# 1. A\n (h) One.\n (i) Two.\n (j) Three.",
        "# 1. A\n (a) One.\n [* * *]\n (c) Three.",
        "# 1. A\n See Exhibit A.\n# 2. B",
        "# 1. A\n (d) One.\n (e) Two:\n (i) Three.",
        "~ 1.2\n# 1.1 A\n# 1.3 C",
        "# Section 3.10 A\n# Section 3.l1. B\n# Section 3.12 C",
        "Section 1.1 A. As described in this\nSection 1.1, to anyone.",
        "# 1.1 A\n See Section 1.3.\n# 1.2 B\n All notices, demands 1.3 or requests are written.",
        CONTENTS.format("> 5. Law 2") + "\n Act to 5. Law. keep it.",
        "# 1. A\n 14-16-454-002 Lot 2;\n 14-16-454-004 Lot 3;",
        "# Section 1.1 A\n Rent is defined in\n# Section 1.2(a).\n# Section 1.2 B\n (a) Rent.",
        "# 1. A\n X Tier 1 support\n X Tier 2 support",
        "# 1. A\n (a) One.\n (b)\n  Two.\n (d) Four.",
        "# 1. A\n# 2. B\n# 2A. C\n# 3. D",
    ],
)
def test_check_is_silent_where_the_contract_may_be_right(outline):
    assert findings(outline) == []


def test_check_blames_nothing_on_an_unread_page():
    assert findings("# 1. A\n See Section 2.\n---\n---\n# 3. C", problem="no_text") == []


def test_the_command(tmp_path, capfd):
    assert main(["check", str(EXAMPLE)]) == 0
    (tmp_path / "a.json").write_text(rubricator.to_json(build(BODY.format("See Section 1.09.", ""))), encoding="utf-8")
    assert main(["check", str(tmp_path / "a.json")]) == 7
    assert capfd.readouterr() == ("page 1, 2.01: refers to Section 1.09, which does not exist\n", "")


def test_load_refuses_a_map_that_names_no_block(contract, tmp_path):
    stored = json.loads(rubricator.to_json(contract))
    stored["references"][0]["targets"] = ["b999"]
    (tmp_path / "a.json").write_text(json.dumps(stored), encoding="utf-8")
    with pytest.raises(rubricator.InvalidFileError, match="b999"):
        rubricator.load(tmp_path / "a.json")


@given(st.lists(st.lists(st.integers(0, 10), min_size=1, max_size=4), min_size=1, max_size=4), st.data())
def test_any_clause_of_a_sound_contract_is_found_and_resolved(shape, data):
    lines, clauses = [], []
    for article, sections in enumerate(shape, 1):
        lines.append(f"# ARTICLE {['I', 'II', 'III', 'IV'][article - 1]} NAME")
        for section, count in enumerate(sections, 1):
            lines.append(f" # {article}.{section:02} Name.")
            clauses.append((f"{article}.{section}", f"b{len(lines)}"))
            for letter in "abcdefghij"[:count]:
                lines.append(f"  ({letter}) Words.")
                clauses.append((f"{article}.{section}({letter})", f"b{len(lines)}"))
    citation, target = data.draw(st.sampled_from(clauses))
    document = build("\n".join([*lines, f"This is subject to Section {citation}."]))
    assert [reference.targets for reference in document.references] == [(target,)]
    assert document.find(citation)[0].id == target
    assert rubricator.check(document) == []


WORDS = [
    *"Section Sections clause Exhibit Article § 1 2. 1.1 1.l 0 ² İ IV A (a) (b) (i) ( ) , - “ ” and to of".split(),
    *["this", "above", "means", "the Act", "\n", "\n ", "\n# ", "\n> ", "\n---\n"],
]


@settings(max_examples=500)
@given(st.lists(st.sampled_from(WORDS), max_size=30))
def test_any_text_gives_a_consistent_map(words):
    document = build(" ".join(words).replace("\n ", "\n"))
    end_of_last = {}
    for reference in document.references:
        assert end_of_last.get(reference.block, 0) <= reference.start < reference.end
        end_of_last[reference.block] = reference.end
        assert reference.end <= len(document.block(reference.block).text)
        assert bool(reference.targets) == (reference.status == "internal")
    rubricator.check(document)
    document.find(" ".join(words[:3]))
