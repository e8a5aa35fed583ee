"""Run as many of a criterion's tests as one sandbox lasts for."""

from collections.abc import Collection

from msgspec import Struct

from grader.bridge.channel import Garbled
from grader.bridge.trusted import endings
from grader.bridge.trusted.connection import Bridge
from grader.judge.criteria.suite.chance import students_seed
from grader.judge.criteria.suite.marks import falls_short
from grader.judge.criteria.suite.request import request_for, share_files
from grader.judge.criteria.suite.task import Task
from grader.judge.runner.outcomes import Collected, Outcome, RunRequest
from grader.judge.runner.split import run_split
from grader.sandbox.watched import Allowance

# After these a sandbox may still answer, but not as it would have done.
NEED_FRESH_SANDBOX = ("memory", "disk", "endless_recursion")
# A prelude that counts is run again by itself if it fails, so a runaway there must cost little.
PRELUDE_SECONDS = 0.5
STOPPED = "Your code stopped the tests before they were over."


class Batch(Struct):
    """What came of one sandbox."""

    tests: list[Collected] = []  # if they were not known before
    outcomes: dict[int, Outcome] = {}  # in the order in which they ran
    collection_failure: Outcome | None = None


class BatchRunner:
    def __init__(self, task: Task, known: list[Collected], finished: Collection[int]) -> None:
        self._task, self._tests, self._finished = task, known, finished
        self._batch = Batch()
        self._running: int | None = None
        self._queue: list[int] | None = None  # None until the suite is collected

    def begin_step(self, name: str, sleeps: float) -> None:
        task = self._task
        task.sandboxes.begin_step(students_seed(name), hidden=task.is_hidden, sleeps=sleeps)

    def run(self) -> Batch:
        task, sandboxes = self._task, self._task.sandboxes
        root = share_files(task) if task.is_shared else sandboxes.assignment.folder
        self._bridge = self._connect()
        try:
            self._bridge.begin(self._allowance_to_collect())
            if task.driver:
                task.driver(task, self, self._bridge)
            else:
                (self._run_shared if task.is_shared else self._run_split)(request_for(task, root))
            self._fail_what_was_not_reported()
        finally:
            self._bridge.close()
            if task.is_shared:
                sandboxes.workspace.stage_suite({})
        return self._batch

    def _connect(self) -> Bridge:
        return self._task.sandboxes.connect(shared=self._task.is_shared)

    def _allowance_to_collect(self) -> Allowance:
        """In collection a suite imports the student's code, and may already call it."""
        task = self._task
        return task.allowance(task.sandboxes.limits.import_seconds + task.criterion.timeout)

    def _allowance_for(self, test: Collected) -> Allowance:
        task = self._task
        usual = task.allowance(task.criterion.timeout, patient=test.id in task.patient)
        if not (task.counts_prelude and task.is_prelude(test)):
            return usual
        return usual._replace(
            processor_seconds=min(usual.processor_seconds, PRELUDE_SECONDS),
            elapsed_seconds=min(usual.elapsed_seconds, 2 * PRELUDE_SECONDS),
        )

    def _run_split(self, request: RunRequest) -> None:
        task, files = self._task, self._task.sandboxes.files
        run_split(
            request,
            self,
            self._bridge,
            task.sandboxes,
            task.sources,
            facts=files.facts(task.suites),
            suite_text=files.text_of(task.suites),
            imported=task.sources.imported | files.provided_imports,
            shadowable=files.shadowable,
            uses_packages=bool(files.other_packages(task.suites)),
        )

    def _run_shared(self, request: RunRequest) -> None:
        from grader.judge.runner.shared import run_shared

        run_shared(request, self, self._bridge, self._task.sandboxes)

    def _fail_what_was_not_reported(self) -> None:
        """A result that was not recorded is never a pass."""
        if self._bridge.ending or self._task.is_shared:
            problem = self._bridge.ending or endings.problem("exit", STOPPED)
            outcome = Outcome(
                status="failed", problem=problem, doubt="" if self._bridge.ending else STOPPED
            )
        else:
            outcome = Outcome(
                status="error", error="The suite stopped pytest in the middle of a test."
            )
        if self._running is not None:
            self.finish(self._running, outcome)
        elif self._queue is None and self._batch.collection_failure is None:
            self.not_collected(outcome)

    # What follows is called by pytest's run, which in shared isolation may be lying.

    def not_collected(self, outcome: Outcome) -> None:
        if outcome.status not in ("failed", "error"):
            raise Garbled("a failure that is none")
        self._batch.collection_failure = self._with_output(outcome)

    def collected(self, tests: list[Collected]) -> list[int]:
        if self._queue is not None:
            raise Garbled("collected twice")
        if not self._tests:
            self._tests = self._batch.tests = tests
        # As it loads, a hidden suite may have run student code that the public one never would.
        activity = self._bridge.activity
        is_spoilt = self._task.counts_prelude and (activity.observed or activity.loaded)
        left = enumerate(self._tests if len(tests) == len(self._tests) and not is_spoilt else [])
        self._queue = [n for n, test in left if n not in self._finished and self._task.runs(test)]
        return self._queue[:]

    def begin(self, position: int) -> None:
        if not self._queue or self._running is not None or self._queue.pop(0) != position:
            raise Garbled("out of turn")
        task, test, self._running = self._task, self._tests[position], position
        least_sleep = 0 if self._queue else task.least_sleep  # for the last test's programs
        self.begin_step(test.id, max(task.habits.sleeps, least_sleep) / 2)
        self._bridge.begin(self._allowance_for(test))
        if test.id in task.patient:
            self._bridge.refunds.lift_cap()
        if not task.is_shared:
            task.sandboxes.begin_test(self._bridge, seeds=not task.habits.anyone_seeds)
        elif not task.habits.anyone_seeds:
            task.sandboxes.seed(self._bridge)

    def finish(self, position: int, outcome: Outcome) -> bool:
        if position != self._running:
            raise Garbled("out of turn")
        task, bridge, self._running = self._task, self._bridge, None
        bridge.check_limits()
        if bridge.ending and outcome.status == "passed":
            outcome = Outcome(status="failed", problem=bridge.ending)
        if not bridge.running:
            ended = bridge.sandbox.end()
            was_busy = ended.breach == "elapsed" and not ended.waited
            was_charged = ended.breach == "processor" and bridge.refunds.are_capped
            outcome.overran = was_busy or was_charged
        outcome = self._with_output(outcome)
        is_unusable = outcome.problem and (
            outcome.problem.cause in NEED_FRESH_SANDBOX or bridge.activity.disclosed
        )
        test = self._tests[position]
        is_over = bool(is_unusable) or (outcome.after_a_batch and falls_short(test, outcome))
        if task.is_prelude(test):
            is_over |= task.counts_prelude and falls_short(test, outcome)
            outcome = outcome if task.counts_prelude else Outcome(status="excused")
        self._batch.outcomes[position] = outcome
        is_over |= task.is_ended_by(outcome)
        return bridge.running and not is_over and task.seconds_left > 0

    def _with_output(self, outcome: Outcome) -> Outcome:
        if outcome.status == "failed":
            outcome.problem = outcome.problem or endings.problem("exit", STOPPED)
            shown = outcome.problem.dialogue or any(
                picture.shows_output for picture in outcome.problem.pictures
            )
            outcome.problem.output = "" if shown else str(self._bridge.activity.transcript)
        return outcome
