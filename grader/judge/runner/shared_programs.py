"""In shared isolation a suite can start nothing, so it asks the judge to run a program for it."""

import atexit
import itertools
import marshal
from signal import NSIG
from typing import TYPE_CHECKING, Any

from grader.bridge.channel import Garbled
from grader.bridge.sandboxed import server
from grader.bridge.trusted.connection import Bridge, checked
from grader.bridge.trusted.program import KILL
from grader.judge.runner.programs import ProgramRunner
from grader.judge.runner.refusals import RefusalWatch
from grader.probes.crashes import Crash
from grader.testing.jobs import Finished, Job
from grader.testing.live import LiveProgram, News

if TYPE_CHECKING:
    from grader.judge.sandboxes import SandboxFactory

PIECE_BYTES = 1 << 20  # a program may print more than one message can hold
LONGEST_REFUSAL = 200


class ProgramService:
    """In the judge. A job is only what the sandbox claims, and only a sandbox ever acts on it."""

    def __init__(self, sandboxes: "SandboxFactory", bridge: Bridge) -> None:
        self.runner = ProgramRunner(sandboxes, bridge, shared=True, prepare=self._watch)
        self._live: dict[int, LiveProgram] = {}
        self._numbers = itertools.count()
        self._result, self._refused = memoryview(b""), ""
        bridge.handlers |= {"start_program": self._start, "program_result": self._answer}

    def _start(self, *request: object) -> int | None:
        """Return the number of one that is not waited for."""
        job, waits = checked(request, tuple[Job, bool])
        if waits:
            self._run(job)
            return None
        program, number = self.runner.start(job), next(self._numbers)
        kept = self.runner.live
        self._live = {n: one for n, one in self._live.items() if one in kept} | {number: program}
        return number

    def _answer(self, *request: object) -> object:
        if not request:
            return self._next_piece()
        number, action, argument = checked(request, tuple[int, str, bytes | int | None])
        if (program := self._live.get(number)) is None:
            return tuple(News(b"", b"", 0.0, -KILL))  # it was ended to make room
        match action, argument:
            case "news", None:
                return tuple(program.news())
            case "type_in", bytes(data):
                program.type_in(data)
            case "signal", int(signal) if 0 <= signal < NSIG:
                program.signal(signal)
            case "settle", None:
                program.settle()
            case "give_up", None:
                program.give_up()
            case _:
                raise Garbled(action)
        return None

    def _run(self, job: Job) -> None:
        self._refused = ""
        finished = self.runner.run(job)
        fields = finished._asdict() | {"crash": finished.crash and tuple(finished.crash)}
        self._result = memoryview(marshal.dumps((fields, self._refused)))

    def _next_piece(self) -> bytes:
        piece, self._result = self._result[:PIECE_BYTES], self._result[PIECE_BYTES:]
        return bytes(piece)

    def _watch(self, program: Bridge) -> None:
        program.handlers["refused"] = self._note_refusal
        program.request("call_library", __name__, report_refusals.__name__)

    def _note_refusal(self, *request: object) -> None:
        self._refused = checked(request, tuple[str])[0][:LONGEST_REFUSAL]


def report_refusals() -> None:
    """In the program's sandbox."""
    watch = RefusalWatch(server.running.plan)
    atexit.register(lambda: server.running.ask("refused", watch.take()))


class ProgramInTheJudge:
    """In the suite's sandbox: a `LiveProgram`."""

    def __init__(self, job: Job) -> None:
        self._number = server.running.ask("start_program", (tuple(job.program), *job[1:]), False)

    def type_in(self, data: bytes) -> None:
        self._ask("type_in", data)

    def news(self) -> News:
        return News(*self._ask("news"))

    def signal(self, number: int) -> None:
        self._ask("signal", number)

    def settle(self) -> None:
        self._ask("settle")

    def give_up(self) -> None:
        self._ask("give_up")

    def _ask(self, action: str, argument: object = None) -> Any:
        return server.running.ask("program_result", self._number, action, argument)


def ask_judge_to_run(job: Job) -> tuple[Finished, str]:
    """In the suite's sandbox. Also returns the first thing that the program was refused."""
    server.running.ask("start_program", (tuple(job.program), *job[1:]), True)
    pieces = iter(lambda: server.running.ask("program_result"), b"")
    fields, refused = marshal.loads(b"".join(pieces))
    fields["crash"] = fields["crash"] and Crash(*fields["crash"])
    return Finished(**fields), refused
