"""Run a criterion's tests to the end, in as many sandboxes as that takes.

When a test ends the sandbox, the remaining tests start again from collection in a fresh one, so
no test inherits another's broken state, and no proxy outlives its object.
"""

import signal
import time
from collections.abc import Callable

from grader.assignment.criteria import SuiteCriterion
from grader.bridge.channel import Garbled
from grader.bridge.trusted import endings
from grader.bridge.trusted.connection import Bridge
from grader.judge.runner.outcomes import Collected, Outcome, RunRequest
from grader.judge.runner.split import run_split
from grader.judge.sandboxes import SandboxFactory
from grader.source.student_code import Sources
from grader.source.suite_files import HIDDEN_FOLDER
from grader.testing.host import ReplayRequest
from grader.text.files import files_under

# After these a sandbox may still answer, but not as it would have done.
NEED_FRESH_SANDBOX = ("memory", "disk", "endless_recursion")
# pytest-timeout waits this much longer than the watch on the sandbox, which can name the line.
BACKSTOP_MARGIN_SECONDS = 2
STOPPED = "Your code stopped the tests before they were over."


class SuiteRun:
    def __init__(
        self,
        criterion: SuiteCriterion,
        suites: list[str],
        sandboxes: SandboxFactory,
        sources: Sources,
        deadline: float,
        wanted: Callable[[Collected], bool],
        replay: ReplayRequest | None = None,
    ) -> None:
        self._criterion, self._suites, self._sandboxes = criterion, suites, sandboxes
        self._sources, self._deadline, self._wanted = sources, deadline, wanted
        self._shared = criterion.isolation == "shared"
        self._replay = replay
        self._batches: list[list[int]] = []  # the tests that each sandbox ran
        self._running: int | None = None
        self._queue: list[int] | None = None  # None until this sandbox has collected
        self.tests: list[Collected] = []
        self.outcomes: dict[int, Outcome] = {}
        self.collection_failure: Outcome | None = None

    def run(self) -> "SuiteRun":
        while self.seconds_left > 0 and not self._is_decided():
            finished = len(self.outcomes)
            self._run_in_one_sandbox()
            if not self._remaining() or len(self.outcomes) == finished:
                break
        return self

    def leading_to(self, position: int) -> list[Collected]:
        """The tests that ran in the same sandbox, up to and including this one."""
        ran = next(ran for ran in self._batches if position in ran)
        return [self.tests[n] for n in ran[: ran.index(position) + 1]]

    def again(self, tests: list[Collected], replay: ReplayRequest, seconds: float) -> "SuiteRun":
        last = (
            self._suites.index(replay.suite) if replay.suite in self._suites else len(self._suites)
        )
        suites, deadline = self._suites[: last + 1], time.monotonic() + seconds
        return SuiteRun(
            self._criterion,
            suites,
            self._sandboxes,
            self._sources,
            deadline,
            tests.__contains__,
            replay,
        ).run()

    @property
    def seconds_left(self) -> float:
        return self._deadline - time.monotonic()

    def _remaining(self) -> list[int]:
        return [n for n, t in enumerate(self.tests) if n not in self.outcomes and self._wanted(t)]

    def _is_decided(self) -> bool:
        stopping = ("error", "failed") if self._criterion.all_or_nothing else ("error",)
        return any(outcome.status in stopping for outcome in self.outcomes.values())

    def _run_in_one_sandbox(self) -> None:
        sandboxes = self._sandboxes
        self._queue = self._running = None
        self._batches.append([])
        if self._shared:
            sandboxes.workspace.stage_suite(self._files_to_share())
        self._bridge = bridge = sandboxes.connect(shared=self._shared)
        try:
            # In collection a suite imports the student's code and may already call it.
            seconds = sandboxes.limits.import_seconds + self._criterion.timeout
            bridge.begin(sandboxes.allowance(seconds, self.seconds_left))
            (self._run_shared if self._shared else self._run_split)(bridge)
            self._fail_what_was_not_reported()
        finally:
            bridge.close()
            if self._shared:
                sandboxes.workspace.stage_suite({})

    def _request(self) -> RunRequest:
        sandboxes, assignment = self._sandboxes, self._sandboxes.assignment
        root = sandboxes.workspace.suite if self._shared else assignment.folder
        boards = assignment.boards and (root / "boards" if self._shared else assignment.boards)
        elapsed = sandboxes.allowance(self._criterion.timeout, self.seconds_left).elapsed_seconds
        # Without signals pytest-timeout could only end the whole judge.
        has_backstop = sandboxes.machine.forks and hasattr(signal, "SIGALRM") and not self._shared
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
        )

    def _run_split(self, bridge: Bridge) -> None:
        files = self._sandboxes.files
        run_split(
            self._request(),
            self,
            bridge,
            self._sandboxes.workspace,
            self._sources,
            facts=files.facts(self._suites),
            suite_text=files.text_of(self._suites),
            imported=self._sources.imported | files.provided_imports,
            shadowable=files.shadowable,
            uses_packages=bool(files.packages_of(self._suites) - {"grader", "pytest"}),
        )

    def _run_shared(self, bridge: Bridge) -> None:
        from grader.judge.runner.shared import run_shared

        run_shared(self._request(), self, bridge)

    def _files_to_share(self) -> dict[str, bytes]:
        files, assignment = self._sandboxes.files, self._sandboxes.assignment
        paths = [*files.used_by(self._suites), *files.data.values()]
        shared = {path.relative_to(assignment.folder).as_posix(): path for path in paths}
        if assignment.boards:
            with_hidden = any(self._criterion.suites[suite] for suite in self._suites)
            for path in files_under(assignment.boards):
                name = path.relative_to(assignment.boards)
                if with_hidden or HIDDEN_FOLDER not in name.parts:
                    shared[f"boards/{name.as_posix()}"] = path
        return {name: path.read_bytes() for name, path in shared.items()}

    def _fail_what_was_not_reported(self) -> None:
        """A result that was not recorded is never a pass."""
        if self._bridge.ending or self._shared:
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
        self._batches[-1].append(position)
        self._bridge.begin(self._sandboxes.allowance(self._criterion.timeout, self.seconds_left))

    def finish(self, position: int, outcome: Outcome) -> bool:
        if position != self._running:
            raise Garbled("out of turn")
        bridge, self._running = self._bridge, None
        bridge.check_limits()
        if bridge.ending and outcome.status == "passed":
            outcome = Outcome(status="failed", problem=bridge.ending)
        self.outcomes[position] = self._with_output(outcome)
        is_unusable = outcome.problem and (
            outcome.problem.cause in NEED_FRESH_SANDBOX or bridge.activity.disclosed
        )
        return (
            bridge.running and not is_unusable and not self._is_decided() and self.seconds_left > 0
        )

    def _with_output(self, outcome: Outcome) -> Outcome:
        if outcome.status == "failed":
            outcome.problem = outcome.problem or endings.problem("exit", STOPPED)
            shown = any(picture.shows_output for picture in outcome.problem.pictures)
            outcome.problem.output = "" if shown else str(self._bridge.activity.transcript)
        return outcome
