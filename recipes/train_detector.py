"""Train the shipped block detector on the folders that page_sets.py writes. docs/models.md gives the commands."""

import argparse
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save_file

from rubricator.networks.network import SHIPPED
from rubricator.tasks.blocks.protocol import BlockDetector
from rubricator.tasks.blocks.training.annotations import read_pages
from rubricator.tasks.blocks.training.examples import LabelledPage
from rubricator.tasks.blocks.training.sampling import kinds_of
from rubricator.tasks.blocks.training.train_yolo import export, fit
from rubricator.tasks.blocks.training.yolo_network import SIZES, Yolo
from rubricator.tasks.blocks.training.yolo_pages import PageMaker
from rubricator.trained import save_model
from rubricator.vision.selection import holders, select

STEPS, CHECKPOINT = 22_000, 1000
# After it has been measured, the detector learns from the test pages too.
LAST_STEPS, LAST_RATE, TEST_COPIES = 2500, 0.15, {"test-pages": 12, "test-contracts": 3}


def with_items(page: LabelledPage, detector: BlockDetector) -> LabelledPage:
    """The gold of `pages` has one box around a whole list. The items in it are taken from the detector."""
    found = select(detector.detect(page.picture()))
    items = np.flatnonzero(holders(found.boxes, page.unjudged) >= 0)
    kinds = ["contents_entry" if found.kinds[item] == "contents_entry" else "list_item" for item in items]
    return page._replace(boxes=np.vstack([page.boxes, found.boxes[items]]), kinds=[*page.kinds, *kinds])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", type=Path)
    parser.add_argument("out", type=Path, help="for checkpoints, and for the model that has seen no test page")
    parser.add_argument("--finish", action="store_true", help="go on from that model, and ship the result")
    options = parser.parse_args()
    torch.manual_seed(0)
    pages = read_pages(options.sets / "train", lambda note: None)
    kinds, checkpoint = kinds_of(pages), options.out / "checkpoint.safetensors"
    network = Yolo(SIZES["yolo-small"], len(kinds))
    if options.finish:
        network.load_state_dict(load_file(checkpoint))
        detector = export(network, kinds)
        for name, copies in TEST_COPIES.items():
            pages += [with_items(page, detector) for page in read_pages(options.sets / name, print)] * copies
        list(fit(network, PageMaker(pages, kinds, 1), LAST_STEPS, LAST_RATE))
        export(network, kinds).save(SHIPPED)
        return
    losses = []
    for step, loss in enumerate(fit(network, PageMaker(pages, kinds, 0), STEPS), 1):
        losses.append(loss)
        if step % CHECKPOINT == 0:
            save_model(export(network, kinds), "blocks", "yolo-small", options.out / "held-out")
            save_file({name: weights.contiguous() for name, weights in network.state_dict().items()}, checkpoint)
            print(f"step {step}: loss {sum(losses[-CHECKPOINT:]) / CHECKPOINT:.3f}", flush=True)


if __name__ == "__main__":
    main()
