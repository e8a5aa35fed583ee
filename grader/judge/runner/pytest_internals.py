"""All our use of the private parts of pytest and pytest-timeout.

Most of it serves to start pytest ahead of time. Starting costs more than most suites do, and is the
same for every student, so a worker does it before it forks. Nothing of a suite's is loaded until
`run`: collection may read a student's values, and must happen anew for each.
"""

import ast
import contextlib
import os
import signal
import sys
from collections.abc import Callable, Generator
from pathlib import Path
from traceback import walk_tb
from types import CodeType, FrameType
from typing import Any

import pytest
import pytest_timeout
from _pytest.assertion import rewrite
from _pytest.assertion import util as assertion_hooks
from _pytest.config import ConftestImportFailure, _prepareconfig
from _pytest.monkeypatch import derive_importpath
from _pytest.runner import runtestprotocol

from grader.bridge.trusted.console import Discard
from grader.bridge.trusted.exact_types import use_exact_types
from grader.sandbox.clock import clock
from grader.testing.buffering import BufferedUnittest

UNNEEDED_PLUGINS = (
    "cacheprovider debugging doctest faulthandler junitxml pastebin setuponly "
    "setupplan stepwise terminalprogress threadexception unraisableexception"
)
LEAST_ALARM_SECONDS = 0.05

waiting: list["PreparedPytest"] = []  # each serves one run of this process, and of every fork of it
rewritten: dict[Path, CodeType] = {}


class DebuggingOptions:
    def pytest_addoption(self, parser: pytest.Parser) -> None:
        # pytest's support for unittest reads these, though their plugin is left out.
        parser.addoption("--pdb", dest="usepdb", action="store_true")
        parser.addoption("--trace", action="store_true")


class WorkClockTimer:
    """Has pytest-timeout go by the work clock, which neither load nor a pause moves on."""

    @pytest.hookimpl(wrapper=True)
    def pytest_timeout_set_timer(self, settings: Any) -> Generator[None, object, object]:
        is_set = yield
        if settings.method == "signal" and callable(expire := signal.getsignal(signal.SIGALRM)):
            deadline = clock.now() + settings.timeout

            def on_alarm(number: int, frame: FrameType | None) -> None:
                if (left := deadline - clock.now()) > 0 and clock.counts_waiting:
                    signal.setitimer(signal.ITIMER_REAL, max(left, LEAST_ALARM_SECONDS))
                else:
                    expire(number, frame)

            signal.signal(signal.SIGALRM, on_alarm)
        return is_set


class PreparedPytest:
    def __init__(self, root: str, temporary: str) -> None:
        self.place = root, temporary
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


def take_prepared(root: str, temporary: str) -> PreparedPytest:
    if waiting and waiting[-1].place == (root, temporary):
        return waiting.pop()
    return PreparedPytest(root, temporary)


def run_test(
    item: pytest.Item,
    next_item: pytest.Item | None,
    on_comparison: Callable[[str, object, object], None],
) -> None:
    """Set-up, the test and tear-down. `on_comparison` is given each failed `assert a == b`."""
    # Formatting a failure costs more than the test did, and we word it ourselves.
    vars(item).update(repr_failure=lambda *_, **__: "", _repr_failure_py=lambda *_, **__: "")
    assertion_hooks._reprcompare = on_comparison
    runtestprotocol(item, log=False, nextitem=next_item)


def collection_error(report: pytest.CollectReport) -> BaseException | None:
    """What was raised while a file or a class was collected."""
    raised = vars(report)["call"].excinfo
    return unwrapped(raised.value) if raised else None


def unwrapped(error: BaseException) -> BaseException:
    """The error behind pytest's own, for a file that could not be imported."""
    is_wrapper = isinstance(error, pytest.Collector.CollectError | ConftestImportFailure)
    return (error.__cause__ or error) if is_wrapper else error


def patch_target(dotted: str) -> tuple[object, str]:
    """The owner and the attribute that `monkeypatch.setattr("os.getcwd", ...)` means."""
    name, owner = derive_importpath(dotted, raising=False)
    return owner, name


def is_time_limit(error: BaseException) -> bool:
    """Whether pytest-timeout raised it. A suite's own `pytest.fail` gives the same class."""
    handler = pytest_timeout.timeout_sigalrm.__code__
    return any(frame.f_code is handler for frame, _ in walk_tb(error.__traceback__))
