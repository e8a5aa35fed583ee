"""Stop a suite from running the student's files in the judge, where nothing confines them."""

import contextlib
import functools
import os
import sys
from collections.abc import Callable, Collection, Iterator
from pathlib import Path
from types import FrameType
from typing import Any

from grader.bridge.trusted.connection import Bridge
from grader.bridge.trusted.endings import USE_SHARED
from grader.probes.linting import SETTINGS_NAMING_CODE
from grader.source.facts import PYTHON, TOOLS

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
CALL_DIRECTLY = (
    "That works in neither isolation. Call the student's code directly: the criterion's `timeout` "
    "ends a test that runs too long."
)
EITHER_WAY = f"Run the student's file as `python FILE`. Or else: {USE_SHARED}"
ONLY_PYTHON = (
    "In either isolation the grader starts only Python programs and linters, with at most a "
    "shell's < and >; ruff only by `subprocess.run`. Do that step in Python, or leave the test out."
)

# These run text that may be the student's, such as a docstring or an annotation.
EVALUATING_MODULES = frozenset({"annotationlib", "code", "doctest", "inspect", "timeit", "typing"})
RUNNING_CODE = (".pyc", "entry_points.txt")
# The settings of these tools can name code to run.
OBEYING_CODE = ("mypy", "pylint")


class Guard:
    def __init__(
        self, bridge: Bridge, sources: Collection[str], suite_root: str, suite_text: str
    ) -> None:
        self._bridge = bridge
        self._root = bridge.plan["root"] + os.sep
        self._suite_root, self._suite_text = suite_root + os.sep, suite_text
        self._names = {Path(file).name for file in sources} - {"__init__.py"}
        self._compiled: tuple[object, object] = (None, None)  # the latest source, and its name

    def audit(self, event: str, arguments: tuple[Any, ...], caller: FrameType) -> None:
        if event == "compile":
            self._compiled = arguments[:2]
        elif event == "exec":
            self._check_running(getattr(arguments[0], "co_filename", ""), caller)
        elif event == "open":
            self._check_opening(*arguments[:2])
        elif event == "pickle.find_class":
            raise self._bridge.unsupported(
                "unpickles data that the student's code may have written"
            )
        elif event == "os.fork":
            raise self._bridge.impossible("forks a process, as multiprocessing does", CALL_DIRECTLY)
        else:
            raise self._refusal_to_start(program_named(event, arguments))

    def _refusal_to_start(self, program: str) -> BaseException:
        if program and not PYTHON.fullmatch(program) and program not in TOOLS:
            return self._bridge.impossible(f"starts another program, {program}", ONLY_PYTHON)
        if program:
            return self._bridge.unsupported(f"starts another program, {program}", EITHER_WAY)
        return self._bridge.unsupported("starts another program", RUN_IT_THERE)

    def _check_running(self, file: str, caller: FrameType) -> None:
        source, compiled_as = self._compiled
        if file == compiled_as and self.is_inside(file):
            raise self._bridge.unsupported("runs a student's file by its path", RUN_IT_THERE)
        by = str(caller.f_globals.get("__file__", ""))
        by_suite = (
            by.startswith(self._suite_root) and "-packages" not in by[len(self._suite_root) :]
        )
        text = source.decode(errors="replace") if isinstance(source, bytes) else source
        is_its_own = file == compiled_as and isinstance(text, str) and text in self._suite_text
        by_library = caller.f_globals.get("__name__") in EVALUATING_MODULES
        if (by_suite and not is_its_own) or (by_library and self._bridge.activity.observed):
            raise self._bridge.unsupported("evaluates text that may be the student's as code")

    def _check_opening(self, path: object, mode: object) -> None:
        if not isinstance(path, str | Path):
            return
        if str(path).endswith(RUNNING_CODE) and self.is_inside(path):
            raise PermissionError(path)
        is_config = Path(path).name.removeprefix(".") in SETTINGS_NAMING_CODE and mode in (
            "r",
            "rb",
        )
        if is_config and not sys.modules.keys().isdisjoint(OBEYING_CODE) and self.is_inside(path):
            raise self._bridge.unsupported("has a linter read settings that may be the student's")
        if Path(path).name in self._names and mode in ("r", "rb") and not Path(path).exists():
            remedy = f"Its text is at the imported module's __file__. {RUN_IT_THERE}"
            raise self._bridge.unsupported(f"looks for {Path(path).name} by its path", remedy)

    def is_inside(self, path: object) -> bool:
        if not isinstance(path, str | Path) or str(path).startswith("<"):
            return False
        return (os.path.realpath(path) + os.sep).startswith(self._root)

    def path_hook(self, entry: str) -> Any:
        """Student code writes to the working folder, which a suite may put on its import path."""
        if not self.is_inside(entry):
            raise ImportError
        return NothingHere()


def program_named(event: str, arguments: tuple[Any, ...]) -> str:
    """The first word of the command, without its folder; "" where an event has none."""
    command = {"subprocess.Popen": arguments[1:2], "os.system": arguments[:1]}.get(event) or [""]
    words = command[0] if isinstance(command[0], list | tuple) else command
    is_shell = len(words) == 3 and words[1] == "-c" and words[0] == "/bin/sh"
    first = os.fsdecode(words[2] if is_shell else next(iter(words), ""))
    return Path(first if Path(first).is_file() else first.partition(" ")[0]).name[:100]


class NothingHere:
    def find_spec(self, name: str, target: object = None) -> None:
        return None


AUDITED = frozenset({"compile", "exec", "open", "pickle.find_class", *STARTS_PROGRAM})
active: list[Guard] = []
listeners: list[Callable[[str, tuple[Any, ...], FrameType], None]] = []  # to every event


@functools.cache
def start_auditing() -> None:
    """An audit hook cannot be removed, so one serves every suite of this process."""

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        if listeners and active:
            heard, listeners[:] = listeners[:], []  # or its own events would come back to it
            try:
                heard[-1](event, arguments, sys._getframe(1))
            finally:
                listeners[:] = heard
        if event in AUDITED and active:
            active[-1].audit(event, arguments, sys._getframe(1))

    sys.addaudithook(audit)


@contextlib.contextmanager
def unguarded() -> Iterator[None]:
    """For the judge to start a sandbox in the middle of a test."""
    guards, active[:] = active[:], []
    try:
        yield
    finally:
        active[:] = guards


@contextlib.contextmanager
def guarded(
    bridge: Bridge, sources: Collection[str], suite_root: str, suite_text: str
) -> Iterator[None]:
    guard = Guard(bridge, sources, suite_root, suite_text)
    start_auditing()
    sys.path_hooks.insert(0, guard.path_hook)
    active.append(guard)
    try:
        yield
    finally:
        active.remove(guard)
        sys.path_hooks.remove(guard.path_hook)
