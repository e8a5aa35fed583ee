"""A pytest that is started ahead of time.

Starting costs more than most suites do, and is the same for every student, so a worker does it
before it forks. Nothing of a suite's is loaded until `run`: collection may read a student's values,
so only a `Template`, which checks that it did not, may share it between students.
"""

import ast
import contextlib
import os
import sys
from collections.abc import Callable
from pathlib import Path
from types import CodeType
from typing import Any

import pytest
import pytest_timeout
from _pytest import main, python
from _pytest.assertion import rewrite
from _pytest.config import _prepareconfig
from _pytest.pathlib import scandir

from grader.bridge.trusted.console import Discard
from grader.bridge.trusted.exact_types import use_exact_types
from grader.judge.runner.pytest_internals.timer import WorkClockTimer
from grader.testing.buffering import BufferedUnittest

UNNEEDED_PLUGINS = (
    "cacheprovider debugging doctest faulthandler junitxml pastebin setuponly "
    "setupplan stepwise terminalprogress threadexception unraisableexception"
)

waiting: list["PreparedPytest"] = []  # each serves one run of this process, and of every fork of it
rewritten: dict[Path, CodeType] = {}


class DebuggingOptions:
    def pytest_addoption(self, parser: pytest.Parser) -> None:
        # pytest's support for unittest reads these, though their plugin is left out.
        parser.addoption("--pdb", dest="usepdb", action="store_true")
        parser.addoption("--trace", action="store_true")


class PreparedPytest:
    def __init__(self, root: str, temporary: str, reporter: Any) -> None:
        """`reporter` is our own plugin."""
        self.place, self.reporter = (root, temporary), reporter
        self.edits: dict[Path, Callable[[ast.Module], None]] = {}  # to suites, for this run alone
        self.plugins: list[str] = []  # to be loaded for this run
        options = [
            *("-c", os.devnull, "--rootdir", root, "--confcutdir", root, "--noconftest"),
            *("-qq", "-s", "--no-header", "--no-summary", "--tb=no", "--disable-plugin-autoload"),
            *(f"-pno:{name}" for name in UNNEEDED_PLUGINS.split()),
            *(f"--basetemp={temporary}", "--timeout=0", root),
        ]
        plugins = [pytest_timeout, DebuggingOptions(), WorkClockTimer(), BufferedUnittest()]
        with contextlib.redirect_stdout(Discard()):  # pytest's own report goes nowhere
            self.config = _prepareconfig(options, plugins)
            self.session = pytest.Session.from_config(self.config)
            self.config._do_configure()
            self.config.hook.pytest_sessionstart(session=self.session)
        self._import_hook = self.config.pluginmanager.rewrite_hook
        sys.meta_path.remove(self._import_hook)  # type: ignore[arg-type]
        self.config.pluginmanager.register(reporter)

    def leave_out_logging(self) -> None:
        """For suites that log nothing: the plugin takes a tenth of a short test's time."""
        self.config.pluginmanager.unregister(name="logging-plugin")

    def close_files(self) -> None:
        """The logging plugin holds the null device open, as its log file."""
        plugin: Any = self.config.pluginmanager.get_plugin("logging-plugin")
        plugin.log_file_handler.setStream(Discard()).close()

    def rewrite_asserts(self, file: Path, *_: object) -> CodeType:
        """Kept in memory: a cache on disk would keep a copied assignment's old paths."""
        edit = self.edits.get(file)
        if file in rewritten and not edit:
            return rewritten[file]
        source = file.read_bytes()
        tree = ast.parse(source, str(file))
        if edit:
            edit(tree)
        use_exact_types(tree)
        rewrite.rewrite_asserts(tree, source, str(file), self.config)
        code = compile(tree, str(file), "exec", dont_inherit=True)
        return code if edit else rewritten.setdefault(file, code)

    def run(self, suites: list[str], backstop_seconds: float) -> None:
        config, session = self.config, self.session
        config.args = suites
        vars(config)["_env_timeout"] = backstop_seconds
        sys.meta_path.insert(0, self._import_hook)  # type: ignore[arg-type]
        with pytest.MonkeyPatch.context() as patches:
            patches.setattr(rewrite, "_read_pyc", self.rewrite_asserts)
            patches.setattr(rewrite, "try_makedirs", lambda folder: False)
            patches.setenv("PYTEST_VERSION", pytest.__version__)
            try:
                self._load_conftests(suites)
                self._collect(suites)
                config.hook.pytest_runtestloop(session=session)
            finally:
                with contextlib.suppress(BaseException):  # a fixture's tear-down, after the verdict
                    config.hook.pytest_sessionfinish(session=session, exitstatus=0)
                config._ensure_unconfigure()

    def _collect(self, suites: list[str]) -> None:
        """pytest would weigh every file in the folders above the suites, and then drop it."""
        paths = [Path(os.path.normpath(suite)) for suite in suites]
        wanted = {os.path.normcase(place) for path in paths for place in (path, *path.parents)}

        def on_the_way(*arguments: Any) -> list[os.DirEntry[str]]:
            return [one for one in scandir(*arguments) if os.path.normcase(one.path) in wanted]

        with pytest.MonkeyPatch.context() as patches:
            for module in (main, python):
                patches.setattr(module, "scandir", on_the_way)
            self.config.hook.pytest_collection(session=self.session)

    def _load_conftests(self, suites: list[str]) -> None:
        """As at pytest's own start: they may name plugins, and hear that the session begins."""
        manager = self.config.pluginmanager
        earlier = manager.get_plugins()
        manager._configured = False
        for name in self.plugins:
            manager.import_plugin(name)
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


def take_prepared(root: str, temporary: str, make_reporter: Callable[[], Any]) -> PreparedPytest:
    if waiting and waiting[-1].place == (root, temporary):
        return waiting.pop()
    return PreparedPytest(root, temporary, make_reporter())
