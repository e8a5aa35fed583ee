"""pytest, started and waiting for its suites.

Starting costs more than most suites do, and is the same for every student, so a worker does it
before it forks. Nothing of a suite's is loaded until `run`: collection may read a student's
values, and must happen anew for each. All our use of pytest's private parts for that is here.
"""

import contextlib
import os
import sys
from pathlib import Path
from types import CodeType
from typing import Any

import pytest
import pytest_timeout
from _pytest.assertion import rewrite
from _pytest.config import _prepareconfig

from grader.bridge.judge.console import Discard

UNNEEDED_PLUGINS = (
    "cacheprovider debugging doctest faulthandler junitxml pastebin setuponly "
    "setupplan stepwise terminalprogress threadexception unraisableexception"
)

waiting: list["Standby"] = []  # each serves one run
rewritten: dict[Path, CodeType] = {}


class DebuggingOptions:
    def pytest_addoption(self, parser: pytest.Parser) -> None:
        # pytest's support for unittest reads these, though their plugin is left out.
        parser.addoption("--pdb", dest="usepdb", action="store_true")
        parser.addoption("--trace", action="store_true")


class Standby:
    def __init__(self, root: str, temporary: str) -> None:
        self.place = root, temporary
        options = [
            *("-c", os.devnull, "--rootdir", root, "--confcutdir", root, "--noconftest"),
            *("-qq", "-s", "--no-header", "--no-summary", "--tb=no", "--disable-plugin-autoload"),
            *(f"-pno:{name}" for name in UNNEEDED_PLUGINS.split()),
            *(f"--basetemp={temporary}", "--timeout=0", root),
        ]
        with contextlib.redirect_stdout(Discard()):  # pytest's own report goes nowhere
            self.config = _prepareconfig(options, [pytest_timeout, DebuggingOptions()])
            self.session = pytest.Session.from_config(self.config)
            self.config._do_configure()
            self.config.hook.pytest_sessionstart(session=self.session)
        self._import_hook = self.config.pluginmanager.rewrite_hook
        sys.meta_path.remove(self._import_hook)  # type: ignore[arg-type]

    def rewrite_asserts(self, file: Path, *_: object) -> CodeType:
        """Kept in memory: a cache on disk would keep a copied assignment's old paths."""
        if file not in rewritten:
            rewritten[file] = rewrite._rewrite_test(file, self.config)[1]
        return rewritten[file]

    def run(self, suites: list[str], plugin: object, backstop_seconds: float) -> None:
        config, session = self.config, self.session
        config.args = suites
        vars(config)["_env_timeout"] = backstop_seconds
        sys.meta_path.insert(0, self._import_hook)  # type: ignore[arg-type]
        with pytest.MonkeyPatch.context() as patches:
            patches.setattr(rewrite, "_read_pyc", self.rewrite_asserts)
            patches.setattr(rewrite, "try_makedirs", lambda folder: False)
            patches.setenv("PYTEST_VERSION", pytest.__version__)
            try:
                config.pluginmanager.register(plugin)
                self._load_conftests(suites)
                config.hook.pytest_collection(session=session)
                config.hook.pytest_runtestloop(session=session)
            finally:
                with contextlib.suppress(BaseException):  # a fixture's tear-down, after the verdict
                    config.hook.pytest_sessionfinish(session=session, exitstatus=0)
                config._ensure_unconfigure()

    def _load_conftests(self, suites: list[str]) -> None:
        """As at pytest's own start: they may name plugins, and hear that the session begins."""
        manager = self.config.pluginmanager
        earlier = manager.get_plugins()
        manager._configured = False
        options: dict[str, Any] = {"pyargs": False, "noconftest": False, "importmode": "prepend"}
        root = self.config.rootpath
        manager._set_initial_conftests(
            suites,
            rootpath=root,
            confcutdir=root,
            invocation_dir=root,
            consider_namespace_packages=False,
            **options,
        )
        manager._configured = True
        manager.subset_hook_caller("pytest_sessionstart", earlier)(session=self.session)


def take_standby(root: str, temporary: str) -> Standby:
    if waiting and waiting[-1].place == (root, temporary):
        return waiting.pop()
    return Standby(root, temporary)
