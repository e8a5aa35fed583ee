"""Judge work with no output folder: for a self-test, for `verify` and on Gradescope."""

import contextlib
from collections.abc import Callable, Sequence
from pathlib import Path

from grader import __version__
from grader.assignment import Assignment
from grader.grading.workers.messages import Setup
from grader.grading.workers.scheduling import judge_entries
from grader.results import Run, SolutionCheck, SubmissionResult
from grader.sandbox.machine import Machine
from grader.submission import Entry


def judge_unstored(
    entries: Sequence[Entry],
    setup: Setup,
    jobs: int | None = 1,
    on_each: Callable[[], None] = lambda: None,
) -> list[SubmissionResult]:
    """The results, in the order of `entries`."""
    results = {}
    with contextlib.closing(judge_entries(entries, setup, jobs)) as judging:
        for judged in judging:
            results[judged.result.id] = judged.result
            on_each()
    return [results[entry.id] for entry in entries]


def ask_solution(assignment: Assignment, machine: Machine) -> SolutionCheck:
    checks = [SolutionCheck()]
    if (assignment.folder / "solution").is_dir():
        setup = Setup(assignment=assignment, machine=machine)
        list(judge_entries([], setup, jobs=1, on_solution=checks.append))
    return checks[-1]


def check_work(
    assignment: Assignment, path: Path, machine: Machine, solution: SolutionCheck | None = None
) -> tuple[Run, SubmissionResult]:
    """A student's self-test: the same judge, on the public suites."""
    setup = Setup(assignment=assignment, machine=machine, public_only=True, solution=solution)
    (result,) = judge_unstored([Entry("your work", path.resolve())], setup)
    return describe_run(assignment, machine, []), result


def describe_run(
    assignment: Assignment, machine: Machine, ignored: list[str], download: str = ""
) -> Run:
    return Run(
        grader=__version__,
        title=assignment.settings.title,
        max_score=assignment.max_score,
        criteria={criterion.id: criterion.label for criterion in assignment.settings.criteria},
        confinement=list(machine.layers),
        download=download,
        ignored=ignored,
        extra_credit=assignment.settings.extra_credit,
    )
