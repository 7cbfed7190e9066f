import json
import shutil
import subprocess
import sys
from collections import Counter

import pytest
import torch
from absent import python_without
from documents import store
from msgspec.structs import replace
from pdfs import EXAMPLE
from safetensors.torch import load_file, save_file
from zoned import contract, tiny_encoder

import rubricator
from rubricator.cli import main
from rubricator.document import ZONES, Block, Line, Source
from rubricator.learn.folds import split
from rubricator.tasks.catalogue import load_model
from rubricator.tasks.zones.evaluation import scoring
from rubricator.tasks.zones.evaluation.line_f1 import count_lines, f1_by_zone, in_five_zones, macro_f1
from rubricator.tasks.zones.methods import encoder as encoders
from rubricator.tasks.zones.methods import roberta, tfidf
from rubricator.tasks.zones.protocol import content_blocks
from rubricator.tasks.zones.task import ZONES_TASK

ZONE_METHODS = ZONES_TASK.methods
EFFORTS = {"light": 0.06, "tfidf": 1, "roberta": 1, "hierarchical": 0.06, "transformer": 0.12}


@pytest.fixture
def run(run):
    def for_zones(command, *arguments):
        return run(command, *(["--task", "zones"] if command in ("train", "evaluate") else []), *arguments)

    return for_zones


@pytest.fixture(scope="module", autouse=True)
def one_thread():
    """As the command has it. Threads only get in each other's way on models this small."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(threads)


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")
    store(folder / "deep" / "down", map(contract, range(3)))
    return store(folder, map(contract, range(3, 6)))


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    return tiny_encoder(tmp_path_factory.mktemp("encoder"))


@pytest.fixture(scope="module")
def models(tmp_path_factory, corpus, encoder):
    folder = tmp_path_factory.mktemp("models")
    own_encoder = shutil.copytree(encoder, folder / "encoder")
    for method in ZONE_METHODS:
        source = own_encoder if method == "roberta" else folder / "roberta"
        options = ["--method", method, "--encoder", source, "--effort", EFFORTS[method], "--out", folder / method]
        assert main(list(map(str, ["train", corpus, "--task", "zones", *options]))) == 0
    shutil.rmtree(own_encoder)  # A model needs nothing outside its folder.
    return folder


def table(out):
    header, _, *rows = ([cell.strip() for cell in line.strip("|").split("|")] for line in out.splitlines())
    return {row[0]: dict(zip(header, row, strict=True)) for row in rows}


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_every_method_learns_and_is_compared_in_one_table(run, models, tmp_path):
    gold = store(tmp_path, map(contract, range(10, 14)))
    code, out, err = run("evaluate", gold, *(f"--model={models / method}" for method in ZONE_METHODS))
    assert (code, err) == (0, "")
    assert list(table(out)) == [str(models / method) for method in ZONE_METHODS]
    for row in table(out).values():
        assert list(row) == ["model", *ZONES, "zones5", "zones7", "ms/doc", "MB"]
        assert float(row["zones7"]) > 0.8, out


@pytest.mark.parametrize("method", ZONE_METHODS)
def test_parse_uses_the_model_quietly(run, models, method, tmp_path):
    model = shutil.copytree(models / method, tmp_path / "moved")
    code, out, err = run("parse", EXAMPLE, "--to", "json", "--contract", "yes", "--model", model)
    assert (code, err) == (0, "")
    assert all(block["zone"] in ZONES for block in json.loads(out)["blocks"])
    assert {path.suffix for path in model.iterdir()} <= {".json", ".npz", ".safetensors"}
    assert len({path.stat().st_mode for path in model.iterdir()}) == 1


def test_a_fresh_process_is_quiet_too(models):
    command = [sys.executable, "-m", "rubricator", "outline", EXAMPLE, "--contract=yes", "--model"]
    done = subprocess.run([*command, models / "hierarchical"], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


def test_tfidf_is_used_without_the_train_extra(models):
    command = ["-m", "rubricator", "outline", EXAMPLE, "--contract=yes", "--model", models / "tfidf"]
    done = python_without(["torch", "sklearn"], *command)
    assert (done.returncode, done.stderr, "[body]" in done.stdout) == (0, "", True)


@pytest.mark.parametrize("method", ["tfidf", "roberta", "hierarchical", "transformer"])
def test_the_end_of_a_long_document_is_classified(models, method):
    blocks = content_blocks(contract(20, clauses=700))
    zones = rubricator.classify_segments([block.text for block in blocks], model=models / method)
    assert len(zones) == len(blocks)
    assert {"signatures", "attachments"} <= set(zones[-6:])
    assert zones.count("body") > len(blocks) / 2


@pytest.mark.parametrize("method", ZONE_METHODS)
@pytest.mark.parametrize("segments", [["§"], ["", "word " * 5000, "</s> <pad> 合同"]])
def test_odd_segments(models, method, segments):
    assert len(rubricator.classify_segments(segments, model=models / method)) == len(segments)


def test_an_encoder_at_work_is_not_taken_for_stalled(models, monkeypatch):
    reports = []
    monkeypatch.setattr(roberta, "report_progress", lambda: reports.append(None))
    rubricator.classify_segments(["Agreed." + " and" * count for count in range(36)], model=models / "roberta")
    assert len(reports) == 2


def test_text_is_lowered_and_keeps_only_dots(models):
    tokenize = load_model(models / "roberta").encoder.tokenize
    marked, plain, undotted = tokenize([Block("b", "paragraph", text) for text in ("(A), B_.", "a b .", "a b")])
    assert marked == plain != undotted


def test_a_top_layer_reuses_a_tuned_encoder_and_tunes_any_other(run, corpus, encoder, models, tmp_path):
    def weights(folder):
        return (folder / "model.safetensors").read_bytes()

    assert weights(models / "hierarchical") == weights(models / "transformer") == weights(models / "roberta")
    assert (
        run("train", corpus, "--method=transformer", "--encoder", encoder, "--effort=0.01", "--out", tmp_path)[0] == 0
    )
    key = "encoder.layer.0.output.dense.weight"
    before, after = (load_file(folder / "model.safetensors") for folder in (encoder, tmp_path))
    assert not torch.equal(before[f"roberta.{key}"], after[key])


def test_the_seed_fixes_the_model(run, corpus, encoder, tmp_path):
    heads = []
    for seed in (1, 1, 2):
        options = "--method=transformer", "--encoder", encoder, "--effort=0.005", "--seed", seed
        assert run("train", corpus, *options, "--out", tmp_path)[0] == 0
        heads.append((tmp_path / "head.safetensors").read_bytes())
    assert heads[0] == heads[1] != heads[2]


def test_tfidf_with_two_zones(run, tmp_path):
    documents = [contract(seed).in_zones("recitals", "body") for seed in range(2)]
    run("train", store(tmp_path, documents), "--method=tfidf", "--out", tmp_path / "model")
    assert load_model(tmp_path / "model").classify(documents[0].blocks) == [block.zone for block in documents[0].blocks]
    row = table(run("evaluate", tmp_path, "--model", tmp_path / "model")[1])[str(tmp_path / "model")]
    assert (row["cover"], row["body"], row["zones7"]) == ("-", "1.000", "1.000")


def test_evaluate_defaults_to_the_shipped_model(run, corpus, models, monkeypatch):
    monkeypatch.setattr(scoring, "SHIPPED", models / "light")
    monkeypatch.setattr(scoring, "shipped_classifier", lambda: load_model(models / "light"))
    assert list(table(run("evaluate", corpus)[1])) == ["shipped"]


def test_f1_is_weighted_by_lines():
    def block(zone, lines):
        return Block("b", "paragraph", "text", zone=zone, lines=(Line(0, 4, 1, (0, 0, 1, 1)),) * lines)

    confusion = count_lines([block("body", 6), block("signatures", 3), block("cover", 0)], ["body", "body", "cover"])
    assert f1_by_zone(confusion) == {"cover": 1, "body": 0.8, "signatures": 0}
    assert macro_f1(confusion) == pytest.approx(0.6)
    assert macro_f1(in_five_zones(confusion)) == 1


def test_folds_test_each_document_once_and_keep_copies_together():
    documents = [replace(contract(seed), source=Source(f"{seed}.pdf", str(seed // 2))) for seed in range(10)]
    folds = split(documents, 3, 0, "gold")
    assert Counter(document for fold in folds for document in fold.test) == Counter(documents)
    for training, test in folds:
        assert len(training) + len(test) == len(documents)
        assert not {document.source.sha256 for document in training} & {document.source.sha256 for document in test}


def test_cross_validation_tunes_one_encoder_a_fold(run, corpus, encoder, monkeypatch):
    tunings, tune = [], roberta.train
    monkeypatch.setattr(roberta, "train", lambda documents, settings: tunings.append(1) or tune(documents, settings))
    methods = ["transformer", "tfidf", "roberta"]
    options = "--folds=2", "--encoder", encoder, "--effort=0.005", *(f"--method={method}" for method in methods)
    code, out, err = run("evaluate", corpus, *options)
    assert (code, err, list(table(out)), len(tunings)) == (0, "", methods, 2)
    assert float(table(out)["tfidf"]["zones7"]) > 0.8


def test_unusable_folders(fails, corpus, tmp_path):
    train = "train", tmp_path, "--out", tmp_path / "model"
    fails(3, "no such folder", "evaluate", tmp_path / "absent")
    fails(4, "no .json file", *train)
    store(tmp_path, [contract(0)])
    fails(4, "too few documents", *train)
    store(tmp_path, [contract(seed).in_zones("body") for seed in range(2)])
    fails(4, "the same zone", *train)
    first, second, *rest = contract(0).blocks
    store(tmp_path, [replace(contract(0), blocks=(first, replace(second, zone=None), *rest))])
    fails(4, "0.json: block b2 has no zone", *train)
    fails(4, "too few documents for 7 folds", "evaluate", corpus, "--folds=7")
    assert not (tmp_path / "model").exists()


def test_an_unzoned_file_is_skipped_with_a_note(run, tmp_path):
    letter = replace(contract(0), blocks=(Block("b1", "paragraph", "Dear reader"),))
    store(tmp_path, [letter, contract(1), contract(2)])
    code, _, err = run("train", tmp_path, "--method=tfidf", "--out", tmp_path / "model")
    assert code == 0
    assert "0.json: skipped" in err
    assert "on 2 documents" in err


def test_an_encoder_that_cannot_be_fetched(fails, corpus, tmp_path, monkeypatch):
    def offline(*_, **__):
        raise OSError("no connection\nand much advice")

    monkeypatch.setattr(encoders, "snapshot_download", offline)
    train = "train", corpus, "--method=roberta", "--out", tmp_path / "model"
    fails(3, "nobody/nothing: no such encoder folder", *train, "--encoder=nobody/nothing")
    assert not (tmp_path / "model").exists()


def as_pickle(folder):
    torch.save(load_file(folder / "model.safetensors"), folder / "pytorch_model.bin")
    (folder / "model.safetensors").unlink()


def with_own_code(folder):
    (folder / "own.py").write_text("raise SystemExit('the code ran')")
    (folder / "config.json").write_text(json.dumps({"model_type": "own", "auto_map": {"AutoConfig": "own.Config"}}))


def without_tokenizer(folder):
    for name in ("tokenizer.json", "vocab.json", "merges.txt"):
        (folder / name).unlink(missing_ok=True)


def without_weights(folder):
    save_file({"other": torch.zeros(1)}, folder / "model.safetensors")


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (as_pickle, "pickle"),
        (with_own_code, "custom code"),
        (without_tokenizer, "tokenizer"),
        (without_weights, "lacks"),
    ],
)
def test_unsafe_and_incomplete_encoders_are_refused(fails, corpus, models, tmp_path, spoil, words):
    spoiled = shutil.copytree(models / "roberta", tmp_path / "spoiled")
    spoil(spoiled)
    fails(4, words, "train", corpus, "--method=roberta", "--encoder", spoiled, "--out", tmp_path / "model")
    fails(4, words, "parse", EXAMPLE, "--model", spoiled)


def test_out_is_checked_before_training(fails, corpus, models, tmp_path, monkeypatch):
    monkeypatch.setattr(roberta, "train", lambda *_: pytest.fail("trained"))
    model = shutil.copytree(models / "tfidf", tmp_path / "model")
    (model / "notes.txt").write_text("mine")
    before = contents(model)
    train = "train", corpus, "--method=roberta", "--out"
    fails(3, "holds model", *train, tmp_path)
    fails(3, "holds notes.txt", *train, model)
    fails(3, "is a file", *train, model / "notes.txt")
    fails(3, "cannot write", *train, model / "notes.txt" / "below")
    assert contents(model) == before


def test_a_model_is_replaced_only_by_a_whole_one(run, fails, corpus, models, tmp_path, monkeypatch):
    def full_disk(*_):
        raise OSError(28, "No space left on device")

    model = shutil.copytree(models / "roberta", tmp_path / "model")
    train = "train", corpus, "--method=tfidf", "--out", model
    with monkeypatch.context() as patch:
        patch.setattr(tfidf.TfidfClassifier, "save", full_disk)
        fails(3, "No space left", *train)
    assert contents(model) == contents(models / "roberta")
    assert run(*train)[0] == 0
    assert set(contents(model)) == {"manifest.json", "tfidf.npz"}


def test_a_missing_library_names_the_extra(fails, corpus, tmp_path, monkeypatch):
    monkeypatch.delitem(sys.modules, "rubricator.tasks.zones.training.train_tfidf", raising=False)
    monkeypatch.setitem(sys.modules, "sklearn.feature_extraction.text", None)
    fails(8, "[teach] extra", "train", corpus, "--method=tfidf", "--out", tmp_path)


@pytest.mark.parametrize("options", ["--folds=1", "--method=tfidf", "--folds=2 --model=m", "--effort=nan", "--seed=-1"])
def test_senseless_options(run, corpus, options):
    with pytest.raises(SystemExit, match="2"):
        run("evaluate", corpus, *options.split())
