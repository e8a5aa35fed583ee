"""One submission before the judge: all that a check may use."""

from dataclasses import dataclass, field

from grader.assignment import Assignment
from grader.judge.sandboxes import SandboxFactory
from grader.results import CriterionResult, SolutionCheck
from grader.source.student_code import Sources
from grader.source.suite_files import SuiteFiles
from grader.submission import Submission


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

    @property
    def assignment(self) -> Assignment:
        return self.sandboxes.assignment

    @property
    def files(self) -> SuiteFiles:
        return self.sandboxes.files
