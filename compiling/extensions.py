"""The compiled modules as setuptools' extensions."""

import os
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension

from compiling.declarations import Translation, read_modules

_SHARED = "rubricator._cython"  # Cython's own support code, which would otherwise be compiled into each module
_DIRECTIVES = {
    "language_level": 3,
    "infer_types": True,
    "nonecheck": True,
    "cpow": True,
    "binding": False,
    "emit_code_comments": False,
    "autotestdict": False,
}
# Fused multiply-adds would round differently from one processor to another, and from the uncompiled source.
_FLAGS = [] if sys.platform == "win32" else ["-O2", "-g0", "-ffp-contract=off", "-fno-math-errno", "-w"]


def extensions(source: Path, work: Path) -> list[Extension]:
    """Files in `work` are rewritten only if they change, so that a second build compiles only what it must."""
    modules, found = read_modules(source), [Extension(_SHARED, [str(work / "_cython.c")], extra_compile_args=_FLAGS)]
    for name, module in modules.items():
        target = work / module.path.relative_to(source)
        if module.path.name == "__init__.py":
            _write(target, b"")
        if not module.is_compiled:
            continue
        if module.path.with_suffix(".pyx").exists():
            # A binding to a C library, whose .py twin makes the same calls through ctypes.
            _write(target.with_suffix(".pxd"), module.path.with_suffix(".pxd").read_bytes())
            _write(target := target.with_suffix(".pyx"), module.path.with_suffix(".pyx").read_bytes())
        else:
            translation = Translation(module, modules)
            _write(target.with_suffix(".pxd"), translation.declarations.encode())
            _write(target, translation.source)
        found.append(Extension(name, [str(target)], extra_compile_args=_FLAGS))
    return cythonize(
        found,
        include_path=[str(work)],
        compiler_directives=_DIRECTIVES,
        shared_utility_qualified_name=_SHARED,
        nthreads=os.cpu_count() or 0,
        quiet=True,
    )


def _write(path: Path, content: bytes) -> None:
    if not path.exists() or path.read_bytes() != content:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
