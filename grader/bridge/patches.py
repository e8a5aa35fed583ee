"""Keep a suite's patches from the grader's own code, so that they count only the student's use."""

import builtins
import contextlib
import sys
from collections.abc import Iterable, Iterator
from types import ModuleType
from typing import Any

ABSENT = object()
BUILTINS = {name: value for name, value in vars(builtins).items() if name[0] != "_"}
FOR_FILES_AND_CONSOLE = ("open", "print", "input")  # a suite may mean these for the library too
WATCHER = "psutil"  # it reads files while a test runs, to measure a sandbox
Patch = tuple[object, str, object]  # an owner, one of its attributes, and a value for that

_kept: set[str] = set()


def keep_builtins() -> None:
    """Give each of our loaded modules the real built-ins as globals, which Python tries first."""
    for name in [name for name in list(sys.modules) if name[:7] == "grader." and name not in _kept]:
        _kept.add(name)
        namespace = vars(sys.modules[name])
        namespace.update(BUILTINS | namespace)


def keep_in_library(name: str) -> None:
    """In the judge, the standard library works for us and never for the student."""
    if name in BUILTINS:
        for module_name, module in list(sys.modules.items()):
            top = module_name.partition(".")[0]
            is_library = top in sys.stdlib_module_names and name not in FOR_FILES_AND_CONSOLE
            is_library |= top == WATCHER
            if is_library and type(module) is ModuleType and "__builtins__" in vars(module):
                vars(module).setdefault(name, BUILTINS[name])


class Patches:
    """Those in force in this process. They are lifted while the libraries work on a message."""

    def __init__(self) -> None:
        self.originals: dict[Any, Patch] = {}

    def lift(self) -> list[Patch]:
        """Returns what `restore` needs."""
        return swap(self.originals.values())

    def restore(self, patches: list[Patch]) -> None:
        swap(patches)


def swap(patches: Iterable[Patch]) -> list[Patch]:
    """Apply them, and return those that undo that."""
    wanted = list(patches)
    before = [(owner, name, vars(owner).get(name, ABSENT)) for owner, name, _ in wanted]
    for patch in wanted:
        put(*patch)
    return before


@contextlib.contextmanager
def swapped(patches: Iterable[Patch]) -> Iterator[list[Patch]]:
    before = swap(patches)
    try:
        yield before
    finally:
        swap(before)


def put(owner: object, name: str, value: object) -> None:
    if value is not ABSENT:
        setattr(owner, name, value)
    elif name in vars(owner):
        delattr(owner, name)


globals().update(BUILTINS)  # a patch may be in force before `keep_builtins` is first called
