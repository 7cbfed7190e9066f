"""One input to one output, in memory. The parser loads on first use, which a run's parent never makes."""

from codecs import BOM_UTF8
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from typing import NamedTuple

from rubricator.batch.places import Local, Piped, Place, Remote, is_folder
from rubricator.document import Document, Zone
from rubricator.document.model import UNREAD_MEMBER, unread_members
from rubricator.errors import FileAccessError, RubricatorError
from rubricator.export import FORMATS, to_bytes
from rubricator.export.json import from_json
from rubricator.export.settings import ExportSettings
from rubricator.options import Options
from rubricator.workers import Progress
from rubricator.workers.pool import HELPER

NO_TEXT_EXIT_CODE = 6
# The module that a worker imports before its first conversion.
PARSER = "rubricator.pipeline"


class Outcome(NamedTuple):
    """What to tell the user about one file, and the exit code that it calls for.

    It is not `final` if the same file and options could give more later, as a scan does once OCR is installed.
    For stored JSON, `original` is the hash of the file that was parsed.
    """

    message: str | None = None
    exit_code: int = 0
    final: bool = True
    original: str = ""

    @classmethod
    def of(cls, document: Document, name: str | None = None) -> "Outcome":
        """`name` says where the file is, which the document does not know."""
        problems = [page.problem for page in document.pages]
        message = document.describe_problems()
        if message and name and document.source:
            message = name + message.removeprefix(document.source.name)
        member_waits = any(f"{UNREAD_MEMBER} yet" in notice for notice in unread_members(document))
        final = not (all(problems) or member_waits or {"needs_ocr", "garbled_text"}.intersection(problems))
        return cls(message, NO_TEXT_EXIT_CODE if all(problems) else 0, final)

    @classmethod
    def of_error(cls, error: Exception, name: str) -> "Outcome":
        failure = RubricatorError.wrapping(error, name)
        message = str(failure) if failure.name == name else f"{name}: {failure}"
        return cls(message, failure.exit_code, final=False)

    def adding(self, name: str, note: str) -> "Outcome":
        return self._replace(message=f"{self.message}; {note}" if self.message else f"{name}: {note}")


def is_stored(source: Place | Piped, data: bytes) -> bool:
    if isinstance(source, Piped):
        return data[:1024].removeprefix(BOM_UTF8).lstrip().startswith(b"{")
    return source.name.lower().endswith(".json")


def read_document(
    source: Place | Piped, data: bytes, options: Options, jobs: int | None, progress: Progress | None
) -> Document:
    """`data` is the source's content. Stored JSON is loaded, and anything else is parsed."""
    if is_stored(source, data):
        return from_json(data, str(source))
    from rubricator.pipeline import parse_file

    # Helpers can open a real file themselves.
    content = source.path if isinstance(source, Local) and source.path.is_file() else data
    # The parser tells a file's kind by the end of its name, which is not always the end of its URL.
    name = source.name if isinstance(source, Remote) else str(source)
    try:
        return parse_file(content, options, jobs, progress, name)
    except RubricatorError as error:
        if error.name in (name, HELPER):
            error.name, error.args = str(source), (str(source), error.cause)
        raise


def select_zones(document: Document, zones: Sequence[Zone], name: str) -> tuple[Document, Outcome]:
    """The part of the document in these zones (none: all of it). An empty part is explained."""
    outcome, selected = Outcome.of(document, name), document.in_zones(*zones) if zones else document
    if document.blocks and not selected.blocks:
        zoned = any(block.zone for block in document.blocks)
        cause = "it has none of these zones" if zoned else "not a contract, so it has no zones (see --contract)"
        outcome = outcome.adding(name, cause)
    return selected, outcome


class Task(NamedTuple):
    """`originals` is the file that stored JSON was made from, or its folder. No target means standard output."""

    source: Place | Piped
    target: Place | None = None
    originals: Place | None = None


class Converted(NamedTuple):
    """`companions` are the files that go beside the output, by their names: its tables, or its figures' pictures."""

    content: bytes
    outcome: Outcome
    companions: Mapping[str, bytes]


@dataclass(frozen=True)
class Conversion:
    """All that an output depends on, beside its input."""

    options: Options
    to: str
    settings: ExportSettings
    zones: tuple[Zone, ...] = ()
    images: bool = False

    @property
    def extension(self) -> str:
        """Tables are files of their own here, and the output only lists them."""
        return "tables.json" if self.to == "csv" else FORMATS[self.to].extension

    def run(self, task: Task, data: bytes, jobs: int | None, progress: Progress | None) -> Converted:
        name, options, form = str(task.source), self.options, FORMATS[self.to]
        # Zones and the contract map are worked out only where they show, select, or may guide a model.
        if not (form.needs_map or self.zones or options.models):
            options = replace(options, contract=False)
        document, outcome = select_zones(read_document(task.source, data, options, jobs, progress), self.zones, name)
        if is_stored(task.source, data):
            data = _read_original(task, document) if form.needs_source or self.images else b""
            outcome = outcome._replace(original=document.source.sha256 if document.source else "")
            if self.options != Options(password=options.password):
                outcome = outcome.adding(name, "stored JSON is not parsed again, so the reading options do not apply")
        content, companions = self._export(document, data, task, progress)
        return Converted(content, outcome, companions)

    def _export(
        self, document: Document, source: bytes, task: Task, progress: Progress | None
    ) -> tuple[bytes, dict[str, bytes]]:
        stem, password = (
            task.target.name.removesuffix(f".{self.extension}") if task.target else "",
            self.options.password,
        )
        if self.to == "csv":
            from rubricator.export.sheets import csv_files

            return csv_files(document, stem)
        images, pictures = {}, {}
        if self.images:
            from rubricator.export.figures import draw_figures

            for block, name, picture in draw_figures(document, source, stem, password, self.settings.dpi, progress):
                images[block], pictures[name] = name, picture
        return to_bytes(document, self.to, self.settings, source=source, password=password, images=images), pictures


def _read_original(task: Task, document: Document) -> bytes:
    original = task.originals or (None if isinstance(task.source, Piped) else task.source.parent)
    if original and document.source and (not task.originals or is_folder(original)):
        original /= PurePosixPath(document.source.name.replace("\\", "/")).name
    if not original or is_folder(original) or not original.facts():
        raise FileAccessError(str(task.source), "this output needs the file that was parsed; give it with --source")
    refuse_to_overwrite(original, task.target)
    return original.read()


def refuse_to_overwrite(source: Place | Piped, target: Place | None) -> None:
    if isinstance(source, Piped) or not target:
        return
    if isinstance(source, Local) and isinstance(target, Local):
        same = target.path.exists() and source.path.exists() and source.path.samefile(target.path)
    else:
        same = source.location() == target.location()
    if same:
        raise FileAccessError(str(source), "the output would overwrite this input; choose another --out")
