"""Judge submissions side by side, one worker process to a thread."""

import contextlib
import os
import queue
import subprocess
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path

from grader.grading.workers.messages import Judged, Setup, WorkerSlot, grader_error, receive, send
from grader.grading.workers.starting import start_worker
from grader.submission import Entry, Submission

ATTEMPTS = 2
# A judge keeps to the submission's time by itself, so this is for one that hangs.
GRACE_SECONDS = 20


def usable_cores() -> list[int]:
    if hasattr(os, "sched_getaffinity"):
        return sorted(os.sched_getaffinity(0))
    return list(range(os.cpu_count() or 1))


def judge_all(entries: Sequence[Entry], setup: Setup, jobs: int, folder: Path) -> Iterator[Judged]:
    """Yield each result as it finishes. Closing the generator ends every process."""
    cores = usable_cores()
    jobs = min(jobs, len(entries))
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
    finished: queue.Queue[Judged | BaseException] = queue.Queue(maxsize=2 * jobs)

    def work(worker: Worker) -> None:
        try:
            for entry in pending:
                if worker.cancelled:
                    break
                finished.put(worker.judge(entry))
        except BaseException as error:
            finished.put(error)
        finally:
            worker.stop()

    threads = [threading.Thread(target=work, args=[worker], daemon=True) for worker in workers]
    try:
        for thread in threads:
            thread.start()
        for _ in entries:
            outcome = next_from(finished)
            if isinstance(outcome, BaseException):
                raise outcome
            yield outcome
    finally:
        for worker in workers:
            worker.cancel()
        while not finished.empty():
            finished.get()
        for thread in filter(threading.Thread.is_alive, threads):
            thread.join(5)


def next_from(finished: "queue.Queue[Judged | BaseException]") -> Judged | BaseException:
    while True:
        with contextlib.suppress(queue.Empty):  # on Windows an endless wait is deaf to Ctrl-C
            return finished.get(timeout=0.5)


class Worker:
    """The supervisor's end of one worker process, which is started again whenever it has gone."""

    def __init__(self, setup: Setup, slot: WorkerSlot) -> None:
        self._setup, self._slot = setup, slot
        self._last_error = ""
        self._process: subprocess.Popen[bytes] | None = None
        self._overran = False
        self.cancelled = False

    def judge(self, entry: Entry | Submission) -> Judged:
        self._overran = False
        for _ in range(ATTEMPTS):
            try:
                return self._attempt(entry)
            except (EOFError, BrokenPipeError):
                self.stop()
            if self._overran or self.cancelled:
                break
        return Judged(grader_error(entry.id, self._setup, self._why_it_stopped()), "")

    def _attempt(self, entry: Entry | Submission) -> Judged:
        process = self._process or self._start()
        assert process.stdin and process.stdout
        seconds = self._setup.assignment.settings.limits.submission_seconds + GRACE_SECONDS
        timer = threading.Timer(seconds, self._end_overrun)
        timer.daemon = True
        timer.start()
        try:
            send(process.stdin, entry)
            judged: Judged = receive(process.stdout)
        finally:
            timer.cancel()
        if not self._setup.machine.forks:
            self.stop()
        return judged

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
                    child.kill()
        process.kill()

    def stop(self) -> None:
        self._kill()
        process, self._process = self._process, None
        if process:
            with contextlib.suppress(OSError), process:  # closes its pipes, and waits
                pass
            with self._log as log:
                log.seek(0)
                self._last_error = log.read().decode(errors="replace").strip().rpartition("\n")[2]

    def _why_it_stopped(self) -> str:
        if self._overran:
            return "The suite or the grader was still running when `submission_seconds` ran out."
        return f"The grader crashed twice on this submission. {self._last_error[:300]}".strip()
