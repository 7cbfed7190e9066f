import json
import re
import runpy

import numpy as np
import pytest
from absent import python_without
from documents import store
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace
from pdfs import EXAMPLE, PROSE, Sheet
from sklearn.ensemble import ExtraTreesClassifier

import rubricator
from rubricator import Block, Document, InvalidFileError, Page, Region, teaching
from rubricator.learn.fitted_trees import from_sklearn
from rubricator.tasks.labels.evaluation.scoring import evaluation
from rubricator.tasks.labels.facts.description import describe
from rubricator.tasks.labels.settings import Settings
from rubricator.tasks.labels.training.variants import variants

example = runpy.run_path(str(EXAMPLE.with_name("teach_labels.py")))
QUICK = Settings(effort=0.3)


def relabelled(document, change):
    return replace(document, blocks=tuple(replace(b, labels=tuple(change(b.labels))) for b in document.blocks))


def labels_of(document):
    return [block.labels for block in document.blocks]


def boxed(*boxes):
    blocks = (Block(f"b{n}", "paragraph", "text", regions=(Region(1, box),)) for n, box in enumerate(boxes))
    return Document(pages=(Page(1, 612, 792),), blocks=tuple(blocks))


def delivery_note(seed):
    sheet = Sheet()
    sheet.text(200, 80, "DELIVERY NOTE", "Helvetica-Bold", 20)
    y = sheet.lines(120, 140, PROSE[:2] * (1 + seed % 3), font="Helvetica", size=9)
    sheet.text(120, y + 30, f"Weight: {seed * 37 + 5} kg", "Helvetica", 9)
    document = rubricator.parse(sheet.pdf())
    blocks = (replace(block, labels=("weight",) * ("Weight" in block.text)) for block in document.blocks)
    return replace(document, blocks=tuple(blocks))


@pytest.fixture(scope="module")
def letters():
    return [example["corrected_letter"](seed) for seed in range(12)]


@pytest.fixture(scope="module")
def model(letters, tmp_path_factory):
    folder = tmp_path_factory.mktemp("labels")
    assert teaching.train_labels(letters[:5], folder) == {"date": 5, "recipient": 5, "subject": 5}
    return folder


@pytest.fixture(scope="module")
def families(letters, tmp_path_factory):
    folder = tmp_path_factory.mktemp("families")
    store(folder / "letters", letters[:4])
    store(folder, [replace(delivery_note(seed), kind="notes/delivery") for seed in range(4)])
    teaching.train_kinds(folder, folder / "model", settings=QUICK)
    return folder


@pytest.fixture
def new_letter(tmp_path):
    (tmp_path / "new.pdf").write_bytes(example["make_letter"](7)[0])
    return tmp_path / "new.pdf"


def test_relations_join_nearest_neighbours():
    document = boxed((50, 50, 250, 70), (300, 50, 500, 90), (50, 100, 150, 120), (100, 140, 250, 160))
    relations = {name: set(map(tuple, pairs.tolist())) for name, pairs in describe(document).relations.items()}
    assert relations["on_top"] == {(0, 2), (2, 3)}
    assert relations["to_right"] == relations["only_upper_row"] == {(0, 1)}
    assert (relations["only_left_col"], relations["only_right_col"]) == ({(0, 2)}, {(0, 3)})
    assert not relations["only_middle_col"] | relations["only_lower_row"] | relations["only_middle_row"]


def test_a_crowded_page_has_few_facts_a_block():
    description = describe(boxed(*[(x * 12, y * 9, x * 12 + 10, y * 9 + 8) for x in range(40) for y in range(80)]))
    assert max(map(len, description.relations.values())) <= 2 * len(description)
    assert len(description.relations["on_top"]) == 40 * 79


def test_geometry_alone_does_not_read_text_or_style(letters):
    blocks = tuple(replace(block, text="?", spans=(), role="paragraph") for block in letters[0].blocks)
    plain, blind = (describe(document, "geometry") for document in (letters[0], replace(letters[0], blocks=blocks)))
    np.testing.assert_equal(vars(plain), vars(blind))


def test_five_letters_teach_the_rest(letters, model):
    for letter in letters[5:]:
        assert labels_of(teaching.label(relabelled(letter, lambda labels: ["stale"]), model)) == labels_of(letter)


def test_parse_applies_a_model_without_the_training_libraries(letters, model, new_letter):
    command = ["-m", "rubricator", "parse", new_letter, "--to", "json", "--model", model]
    done = python_without(["sklearn", "scipy", "torch", "matplotlib"], *command)
    assert done.returncode == 0, done.stderr
    blocks = json.loads(done.stdout)["blocks"]
    assert [tuple(block["labels"]) for block in blocks] == labels_of(letters[7])


corners = st.floats(-50, 900)


@given(boxes=st.lists(st.tuples(corners, corners, corners, corners), max_size=5))
def test_any_boxes_are_labelled_and_nothing_else_changes(model, boxes):
    document = boxed(*boxes)
    assert relabelled(teaching.label(document, model), lambda labels: ()) == document


def test_blocks_without_a_place_can_be_learned_and_may_have_two_labels(tmp_path):
    def document(seed):
        parts = [("Dear all,", ()), (f"Total due {seed}", ("amount", "total")), (f"Tax due {seed}", ("amount",))]
        turned = parts[seed % 3 :] + parts[: seed % 3]
        blocks = (Block(f"b{n}", "paragraph", text, labels=labels) for n, (text, labels) in enumerate(turned))
        return Document(pages=(), blocks=tuple(blocks))

    teaching.train_labels([document(seed) for seed in range(4)], tmp_path, settings=QUICK)
    assert teaching.label(document(5), tmp_path) == document(5)


def test_the_same_seed_gives_the_same_model_however_labels_are_spaced(letters, tmp_path):
    spaced = [relabelled(letters[0], lambda labels: [f" {label}\xa0" for label in labels] * 2 + [""]), letters[1]]
    for name, documents in (("clean", letters[:2]), ("spaced", spaced)):
        teaching.train_labels(documents, tmp_path / name, settings=QUICK)
    assert teaching.explain(letters[6], tmp_path / "clean") == teaching.explain(letters[6], tmp_path / "spaced")


def test_train_names_what_is_wrong_with_the_examples(letters, tmp_path, fails):
    bare = relabelled(letters[1], lambda labels: ())
    cases = {
        "no block has labels": [bare, bare],
        "only 1 document has labels": [letters[0], bare],
        "differ only in case": [letters[0], relabelled(letters[1], lambda labels: map(str.upper, labels))],
        "name what a block is": [letters[0], relabelled(letters[1], lambda labels: map(str, range(300)))],
    }
    for number, (words, documents) in enumerate(cases.items()):
        fails(4, words, "train", store(tmp_path / str(number), documents), "--out", tmp_path / "model")
    stored = tmp_path / "1" / "0.json"
    stored.write_text(stored.read_text().replace('["date"]', '"date"'))
    fails(4, "0.json", "train", stored.parent, "--out", tmp_path / "model")
    assert not (tmp_path / "model").exists()


def test_train_points_out_a_label_seen_once_and_an_uncorrected_file(letters, tmp_path, run):
    slip = relabelled(letters[2], lambda labels: [label.replace("subject", "subjcet") for label in labels])
    folder = store(tmp_path / "corrected", [*letters[:2], slip, relabelled(letters[3], lambda labels: ())])
    code, _, err = run("train", folder, "--out", tmp_path / "model", "--effort", 0.1)
    assert code == 0
    assert "'subjcet' is on one block only" in err
    assert "is it 'subject'?" in err
    assert "no labels in" in err


def test_a_damaged_model_is_refused(model, new_letter, tmp_path, fails):
    for path in model.iterdir():
        content = path.read_bytes()
        (tmp_path / path.name).write_bytes(content[:999] if path.suffix == ".npz" else content)
    fails(4, "damaged", "parse", new_letter, "--model", tmp_path)


def test_scores_count_misses_and_false_alarms():
    gold = np.array([[1, 0], [1, 0], [1, 1], [0, 0], [0, 0]], bool)
    given = np.array([[1, 0], [0, 1], [1, 0], [1, 0], [0, 0]], bool)
    result = evaluation("test", ["a", "b"], gold, given)
    assert [(s.omissions, s.commissions, s.f1) for s in result.labels] == [(1 / 3, 1 / 2, 2 / 3), (1, 1 / 4, 0)]
    assert (result.means.f1, result.accuracy) == (1 / 3, 2 / 5)
    assert result.confusion == [[2, 1, 0], [0, 0, 1], [1, 0, 1]]


def test_evaluate_cross_validates_and_writes_a_closed_page(letters, tmp_path, run):
    marked = [relabelled(one, lambda ls: [label.replace("date", "<b>date") for label in ls]) for one in letters[:8]]
    report = tmp_path / "report.html"
    code, out, _ = run("evaluate", store(tmp_path / "gold", marked), "--folds", 2, "--effort", 0.3, "--report", report)
    assert code == 0
    assert re.search(r"\| <b>date +\| +8 \| +0.000 \| +0.0000 \| 1.000 \| +\d\.\d\d \|", out)
    page = report.read_text("utf-8")
    assert all(part in page for part in ("&lt;b&gt;date", "<svg", "confusion matrix"))
    assert not re.search(r"<b>|<script|(src|href)=\"http", page)


def test_a_dearer_miss_trades_omissions_for_commissions(letters):
    curve = list(
        teaching.cross_validate_labels(
            letters[:6], 2, settings=Settings(effort=0.2, features="geometry")
        ).curve.values()
    )
    assert [point.omissions for point in curve] == sorted((point.omissions for point in curve), reverse=True)
    assert curve[0].commissions < curve[-1].commissions


def test_evaluate_counts_a_label_that_the_model_lacks_as_missed(letters, model):
    result = teaching.evaluate_labels([relabelled(letters[6], lambda labels: labels or ["other"])], model)
    assert {score.label: score.f1 for score in result.labels} == {"date": 1, "other": 0, "recipient": 1, "subject": 1}


def test_explain_says_why_and_why_not(letters, model, new_letter, run, fails):
    date = next(block for block in letters[7].blocks if block.labels == ("date",))
    code, out, _ = run("explain", new_letter, "--model", model, "--label", "date")
    assert (code, out.splitlines()[0]) == (0, f"{date.id}, page 1: {date.text}")
    assert re.search(r"\+\d\.\d\d sign: .*'0", out)
    _, out, _ = run("explain", new_letter, "--model", model, "--block", date.id, "--label", "subject")
    assert "  not subject (score 0.0" in out
    assert "recipient: the signs" in run("explain", "--model", model)[1]
    fails(4, "no block has the id", "explain", new_letter, "--model", model, "--block", "b999")
    fails(4, "does not know 'sum'", "explain", new_letter, "--model", model, "--label", "sum")


def test_each_family_gets_its_own_labeller(letters, families, new_letter):
    parsed = rubricator.parse(new_letter, model=families / "model")
    assert (parsed.kind, labels_of(parsed)) == ("letters", labels_of(letters[7]))
    note = delivery_note(9)
    assert teaching.label(relabelled(note, lambda labels: ()), families / "model") == replace(
        note, kind="notes/delivery"
    )


def test_a_stranger_is_unknown_and_gets_no_labels(contract, families, run):
    assert teaching.label(contract, families / "model") == replace(contract, kind="unknown")
    assert teaching.label(boxed(), families / "model").kind == "unknown"
    assert run("explain", EXAMPLE, "--model", families / "model")[1].startswith("kind: unknown\n    nearest is ")


def test_kinds_are_retrained_in_place_and_evaluated(families, contract, run):
    assert run("train", families, "--task", "kinds", "--out", families / "model", "--effort", 0.3)[0] == 0
    assert "accuracy 1.000" in run("evaluate", families, "--task", "kinds", "--folds", 8)[1]
    assert teaching.evaluate_kinds([replace(contract, kind="contracts")], families / "model").accuracy == 1


def test_the_options_for_rules_reach_the_labeller_of_a_family(families, tmp_path, run, capfd):
    train = "train", families, "--task", "kinds", "--out", tmp_path, "--noise", "0.1", "--effort", "0.1"
    assert run(*train, "--labeller", "rules")[0] == 0
    assert ":-" in teaching.learned(tmp_path)
    with pytest.raises(SystemExit):
        run(*train)
    assert "--noise is for --labeller rules" in capfd.readouterr().err


def test_kinds_need_a_family_for_each_document_and_two_documents_for_each_family(letters, tmp_path, fails):
    fails(4, "no family", "train", store(tmp_path / "flat", letters[:2]), "--task", "kinds", "--out", tmp_path / "m")
    moved = store(tmp_path / "sorted" / "letters", [letters[0], replace(letters[1], kind="memos")]).parent
    fails(4, "its folder says 'letters'", "train", moved, "--task", "kinds", "--out", tmp_path / "m")
    with pytest.raises(InvalidFileError, match="'memos' has 1 usable document"):
        teaching.train_kinds([replace(letters[0], kind="memos")], tmp_path / "m")


def test_stored_trees_agree_with_scikit_learn():
    rows = np.random.default_rng(0).random((300, 4))
    forest = ExtraTreesClassifier(5, random_state=0).fit(rows[:200], (rows[:200, 0] * 3).astype(int))
    trees = from_sklearn(forest.estimators_, 1 / 5)
    np.testing.assert_allclose(trees.predict(rows), forest.predict_proba(rows), atol=1e-6)
    explained = trees.values[trees.roots].sum(axis=0) + trees.evidence(rows[250]).sum(axis=0)
    np.testing.assert_allclose(explained, trees.predict(rows)[250], atol=1e-6)


def test_a_variant_lacks_optional_parts_and_closes_up():
    def block(name, top, *labels):
        return Block(name, "paragraph", name, labels=labels, regions=(Region(1, (72, top, 200, top + 10)),))

    date, subject, body = block("a", 100, "date"), block("b", 130, "subject"), block("c", 170, "body")
    documents = [Document(pages=(), blocks=blocks) for blocks in ((date, subject, body), (date, body))]
    made = [variants(documents, np.random.default_rng(seed))[0].blocks for seed in range(40)]
    assert made.count((date, block("c", 130, "body"))) > 10 < made.count((date, subject, body))
    assert all(made)
