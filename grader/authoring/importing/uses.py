"""Follow what code imports, runs and opens, among the files of a source."""

import ast
import posixpath
import re
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

from grader.authoring.importing.names import is_reference, is_work_folder
from grader.authoring.importing.packages import is_package, is_standard
from grader.authoring.importing.source import Source
from grader.source.facts import Facts
from grader.source.imports import Finder, Import, imports_in

_LOADING = frozenset("import_module __import__ importorskip run_module find_spec patch".split())
_PROGRAM = re.compile(r"(?:^|[\s\"'=])((?:[\w.-]*/)*\w[\w-]*\.py)(?=$|[\"';]| +[<>|&\w-])")
_TEMPORARY = re.compile(r"\b(tmp|temp(?!late))")  # tmp_path, tmpdir, self.temp_dir
LONGEST_COMMAND = 200


class Use(NamedTuple):
    path: str  # in the source; empty if it is not there
    seen_as: str  # its path from the folder that Python finds it in
    is_import: bool = True  # or else a string names it


class Uses:
    def __init__(self, source: Source) -> None:
        self.source = source
        folders = {posixpath.dirname(path) for path in source.python}
        # A folder such as src/ may hold nothing but a package.
        above = {folder: posixpath.dirname(folder) for folder in folders}
        folders |= {
            parent
            for folder, parent in above.items()
            if parent and (f"{folder}/__init__.py" in source.files or is_work_folder(parent))
        }
        self._folders = sorted(
            folders, key=lambda one: (not is_work_folder(one), one.count("/"), one)
        )
        self._finders: dict[str, Finder] = {}

    def used_by(self, path: str, loads: bool) -> list[Use]:
        """What it imports, and then what it names."""
        return [*self.imported_by(path), *self.named_by(path, loads)]

    def imported_by(self, path: str, anywhere: bool = True) -> Iterator[Use]:
        """With `anywhere`, any folder is searched, as a runner may have put it on the path."""
        for wanted in sorted(self.source.facts(path).imports - self.passed_over(path)):
            yield from self.find(wanted, path, anywhere)

    def passed_over(self, path: str) -> set[Import]:
        """Of imports that stand in for one another: the solution, or one that is not there."""
        if ast.ExceptHandler not in self.source.facts(path).statements:
            return set()
        unwanted: set[Import] = set()
        for node in ast.walk(self.source.tree(path)):
            if not isinstance(node, ast.Try):
                continue
            bodies = [node.body, *(handler.body for handler in node.handlers)]
            choices = [choice for body in bodies if (choice := set(imports_in(body)))]
            choices.sort(key=lambda one: self._drawbacks(one, path))
            for choice in choices[1:]:
                if any(self._drawbacks(choice, path)):
                    unwanted |= choice - choices[0]
        return unwanted

    def _drawbacks(self, imports: set[Import], path: str) -> tuple[bool, bool]:
        is_absent = any(not use.path for one in imports for use in self.find(one, path, True))
        return any(is_reference(one.module) for one in imports), is_absent

    def named_by(self, path: str, loads: bool) -> Iterator[Use]:
        """Programs, and if some code `loads` by name, modules too."""
        strings = self.source.facts(path).strings
        for string in sorted(strings - self._made_by(path)):
            if len(string) > LONGEST_COMMAND:
                continue
            if all(map(str.isidentifier, string.split("."))) and not string.endswith(".py"):
                found = self.find(Import(string), path, False) if loads else []
                yield from (use._replace(is_import=False) for use in found if use.path)
            for name in _PROGRAM.findall(string):
                if (use := self.program(name, path)).path or name == string:
                    yield use

    def _made_by(self, path: str) -> set[str]:
        """Those files, new to the source, that a test writes or puts in a temporary folder."""
        made = set()
        for node in ast.walk(self.source.tree(path)):
            match node:
                case (
                    ast.BinOp(folder, ast.Div(), ast.Constant(str(name)))
                    | ast.Call(ast.Attribute(folder, "join"), [ast.Constant(str(name))])
                    | ast.Call(ast.Attribute(_, "join"), [folder, ast.Constant(str(name))])
                ) if name.endswith(".py") and _TEMPORARY.search(ast.unparse(folder)):
                    made.add(name)
                case ast.Call(
                    ast.Name("open"), [ast.Constant(str(name)), ast.Constant("w" | "wb" | "wt")]
                ) | ast.Call(
                    ast.Attribute(ast.Call(_, [ast.Constant(str(name))]), "write_text" | "touch")
                ) if name.endswith(".py"):
                    made.add(name)
        is_copy = not self.source.facts(path).called.isdisjoint(("copy", "copy2", "copyfile"))
        return set() if is_copy else {name for name in made if not self.program(name).path}

    def program(self, name: str, user: str = "") -> Use:
        parts = [part for part in name.split("/") if part not in ("", ".", "..")]
        endings = ["/".join(parts[start:]) for start in range(len(parts))]
        for ending in endings:
            for folder in ["", posixpath.dirname(user), *self._folders]:
                if (path := posixpath.join(folder, ending)) in self.source.files:
                    strings = self.source.facts(user).strings if user else ()
                    is_joined = folder and all(one in strings for one in folder.split("/"))
                    return Use(path, path if is_joined else ending, False)
        return Use("", endings[-1 if name.startswith("/") else 0], False)

    def find(self, wanted: Import, importer: str, anywhere: bool) -> list[Use]:
        top = wanted.module.partition(".")[0]
        near = [str(folder).strip(".") for folder in PurePosixPath(importer).parents]
        is_outside = not wanted.level and (is_standard(top) or is_package(top, self.source))
        far = self._folders if anywhere and not is_outside else []
        for folder in [""] if wanted.level else dict.fromkeys([*near, *far]):
            if folder not in self._finders:
                self._finders[folder] = Finder(self.source.files, [folder])
            loaded = self._finders[folder].loaded_by(wanted, importer)
            if loaded:
                uses = [Use(path, posixpath.relpath(path, folder or ".")) for path in loaded]
                return [*uses, *self._lacking(wanted, uses[-1])]
        if is_outside or not wanted.module or wanted.level:
            return []
        if top in self.source.folders and "." not in wanted.module:
            return [Use("", f"{top}/{name}.py") for name in wanted.names if name != "*"]
        return [Use("", f"{wanted.module.replace('.', '/')}.py")]

    def _lacking(self, wanted: Import, last: Use) -> list[Use]:
        """The module of a package that is there without it."""
        package, module = posixpath.dirname(last.seen_as), wanted.module.replace(".", "/")
        if wanted.level or not last.path.endswith("__init__.py"):
            return []
        if module != package:
            return [Use("", f"{module}.py")]
        is_empty = not self.source.tree(last.path).body
        return [Use("", f"{module}/{name}.py") for name in wanted.names if is_empty and name != "*"]

    def closure(self, paths: Iterable[str]) -> list[str]:
        """These files, and all that they import from beside and above them."""
        found = list(dict.fromkeys(paths))
        for path in found:
            used = self.imported_by(path, False) if path.endswith(".py") else ()
            found += dict.fromkeys(use.path for use in used if use.path and use.path not in found)
        return found


def with_conftests(suites: list[str]) -> list[str]:
    """These, and each place above them where pytest looks for a conftest.py."""
    above = (folder for suite in suites for folder in PurePosixPath(suite).parents)
    return [*suites, *((folder / "conftest.py").as_posix() for folder in above)]


def loads_by_name(facts: Facts) -> bool:
    return not facts.names.isdisjoint(_LOADING) or "-m" in facts.strings
