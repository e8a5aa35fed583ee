"""Where the student's code runs, as far as `grader.testing` needs to know.

The default host is plain pytest, with the student's code in this very process. While the
grader runs a suite it puts its own host in `current`.
"""

import contextlib
import importlib.util
import os
import sys
import sysconfig
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from traceback import walk_stack
from typing import Any, NamedTuple, TypeVar

from grader.probes import random_state
from grader.probes.crashes import Crash
from grader.probes.knock_out import KnockOut
from grader.probes.programs import Replacements, run_afresh
from grader.probes.recorder import MOST_EVENTS, Recorder
from grader.probes.tracebacks import Place
from grader.probes.tracer import Method, StudentFile, Tracer, code_of
from grader.results import Frame, Picture, Problem, RecursionEvidence, Replay
from grader.testing.jobs import Finished, Job
from grader.testing.live import LiveProgram
from grader.testing.plain_runs import run_plainly
from grader.testing.surroundings import Surroundings

T = TypeVar("T")
NOT_STUDENT = (
    "<",
    str(Path(__file__).parents[1] / "_")[:-1],
    *(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")),
)
INSTALLED = {"site-packages", "dist-packages"}
SET_BY_PYTEST = {"PYTEST_CURRENT_TEST", "PYTEST_VERSION"}


class ReplayRequest(NamedTuple):
    """Which call of `replayable` to record."""

    suite: str
    test: str
    number: int
    stop: bool  # interrupt it once the recording is full


@dataclass
class ReplayState:
    """One test's calls of `replayable`."""

    request: ReplayRequest | None = None
    count: int = 0
    failed: int = 0  # the number of the last one before an illustrated failure
    replay: Replay | None = None
    stopped: bool = False


class Host:
    def __init__(self, *, is_beside_student: bool = True) -> None:
        self.recursion: list[RecursionEvidence] = []
        self.attention: list[str] = []
        self.for_marker: list[str] = []
        self.boards: Path | None = None
        self.replays = ReplayState()
        self.allows_batches = self.has_batched = False
        self.watched: tuple[str, ...] = ()  # the words that follow `grader watch`
        self.shown: Picture | None = None  # and what came of them
        # By id(): exceptions that stand for a fault of a student's program.
        self.explained: dict[int, tuple[BaseException, Problem]] = {}
        self._surroundings = Surroundings() if is_beside_student else None
        # What a program's process has without being told.
        self._inherited: Mapping[str, str] = os.environ

    def aside(self, question: Callable[[], T]) -> T:
        """Ask something that is no part of the test."""
        return question()

    def trace(self, run: Callable[[], object], watch: Sequence[object], method: Method) -> object:
        """Call `run`, and return the trace of the student's calls."""
        tracer = Tracer(watch, self._student_file(watch))
        tracer.start(method)
        try:
            run()
        finally:
            trace = tracer.stop()
        return trace

    def knock_out(self, cycles: Sequence[Sequence[Place]], watch: Sequence[object]) -> Any:
        """A `KnockOut` of these cycles, beside the student's code."""
        student_file = self._student_file(watch)
        # Where the recursion lies elsewhere, what lies beside the suite is its helpers.
        files = (frame.f_code.co_filename for frame, _ in walk_stack(sys._getframe()))
        callers = [file for file in files if is_suite(file) and not self.own_name(file)]
        suites = tuple(f"{Path(file).parent}{os.sep}" for file in callers)
        if not cycles or any(place[0].startswith(suites) for cycle in cycles for place in cycle):
            return KnockOut(cycles, student_file)
        return KnockOut(
            cycles, lambda file: None if file.startswith(suites) else student_file(file)
        )

    def start_recording(
        self, watch: Sequence[object], stop: bool, most: int = MOST_EVENTS
    ) -> Callable[[], object]:
        """Return the function that ends the recording, and gives it."""
        recorder = Recorder(watch, self._student_file(watch), stop, most)
        recorder.start()
        return recorder.stop

    def _student_file(self, watch: Sequence[object]) -> StudentFile:
        instructors = {code_of(function).co_filename for function in watch}
        return lambda file: None if file in instructors else self.own_name(file)

    def reaches_a_process(self) -> bool:
        """Whether all that the test has set up would hold in a program's own process."""
        is_traced = sys.gettrace() or sys.getprofile()
        assert self._surroundings
        return not (is_traced or self._surroundings.are_changed(self.own_name))

    def environment_changes(
        self, wanted: Mapping[str, str] | None = None
    ) -> tuple[tuple[str, str | None], ...]:
        """Only what the suite has set, since the grader's own variables may be secret."""
        now = dict(os.environ if wanted is None else wanted)
        names = {name for name, _ in self._inherited.items() ^ now.items()} - SET_BY_PYTEST
        return tuple(
            (os.fsdecode(name), os.fsdecode(now[name]) if name in now else None) for name in names
        )

    def run_program(self, job: Job) -> Finished:
        """Run a program of the student's in a process of its own."""
        program = job.program._replace(random_state=random_state.save())
        # An import may find it where a search of the path would find a stub beside the suite.
        with contextlib.suppress(ImportError, ValueError):
            spec = importlib.util.find_spec(program.module)
            if spec and spec.origin and Path(spec.origin).match(program.file):
                program = program._replace(file=spec.origin)
        return run_plainly(job._replace(program=program))

    def start_program(self, job: Job) -> LiveProgram:
        """For `subprocess.Popen`, which plain pytest has for itself."""
        raise NotImplementedError

    def is_students_call(self) -> bool:
        """Whether the student's code, and not the suite, has called us."""
        return False

    def note_crash(self, raised: BaseException, error: BaseException, crash: Crash) -> None:
        """If a test fails with `raised`, that is because its program died of `error`."""

    def explain(self, error: BaseException, problem: Problem) -> None:
        self.explained[id(error)] = error, problem

    def run_main(self, module: str, replacements: Replacements = ()) -> None:
        """Run a module of the student's as the main program, in the process that holds it."""
        # Only its own folder is imported afresh, since here the suite's helpers look alike.
        spec = importlib.util.find_spec(module)
        folder = Path(spec.origin).parent if spec and spec.origin else None
        run_afresh(
            module, lambda file: Path(file).parent == folder and self.own_name(file), replacements
        )

    def own_name(self, file: str) -> str | None:
        """The student's name for a file, or None if it is not theirs."""
        is_installed = not INSTALLED.isdisjoint(Path(file).parts)
        return None if is_suite(file) or is_installed or file.startswith(NOT_STUDENT) else file

    def could_happen(self, cycle: list[Frame]) -> bool:
        """Whether the source allows a traced cycle. A trace made in this process is its proof."""
        return True


def is_suite(file: str) -> bool:
    name = Path(file).stem
    return name.startswith("test_") or name.endswith("_test") or name == "conftest"


current = Host()
