"""Train the shipped zone classifier and contract detector, or cross-validate them. See docs/models.md."""

import argparse
import json
from collections import Counter
from pathlib import Path

import torch
from made_up_zones import made_up_contracts
from report import score
from zone_documents import corpus_documents, foreign_documents, rendered_contracts, zone_documents

import rubricator
from rubricator.document import Document
from rubricator.learn.generate import generate
from rubricator.networks.network import SHIPPED, Network
from rubricator.options import Options
from rubricator.pipeline import parse_file
from rubricator.tasks.zones.assign import assign_zones
from rubricator.tasks.zones.is_contract import is_contract
from rubricator.tasks.zones.protocol import content_blocks
from rubricator.tasks.zones.settings import Settings
from rubricator.tasks.zones.training.train_light import train, train_contract_detector

NOT_CONTRACTS = (
    "articles/*",
    "outlines/*",
    "clauses/order-*",
    "unlabelled/prospectuses/*",
    "pages/*",
    "order/*",
    "tables/*",
)
GENERATED, GENERATED_SHARES = 600, {"contract": 0.6, "report": 2.0, "article": 2.0}
SETTINGS = Settings(effort=2.5)


def name_of(path: Path) -> str:
    return f"{path.parent.name}/{path.stem}"


def other_documents(data: Path) -> dict[str, Document]:
    """The staff agreements among `outlines` are contracts of a sort, so they count as neither."""
    pdfs = (pdf for pattern in NOT_CONTRACTS for pdf in sorted(data.glob(f"{pattern}.pdf")))
    return {
        name_of(pdf): parse_file(pdf, Options(contract=False), 1)
        for pdf in pdfs
        if not pdf.name.startswith("agreement")
    }


def train_detector(contracts: list[Document], others: list[Document]) -> Network:
    kinds = ["contract", "report", "contract", "article"] * (GENERATED // 4)
    generated = [
        parse_file(generate(seed, kind)[0], Options(contract=False, ocr="off"), 1) for seed, kind in enumerate(kinds)
    ]
    truth = [True] * len(contracts) + [False] * len(others) + [kind == "contract" for kind in kinds]
    shares = [1.0] * len(contracts) + [1.0 if len(other.pages) > 1 else 0.5 for other in others]
    shares += [GENERATED_SHARES[kind] for kind in kinds]
    return train_contract_detector(contracts + others + generated, truth, shares)


def cross_validate(
    contracts: dict[str, Document], others: dict[str, Document], data: Path, folds: Path, settings: Settings
) -> None:
    """Each document is judged from the blocks of the structure models that never saw it."""
    fold_of = json.loads((folds / "folds.json").read_text())
    out, verdicts = folds / "zoned", Counter()
    out.mkdir(exist_ok=True)
    for fold in sorted(set(fold_of.values())):
        seen, seen_others = (
            [found for name, found in part.items() if fold_of.get(name) != fold] for part in (contracts, others)
        )
        classifier, detector = train(seen, settings), train_detector(seen, seen_others)
        for name in (name for name in fold_of if fold_of[name] == fold):
            data_set, stem = name.split("/")
            if name in others or data_set == "contracts":
                document = rubricator.load(folds / f"{name}.json")
                verdict = is_contract(content_blocks(document), detector)
                verdicts[data_set, verdict] += 1
            if data_set == "contracts":
                zoned = assign_zones(document, classifier, verdict)
                (out / f"{stem}.json").write_text(rubricator.to_json(zoned), encoding="utf-8")
    print("contracts", score(data / "contracts", out, data))
    for data_set in sorted({data_set for data_set, _ in verdicts}):
        print(f"{data_set}: {verdicts[data_set, True]} taken for contracts, {verdicts[data_set, False]} not")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("corpus", type=Path, help="the folder that gather.py has filled")
    parser.add_argument("--folds", type=Path, metavar="DIR", help="cross-validate on what train.py --folds left in DIR")
    options = parser.parse_args()
    torch.set_num_threads(1)
    contracts = {name_of(path): document for path, document in zone_documents(options.data).items()}
    more_contracts, more_others = corpus_documents(options.corpus, "train")
    more_contracts |= rendered_contracts(options.corpus) | made_up_contracts()
    others = foreign_documents(options.corpus) | more_others | other_documents(options.data)
    contracts, others = contracts | more_contracts, {name: one for name, one in others.items() if content_blocks(one)}
    if options.folds:
        cross_validate(contracts, others, options.data, options.folds, SETTINGS)
    else:
        train(list(contracts.values()), SETTINGS).save(SHIPPED)
        train_detector(list(contracts.values()), list(others.values())).save(SHIPPED / "contract.npz")


if __name__ == "__main__":
    main()
