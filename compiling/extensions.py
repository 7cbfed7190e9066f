"""From the marked modules to extensions in `build/`, of which a second build compiles only what has changed."""

import ast
import os
import re
import sysconfig
from contextlib import chdir
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path

from setuptools import Extension

from compiling.compilers import CORES, FLAGS, Compiler, library
from compiling.declarations import Module, Translation

SHARED = "rubricator._cython"  # Cython's own support code, which would otherwise be compiled into each module
_TRANSLATED = Path("build/cython")
_BUILT = Path("build/extensions", sysconfig.get_platform())
_DIRECTIVES = {
    "language_level": 3,
    "infer_types": True,
    "nonecheck": True,
    "cpow": True,
    "binding": False,
    "emit_code_comments": False,
    "autotestdict": False,
}
_CIMPORT = re.compile(rb"^(?:from|cimport) +([\w.]+)(?: +cimport|$| +as)", re.MULTILINE)

Texts = dict[str, bytes]  # what Cython reads for one module, by the file's suffix


def build(modules: dict[str, Module], compiler: Compiler) -> dict[str, Path]:
    """The extensions' files, by dotted name. Contents are compared, since pip installs Cython anew for each build."""
    texts = translate(modules)
    wanted = fingerprints(texts)
    files = {name: _BUILT / library(name) for name in wanted}
    records = {name: file.with_suffix(".sha256") for name, file in files.items()}
    kept = {name for name, record in records.items() if files[name].exists() and record.exists()}
    changed = [name for name in wanted if name not in kept or records[name].read_text("ascii") != wanted[name]]
    for name in changed:
        records[name].unlink(missing_ok=True)
    if changed:
        sources = _to_c(changed, texts)
        # The longest go first, so that the cores finish together.
        compiler(dict(sorted(sources.items(), key=lambda item: -item[1].stat().st_size)), _BUILT)
    for name in changed:
        records[name].write_text(wanted[name], "ascii")
    return files


def translate(modules: dict[str, Module]) -> dict[str, Texts]:
    texts = {}
    for name, module in modules.items():
        if twins := _twins(module):
            texts[name] = {twin.suffix: twin.read_bytes() for twin in twins}
        elif module.is_compiled:
            translation = Translation(module, modules)
            texts[name] = {".py": translation.source, ".pxd": translation.declarations.encode()}
    return texts


def fingerprints(texts: dict[str, Texts]) -> dict[str, str]:
    """Each covers the module's own text, in which constants are inlined, and all declarations that it can see."""
    environment = [os.environ.get(name) for name in ("CFLAGS", "LDFLAGS", "ARCHFLAGS")]
    settings, found = (version("cython"), _DIRECTIVES, FLAGS, environment), {}
    for name in (SHARED, *texts):
        seen, inputs = [name], list(texts.get(name, {}).values())
        for text in inputs:  # which grows
            for other in map(bytes.decode, _CIMPORT.findall(text)):
                if other in texts and other not in seen:
                    seen.append(other)
                    inputs.append(texts[other][".pxd"])
        found[name] = sha256(repr((settings, inputs)).encode()).hexdigest()
    return found


def source_files(modules: dict[str, Module]) -> set[Path]:
    """The files that the extensions are made from, with those of the constants that they inline."""
    files = set()
    for module in (one for one in modules.values() if one.is_compiled):
        files |= {module.path, *_twins(module)}
        for node in module.tree.body:
            if isinstance(node, ast.ImportFrom) and (other := modules.get(node.module or "")):
                files |= {other.path for alias in node.names if alias.name in other.constants}
    return files


def _twins(module: Module) -> list[Path]:
    """A binding to a C library is written in Cython. Its .py twin makes the same calls through ctypes."""
    twins = [module.path.with_suffix(".pyx"), module.path.with_suffix(".pxd")]
    return twins if module.is_compiled and twins[0].exists() else []


def _to_c(names: list[str], texts: dict[str, Texts]) -> dict[str, Path]:
    from Cython.Build import cythonize  # pip runs setup.py three times, and only the last needs this

    sources = {SHARED: Path(SHARED.replace(".", "/") + ".c")}
    _TRANSLATED.mkdir(parents=True, exist_ok=True)
    # Tracebacks give the path that Cython was given: from here, that of the real source below its package's folder.
    with chdir(_TRANSLATED):
        for old in Path().rglob("*.pxd"):
            old.unlink()
        for name, by_suffix in texts.items():
            stem = Path(name.replace(".", "/"))
            stem.parent.mkdir(parents=True, exist_ok=True)
            for package in stem.parents[:-1]:
                (package / "__init__.py").touch()
            for suffix, text in by_suffix.items():
                stem.with_suffix(suffix).write_bytes(text)
            sources[name] = stem.with_suffix(".pyx" if ".pyx" in by_suffix else ".py")
        cythonize(  # type: ignore[no-untyped-call]
            [Extension(name, [str(sources[name])]) for name in names],
            include_path=["."],
            compiler_directives=_DIRECTIVES,
            shared_utility_qualified_name=SHARED,
            nthreads=CORES if len(names) > 1 else 0,
            force=True,
            quiet=True,
        )
    return {name: _TRANSLATED / sources[name].with_suffix(".c") for name in names}
