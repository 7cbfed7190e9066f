"""What earlier releases wrote still opens and works. The files in stored/ are never changed: mend the code instead.

The service's store is in test_service.py, and stored_models.py writes the models.
"""

import json
import runpy
import shutil
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pytest
import zoned
from house_styles import house_document
from pdfs import EXAMPLE, IN_THIS_PROCESS, PROSE

import rubricator
from rubricator import teaching
from rubricator.networks.features import Features
from rubricator.structure.lines.context_features import line_inputs
from rubricator.structure.models import load_models
from rubricator.tasks.catalogue import TASKS, load_model
from rubricator.tasks.titles.methods import boosted_features
from rubricator.tasks.titles.text_rows import Row
from rubricator.tasks.titles.training.examples import from_document
from rubricator.tasks.zones.methods.light_features import zone_inputs
from rubricator.tasks.zones.protocol import content_blocks
from rubricator.tasks.zones.skeleton import skeleton_of
from rubricator.trained import MANIFEST, MODEL_FORMAT_VERSION

STORED = Path(__file__).parent / "stored"
letters = runpy.run_path(str(EXAMPLE.with_name("teach_labels.py")))


def samples(*patterns):
    paths = sorted(path for pattern in patterns for path in STORED.glob(f"models-version-*/{pattern}.zip"))
    assert paths
    return pytest.mark.parametrize("model", paths, ids=lambda path: f"{path.parent.name}/{path.stem}", indirect=True)


@pytest.fixture
def model(request, tmp_path):
    shutil.unpack_archive(request.param, tmp_path)
    return tmp_path


def limited_to(stored, written):
    """`written`, less the fields that later releases have added."""
    if isinstance(stored, dict):
        return {key: limited_to(stored[key], written[key]) for key in stored}
    if isinstance(stored, list):
        return [limited_to(old, new) for old, new in zip(stored, written, strict=True)]
    return written


@pytest.mark.parametrize("path", sorted(STORED.glob("version-*.json")), ids=lambda path: path.name)
def test_json_opens_whole(path):
    document = rubricator.load(path)
    stored, written = json.loads(path.read_text(encoding="utf-8")), json.loads(rubricator.to_json(document))
    assert limited_to(stored, written) == stored | {"schema_version": rubricator.document.SCHEMA_VERSION}
    assert document.find("1(a)")[0].role == "list_item"


def test_every_way_to_load_a_model_has_a_sample():
    assert (STORED / f"models-version-{MODEL_FORMAT_VERSION}").is_dir(), "see tests/stored_models.py"
    sampled = set()
    for path in STORED.glob("models-version-*/*.zip"):
        with ZipFile(path) as archive:
            manifest = json.loads(archive.read(MANIFEST))
        sampled.add((manifest["task"], TASKS[manifest["task"]].methods[manifest["method"]].loader))
    loaders = {(task.name, method.loader) for task in TASKS.values() for method in task.methods.values()}
    # This one is the model of `contours` with a third party's network beside it.
    assert loaders - sampled == {("blocks", "methods.proposals")}, "see tests/stored_models.py"


@samples("labels-*", "kinds-*")
def test_a_model_for_labels_or_kinds_labels_a_new_letter(model):
    pdf, parts = letters["make_letter"](5)
    document = rubricator.parse(pdf, model=model)
    found = {label: block.text.split() for block in document.blocks for label in block.labels}
    assert found == {label: text.split() for label, text in parts.items()}
    assert {reason.label for reason in teaching.explain(document, model).reasons} == set(parts)


@samples("kinds-*")
def test_a_model_for_kinds_tells_its_families_apart(model):
    pdfs = letters["make_letter"](5)[0], house_document("warnings", 9)[0], EXAMPLE
    assert [rubricator.parse(pdf, model=model).kind for pdf in pdfs] == ["letters", "handbooks", "unknown"]


def test_a_model_of_a_later_version_is_refused(tmp_path):
    manifest = {"format_version": MODEL_FORMAT_VERSION + 1, "task": "titles", "method": "boosted"}
    (tmp_path / MANIFEST).write_text(json.dumps(manifest))
    with pytest.raises(rubricator.InvalidFileError, match="upgrade Rubricator"):
        load_model(tmp_path)


@samples("titles-boosted")
@pytest.mark.parametrize("dropped", [(), ("size", "extra_space", "top", "length", "stops", "look_share")])
def test_a_model_for_titles_knows_its_house_style_even_if_line_features_move_or_go(model, dropped, monkeypatch):
    def changed_inputs(content, own):
        inputs = line_inputs(content, own)
        kept = tuple(name for name in reversed(inputs.features.names) if name not in dropped)
        return inputs._replace(features=Features(kept, inputs.features.select(kept)))

    monkeypatch.setattr(boosted_features, "line_inputs", changed_inputs)
    for pdf, headings in (house_document("warnings", seed) for seed in range(9, 13)):
        assert [block.text for block in rubricator.parse(pdf, model=model, **IN_THIS_PROCESS).headings] == headings


@samples("titles-boosted", "titles-table-boosted")
def test_a_model_for_titles_finds_every_feature_that_is_not_the_line_networks(model, contract):
    classifier = load_model(model)
    candidates = from_document(contract, "test", load_models()).candidates
    names = boosted_features.candidate_features(candidates, classifier.vocabulary).names
    assert len(set(names)) == len(names)
    assert {name for name in classifier.features if not name.startswith("line_")} <= set(names)


@samples("titles-table-*")
def test_a_model_from_a_table_judges_rows(model):
    rows = [Row.of("Rules For Travel", bold=True), Row.of(" ".join(PROSE))]
    assert (load_model(model).classify_rows(rows) > 0.5).tolist() == [True, False]


@samples("zones-*")
def test_a_model_for_zones_knows_them(model):
    blocks = content_blocks(zoned.contract(10))
    assert np.mean(np.equal(load_model(model).classify(blocks), [block.zone for block in blocks])) > 0.85


@pytest.mark.parametrize("model", [STORED / "models-version-1" / "zones-light.zip"], indirect=True)
def test_a_light_model_without_names_reads_the_same_columns(model):
    """The scores are those that the numbered columns gave."""
    classifier = load_model(model)
    scores = classifier.network(zone_inputs(skeleton_of(content_blocks(zoned.contract(10))), classifier.lexicon))
    expected = [-2.1127, 1.5942, -0.7349, -0.2875, 0.9457, -0.284, -1.4429]
    assert scores.mean(axis=0).tolist() == pytest.approx(expected, abs=1e-3)


@samples("hollow-zones-*")
def test_a_large_model_for_zones_runs(model):
    assert all(block.zone for block in rubricator.parse(EXAMPLE, model=model, contract=True).blocks)


@samples("hollow-blocks-*")
def test_a_detector_runs(model):
    picture = np.full((550, 425), 255, np.uint8)
    picture[100:110, 50:350:2] = 0
    boxes, kinds, scores = load_model(model).detect(picture)
    assert boxes.shape == (len(kinds), 4) and np.isfinite(scores).all()
