"""Make a bare interpreter into the one that a student expects."""

import faulthandler
import importlib
import os
import signal
import site
import sys
from collections.abc import Callable, Sequence
from importlib.machinery import EXTENSION_SUFFIXES, ModuleSpec, PathFinder
from typing import Any

from grader.bridge.sandboxed import namesakes
from grader.probes import screenless
from grader.sandbox.plan import MEGABYTE, SECCOMP, Plan

# What a thread's stack shrinks to when many threads run.
THREAD_STACK_BYTES = 2 * MEGABYTE
COMMONLY_IMPORTED = ("__future__", "linecache", "pkgutil", "tokenize")
UNLOADABLE = (
    "{}, under `packages`, cannot be imported there ({}). If it needs another package, "
    "install that and list it too."
)

unloadable: list[str] = []  # each sandbox says so, since the zygote has no way to


class AllowedPackages:
    """Finds the packages that the assignment allows, and none of their neighbours."""

    def __init__(self, folders: dict[str, str], readable: Sequence[str] = ()) -> None:
        self._folders = folders
        self._records = [path for path in readable if path.endswith(".dist-info")]

    def find_distributions(self, context: Any = None) -> list[Any]:
        """For a package that looks up its version or its plugins, as flake8 does."""
        from importlib.metadata import Distribution

        def plain(name: str) -> str:
            return name.lower().replace("-", "_").replace(".", "_")

        found, name = map(Distribution.at, self._records), getattr(context, "name", None)
        return [one for one in found if name is None or plain(one.metadata["Name"]) == plain(name)]

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: object = None
    ) -> ModuleSpec | None:
        if name not in self._folders:
            return None
        from importlib.util import spec_from_file_location

        # The folder itself may not be listed, so look for the usual forms directly.
        place = os.path.join(self._folders[name], name)  # noqa: PTH118
        endings = (*EXTENSION_SUFFIXES, ".py")
        for file in (stem + end for stem in (f"{place}{os.sep}__init__", place) for end in endings):
            if os.path.exists(file):  # noqa: PTH110
                return spec_from_file_location(name, file)
        return PathFinder.find_spec(name, [self._folders[name]])


def prepare_interpreter(plan: Plan) -> None:
    """What is the same for every sandbox."""
    if plan["layers"]:
        make_up_for_confinement(plan)
    sys.meta_path.append(AllowedPackages(plan["tools"] | plan["packages"], plan["read"]))
    screenless.draw_nowhere()
    for name in (*COMMONLY_IMPORTED, *plan["preload"]):
        module, _, function = name.partition(":")
        try:
            loaded = importlib.import_module(module)
        except Exception as error:
            if module.partition(".")[0] not in plan["packages"] or function:
                raise
            reason = " ".join(f"{type(error).__name__}: {error}".split())
            unloadable.append(UNLOADABLE.format(module, reason))
            continue
        if function:
            getattr(loaded, function)(plan)
    site.setquit()
    site.setcopyright()
    site.sethelper()
    sys.argv[:] = ["python"]
    sys.dont_write_bytecode = True


def make_up_for_confinement(plan: Plan) -> None:
    """Before any package is loaded, since one may keep references to what this replaces."""
    from grader.bridge.sandboxed import account, file_calls, file_locks, threads  # for Linux only

    account.invent(home=plan["scratch"])
    threads.ration_stacks(plan["memory_mb"] * MEGABYTE, THREAD_STACK_BYTES)
    threads.keep_semaphores_private()
    if SECCOMP in plan["layers"]:
        file_locks.keep_locks_inside()
    for name in file_calls.OTHER_WAYS:
        file_calls.put_in_place(name, harmless_in_scratch(getattr(os, name), plan))


def prepare_sandbox(plan: Plan) -> None:
    if unloadable:
        os.write(2, unloadable[0].encode(errors="replace"))
        os._exit(1)
    faulthandler.enable(2)
    if hasattr(faulthandler, "register"):
        faulthandler.register(signal.SIGUSR1, 2)
    namesakes.make_way(plan)
    # Code may look for its data beside the main program.
    sys.modules["__main__"].__file__ = f"{plan['scratch']}{os.sep}__main__.py"


def harmless_in_scratch(function: Callable[..., None], plan: Plan) -> Callable[..., None]:
    """A function of `os` that seccomp refuses everywhere, made to work in the scratch folder."""
    from grader.bridge.sandboxed.file_calls import StandIn

    return StandIn(function) if SECCOMP in plan["layers"] else function
