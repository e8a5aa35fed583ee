"""A file that a suite loads by its path runs in the sandbox, if student code could write it."""

import contextlib
import os
import runpy
import sys
from collections.abc import Iterator
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any

import pytest

from grader.assignment import module_name
from grader.bridge.trusted.connection import Bridge
from grader.bridge.trusted.importing import ProxyModule, load
from grader.bridge.trusted.links import is_proxy
from grader.probes import by_path
from grader.sandbox.plan import TEMPORARY
from grader.testing.locations import below, exists, joined
from grader.testing.redirecting import locate


@contextlib.contextmanager
def student_files_by_path(bridge: Bridge) -> Iterator[None]:
    """Any other way to run such a file is stopped by the guards."""
    plan, real_exec = bridge.plan, SourceFileLoader.exec_module
    real_run_module, real_run_path = runpy.run_module, runpy.run_path

    def name_of(path: Any) -> str | None:
        place = os.path.realpath(path)
        return below(place, plan["scratch"]) or below(place, plan["code"])

    def exec_module(loader: SourceFileLoader, module: ModuleType) -> None:
        __tracebackhide__ = True
        if not (file := name_of(loader.path)):
            real_exec(loader, module)
        elif is_proxy(module):
            bridge.request("call_library", by_path.__name__, by_path.run_again.__name__, module)
        else:
            run_there(bridge, module, file)

    def run_module(
        mod_name: str, init_globals: Any = None, run_name: Any = None, alter_sys: bool = False
    ) -> Any:
        __tracebackhide__ = True
        if mod_name.partition(".")[0] not in plan["modules"]:
            return real_run_module(mod_name, init_globals, run_name, alter_sys)
        return bridge.request("run", mod_name, run_name, init_globals)

    def module_at(path: Path) -> str:
        """The one in the sandbox, or "". Elsewhere a file of the student's is known by its name."""
        file = name_of(locate(path)) or ""
        is_in_place = file and exists(locate(path)) and not file.startswith(f"{TEMPORARY}/")
        if not is_in_place and path.stem in plan["modules"] and path.parent.name != "solution":
            return path.stem
        is_module = file.endswith(".py") and "." not in file.removesuffix(".py")
        return module_name(file) if is_module else ""

    def run_path(path_name: Any, init_globals: Any = None, run_name: Any = None) -> Any:
        __tracebackhide__ = True
        if not (module := module_at(Path(path_name))):
            return real_run_path(path_name, init_globals, run_name)
        return bridge.request("run", module, run_name or "<run_path>", init_globals)

    with pytest.MonkeyPatch.context() as patches:
        patches.setattr(SourceFileLoader, "exec_module", exec_module)
        patches.setattr(runpy, "run_module", run_module)
        patches.setattr(runpy, "run_path", run_path)
        yield


def run_there(bridge: Bridge, module: ModuleType, file: str) -> None:
    """The suite's empty module becomes a proxy."""
    __tracebackhide__ = True
    name, names = module.__name__, vars(module)
    given = [(key, names.pop(key)) for key in list(names) if not key.startswith("__")]
    path, as_handed_in = (joined(bridge.plan[folder], file) for folder in ("scratch", "code"))
    request = (name, path, sys.modules.get(name) is module, *given)
    observed = bridge.activity.observed
    bridge.request("call_library", by_path.__name__, by_path.run_file.__name__, *request)
    bridge.activity.observed = observed or bool(given)  # no more than an import does
    handle, _ = load(bridge, by_path.LATEST, "once")
    module.__file__ = as_handed_in if exists(as_handed_in) else path
    module.__class__ = ProxyModule
    bridge.wire.adopt(module, handle)
