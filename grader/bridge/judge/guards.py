"""Stop a suite from running the student's files in the judge, where nothing confines them."""

import contextlib
import functools
import os
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from grader.bridge.judge.connection import Bridge

STARTS_PROGRAM = (
    "subprocess.Popen",
    "os.system",
    "os.exec",
    "os.posix_spawn",
    "os.spawn",
    "os.fork",
)
RUN_IT_THERE = (
    "Import the module, or run it with grader.testing.run_script() or runpy.run_module(), "
    "which both run it in the sandbox."
)


class Guard:
    def __init__(self, bridge: Bridge, sources: Mapping[str, str]) -> None:
        self._bridge = bridge
        self._root = bridge.plan["root"] + os.sep
        self._texts = {text.encode(errors="replace") for text in sources.values() if text.strip()}
        self._names = {Path(file).name for file in sources} - {"__init__.py"}
        self._compiled_as: str | None = None

    def audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "compile":
            source, file = arguments
            source = source.encode(errors="replace") if isinstance(source, str) else source
            is_theirs = isinstance(source, bytes) and source in self._texts
            self._compiled_as = file if is_theirs or self.is_inside(file) else None
        elif event == "exec":
            if getattr(arguments[0], "co_filename", "") == self._compiled_as:
                raise self._bridge.unsupported("runs a student's file by its path", RUN_IT_THERE)
        elif event == "open":
            self._check_opening(*arguments[:2])
        elif event == "pickle.find_class":
            raise self._bridge.unsupported(
                "unpickles data that the student's code may have written"
            )
        else:
            raise self._bridge.unsupported("starts another program", RUN_IT_THERE)

    def _check_opening(self, path: object, mode: object) -> None:
        if not isinstance(path, str | Path):
            return
        if str(path).endswith(".pyc") and self.is_inside(path):
            raise PermissionError(path)
        if Path(path).name in self._names and mode in ("r", "rb") and not Path(path).exists():
            way_out = f"Its text is at the imported module's __file__. {RUN_IT_THERE}"
            raise self._bridge.unsupported(f"looks for {Path(path).name} by its path", way_out)

    def is_inside(self, path: object) -> bool:
        if not isinstance(path, str | Path) or str(path).startswith("<"):
            return False
        return (os.path.realpath(path) + os.sep).startswith(self._root)

    def path_hook(self, entry: str) -> Any:
        """Student code writes to the working folder, which a suite may put on its import path."""
        if not self.is_inside(entry):
            raise ImportError
        return NothingHere()


class NothingHere:
    def find_spec(self, name: str, target: object = None) -> None:
        return None


AUDITED = frozenset({"compile", "exec", "open", "pickle.find_class", *STARTS_PROGRAM})
active: list[Guard] = []


@functools.cache
def start_auditing() -> None:
    """An audit hook cannot be removed, so one serves every suite of this process."""

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        if event in AUDITED and active:
            active[-1].audit(event, arguments)

    sys.addaudithook(audit)


@contextlib.contextmanager
def guarded(bridge: Bridge, sources: Mapping[str, str]) -> Iterator[None]:
    guard = Guard(bridge, sources)
    start_auditing()
    sys.path_hooks.insert(0, guard.path_hook)
    active.append(guard)
    try:
        yield
    finally:
        active.remove(guard)
        sys.path_hooks.remove(guard.path_hook)
