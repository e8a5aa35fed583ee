"""Tell whether collecting a suite learnt of the student's work by any way but the bridge."""

import os
import threading
from types import FrameType
from typing import Any

from grader.judge.criteria.suite.task import Task
from grader.sandbox import workspace

# Python raises no audit event when it asks after a file.
ASKING_AFTER_FILES = frozenset(
    "access exists fstat getctime getmtime getsize is_dir is_file is_symlink isdir isfile islink "
    "lexists lstat readlink samefile stat statvfs".split()
)
HARMLESS_EVENTS = frozenset(
    "array.__new__ builtins.id code.__new__ compile exec function.__new__ import marshal.loads "
    "object.__delattr__ object.__getattr__ object.__setattr__ os.putenv os.unsetenv "
    "sys._getframe sys._getframemodulename".split()
)
READING_EVENTS = ("open", "os.listdir", "os.scandir")
WRITING = os.O_WRONLY | os.O_RDWR


def may_be_watched(task: Task) -> bool:
    """Not if the suite has ways to a file or to the time that raise no event."""
    files = task.sandboxes.files
    facts = files.facts_in(files.reached_from(task.suites))
    has_packages = files.packages_of(task.suites) - {"gradescope_utils", "grader", "pytest"}
    return not (has_packages or facts.reads_a_clock or facts.names & ASKING_AFTER_FILES)


class CollectionWatch:
    """Hears audit events. Any that it does not know to be harmless counts."""

    def __init__(self, task: Task) -> None:
        self._workspace = f"{task.sandboxes.workspace.root}{os.sep}"
        self.saw_something = False

    def hear(self, event: str, arguments: tuple[Any, ...], caller: FrameType) -> None:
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
