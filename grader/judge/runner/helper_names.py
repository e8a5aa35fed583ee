"""In shared isolation, let the suite and the student each have a helper module of one name."""

import builtins
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType
from typing import Any

from grader.bridge.sandboxed.namesakes import module_names, take_modules
from grader.judge.runner.outcomes import RunRequest
from grader.sandbox.plan import Plan


def keep_helpers_apart(request: RunRequest, plan: Plan) -> None:
    folders = [request.root, *(str(Path(request.root, suite).parent) for suite in request.suites)]
    theirs = set(module_names(plan["import_path"])) - set(plan["modules"])
    clashing = {
        name
        for name in theirs.intersection(module_names(folders))
        # A plain copy stays one module, so that its classes are the same on both sides.
        if source_of(name, folders) != source_of(name, plan["import_path"])
    }
    if clashing:
        importer = HelperImporter(plan, clashing)
        sys.meta_path.insert(0, importer)
        vars(builtins).update(__import__=importer)


def source_of(name: str, folders: list[str]) -> list[bytes]:
    spec = PathFinder.find_spec(name, folders)
    return Path(spec.origin).read_bytes().splitlines() if spec and spec.origin else []


class HelperImporter:
    """The suite's modules are in `sys.modules`, except while the student's code imports its own."""

    def __init__(self, plan: Plan, clashing: set[str]) -> None:
        self._import, self._clashing = builtins.__import__, clashing
        self._path, self._scratch = plan["import_path"], Path(plan["scratch"])
        self._theirs: dict[str, ModuleType] = {}
        self._is_swapped = False

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: object = None
    ) -> ModuleSpec | None:
        if name not in self._clashing:
            return None
        suites = [entry for entry in sys.path if not self._is_students(entry)]
        return PathFinder.find_spec(name, self._path if self._is_swapped else suites)

    def __call__(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> ModuleType:
        importer = globals or {}
        top = str(importer.get("__package__") if level else name).partition(".")[0]
        is_theirs = top in self._clashing and self._is_students(importer.get("__file__") or "/")
        if self._is_swapped or not is_theirs:
            return self._import(name, globals, locals, fromlist, level)
        suites = take_modules(self._clashing)
        sys.modules.update(self._theirs)
        self._is_swapped = True
        try:
            return self._import(name, globals, locals, fromlist, level)
        finally:
            self._is_swapped, self._theirs = False, take_modules(self._clashing)
            sys.modules.update(suites)

    def _is_students(self, path: str) -> bool:
        return Path(path).absolute().is_relative_to(self._scratch)
