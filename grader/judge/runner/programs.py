"""Run a student's program in a sandbox of its own, within what is left of a test's limits."""

import contextlib
import errno
import functools
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from grader.bridge.trusted import endings
from grader.bridge.trusted.connection import Bridge
from grader.bridge.trusted.endings import Ending
from grader.bridge.trusted.guards import unguarded
from grader.bridge.trusted.program import Console, ProgramBridge
from grader.judge.runner.live_programs import Pipes, SandboxedProgram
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

# Each has `memory_mb` to itself, and in shared isolation student code could ask for them.
MOST_AT_ONCE, MOST_AT_ONCE_IN_SHARED = 32, 8
MOST_UNREAD = 64  # with those that have ended, whose pipes stay open until they are read


@dataclass
class ProgramRunner:
    sandboxes: SandboxFactory
    test: Bridge  # to the test's own sandbox, whose working folder and limits a program shares
    shared: bool = False
    # Is given each new sandbox last of all, before the program starts in it.
    prepare: Callable[[Bridge], None] = lambda program: None
    # Keeps a suite's patches of this process away from the code that starts and watches a sandbox.
    unpatched: Callable[[], contextlib.AbstractContextManager[None]] = contextlib.nullcontext
    live: list[SandboxedProgram] = field(default_factory=list)

    def run(self, job: Job) -> Finished:
        """Raises `Ending`, and ends the test's sandbox too, if the program passes a limit."""
        __tracebackhide__ = True
        with self.unpatched():
            return self._run(job)

    def start(self, job: Job) -> SandboxedProgram:
        """Return while it runs. Its input comes later, and nothing is prepared for it."""
        __tracebackhide__ = True
        self._make_room()
        self._begin()
        with self.unpatched(), contextlib.ExitStack() as unless_started:
            pipes = Pipes(job.merges_errors)
            unless_started.callback(pipes.close)
            try:
                program = self._start(pipes, job)
            finally:
                pipes.close_theirs()
            unless_started.callback(program.close)
            self._become_program(program, job)
            program.sandbox.allow(self.test.sandbox.left())
            charge = functools.partial(self._charge, program)
            self.live.append(SandboxedProgram(program, pipes, self.test, charge))
            unless_started.pop_all()
        return self.live[-1]

    def settle(self) -> None:
        """At the end of a test, for those that it started and never waited for."""
        for program in self.live:
            program.settle()

    def close(self) -> None:
        while self.live:
            self.live.pop().close()

    def _make_room(self) -> None:
        self.settle()
        running = [program for program in self.live if program.is_running]
        most = MOST_AT_ONCE_IN_SHARED if self.shared else MOST_AT_ONCE
        if len(running) >= most:
            if running[0].is_this_tests:
                raise OSError(errno.EAGAIN, f"A test may run {most} programs at once")
            running[0].close()
        self.live[:] = [program for program in self.live if not program.is_drained]
        if len(self.live) >= MOST_UNREAD:
            self.live.pop(0).close()

    def _begin(self) -> None:
        self._check_test()
        self.test.activity.observed = True
        self.sandboxes.workspace.share_scratch()

    def _charge(self, program: ProgramBridge, seconds: float, printed: int) -> None:
        __tracebackhide__ = True
        if not program.ended_normally:
            raise self._fail_test(program)
        self._count(seconds, printed)

    def _count(self, seconds: float, printed: int) -> None:
        self.test.sandbox.refund(-seconds)
        self.test.sandbox.count_output(printed)
        self._check_test()

    def _run(self, job: Job) -> Finished:
        __tracebackhide__ = True
        self._begin()
        terminal, program, status = Terminal(job), None, 1
        try:
            program = self._start(terminal, job)
            left = self.test.sandbox.left()
            timeout = job.program.timeout
            has_own_limit = timeout is not None and timeout < left.elapsed_seconds
            limits = left._replace(elapsed_seconds=timeout or 0) if has_own_limit else left
            seconds = self._run_to_end(program, terminal, job, limits)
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
        self._count(seconds, terminal.size)
        return finished._replace(random_state=program.random_state)

    def _check_test(self) -> None:
        self.test.check_limits()
        if self.test.ending:
            raise Ending(self.test.ending)

    def _start(self, terminal: Console, job: Job) -> ProgramBridge:
        with unguarded():
            is_linter = job.program.linter_configs is not None  # and so needs the suite's packages
            launcher = self.sandboxes.launcher(shared=self.shared or is_linter)
            return ProgramBridge(launcher, self.sandboxes.workspace, self.test, terminal)

    def _become_program(self, program: ProgramBridge, job: Job) -> None:
        self.sandboxes.make_repeatable(program)
        failure = program.attempt("become_program", *job.program)
        if isinstance(failure, Problem):
            raise self.test.stop(failure)

    def _run_to_end(
        self, program: ProgramBridge, terminal: Terminal, job: Job, limits: Allowance
    ) -> float:
        """Return the processor time that the program used, without the start of its sandbox."""
        self._become_program(program, job)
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
