"""What the supervisor (the command's own process) and its workers send each other."""

import copyreg
import errno
import pickle
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

from msgspec import Struct, UnsetType

from grader.assignment import Assignment
from grader.judge.reuse import RunKeys
from grader.results import Run, SolutionCheck, SolutionRun, SubmissionResult
from grader.sandbox.machine import Machine
from grader.submission import Entry, Submission

WORK_PREFIX = "grader-work-"

EarlierRuns = Callable[[str], bytes]  # by the id of an entry

# Or pickle would ask every loaded module whether UNSET is its own.
copyreg.pickle(UnsetType, lambda unset: (UnsetType, ()))


class Setup(Struct, kw_only=True, frozen=True):
    """The same for every submission of a run."""

    assignment: Assignment
    machine: Machine
    run: Run | None = None  # the heading of a page. Without it, workers render none.
    private: list[Path] = []  # folders that stay closed to student code, wherever they lie
    public_only: bool = False
    with_pages: bool = True
    for_staff: bool = False  # also highlight the code and, with pages, render the staff's
    solution: SolutionCheck | None = None  # None: it is to be checked before anyone is judged
    second_opinions: bool = False
    keys: RunKeys | None = None  # with these, what the runs show is kept and used again
    settled: dict[str, SolutionRun | None] = {}  # criteria that the solution need not be asked
    expects_runs: bool = True  # if not, a worker does not make ready for suites


class WorkerSlot(Struct, frozen=True):
    """Where one worker runs."""

    folder: Path
    load: float  # workers to a core
    core: int | None
    share: float  # of the submissions
    supervisor: int


class Order(Struct, frozen=True):
    """What a worker is to judge. It answers with a `Judged`."""

    work: Entry | Submission
    solution: SolutionCheck
    earlier: bytes = b""  # the `runs` of this entry's last grading


class CheckSolution(Struct, frozen=True):
    """The order to which a worker answers with a `SolutionCheck`."""


class Judged(Struct, frozen=True):
    result: SubmissionResult
    page: str
    log: str = ""  # what the worker wrote on the way to a grader error, such as a traceback
    staff_page: str = ""
    listing: dict[str, list[str]] = {}  # the highlighted code, for a staff page rendered later
    runs: bytes = b""  # what they showed, for the next grading
    ran: list[str] = []  # the ids of the criteria that had to be run
    has_reused: bool = False  # an earlier run served for something


def unchecked(reason: str) -> SolutionCheck:
    return SolutionCheck(warnings=[f"The reference solution could not be checked. {reason}"])


def send(pipe: IO[bytes], message: object) -> None:
    """Raises BrokenPipeError if the other end has gone."""
    try:
        pipe.write(pickle.dumps(message))
        pipe.flush()
    except OSError as error:
        if error.errno == errno.EINVAL:  # as Windows puts it
            raise BrokenPipeError(errno.EPIPE, "The other end has gone") from error
        raise


def receive(pipe: IO[bytes]) -> Any:
    """Raises EOFError if the other end has gone."""
    try:
        return pickle.load(pipe)
    except pickle.UnpicklingError:  # cut off in the middle
        raise EOFError from None


def grader_error(student: str, setup: Setup, error: str) -> SubmissionResult:
    most = setup.assignment.max_score
    return SubmissionResult(
        id=student, status="grader_error", score=None, max_score=most, error=error
    )
