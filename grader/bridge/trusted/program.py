"""The judge's conversation with a sandbox whose one task is to run a program, and then exit."""

import signal
from typing import Protocol

from grader.bridge.channel import Garbled
from grader.bridge.trusted import endings
from grader.bridge.trusted.connection import INTERFERED, Bridge, checked
from grader.bridge.trusted.endings import Ending
from grader.probes.crashes import MOST_ITEMS, Crash, plain
from grader.probes.tracebacks import LONGEST_MESSAGE
from grader.results import Problem
from grader.sandbox.launchers import Launcher, WithStreams
from grader.sandbox.workspace import Workspace

LONGEST_NAME = 100
# A program may end itself by one of these. Any other signal is a crash.
ON_PURPOSE = (signal.SIGINT, signal.SIGTERM)
KILL = getattr(signal, "SIGKILL", signal.SIGTERM)


class Console(Protocol):
    streams: tuple[int, int, int]

    def asked_for_input(self, everything: bool) -> bool: ...

    def crashed(self, crash: Crash) -> None: ...


class ProgramBridge(Bridge):
    def __init__(
        self, launcher: Launcher, workspace: Workspace, test: Bridge, terminal: Console
    ) -> None:
        super().__init__(WithStreams(launcher, terminal.streams), workspace, test._files)
        self.activity, self.is_time_limit = test.activity, test.is_time_limit
        self._terminal = terminal
        self.random_state = b""  # as the program left it
        self.processor_seconds = 0.0  # known once it has ended
        self.ended_normally = False  # it exited, or was ended for reading on and on
        self.slept_too_long = False
        self._signals: set[int] = set()  # those that the suite has sent
        del self.handlers["read"]
        self.handlers |= {
            "input": self._input,
            "crashed": self._crashed,
            "overdue": self._overdue,
            "leaving": self._leaving,
        }

    def run(self) -> None:
        """Return when the process has gone."""
        self.attempt("run_program")
        self.stop(endings.problem("channel", INTERFERED))  # if it answered, and did not exit
        self._repeat_emitted()

    def send_signal(self, number: int) -> None:
        """Any thread may call this."""
        self._signals.add(number)
        self.sandbox.send_signal(number)

    def kill(self) -> None:
        self.send_signal(KILL)

    def stop(self, problem: Problem) -> Ending:
        self._note_time()
        return super().stop(problem)

    def _after_exit(self) -> Ending:
        self._note_time()
        if self._signals:
            ended = self.sandbox.end()
            if ended.breach is None and (
                ended.status >= 0 or -ended.status in {*self._signals, *ON_PURPOSE}
            ):
                self.ended_normally = True
                return self.stop(endings.problem("exit", "The test ended your program."))
            return self.stop(endings.from_exit(ended, self.sandbox.allowance, self.plan))
        ending = super()._after_exit()
        ended = self.sandbox.end()
        exited = ended.breach is None and (ended.status >= 0 or -ended.status in ON_PURPOSE)
        self.ended_normally = exited and ending.problem.cause != "channel"
        return ending

    def _note_time(self) -> None:
        if self.running and not self.processor_seconds:
            self.processor_seconds = self.sandbox.process.processor_seconds()

    def _input(self, *request: object) -> None:
        if not self._terminal.asked_for_input(*checked(request, tuple[bool])):
            self.ended_normally = True
            raise self.stop(endings.waiting_for_input([]))

    def _crashed(self, *request: object) -> None:
        crash: Crash = checked(request, Crash)
        classes = [(m[:LONGEST_NAME], n[:LONGEST_NAME]) for m, n in crash.classes[:MOST_ITEMS]]
        self._terminal.crashed(
            crash._replace(
                classes=tuple(classes),
                arguments=plain(crash.arguments),
                attributes=plain(crash.attributes),
                message=crash.message[:LONGEST_MESSAGE],
                intended_name=crash.intended_name[:LONGEST_NAME],
                places=tuple(self._own(list(crash.places))),
            )
        )

    def _overdue(self, *request: object) -> None:
        self.slept_too_long = True
        self.sandbox.stop_for("elapsed")

    def _leaving(self, *request: object) -> None:
        if len(request) != 1 or type(request[0]) is not bytes:
            raise Garbled("leaving")
        self.random_state = request[0]
