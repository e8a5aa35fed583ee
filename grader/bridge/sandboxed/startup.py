"""Make a bare interpreter into the one that a student expects."""

import errno
import faulthandler
import importlib
import os
import signal
import site
import sys
import threading
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec, PathFinder
from typing import Any

from grader.sandbox.plan import MEGABYTE, SECCOMP, Plan

# Every thread's stack counts against the memory limit; the system's default is 8 MB.
THREAD_STACK_BYTES = 2 * MEGABYTE
COMMONLY_IMPORTED = ("__future__", "linecache", "pkgutil", "tokenize")


class AllowedPackages:
    """Finds the packages that the assignment allows, and none of their neighbours."""

    def __init__(self, folders: dict[str, str]) -> None:
        self._folders = folders

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: object = None
    ) -> ModuleSpec | None:
        if name not in self._folders:
            return None
        from importlib.util import spec_from_file_location

        # The folder itself may not be listed, so look for the usual two forms directly.
        place = os.path.join(self._folders[name], name)  # noqa: PTH118
        for file in (f"{place}{os.sep}__init__.py", f"{place}.py"):
            if os.path.exists(file):  # noqa: PTH110
                return spec_from_file_location(name, file)
        return PathFinder.find_spec(name, [self._folders[name]])


def prepare_interpreter(plan: Plan) -> None:
    """What is the same for every sandbox."""
    sys.meta_path.append(AllowedPackages(plan["packages"]))
    for name in (*COMMONLY_IMPORTED, *plan["preload"]):
        importlib.import_module(name)
    site.setquit()
    site.sethelper()
    sys.argv[:] = ["python"]
    sys.dont_write_bytecode = True
    threading.stack_size(THREAD_STACK_BYTES)
    if SECCOMP in plan["layers"]:
        os.chmod = harmless_in_scratch(os.chmod, plan)
        os.utime = harmless_in_scratch(os.utime, plan)


def prepare_sandbox(plan: Plan) -> None:
    faulthandler.enable(2)
    if hasattr(faulthandler, "register"):
        faulthandler.register(signal.SIGUSR1, 2)
    sys.path[:0] = plan["import_path"]
    for name in list(sys.modules):
        if name.partition(".")[0] in plan["modules"]:
            del sys.modules[name]


def harmless_in_scratch(function: Callable[..., None], plan: Plan) -> Callable[..., None]:
    """The kernel refuses these everywhere, but `shutil.copy` and `Path.touch` must still work."""

    def attempt(path: Any, *arguments: Any, **options: Any) -> None:
        try:
            function(path, *arguments, **options)
        except PermissionError:
            if isinstance(path, int):
                raise
            scratch = os.path.realpath(plan["scratch"]) + os.sep
            if not os.fsdecode(os.path.realpath(path)).startswith(scratch):
                raise
            if not os.path.exists(path):  # noqa: PTH110
                raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), path) from None

    return attempt
