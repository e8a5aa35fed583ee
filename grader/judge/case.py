"""One submission before the judge: all that a check may use."""

from dataclasses import dataclass, field
from typing import NamedTuple

from grader.assignment import Assignment
from grader.judge.sandboxes import SandboxFactory
from grader.results import CriterionResult, Problem, SolutionCheck
from grader.source.student_code import Sources
from grader.source.suite_files import SuiteFiles
from grader.submission import Submission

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

    @property
    def assignment(self) -> Assignment:
        return self.sandboxes.assignment

    @property
    def files(self) -> SuiteFiles:
        return self.sandboxes.files

    def why_unreached(self, problem: Problem) -> Problem | None:
        """For a missing name that the file does define. Staff are told, as it may be right."""
        if cause := self.unreached.get(problem.missing):
            self.attention.append(NEVER_TESTED)
        return cause
