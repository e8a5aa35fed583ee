"""Run a criterion's tests to the end, in as many sandboxes as that takes.

When a test ends the sandbox, the remaining tests start again from collection in a fresh one, so
no test inherits another's broken state, and no proxy outlives its object.
"""

import contextlib
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

from msgspec import structs

from grader.assignment.criteria import SuiteCriterion
from grader.errors import GraderError
from grader.intake import take_in
from grader.judge.criteria.suite.batch import Batch, BatchRunner
from grader.judge.criteria.suite.chance import habits_of
from grader.judge.criteria.suite.marks import is_chosen, is_extra
from grader.judge.criteria.suite.task import Driver, Task, Wanted
from grader.judge.criteria.suite.templates import templates
from grader.judge.forking import in_a_fork
from grader.judge.gates.parts import parts_of_notebooks
from grader.judge.runner.outcomes import Collected, Outcome
from grader.judge.sandboxes import SandboxFactory
from grader.sandbox.clock import clock
from grader.source.student_code import Sources, read_sources
from grader.submission import Entry, Submission
from grader.testing.host import ReplayRequest

COLLECTION = -1  # in place of a test's position
SECOND_OPINIONS_SLEEP_SECONDS = 3  # in case a skipped sleep was noticed in a way not foreseen


def run_batch(task: Task, known: list[Collected], finished: Collection[int]) -> Batch:
    """In a fork, so that nothing that it does to its helpers or libraries reaches the next."""
    runner = BatchRunner(task, known, finished)
    runner.begin_step(" ".join(task.suites), max(task.habits.sleeps, task.least_sleep))
    task.sandboxes.launcher(shared=task.is_shared)  # a fork could not keep one that it started
    if not task.driver and task.sandboxes.files.tools_of(task.suites):
        task.sandboxes.launcher(shared=True)
    if task.is_shared or not task.sandboxes.machine.forks:
        return runner.run()
    return templates.run(task, known, finished) or in_a_fork(runner.run, Batch)


class SuiteRun:
    def __init__(
        self,
        criterion: SuiteCriterion,
        suites: list[str],
        sandboxes: SandboxFactory,
        sources: Sources,
        deadline: float,
        wanted: Wanted,
        replay: ReplayRequest | None = None,
        *,
        patient: Collection[str] = (),
        prelude: str = "",
        driver: Driver | None = None,
        extra: bool = False,
        is_proven: bool = False,
    ) -> None:
        habits = habits_of([] if driver else suites, sandboxes.files, sources)
        self.task = Task(
            criterion,
            suites,
            sandboxes,
            sources,
            deadline,
            wanted,
            habits,
            replay,
            patient,
            prelude,
            driver=driver,
            extra=extra,
            is_proven=is_proven,
        )
        self._batches: list[list[int]] = []  # the tests that each sandbox ran
        self.tests: list[Collected] = []
        self.outcomes: dict[int, Outcome] = {}
        self.collection_failure: Outcome | None = None

    def run(self, first: Batch | None = None) -> "SuiteRun":
        """`first` is what came of its first sandbox, where that has been run already."""
        while first or (self.seconds_left > 0 and not self.is_decided):
            batch, first = first or run_batch(self.task, self.tests, self.outcomes), None
            if self._may_do_without_a_name(batch.collection_failure):
                self.task = replace(self.task, late_imports=True)
                continue
            self.tests = self.tests or batch.tests
            self.outcomes |= batch.outcomes
            self.collection_failure = batch.collection_failure
            self._batches.append(list(batch.outcomes))
            left = (test for n, test in enumerate(self.tests) if n not in self.outcomes)
            if not batch.outcomes or not any(map(self.task.runs, left)):
                break
        return self

    def _may_do_without_a_name(self, failure: Outcome | None) -> bool:
        """Where problems stand alone, `from hw import f, g` must not cost the tests of `f`."""
        task = self.task
        is_missing = bool(failure and failure.problem and failure.problem.cause == "missing_name")
        gates = task.sandboxes.assignment.settings.gates
        stand_alone = gates.scope == "criterion" and gates.spare_other_names
        is_first_try = not (task.late_imports or task.driver)
        return is_missing and stand_alone and is_first_try and not task.criterion.all_or_nothing

    @property
    def seconds_left(self) -> float:
        return self.task.seconds_left

    @property
    def is_decided(self) -> bool:
        return any(map(self.task.is_ended_by, self.outcomes.values()))

    @property
    def is_collected(self) -> bool:
        return bool(self.tests) or not (self.collection_failure or self.seconds_left <= 0)

    @property
    def results(self) -> list[tuple[Collected, Outcome | None]]:
        """Each test, with no outcome if it never ran."""
        pairs = ((test, self.outcomes.get(n)) for n, test in enumerate(self.tests))
        own = (pair for pair in pairs if is_extra(pair[0], self.task.criterion) == self.task.extra)
        chosen = (pair for pair in own if is_chosen(pair[0], self.task.criterion))
        return [pair for pair in chosen if not self.task.is_prelude(pair[0])]

    @property
    def all_outcomes(self) -> dict[int, Outcome]:
        failure = {COLLECTION: self.collection_failure} if self.collection_failure else {}
        return failure | self.outcomes

    def leading_to(self, position: int) -> list[Collected]:
        """The tests that ran in the same sandbox, up to and including this one."""
        ran = next(ran for ran in self._batches if position in ran)
        return [self.tests[n] for n in ran[: ran.index(position) + 1]]

    def again(self, tests: list[Collected], replay: ReplayRequest, seconds: float) -> "SuiteRun":
        return self._but(tests.__contains__, seconds, replay=replay)

    def alone(self, test: Collected) -> Outcome | None:
        """Its outcome in a fresh sandbox, with no test before it."""
        return next(iter(self._but(test.__eq__, self.seconds_left).outcomes.values()), None)

    def in_shared(self, wanted: Wanted, *, thorough: bool = True) -> "SuiteRun | None":
        """The same suites beside the student's code. With `thorough`, no failure ends them."""
        if self.task.driver:  # all of the test ran beside that code already
            return None
        stops = self.task.criterion.all_or_nothing and not thorough
        shared = structs.replace(self.task.criterion, isolation="shared", all_or_nothing=stops)
        seconds, sleep = self.task.sandboxes.spare_seconds(), SECOND_OPINIONS_SLEEP_SECONDS
        # It changes no score, so a machine on which it cannot run goes without.
        with contextlib.suppress(GraderError), clock.stopped():
            return self._but(wanted, seconds, criterion=shared, least_sleep=sleep)
        return None

    def with_files(self, texts: Mapping[str, str], wanted: Wanted, seconds: float) -> "SuiteRun":
        """On a copy of the student's work in which these files are replaced."""
        sandboxes = self.task.sandboxes
        files = {**sandboxes.staged, **{name: text.encode() for name, text in texts.items()}}
        sources = read_sources(Submission(id="", files=files), sandboxes.assignment)
        with sandboxes.staging(files, sandboxes.parts):
            return self._but(wanted, seconds, sources=sources)

    def on_solution(self, wanted: Wanted) -> "SuiteRun":
        sandboxes, assignment = self.task.sandboxes, self.task.sandboxes.assignment
        solution = take_in(Entry("solution", assignment.folder / "solution"), assignment)
        sources = read_sources(solution, assignment)
        parts = parts_of_notebooks(solution, sources)
        with sandboxes.staging(solution.files, parts), clock.stopped():
            return self._but(
                wanted,
                sandboxes.spare_seconds(),
                criterion=structs.replace(self.task.criterion, all_or_nothing=False),
                sources=sources,
                habits=habits_of(self.task.suites, sandboxes.files, sources),
            )

    def _but(self, wanted: Wanted, seconds: float, **changes: Any) -> "SuiteRun":
        """Another run, which differs in these fields of its task."""
        task = self.task
        other = SuiteRun(task.criterion, [], task.sandboxes, task.sources, 0, wanted)
        deadline = clock.now() + seconds
        other.task = replace(task, wanted=wanted, deadline=deadline, patient=(), **changes)
        return other.run()
