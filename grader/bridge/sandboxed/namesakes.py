"""Let a student's module have the name of a library's, such as token.py or random.py.

In plain Python the student's wins, unless the interpreter loaded the library's as it started. Here
much more is loaded beforehand, so the student's is given the place in `sys.modules`. Libraries, the
grader and pytest must keep working, so their import statements still get the library's.
"""

import builtins
import os
import sys
import threading
from collections.abc import Collection, Iterator
from types import ModuleType
from typing import Any

from grader.probes.crashes import OURS
from grader.sandbox.plan import Plan

# What `python hw.py` has loaded before its first line.
NEVER_REPLACED = {
    *"__main__ _collections_abc _sitebuiltins abc codecs encodings genericpath io".split(),
    *"ntpath os posixpath site stat zipimport".split(),
    *sys.builtin_module_names,
}


def make_way(plan: Plan) -> None:
    """Put the student's folders first on the path, and their modules before any loaded ones."""
    helpers = set(module_names(plan["import_path"])) - NEVER_REPLACED
    clashing = {
        name
        for name in helpers.union(plan["modules"])
        if name in sys.stdlib_module_names or name in plan["packages"] or name in sys.modules
    }
    if clashing:
        vars(builtins).update(__import__=Importer(plan, clashing))
    sys.path[:0] = plan["import_path"]


def module_names(folders: list[str]) -> Iterator[str]:
    for folder in folders:
        try:
            names = os.listdir(folder)  # noqa: PTH208
        except OSError:  # not handed in
            continue
        for name in names:
            if name.endswith(".py"):
                yield name[:-3]
            elif os.path.isfile(f"{folder}/{name}/__init__.py"):  # noqa: PTH113
                yield name


def is_our_submodule(name: str) -> bool:
    return "." in name and str(getattr(sys.modules[name], "__file__", "")).startswith(OURS)


def take_modules(names: Collection[str]) -> dict[str, ModuleType]:
    """Our own submodules stay, since the judge asks for them by name."""
    taken = [name for name in list(sys.modules) if name.partition(".")[0] in names]
    taken = [name for name in taken if not is_our_submodule(name)]
    return {name: sys.modules.pop(name) for name in taken}


class Importer:
    """Takes the place of `__import__`, only in a sandbox where some name clashes."""

    def __init__(self, plan: Plan, clashing: set[str]) -> None:
        self._import = builtins.__import__
        self._clashing = clashing
        self._assigned = plan["modules"]
        self._workspace = plan["root"] + os.sep
        self._own_folders = (plan["code"] + os.sep, plan["scratch"] + os.sep)
        self._library_path = sys.path[:]
        self._libraries = take_modules(clashing)
        self._turn = threading.RLock()
        self._swapped = False

    def __call__(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> ModuleType:
        arguments = name, globals, locals, fromlist, level
        package = (globals or {}).get("__package__") if level else name
        top = str(package).partition(".")[0]
        if top not in self._clashing or not self._wants_library(globals, top):
            return self._import(*arguments)
        if not level and name == top and top in self._libraries and not fromlist:
            return self._libraries[top]
        with self._turn:
            return self._import(*arguments) if self._swapped else self._as_library(arguments)

    def _wants_library(self, importer: Any, name: str) -> bool:
        file = importer.get("__file__") if isinstance(importer, dict) else None
        if not isinstance(file, str) or file.startswith(self._own_folders):
            return False
        if file.startswith(self._workspace):  # a suite, which knows nothing of a student's helpers
            return name not in self._assigned
        return os.path.isabs(file)  # noqa: PTH117

    def _as_library(self, arguments: tuple[Any, ...]) -> ModuleType:
        """Import as if the student's files were not there."""
        theirs, path = take_modules(self._clashing), sys.path
        sys.modules.update(self._libraries)
        sys.path, self._swapped = self._library_path, True
        try:
            return self._import(*arguments)
        finally:
            sys.path, self._swapped = path, False
            self._libraries = take_modules(self._clashing)
            sys.modules.update(theirs)
