"""One submission before the judge: all that a check may use."""

from dataclasses import dataclass

from grader.bench import Bench
from grader.source.student_code import Sources
from grader.submission import Submission


@dataclass(frozen=True)
class Case:
    submission: Submission
    sources: Sources
    bench: Bench  # with the submission staged
    public_only: bool
    attention: list[str]  # a check adds what needs a person
