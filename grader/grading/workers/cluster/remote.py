"""What runs on a Dask worker: the same worker processes as in a local run, one to a thread."""

import os
import tempfile
import threading
from pathlib import Path
from typing import Any

from distributed import WorkerPlugin, get_worker
from msgspec.structs import replace

from grader.grading.staleness import assignment_inputs
from grader.grading.workers.cluster.suitability import this_machine
from grader.grading.workers.messages import WORK_PREFIX, Judged, Setup, WorkerSlot
from grader.grading.workers.pool import Worker, usable_cores
from grader.results import SolutionCheck
from grader.sandbox.workspace import empty, write_readable
from grader.source.suite_files import SuiteFiles
from grader.submission import Submission
from grader.text.files import files_under

MANY = 1000  # a worker's share of the class is unknown


class DaskPlugin(WorkerPlugin):
    """One run's assignment. The scheduler gives it to each worker once, late ones too."""

    def __init__(self, setup: Setup, source: Path) -> None:
        self._setup = replace(setup, private=[])
        assignment = setup.assignment
        files = SuiteFiles(assignment)
        outside = files.outside(files.suites)
        top = files.top_folder(outside)
        self._place = f"course/{assignment.folder.relative_to(top).as_posix()}"
        self._files = {
            f"course/{file.relative_to(top).as_posix()}": file.read_bytes()
            for file in (*assignment_inputs(assignment, source), *outside)
        }
        if boards := assignment.boards:
            for file in files_under(boards, dot_files=True):
                self._files[f"boards/{file.relative_to(boards).as_posix()}"] = file.read_bytes()

    def setup(self, worker: Any) -> None:
        self._load = worker.state.nthreads / len(usable_cores())
        self._lock = threading.Lock()
        self._folder: Path | None = None
        self._workers: dict[int, Worker] = {}  # a process dies with the thread that started it

    def judge(
        self, submission: Submission, solution: SolutionCheck | None = None, earlier: bytes = b""
    ) -> Judged:
        return self.worker().judge(submission, solution, earlier)

    def worker(self) -> Worker:
        thread = threading.get_ident()
        with self._lock:
            folder = self._folder = self._folder or self._unpack()
            if thread not in self._workers:
                slot = WorkerSlot(folder / str(thread), self._load, None, MANY, os.getpid())
                self._workers[thread] = Worker(self._setup, slot)
        return self._workers[thread]

    def _unpack(self) -> Path:
        """Put off until the first task, which a refused worker never gets."""
        folder = Path(tempfile.mkdtemp(prefix=WORK_PREFIX)).resolve()
        write_readable(folder, self._files)
        boards = folder / "boards" if self._setup.assignment.boards else None
        assignment = replace(self._setup.assignment, folder=folder / self._place, boards=boards)
        self._setup = replace(self._setup, assignment=assignment, machine=this_machine())
        return folder

    def teardown(self, worker: Any) -> None:
        for process in self._workers.values():
            process.cancel()
            process.stop()
        if self._folder:
            empty(self._folder)
            self._folder.rmdir()


def judge_there(
    plugin_name: str,
    submission: Submission,
    solution: SolutionCheck | None = None,
    earlier: bytes = b"",
) -> Judged:
    return _plugin(plugin_name).judge(submission, solution, earlier)


def check_solution_there(plugin_name: str) -> SolutionCheck:
    return _plugin(plugin_name).worker().check_solution()


def _plugin(name: str) -> DaskPlugin:
    return get_worker().plugins[name]  # type: ignore[return-value]
