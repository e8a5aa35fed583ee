"""Start sandboxes for one assignment, on the files that are staged in a worker's workspace."""

import contextlib
import functools
import marshal
import os
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping
from importlib.util import MAGIC_NUMBER, cache_from_source, source_hash
from pathlib import Path, PurePosixPath

from grader.assignment import Assignment
from grader.bridge.trusted.connection import Bridge
from grader.bridge.trusted.console import Discard, NoKeyboard
from grader.sandbox import jail, readable
from grader.sandbox.launchers import ForkLauncher, Launcher, SpawnLauncher
from grader.sandbox.machine import Machine
from grader.sandbox.plan import JAIL, MEGABYTE, Plan
from grader.sandbox.watched import Allowance
from grader.sandbox.workspace import Workspace
from grader.source.suite_files import SuiteFiles

# What a suite needs to run inside the sandbox.
SHARED_PACKAGES = ("grader", "msgspec", "pytest", "pytest_timeout")
# The elapsed-time backstop, unless the assignment sets one.
ELAPSED_BASE_SECONDS = 10
ELAPSED_PER_PROCESSOR_SECOND = 4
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
        self._load = max(1, load)
        self._staged: Mapping[str, bytes] = {}
        self._launchers = {False: self._launcher(shared=False)}
        if any(criterion.isolation == "shared" for criterion in self.files.criteria):
            self._launchers[True] = self._launcher(shared=True)

    def enter_workspace(self) -> None:
        """Give suites in this process the student's working folder, and no terminal."""
        os.chdir(self.workspace.scratch)
        tempfile.tempdir = str(self.workspace.scratch)
        vars(sys).update(stdin=NoKeyboard(), stdout=Discard(), stderr=Discard())

    def stage(self, files: Mapping[str, bytes]) -> None:
        self._staged = files
        self.workspace.stage({**files, **self.files.provided, **self.provided_bytecode})

    @functools.cached_property
    def provided_bytecode(self) -> dict[str, bytes]:
        """Compiled once here, not in every sandbox. Python checks it against the source's hash."""
        compiled = {}
        for name, source in self.files.provided.items():
            if name.endswith(".py") and not sys.pycache_prefix:
                code = compile(source, self.workspace.code / name, "exec", dont_inherit=True)
                header = MAGIC_NUMBER + CHECKED_HASH + source_hash(source)
                compiled[cache_from_source(name)] = header + marshal.dumps(code)
        return compiled

    @contextlib.contextmanager
    def staging(self, files: Mapping[str, bytes]) -> Iterator[None]:
        """Put other files in the place of the student's for a while."""
        students = self._staged
        self.stage(files)
        try:
            yield
        finally:
            self.stage(students)

    def connect(self, *, shared: bool = False) -> Bridge:
        """Start a fresh sandbox on the staged files, with a fresh scratch folder."""
        with_code = self.files.looks_for_source
        own = {name: data for name, data in self._staged.items() if with_code or name[-3:] != ".py"}
        self.workspace.reset_scratch(self.files.working_files, optional=own)
        return Bridge(self._launchers[shared], self.workspace, self._staged)

    @contextlib.contextmanager
    def started(self, processor_seconds: float, deadline: float) -> Iterator[Bridge]:
        """A fresh sandbox whose limits are running. `deadline` is by `time.monotonic`."""
        bridge = self.connect()
        try:
            bridge.begin(self.allowance(processor_seconds, deadline - time.monotonic()))
            yield bridge
        finally:
            bridge.close()

    def allowance(self, processor_seconds: float, seconds_left: float) -> Allowance:
        usual = ELAPSED_BASE_SECONDS + ELAPSED_PER_PROCESSOR_SECOND * processor_seconds
        elapsed = (self.limits.elapsed_seconds or usual) * self._load
        output = int(self.limits.output_mb * MEGABYTE)
        return Allowance(processor_seconds, min(elapsed, seconds_left), output)

    def _launcher(self, *, shared: bool) -> Launcher:
        plan = self._plan(shared=shared)
        if JAIL in self.machine.layers:
            outside = [path for path in plan["read"] if not path.startswith(plan["root"])]
            jail.populate(self.workspace.root, outside)
        return ForkLauncher(plan) if self.machine.forks else SpawnLauncher(plan)

    def _plan(self, *, shared: bool) -> Plan:
        settings, code = self.assignment.settings, self.workspace.code
        names = [*settings.packages, *(self._suite_packages() if shared else ())]
        packages = readable.installed_packages(names)
        system = readable.standard_library(self._private) if self.machine.forks else None
        read = [*(system.trees if system else ()), *packages.trees, *self.files.data.values()]
        folders = dict.fromkeys([code, *(code / PurePosixPath(f).parent for f in settings.files)])
        preload = [*settings.packages, *(["grader.judge.runner.shared"] if shared else [])]
        return Plan(
            layers=list(self.machine.layers),
            root=str(self.workspace.root),
            code=str(code),
            scratch=str(self.workspace.scratch),
            import_path=list(map(str, folders)),
            provided=list(self.files.provided),
            modules=self.files.modules,
            packages=packages.folders,
            preload=preload if self.machine.forks else [],
            read=list(map(str, [*read, *([self.workspace.suite] if shared else [])])),
            list_only=list(map(str, [*(system.listed if system else ()), *packages.listed])),
            memory_mb=self.limits.memory_mb,
            scratch_mb=self.limits.scratch_mb,
            processor_seconds=int(self.limits.submission_seconds) + 1,
        )

    def _suite_packages(self) -> set[str]:
        """The installed packages that the suites of shared criteria import."""
        suites = [s for c in self.files.criteria if c.isolation == "shared" for s in c.suites]
        return {*SHARED_PACKAGES, *self.files.packages_of(suites)}
