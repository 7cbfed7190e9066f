"""The two steps of setuptools' build that are our own. `rubricator.compiled` reads the notes that they leave."""

import os
import shutil
import traceback
from pathlib import Path

from setuptools.command.build_ext import build_ext
from setuptools.command.build_py import build_py

from compiling.compilers import SUFFIX, CannotCompileError, choose_compiler, library
from compiling.declarations import read_modules
from compiling.extensions import SHARED, build, source_files

_SOURCE = Path("src")
_PACKAGE = "rubricator"


class BuildSource(build_py):
    def run(self) -> None:
        if not self.editable_mode:
            package = Path(self.build_lib, _PACKAGE)
            shutil.rmtree(package, ignore_errors=True)  # An earlier build's files would end up in the wheel.
            super().run()
            shutil.copyfile("docs/models.md", package / "models" / "CARD.md")


class BuildExtensions(build_ext):
    """Installs all extensions or none, since they call each other in C."""

    def run(self) -> None:
        # The times are taken first, so that an edit during the build counts as one after it.
        stamps = {path: _stamp(path) for path in _SOURCE.rglob("*.p[yx]*") if path.suffix != ".pyc"}
        modules, files, failure = read_modules(_SOURCE), {}, ""
        try:
            files = build(modules, choose_compiler())
        except Exception as error:
            if self._must_compile():
                raise
            if isinstance(error, CannotCompileError):
                failure = str(error)
            else:
                traceback.print_exc()
                failure = "compiling failed; install it again with RUBRICATOR_COMPILE=1 to see why"
            self.warn(f"Rubricator will run uncompiled: {failure}")

        root = _SOURCE if self.inplace else Path(self.build_lib)
        sources_note, failure_note = (root / f"{library(SHARED)}.{kind}" for kind in ("sources", "failure"))
        sources_note.parent.mkdir(parents=True, exist_ok=True)
        sources_note.write_text("0 0 __init__.py\n", "utf-8")  # Half a set of extensions counts as stale.
        _replace_extensions(root, files)
        failure_note.unlink(missing_ok=True)
        if failure:
            failure_note.write_text(failure, "utf-8")
        if files and self.inplace:
            sources_note.write_text("".join(stamps[path] for path in sorted(source_files(modules))), "utf-8")
        else:
            sources_note.unlink()

    def _must_compile(self) -> bool:
        """A release must, and so must `setup.py build_ext -i`, which is run for nothing else."""
        is_run_by_hand = self.inplace and not self.editable_mode
        return os.environ.get("RUBRICATOR_COMPILE", "1" if is_run_by_hand else "") == "1"

    def get_output_mapping(self) -> dict[str, str]:
        """A strict editable install links to single files, and runs uncompiled."""
        return {}


def _stamp(path: Path) -> str:
    status = path.stat()
    return f"{status.st_mtime_ns} {status.st_size} {Path(*path.parts[2:]).as_posix()}\n"


def _replace_extensions(root: Path, files: dict[str, Path]) -> None:
    """Those of other Pythons stay."""
    for old in (root / _PACKAGE).rglob(f"*{SUFFIX}"):
        old.unlink()
    for name, file in files.items():
        (root / library(name)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(file, root / library(name))
