"""Which files are documents by their names, and what their outputs are called."""

import os
import posixpath
import re
from collections.abc import Callable, Iterator, Mapping
from itertools import chain, count, islice, takewhile

from rubricator.batch import records

# Of two files with one stem, the kind that comes first here gets the plain name.
SUFFIXES = (".pdf", ".docx", ".tif", ".tiff", ".png", ".jpg", ".jpeg", ".txt", ".json")
# What macOS, Windows, Word, LibreOffice and an interrupted write of ours leave beside the real files.
_LITTER = re.compile(r"\._.*|~\$.*|\.~lock\..*#|\.ds_store|thumbs\.db|desktop\.ini|\.[0-9a-f]{12}\.partial", re.I)
# A store's names may hold what leads to another folder here. Windows also has drives, and drops final dots and spaces.
_UNSAFE = re.compile(r"[/\\\0:]|[. ]+$" if os.name == "nt" else r"[/\\\0]")


def is_litter(name: str) -> bool:
    return bool(_LITTER.fullmatch(name))


def is_document(name: str) -> bool:
    return _rank(name) < len(SUFFIXES) and not is_litter(name)


def output_names(
    entries: Mapping[str, bool], extension: str, has_output: Callable[[str, str], bool] = lambda name, output: False
) -> dict[str, str]:
    """A name of its own for each entry of one folder, also on a disk that ignores case.

    True marks a folder, whose name may end in a slash to tell it from a file's. A file keeps a name that it would lose
    to a newcomer, if `has_output(name, output)` says that it has it from an earlier run.
    """
    chosen = _choose(entries, extension, {})
    kept: dict[str, str] = {}
    for name in (name for name in chosen if not entries[name]):
        better = takewhile(chosen[name].__ne__, _candidates(name, False, extension))
        if own := next((output for output in better if has_output(name, output)), None):
            kept[name] = own
    return _choose(entries, extension, kept) if kept else chosen


def _choose(entries: Mapping[str, bool], extension: str, kept: dict[str, str]) -> dict[str, str]:
    taken, chosen = {records.FOLDER, ".", "..", *map(str.casefold, kept.values())}, dict(kept)
    ranked = sorted(entries, key=lambda name: (not entries[name], _rank(name), name.removesuffix("/")))
    # Every plain name is given out before any longer one.
    for tries in (1, None):
        for name in (name for name in ranked if name not in chosen):
            wanted = islice(_candidates(name, entries[name], extension), tries)
            if free := next((output for output in wanted if output.casefold() not in taken), None):
                chosen[name] = free
                taken.add(free.casefold())
    return chosen


def _candidates(name: str, is_folder: bool, extension: str) -> Iterator[str]:
    """Without end, the best first."""
    name = name.removesuffix("/") or "unnamed"
    if extension == "parquet" and name.startswith(("_", ".")):  # Spark and Arrow would leave it out in silence.
        name = f"x{name}"
    plain, ending = (name, "") if is_folder else (posixpath.splitext(name)[0], f".{extension}")
    stems = chain([plain, name], (f"{name}-{number}" for number in count(2)))
    return (_UNSAFE.sub("_", stem + ending) for stem in stems)


def _rank(name: str) -> int:
    suffix = posixpath.splitext(name)[1].lower()
    return SUFFIXES.index(suffix) if suffix in SUFFIXES else len(SUFFIXES)
