"""What a run of a criterion's tests is to do."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

from grader.assignment.criteria import SuiteCriterion
from grader.bridge.trusted.connection import Bridge
from grader.judge.criteria.suite.chance import Habits
from grader.judge.criteria.suite.marks import is_chosen
from grader.judge.runner.outcomes import Collected, Listener, Outcome
from grader.judge.sandboxes import SandboxFactory
from grader.sandbox.clock import clock
from grader.sandbox.watched import Allowance
from grader.source.student_code import Sources
from grader.testing.host import ReplayRequest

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
    counts_prelude: bool = False  # its outcomes are kept, and all must pass for the run to go on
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

    def allowance(self, processor_seconds: float, *, patient: bool = False) -> Allowance:
        left = self.seconds_left
        usual = self.sandboxes.allowance(processor_seconds, left)
        return usual._replace(elapsed_seconds=left) if patient else usual
