"""Judge submissions side by side, one worker process to a thread."""

import contextlib
import os
import queue
import subprocess
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, Future
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from grader.grading.workers.messages import (
    CheckSolution,
    EarlierRuns,
    Judged,
    Order,
    Setup,
    WorkerSlot,
    grader_error,
    receive,
    send,
    unchecked,
)
from grader.grading.workers.overrun import limited
from grader.grading.workers.starting import start_worker
from grader.results import SolutionCheck
from grader.submission import Entry, Submission

ATTEMPTS = 2
# A judge keeps to the submission's time by itself, so this is for one that hangs.
GRACE_SECONDS = 20
LONGEST_LOG = 1 << 20

Finished = queue.Queue[Judged | SolutionCheck | BaseException]
OnSolution = Callable[[SolutionCheck], None]


def usable_cores() -> list[int]:
    if hasattr(os, "sched_getaffinity"):
        return sorted(os.sched_getaffinity(0))
    return list(range(os.cpu_count() or 1))


def judge_all(
    entries: Sequence[Entry],
    setup: Setup,
    jobs: int,
    folder: Path,
    on_solution: OnSolution = lambda check: None,
    earlier: EarlierRuns = lambda id: b"",
) -> Iterator[Judged]:
    """Yield each result as it finishes. Closing the generator ends every process."""
    cores = usable_cores()
    jobs = max(1, min(jobs, len(entries)))
    pinned = setup.machine.forks and jobs % len(cores) == 0
    slots = [
        WorkerSlot(
            folder / str(n),
            jobs / len(cores),
            cores[n % len(cores)] if pinned else None,
            len(entries) / jobs,
            os.getpid(),
        )
        for n in range(jobs)
    ]
    workers = [Worker(setup, slot) for slot in slots]
    pending = iter(entries)
    finished: Finished = queue.Queue(maxsize=2 * jobs)
    solution: Future[SolutionCheck] = Future()

    def work(worker: Worker) -> None:
        try:
            if worker is workers[0]:
                finished.put(setup.solution or worker.check_solution())
            else:
                worker.start()  # it warms up while the first one checks the solution
            check = solution.result()
            for entry in pending:
                if worker.cancelled:
                    break
                finished.put(worker.judge(entry, check, earlier(entry.id)))
        except CancelledError:
            pass
        except BaseException as error:
            finished.put(error)
        finally:
            worker.stop()

    threads = [threading.Thread(target=work, args=[worker], daemon=True) for worker in workers]
    try:
        for thread in threads:
            thread.start()
        check = next_from(finished)
        solution.set_result(check)
        on_solution(check)
        for _ in entries:
            yield next_from(finished)
    finally:
        solution.cancel()
        for worker in workers:
            worker.cancel()
        while not finished.empty():
            finished.get()
        for thread in filter(threading.Thread.is_alive, threads):
            thread.join(5)


def next_from(finished: Finished) -> Any:
    while True:
        try:
            outcome = finished.get(timeout=0.5)  # on Windows an endless wait is deaf to Ctrl-C
        except queue.Empty:
            continue
        if isinstance(outcome, BaseException):
            raise outcome
        return outcome


class Worker:
    """The supervisor's end of one worker process, which is started again whenever it has gone."""

    def __init__(self, setup: Setup, slot: WorkerSlot) -> None:
        self._setup, self._slot = setup, slot
        self._written = ""  # to its standard error, during the latest order
        self._process: subprocess.Popen[bytes] | None = None
        self._overran = False
        self.cancelled = False

    def start(self) -> None:
        with contextlib.suppress(BrokenPipeError):  # its first order finds that out again
            self._start()

    def judge(
        self, entry: Entry | Submission, solution: SolutionCheck | None = None, earlier: bytes = b""
    ) -> Judged:
        order = Order(entry, solution or self._setup.solution or SolutionCheck(), earlier)
        judged: Judged = self._ask(order, rounds=2) or Judged(
            grader_error(entry.id, self._setup, self._why_it_stopped()), ""
        )
        is_error = judged.result.status == "grader_error"
        return replace(judged, log=self._written if is_error else "")

    def check_solution(self) -> SolutionCheck:
        if not (self._setup.assignment.folder / "solution").is_dir():
            return SolutionCheck()
        check: SolutionCheck | None = self._ask(CheckSolution(), rounds=3)
        return check or unchecked(self._why_it_stopped())

    def _ask(self, order: Order | CheckSolution, rounds: int) -> Any:
        """The answer, or None if the worker crashed or hung.

        `rounds` of the submission's time allow for second opinions, and for both isolations.
        """
        self._overran, self._written = False, ""
        seconds = rounds * self._setup.assignment.settings.limits.submission_seconds
        for _ in range(ATTEMPTS):
            try:
                return self._attempt(order, seconds + GRACE_SECONDS)
            except (EOFError, BrokenPipeError):
                self.stop()
            if self._overran or self.cancelled:
                break
        return None

    def _attempt(self, order: Order | CheckSolution, seconds: float) -> Any:
        process = self._process or self._start()
        assert process.stdin and process.stdout
        with limited(process.pid, seconds, self._end_overrun):
            send(process.stdin, order)
            answer = receive(process.stdout)
        self._read_log()
        if not self._setup.machine.forks:
            self.stop()
        return answer

    def _read_log(self) -> None:
        """The worker's descriptor shares our position, so it then writes from the start again."""
        self._log.seek(0)
        self._written += self._log.read(LONGEST_LOG).decode(errors="replace")
        self._log.seek(0)
        self._log.truncate()

    def _start(self) -> "subprocess.Popen[bytes]":
        process, self._log = start_worker()
        self._process = process
        assert process.stdin
        if self.cancelled:
            process.kill()
        send(process.stdin, (self._setup, self._slot))
        return process

    def _end_overrun(self) -> None:
        self._overran = True
        self._kill()

    def cancel(self) -> None:
        self.cancelled = True
        self._kill()

    def _kill(self) -> None:
        if (process := self._process) is None:
            return
        if not self._setup.machine.forks:  # no kernel will end its sandbox for it
            import psutil

            with contextlib.suppress(psutil.Error):
                for child in psutil.Process(process.pid).children(recursive=True):
                    with contextlib.suppress(psutil.Error):  # it ended with its parent
                        child.kill()
        process.kill()

    def stop(self) -> None:
        self._kill()
        process, self._process = self._process, None
        if process:
            with contextlib.suppress(OSError), process:  # closes its pipes, and waits
                pass
            with self._log:
                self._read_log()

    def _why_it_stopped(self) -> str:
        if self._overran:
            return "The suite or the grader was still running when `submission_seconds` ran out."
        last_line = self._written.strip().rpartition("\n")[2]
        return f"The grader crashed twice on this submission. {last_line[:300]}".strip()
