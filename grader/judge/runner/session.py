"""Drive pytest over the suites, and report each test's outcome as it finishes."""

import contextlib
import functools
import os
import sys
import traceback
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import Any

import pytest

from grader.judge.runner.assertions import Comparison
from grader.judge.runner.blame import SKIPS, Fault, TestObserver, blame
from grader.judge.runner.decorators import describe_tests, points_set_by
from grader.judge.runner.outcomes import Listener, Outcome, RunRequest
from grader.judge.runner.pytest_internals import collection_error, unwrapped
from grader.judge.runner.pytest_internals.items import run_test
from grader.judge.runner.pytest_internals.prepared import take_prepared
from grader.judge.runner.refusals import refusal_behind
from grader.probes.seeding import seed_randomness
from grader.results import Problem
from grader.source.extra_imports import move_imports
from grader.testing import host


def run_pytest(request: RunRequest, observer: TestObserver, listener: Listener) -> None:
    suites = [str(Path(request.root, suite)) for suite in request.suites]
    observer.boards = Path(request.boards) if request.boards else None
    observer.watched, observer.allows_batches = request.watched, request.allows_batches
    tidily = contextlib.nullcontext() if request.has_own_process else leaving_no_trace(request.root)
    with tidily, pytest.MonkeyPatch.context() as patches:
        patches.setattr(host, "current", observer)
        sys.path.append(request.root)  # as under `python -m pytest` in the assignment's folder
        if request.draws:
            seed_randomness(" ".join(request.suites))
        plugin = None
        try:
            prepared = take_prepared(request.root, request.temporary, Reporter)
            plugin = prepared.reporter.begin(request, observer, listener)
            for suite, tests in request.extra_tests.items():
                edit = functools.partial(move_imports, tests=tests, modules=request.modules)
                prepared.edits[Path(request.root, suite)] = edit
            prepared.plugins = request.plugins
            prepared.run(suites, request.backstop_seconds)
        except BaseException as error:
            traceback.print_exc(file=sys.__stderr__)  # for the log, if it is a grader error
            # In the middle of a test this is ignored, and the listener notices the missing result.
            plugin = plugin or Reporter().begin(request, observer, listener)
            plugin.not_collected(unwrapped(error), "")


@contextlib.contextmanager
def leaving_no_trace(root: str) -> Iterator[None]:
    """The next run must import its suites afresh, into the same surroundings."""
    modules, path, environment = set(sys.modules), sys.path[:], dict(os.environ)
    limit, folder, arguments = sys.getrecursionlimit(), Path.cwd(), sys.argv[:]
    try:
        yield
    finally:
        for name in sys.modules.keys() - modules:
            file = str(getattr(sys.modules[name], "__file__", None) or "")
            if file.startswith(root) and "-packages" not in file[len(root) :]:
                del sys.modules[name]
        sys.path[:], sys.argv = path, arguments
        sys.setrecursionlimit(limit)
        os.chdir(folder)
        if os.environ != environment:
            os.environ.clear()
            os.environ.update(environment)


class Reporter:
    """A pytest plugin. It is registered before the run is known, since that takes a while."""

    def begin(self, request: RunRequest, observer: TestObserver, listener: Listener) -> "Reporter":
        self._root, self._observer, self._listener = request.root, observer, listener
        self._replay, self._seeds_each_test = request.replay, request.draws and not request.seeds
        self._compared: Comparison | None = None
        self._outcome: Outcome | None = None
        self._error: BaseException | None = None
        self._ran = self._skips_depend_on_student = False
        self._reported = False
        return self

    def pytest_collectstart(self, collector: pytest.Collector) -> None:
        """A hidden suite may have the same file name as the public one."""
        if isinstance(collector, pytest.Module):
            self._observer.begin_collecting()
            namesake = getattr(sys.modules.get(collector.path.stem), "__file__", None) or ""
            if namesake.startswith(self._root) and Path(namesake) != collector.path:
                del sys.modules[collector.path.stem]

    @pytest.hookimpl(tryfirst=True)
    def pytest_pycollect_makeitem(self, obj: object) -> list[Any] | None:
        """What a suite imports from the student is never a test, whatever its name."""
        return [] if self._observer.is_students(obj) else None

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> Generator[None, Any, Any]:
        report = yield
        error = collection_error(report)
        if error is not None and (report.failed or isinstance(collector, pytest.Module)):
            self.not_collected(error, collector.nodeid.partition("::")[0])
        return report

    def not_collected(self, error: BaseException, suite: str) -> None:
        if self._reported:
            return
        self._reported = True
        if isinstance(error, SKIPS) and isinstance(error.__context__, ImportError):
            error = error.__context__
        outcome = self._observer.review(blame(Fault(error), self._observer, self._root), error)
        if outcome.status == "excused":
            outcome = Outcome(status="error", error=f"{suite} skips all its tests: {error}")
        outcome.suite, outcome.refused = suite, outcome.refused or refusal_behind(error)
        self._listener.not_collected(outcome)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        if self._reported:
            return True
        self._reported = True
        collection = self._observer.review(Outcome(status="passed"), None)
        if collection.status != "passed":
            self._listener.not_collected(collection)
            return True
        self._skips_depend_on_student = self._observer.observed_in_collection()
        tests = describe_tests(session.items, Path(self._root))
        chosen = self._listener.collected(tests)
        for position, following in zip(chosen, [*chosen[1:], None], strict=False):
            self._listener.begin(position)
            if self._seeds_each_test:
                seed_randomness(tests[position].id)
            is_replayed = self._replay and self._replay[:2] == (
                tests[position].suite,
                tests[position].name,
            )
            self._observer.replays = host.ReplayState(self._replay if is_replayed else None)
            next_item = None if following is None else session.items[following]
            if not self._listener.finish(position, self._run(session.items[position], next_item)):
                break
        return True

    def _run(self, item: pytest.Item, next_item: pytest.Item | None) -> Outcome:
        self._observer.begin()
        self._outcome = self._error = self._compared = None
        self._ran = False
        item.ihook.pytest_runtest_protocol(item=item, nextitem=next_item)
        unrecorded = Outcome(status="error", error=f"{item.nodeid} gave no result")
        outcome = self._outcome or (Outcome(status="passed") if self._ran else unrecorded)
        outcome.points = points_set_by(item)
        outcome = self._observer.review(outcome, self._error)
        outcome.refused = outcome.refused or refusal_behind(self._error)
        outcome.recursion = self._observer.recursion
        outcome.after_a_batch = self._observer.has_batched
        replays = self._observer.replays
        outcome.replayable, outcome.stopped = replays.failed, replays.stopped
        outcome.attention += self._observer.attention
        outcome.for_marker, outcome.watched = self._observer.for_marker, self._observer.shown
        return outcome

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item, nextitem: pytest.Item | None) -> bool:
        run_test(item, nextitem, self._note_comparison)
        return True

    def _note_comparison(self, operator: str, left: object, right: object) -> None:
        self._compared = Comparison(operator, left, right)

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        """Called for set-up, the test, each subtest and tear-down. The first failure stands."""
        report = yield
        self._ran |= call.when == "call" and report.passed
        if self._outcome is None or self._outcome.status == "excused":
            self._outcome = self._outcome_of(item, call, report) or self._outcome
        return report

    def _outcome_of(
        self, item: pytest.Item, call: pytest.CallInfo[None], report: pytest.TestReport
    ) -> Outcome | None:
        error = call.excinfo.value if call.excinfo else None
        by_marker = hasattr(report, "wasxfail") and (
            item.get_closest_marker("xfail") or is_marked(item, "__unittest_expecting_failure__")
        )
        is_skipped = isinstance(error, SKIPS) and (
            (call.when == "setup" and any(map(item.get_closest_marker, ("skip", "skipif"))))
            or is_marked(item, "__unittest_skip__")
        )
        if by_marker or is_skipped:
            if is_always_excused(item) or not self._skips_depend_on_student:
                return Outcome(status="excused")
            self._observer.note_observed()
        if error is None:
            message = "This test was expected to fail, and it passed."
            failed = Outcome(
                status="failed", problem=Problem(cause="wrong_answer", message=message)
            )
            return failed if report.failed else None
        self._error = error
        return blame(Fault(error, self._compared), self._observer, self._root)


def is_always_excused(item: pytest.Item) -> bool:
    """Whether its marker has no condition, which a value of the student's could have swayed."""
    xfails = item.iter_markers("xfail")
    return (
        item.get_closest_marker("skip") is not None
        or any(not mark.args and "condition" not in mark.kwargs for mark in xfails)
        or is_marked(item, "__unittest_expecting_failure__")
    )


def is_marked(item: pytest.Item, attribute: str) -> bool:
    owner = getattr(item, "cls", None)
    return any(getattr(one, attribute, False) for one in (owner, getattr(owner, item.name, None)))
