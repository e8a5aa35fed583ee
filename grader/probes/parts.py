"""Import a module in parts, so that top-level code that fails does not cost its definitions."""

import ast
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType
from typing import NamedTuple

from grader.probes.tracebacks import message_of


class Parts(NamedTuple):
    file: str
    # Which top-level statements to run, as ranges of their positions. Lines would not do, since
    # a mended copy of the file has others.
    ranges: tuple[tuple[int, int], ...]
    goes_on: bool  # after an error in one part, with the next, as in a notebook


failures: list[tuple[str, int, str]] = []  # a file, the line at its top level, and the error


def import_in_parts(folder: str, *files: tuple[str, tuple[tuple[int, int], ...], bool]) -> None:
    """From now on. A file that is run as a program is run whole."""
    sys.meta_path.insert(0, Finder(folder, [Parts(*file) for file in files]))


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
        self._parts = parts

    def exec_module(self, module: ModuleType) -> None:
        body = ast.parse(self.get_data(self.path), self.path).body
        future = [one for one in body if getattr(one, "module", "") == "__future__"]
        for start, end in self._parts.ranges:
            statements = [*future, *body[start:end]] if start else body[start:end]
            code = compile(ast.Module(statements, []), self.path, "exec", dont_inherit=True)
            try:
                exec(code, vars(module))
            except (Exception, SystemExit) as error:
                if not self._parts.goes_on:
                    raise
                in_part = error.__traceback__ and error.__traceback__.tb_next
                told = f"{type(error).__name__}: {message_of(error)}".removesuffix(": ")
                failures.append((self._parts.file, in_part.tb_lineno if in_part else 0, told))
