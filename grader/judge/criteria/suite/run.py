"""Run a criterion's tests to the end, in as many sandboxes as that takes.

When a test ends the sandbox, the remaining tests start again from collection in a fresh one, so
no test inherits another's broken state, and no proxy outlives its object. Pytest runs in a fork of
the judge each time, so that nothing that one run does to its helpers or libraries reaches the next.
"""

import contextlib
import hashlib
import math
import signal
from collections.abc import Callable, Collection

from msgspec import Struct
from msgspec.structs import replace

from grader.assignment.criteria import SuiteCriterion
from grader.bridge.channel import Garbled
from grader.bridge.trusted import endings
from grader.bridge.trusted.connection import Bridge
from grader.errors import GraderError
from grader.intake import take_in
from grader.judge.forking import in_a_fork
from grader.judge.runner.outcomes import Collected, Outcome, RunRequest
from grader.judge.runner.split import run_split
from grader.judge.sandboxes import SandboxFactory
from grader.sandbox.clock import clock
from grader.sandbox.watched import Allowance
from grader.source.student_code import Sources, read_sources
from grader.source.suite_files import HIDDEN_FOLDER
from grader.submission import Entry
from grader.testing.host import ReplayRequest
from grader.text.files import files_under

# After these a sandbox may still answer, but not as it would have done.
NEED_FRESH_SANDBOX = ("memory", "disk", "endless_recursion")
# pytest-timeout waits this much longer than the watch on the sandbox, which can name the line.
BACKSTOP_MARGIN_SECONDS = 2
STOPPED = "Your code stopped the tests before they were over."
# Really slept where code may notice a sleep that was skipped, and in case it did so unforeseen.
REAL_SLEEP_SECONDS, SECOND_OPINIONS_SLEEP_SECONDS = 10, 3
DRAWING = ("random", "numpy")
COLLECTION = -1  # in place of a test's position

Wanted = Callable[[Collected], bool]


class Batch(Struct):
    """What came of one sandbox."""

    tests: list[Collected]
    outcomes: dict[int, Outcome]  # in the order in which they ran
    collection_failure: Outcome | None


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
    ) -> None:
        """For the tests in `patient`, the bridge may take all the time that is left.

        `prelude` is a suite whose tests belong to another run, and here only set the scene.
        """
        self._criterion, self._suites, self._sandboxes = criterion, suites, sandboxes
        self._sources, self._deadline, self.wanted = sources, deadline, wanted
        self.is_shared = criterion.isolation == "shared"
        self._replay, self._patient, self._prelude = replay, patient, prelude
        self.is_hidden = any(criterion.suites[suite] for suite in suites)
        facts = sandboxes.files.facts(suites)
        # A suite that reads a clock would see that no time had passed.
        may_notice = facts.reads_the_systems_clock or sources.reads_the_systems_clock
        self._sleeps = math.inf if facts.reads_a_clock else may_notice * REAL_SLEEP_SECONDS
        self._least_sleep = 0
        self._suite_seeds = facts.seeds
        self._sandbox_seeds = facts.seeds or sandboxes.files.provided_seeds or sources.seeds
        # In one process there is one generator. It gives the numbers of whichever side draws.
        self.suite_draws = not facts.modules.isdisjoint(DRAWING)
        imported = {*sources.imported, *sandboxes.files.provided_imports}
        self.student_draws = any(name.partition(".")[0] in DRAWING for name in imported)
        self._batches: list[list[int]] = []  # the tests that each sandbox ran
        self._top_folder = sandboxes.assignment.folder  # of what a shared run is given
        self._running: int | None = None
        self._queue: list[int] | None = None  # None until this sandbox has collected
        self.tests: list[Collected] = []
        self.outcomes: dict[int, Outcome] = {}
        self.collection_failure: Outcome | None = None

    def run(self) -> "SuiteRun":
        while self.seconds_left > 0 and not self.is_decided:
            finished = len(self.outcomes)
            self._run_batch()
            if not self._remaining() or len(self.outcomes) == finished:
                break
        return self

    def leading_to(self, position: int) -> list[Collected]:
        """The tests that ran in the same sandbox, up to and including this one."""
        ran = next(ran for ran in self._batches if position in ran)
        return [self.tests[n] for n in ran[: ran.index(position) + 1]]

    def again(self, tests: list[Collected], replay: ReplayRequest, seconds: float) -> "SuiteRun":
        return SuiteRun(
            self._criterion,
            self._suites,
            self._sandboxes,
            self._sources,
            clock.now() + seconds,
            tests.__contains__,
            replay,
            prelude=self._prelude,
        ).run()

    def in_shared(self, wanted: Wanted, *, thorough: bool = True) -> "SuiteRun | None":
        """The same suites beside the student's code. With `thorough`, no failure ends them."""
        stops = self._criterion.all_or_nothing and not thorough
        criterion = replace(self._criterion, isolation="shared", all_or_nothing=stops)
        run = self._errand(criterion, self._sources, wanted)
        run._least_sleep = SECOND_OPINIONS_SLEEP_SECONDS
        # It changes no score, so a machine on which it cannot run goes without.
        with contextlib.suppress(GraderError), clock.stopped():
            return run.run()
        return None

    def on_solution(self, wanted: Wanted) -> "SuiteRun":
        assignment = self._sandboxes.assignment
        solution = take_in(Entry("solution", assignment.folder / "solution"), assignment)
        thorough = replace(self._criterion, all_or_nothing=False)
        with self._sandboxes.staging(solution.files), clock.stopped():
            return self._errand(thorough, read_sources(solution, assignment), wanted).run()

    def _errand(self, criterion: SuiteCriterion, sources: Sources, wanted: Wanted) -> "SuiteRun":
        deadline = clock.now() + self._sandboxes.spare_seconds()
        return SuiteRun(
            criterion,
            self._suites,
            self._sandboxes,
            sources,
            deadline,
            wanted,
            prelude=self._prelude,
        )

    @property
    def is_collected(self) -> bool:
        return bool(self.tests) or not (self.collection_failure or self.seconds_left <= 0)

    @property
    def results(self) -> list[tuple[Collected, Outcome | None]]:
        """Each test, with no outcome if it never ran."""
        pairs = ((test, self.outcomes.get(n)) for n, test in enumerate(self.tests))
        return [pair for pair in pairs if not self._is_prelude(pair[0])]

    @property
    def all_outcomes(self) -> dict[int, Outcome]:
        failure = {COLLECTION: self.collection_failure} if self.collection_failure else {}
        return failure | self.outcomes

    def text_of(self, file: str) -> str:
        return self._sandboxes.files.text(self._sandboxes.assignment.folder / file)

    @property
    def seconds_left(self) -> float:
        return self._deadline - clock.now()

    def _is_prelude(self, test: Collected) -> bool:
        return bool(self._prelude) and test.suite == self._prelude

    def _remaining(self) -> list[int]:
        return [n for n, t in enumerate(self.tests) if n not in self.outcomes and self.wanted(t)]

    @property
    def is_decided(self) -> bool:
        return any(map(self.decides, self.outcomes.values()))

    def decides(self, outcome: Outcome) -> bool:
        is_failure = outcome.status == "failed" and self._criterion.all_or_nothing
        return is_failure or outcome.status == "error"

    def _begin_step(self, name: str, sleeps: float) -> None:
        # The student's code must not draw the numbers that the suite draws.
        self._sandboxes.begin_step(digest(name), hidden=self.is_hidden, sleeps=sleeps)

    def _allowance(self, processor_seconds: float, *, patient: bool = False) -> Allowance:
        usual = self._sandboxes.allowance(processor_seconds, self.seconds_left)
        return usual._replace(elapsed_seconds=self.seconds_left) if patient else usual

    def _run_batch(self) -> None:
        self._begin_step(" ".join(self._suites), max(self._sleeps, self._least_sleep))
        self._sandboxes.launcher(shared=self.is_shared)  # a fork could not keep one that it started
        if self._sandboxes.machine.forks and not self.is_shared:
            batch = in_a_fork(self._run_in_one_sandbox, Batch)
        else:
            batch = self._run_in_one_sandbox()
        self.tests = self.tests or batch.tests
        self.outcomes |= batch.outcomes
        self.collection_failure = batch.collection_failure
        self._batches.append(list(batch.outcomes))

    def _run_in_one_sandbox(self) -> Batch:
        sandboxes = self._sandboxes
        self._queue = self._running = None
        finished, is_first = set(self.outcomes), not self.tests
        if self.is_shared:
            sandboxes.workspace.stage_suite(self._files_to_share())
        self._bridge = bridge = sandboxes.connect(shared=self.is_shared)
        try:
            # In collection a suite imports the student's code and may already call it.
            seconds = sandboxes.limits.import_seconds + self._criterion.timeout
            bridge.begin(self._allowance(seconds))
            (self._run_shared if self.is_shared else self._run_split)(bridge)
            self._fail_what_was_not_reported()
        finally:
            bridge.close()
            if self.is_shared:
                sandboxes.workspace.stage_suite({})
        outcomes = {n: outcome for n, outcome in self.outcomes.items() if n not in finished}
        return Batch(self.tests if is_first else [], outcomes, self.collection_failure)

    def _request(self) -> RunRequest:
        sandboxes, assignment = self._sandboxes, self._sandboxes.assignment
        root = assignment.folder
        if self.is_shared:
            root = sandboxes.workspace.suite / root.relative_to(self._top_folder)
        boards = assignment.boards and (root / "boards" if self.is_shared else assignment.boards)
        elapsed = self._allowance(
            self._criterion.timeout, patient=bool(self._patient)
        ).elapsed_seconds
        # Without signals pytest-timeout could only end the whole judge.
        has_backstop = sandboxes.machine.forks and hasattr(signal, "SIGALRM") and not self.is_shared
        own = sandboxes.files.facts_in(assignment.folder / suite for suite in self._suites)
        return RunRequest(
            root=str(root),
            suites=self._suites,
            boards=str(boards) if boards else None,
            temporary=str(sandboxes.workspace.temporary),
            backstop_seconds=elapsed + BACKSTOP_MARGIN_SECONDS if has_backstop else 0,
            replay=self._replay,
            inspects=own.inspects,
            imports_star=own.imports_star,
            seeds=self._sandbox_seeds if self.is_shared else self._suite_seeds,
            draws=self.suite_draws or not self.is_shared,
        )

    def _run_split(self, bridge: Bridge) -> None:
        files = self._sandboxes.files
        run_split(
            self._request(),
            self,
            bridge,
            self._sandboxes,
            self._sources,
            facts=files.facts(self._suites),
            suite_text=files.text_of(self._suites),
            imported=self._sources.imported | files.provided_imports,
            shadowable=files.shadowable,
            uses_packages=bool(files.packages_of(self._suites) - {"grader", "pytest"}),
        )

    def _run_shared(self, bridge: Bridge) -> None:
        from grader.judge.runner.shared import run_shared

        run_shared(self._request(), self, bridge, self._sandboxes)

    def _files_to_share(self) -> dict[str, bytes]:
        files, assignment = self._sandboxes.files, self._sandboxes.assignment
        paths = [*files.used_by(self._suites), *files.data_for(hidden=self.is_hidden).values()]
        outside = files.outside(self._suites)
        self._top_folder = files.top_folder(outside)
        shared = {path: path for path in (*paths, *outside)}
        if assignment.boards:
            for path in files_under(assignment.boards):
                name = path.relative_to(assignment.boards)
                if self.is_hidden or HIDDEN_FOLDER not in name.parts:
                    shared[assignment.folder / "boards" / name] = path
        return {
            place.relative_to(self._top_folder).as_posix(): path.read_bytes()
            for place, path in shared.items()
        }

    def _fail_what_was_not_reported(self) -> None:
        """A result that was not recorded is never a pass."""
        if self._bridge.ending or self.is_shared:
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
        elif self._queue is None and self.collection_failure is None:
            self.not_collected(outcome)

    # What follows is called by pytest's run, which in shared isolation may be lying.

    def not_collected(self, outcome: Outcome) -> None:
        if outcome.status not in ("failed", "error"):
            raise Garbled("a failure that is none")
        self.collection_failure = self._with_output(outcome)

    def collected(self, tests: list[Collected]) -> list[int]:
        if self._queue is not None:
            raise Garbled("collected twice")
        self.tests = self.tests or tests
        self._queue = self._remaining() if len(tests) == len(self.tests) else []
        return self._queue[:]

    def begin(self, position: int) -> None:
        if not self._queue or self._running is not None or self._queue.pop(0) != position:
            raise Garbled("out of turn")
        self._running = position
        self._begin_step(self.tests[position].id, self._sleeps / 2)
        is_patient = self.tests[position].id in self._patient
        self._bridge.begin(self._allowance(self._criterion.timeout, patient=is_patient))
        if is_patient:
            self._bridge.refunds.lift_cap()
        if not self._sandbox_seeds:
            self._sandboxes.seed(self._bridge)

    def finish(self, position: int, outcome: Outcome) -> bool:
        if position != self._running:
            raise Garbled("out of turn")
        bridge, self._running = self._bridge, None
        bridge.check_limits()
        if bridge.ending and outcome.status == "passed":
            outcome = Outcome(status="failed", problem=bridge.ending)
        if not bridge.running:
            ended = bridge.sandbox.end()
            was_busy = ended.breach == "elapsed" and not ended.waited
            outcome.overran = was_busy or (
                ended.breach == "processor" and bridge.refunds.are_capped
            )
        self.outcomes[position] = self._with_output(outcome)
        is_unusable = outcome.problem and (
            outcome.problem.cause in NEED_FRESH_SANDBOX or bridge.activity.disclosed
        )
        if self._is_prelude(self.tests[position]):
            outcome = self.outcomes[position] = Outcome(status="excused")
        is_over = is_unusable or self.decides(outcome)
        return bridge.running and not is_over and self.seconds_left > 0

    def _with_output(self, outcome: Outcome) -> Outcome:
        if outcome.status == "failed":
            outcome.problem = outcome.problem or endings.problem("exit", STOPPED)
            shown = any(picture.shows_output for picture in outcome.problem.pictures)
            outcome.problem.output = "" if shown else str(self._bridge.activity.transcript)
        return outcome


def digest(name: str) -> str:
    return hashlib.sha256(name.encode(errors="replace")).hexdigest()
