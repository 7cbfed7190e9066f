from dataclasses import replace
from itertools import groupby

import pytest
from pdfs import EXAMPLE

import rubricator
from rubricator.cli import main
from rubricator.document import FURNITURE, ZONES, Block
from rubricator.learn.generate import generate
from rubricator.networks.network import SHIPPED, Network
from rubricator.tasks.zones.assign import shipped_classifier
from rubricator.tasks.zones.is_contract import contract_inputs
from rubricator.tasks.zones.methods import light
from rubricator.tasks.zones.methods.light import _end_recitals
from rubricator.tasks.zones.methods.light_features import zone_inputs
from rubricator.tasks.zones.skeleton import skeleton_of
from rubricator.tasks.zones.training.fit_lexicon import count_lexicon
from rubricator.tasks.zones.wording import phrase_keys

SEGMENTS = [
    ("cover", "EQUIPMENT LEASE AGREEMENT"),
    (
        "introduction",
        'This Lease Agreement is made on 4 May 2027 between Example Cranes, a Delaware corporation (the "Lessor"), '
        'and Sample Builders LLC (the "Lessee").',
    ),
    ("recitals", "WHEREAS, the Lessor owns a tower crane; and"),
    ("recitals", "WHEREAS, the Lessee wishes to hire that crane for its works;"),
    ("body", "NOW, THEREFORE, the parties agree as follows:"),
    *(("body", f"{number}. The Lessee shall keep the crane in good repair and insure it.") for number in range(1, 61)),
    ("signatures", "IN WITNESS WHEREOF, the parties have executed this Agreement."),
    ("signatures", "By: ____________ Name: ____________ Title: ____________"),
    ("attachments", "EXHIBIT A"),
    ("attachments", "The crane is yellow and has a jib of forty metres."),
]


def zones_in_order(document):
    return [zone for zone, _ in groupby(block.zone for block in document.blocks)]


def test_every_block_of_a_contract_has_its_zone(contract):
    assert zones_in_order(contract) == ["cover", "introduction", "body", "signatures", "attachments"]
    assert {block.zone for block in contract.blocks if block.page == 3 and block.role in FURNITURE} == {"attachments"}


@pytest.mark.parametrize("kind", ["article", "report"])
def test_other_documents_have_none_unless_forced(kind):
    pdf, _ = generate(4_000_000, kind)
    assert zones_in_order(rubricator.parse(pdf)) == [None]
    assert None not in zones_in_order(rubricator.parse(pdf, contract=True))


def test_a_contract_can_be_denied():
    assert zones_in_order(rubricator.parse(EXAMPLE, contract=False)) == [None]


def test_segments_are_classified_directly():
    assert rubricator.classify_segments(text for _, text in SEGMENTS) == [zone for zone, _ in SEGMENTS]
    assert rubricator.classify_segments([]) == []
    assert len(rubricator.classify_segments(["", " \n"])) == 2


def test_part_of_a_contract_is_a_whole_document(contract, tmp_path):
    part = contract.in_zones("signatures", "attachments")
    assert zones_in_order(part) == ["signatures", "attachments"]
    (tmp_path / "part.json").write_text(rubricator.to_json(part), encoding="utf-8")
    assert rubricator.load(tmp_path / "part.json") == part
    with pytest.raises(ValueError, match="annex"):
        contract.in_zones("annex")


def test_the_command_limits_its_output_to_zones(capfd):
    assert main(["parse", str(EXAMPLE), "--zones", "attachments"]) == 0
    assert capfd.readouterr().out.startswith("# EXHIBIT A FEE SCHEDULE\n")
    main(["parse", str(EXAMPLE), "--zones", "body", "--contract", "no"])
    out, error = capfd.readouterr()
    assert (out, "not a contract" in error) == ("", True)


def test_an_excerpt_from_the_middle_has_no_cover():
    assert zones_in_order(rubricator.parse(EXAMPLE, pages="2-3", contract=True))[0] == "body"


def test_the_inner_clauses_of_a_long_section_are_not_judged_and_take_its_zone():
    clauses = [Block(f"c{k}", "list_item", f"1.{k} The Lessee shall pay.", "h", number=f"1.{k}") for k in range(1, 200)]
    opening, closing = (
        [Block(f"{zone}{k}", "paragraph", text) for k, (zone, text) in enumerate(part)]
        for part in (SEGMENTS[:5], SEGMENTS[-4:])
    )
    blocks = [*opening, Block("h", "heading", "1. RENT", number="1"), *clauses, *closing]
    assert len(skeleton_of(blocks).blocks) < 40
    expected = [zone for zone, _ in (*SEGMENTS[:5], *SEGMENTS[5:6] * 200, *SEGMENTS[-4:])]
    assert shipped_classifier().classify(blocks) == expected


def test_a_lexicon_keeps_what_many_contracts_say_and_no_names():
    def contract(name):
        texts = {"recitals": "Whereas it wishes to sell", "signatures": f"Signed by {name}"}
        return [Block(zone, "paragraph", text, zone=zone) for zone, text in texts.items()]

    lexicon = count_lexicon([contract(f"Firm{letter}") for letter in "abcdefghij"])
    scores = lexicon.judge(phrase_keys(["whereas", "1.", "Signed", "Firma", "2."]))
    assert [ZONES[row.argmax()] if row.any() else None for row in scores] == [
        "recitals",
        None,
        "signatures",
        None,
        None,
    ]


def test_a_numbered_heading_after_now_therefore_opens_the_body():
    blocks = [
        Block("b1", "paragraph", "WHEREAS, the Lessor owns a crane."),
        Block("b2", "heading", "1. Background", number="1"),
        Block("b3", "paragraph", "NOW, THEREFORE, the parties agree:"),
        Block("b4", "heading", "2. Hire", number="2"),
        Block("b5", "paragraph", "The Lessee hires the crane."),
    ]
    path = ["recitals"] * len(blocks)
    _end_recitals(blocks, path)
    assert path == ["recitals"] * 3 + ["body"] * 2


def test_the_shipped_models_name_each_feature_once():
    blocks, classifier = [Block("b1", "paragraph", "This Agreement")], shipped_classifier()
    for network, inputs in (
        (classifier.network, zone_inputs(skeleton_of(blocks), classifier.lexicon)),
        (Network.load(SHIPPED / "contract.npz"), contract_inputs(blocks)),
    ):
        assert sorted(network.features) == sorted(set(inputs.features.names)) == sorted(inputs.features.names)


def test_a_model_finds_its_features_by_name(tmp_path):
    classifier = shipped_classifier()
    weights = classifier.network.weights | {"numbers": classifier.network.weights["numbers"][::-1]}
    network = replace(classifier.network, features=classifier.network.features[::-1], weights=weights)
    replace(classifier, network=network).save(tmp_path)
    blocks = [Block(f"b{k}", "paragraph", text) for k, (_, text) in enumerate(SEGMENTS)]
    assert light.load(tmp_path).classify(blocks) == [zone for zone, _ in SEGMENTS]
