"""One submission before the judge: all that a check may use."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

from msgspec.structs import replace

from grader.assignment import Assignment
from grader.assignment.criteria import BaseCriterion
from grader.judge.reuse import Reuse, Step
from grader.judge.sandboxes import SandboxFactory
from grader.results import CriterionResult, Problem, SolutionCheck
from grader.source.student_code import Sources
from grader.source.suite_files import SuiteFiles
from grader.submission import Submission

T = TypeVar("T")

NEVER_TESTED = (
    "A file stopped as it was loaded. What it defines below that line earned nothing, though it "
    "may be right."
)


class Fault(NamedTuple):
    """Why one of the student's files does not pass a gate."""

    gate: str
    file: str
    problem: Problem
    name: str = ""  # the function or class, where only its signature is at fault

    def explains(self, problem: Problem) -> bool:
        """Whether that is only what comes of loading this file."""
        if problem.cause == "files":
            return self.gate not in ("compiles", "imports", "signatures")
        inside = [frame.function for frame in problem.frames if frame.file == self.file]
        return bool(inside) if self.gate == "compiles" else "<module>" in inside and not self.name


@dataclass(frozen=True)
class Case:
    submission: Submission
    sources: Sources
    sandboxes: SandboxFactory  # with the submission staged
    public_only: bool  # this is a self-test
    attention: list[str]  # a check adds what needs a person
    deadline: float = 0  # by `sandbox.clock`, for a check that runs code
    solution: SolutionCheck = field(default_factory=SolutionCheck)
    second_opinions: bool = False  # somebody will read `disputes`
    disputes: list[str] = field(default_factory=list)
    judged: list[CriterionResult] = field(default_factory=list)  # the criteria so far
    faults: list[Fault] = field(default_factory=list)
    # Functions and classes below top-level code that failed, each with that failure.
    unreached: dict[str, Problem] = field(default_factory=dict)
    reuse: Reuse | None = None

    @property
    def assignment(self) -> Assignment:
        return self.sandboxes.assignment

    @property
    def files(self) -> SuiteFiles:
        return self.sandboxes.files

    def seen(self, criterion: BaseCriterion, work: Callable[[], T], shape: Any) -> T:
        """What `work` gives, or gave at an earlier grading if nothing that it uses has changed.

        It may not depend on points, weights, a title or a hint. `shape` is its type.
        """
        if self.reuse is None:
            return work()
        solution = self.solution.criteria.get(criterion.id)
        inputs = [
            self.reuse.keys.criteria[criterion.id],
            getattr(criterion, "isolation", ""),
            solution and replace(solution, worth=0),
            self.what_is_staged(),
        ]
        deadline = self.deadline or None
        step = Step(inputs, self.attention, self.disputes, deadline, criterion.label)
        return self.reuse.run(step, work, shape)

    def seen_at_the_gates(self, inputs: object, work: Callable[[], T], shape: Any) -> T:
        if self.reuse is None:
            return work()
        inputs = [self.reuse.keys.gates, inputs, self.what_is_staged()]
        step = Step(inputs, self.attention, self.disputes, self.deadline or None)
        return self.reuse.run(step, work, shape)

    def what_is_staged(self) -> object:
        """As far as the gates have decided it."""
        sizes = {name: len(data) for name, data in self.sandboxes.staged.items()}
        return sizes, self.sandboxes.parts

    def why_unreached(self, problem: Problem) -> Problem | None:
        """For a missing name that the file does define. Staff are told, as it may be right."""
        if cause := self.unreached.get(problem.missing):
            self.attention.append(NEVER_TESTED)
        return cause
