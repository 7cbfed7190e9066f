"""Write the samples that tests/stored/ lacks for the present version of the model folder: python tests/stored_models.py

A sample is never written again: it stands for the models that users trained with that release.
"""

import csv
import runpy
import shutil
from contextlib import chdir
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import onnx
import zoned
from backbones import save_backbone
from documents import store
from house_styles import corrected, house_document
from labelled_pages import write_corrected
from pdfs import EXAMPLE
from safetensors.numpy import load_file, save_file

import rubricator
from rubricator.cli import main
from rubricator.tasks.labels.training import fit_experts as experts
from rubricator.tasks.zones.training import train_light as light
from rubricator.trained import MODEL_FORMAT_VERSION

SAMPLES = Path(__file__).resolve().parent / "stored" / f"models-version-{MODEL_FORMAT_VERSION}"
COMMANDS = {
    "labels-boosted": "letters --effort 0.3",
    "labels-bayes": "letters --method bayes",
    "labels-rules": "letters --method rules",
    "kinds-nearest": "families --task kinds --labeller rules",
    "titles-boosted": "handbooks --task titles",
    "titles-table-boosted": "table.csv --task titles",
    "titles-table-extra-trees": "table.csv --task titles --method extra-trees --features E2",
    "titles-table-gradient-boosting": "table.csv --task titles --method gradient-boosting",
    "zones-light": "contracts --task zones --effort 0.15",
    "zones-tfidf": "contracts --task zones --method tfidf",
    "zones-roberta": "contracts --task zones --method roberta --encoder encoder",
    "hollow-zones-hierarchical": "contracts --task zones --method hierarchical --encoder encoder --effort 0.005",
    "hollow-zones-transformer": "contracts --task zones --method transformer --encoder encoder --effort 0.005",
    "hollow-blocks-yolo-small": "pages --task blocks --effort 0.001",
    "hollow-blocks-retinanet": "pages --task blocks --method retinanet --backbone backbone --effort 0.001",
    "hollow-blocks-contours": "pages --task blocks --method contours --backbone backbone --effort 0.001",
}
# Those whose files the present version changed. For the others, an earlier version's sample stands.
CHANGED = {"titles-boosted", "titles-table-boosted", "zones-light"}
_FEWEST_WEIGHTS = 500


def write_examples():
    letter = runpy.run_path(str(EXAMPLE.with_name("teach_labels.py")))["corrected_letter"]
    letters = [letter(seed) for seed in range(5)]
    made = (house_document("warnings", seed) for seed in range(4))
    handbooks = [corrected(rubricator.parse(pdf), headings) for pdf, headings in made]
    for name, documents in (("letters", letters), ("handbooks", handbooks)):
        shutil.copytree(store(Path(name), documents), Path("families", name))
    with Path("table.csv").open("w", newline="", encoding="utf-8") as file:
        blocks = [block for document in handbooks for block in document.blocks]
        rows = [(block.text, block.spans[0].bold, False, block.role == "heading") for block in blocks]
        csv.writer(file).writerows([("text_blocks", "is_bold", "is_italic", "label"), *rows])
    store(Path("contracts"), map(zoned.contract, range(6)))
    write_corrected(Path("pages"), 1)
    Path("encoder").mkdir()
    zoned.tiny_encoder(Path("encoder"))
    save_backbone(Path("backbone"), "test_resnet")


def hollow_out(model):
    """Zeros for the weights let a network of megabytes pack into kilobytes. Its names, shapes and graph stay."""
    for path in model.glob("*.safetensors"):
        save_file({name: np.zeros_like(array) for name, array in load_file(path).items()}, path, {"format": "pt"})
    for path in model.glob("*.onnx"):
        network = onnx.load(path)
        for tensor in network.graph.initializer:
            if tensor.data_type == onnx.TensorProto.FLOAT and np.prod(tensor.dims) >= _FEWEST_WEIGHTS:
                tensor.raw_data = bytes(len(tensor.raw_data))
        onnx.save(network, path)


if __name__ == "__main__":
    # These two keep their widths in their files, so narrow ones stand for the usual.
    experts._HIDDEN, light.ZONES_PLAN = 4, replace(light.ZONES_PLAN, width=8)
    with TemporaryDirectory() as scratch, chdir(scratch):
        write_examples()
        for name, arguments in COMMANDS.items():
            folders = [SAMPLES] if name in CHANGED else SAMPLES.parent.glob("models-version-*")
            if not any((folder / f"{name}.zip").exists() for folder in folders):
                assert main(["train", *arguments.split(), "--out", name]) == 0
                if name.startswith("hollow"):
                    hollow_out(Path(name))
                shutil.make_archive(SAMPLES / name, "zip", name)
