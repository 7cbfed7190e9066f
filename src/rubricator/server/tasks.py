"""What workers do for the service. Only they ever open an uploaded file."""

import hashlib
import io
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import msgspec

from rubricator.batch.convert import select_zones
from rubricator.contracts import map_contract
from rubricator.contracts.findings import Finding, check
from rubricator.document import ContentsLink, Document, Reference, Term, Zone
from rubricator.errors import InvalidFileError, MissingExtraError
from rubricator.export import FORMATS, to_bytes
from rubricator.export.settings import ExportSettings
from rubricator.files import read_file
from rubricator.options import Options
from rubricator.pipeline import parse_file
from rubricator.read.source import Input, identify, open_source, unpack
from rubricator.server.entries import Medium, Revision
from rubricator.server.protected import decrypted, unlock, with_hash
from rubricator.server.refusals import RefusalError
from rubricator.server.review.carrying import carry
from rubricator.server.settings import Settings
from rubricator.server.stored import CONVERTED, DECRYPTED, PARSED, SOURCE, Facts, Stored
from rubricator.structure.description import described
from rubricator.tasks.kinds.explanation import Reason, explain
from rubricator.tasks.kinds.labelling import assign_labels
from rubricator.tasks.labels.task import LABELS_TASK
from rubricator.tasks.zones.assign import assign_zones
from rubricator.tasks.zones.task import ZONES_TASK
from rubricator.workers.serving import report_progress


class Export(NamedTuple):
    to: str
    settings: ExportSettings
    zones: tuple[Zone, ...]


class Output(NamedTuple):
    content: bytes
    warning: str | None
    pages: int


class Links(msgspec.Struct, frozen=True):
    """The contract map of one revision, and what `rubricator check` finds in it."""

    revision: Revision
    references: tuple[Reference, ...]
    terms: tuple[Term, ...]
    contents_links: tuple[ContentsLink, ...]
    findings: list[Finding]


def parse_once(data: bytes, name: str, options: Options, settings: Settings, export: Export) -> Output:
    if not (FORMATS[export.to].needs_map or export.zones or options.models):
        options = replace(options, contract=False)
    document = _parse(data, name, options, settings, 1)
    if all(page.problem for page in document.pages):
        needs_ocr = any(page.problem == "needs_ocr" for page in document.pages)
        cause = (document.describe_problems() or "it has no pages").removeprefix(f"{name}: ")
        raise (MissingExtraError if needs_ocr else InvalidFileError)(name, cause)
    return _output(document, name, export, data, options.password)


def _parse(source: Path | bytes, name: str, options: Options, settings: Settings, jobs: int) -> Document:
    def progress(done: int, total: int) -> None:
        _check_length(total, name, settings)
        report_progress("reading", done, total)

    return parse_file(source, options, jobs, progress, name)


def _check_length(pages: int, name: str, settings: Settings) -> None:
    if pages > settings.most_pages:
        raise RefusalError("too_large", f"{name}: it has {pages} pages, and the limit is {settings.most_pages}")


def _output(document: Document, name: str, export: Export, source: bytes | None, password: str | None) -> Output:
    document, outcome = select_zones(document, export.zones, name)
    content = to_bytes(document, export.to, export.settings, source=source, password=password)
    return Output(content, outcome.message, len(document.pages))


def inspect(stored: Stored, settings: Settings, password: str | None) -> tuple[Medium, int]:
    """Refuses a file that cannot be opened. The pages of plain text are counted only when it is parsed."""
    given = identify(stored.folder / SOURCE, stored.name)
    if given.kind == "text":
        return given.kind, 0
    password = password or settings.options.password
    given = unpack(given, password)
    with open_source(given, stored.name, password) as source:
        _check_length(source.count, stored.name, settings)
        if isinstance(given.content, bytes):  # A Word file or a portfolio is converted once, and not for each picture.
            stored.write(CONVERTED, io.BytesIO(given.content))
    if password:
        unlock(stored, password, given)
    return given.kind, source.count


def draw(stored: Stored, settings: Settings, medium: Medium, number: int, scale: float) -> bytes:
    file = next((file for file in (DECRYPTED, CONVERTED) if (stored.folder / file).exists()), SOURCE)
    # `identify` would read the whole file for its hash, which a picture has no use for.
    given, encoded = Input(stored.name, medium, stored.folder / file, sha256=""), io.BytesIO()
    with open_source(given, stored.name, settings.options.password) as source:
        source.draw(number, scale, mode="RGB").save(encoded, "PNG", compress_level=1)
    return encoded.getvalue()


def _parse_stored(stored: Stored, options: Options, settings: Settings, jobs: int) -> Document:
    if not stored.is_protected:
        return _parse(stored.folder / SOURCE, stored.name, options, settings, jobs)
    document = _parse(stored.folder / DECRYPTED, stored.name, options, settings, jobs)
    return with_hash(document, identify(stored.folder / SOURCE, stored.name).sha256)


def read_first(stored: Stored, settings: Settings, jobs: int) -> Facts:
    document = _parse_stored(stored, stored.upload.options(settings.options), settings, jobs)
    stored.write(PARSED, io.BytesIO(msgspec.json.encode(document)))
    return Facts.of(document)


def read_again(
    stored: Stored, settings: Settings, jobs: int, models: Mapping[str, Path], from_file: bool
) -> tuple[bytes, Sequence[Reason]]:
    """The document's JSON, and the reasons for its labels. Models for zones and labels read the corrected blocks."""
    review, options = stored.review(), stored.upload.options(settings.options)
    if "titles" in models:
        options, from_file = replace(options, models=(*options.models, models["titles"])), True
    if from_file:
        review = carry(review, _parse_stored(stored, options, settings, jobs))
    if "zones" in models:
        review = carry(review, assign_zones(review.document, ZONES_TASK.load(models["zones"]), options.contract))
    if "labels" not in models:
        return msgspec.json.encode(review.document), ()
    report_progress("labelling", 0, 0)
    labeller = LABELS_TASK.load(models["labels"])
    reasons = explain(review.document, labeller, None, (), None).reasons
    return msgspec.json.encode(assign_labels(review.document, labeller)), reasons


def _current(stored: Stored) -> Document:
    if not stored.steps:
        return stored.parsed()
    document = described(stored.review().document)
    return map_contract(document) if any(block.zone for block in document.blocks) else document


def export_stored(stored: Stored, settings: Settings, export: Export) -> Output:
    document = _current(stored)
    if not FORMATS[export.to].needs_source:
        return _output(document, stored.name, export, None, None)
    if not stored.is_protected:
        return _output(document, stored.name, export, read_file(stored.folder / SOURCE), settings.options.password)
    with decrypted(stored) as (source, encrypt):
        output = _output(with_hash(document, hashlib.sha256(source).hexdigest()), stored.name, export, source, None)
        return output._replace(content=encrypt(output.content))


def find_links(stored: Stored) -> bytes:
    document = _current(stored)
    links = Links(stored.revision, document.references, document.terms, document.contents_links, check(document))
    return msgspec.json.encode(links)
