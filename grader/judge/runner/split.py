"""Split isolation: pytest runs here in the judge, and reaches the student's code by the bridge."""

import contextlib
import copy
import dataclasses
import os
from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

from grader.bridge.channel import Garbled
from grader.bridge.trusted import endings
from grader.bridge.trusted.activity import NOTHING, Call
from grader.bridge.trusted.connection import Bridge, checked
from grader.bridge.trusted.console import Transcript
from grader.bridge.trusted.endings import Ending, Unsupported
from grader.bridge.trusted.guards import guarded
from grader.bridge.trusted.importing import student_imports
from grader.bridge.trusted.links import is_proxy, link_of
from grader.judge.runner.adapting import adapted, locations_for
from grader.judge.runner.assertions import suite_place, tidy
from grader.judge.runner.blame import TestObserver, missing_name
from grader.judge.runner.by_path import student_files_by_path
from grader.judge.runner.outcomes import Listener, Outcome, RunRequest
from grader.judge.runner.patches import PatchForwarder
from grader.judge.runner.programs import ProgramRunner
from grader.judge.runner.pytest_internals.timer import is_time_limit
from grader.judge.runner.ruff import Ruff
from grader.judge.runner.session import run_pytest
from grader.judge.sandboxes import SandboxFactory
from grader.probes.crashes import Crash
from grader.probes.programs import Replacements
from grader.probes.recorder import MOST_EVENTS
from grader.probes.tracebacks import Place
from grader.probes.tracer import Method
from grader.results import Frame, Problem
from grader.source.facts import Facts
from grader.source.recursion import is_possible
from grader.source.student_code import Sources
from grader.testing.failures import Failure, ask, safe_repr
from grader.testing.jobs import Finished, Job
from grader.testing.live import LiveProgram

T = TypeVar("T")
LONGEST_ARGUMENT = 200
REFUSED = (
    "The student's own comparison method was ignored, so a test failed. If the assignment asks "
    'for that method, set isolation = "shared".'
)
DECLARE_IT = "List the file under `data` in assignment.toml."


def run_split(
    request: RunRequest,
    listener: Listener,
    bridge: Bridge,
    sandboxes: SandboxFactory,
    sources: Sources,
    *,
    facts: Facts,
    suite_text: str,
    imported: Collection[str],
    shadowable: Collection[str],
    uses_packages: bool,
) -> None:
    if facts.measures_with:  # here it would measure the wrong process
        error = Unsupported(f"measures the student's code with {facts.measures_with}")
        listener.not_collected(Outcome(status="error", error=str(error)))
        return
    bridge.is_time_limit = is_time_limit
    patches = PatchForwarder(bridge, sandboxes.workspace, imported)
    programs = ProgramRunner(sandboxes, bridge, prepare=patches.repeat_in, unpatched=patches.lifted)
    observer = SplitObserver(bridge, sources, request, facts, patches, programs)

    def on_doubt(name: str) -> bool:
        if request.is_proven:  # the solution was not stopped here, so it wrote no such file
            return False
        remedy = "Take it out of the assignment's folder, or list it under `data`."
        raise bridge.unsupported(f"reads its own {name}, which student code has written", remedy)

    locations = locations_for(request, bridge.plan)
    locations.on_doubt = on_doubt
    may_exit = "SystemExit" in facts.names
    with (
        contextlib.closing(programs),
        # First, or these patches of ours would be taken for the suite's and sent to the student.
        adapted(request, bridge.plan, locations, is_shared=False, ruff=Ruff(bridge)),
        student_files_by_path(bridge),
        patches.installed(facts, uses_packages=uses_packages),
        student_imports(bridge, shadowable, may_exit, cleans_up=not request.has_own_process),
        guarded(bridge, sources.texts, request.root, suite_text),
    ):
        run_pytest(request, observer, listener)


class SplitObserver(TestObserver):
    def __init__(
        self,
        bridge: Bridge,
        sources: Sources,
        request: RunRequest,
        facts: Facts,
        patches: PatchForwarder,
        programs: ProgramRunner,
    ) -> None:
        super().__init__(is_beside_student=False)
        self._bridge, self._sources, self._request = bridge, sources, request
        self._facts, self._patches, self._programs = facts, patches, programs
        self._inherited = dict(os.environ)
        self._is_traced = False
        self._observed_before = self._observed_in_collection = False
        self._may_lack_names = facts.imports_star

    @property
    def observed(self) -> bool:
        # A fixture or a module's variable may hold what the student's code gave earlier.
        return self.observed_in_this_test or self._observed_before

    @property
    def observed_in_this_test(self) -> bool:
        activity = self._bridge.activity
        return activity.observed or bool(str(activity.transcript)) or self._observed_in_collection

    def observed_in_collection(self) -> bool:
        self._observed_in_collection = self._bridge.activity.observed
        self._may_lack_names |= self._bridge.activity.missed is not None and self.observed
        return self._observed_in_collection

    def begin_collecting(self) -> None:
        self._bridge.activity.loaded = False

    def note_observed(self) -> None:
        self._bridge.activity.observed = True

    @property
    def latest_answer(self) -> object:
        return self if self._bridge.activity.result is NOTHING else self._bridge.activity.result

    @property
    def returned(self) -> list[object]:
        call = self._bridge.activity.call
        return [call.result] if call and call.result is not NOTHING else []

    def is_students(self, value: object) -> bool:
        return is_proxy(value)

    def aside(self, question: Callable[[], T]) -> T:
        activity = self._bridge.activity
        before = activity.call, activity.result, activity.missed, activity.transcript
        activity.transcript = Transcript()  # what a suite's own question prints is no evidence
        try:
            return question()
        finally:
            activity.call, activity.result, activity.missed, activity.transcript = before

    def trace(self, run: Callable[[], object], watch: Sequence[object], method: Method) -> object:
        self._bridge.request("start_trace", method, *watch)
        self._is_traced = True
        try:
            run()
        finally:
            self._is_traced = False
            trace = self._bridge.request("stop_trace") if self._bridge.running else None
        return trace

    def knock_out(self, cycles: Sequence[Sequence[Place]], watch: Sequence[object]) -> Any:
        return self._bridge.request("knock_out", cycles)

    def start_recording(
        self, watch: Sequence[object], stop: bool, most: int = MOST_EVENTS
    ) -> Callable[[], object]:
        self._bridge.request("start_recording", (stop, most), *watch)
        self._is_traced = True

        def finish() -> object:
            self._is_traced = False
            return self._bridge.request("stop_recording") if self._bridge.running else None

        return finish

    def reaches_a_process(self) -> bool:
        self._patches.forward()
        # One of the student's objects exists in the test's sandbox alone.
        return not (self._is_traced or any(map(is_proxy, self._patches.in_force().values())))

    def run_program(self, job: Job) -> Finished:
        __tracebackhide__ = True
        self._bridge.activity.call = None
        self._patches.forward()
        if not job.program.typed:  # a subprocess inherits neither patches nor seeds
            return dataclasses.replace(self._programs, prepare=lambda program: None).run(job)
        state = self._bridge.request("random_state") if self._patches.has_seeded else b""
        # A fake prints here, so what the program printed before calling it must have arrived.
        program = job.program._replace(
            random_state=state if type(state) is bytes else b"",
            unbuffered=bool(self._patches.in_force()),
        )
        finished = self._programs.run(job._replace(program=program))
        if finished.random_state:
            self._bridge.request("random_state", finished.random_state)
        return finished

    def start_program(self, job: Job) -> LiveProgram:
        __tracebackhide__ = True
        self._bridge.activity.call = None
        self._patches.forward()
        return self._programs.start(job)

    def note_crash(self, raised: BaseException, error: BaseException, crash: Crash) -> None:
        told = endings.Raised(crash.message, crash.intended_name, crash.places, crash.omitted)
        self._bridge.activity.raised[id(error)] = error, told
        self.explain(raised, endings.from_exception(error, told, self._bridge.plan))

    def run_main(self, module: str, replacements: Replacements = ()) -> None:
        self._bridge.activity.call = None
        self._bridge.request("run_main", module, replacements)

    def could_happen(self, cycle: list[Frame]) -> bool:
        return is_possible(cycle, self._sources.trees)

    def student_fault(self, error: BaseException) -> Problem | None:
        activity = self._bridge.activity
        if isinstance(error, Ending):
            return error.problem
        if id(error) in self.explained:
            self._check_file_was_declared(error)
            return copy.copy(self.explained[id(error)][1])
        _, raised = activity.raised.get(id(error), (None, None))
        if activity.missed and not (raised and raised.places):
            owner, name = activity.missed
            if isinstance(error, AttributeError | ImportError) and repr(name) in str(error):
                problem = missing_name(
                    describe_owner(owner),
                    name,
                    self._request.not_asked_for(ask(lambda: dir(owner), [])),
                    lambda other: ask(lambda: self._definition_of(getattr(owner, other)), []),
                )
                self.explain(error, problem)  # a fixture raises it again for each of its tests
                return copy.copy(problem)
        if raised is None:
            if type(error) is NameError and error.name and self._may_lack_names:
                return missing_name("your code", error.name, self._defined_names())
            return None
        self._check_file_was_declared(error)
        return endings.from_exception(error, raised, self._bridge.plan)

    def _defined_names(self) -> list[str]:
        trees = self._sources.trees.values()
        names = (getattr(node, "name", "") for tree in trees for node in tree.body)
        return self._request.not_asked_for(names)

    def _check_file_was_declared(self, error: BaseException) -> None:
        """Student code that cannot open a file which the suite points it to is not at fault."""
        if type(error) not in (FileNotFoundError, PermissionError):
            return
        wanted = getattr(error, "filename", None)
        if not isinstance(wanted, str) or Path(wanted).name not in self._facts.string_lines:
            return
        root = Path(self._request.root)
        folders = [root, *(root / Path(suite).parent for suite in self._request.suites)]
        places = [Path(os.path.normpath(folder / wanted)) for folder in folders]
        if any(
            p.is_relative_to(root) and p.suffix != ".py" and os.access(p, os.R_OK) for p in places
        ):
            self._bridge.unsupported(f"has student code open {Path(wanted).name}", DECLARE_IT)

    def add_call(self, problem: Problem) -> None:
        call = self._bridge.activity.call
        if call is None or problem.cause == "missing_name":
            return
        problem.call = describe_call(call)
        gave_none = problem.actual == "None" and not problem.is_after_call
        if gave_none and str(self._bridge.activity.transcript):
            problem.hint = (
                "Printing a value is not returning it. Does your function reach a return?"
            )
        if problem.cause == "wrong_answer":
            problem.frames = self._definition_of(call.function)

    def _definition_of(self, function: object) -> list[Frame]:
        try:
            file, line = checked(
                ask(lambda: self._bridge.request("place", function)), tuple[str, int]
            )
        except Garbled:
            return []
        return [Frame(file, line, link_of(function).label)] if file in self._sources.texts else []

    def review(self, outcome: Outcome, error: BaseException | None) -> Outcome:
        bridge, activity = self._bridge, self._bridge.activity
        self._observed_before |= activity.observed
        if activity.unsupported:
            place = suite_place(activity.unsupported, self._request.root + os.sep)
            where = (
                f"{os.path.relpath(place[0], self._request.root)}, line {place[1]}: "
                if place
                else ""
            )
            return Outcome(status="error", error=f"{where}{activity.unsupported}", unsupported=True)
        with contextlib.suppress(Ending):  # the bridge keeps it
            self._programs.settle()
        bridge.check_limits()
        explained = isinstance(error, Ending | Failure) or id(error) in activity.raised
        hidden_fault = bridge.ending or activity.refusal
        if hidden_fault and (outcome.status != "failed" or not explained):
            pictures = outcome.problem.pictures if outcome.problem else []
            outcome = Outcome(status="failed", problem=hidden_fault, reveal=outcome.reveal)
            hidden_fault.pictures = pictures
        outcome.doubt = activity.doubt or outcome.doubt
        if activity.refusal:
            outcome.points = None
            outcome.attention.append(f"{REFUSED} In full: {activity.refusal.message}")
        return outcome


def describe_owner(owner: object) -> str:
    if issubclass(type(owner), ModuleType):
        return f"your module {owner.__name__}"  # type: ignore[attr-defined]
    cls = owner if issubclass(type(owner), type) else type(owner)
    return f"your class {cls.__name__}"  # type: ignore[attr-defined]


def describe_call(call: Call) -> str:
    name = link_of(call.function).label
    if not name or call.changed_arguments:  # they are no longer what was passed
        return ""

    def short(value: object) -> str:
        text = tidy(ask(lambda: safe_repr(value), "..."))
        return text if len(text) <= LONGEST_ARGUMENT else text[:LONGEST_ARGUMENT] + "..."

    named = (f"{keyword}={short(value)}" for keyword, value in call.keywords.items())
    return f"{name}({', '.join([*map(short, call.arguments), *named])})"
