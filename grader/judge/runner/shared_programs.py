"""In shared isolation a suite can start nothing, so it asks the judge to run a program for it."""

import atexit
import marshal
from typing import TYPE_CHECKING

from grader.bridge.sandboxed import server
from grader.bridge.trusted.connection import Bridge, checked
from grader.judge.runner.programs import ProgramRunner
from grader.judge.runner.refusals import RefusalWatch
from grader.probes.crashes import Crash
from grader.testing.jobs import Finished, Job

if TYPE_CHECKING:
    from grader.judge.sandboxes import SandboxFactory

PIECE_BYTES = 1 << 20  # a program may print more than one message can hold
LONGEST_REFUSAL = 200


class ProgramService:
    """In the judge. A job is only what the sandbox claims, and only a sandbox ever acts on it."""

    def __init__(self, sandboxes: "SandboxFactory", bridge: Bridge) -> None:
        self._runner = ProgramRunner(sandboxes, bridge, shared=True, prepare=self._watch)
        self._result, self._refused = memoryview(b""), ""
        bridge.handlers |= {"start_program": self._run, "program_result": self._next_piece}

    def _run(self, *request: object) -> None:
        job: Job = checked(request, Job)
        self._refused = ""
        finished = self._runner.run(job)
        fields = finished._asdict() | {"crash": finished.crash and tuple(finished.crash)}
        self._result = memoryview(marshal.dumps((fields, self._refused)))

    def _next_piece(self, *request: object) -> bytes:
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


def ask_judge_to_run(job: Job) -> tuple[Finished, str]:
    """In the suite's sandbox. Also returns the first thing that the program was refused."""
    server.running.ask("start_program", tuple(job.program), *job[1:])
    pieces = iter(lambda: server.running.ask("program_result"), b"")
    fields, refused = marshal.loads(b"".join(pieces))
    fields["crash"] = fields["crash"] and Crash(*fields["crash"])
    return Finished(**fields), refused
