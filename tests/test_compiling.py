"""The translator's texts, what a second build compiles, and the package with and without its extensions."""

import os
import shutil
import subprocess
import sys
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path
from textwrap import dedent

import pytest
from pdfs import EXAMPLE

from compiling import compilers
from compiling.declarations import MARK, read_modules
from compiling.extensions import SHARED, fingerprints, source_files, translate
from rubricator import compiled
from rubricator.learn.generate import generate

SHAPES = """
    @final
    @dataclass(slots=True, eq=False)
    class Dot:
        x: float
        names: list[str] = field(default_factory=list)

    def far(dot: Dot, by: int = 1) -> bool:
        return dot.x > by
"""


@pytest.fixture
def modules(tmp_path):
    """Takes each module's text by its name. All but `plain` are marked."""

    def read(**sources):
        for name, source in sources.items():
            (tmp_path / f"{name}.py").write_text(f"{'' if name == 'plain' else MARK}\n{dedent(source)}", "utf-8")
        return read_modules(tmp_path)

    return read


@pytest.fixture
def translated(modules):
    def texts(source, **others):
        found = translate(modules(one=source, **others))["one"]
        return found[".py"].decode(), found[".pxd"].decode()

    return texts


def test_classes_and_functions_are_declared_to_c(translated):
    source, declarations = translated(SHAPES)
    assert "@cython.final\ncdef class Dot:\n    cdef public double x\n    cdef public list[str] names" in declarations
    assert "cpdef bint far(Dot dot, Py_ssize_t by=*)" in declarations
    assert "self.names = list() if names is None else names" in source and "@dataclass" not in source


def test_each_statement_keeps_its_line(translated):
    text = "def pair(\n    x: dict[\n        str, int\n    ],\n) -> tuple[float, int]:\n    return 1.0, 2\n"
    source, declarations = translated(text)
    assert source.splitlines().index("    return 1.0, 2") == 6
    assert "cpdef (double, Py_ssize_t) pair(object x)" in declarations


def test_a_function_with_a_closure_stays_a_python_function(translated):
    source, declarations = translated("def total(n: int) -> int:\n    return sum(k for k in range(n))")
    assert "total" not in declarations and "n: cython.Py_ssize_t" in source


def test_a_private_function_is_hidden_from_python_unless_it_is_passed_on(translated):
    _, declarations = translated("def _a() -> int: return 1\ndef _b() -> int: return _a()\nKEY = _b")
    assert "cdef Py_ssize_t _a()" in declarations and "cpdef Py_ssize_t _b()" in declarations


def test_imports_become_c_and_constants_literals(translated):
    text = "from math import pi, sqrt\nfrom plain import GAP, B\nfrom shapes import Dot\n"
    text += "def f(dot: Dot) -> float: return GAP * B"
    source, declarations = translated(text, plain="GAP = -1.5\nA, B = range(2)", shapes=SHAPES)
    assert "from libc.math cimport sqrt\nfrom shapes cimport Dot" in declarations
    assert "from math import pi\n" in source and "return (-1.5) * (1)" in source


@pytest.mark.parametrize(
    ("edit", "rebuilt"),
    [
        ({"plain": "GAP = 2"}, {"user"}),
        ({"plain": "GAP = 1\nOTHER = 2"}, set()),
        ({"shapes": SHAPES.replace("> by", "< by")}, {"shapes"}),
        ({"shapes": SHAPES.replace("x: float", "x: int")}, {"shapes", "user", "indirect"}),
    ],
)
def test_an_edit_rebuilds_the_modules_that_depend_on_it(modules, edit, rebuilt):
    user = "from plain import GAP\nfrom shapes import Dot\ndef dot() -> Dot: return Dot(GAP)"
    before = fingerprints(
        translate(modules(plain="GAP = 1", shapes=SHAPES, user=user, indirect="from user import dot"))
    )
    after = fingerprints(translate(modules(**edit)))
    assert SHARED in after and {name for name in after if after[name] != before[name]} == rebuilt


def test_the_sources_include_twins_and_the_files_of_inlined_constants(modules, tmp_path):
    for twin in ("binding.pyx", "binding.pxd"):
        (tmp_path / twin).write_text(twin)
    found = modules(plain="GAP = 1", binding="", user="from plain import GAP")
    assert translate(found)["binding"] == {".pyx": b"binding.pyx", ".pxd": b"binding.pxd"}
    assert {path.name for path in source_files(found)} == {path.name for path in tmp_path.iterdir()}


@pytest.mark.parametrize(
    ("has_compiler", "has_headers", "machine", "setting", "asked"),
    [
        (False, True, "x86_64", "", True),
        (True, True, "x86_64", "", False),
        (False, False, "x86_64", "", False),
        (False, True, "mips", "", False),
        (False, True, "x86_64", "0", False),
    ],
)
def test_zig_is_asked_for_only_where_it_helps(monkeypatch, has_compiler, has_headers, machine, setting, asked):
    monkeypatch.setenv("RUBRICATOR_COMPILE", setting)
    monkeypatch.setattr(compilers, "_works", lambda compiler: has_compiler)
    monkeypatch.setattr(compilers, "_has_headers", lambda: has_headers)
    monkeypatch.setattr(sys, "platform", "linux")
    monkeypatch.setattr("platform.machine", lambda: machine)
    assert bool(compilers.missing_requirements()) == asked


def python(*arguments, **environment):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, encoding="utf-8", check=True)


@pytest.mark.parametrize("edit", [None, "x = 2\n", "delete"])
def test_stale_extensions_never_run(tmp_path, edit):
    package, suffix = tmp_path / "small", EXTENSION_SUFFIXES[0]
    package.mkdir()
    shutil.copy(compiled.__file__, package)
    for name in ("__init__.py", "hot.py", "other.py", f"hot{suffix}", f"_cython{suffix}"):
        (package / name).touch()
    other = package / "other.py"
    (package / f"_cython{suffix}.sources").write_text(f"{other.stat().st_mtime_ns} 0 other.py\n")
    if edit:
        other.unlink() if edit == "delete" else other.write_text(edit)
    script = "import small.compiled, importlib.util\n"
    script += "print(importlib.util.find_spec('small.hot').origin); print(small.compiled.why_uncompiled())"
    origin, cause = python("-c", script, PYTHONPATH=str(tmp_path), RUBRICATOR_COMPILE="").stdout.splitlines()
    assert (Path(origin).name, "pip install -e ." in cause) == (("hot.py", True) if edit else (f"hot{suffix}", False))


def test_an_uncompiled_command_says_so_once(tmp_path):
    for name in "ab":
        shutil.copy(EXAMPLE, tmp_path / f"{name}.pdf")
    uncompiled = {"RUBRICATOR_COMPILE": "0", "RUBRICATOR_COMPILE_NOTICE": ""}
    done = python("-m", "rubricator", "parse", tmp_path, "--out", tmp_path / "out", "--jobs", 2, **uncompiled)
    assert done.stderr.count("running uncompiled") == 1
    assert "(uncompiled: " in python("-m", "rubricator", "--version", **uncompiled).stdout


@pytest.mark.skipif(bool(compiled.why_uncompiled()), reason="the package is not compiled")
def test_compiled_and_uncompiled_give_the_same_json(tmp_path):
    for seed, kind in enumerate(("contract", "report", "article", "report")):
        (tmp_path / f"{seed}.pdf").write_bytes(generate(seed, kind)[0])
    outputs = {}
    for setting in "01":
        out = tmp_path / setting
        inputs = sorted(tmp_path.glob("*.pdf"))
        python("-m", "rubricator", "parse", *inputs, "--to", "json", "--out", out, RUBRICATOR_COMPILE=setting)
        outputs[setting] = [(out / f"{path.stem}.json").read_text("utf-8") for path in inputs]
    assert outputs["0"] == outputs["1"]
