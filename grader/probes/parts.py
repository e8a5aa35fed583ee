"""Import a module in parts, so that top-level code that fails does not cost its definitions."""

import ast
import os
import sys
from bisect import bisect_left
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from itertools import pairwise
from types import CodeType, ModuleType
from typing import Any, NamedTuple

from grader.probes import ipython
from grader.probes.tracebacks import message_of

MAY_AWAIT = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
IS_COROUTINE = 0x80  # among a code object's flags
DEFINING = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)


class Parts(NamedTuple):
    file: str
    # Which top-level statements to run, as ranges of their positions. Lines would not do, since
    # a mended copy of the file has others.
    ranges: tuple[tuple[int, int], ...]
    goes_on: bool  # after an error in one part, with the next, as in a notebook


failures: list[tuple[str, int, str]] = []  # a file, the line at its top level, and the error
notebooks: set[str] = set()  # their paths
event_loops: list[Any] = []  # one for all cells, once any of them awaits


def parts_of_cells(file: str, tree: ast.Module, first_lines: list[int]) -> Parts:
    lines = [statement.lineno for statement in tree.body]
    starts = {0, *(bisect_left(lines, line) for line in first_lines), len(lines)}
    return Parts(file, tuple(pairwise(sorted(starts))), goes_on=True)


def import_in_parts(folder: str, *files: tuple[str, tuple[tuple[int, int], ...], bool]) -> None:
    """From now on. A file that is run as a program is run whole."""
    parts = [Parts(*file) for file in files]
    sys.meta_path.insert(0, Finder(folder, parts))
    for one in parts:
        if one.goes_on:
            add_notebook(f"{folder}/{one.file}")


def add_notebook(path: str) -> None:
    if not notebooks:
        ipython.stand_in(is_notebook)
    notebooks.add(os.path.realpath(path))


def is_notebook(path: str) -> bool:
    return bool(notebooks) and os.path.realpath(path) in notebooks


def compile_program(source: bytes | str, path: str) -> CodeType:
    code: CodeType = compile(source, path, "exec", MAY_AWAIT * is_notebook(path), dont_inherit=True)
    return code


def run_code(code: CodeType, names: dict[str, Any]) -> None:
    outcome = eval(code, names)
    if code.co_flags & IS_COROUTINE:
        import asyncio

        event_loops[:] = event_loops or [asyncio.new_event_loop()]
        event_loops[0].run_until_complete(outcome)


def only_defines(statement: ast.stmt) -> bool:
    """Whether it is worth running although a statement above it in its cell has failed."""
    if isinstance(statement, ast.Assign | ast.AnnAssign):
        value = statement.value
        return isinstance(value, ast.Lambda) or not any(
            isinstance(node, ast.Call | ast.Await) for node in ast.walk(statement)
        )
    return isinstance(statement, DEFINING)


class Finder:
    def __init__(self, folder: str, files: list[Parts]) -> None:
        self._files = {f"{folder}/{one.file}".replace("\\", "/"): one for one in files}
        self._names = {one.file.removesuffix(".py").removesuffix("/__init__") for one in files}

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: object = None
    ) -> ModuleSpec | None:
        if not any(f"/{one}".endswith("/" + name.replace(".", "/")) for one in self._names):
            return None
        spec = PathFinder.find_spec(name, path)
        if spec and (parts := self._files.get(str(spec.origin).replace("\\", "/"))):
            spec.loader = Loader(name, str(spec.origin), parts)
        return spec


class Loader(SourceFileLoader):
    def __init__(self, name: str, path: str, parts: Parts) -> None:
        super().__init__(name, path)
        self.parts = parts

    def get_code(self, fullname: str) -> CodeType:
        """For `runpy`, which runs the file whole, and cannot await."""
        return compile_program(self.get_data(self.path), self.path)

    def exec_module(self, module: ModuleType) -> None:
        body = ast.parse(self.get_data(self.path), self.path).body
        run_parts(body, self.path, self.parts, vars(module))


def future_imports(body: list[ast.stmt]) -> list[ast.stmt]:
    """A statement that is compiled alone needs them before it."""
    return [one for one in body if getattr(one, "module", "") == "__future__"]


def run_parts(body: list[ast.stmt], path: str, parts: Parts, names: dict[str, Any]) -> None:
    future = future_imports(body)

    def run(start: int, end: int) -> None:
        statements = [*future, *body[start:end]] if start else body[start:end]
        code = compile(ast.Module(statements, []), path, "exec", MAY_AWAIT, dont_inherit=True)
        run_code(code, names)

    for start, end in parts.ranges:
        if not parts.goes_on:
            run(start, end)
            continue
        has_failed = False
        for position in range(start, end):
            if has_failed and not only_defines(body[position]):
                continue
            try:
                run(position, position + 1)
            except (Exception, SystemExit) as error:
                if not has_failed:
                    told = f"{type(error).__name__}: {message_of(error)}".removesuffix(": ")
                    failures.append((parts.file, body[position].lineno, told))
                # A package that only the student has, such as one for plots, stops nothing else.
                has_failed |= not isinstance(body[position], ast.Import | ast.ImportFrom)
