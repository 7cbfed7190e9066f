"""Floors under the accuracy of the shipped models, each about 0.01 below its figure. `pytest -s` prints the figures."""

import runpy
from collections import Counter, defaultdict
from pathlib import Path
from statistics import mean

import pytest

import rubricator
from rubricator.learn.generate import generate

ROOT = Path(__file__).parents[1]
DATA, SCORER = ROOT.parent / "shared/data", ROOT.parent / "shared/bench/score.py"
FURNITURE = {"page_header", "page_footer", "page_number", "line_number", "watermark"}

# The recipes train on seeds under 10,000.
UNSEEN_SEEDS = range(7_000_000, 7_000_060)
GENERATED_FLOORS = {
    "contract": {
        "heading_f1": 0.953,
        "outline_f1": 0.909,
        "block_start_f1": 0.964,
        "contract_or_not": 0.98,
        "roles_f1": 0.911,
        "furniture_f1": 0.9,
        "table_lines_f1": 0.985,
        "zones_f1": 0.96,
    },
    "report": {
        "heading_f1": 0.931,
        "outline_f1": 0.88,
        "block_start_f1": 0.951,
        "contract_or_not": 0.93,
        "roles_f1": 0.874,
        "furniture_f1": 0.908,
        "table_lines_f1": 0.983,
    },
    "article": {
        "heading_f1": 0.979,
        "outline_f1": 0.967,
        "block_start_f1": 0.961,
        "contract_or_not": 0.98,
        "roles_f1": 0.904,
        "furniture_f1": 0.985,
        "table_lines_f1": 0.989,
    },
}
# The shipped models were trained on these sets, so these floors guard against regressions and are no accuracy figures.
# Those come from the corpus's test split, in docs/benchmarks.md.
REAL_FLOORS = {
    "contracts": {"heading_f1": 0.98, "outline_f1": 0.973, "zones5_f1": 0.982, "zones7_f1": 0.982},
    "outlines": {"heading_f1": 0.874, "outline_f1": 0.777},
    "clauses": {"paragraph_f1": 0.978, "clause_tree_f1": 0.927, "lines_kept": 0.99, "debris_removed": 0.974},
    "articles": {"roles_f1": 0.931},  # its gold has no role for code, and calls most listings figures
    "pages": {"text_in_order": 0.967, "page_heading_f1": 0.786, "text_block_ap50": 0.917},
}
TABLE_FLOORS = {"adjacency_f1": 0.989}

needs_data = pytest.mark.skipif(not (DATA.is_dir() and SCORER.is_file()), reason="needs ../shared/data and its scorer")
pytestmark = pytest.mark.filterwarnings("ignore::rubricator.PageWarning")


def parse(source):
    """Without OCR, so that no figure depends on which engine is installed."""
    return rubricator.parse(source, ocr="off", jobs=1)


def assert_floors(name, figures, floors):
    print(f"\n{name}:", *(f"{figure} {figures[figure]:.3f}" for figure in floors), sep="  ")
    assert not {figure: (figures[figure], floor) for figure, floor in floors.items() if figures[figure] < floor}


def f1(wanted, found):
    wanted, found = Counter(wanted), Counter(found)
    return 2 * (wanted & found).total() / (wanted.total() + found.total()) if wanted or found else 1.0


def class_f1(pairs, names):
    """Of (true, found) pairs, with all of `names` as one class."""
    return f1(*([i for i, pair in enumerate(pairs) if pair[side] in names] for side in (0, 1)))


def macro_f1(pairs):
    return mean(class_f1(pairs, {name}) for name in {true for true, _ in pairs})


def letters(text):
    return "".join(filter(str.isalnum, text))


def heading_paths(document):
    return [tuple(map(letters, document.heading_path(heading))) for heading in document.headings]


def block_starts(document):
    """A block is known by its page and opening. A table's or figure's text has no one right order."""
    blocks = (block for block in document.blocks if block.role not in {"table", "figure", *FURNITURE})
    return [(block.page, letters(block.text)[:20]) for block in blocks]


def line_holders(truth, document):
    """For each true line, its block and the parsed block with the smallest box round its start, or None."""
    places = defaultdict(list)
    for block in document.blocks:
        for place in (*block.lines, *block.regions):
            places[place.page].append((place.box, block))
    for block in truth.blocks:
        for line in block.lines:
            x, y = line.box[0] + 2, (line.box[1] + line.box[3]) / 2
            # A watermark's box covers the text around it.
            around = [
                ((holder.role == "watermark") != (block.role == "watermark"), (x1 - x0) * (y1 - y0), i)
                for i, ((x0, y0, x1, y1), holder) in enumerate(places[line.page])
                if x0 <= x <= x1 and y0 <= y <= y1
            ]
            yield block, places[line.page][min(around)[2]][1] if around else None


def evident_zones(truth):
    """The generator names no zones, but in a signed contract four of them follow from the roles and numbers."""
    blocks = [block for block in truth.blocks if block.role not in FURNITURE]
    signatures = [i for i, block in enumerate(blocks) if block.role == "signature"]
    zones = {}
    for i, block in enumerate(blocks if signatures else ()):
        if block.role in ("contents_entry", "signature"):
            zones[block.id] = "contents" if block.role == "contents_entry" else "signatures"
        elif i > signatures[-1]:
            zones[block.id] = "attachments"
        elif any(step.role == "heading" and step.number for step in (*truth.ancestors(block), block)):
            zones[block.id] = "body"
    return zones


@pytest.mark.parametrize("kind", GENERATED_FLOORS)
def test_generated_documents_that_the_models_never_saw(kind):
    scores, roles, zones = defaultdict(list), [], []
    for seed in UNSEEN_SEEDS:
        pdf, truth = generate(seed, kind)
        document = parse(pdf)
        paths = heading_paths(truth), heading_paths(document)
        scores["heading_f1"].append(f1(*([path[-1] for path in side] for side in paths)))
        scores["outline_f1"].append(f1(*([path[-2:] for path in side] for side in paths)))
        scores["block_start_f1"].append(f1(block_starts(truth), block_starts(document)))
        scores["contract_or_not"].append(any(block.zone for block in document.blocks) == (kind == "contract"))
        true_zones = evident_zones(truth)
        for block, holder in line_holders(truth, document):
            roles.append((block.role, holder and holder.role))
            if block.id in true_zones:
                zones.append((true_zones[block.id], holder and holder.zone))
    figures = {name: mean(values) for name, values in scores.items()}
    figures |= {"roles_f1": macro_f1(roles), "furniture_f1": class_f1(roles, FURNITURE)}
    figures["table_lines_f1"] = class_f1(roles, {"table"})
    if kind == "contract":
        figures["zones_f1"] = macro_f1(zones)
    assert_floors(f"generated {kind}s", figures, GENERATED_FLOORS[kind])


@needs_data
@pytest.mark.parametrize("name", REAL_FLOORS)
def test_real_documents_without_bookmarks_and_tags(name, tmp_path):
    scorer = runpy.run_path(str(SCORER))
    scorer["strip"](DATA / name, tmp_path)
    for pdf in sorted(tmp_path.glob("*.pdf")):
        pdf.with_suffix(".json").write_text(rubricator.to_json(parse(pdf)), encoding="utf-8")
    assert_floors(name, scorer["score"](DATA / name, tmp_path), REAL_FLOORS[name])


@needs_data
def test_real_tables():
    measure = runpy.run_path(str(ROOT / "benchmarks/adjacency.py"))
    pdfs = sorted((DATA / "tables").glob("*.pdf"))
    documents = [measure["precision_and_recall"](pdf, measure["parsed_tables"](parse(pdf))) for pdf in pdfs]
    assert_floors("tables", {"adjacency_f1": measure["overall"](documents)[2]}, TABLE_FLOORS)
