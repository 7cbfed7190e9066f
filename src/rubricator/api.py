"""`parse` and `save_figures`. They work in another process, so that no file can crash or swamp their caller."""

import os
import threading
import warnings
from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from rubricator.document import Document
from rubricator.errors import FileAccessError, PageWarning
from rubricator.export.settings import DPI
from rubricator.export.wording import source_name, source_stem
from rubricator.files import read_file, write_file
from rubricator.options import Ocr, Options, language_codes, page_ranges
from rubricator.workers import ONE_THREAD, Progress
from rubricator.workers.launch import has_interpreter
from rubricator.workers.limits import Limits
from rubricator.workers.pool import core_count, parsing_pool
from rubricator.workers.serving import report_progress

Folder = str | os.PathLike[str]


class _Request(NamedTuple):
    source: Path | bytes
    name: str
    options: Options
    jobs: int


def parse(
    source: str | os.PathLike[str] | bytes,
    *,
    password: str | None = None,
    include_hidden: bool = False,
    contract: bool | None = None,
    model: Folder | Sequence[Folder] = (),
    method: Mapping[str, str] | None = None,
    pages: str | Iterable[int] | None = None,
    ocr: Ocr = "auto",
    language: str = "eng",
    ocr_only: str | Iterable[str] = (),
    jobs: int | None = None,
    progress: Progress | None = None,
    time_limit: float | None = Limits.seconds,
    stall_limit: float | None = Limits.stalled_seconds,
    memory_limit: float | None = Limits.megabytes,
) -> Document:
    """The logical structure of a PDF, an image or a Word file, given as a path or as its bytes, or of a .txt file.

    `include_hidden` keeps text that a reader cannot see. `contract` overrules the judgement of whether the document
    is one, and so has zones. `model` is a folder from `rubricator train`, or several, and `method` names for a task
    one that needs no training. `pages` is "1-3,7", or page numbers.

    On scans, `ocr` is the engine or "off", `language` is Tesseract's name of one, and `ocr_only` limits OCR to the
    blocks with these roles or labels.

    `jobs` is the most processes to use (default: one a core); the result does not depend on it. `progress` is called
    with the pages read so far and their total.

    The limits are in seconds in all, seconds without finishing a page, and megabytes. A file that passes one, or
    crashes the worker process, raises `StoppedError`. With None for all three, the work is done in this process.

    Raises a `RubricatorError` for a file that cannot be read, and gives a `PageWarning` for pages without usable text.
    """
    if jobs is not None and jobs < 1:
        raise ValueError("jobs must be 1 or more")
    options = Options(
        password,
        include_hidden,
        contract,
        model_folders(model),
        tuple((method or {}).items()),
        () if pages is None else page_ranges(pages if isinstance(pages, str) else ",".join(map(str, pages))),
        ocr,
        language_codes(language),
        (ocr_only,) if isinstance(ocr_only, str) else tuple(ocr_only),
    )
    limits = Limits(time_limit, stall_limit, memory_limit).for_one_file(jobs or core_count())
    request = _Request(*_portable(source), options, limits.processes(jobs or core_count()))
    if (time_limit or stall_limit or memory_limit) and has_interpreter():
        arguments = request, dict(os.environ)
        packed = parsing_pool("rubricator.pipeline").call(
            _serve, *arguments, name=request.name, limits=limits, progress=progress
        )
        document = msgspec.msgpack.decode(packed, type=Document)
    else:
        with one_blas_thread():
            document = _parse(request, progress)
    if problems := replace(document, source=None).describe_problems():
        # With the whole path, since Python shows a warning of the same words only once.
        warnings.warn(f"{request.name}: {problems}", PageWarning, stacklevel=2)
    return document


def _parse(request: _Request, progress: Progress | None) -> Document:
    from rubricator.pipeline import parse_file

    request.options.check()
    return parse_file(request.source, request.options, request.jobs, progress, request.name)


def _serve(request: _Request, environment: dict[str, str]) -> bytes:
    """In a worker. It may have started before the caller set a variable, such as TESSDATA_PREFIX."""
    own = {name: os.environ[name] for name in ("TMPDIR", *ONE_THREAD) if name in os.environ}
    if (wanted := environment | own) != os.environ:
        os.environ.clear()
        os.environ.update(wanted)
    return msgspec.msgpack.encode(_parse(request, report_progress))


def save_figures(
    document: Document,
    source: str | os.PathLike[str] | bytes,
    folder: Folder,
    *,
    password: str | None = None,
    dpi: int = DPI,
    force: bool = False,
) -> dict[str, str]:
    """Saves each figure of `source`, the file that was parsed, as a PNG in `folder`. Gives their names by block id.

    As `images` for `to_markdown` or `to_html`, those link the pictures from a file in the same folder. Only with
    `force` is a file with other content replaced.
    """
    if dpi < 1:
        raise ValueError("dpi must be 1 or more")
    content = bytes(source) if isinstance(source, bytes | bytearray | memoryview) else read_file(source)
    arguments = msgspec.msgpack.encode(document), content, password, dpi
    if has_interpreter():
        pool = parsing_pool("rubricator.pipeline")
        pictures = pool.call(_draw_figures, *arguments, name=source_name(document), limits=Limits().for_one_file(1))
    else:
        pictures = _draw_figures(*arguments)
    for _, name, picture in pictures:
        path = Path(folder, name)
        if not force and path.exists() and read_file(path) != picture:
            raise FileAccessError(str(path), "another file is there; choose another folder, or give force=True")
    for _, name, picture in pictures:
        write_file(Path(folder, name), picture)
    return {block: name for block, name, _ in pictures}


def _draw_figures(packed: bytes, source: bytes, password: str | None, dpi: int) -> list[tuple[str, str, bytes]]:
    from rubricator.export.figures import draw_figures

    document = msgspec.msgpack.decode(packed, type=Document)
    pictures = draw_figures(document, source, source_stem(document), password, dpi, report_progress)
    return [(picture.block, picture.name, picture.content) for picture in pictures]


def _portable(source: str | os.PathLike[str] | bytes) -> tuple[Path | bytes, str]:
    """The source in a form that another process can open, and its name. A pipe is this process's own."""
    if isinstance(source, bytes | bytearray | memoryview):
        return bytes(source), "<bytes>"
    path = Path(os.path.realpath(source))
    return path if os.path.isfile(path) else read_file(source), os.fspath(source)  # noqa: PTH113


def one_blas_thread() -> AbstractContextManager[object]:
    """Our matrices are small, so more threads only spin. The setting is the process's, so only one thread sets it."""
    is_main = threading.current_thread() is threading.main_thread()
    return _thread_pools().limit(limits=1, user_api="blas") if is_main else nullcontext()


@cache
def _thread_pools() -> Any:
    import numpy  # noqa: F401 - the controller knows only the libraries that are loaded
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


def model_folders(model: Folder | Sequence[Folder]) -> tuple[Path, ...]:
    """A worker may have another working folder."""
    return tuple(Path(folder).absolute() for folder in ([model] if isinstance(model, str | os.PathLike) else model))
