"""Grade a class. `run` has the flow; `grade` is the way to start it from a script.

Workers import this package too, so nothing is loaded until it is needed.
"""

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from grader.results import SubmissionResult


def grade(
    assignment: str | PathLike[str],
    source: str | PathLike[str],
    output: str | PathLike[str],
    *,
    roster: str | PathLike[str] | None = None,
    jobs: int | None = None,
    unconfined: bool = False,
) -> "list[SubmissionResult]":
    """Do what `grader grade ASSIGNMENT SOURCE -o OUTPUT` does, and return the final results.

    Raises `grader.errors.InputError` for bad input. Work that the grader itself failed on has the
    status "grader_error", and no score.
    """
    from grader.errors import InputError
    from grader.grading.run import Request, grade_class
    from grader.grading.store import Store
    from grader.loading import load_assignment
    from grader.sandbox.machine import probe, require_confinement

    if jobs is not None and jobs < 1:
        raise InputError(f"`jobs` is {jobs}. Give 1 or more, or leave it out for one per core.")
    loaded, machine = load_assignment(Path(assignment)), probe()
    if not unconfined:
        require_confinement(machine)
    people = None if roster is None else Path(roster)
    reported = grade_class(Request(loaded, Path(source), Path(output), machine, people, jobs))
    store = Store(Path(output))
    return [store.final_result(student.id) for student in reported.summaries]
