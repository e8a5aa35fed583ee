"""Shared isolation: pytest runs in the sandbox beside the student's code, and reports back.

The machine stays protected and the limits hold, but the reports are only what the sandbox claims.
"""

import contextlib
import inspect
import os
import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from grader.bridge.channel import Garbled
from grader.bridge.sandboxed import server
from grader.bridge.trusted import endings
from grader.bridge.trusted.connection import Bridge
from grader.bridge.trusted.guards import CALL_DIRECTLY
from grader.judge.runner.adapting import adapted, locations_for
from grader.judge.runner.blame import SKIPS, TestObserver, missing_name
from grader.judge.runner.helper_names import keep_helpers_apart
from grader.judge.runner.outcomes import Collected, Listener, Outcome, RunRequest
from grader.judge.runner.pytest_internals.prepared import PreparedPytest, waiting
from grader.judge.runner.refusals import STARTS_PROGRAM, RefusalWatch
from grader.judge.runner.sample_run import run_sample
from grader.judge.runner.session import Reporter, run_pytest
from grader.judge.runner.shared_programs import ProgramInTheJudge, ProgramService, ask_judge_to_run
from grader.probes import random_state
from grader.probes.crashes import Crash
from grader.probes.programs import Replacements, run_afresh
from grader.probes.signatures import place_of
from grader.probes.tracebacks import StudentFiles, intended_name, message_of
from grader.results import Frame, Problem
from grader.sandbox.plan import SUITE, TEMPORARY, Plan
from grader.testing.failures import ask
from grader.testing.jobs import Finished, Job
from grader.testing.live import LiveProgram
from grader.text.json import to_json

if TYPE_CHECKING:
    from grader.judge.sandboxes import SandboxFactory

NO_PROGRAMS = (
    "The suite starts another program, which no sandbox may do. "
    "It can run Python, with at most a shell's < and >, and in split isolation a linter."
)
NO_FORKS = f"The suite forks a process, as multiprocessing does. {CALL_DIRECTLY}"


def run_shared(
    request: RunRequest, listener: Listener, bridge: Bridge, sandboxes: "SandboxFactory"
) -> None:
    """In the judge: start the run, and pass its reports on."""

    def read(data: object, shape: Any) -> Any:
        try:
            return msgspec.json.decode(data, type=shape)  # type: ignore[call-overload]
        except (msgspec.DecodeError, TypeError):
            raise Garbled("not a report") from None

    def finish(data: object) -> bool:
        programs.settle()
        return listener.finish(*read(data, tuple[int, Outcome]))

    bridge.handlers |= {
        "not_collected": lambda data: listener.not_collected(read(data, Outcome)),
        "collected": lambda data: listener.collected(read(data, list[Collected])),
        "begin": lambda data: listener.begin(read(data, int)),
        "finish": finish,
    }
    with contextlib.closing(ProgramService(sandboxes, bridge).runner) as programs:
        problem = bridge.attempt("call_library", __name__, run_inside.__name__, to_json(request))
    if isinstance(problem, Problem):
        bridge.stop(problem)


def warm_up(plan: Plan) -> None:
    """In the zygote. Starting pytest costs more than most suites do, and loads none of them."""
    run_sample(plan["root"])
    root, temporary = Path(plan["root"], SUITE), Path(plan["scratch"], TEMPORARY)
    waiting.append(PreparedPytest(str(root), str(temporary), Reporter()))
    waiting[-1].close_files()  # a sandbox inherits no descriptors


def run_inside(request: bytes) -> None:
    """In the sandbox."""
    decoded = msgspec.json.decode(request, type=RunRequest)
    plan = server.running.plan
    keep_helpers_apart(decoded, plan)
    locations = locations_for(decoded, plan)
    locations.is_read_only = True
    with adapted(decoded, plan, locations, is_shared=True):
        run_pytest(decoded, SharedObserver(decoded), Relay())


class Relay:
    def not_collected(self, outcome: Outcome) -> None:
        server.running.ask("not_collected", to_json(outcome))

    def collected(self, tests: list[Collected]) -> list[int]:
        return list(server.running.ask("collected", to_json(tests)))

    def begin(self, position: int) -> None:
        server.running.ask("begin", to_json(position))

    def finish(self, position: int, outcome: Outcome) -> bool:
        return bool(server.running.ask("finish", to_json((position, outcome))))


class SharedObserver(TestObserver):
    def __init__(self, request: RunRequest) -> None:
        super().__init__()
        self._plan = server.running.plan
        self._files = StudentFiles(self._plan)
        self._request = request
        self._impossible = ""  # what the suite tried that no sandbox may do
        self._refusals, self._refused_a_program = RefusalWatch(self._plan), ""
        self._inherited = dict(os.environ)
        sys.addaudithook(self._audit)

    def _audit(self, event: str, arguments: object) -> None:
        if event in STARTS_PROGRAM and not self.is_students_call():
            self._impossible = NO_FORKS if event == "os.fork" else NO_PROGRAMS

    @property
    def observed(self) -> bool:
        return True

    def observed_in_collection(self) -> bool:
        return self._request.inspects

    def run_program(self, job: Job) -> Finished:
        if job.program.typed and self._request.seeds:
            job = job._replace(program=job.program._replace(random_state=random_state.save()))
        finished, refused = ask_judge_to_run(job)
        self._refused_a_program = self._refused_a_program or refused
        if finished.random_state:
            random_state.restore(finished.random_state)
        return finished

    def start_program(self, job: Job) -> LiveProgram:
        return ProgramInTheJudge(job)

    def is_students_call(self) -> bool:
        return bool(self._files.stack_at(sys._getframe())[0])

    def note_crash(self, raised: BaseException, error: BaseException, crash: Crash) -> None:
        told = endings.Raised(crash.message, crash.intended_name, crash.places, crash.omitted)
        self.explain(raised, endings.from_exception(error, told, self._plan))

    def run_main(self, module: str, replacements: Replacements = ()) -> None:
        run_afresh(module, self._files.is_staged, replacements)

    def own_name(self, file: str) -> str | None:
        return self._files.name(file)

    def is_students(self, value: object) -> bool:
        is_definition = inspect.isfunction(value) or inspect.isclass(value)
        return is_definition and self._is_student_module(value.__module__)

    def _is_student_module(self, name: str | None) -> bool:
        return (name or "").partition(".")[0] in self._plan["modules"]

    def student_fault(self, error: BaseException) -> Problem | None:
        if id(error) in self.explained:
            return self.explained[id(error)][1]
        places, omitted = self._files.stack_of(error)
        if places:
            if isinstance(error, SKIPS):
                return endings.problem("exit", "Your code tried to skip the test.", places)
            raised = endings.Raised(message_of(error), intended_name(error), places, omitted)
            return endings.from_exception(error, raised, self._plan)
        wanted = re.match(r"cannot import name '(\w+)' from '([\w.]+)'", message_of(error))
        if isinstance(error, ImportError) and wanted and self._is_student_module(wanted[2]):
            return self._missing(f"your module {wanted[2]}", wanted[1], sys.modules[wanted[2]])
        if isinstance(error, NameError) and self._request.imports_star:
            return missing_name("your code", error.name or "a name", self._defined_names())
        if isinstance(error, AttributeError) and error.name:
            owner = error.obj
            if inspect.ismodule(owner) and self._is_student_module(owner.__name__):
                return self._missing(f"your module {owner.__name__}", error.name, owner)
            if self.is_students(cls := owner if inspect.isclass(owner) else type(owner)):
                return self._missing(f"your class {cls.__name__}", error.name, owner)
        return None

    def _missing(self, described: str, name: str, owner: object) -> Problem:
        def locate(other: str) -> list[Frame]:
            file, line = ask(lambda: place_of(getattr(owner, other), self._files), ("", 0))
            return [Frame(file, line, other)] if file else []

        return missing_name(described, name, self._request.not_asked_for(dir(owner)), locate)

    def _defined_names(self) -> list[str]:
        names = (name for module in self._plan["modules"] for name in dir(sys.modules.get(module)))
        return self._request.not_asked_for(names)

    def review(self, outcome: Outcome, error: BaseException | None) -> Outcome:
        impossible, self._impossible = self._impossible, ""
        outcome.refused = self._refusals.take() or self._refused_a_program
        self._refused_a_program = ""
        if impossible and outcome.status != "passed":
            return Outcome(status="error", error=impossible)
        return outcome
