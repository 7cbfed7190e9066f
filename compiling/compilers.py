"""From C files to extensions, with the machine's own compiler or else with zig, which is on PyPI."""

import os
import platform
import subprocess
import sys
import sysconfig
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from setuptools import Distribution, Extension
from setuptools.command.build_ext import build_ext

# It takes C files by the dotted names of their modules, and the folder for `library`.
Compiler = Callable[[dict[str, Path], Path], None]

SUFFIX: str = sysconfig.get_config_var("EXT_SUFFIX")
CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
# Fused multiply-adds would round differently from one processor to another, and from the uncompiled source.
FLAGS = ["-O3", "-g0", "-ffp-contract=off", "-fno-math-errno", "-fwrapv", "-DNDEBUG", "-w"]

_HEADERS = [Path(sysconfig.get_path(name)) for name in ("include", "platinclude")]
_ZIG = "ziglang>=0.15.1,<0.18"
_ZIG_PROCESSORS = {
    "linux": {"x86_64", "aarch64", "i686", "armv7l", "ppc64le", "s390x"},
    "darwin": {"x86_64", "arm64"},
    "win32": {"AMD64", "ARM64"},
}
_OLDEST_MACOS_FOR_ZIG = 12
_PROBE = """#include <Python.h>
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "probe"};
PyMODINIT_FUNC PyInit_probe(void) { return PyModuleDef_Init(&definition); }
"""


class CannotCompileError(Exception):
    """The message gives the cause and its remedy, in words that the `rubricator` command repeats."""


def library(name: str) -> Path:
    """The file of an extension, below the folder that holds the package."""
    return Path(name.replace(".", "/") + SUFFIX)


def choose_compiler() -> Compiler:
    if os.environ.get("RUBRICATOR_COMPILE") == "0":
        raise CannotCompileError("it was installed with RUBRICATOR_COMPILE=0; install it again without that")
    if not _has_headers():
        raise CannotCompileError("Python.h was missing; install Python's headers (python3-dev), then Rubricator again")
    if _works(_system):
        return _system
    if find_spec("ziglang") and _works(_zig):
        return _zig
    raise CannotCompileError("there was no working C compiler; install one, then Rubricator again")


def missing_requirements() -> list[str]:
    """zig is a download of 100 MB, so it is asked for only where it will be used."""
    is_wanted = os.environ.get("RUBRICATOR_COMPILE") != "0" and _has_headers() and _zig_has_wheel()
    return [_ZIG] if is_wanted and not _works(_system) else []


def _has_headers() -> bool:
    return (_HEADERS[0] / "Python.h").exists()


def _zig_has_wheel() -> bool:
    macos = platform.mac_ver()[0].partition(".")[0]
    is_too_old = bool(macos) and int(macos) < _OLDEST_MACOS_FOR_ZIG
    return platform.machine() in _ZIG_PROCESSORS.get(sys.platform, ()) and not is_too_old


def _works(compiler: Compiler) -> bool:
    with TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "probe.c").write_text(_PROBE, "ascii")
        try:
            compiler({"probe": folder / "probe.c"}, folder)
        except Exception:  # setuptools has no common class for a missing compiler's errors
            return False
        # Python was not built with zig, so its output may not load. Another compiler's may be for another processor.
        return compiler is _system or not subprocess.run([sys.executable, "-c", "import probe"], cwd=folder).returncode


def _system(sources: dict[str, Path], folder: Path) -> None:
    flags = [] if sys.platform == "win32" else FLAGS  # Microsoft's compiler fuses nothing unless told to.
    extensions = [Extension(name, [str(path)], extra_compile_args=flags) for name, path in sources.items()]
    command = build_ext(Distribution({"ext_modules": extensions}))
    with TemporaryDirectory() as objects:
        command.build_lib, command.build_temp, command.parallel, command.force = str(folder), objects, CORES, True
        command.ensure_finalized()
        command.run()


def _zig(sources: dict[str, Path], folder: Path) -> None:
    """Python's own flags are for another compiler. Left alone, zig would compile for this very processor."""
    command = [sys.executable, "-m", "ziglang", "cc", "-shared", "-mcpu=baseline", *FLAGS]
    command += [f"-I{headers}" for headers in _HEADERS]
    if sys.platform == "win32":
        python = f"python{sysconfig.get_config_var('py_version_nodot')}"
        linking = ["-DMS_WIN64", f"-L{Path(sys.base_prefix, 'libs')}", f"-l{python}"]
    else:
        linking = ["-fPIC", *(["-undefined", "dynamic_lookup"] if sys.platform == "darwin" else [])]
    cache = str(Path("build/zig").resolve())  # The home folder may be read-only.
    environment = os.environ | {"ZIG_GLOBAL_CACHE_DIR": cache, "ZIG_LOCAL_CACHE_DIR": cache}

    def compile_one(name: str) -> None:
        target = folder / library(name)
        target.parent.mkdir(parents=True, exist_ok=True)
        subprocess.run([*command, str(sources[name]), *linking, "-o", str(target)], env=environment, check=True)

    with ThreadPoolExecutor(CORES) as pool:
        list(pool.map(compile_one, sources))
