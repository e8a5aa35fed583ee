"""Run a student's program in a sandbox of its own, within what is left of a test's limits."""

import contextlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from grader.bridge.trusted import endings
from grader.bridge.trusted.connection import Bridge
from grader.bridge.trusted.endings import Ending
from grader.bridge.trusted.guards import unguarded
from grader.bridge.trusted.program import ProgramBridge
from grader.probes.streams import Input, Output
from grader.probes.tracebacks import StudentFiles
from grader.results import Problem
from grader.sandbox.watched import Allowance
from grader.testing.jobs import Finished, Job
from grader.testing.scripts import as_script_run, standard_streams
from grader.testing.terminal import Terminal

if TYPE_CHECKING:
    from grader.judge.sandboxes import SandboxFactory
else:  # a shared sandbox loads this file, and has no use for that one
    SandboxFactory = object


@dataclass
class ProgramRunner:
    sandboxes: SandboxFactory
    test: Bridge  # to the test's own sandbox, whose working folder and limits a program shares
    shared: bool = False
    # Is given each new sandbox last of all, before the program starts in it.
    prepare: Callable[[Bridge], None] = lambda program: None
    # Keeps a suite's patches of this process away from the code that starts and watches a sandbox.
    unpatched: Callable[[], contextlib.AbstractContextManager[None]] = contextlib.nullcontext

    def run(self, job: Job) -> Finished:
        """Raises `Ending`, and ends the test's sandbox too, if the program passes a limit."""
        __tracebackhide__ = True
        with self.unpatched():
            return self._run(job)

    def _run(self, job: Job) -> Finished:
        __tracebackhide__ = True
        self._check_test()
        self.test.activity.observed = True
        self.sandboxes.workspace.share_scratch()
        terminal, program, status = Terminal(job), None, 1
        try:
            program = self._start(terminal)
            left = self.test.sandbox.left()
            timeout = job.program.timeout
            has_own_limit = timeout is not None and timeout < left.elapsed_seconds
            limits = left._replace(elapsed_seconds=timeout or 0) if has_own_limit else left
            seconds = self._see_through(program, terminal, job, limits)
        finally:
            if program:
                program.close()
                status = program.sandbox.end().status
            finished = terminal.finish(status)
        self._add_to_transcript(job, finished)
        ended = program.sandbox.end()
        if ended.breach == "elapsed" and (has_own_limit or program.slept_too_long):
            places, _ = endings.last_stack(ended.diagnostics, StudentFiles(program.plan))
            finished = finished._replace(timed_out=True, stopped_at=tuple(places[-1:]))
        elif not program.ended_normally:
            raise self._fail_test(program)
        self.test.sandbox.refund(-seconds)
        self.test.sandbox.count_output(terminal.size)
        self._check_test()
        return finished._replace(random_state=program.random_state)

    def _check_test(self) -> None:
        self.test.check_limits()
        if self.test.ending:
            raise Ending(self.test.ending)

    def _start(self, terminal: Terminal) -> ProgramBridge:
        with unguarded():
            launcher = self.sandboxes.launcher(shared=self.shared)
            return ProgramBridge(launcher, self.sandboxes.workspace, self.test, terminal)

    def _see_through(
        self, program: ProgramBridge, terminal: Terminal, job: Job, limits: Allowance
    ) -> float:
        """Return the processor time that the program used, without the start of its sandbox."""
        self.sandboxes.make_repeatable(program)
        failure = program.attempt("become_program", *job.program)
        if isinstance(failure, Problem):
            raise self.test.stop(failure)
        self.prepare(program)
        before = program.sandbox.process.processor_seconds()
        program.sandbox.allow(limits)
        terminal.start(program.sandbox.process.pid, program.sandbox.count_output)
        with as_programs_console(terminal):
            program.run()
        return max(0, program.processor_seconds - before)

    def _add_to_transcript(self, job: Job, finished: Finished) -> None:
        if job.program.typed:
            lines = [line[:-1].decode(errors="replace") for line in job.lines]
            shown = as_script_run(finished, lines).dialogue
        else:
            shown = finished.output.decode(errors="replace")
        # The report shows a crash in its own way.
        errors = finished.errors[: finished.traceback_at].decode(errors="replace")
        self.test.activity.transcript.add(StudentFiles(self.test.plan).shorten(shown + errors))

    def _fail_test(self, program: ProgramBridge) -> Ending:
        ended = program.sandbox.end()
        assert program.ending
        if ended.breach is None:
            return self.test.stop(program.ending)
        if ended.breach == "elapsed":  # so that the test's sandbox records it too
            self.test.sandbox.within_limits()
        # In terms of the whole test's limits, which are those that the student knows.
        return self.test.stop(endings.from_exit(ended, self.test.sandbox.allowance, program.plan))


def as_programs_console(terminal: Terminal) -> contextlib.AbstractContextManager[None]:
    """A suite's fake, which runs here when the program calls it, prints and reads as it would."""

    def show(name: str, text: str) -> None:
        terminal.print_for_program(text.encode(errors="replace"), is_error=name == "stderr")

    def read(method: str, size: int) -> str:
        return terminal.read_for_program(everything=method == "read").decode(errors="replace")

    return standard_streams(Input(read), Output("stdout", show), Output("stderr", show))
