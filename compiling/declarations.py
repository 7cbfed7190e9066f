"""Cython's declarations for the compiled modules, derived from their ordinary type annotations.

Cython's pure-Python mode takes a `.py` file and a `.pxd` file that declares its classes and functions. Deriving the
second keeps the source plain Python, with each type stated once. Line numbers are kept, so tracebacks stay true.
"""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

MARK = "# Compiled with Cython."
_NEW = "new__"  # before a dataclass's name: the C function that makes one
_C_TYPES = {
    "int": "Py_ssize_t",
    "float": "double",
    "bool": "bint",
    "Hash": "unsigned long long",
    "FloatBuffer": "float[::1]",
    "DoubleBuffer": "double[::1]",
    "IntBuffer": "int[::1]",
}
_C_MATH = frozenset("asinh atan2 exp hypot log log1p log2 sqrt tanh".split())
_CLOSURES = (ast.GeneratorExp, ast.Lambda, ast.FunctionDef, ast.Yield, ast.YieldFrom)


class Module:
    """One source file, with its numeric constants, and the classes and functions that can be declared to C."""

    def __init__(self, path: Path) -> None:
        self.path, self.source = path, path.read_bytes()
        self.tree = ast.parse(self.source)
        self.is_compiled = MARK.encode() in self.source.splitlines()
        self.constants = _numeric_constants(self.tree)
        self.classes: dict[str, ast.ClassDef] = {}
        self.functions: dict[str, ast.FunctionDef] = {}
        for node in self.tree.body if self.is_compiled else ():
            if isinstance(node, ast.FunctionDef) and _can_be_c_function(node):
                self.functions[node.name] = node
            elif isinstance(node, ast.ClassDef) and {ast.unparse(base) for base in node.bases} <= {"Rectangle"}:
                self.classes[node.name] = node


def read_modules(root: Path) -> dict[str, Module]:
    """By dotted name."""
    return {".".join(path.relative_to(root).with_suffix("").parts): Module(path) for path in sorted(root.rglob("*.py"))}


def _numeric_constants(tree: ast.Module) -> dict[str, float]:
    """Names in capitals that are set to literal numbers, or counted off by `range`."""
    values: dict[str, object] = {}
    for node in tree.body:
        if isinstance(node, ast.Assign):
            names = [one.id for one in ast.walk(node.targets[0]) if isinstance(one, ast.Name)]
            with suppress(ValueError, TypeError):
                if isinstance(node.value, ast.Call) and ast.unparse(node.value.func) == "range":
                    found = range(*map(ast.literal_eval, node.value.args))
                else:
                    found = ast.literal_eval(node.value)
                values.update(zip(names, found if len(names) > 1 else [found], strict=True))
    return {name: value for name, value in values.items() if name.isupper() and isinstance(value, int | float)}


def _unsigned(value: int) -> str:
    """Cython takes a literal of over 31 bits for a Python object."""
    parts = (f"(cython.cast(cython.ulonglong, {value >> shift & 0xFFFF}) << {shift})" for shift in range(0, 64, 16))
    return f"({' | '.join(parts)})"


def _fields(node: ast.ClassDef) -> list[ast.AnnAssign]:
    return [statement for statement in node.body if isinstance(statement, ast.AnnAssign)]


def _is_dataclass(node: ast.ClassDef) -> bool:
    return any(ast.unparse(decorator).startswith("dataclass") for decorator in node.decorator_list)


def _can_be_c_function(function: ast.FunctionDef) -> bool:
    arguments, inside = function.args, (node for statement in function.body for node in ast.walk(statement))
    is_plain = not (function.decorator_list or arguments.vararg or arguments.kwarg or arguments.kwonlyargs)
    return is_plain and not function.name.startswith("__") and not any(isinstance(node, _CLOSURES) for node in inside)


class Translation:
    """`source` is the module as Cython is to read it, and `declarations` the text of its `.pxd` file."""

    def __init__(self, module: Module, modules: dict[str, Module]) -> None:
        self._module, self._modules = module, modules
        self._classes, self._constants = dict(module.classes), dict(module.constants)
        self._edits: list[tuple[int, int, str]] = []
        self._line_starts = [0, 0]
        for line in module.source.splitlines(keepends=True):
            self._line_starts.append(self._line_starts[-1] + len(line))
        calls = [node for node in ast.walk(module.tree) if isinstance(node, ast.Call)]
        called = {id(call.func) for call in calls if not any(isinstance(one, ast.Starred) for one in call.args)}
        self._used_as_values = {
            getattr(node, "id", None) or getattr(node, "attr", None)
            for node in ast.walk(module.tree)
            if id(node) not in called
        }
        lines = ["cimport cython", *(f"cdef class {name}" for name in module.classes if name not in self._derived())]
        for node in module.tree.body:
            lines += self._declare(node)
        self.declarations = "\n".join(lines) + "\n"
        self.source = self._edited()

    def _derived(self) -> set[str]:
        return {name for name, node in self._module.classes.items() if node.bases}

    def _declare(self, node: ast.stmt) -> Iterator[str]:
        if isinstance(node, ast.ImportFrom):
            yield from self._imports(node)
        elif isinstance(node, ast.ClassDef) and node.name in self._module.classes:
            yield from self._class(node)
        elif isinstance(node, ast.FunctionDef):
            yield from self._function(node)
        elif isinstance(node, ast.AnnAssign) and (name := ast.unparse(node.target)).startswith("_"):
            # A private table is no dictionary entry of its module, but a C variable.
            self._remove_annotation(node.target, node.annotation)
            yield f"cdef {self._type(node.annotation)} {name}"

    def _imports(self, node: ast.ImportFrom) -> Iterator[str]:
        names = [alias.name for alias in node.names if not alias.asname]
        if node.module == "math":
            origin, declared = "libc.math", [name for name in names if name in _C_MATH]
        elif other := self._modules.get(origin := node.module or ""):
            declared = [name for name in names if name in other.classes or name in other.functions]
            self._classes |= {name: other.classes[name] for name in names if name in other.classes}
            self._constants |= {name: other.constants[name] for name in names if name in other.constants}
        else:
            return
        if declared:
            rest = ", ".join(ast.unparse(alias) for alias in node.names if ast.unparse(alias) not in declared)
            self._replace(node, f"from {node.module} import {rest}" if rest else "pass")
            declared += [
                _NEW + name for name in declared if name in self._classes and _is_dataclass(self._classes[name])
            ]
            yield f"from {origin} cimport {', '.join(declared)}"

    def _class(self, node: ast.ClassDef) -> Iterator[str]:
        fields, decorators = _fields(node), " ".join(map(ast.unparse, node.decorator_list))
        types = [self._type(field.annotation) for field in fields]
        for decorator in node.decorator_list:
            self._replace(decorator, "", before=1)
        if "final" in decorators:
            yield "@cython.final"
        if not any(kind in self._classes or kind.startswith("list") for kind in types):
            yield "@cython.no_gc"  # it cannot be in a cycle, and the collector need not visit every word
        yield f"cdef class {node.name}({', '.join(map(ast.unparse, node.bases))}):".replace("()", "")
        for field, kind in zip(fields, types, strict=True):
            yield f"    cdef public {kind} {ast.unparse(field.target)}"
            self._replace(field, self._constructors(node)[0] if field is fields[0] and _is_dataclass(node) else "")
        for method in node.body:
            if isinstance(method, ast.FunctionDef):
                yield from (f"    {line}" for line in self._function(method))
        if _is_dataclass(node):
            _, definition, declaration = self._constructors(node)
            self._edits.append((len(self._module.source), len(self._module.source), definition))
            yield declaration

    def _constructors(self, node: ast.ClassDef) -> tuple[str, str, str]:
        """A dataclass's `__init__`, then a C function that makes one without boxing its numbers, and its declaration.

        Cython's own dataclasses cannot see the fields of a base in another module.
        """
        annotated, plain, declared, statements = [], [], [], []
        for field in [one for base in node.bases for one in _fields(self._classes[ast.unparse(base)])] + _fields(node):
            name, kind = ast.unparse(field.target), self._annotation(field.annotation)
            default, value = ast.unparse(field.value) if field.value else "", name
            if default and default not in self._constants and not isinstance(field.value, ast.Constant | ast.UnaryOp):
                made = re.sub(r"field\(default_factory=(.*)\)", r"\1()", default)
                kind, default, value = "object", "None", f"{made} if {name} is None else {name}"
            default = f" = {self._constants.get(default, default)}" if default else ""
            annotated.append(f"{name}: {kind}{default}")
            plain.append(name + default)
            declared.append(f"{self._type(field.annotation)} {name}{'=*' if default else ''}")
            statements.append(f"self.{name} = {value}")
        body, name = "; ".join(statements), node.name
        return (
            f"def __init__(self, {', '.join(annotated)}): {body}",
            f"def {_NEW}{name}({', '.join(plain)}): self: {name} = {name}.__new__({name}); {body}; return self\n",
            f"cdef {name} {_NEW}{name}({', '.join(declared)})",
        )

    def _function(self, node: ast.FunctionDef) -> Iterator[str]:
        for statement in node.body:
            self._inline_constants(statement)
            for inner in ast.walk(statement):
                if isinstance(inner, ast.AnnAssign):
                    self._retype(inner.annotation)
                elif isinstance(inner, ast.Call) and self._makes_dataclass(inner):
                    self._replace(inner.func, _NEW + ast.unparse(inner.func))
        arguments = node.args.args
        if not _can_be_c_function(node):
            for annotation in filter(None, (argument.annotation for argument in arguments)):
                self._retype(annotation)
            if node.returns:
                self._remove_annotation(None, node.returns)
            return
        typed = []
        for place, argument in enumerate(arguments):
            default = "=*" if place >= len(arguments) - len(node.args.defaults) else ""
            typed.append(
                f"{self._type(argument.annotation)} {argument.arg}{default}" if argument.annotation else "self"
            )
            if argument.annotation:
                self._remove_annotation(argument, argument.annotation)
        assert node.returns, f"{self._module.path}: {node.name} has no return type"
        self._remove_annotation(None, node.returns)
        kind = "cdef" if node.name.startswith("_") and node.name not in self._used_as_values else "cpdef"
        returned = self._returned_type(node.returns)
        yield f"{kind} {returned} {node.name}({', '.join(typed)})"

    def _makes_dataclass(self, call: ast.Call) -> bool:
        made = self._classes.get(ast.unparse(call.func))
        is_positional = not call.keywords and not any(isinstance(one, ast.Starred) for one in call.args)
        return made is not None and _is_dataclass(made) and is_positional

    def _type(self, annotation: ast.expr) -> str:
        if isinstance(annotation, ast.Constant) and isinstance(annotation.value, str):
            annotation = ast.parse(annotation.value, mode="eval").body
        name = ast.unparse(annotation)
        if isinstance(annotation, ast.Subscript) and name.startswith("list[") and name.endswith("]"):
            return f"list[{self._type(annotation.slice)}]".replace("[object]", "")
        if name.removesuffix(" | None") in {*self._classes, "str", "bytes", "bytearray"}:
            return name.removesuffix(" | None")
        return _C_TYPES.get(name, "object")

    def _returned_type(self, annotation: ast.expr) -> str:
        """A tuple of numbers is returned without making objects."""
        if isinstance(annotation, ast.Subscript) and ast.unparse(annotation.value) == "tuple":
            items = [ast.unparse(item) for item in getattr(annotation.slice, "elts", [])]
            if items and set(items) <= set(_C_TYPES):
                return f"({', '.join(map(_C_TYPES.__getitem__, items))})"
        return self._type(annotation)

    def _retype(self, annotation: ast.expr) -> None:
        self._replace(annotation, self._annotation(annotation))

    def _annotation(self, annotation: ast.expr) -> str:
        kind = self._type(annotation)
        for c_type in _C_TYPES.values():
            if c_type in kind:
                kind = kind.replace(c_type, "cython." + c_type.replace("unsigned long long", "ulonglong"))
                break
        is_optional = kind != "object" and ast.unparse(annotation).strip("'").endswith("| None")
        return f"{kind} | None" if is_optional else kind

    def _inline_constants(self, node: ast.AST) -> None:
        """A look-up in the module's dictionary would make Python objects of all the arithmetic around it."""
        for name in ast.walk(node):
            if isinstance(name, ast.Name) and name.id in self._constants:
                value = self._constants[name.id]
                self._replace(name, _unsigned(value) if isinstance(value, int) and value >> 31 > 0 else f"({value!r})")

    def _span(self, node: ast.expr | ast.stmt | ast.arg) -> tuple[int, int]:
        assert node.end_lineno and node.end_col_offset is not None
        starts = self._line_starts
        return starts[node.lineno] + node.col_offset, starts[node.end_lineno] + node.end_col_offset

    def _replace(self, node: ast.expr | ast.stmt, text: str, before: int = 0) -> None:
        start, end = self._span(node)
        self._edits.append((start - before, end, text))

    def _remove_annotation(self, owner: ast.expr | ast.arg | None, annotation: ast.expr) -> None:
        """An annotation with no owner is a function's return type."""
        start, end = self._span(annotation)
        self._edits.append((self._module.source.rindex(b":" if owner else b"->", 0, start), end, ""))

    def _edited(self) -> bytes:
        source, parts, position = self._module.source, [], 0
        for start, end, text in sorted(self._edits):
            parts += [source[position:start], text.encode(), b"\n" * source.count(b"\n", start, end)]
            position = end
        return b"".join([*parts, source[position:]]).replace(MARK.encode(), b"import cython", 1)
