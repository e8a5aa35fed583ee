"""Where the student's code runs, as far as `grader.testing` needs to know.

The default host is plain pytest, with the student's code in this very process. While the
grader runs a suite it puts its own host in `current`.
"""

import importlib.util
import sysconfig
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

from grader.recursion.tracer import Tracer, code_of
from grader.results import Frame, RecursionEvidence
from grader.running import run_afresh

T = TypeVar("T")
NOT_STUDENT = (
    "<",
    str(Path(__file__).parents[1] / "_")[:-1],
    *(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")),
)


class Host:
    def __init__(self) -> None:
        self.recursion: list[RecursionEvidence] = []
        self.attention: list[str] = []
        self.boards: Path | None = None

    def aside(self, question: Callable[[], T]) -> T:
        """Ask something that is no part of the test."""
        return question()

    def trace(
        self, run: Callable[[], object], watch: Sequence[object], without_memos: bool
    ) -> object:
        """Call `run`, and return the trace of the student's calls."""
        instructors = {code_of(function).co_filename for function in watch}
        tracer = Tracer(watch, lambda file: None if file in instructors else self.own_name(file))
        tracer.start(without_memos)
        try:
            run()
        finally:
            trace = tracer.stop()
        return trace

    def run_main(self, module: str) -> None:
        """Run a module of the student's as the main program."""
        # Only its own folder is imported afresh, since here the suite's helpers look alike.
        spec = importlib.util.find_spec(module)
        folder = Path(spec.origin).parent if spec and spec.origin else None
        run_afresh(module, lambda file: Path(file).parent == folder and self.own_name(file))

    def own_name(self, file: str) -> str | None:
        """The student's name for a file, or None if it is not theirs."""
        name = Path(file).stem
        is_suite = name.startswith("test_") or name.endswith("_test") or name == "conftest"
        return None if is_suite or file.startswith(NOT_STUDENT) else file

    def could_happen(self, cycle: list[Frame]) -> bool:
        """Whether the source allows a traced cycle. A trace made in this process is its proof."""
        return True


current = Host()
