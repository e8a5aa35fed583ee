"""Carry a suite's changes to its own process over to the student's.

A patch of `random`, of `input` or of the environment would otherwise land in the judge and do
nothing. Before each request, whatever has changed since the last one is repeated in the sandbox.
"""

import builtins
import contextlib
import decimal
import os
import random
import sys
from collections.abc import Callable, Collection, Iterator
from os import getcwd
from pathlib import Path
from types import ModuleType
from typing import Any

import pytest

from grader.bridge.patches import ABSENT, Patch, keep_builtins, keep_in_library, swapped
from grader.bridge.protocols import Operation
from grader.bridge.trusted.connection import Bridge
from grader.bridge.trusted.exports import library_name
from grader.bridge.trusted.links import is_proxy
from grader.judge.runner.pytest_internals import patch_target
from grader.sandbox.workspace import Workspace
from grader.source.facts import Facts
from grader.testing.host import SET_BY_PYTEST
from grader.testing.surroundings import OFTEN_ASSIGNED

# For each thing, the names of which a suite must use one to change it.
LOOKED_FOR = {
    **{name: {name} for name in OFTEN_ASSIGNED},
    "builtins": {"builtins", "__builtins__"},
    "process": {"os", "argv", "modules", "decimal", "chdir", "monkeypatch", "MonkeyPatch", "patch"},
}
FORWARDED_ANYWAY = {("sys", "", name) for name in ("stdin", "stdout", "stderr", "argv", "path")}

Key = tuple[str, str, str]  # a module, the path from it to the owner, and the attribute


class PatchForwarder:
    def __init__(self, bridge: Bridge, workspace: Workspace, imported: Collection[str]) -> None:
        self._bridge = bridge
        self._workspace = workspace
        self._imported = {name.partition(".")[0] for name in imported}
        self._packages = frozenset(bridge.plan["packages"])
        self._libraries = self._imported - {*bridge.plan["modules"], "__main__"}
        self._busy = self._looks_at_process = self._forwards_logs = False
        self.has_seeded = False
        self._pending: list[tuple[Operation, tuple[object, ...]]] = []
        self._seeded: dict[str, Callable[[], object]] = {}
        # For each patched attribute: its owner, its original, and what the sandbox has now.
        self._patched: dict[Key, list[Any]] = {}
        self._lifted: list[Patch] = []  # the suite's, while a program runs
        self._namespaces: list[tuple[ModuleType, dict[str, Any]]] = []
        self._environment = dict(raw_environment())
        self._decoded_environment = dict(os.environ)
        self._arguments = list(sys.argv)
        self._folder = getcwd()
        self._rounding = self._usual_rounding = decimal_settings()
        self._recursion_limit = self._usual_recursion_limit = sys.getrecursionlimit()

    @contextlib.contextmanager
    def installed(self, suite: Facts, *, uses_packages: bool) -> Iterator[None]:
        # Looking before each request costs a third of a call, so look only for what the suite
        # could change: what it names, or anything if it uses a package such as freezegun.
        named = {
            name
            for name in LOOKED_FOR
            if uses_packages or not suite.names.isdisjoint(LOOKED_FOR[name])
        }
        self._looks_at_process = "process" in named
        with pytest.MonkeyPatch.context() as ours:
            self._notice_seeds(ours, random, "random", "getstate", "setstate")
            if "numpy" in self._imported & self._packages and suite.seeds:
                from numpy import random as numpy_random

                self._notice_seeds(ours, numpy_random, "numpy.random", "get_state", "set_state")
            if suite.uses_mock:
                self._notice_mock(ours)
            if "logging" in self._imported and suite.reads_logs:
                self._queue("forward_logging")
                self._forwards_logs = True
            self._notice_monkeypatch(ours)
            libraries = [
                sys.modules.get(name) for name in OFTEN_ASSIGNED if name in self._imported & named
            ]
            modules = [module for module in libraries if type(module) is ModuleType]
            if "builtins" in named:
                modules.append(builtins)
                keep_builtins()
            self._namespaces = [(module, dict(vars(module))) for module in modules]
            self._bridge.before_request = self.forward
            try:
                with decimal.localcontext():
                    yield
            finally:
                self._undo_assignments()

    def _undo_assignments(self) -> None:
        """A patch that a suite never took back must not reach the next suite."""
        self._find_patches()
        for (_, _, name), (owner, original, current) in self._patched.items():
            if current is not original and original is not ABSENT:
                setattr(owner, name, original)

    def forward(self) -> None:
        if self._busy or self._bridge.wire.unpacking:
            return
        self._busy, observed = True, self._bridge.activity.observed
        try:
            self._find_patches()
            self._workspace.share_scratch()
            if self._looks_at_process:
                self._find_process_changes()
            self._find_other_changes()
            while self._pending:
                name, arguments = self._pending.pop(0)
                self._bridge.request(name, *arguments)
        finally:
            self._busy, self._bridge.activity.observed = False, observed

    def in_force(self) -> dict[Key, object]:
        """The patches as of the last `forward`."""
        return {
            key: value
            for key, (_, original, value) in self._patched.items()
            if value is not original and value is not ABSENT
        }

    def repeat_in(self, program: Bridge) -> None:
        """Give a new sandbox what the test's own has been given, but for its random state."""
        if self._forwards_logs:
            program.request("forward_logging")
        if self._rounding != self._usual_rounding:
            program.request("set_rounding", *self._rounding)
        if self._recursion_limit != self._usual_recursion_limit:
            program.request("set_recursion_limit", self._recursion_limit)
        for key, value in self.in_force().items():
            program.request("patch", *key, value)
        use = program.handlers["use"]

        def use_patched(*request: object) -> object:
            with swapped(self._lifted):
                return use(*request)

        program.handlers["use"] = use_patched

    @contextlib.contextmanager
    def lifted(self) -> Iterator[None]:
        """Put the originals back in this process for a while, but for the suite's own code."""
        outer = self._lifted
        with swapped(self._bridge.wire.patches.originals.values()) as self._lifted:
            try:
                yield
            finally:
                self._lifted = outer

    def _queue(self, name: Operation, *arguments: object) -> None:
        self._pending.append((name, arguments))

    def _find_patches(self) -> None:
        for module, before in self._namespaces:
            now = vars(module)
            if now != before:
                for name, original in before.items():
                    if now.get(name, ABSENT) is not original and not name.startswith("_"):
                        self._watch(module, name, original)
                before.clear()
                before.update(now)
        for key, (owner, original, sent) in self._patched.items():
            if (value := vars(owner).get(key[2], ABSENT)) is not sent:
                self._patched[key][2] = value
                replacement = () if value is original or value is ABSENT else (value,)
                if replacement:
                    self._bridge.wire.patches.originals[key] = owner, key[2], original
                else:
                    self._bridge.wire.patches.originals.pop(key, None)
                if replacement or sent is not original:
                    self._queue("patch", *key, *replacement)

    def _find_process_changes(self) -> None:
        for name in self._libraries:
            if name in sys.modules and getattr(sys.modules[name], "__spec__", None) is None:
                self._watch_mapping(sys.modules)  # a fake was assigned there
        if raw_environment() != self._environment:
            before, now = self._decoded_environment, dict(os.environ)
            self._environment, self._decoded_environment = dict(raw_environment()), now
            names = {name for name, _ in before.items() ^ now.items()} - SET_BY_PYTEST
            if names:
                self._queue("set_environment", *((n, now.get(n)) for n in names))
        if (folder := getcwd()) != self._folder:
            if not Path(folder).is_relative_to(self._workspace.scratch):
                remedy = "Change to tmp_path instead, and list the files it needs under `data`."
                raise self._bridge.unsupported("changes to a folder of its own", remedy)
            self._folder = folder
            self._queue("call_library", "os", "chdir", folder)
        if (rounding := decimal_settings()) != self._rounding:
            self._rounding = rounding
            self._queue("set_rounding", *rounding)

    def _find_other_changes(self) -> None:
        if sys.argv != self._arguments:  # `run_script` sets it for a suite that never names it
            self._arguments = list(sys.argv)
            self._queue("set_arguments", *sys.argv)
        if (limit := sys.getrecursionlimit()) != self._recursion_limit:
            self._recursion_limit = limit
            self._queue("set_recursion_limit", limit)
        while self._seeded:
            setter, state = self._seeded.popitem()
            self._queue("call_library", *setter.rsplit(".", 1), state())

    def _watch(self, owner: object, name: str, original: object = ABSENT) -> None:
        """Called just before a patch is applied, or with the original just after."""
        if owner is builtins:
            keep_builtins()
            keep_in_library(name)
        if is_proxy(owner) or not (place := library_name(owner, self._packages)):
            return
        key = (*place, name)
        is_ours = place[0].partition(".")[0] in ("unittest", "runpy")
        if key not in self._patched and key not in FORWARDED_ANYWAY and not is_ours:
            original = vars(owner).get(name, ABSENT) if original is ABSENT else original
            self._patched[key] = [owner, original, original]

    def _watch_mapping(self, mapping: object) -> None:
        if mapping is sys.modules:
            raise self._bridge.unsupported("replaces a module in sys.modules")

    def _notice_monkeypatch(self, ours: pytest.MonkeyPatch) -> None:
        set_attribute, set_item = pytest.MonkeyPatch.setattr, pytest.MonkeyPatch.setitem

        def noticed_setattr(
            patcher: Any, target: Any, name: Any, *more: Any, **options: Any
        ) -> Any:
            if isinstance(target, str):
                self._watch(*patch_target(target))
            else:
                self._watch(target, name)
            return set_attribute(patcher, target, name, *more, **options)

        def noticed_setitem(patcher: Any, dic: Any, name: Any, value: Any) -> None:
            self._watch_mapping(dic)
            set_item(patcher, dic, name, value)

        ours.setattr(pytest.MonkeyPatch, "setitem", noticed_setitem)
        ours.setattr(pytest.MonkeyPatch, "setattr", noticed_setattr)

    def _notice_mock(self, ours: pytest.MonkeyPatch) -> None:
        from unittest import mock

        patcher: Any = mock._patch
        dict_patcher: Any = mock.patch.dict
        get_original, patch_dict = patcher.get_original, dict_patcher._patch_dict

        def noticed_get_original(patch: Any) -> Any:
            self._watch(patch.getter(), patch.attribute)
            return get_original(patch)

        def noticed_patch_dict(patch: Any) -> None:
            self._watch_mapping(sys.modules if patch.in_dict == "sys.modules" else patch.in_dict)
            patch_dict(patch)

        ours.setattr(patcher, "get_original", noticed_get_original)
        ours.setattr(dict_patcher, "_patch_dict", noticed_patch_dict)

    def _notice_seeds(
        self, ours: pytest.MonkeyPatch, module: ModuleType, name: str, getter: str, setter: str
    ) -> None:
        """The state goes one way only, or student code could choose a suite's random inputs."""
        state = getattr(module, getter)

        def noticed(function: Callable[..., None]) -> Callable[..., None]:
            def seed(*arguments: Any, **keywords: Any) -> None:
                function(*arguments, **keywords)
                self._seeded[f"{name}.{setter}"] = state
                self.has_seeded = True

            return seed

        for attribute in ("seed", setter):
            ours.setattr(module, attribute, noticed(getattr(module, attribute)))


def decimal_settings() -> tuple[int, str]:
    context = decimal.getcontext()
    return context.prec, context.rounding


def raw_environment() -> Any:
    """The dictionary behind os.environ, which is compared in a microsecond."""
    return getattr(os.environ, "_data", os.environ)
