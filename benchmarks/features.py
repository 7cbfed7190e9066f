"""CPU seconds and peak memory of each feature but PDF parsing, at its usual size and at ten times that.

Each figure is from a fresh process. It includes the feature's own imports and its child processes.
"""

import argparse
import io
import multiprocessing
import os
import resource
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from importlib import import_module
from pathlib import Path

import rubricator
from rubricator.cli import main
from rubricator.workers import ONE_THREAD, collect_less

# Given the folder of inputs, a case prepares and returns the work to time.
Case = Callable[[Path], Callable[[], object]]
LETTERS, CONTRACTS = 5, 10


def write_document(pdf: Path | None, folder: Path, size: int) -> None:
    """As PDF, JSON, text and Word: the first pages of the file, or without one, made-up clauses."""
    import docx
    import pypdfium2
    from scaling import clauses_pdf

    if pdf:
        whole, part = pypdfium2.PdfDocument(pdf), pypdfium2.PdfDocument.new()
        for start in range(0, size, len(whole)):
            part.import_pages(whole, list(range(min(size - start, len(whole)))))
        part.save(folder / "a.pdf")
    else:
        clauses_pdf(folder / "a.pdf", size)
    document, word = rubricator.parse(folder / "a.pdf", contract=True, jobs=1), docx.Document()
    for to in ("json", "text"):
        (folder / f"a.{rubricator.FORMATS[to].extension}").write_bytes(rubricator.to_bytes(document, to))
    last = word.add_paragraph()
    for block in document.blocks:
        last.insert_paragraph_before(block.text)
    word.save(folder / "a.docx")


def write_examples(folder: Path, times: int) -> None:
    """Corrected documents: two families with labels, and generated contracts."""
    from families import corrected

    from rubricator.files import write_file
    from rubricator.learn.generate import generate

    for seed in range(LETTERS * times):
        for family in ("letters", "minutes"):
            write_file(
                folder / f"families/{family}/{seed}.json", rubricator.to_bytes(corrected(family, 0, seed), "json")
            )
    for seed in range(CONTRACTS * times):
        document = rubricator.parse(generate(seed, "contract")[0], contract=True, jobs=1)
        write_file(folder / f"contracts/{seed}.json", rubricator.to_bytes(document, "json"))


def command(line: str, folder: Path):
    def work() -> None:
        if (code := main(line.split())) not in (0, 7):
            raise RuntimeError(f"{line}: exit code {code}")

    os.chdir(folder)
    return work


def export(to: str, folder: Path):
    return partial(rubricator.to_bytes, rubricator.load(folder / "a.json"), to, source=(folder / "a.pdf").read_bytes())


def load(folder: Path):
    return partial(rubricator.load, folder / "a.json")


def find(folder: Path):
    document = rubricator.load(folder / "a.json")
    return lambda: [document.find(f"{number}.2(b)") for number in range(100)]


def contract_map(folder: Path):
    document = rubricator.load(folder / "a.json")
    return lambda: import_module("rubricator.contracts").map_contract(document)


def langchain(folder: Path):
    from rubricator.loaders.langchain import RubricatorLoader

    return RubricatorLoader(folder / "a.json").load


def llamaindex(folder: Path):
    from rubricator.loaders.llamaindex import RubricatorReader

    return partial(RubricatorReader().load_data, folder / "a.json")


def http(folder: Path) -> tuple[float, float]:
    """Of a running server with its workers, whose memory is that after the call."""
    from service import Client, cpu_seconds, family, serving

    with serving(folder) as (server, port, _):
        Client(port).health()
        before = sum(cpu_seconds(server))
        assert Client(port, (folder / "a.pdf").read_bytes()).parse().startswith(b'{"schema_version"')
        return sum(cpu_seconds(server)) - before, max(one.memory_info().rss for one in family(server)) / 2**20


def commands(*lines: str) -> dict[str, Case]:
    return {f"`{line}`": partial(command, line) for line in lines}


STORED: dict[str, Case] = {
    "`load`": load,
    "`find`, 100 times": find,
    "The contract map": contract_map,
    **{f'`to_bytes(…, "{to}")`': partial(export, to) for to in rubricator.FORMATS},
    **commands("check a.json", "outline a.json", "parse a.json --to html"),
    "LangChain": langchain,
    "LlamaIndex": llamaindex,
}
PARSED = commands("check a.pdf --jobs 1", "show a.pdf --jobs 1 --out shown", "parse a.txt", "parse a.docx --jobs 1")
LEARNED = commands(
    "train families/letters --out labels",
    "evaluate families/letters --model labels",
    "train families --task kinds --out kinds",
    "evaluate families --model kinds",
    "train contracts --task titles --out titles",
    "evaluate contracts --model titles",
    "train contracts --task zones --out zones",
    "evaluate contracts --model zones",
)


def timed(case: Case, folder: Path) -> tuple[float, float]:
    def usage() -> tuple[float, float]:
        own, children = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
        peak = max(own.ru_maxrss, children.ru_maxrss) / (2**20 if sys.platform == "darwin" else 2**10)
        return time.process_time() + children.ru_utime + children.ru_stime, peak

    sys.stdout, sys.stderr = (io.TextIOWrapper(io.BytesIO()) for _ in range(2))
    collect_less()
    work = case(folder)
    before, _ = usage()
    work()
    after, peak = usage()
    return after - before, peak


def apart(function: Callable, *arguments: object):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(function, *arguments).result()


def table(title: str, write: Callable, sizes: list[int], measures: dict[str, Callable], only: str) -> None:
    if not (measures := {name: measure for name, measure in measures.items() if only in name}):
        return
    with tempfile.TemporaryDirectory() as usual, tempfile.TemporaryDirectory() as large:
        for folder, size in zip((usual, large), sizes, strict=True):
            apart(write, Path(folder), size)
        print(f"\n| {title} | Seconds | MB | Ten times: seconds | MB |\n|---|---|---|---|---|")
        for name, measure in measures.items():
            figures = (apart(measure, Path(folder)) for folder in (usual, large))
            print(f"| {name} |", *(f"{seconds:.3f} | {peak:.0f} |" for seconds, peak in figures), flush=True)


def each_timed(cases: dict[str, Case]) -> dict[str, Callable]:
    return {name: partial(timed, case) for name, case in cases.items()}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pdf", type=Path, nargs="?", help="a digital contract (default: made-up numbered clauses)")
    parser.add_argument("--size", type=int, default=20, help="the usual number of pages, or of clauses")
    parser.add_argument("--stored", action="store_true", help="only the features that start from stored JSON")
    parser.add_argument("--only", default="", metavar="TEXT", help="only the rows with this in their name")
    options = parser.parse_args()
    os.environ.update(ONE_THREAD)
    reading = each_timed(STORED) | ({} if options.stored else each_timed(PARSED) | {"`POST /api/parse`": http})
    title = f"{options.size:,} {'pages' if options.pdf else 'clauses'}"
    table(title, partial(write_document, options.pdf), [options.size, 10 * options.size], reading, options.only)
    if not options.stored:
        title = f"{LETTERS} documents a family, {CONTRACTS} contracts"
        table(title, write_examples, [1, 10], each_timed(LEARNED), options.only)
