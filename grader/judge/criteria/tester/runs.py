"""One run of a student's tester, in a sandbox of its own."""

import contextlib
import io
from collections.abc import Mapping
from dataclasses import dataclass, field

from grader.assignment import module_name
from grader.bridge.channel import Garbled
from grader.bridge.trusted import endings
from grader.bridge.trusted.connection import INTERFERED, Bridge, checked
from grader.judge.sandboxes import SandboxFactory
from grader.results import Problem
from grader.sandbox.clock import clock
from grader.source.subjects import Subject

LONGEST_LINE = 2000  # compared in pieces of this length, which bounds the cost of matching


class OutOfTime(Exception):
    """The submission's time is used up, which says nothing about the run."""


@dataclass
class TesterRun:
    """Unless the class was the student's own, none of this may be shown to them."""

    loaded: bool = True
    problem: Problem | None = None  # why it did not end well
    called: frozenset[str] | None = None  # None: the sandbox ended before it could report
    answers: tuple[str, ...] = ()
    lines: list[str] = field(default_factory=list)
    size: int = 0
    seconds: float = 0
    ended_at_private_name: bool = False


@dataclass
class TesterRunner:
    sandboxes: SandboxFactory
    tester: str
    subject: Subject
    deadline: float

    def run(
        self,
        source: bytes,
        seconds: float,
        most_output: int | None = None,
        references: Mapping[str, bytes] | None = None,
        bug: str = "",
    ) -> TesterRun:
        """`references` has the text of the modules whose staged files are empty.

        `bug` is the code of a public bug.
        """
        if clock.now() >= self.deadline:
            raise OutOfTime
        with self.sandboxes.started(seconds, self.deadline) as bridge:
            if most_output:
                bridge.begin(bridge.sandbox.allowance._replace(output_bytes=most_output))
            run = self._load(bridge, source, references or {}) or self._listen(bridge, bug)
        if run.problem and clock.now() >= self.deadline:
            raise OutOfTime
        return run

    def _load(
        self, bridge: Bridge, source: bytes, references: Mapping[str, bytes]
    ) -> TesterRun | None:
        file, module, cls = self.subject
        folder = self.sandboxes.workspace.scratch
        others = [(str(folder / name), text) for name, text in references.items() if name != file]
        failure = bridge.attempt("load_subject", module, cls, source, str(folder / file), *others)
        return TesterRun(loaded=False, problem=failure) if isinstance(failure, Problem) else None

    def _listen(self, bridge: Bridge, bug: str) -> TesterRun:
        out, err = io.StringIO(), io.StringIO()
        with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
            outcome = bridge.attempt("run_tester", module_name(self.tester), bug)
        text = f"{out.getvalue()}\n{err.getvalue()}"
        run = TesterRun(problem=_ending(outcome), lines=_lines_of(text), size=len(text))
        bridge.check_limits()
        if bridge.running:
            run.seconds = bridge.sandbox.process.processor_seconds()
            try:
                findings = bridge.attempt("tester_findings")
                shape = tuple[frozenset[str], tuple[str, ...], bool]
                run.called, run.answers, run.ended_at_private_name = checked(findings, shape)
            except Garbled:
                run.problem = run.problem or endings.problem("channel", INTERFERED)
        run.problem = run.problem or bridge.ending
        if run.problem:
            run.problem.output = str(bridge.activity.transcript)
        return run


def _ending(outcome: object) -> Problem | None:
    if isinstance(outcome, Problem):
        return outcome
    message = "Your tester ended with an exit status that reports a failure."
    return None if outcome is True else Problem(cause="exit", message=message)


def _lines_of(text: str) -> list[str]:
    lines = filter(None, map(str.strip, text.splitlines()))
    return [line[n : n + LONGEST_LINE] for line in lines for n in range(0, len(line), LONGEST_LINE)]
