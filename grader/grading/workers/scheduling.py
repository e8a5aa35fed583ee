"""Send submissions to the workers of this machine, or to a cluster."""

import contextlib
import os
import tempfile
from collections.abc import Callable, Generator, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from grader.errors import InputError
from grader.grading.workers.messages import WORK_PREFIX, EarlierRuns, Judged, Setup, grader_error
from grader.grading.workers.pool import OnSolution, judge_all, usable_cores
from grader.sandbox.workspace import empty
from grader.source.suite_files import SuiteFiles
from grader.submission import Entry


class Cluster(NamedTuple):
    address: str  # of a Dask scheduler
    source: Path  # the class, which is no part of the assignment even if it lies inside it
    unconfined: bool
    warn: Callable[[str], None]


def judge_entries(
    entries: Sequence[Entry],
    setup: Setup,
    jobs: int | None,
    reminder: Path | None = None,
    cluster: Cluster | None = None,
    on_solution: OnSolution | None = None,
    earlier: EarlierRuns = lambda id: b"",
) -> Generator[Judged, None, None]:
    """`on_solution` is given the reference solution's check, before the first result."""
    if not entries and (setup.solution or not on_solution):
        return
    on_solution = on_solution or (lambda check: None)
    if faults := list(SuiteFiles(setup.assignment).faults(public_only=setup.public_only)):
        yield from (
            Judged(grader_error(entry.id, setup, " ".join(faults)), "") for entry in entries
        )
        return
    if cluster:
        try:
            from grader.grading.workers.cluster.dispatch import judge_on_cluster
        except ModuleNotFoundError:
            raise InputError(
                '--scheduler needs Dask. In a clone, run: pip install ".[cluster]"'
            ) from None
        yield from judge_on_cluster(
            entries, setup, on_solution=on_solution, earlier=earlier, **cluster._asdict()
        )
        return
    with work_folder(reminder) as folder:
        jobs = jobs or len(usable_cores())
        yield from judge_all(entries, setup, jobs, folder, on_solution, earlier)


@contextlib.contextmanager
def work_folder(reminder: Path | None) -> Iterator[Path]:
    """`reminder` names the folder, so that the next run can clear up after one that was killed."""
    if reminder and reminder.is_file():
        left = Path(tempfile.gettempdir(), Path(os.fsdecode(reminder.read_bytes())).name)
        if left.name.startswith(WORK_PREFIX):
            remove(left)
    folder = Path(tempfile.mkdtemp(prefix=WORK_PREFIX))
    try:
        if reminder:
            reminder.write_bytes(os.fsencode(folder))
        yield folder
    finally:
        remove(folder)


def remove(folder: Path) -> None:
    with contextlib.suppress(OSError):
        if not folder.is_symlink():
            empty(folder)
            folder.rmdir()
