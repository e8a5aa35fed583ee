"""Whether a suite that runs beside the student's code has changed what no new process inherits."""

import builtins
import datetime
import decimal
import gc
import getpass
import math
import os
import random
import secrets
import sys
import time
from collections.abc import Callable, Iterator
from traceback import walk_stack
from types import ModuleType

# A suite may assign to these directly. Patches by mock and monkeypatch are seen anywhere.
WATCHED = (random, time, datetime, math, os, secrets, getpass)
OFTEN_ASSIGNED = tuple(module.__name__ for module in WATCHED)
SET_FOR_EACH_RUN = ("stdin", "stdout", "stderr", "argv", "path")
TOOLS = ("_pytest", "pytest", "pluggy", "grader")
LISTENING = frozenset(
    "caplog assertLogs assertNoLogs recwarn warns assertWarns assertWarnsRegex".split()
)


class Surroundings:
    """Made before the tests run."""

    def __init__(self) -> None:
        self._namespaces = [(module, dict(vars(module))) for module in (builtins, *WATCHED)]
        self._modules = dict(sys.modules)
        self._settings = settings()

    def are_changed(self, is_students: Callable[[str], object]) -> bool:
        """A patch of a student's module does not count, since a program imports that afresh."""
        if is_listening() or settings() != self._settings:
            return True
        if self._has_assignment() or self._has_fake_module():
            return True
        for owner, name in active_patches():
            module = owner if isinstance(owner, ModuleType) else module_of(owner)
            is_set_anyway = owner is sys and name in SET_FOR_EACH_RUN
            if module is None or is_set_anyway or is_ours(getattr(owner, name, None)):
                continue
            file = getattr(module, "__file__", None)
            if module.__name__.partition(".")[0] not in TOOLS and not (file and is_students(file)):
                return True
        return False

    def _has_assignment(self) -> bool:
        return any(
            vars(module).get(name) is not value and not is_ours(vars(module).get(name))
            for module, before in self._namespaces
            for name, value in before.items()
            if name[0] != "_"
        )

    def _has_fake_module(self) -> bool:
        return any(
            module is not self._modules.get(name, self)
            and getattr(module, "__spec__", None) is None
            for name, module in list(sys.modules.items())
            if "." not in name and not name.startswith(("_", "cython_"))
        )


def is_ours(value: object) -> bool:
    """A patch of the grader's own. One that passes for a library's function shows in its type."""
    makers = filter(None, map(module_of, (value, type(value))))
    return any(maker.__name__.startswith("grader.") for maker in makers)


def is_listening() -> bool:
    """Whether the test that called us may be waiting for log records or warnings."""
    codes = [frame.f_code for frame, _ in walk_stack(sys._getframe())]
    return any(not LISTENING.isdisjoint(code.co_names + code.co_varnames) for code in codes)


def settings() -> tuple[object, ...]:
    context = decimal.getcontext()
    return sys.getrecursionlimit(), context.prec, context.rounding


def module_of(value: object) -> ModuleType | None:
    name = getattr(value, "__module__", None)
    return sys.modules.get(name) if isinstance(name, str) else None


def active_patches() -> Iterator[tuple[object, str]]:
    """The owner and name of each. Neither tool keeps a list, so their objects are looked for."""
    mock_patch = getattr(sys.modules.get("unittest.mock"), "_patch", None)
    monkeypatch = getattr(sys.modules.get("pytest"), "MonkeyPatch", None)
    for patcher in gc.get_referrers(*filter(None, [mock_patch, monkeypatch])):
        if type(patcher) is mock_patch and hasattr(patcher, "target"):
            yield patcher.target, patcher.attribute
        elif type(patcher) is monkeypatch:
            yield from ((owner, name) for owner, name, _ in getattr(patcher, "_setattr", ()))
