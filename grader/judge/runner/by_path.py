"""A file that a suite loads by its path runs in the sandbox, if student code could write it."""

import contextlib
import os
import runpy
import sys
from collections.abc import Iterator
from importlib.machinery import SourceFileLoader
from types import ModuleType
from typing import Any

import pytest

from grader.assignment import module_name
from grader.bridge.trusted.connection import Bridge
from grader.bridge.trusted.importing import ProxyModule, load
from grader.bridge.trusted.links import is_proxy
from grader.probes import by_path
from grader.testing.locations import below, exists, joined
from grader.testing.redirecting import locate


@contextlib.contextmanager
def student_files_by_path(bridge: Bridge) -> Iterator[None]:
    """Any other way to run such a file is stopped by the guards."""
    plan, real_exec, real_run = bridge.plan, SourceFileLoader.exec_module, runpy.run_path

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

    def run_path(path_name: Any, init_globals: Any = None, run_name: Any = None) -> Any:
        __tracebackhide__ = True
        file = name_of(locate(path_name)) or ""
        if not file.endswith(".py") or "." in file.removesuffix(".py"):
            return real_run(path_name, init_globals, run_name)
        return bridge.request("run", module_name(file), run_name or "<run_path>", init_globals)

    with pytest.MonkeyPatch.context() as patches:
        patches.setattr(SourceFileLoader, "exec_module", exec_module)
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
