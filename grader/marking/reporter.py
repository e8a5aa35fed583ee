"""Keep the pages and the scores up with the sheet, whoever edits it."""

import contextlib
import math
import os
import subprocess
import sys
import threading
import time
from pathlib import Path

import psutil

from grader.assignment.paths import SETTINGS_FILE
from grader.errors import InputError
from grader.grading.edits import Stamp, stamp_of
from grader.grading.final import APPLIED
from grader.marking.graded_class import GradedClass
from grader.marking.state import Marking
from grader.review.decisions import SHEET

POLL_SECONDS = 0.25
PAUSE_SECONDS, MOST_BEHIND_SECONDS = 0.5, 15  # a report waits for a pause in the keys, for a while
RETRY_SECONDS = 3
BEHIND = "The pages and scores are not up to date yet."
FAULTY = f"The pages and scores wait until the faulty rows of {SHEET} are mended."


class Reporter:
    """Runs `grader report` as a process of its own, which cannot slow a request."""

    def __init__(self, marking: Marking) -> None:
        self.problem = ""
        self._marking = marking
        self._reported: list[Stamp | None] | None = None
        self._loaded = self._stamp_of_results()
        self._tried: list[Stamp | None] | None = None
        self._retry_at = 0.0
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._watch, daemon=True)

    @property
    def is_current(self) -> bool:
        return self._reported == self._stamps()

    def start(self) -> None:
        self._thread.start()

    def finish(self) -> None:
        self._stopping.set()
        self._thread.join()
        if not self.is_current:
            self._report()

    def _watch(self) -> None:
        seen, changed_at, current_at = self._stamps(), 0.0, time.monotonic()
        while not self._stopping.wait(POLL_SECONDS):
            now = time.monotonic()
            if (stamps := self._stamps()) != seen:
                seen, changed_at = stamps, now
            may_start = now > min(changed_at + PAUSE_SECONDS, current_at + MOST_BEHIND_SECONDS)
            if self.is_current:
                current_at = now
            elif may_start and (self._tried != stamps or now > self._retry_at):
                self._report()
                current_at = time.monotonic()
            # While keys keep coming, loading the class after every report would slow them.
            is_quiet = self._tried == self._stamps()
            if is_quiet and (stamp := self._stamp_of_results()) != self._loaded:
                with contextlib.suppress(InputError, OSError):  # a run is under way
                    course = GradedClass(self._marking.folder)
                    with self._marking.lock:
                        self._marking.take(course)
                    self._loaded = stamp

    def _report(self) -> None:
        self._tried = self._stamps()
        process = subprocess.Popen(
            [sys.executable, "-m", "grader", "report", self._marking.folder.resolve()],
            cwd=Path(__file__).parents[2],  # so that no file of the user's stands in for a module
            env=os.environ | {"PYTHONIOENCODING": "utf-8"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            start_new_session=True,  # Ctrl-C is for the server, which lets this finish
        )
        with contextlib.suppress(psutil.Error):  # the marker's next key comes first
            psutil.Process(process.pid).nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 10))
        _, printed = process.communicate()
        self._retry_at = time.monotonic() + RETRY_SECONDS
        if process.returncode:
            self.problem = f"{BEHIND} {printed.decode(errors='replace').strip()}"
            if self._has_faulty_rows():  # the app lists them already, and only an edit helps
                self.problem, self._retry_at = FAULTY, math.inf
        else:
            self._reported, self.problem = self._tried, ""

    def _has_faulty_rows(self) -> bool:
        with self._marking.lock, contextlib.suppress(InputError):
            return any(self._marking.look().sheet.faults)
        return False

    def _stamps(self) -> list[Stamp | None]:
        assignment = Path(os.fsdecode(self._marking.course.grading.assignment))
        return [stamp_of(self._marking.folder / SHEET), stamp_of(assignment / SETTINGS_FILE)]

    def _stamp_of_results(self) -> Stamp | None:
        return stamp_of(self._marking.course.store.private / APPLIED)  # written last
