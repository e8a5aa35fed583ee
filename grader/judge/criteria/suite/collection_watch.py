"""Tell whether collecting a suite learnt of the student's work by any way but the bridge."""

import os
import sys
import threading
from datetime import date
from traceback import walk_stack
from types import FrameType
from typing import Any

from grader.bridge.trusted import guards
from grader.judge.criteria.suite.task import Task
from grader.sandbox import workspace
from grader.testing import redirecting

HARMLESS_EVENTS = frozenset(
    "array.__new__ builtins.id code.__new__ compile exec function.__new__ import marshal.loads "
    "object.__delattr__ object.__getattr__ object.__setattr__ os.putenv os.unsetenv "
    "sys._getframe sys._getframemodulename sys.setprofile".split()
)
READING_EVENTS = ("open", "os.listdir", "os.scandir")
WRITING = os.O_WRONLY | os.O_RDWR
# Python raises no audit event when it asks after a file, reads a clock or sets an alarm.
OF_THE_SYSTEM = ("posix", "time", "_signal")
HARMLESS_CALLS = frozenset("fspath getcwd getpid listdir open putenv scandir unsetenv".split())
TODAY = ("now", "today", "utcnow")
MAKING_A_PATH = ("realpath", "resolve")
OUR_OWN = ("grader", "_pytest", "pluggy", "importlib")
IN_PYTHON = {"gradescope_utils", "grader", "pytest"}


def may_be_watched(task: Task) -> bool:
    """Not if the suite has a package, whose compiled code may read a file unseen."""
    return task.sandboxes.files.packages_of(task.suites) <= IN_PYTHON


class CollectionWatch:
    """Whatever it does not know to be harmless counts."""

    def __init__(self, task: Task) -> None:
        self._workspace = f"{task.sandboxes.workspace.root}{os.sep}"
        self.saw_something = False

    def start(self) -> None:
        guards.listeners.append(self._hear)
        sys.setprofile(self._see_call)

    def stop(self) -> None:
        self.saw_something |= sys.getprofile() != self._see_call
        sys.setprofile(None)
        guards.listeners.clear()

    def _hear(self, event: str, arguments: tuple[Any, ...], caller: FrameType) -> None:
        is_ours = caller.f_globals is vars(workspace)  # it looks over the working folder
        if event in HARMLESS_EVENTS or is_ours:
            return
        if threading.current_thread() is threading.main_thread():  # the others watch the sandbox
            self.saw_something |= not self._reads_elsewhere(event, arguments)

    def _reads_elsewhere(self, event: str, arguments: tuple[Any, ...]) -> bool:
        if event not in READING_EVENTS or not isinstance(arguments[0], str | os.PathLike):
            return False
        if event == "open" and arguments[2] & WRITING:
            return False
        return not f"{os.path.realpath(arguments[0])}{os.sep}".startswith(self._workspace)

    def _see_call(self, frame: FrameType, event: str, function: Any) -> None:
        if event == "c_call" and _asks_the_system(function) and _is_the_suites(frame):
            self.saw_something = True


def _asks_the_system(function: Any) -> bool:
    name, owner = function.__name__, function.__self__
    if name in TODAY:
        return type(owner) is type and issubclass(owner, date)
    is_harmless = name in HARMLESS_CALLS or name.startswith("_path_")
    return function.__module__ in OF_THE_SYSTEM and not is_harmless


def _is_the_suites(innermost: FrameType) -> bool:
    """Whether it made this call, by itself or through the standard library."""
    for frame in (innermost, *(caller for caller, _ in walk_stack(innermost.f_back))):
        module = str(frame.f_globals.get("__name__"))
        package = module.partition(".")[0]
        if frame.f_globals is vars(redirecting):
            continue
        if package in OUR_OWN or package.startswith("_frozen_importlib"):
            return False
        if package not in sys.stdlib_module_names:
            return True
        if frame.f_code.co_name in MAKING_A_PATH:
            return False
    return False
