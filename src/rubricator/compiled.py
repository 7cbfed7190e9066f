"""Whether the hot modules run compiled. Importing this keeps stale extensions from running, so it is imported first."""

# pathlib would add to the time of every start.
# ruff: noqa: PTH116, PTH118, PTH120, PTH110, PTH123

import os
import sys
from importlib.machinery import EXTENSION_SUFFIXES, SOURCE_SUFFIXES, FileFinder, SourceFileLoader

_PACKAGE = os.path.dirname(__file__)
# Every compiled build has this extension. The build leaves its notes beside it.
_SHARED = os.path.join(_PACKAGE, "_cython" + EXTENSION_SUFFIXES[0])
_REBUILD = "run `pip install -e .` again"


def why_uncompiled() -> str | None:
    """The cause and its remedy, or None if the extensions run."""
    if _SET_ASIDE or os.path.exists(_SHARED):
        return _SET_ASIDE
    return _note("failure") or "it was not built for this Python; install it with pip"


def _note(kind: str) -> str:
    try:
        with open(f"{_SHARED}.{kind}", "rb") as file:
            return file.read().decode()
    except OSError:
        return ""


def _why_set_aside() -> str | None:
    """Only a build in place lists its sources, each with the time and size that it had."""
    if os.environ.get("RUBRICATOR_COMPILE") == "0" and os.path.exists(_SHARED):
        return "RUBRICATOR_COMPILE is 0; unset it"
    for line in _note("sources").splitlines():
        time, size, name = line.split(" ", 2)
        try:
            status = os.stat(os.path.join(_PACKAGE, name))
        except OSError:
            return f"{name} is gone since the last build; {_REBUILD}"
        if (status.st_mtime_ns, status.st_size) != (int(time), int(size)):
            return f"{name} has changed since the last build; {_REBUILD}"
    return None


def _source_finder(folder: str) -> FileFinder:
    if not (folder + os.sep).startswith(_PACKAGE + os.sep):
        raise ImportError("this folder is left to the other hooks")
    return FileFinder(folder, (SourceFileLoader, SOURCE_SUFFIXES))


_SET_ASIDE = _why_set_aside()
if _SET_ASIDE:
    sys.path_hooks.insert(0, _source_finder)
    sys.path_importer_cache.pop(_PACKAGE, None)
