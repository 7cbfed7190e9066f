import runpy

import pytest
from msgspec.structs import replace
from pdfs import EXAMPLE

import rubricator
from rubricator import Block, Document, Page, teaching
from rubricator.tasks.catalogue import load_model
from rubricator.tasks.kinds.labelling import assign_labels

example = runpy.run_path(str(EXAMPLE.with_name("teach_labels.py")))


@pytest.fixture(scope="module")
def letters():
    return [example["corrected_letter"](seed) for seed in range(10)]


@pytest.fixture
def folder(letters, tmp_path):
    (tmp_path / "gold").mkdir()
    for number, letter in enumerate(letters[:5]):
        (tmp_path / "gold" / f"{number}.json").write_text(rubricator.to_json(letter), "utf-8")
    (tmp_path / "new.pdf").write_bytes(example["make_letter"](7)[0])
    return tmp_path


@pytest.mark.parametrize(("method", "reason"), [("bayes", "log odds +"), ("rules", "date(X) :- ")])
def test_five_letters_teach_the_rest_and_labels_are_explained(letters, folder, run, method, reason):
    assert run("train", folder / "gold", "--out", folder / "model", "--method", method)[0] == 0
    assert all(score.f1 >= 0.8 for score in teaching.evaluate_labels(letters[5:], folder / "model").labels)
    code, out, _ = run("explain", folder / "new.pdf", "--model", folder / "model")
    assert code == 0
    assert reason in out
    for blocks in ((), (Block("b1", "paragraph", "'; \" \0"),)):
        document = Document(pages=(Page(1, 612, 792),), blocks=blocks)
        assert len(assign_labels(document, load_model(folder / "model")).blocks) == len(blocks)


@pytest.mark.parametrize("method", ["bayes", "rules"])
def test_a_label_may_be_named_like_a_fact_and_be_on_every_block(letters, tmp_path, method):
    def renamed(letter):
        blocks = (replace(b, labels=("on_top", *['a "B".'] * ("date" in b.labels))) for b in letter.blocks)
        return replace(letter, blocks=tuple(blocks))

    teaching.train_labels(list(map(renamed, letters[:5])), tmp_path, method=method)
    assert all(score.f1 >= 0.8 for score in teaching.evaluate_labels(list(map(renamed, letters[5:])), tmp_path).labels)


def test_a_theory_builds_on_background_knowledge_and_can_be_edited(folder, run, fails):
    (folder / "known.txt").write_text("date(X) :- top(X) < 0.")
    training = ("train", folder / "gold", "--out", folder / "model", "--method", "rules")
    assert run(*training, "--background", folder / "known.txt", "--prefer", "positives:0.1,literals")[0] == 0
    theory = folder / "model" / "theory.txt"
    assert "date(X) :- top(X) < 0." in theory.read_text()

    theory.write_text("concept greeting(X).\ngreeting(X) :- first_word(X) = dear.")
    labelled = [b.text for b in rubricator.parse(folder / "new.pdf", model=folder / "model").blocks if b.labels]
    assert [text[:4] for text in labelled] == ["Dear"]
    theory.write_text("concept greeting(X).\ngreeting(X) :- frist_word(X) = dear.")
    fails(4, "theory.txt: line 2: frist_word", "parse", folder / "new.pdf", "--model", folder / "model")
    fails(3, "theory.txt: was edited", *training)
    theory.unlink()
    fails(3, "none.txt: cannot read", *training, "--background", folder / "none.txt")


def test_options_for_rules_are_checked(folder, capfd, run):
    for options, cause in [(("--prefer", "brief"), "'brief' is no criterion"), (("--noise", "0.2"), "--method rules")]:
        with pytest.raises(SystemExit):
            run("train", folder / "gold", "--out", folder / "model", *options)
        assert cause in capfd.readouterr().err
