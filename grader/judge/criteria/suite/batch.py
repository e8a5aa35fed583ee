"""Run as many of a criterion's tests as one sandbox lasts for."""

import itertools
import signal
from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path

from msgspec import Struct

from grader.assignment.criteria import SuiteCriterion
from grader.bridge.channel import Garbled
from grader.bridge.trusted import endings
from grader.bridge.trusted.connection import Bridge
from grader.judge.criteria.suite.chance import Habits, students_seed
from grader.judge.criteria.suite.marks import extra_functions, is_chosen
from grader.judge.forking import in_a_fork
from grader.judge.runner.outcomes import Collected, Listener, Outcome, RunRequest
from grader.judge.runner.split import run_split
from grader.judge.sandboxes import SandboxFactory
from grader.sandbox.clock import clock
from grader.sandbox.watched import Allowance
from grader.source.extra_imports import functions_in
from grader.source.facts import parse
from grader.source.student_code import Sources
from grader.source.suite_files import HIDDEN_FOLDER
from grader.testing.host import ReplayRequest
from grader.text.files import files_under

# After these a sandbox may still answer, but not as it would have done.
NEED_FRESH_SANDBOX = ("memory", "disk", "endless_recursion")
# pytest-timeout waits this much longer than the watch on the sandbox, which can name the line.
BACKSTOP_MARGIN_SECONDS = 2
STOPPED = "Your code stopped the tests before they were over."

Wanted = Callable[[Collected], bool]
# Runs the tests in place of pytest, for a kind of criterion whose tests are data.
Driver = Callable[["Task", Listener, Bridge], None]


@dataclass(frozen=True)
class Task:
    """What is the same for every sandbox of a run."""

    criterion: SuiteCriterion
    suites: list[str]
    sandboxes: SandboxFactory
    sources: Sources
    deadline: float
    wanted: Wanted
    habits: Habits
    replay: ReplayRequest | None = None
    patient: Collection[str] = ()  # tests for which the bridge may take all the time that is left
    prelude: str = ""  # a suite whose tests belong to another run, and here only set the scene
    least_sleep: float = 0  # seconds that are really slept, whatever the habits
    driver: Driver | None = None
    extra: bool = False  # it is for the tests that are extra credit, and no others
    late_imports: bool = False  # each function of the suite imports the student's names itself
    is_proven: bool = False  # the solution passes these suites

    @property
    def is_shared(self) -> bool:
        return self.criterion.isolation == "shared"

    @property
    def is_hidden(self) -> bool:
        return any(self.criterion.suites[suite] for suite in self.suites)

    @property
    def seconds_left(self) -> float:
        return self.deadline - clock.now()

    def runs(self, test: Collected) -> bool:
        return is_chosen(test, self.criterion) and self.wanted(test)

    def is_prelude(self, test: Collected) -> bool:
        return bool(self.prelude) and test.suite == self.prelude

    def is_ended_by(self, outcome: Outcome) -> bool:
        is_failure = outcome.status == "failed" and self.criterion.all_or_nothing
        return is_failure or outcome.status == "error"


class Batch(Struct):
    """What came of one sandbox."""

    tests: list[Collected] = []  # if they were not known before
    outcomes: dict[int, Outcome] = {}  # in the order in which they ran
    collection_failure: Outcome | None = None


def run_batch(task: Task, known: list[Collected], finished: Collection[int]) -> Batch:
    """In a fork, so that nothing that it does to its helpers or libraries reaches the next."""
    runner = BatchRunner(task, known, finished)
    runner.begin_step(" ".join(task.suites), max(task.habits.sleeps, task.least_sleep))
    task.sandboxes.launcher(shared=task.is_shared)  # a fork could not keep one that it started
    if not task.driver and task.sandboxes.files.tools_of(task.suites):
        task.sandboxes.launcher(shared=True)
    forks = task.sandboxes.machine.forks and not task.is_shared
    return in_a_fork(runner.run, Batch) if forks else runner.run()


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
        root = self._share_files() if task.is_shared else sandboxes.assignment.folder
        self._bridge = sandboxes.connect(shared=task.is_shared)
        try:
            # In collection a suite imports the student's code and may already call it.
            seconds = sandboxes.limits.import_seconds + task.criterion.timeout
            self._bridge.begin(self._allowance(seconds))
            if task.driver:
                task.driver(task, self, self._bridge)
            else:
                (self._run_shared if task.is_shared else self._run_split)(self._request(root))
            self._fail_what_was_not_reported()
        finally:
            self._bridge.close()
            if task.is_shared:
                sandboxes.workspace.stage_suite({})
        return self._batch

    def _allowance(self, processor_seconds: float, *, patient: bool = False) -> Allowance:
        left = self._task.seconds_left
        usual = self._task.sandboxes.allowance(processor_seconds, left)
        return usual._replace(elapsed_seconds=left) if patient else usual

    def _request(self, root: Path) -> RunRequest:
        task, sandboxes, habits = self._task, self._task.sandboxes, self._task.habits
        assignment = sandboxes.assignment
        boards = assignment.boards and (root / "boards" if task.is_shared else assignment.boards)
        longest = self._allowance(task.criterion.timeout, patient=bool(task.patient))
        # Without signals pytest-timeout could only end the whole judge.
        has_backstop = sandboxes.machine.forks and hasattr(signal, "SIGALRM") and not task.is_shared
        own = sandboxes.files.facts_in(assignment.folder / suite for suite in task.suites)
        files = sandboxes.files
        facts, packages = files.facts(task.suites), files.of_packages(task.suites)
        lints = facts.uses_linter or packages.uses_linter
        names_places = facts.names_places or packages.names_places or lints
        data = files.working_files if task.is_hidden else files.public_working_files
        return RunRequest(
            root=str(root),
            suites=task.suites,
            boards=str(boards) if boards else None,
            temporary=str(sandboxes.workspace.temporary),
            backstop_seconds=has_backstop * (longest.elapsed_seconds + BACKSTOP_MARGIN_SECONDS),
            has_own_process=task.is_shared or sandboxes.machine.forks,
            replay=task.replay,
            watched=assignment.watched,
            inspects=own.inspects,
            imports_star=own.imports_star,
            # In one process there is one generator. It gives the numbers of whichever side draws.
            seeds=habits.anyone_seeds if task.is_shared else habits.suite_seeds,
            draws=habits.suite_draws or not task.is_shared,
            extra_tests=self._importing_for_themselves(),
            modules=sandboxes.files.modules,
            plugins=files.plugins_of(task.suites),
            files=assignment.settings.all_files,
            names_places=names_places,
            laid_out=[*data, *files.provided, *assignment.settings.all_files],
            is_proven=task.is_proven,
            has_namesakes=names_places and files.has_namesakes,
            linter_configs=files.linter_configs if lints else None,
        )

    def _importing_for_themselves(self) -> dict[str, list[str]]:
        task, files = self._task, self._task.sandboxes.files
        if not task.late_imports:
            return extra_functions(task.criterion, task.suites, files)
        trees = {one: parse(files.text(files.assignment.folder / one)) for one in task.suites}
        return {one: [name for name, _ in functions_in(trees[one].body)] for one in trees}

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
            uses_packages=bool(files.packages_of(task.suites) - {"grader", "pytest"}),
        )

    def _run_shared(self, request: RunRequest) -> None:
        from grader.judge.runner.shared import run_shared

        run_shared(request, self, self._bridge, self._task.sandboxes)

    def _share_files(self) -> Path:
        """Return the place of the assignment's folder in the sandbox's copy."""
        task, sandboxes = self._task, self._task.sandboxes
        files, assignment = sandboxes.files, sandboxes.assignment
        outside = files.outside(task.suites)
        data = files.data_for(hidden=task.is_hidden).values()
        named = itertools.filterfalse(sandboxes.is_private, files.named_by(task.suites))
        shared = {path: path for path in (*files.used_by(task.suites), *named, *data, *outside)}
        if assignment.boards:
            for path in files_under(assignment.boards):
                name = path.relative_to(assignment.boards)
                if task.is_hidden or HIDDEN_FOLDER not in name.parts:
                    shared[assignment.folder / "boards" / name] = path
        top = files.top_folder(outside)
        sandboxes.workspace.stage_suite(
            {place.relative_to(top).as_posix(): path.read_bytes() for place, path in shared.items()}
        )
        return sandboxes.workspace.suite / assignment.folder.relative_to(top)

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
        left = enumerate(self._tests if len(tests) == len(self._tests) else [])
        self._queue = [n for n, test in left if n not in self._finished and self._task.runs(test)]
        return self._queue[:]

    def begin(self, position: int) -> None:
        if not self._queue or self._running is not None or self._queue.pop(0) != position:
            raise Garbled("out of turn")
        task, test, self._running = self._task, self._tests[position], position
        least_sleep = 0 if self._queue else task.least_sleep  # for the last test's programs
        self.begin_step(test.id, max(task.habits.sleeps, least_sleep) / 2)
        self._bridge.begin(self._allowance(task.criterion.timeout, patient=test.id in task.patient))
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
        if task.is_prelude(self._tests[position]):
            outcome = Outcome(status="excused")
        self._batch.outcomes[position] = outcome
        is_over = is_unusable or task.is_ended_by(outcome)
        return bridge.running and not is_over and task.seconds_left > 0

    def _with_output(self, outcome: Outcome) -> Outcome:
        if outcome.status == "failed":
            outcome.problem = outcome.problem or endings.problem("exit", STOPPED)
            shown = outcome.problem.dialogue or any(
                picture.shows_output for picture in outcome.problem.pictures
            )
            outcome.problem.output = "" if shown else str(self._bridge.activity.transcript)
        return outcome
