"""Start sandboxes for one assignment, on the files that are staged in a worker's workspace."""

import contextlib
import functools
import itertools
import marshal
import math
import mmap
import os
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping
from importlib.util import MAGIC_NUMBER, cache_from_source, source_hash
from pathlib import Path

from grader.assignment import Assignment
from grader.bridge.trusted.connection import Bridge
from grader.bridge.trusted.console import Discard, NoKeyboard
from grader.bridge.trusted.message_log import Log
from grader.judge.plans import VARIANTS, Variant, plan_for
from grader.probes import screenless, seeding, sleeping
from grader.probes.parts import Parts, import_in_parts
from grader.sandbox import jail
from grader.sandbox.clock import HAS_STATES, clock
from grader.sandbox.launchers import ForkLauncher, Launcher, SpawnLauncher
from grader.sandbox.machine import Machine
from grader.sandbox.plan import JAIL, MEGABYTE, Plan
from grader.sandbox.watched import Allowance
from grader.sandbox.workspace import Workspace
from grader.source.suite_files import SuiteFiles

# The elapsed-time backstop, unless the assignment sets one.
ELAPSED_BASE_SECONDS = 10
ELAPSED_PER_PROCESSOR_SECOND = 4
SERVER = "grader.bridge.sandboxed.server"  # it runs in the sandbox, and is never imported here
MOST_SPARE_SECONDS = 60
CHECKED_HASH = (0b11).to_bytes(4, "little")  # the flags of a bytecode file


class SandboxFactory:
    def __init__(
        self,
        assignment: Assignment,
        machine: Machine,
        folder: Path,
        private: list[Path],
        load: float,
    ) -> None:
        """`private` folders stay closed wherever they lie. `load` is the workers to a core."""
        self.assignment, self.machine = assignment, machine
        self.files = SuiteFiles(assignment)
        self.limits = assignment.settings.limits
        self.workspace = Workspace(folder, machine.layers, self.limits.scratch_mb)
        self._private = [assignment.folder, *private]
        self._load = 1 if HAS_STATES else max(1, load)  # elsewhere the clock cannot see a crowd
        self.staged: Mapping[str, bytes] = {}
        self.parts: dict[str, Parts] = {}  # the staged files that are not imported whole
        self._launchers: dict[Variant, Launcher] = {}
        self._needed = mmap.mmap(-1, len(VARIANTS))  # a worker sees what its judges write here
        self._in_jail: set[str] = set()
        self.begin_step()
        self.launcher()
        if any(criterion.isolation == "shared" for criterion in self.files.criteria):
            self.launcher(shared=True)

    def is_private(self, file: Path) -> bool:
        """Whether it belongs to the class or its results, though it lies with the assignment."""
        inside = [one for one in self._private if self.assignment.folder in one.resolve().parents]
        return any(file.is_relative_to(folder.resolve()) for folder in inside)

    def enter_workspace(self) -> None:
        """Give suites in this process the student's working folder, and no terminal."""
        os.chdir(self.workspace.scratch)
        os.environ.update([screenless.PLOTS_IN_MEMORY])
        tempfile.tempdir = str(self.workspace.scratch)
        vars(sys).update(stdin=NoKeyboard(), stdout=Discard(), stderr=Discard())

    def stage(self, files: Mapping[str, bytes]) -> None:
        self.staged = files
        self.workspace.stage({**files, **self.files.provided, **self.provided_bytecode})

    def forget_submission(self) -> None:
        """Be as before the first, for the next."""
        self.staged, self.parts, clock.set_aside = {}, {}, 0.0
        self.begin_step()

    @functools.cached_property
    def provided_bytecode(self) -> dict[str, bytes]:
        """Compiled once here, not in every sandbox. Python checks it against the source's hash."""
        compiled = {}
        for name, source in self.files.provided.items():
            if name.endswith(".py") and not sys.pycache_prefix:
                code = compile(source, self.workspace.scratch / name, "exec", dont_inherit=True)
                header = MAGIC_NUMBER + CHECKED_HASH + source_hash(source)
                compiled[cache_from_source(name)] = header + marshal.dumps(code)
        return compiled

    @contextlib.contextmanager
    def staging(
        self, files: Mapping[str, bytes], parts: dict[str, Parts] | None = None
    ) -> Iterator[None]:
        """Put other files in the place of the student's for a while."""
        students, their_parts = self.staged, self.parts
        self.stage(files)
        self.parts = parts or {}
        try:
            yield
        finally:
            self.stage(students)
            self.parts = their_parts

    def begin_step(self, name: str = "", *, hidden: bool = False, sleeps: float = 0) -> None:
        """Set how the sandboxes from here on behave. A step is a gate, a run or a test.

        Its `name` decides their random numbers. With `hidden` they get the hidden data. `sleeps`
        is for how many seconds `time.sleep` takes real time in the first; each next has half.
        """
        self._seeds = (f"{name}/{number}" for number in itertools.count())
        self._hidden, self._sleeps = hidden, sleeps

    def connect(self, *, shared: bool = False, log: Log | None = None) -> Bridge:
        """Start a fresh sandbox on the staged files, with a fresh working folder."""
        self.lay_out_working_folder()
        bridge = Bridge(self.launcher(shared=shared), self.workspace, self.staged, log)
        self.make_repeatable(bridge)
        return bridge

    def lay_out_working_folder(self) -> None:
        files, required = self.files, self.assignment.settings.files
        data = files.working_files if self._hidden else files.public_working_files
        # A stub among the data must not take the place of the student's module.
        ours = {n: text for n, text in data.items() if n not in required or n[-3:] != ".py"}
        modules = {name: text for name, text in files.provided.items() if name[-3:] == ".py"}
        by_need = sorted(
            self.staged.items(),
            key=lambda file: (file[0][-3:] != ".py", file[0] not in required, len(file[1])),
        )
        self.workspace.reset_scratch(
            ours | modules | self.provided_bytecode, optional=dict(by_need)
        )
        if JAIL in self.machine.layers:
            self._place_hidden_data()

    def make_repeatable(self, bridge: Bridge) -> None:
        """For a new sandbox, before any of the student's code runs in it."""
        with_numpy = "numpy" in bridge.plan["packages"]
        _set_up(bridge, seeding.replace_entropy, with_numpy)
        self.seed(bridge)
        if self.parts:
            _set_up(
                bridge, import_in_parts, bridge.plan["scratch"], *map(tuple, self.parts.values())
            )
        if self._sleeps < math.inf:
            _set_up(bridge, sleeping.skip_sleep, self._sleeps)
            self._sleeps /= 2

    def seed(self, bridge: Bridge) -> None:
        _set_up(bridge, seeding.seed_randomness, next(self._seeds))

    def begin_test(self, bridge: Bridge, *, seeds: bool) -> None:
        _call(bridge, SERVER, "begin_test", next(self._seeds) if seeds else "")

    @contextlib.contextmanager
    def started(self, processor_seconds: float, deadline: float) -> Iterator[Bridge]:
        """A fresh sandbox whose limits are running. `deadline` is by `sandbox.clock`."""
        self.begin_step()
        bridge = self.connect()
        try:
            bridge.begin(self.allowance(processor_seconds, deadline - clock.now()))
            yield bridge
        finally:
            bridge.close()

    def spare_seconds(self) -> float:
        """For one errand, such as a second opinion: half of what the earlier ones have left."""
        whole = min(MOST_SPARE_SECONDS, self.limits.submission_seconds)
        return max(0, whole - clock.set_aside) / 2

    def allowance(self, processor_seconds: float, seconds_left: float) -> Allowance:
        usual = ELAPSED_BASE_SECONDS + ELAPSED_PER_PROCESSOR_SECOND * processor_seconds
        elapsed = (self.limits.elapsed_seconds or usual) * self._load
        output = int(self.limits.output_mb * MEGABYTE)
        return Allowance(processor_seconds, min(elapsed, seconds_left), output)

    def launcher(self, *, shared: bool = False) -> Launcher:
        """Started when it is first needed, since many classes never need a shared one."""
        return self._launcher(Variant(shared, self._hidden and bool(self.files.hidden_data)))

    def start_needed_launchers(self) -> None:
        """In a worker: start for good those that a judge had to start for itself."""
        for variant, is_needed in zip(VARIANTS, self._needed[:], strict=True):
            if is_needed:
                self._launcher(variant)

    def _launcher(self, variant: Variant) -> Launcher:
        if variant not in self._launchers:
            self._needed[VARIANTS.index(variant)] = True
            plan = plan_for(
                variant, self.assignment, self.files, self.machine, self.workspace, self._private
            )
            if JAIL in self.machine.layers:
                self._fill_jail(plan)
            self._launchers[variant] = (ForkLauncher if self.machine.forks else SpawnLauncher)(plan)
        return self._launchers[variant]

    def _fill_jail(self, plan: Plan) -> None:
        outside = {path for path in plan["read"] if not path.startswith(plan["root"])}
        new = outside - self._in_jail - set(map(str, self.files.hidden_data.values()))
        jail.populate(self.workspace.root, new)
        self._in_jail |= new

    def _place_hidden_data(self) -> None:
        """All of a worker's sandboxes share one jail, so these files come and go."""
        for file in self.files.hidden_data.values():
            if self._hidden:
                jail.populate(self.workspace.root, [str(file)])
            else:
                (self.workspace.root / file.relative_to("/")).unlink(missing_ok=True)


def _set_up(bridge: Bridge, probe: Callable[..., None], *arguments: object) -> None:
    _call(bridge, probe.__module__, probe.__name__, *arguments)


def _call(bridge: Bridge, module: str, function: str, *arguments: object) -> None:
    """A request of our own, which is no part of what the suite does."""
    forward, observed = bridge.before_request, bridge.activity.observed
    bridge.before_request = lambda: None
    try:
        bridge.attempt("call_library", module, function, *arguments)
    finally:
        bridge.before_request, bridge.activity.observed = forward, observed
