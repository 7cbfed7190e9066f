"""Converting files and folders, several at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from rubricator.batch.pages import Progress
from rubricator.batch.pool import core_count, share_out
from rubricator.document import Document, Zone
from rubricator.errors import FileAccessError, InvalidFileError, RubricatorError
from rubricator.export import EXTENSIONS
from rubricator.export.json import to_json
from rubricator.export.markdown import to_markdown
from rubricator.files import write_file
from rubricator.pipeline import Options, parse_file

_FILES_WORTH_A_HELPER, _BYTES_WORTH_A_HELPER = 6, 1_000_000


class Outcome(NamedTuple):
    """What to tell the user about one file, and the exit code that it calls for."""

    message: str | None
    exit_code: int = 0

    @classmethod
    def of(cls, document: Document) -> "Outcome":
        unusable = all(page.problem for page in document.pages)
        return cls(document.describe_problems(), NO_TEXT_EXIT_CODE if unusable else 0)


NO_TEXT_EXIT_CODE = 6


def select_zones(document: Document, zones: Sequence[Zone]) -> tuple[Document, Outcome]:
    """The part of the document in these zones (none: all of it). An empty part is explained."""
    outcome, selected = Outcome.of(document), document.in_zones(*zones) if zones else document
    if document.blocks and not selected.blocks and document.source:
        zoned = any(block.zone for block in document.blocks)
        cause = "it has none of these zones" if zoned else "not a contract, so it has no zones (see --contract)"
        outcome = outcome._replace(
            message="; ".join(filter(None, [outcome.message, f"{document.source.name}: {cause}"]))
        )
    return selected, outcome


@dataclass(frozen=True)
class Conversion:
    options: Options
    to: str = "markdown"
    keep_furniture: bool = False
    zones: tuple[Zone, ...] = ()

    def run(self, source: Path, jobs: int | None, progress: Progress | None = None) -> tuple[bytes, Outcome]:
        # Markdown shows neither zones nor the contract map, so they are worked out only to select by them.
        options = self.options if self.to == "json" or self.zones else replace(self.options, contract=False)
        document, outcome = select_zones(parse_file(source, options, jobs, progress), self.zones)
        text = to_json(document) if self.to == "json" else to_markdown(document, keep_furniture=self.keep_furniture)
        return text.encode(), outcome

    def write(self, paths: tuple[Path, Path], jobs: int | None = 1, progress: Progress | None = None) -> Outcome:
        """One file's failure is reported, and does not stop the others."""
        source, target = paths
        try:
            content, outcome = self.run(source, jobs, progress)
            write_file(target, content)
        except Exception as error:
            failure = RubricatorError.wrapping(error, str(source))
            return Outcome(str(failure), failure.exit_code)
        return outcome


def plan_outputs(inputs: Sequence[Path], out: Path, to: str) -> list[tuple[Path, Path]]:
    """Each file with its output. A folder's PDFs and texts, at any depth, keep their places below `out`."""
    source_of: dict[Path, Path] = {}
    for given in inputs:
        found = (
            [(path, path.relative_to(given)) for path in _documents_in(given)]
            if given.is_dir()
            else [(given, Path(given.name))]
        )
        if not found:
            raise InvalidFileError(str(given), "the folder holds no .pdf or .txt file")
        for source, relative in found:
            target = out / relative.parent / f"{relative.stem}.{EXTENSIONS[to]}"
            if target in source_of and source_of[target].suffix != source.suffix:
                target = target.with_name(f"{relative.name}.{EXTENSIONS[to]}")
            other = source_of.setdefault(target, source)
            if other is not source and other.resolve() != source.resolve():
                raise FileAccessError(
                    str(target), f"both {other} and {source} would be written here; convert them apart"
                )
            if target.name == source.name and target.resolve() == source.resolve():
                raise FileAccessError(str(source), "the output would overwrite this input; choose another --out")
    return [(source, target) for target, source in source_of.items()]


def _documents_in(folder: Path) -> list[Path]:
    found = (path for path in folder.rglob("*") if path.suffix.lower() in (".pdf", ".txt"))
    # macOS leaves a "._name.pdf" of metadata beside each file on foreign disks.
    return sorted(path for path in found if not path.is_dir() and not path.name.startswith("._"))


def convert_all(conversion: Conversion, plan: Sequence[tuple[Path, Path]], jobs: int | None) -> Iterator[Outcome]:
    """Largest first, so that no long file is left to run alone at the end."""
    jobs = jobs or core_count()
    sizes = {source: source.stat().st_size if source.exists() else 0 for source, _ in plan}
    ordered = sorted(plan, key=lambda paths: -sizes[paths[0]])
    if (len(plan) < _FILES_WORTH_A_HELPER and sum(sizes.values()) < _BYTES_WORTH_A_HELPER) or len(plan) < jobs:
        return (conversion.write(paths, jobs) for paths in ordered)
    return (outcome for _, outcome in share_out(conversion.write, ordered, jobs))
