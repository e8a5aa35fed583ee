"""Find what a module imports, and which files that would load."""

import ast
import sys
from collections.abc import Collection, Iterable, Iterator
from posixpath import dirname, join
from typing import NamedTuple

# Loaded before any student's folder is searched, so a file of the same name is never reached.
_BUILT_IN = frozenset({*sys.builtin_module_names, "abc", "codecs", "io", "os", "site", "stat"})


class Import(NamedTuple):
    module: str  # dotted; empty in `from . import x`
    level: int = 0  # the number of leading dots
    names: tuple[str, ...] = ()  # what follows `from module import`


def imports_in(nodes: Iterable[ast.AST]) -> Iterator[Import]:
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (Import(alias.name) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield Import(node.module or "", node.level, tuple(alias.name for alias in node.names))
        elif isinstance(node, ast.Call) and (found := dynamic_import(node)):
            yield found


def dynamic_import(call: ast.Call) -> Import | None:
    """What `import_module("name")` or `__import__("name")` imports, if the name is constant."""
    function = called_name(call)
    if function not in ("import_module", "__import__"):
        return None
    name = constant_text(_argument(call, 0, "name"))
    if not name:
        return None
    module = name.lstrip(".")
    level = len(name) - len(module)
    if function == "__import__":
        wanted = getattr(_argument(call, 3, "fromlist"), "elts", ())
        return Import(module, level, tuple(filter(None, map(constant_text, wanted))))
    if level and (package := constant_text(_argument(call, 1, "package"))):
        base = package.rsplit(".", level - 1)[0]
        return Import(f"{base}.{module}".rstrip("."))
    return Import(module, level)


def called_name(call: ast.Call) -> str:
    """The `f` of `f(...)` or of `x.f(...)`."""
    return str(getattr(call.func, "id", getattr(call.func, "attr", "")))


def constant_text(node: ast.AST | None) -> str:
    """The value of a string literal, or of a sum of them; "" for anything else."""
    pieces, pending = [], [node]
    while pending:
        match pending.pop():
            case ast.Constant(value=str(piece)):
                pieces.append(piece)
            case ast.BinOp(left=left, op=ast.Add(), right=right):
                pending += [right, left]
            case _:
                return ""
    return "".join(pieces)


def _argument(call: ast.Call, position: int, name: str) -> ast.expr | None:
    if position < len(call.args):
        return call.args[position]
    return next((keyword.value for keyword in call.keywords if keyword.arg == name), None)


class Finder:
    """Python's search for modules, over a list of paths in place of a disk."""

    def __init__(self, files: Collection[str], import_folders: list[str]) -> None:
        self._files = files
        self._import_folders = import_folders
        self._folders = {
            path[:index] for path in files for index, char in enumerate(path) if char == "/"
        }

    def loaded_by(self, wanted: Import, importer: str) -> list[str] | None:
        """The files that the import runs, or None if its module is not among the files."""
        steps = wanted.module.split(".") if wanted.module else []
        if wanted.level:
            above = importer.split("/")[: -wanted.level]
            folders = ["/".join(above)]
        elif not steps or steps[0] in _BUILT_IN:
            return None
        else:
            folders = self._import_folders
        loaded = []
        for index, step in enumerate(steps):
            file, folders = self._find(step, folders)
            is_top = index == 0 and not wanted.level
            if is_top and not file and (not folders or step in sys.stdlib_module_names):
                return None
            loaded.append(file)
        loaded += [self._find(name, folders)[0] for name in wanted.names]
        return list(filter(None, loaded))

    def _find(self, name: str, folders: list[str]) -> tuple[str, list[str]]:
        """The module's file, if it has one, and the folders that hold its submodules."""
        portions = []
        for path in (join(folder, name) for folder in folders):
            if f"{path}/__init__.py" in self._files:
                return f"{path}/__init__.py", [path]
            if f"{path}.py" in self._files:
                return f"{path}.py", []
            if path in self._folders:
                portions.append(path)
        return "", portions

    def packages_above(self, path: str) -> Iterator[str]:
        """The `__init__.py` files that run before this file is imported."""
        while path := dirname(path):
            if f"{path}/__init__.py" in self._files:
                yield f"{path}/__init__.py"
