"""Run the program on one case, in a working folder that no earlier case has touched."""

import contextlib
from pathlib import Path
from typing import NamedTuple

from grader.assignment import module_name
from grader.bridge.trusted import endings
from grader.bridge.trusted.connection import Bridge
from grader.judge.criteria.io.cases import LARGEST_FILE_MB, IoCase
from grader.judge.runner.programs import ProgramRunner
from grader.judge.sandboxes import SandboxFactory
from grader.probes.process import Program
from grader.probes.programs import Replacements
from grader.results import Problem
from grader.sandbox.workspace import remove_file, write_readable
from grader.testing import host
from grader.testing.jobs import Job, rebuild_error
from grader.testing.scripts import ScriptRun, as_script_run, encoded, in_this_process
from grader.testing.terminal import HAS_PROCESSES
from grader.text.files import files_under

KEPT_READING = "Your program went on asking for input after the last line had been typed."
CATCHES_ALL = "Look for a loop that should have stopped, with an `except` that hides every error."


class Ran(NamedTuple):
    script: ScriptRun
    crash: Problem | None
    written: dict[str, bytes | None]  # the files that the case expects; None if one is not there
    made: list[str]  # all new files; listed only while the solution is recorded


def run_case(case: IoCase, file: str, sandboxes: SandboxFactory, bridge: Bridge) -> Ran:
    """Raises `Ending` if the program passes a limit."""
    scratch = sandboxes.workspace.scratch
    _lay_out(case, sandboxes)

    def files() -> set[Path]:
        return set(files_under(scratch)) if sandboxes.assignment.recording else set()

    before = files()
    program = Program((file, *case.arguments), file, module_name(file), str(scratch), case.is_typed)
    run = _in_own_process if HAS_PROCESSES or not case.is_typed else _in_the_tests_sandbox
    script, crash = run(program, case.lines, sandboxes, bridge)
    written = {name: _read(scratch / name, scratch) for name in case.written}
    made = sorted(file.relative_to(scratch).as_posix() for file in files() - before)
    return Ran(script, crash, written, made)


def _lay_out(case: IoCase, sandboxes: SandboxFactory) -> None:
    scratch = sandboxes.workspace.scratch
    sandboxes.lay_out_working_folder()
    for name in (
        case.written.keys() & sandboxes.staged.keys() - sandboxes.files.working_files.keys()
    ):
        with contextlib.suppress(FileNotFoundError):  # it was handed in, and not written
            remove_file(scratch / name)
    write_readable(scratch, {name: case.files[path] for name, path in case.given.items()})
    sandboxes.workspace.share_scratch()


def _read(file: Path, scratch: Path) -> bytes | None:
    """A link could lead to the expected file, which this process may read."""
    with contextlib.suppress(OSError, RuntimeError):
        if file.resolve().is_relative_to(scratch) and file.is_file():
            with file.open("rb") as opened:
                return opened.read(2 * LARGEST_FILE_MB << 20)
    return None


def _in_own_process(
    program: Program, lines: list[str], sandboxes: SandboxFactory, bridge: Bridge
) -> tuple[ScriptRun, Problem | None]:
    keys = encoded(lines)
    runner = ProgramRunner(sandboxes, bridge)
    if program.typed:
        finished = runner.run(Job(program, keys))
        script = as_script_run(finished, lines)
    else:
        finished = runner.run(Job(program, (b"".join(keys),)))
        errors = finished.errors[: finished.traceback_at]
        script = as_script_run(finished._replace(marks=(), errors=errors), [])
    if finished.kept_reading:
        return script, Problem(cause="input", message=KEPT_READING, hint=CATCHES_ALL)
    if not (crash := finished.crash):
        return script, None
    script.error = rebuild_error(crash)
    told = endings.Raised(crash.message, crash.intended_name, crash.places, crash.omitted)
    return script, endings.from_exception(script.error, told, bridge.plan)


class _Sandboxed(host.Host):
    def __init__(self, bridge: Bridge, program: Program) -> None:
        super().__init__()
        self._bridge, self._program = bridge, program
        self.error: Exception | None = None

    def run_main(self, module: str, replacements: Replacements = ()) -> None:
        self._bridge.request("set_arguments", *self._program.arguments)
        try:
            self._bridge.request("run_main", module)
        except Exception as error:
            self.error = error
            raise


def _in_the_tests_sandbox(
    program: Program, lines: list[str], sandboxes: SandboxFactory, bridge: Bridge
) -> tuple[ScriptRun, Problem | None]:
    """On Windows, where a process of its own would not show when each line is read."""
    before, host.current = host.current, (sandboxed := _Sandboxed(bridge, program))
    try:
        script = in_this_process(program, lines)
    finally:
        host.current = before
    if (error := sandboxed.error) is None:
        return script, None
    script.error = error
    return script, endings.from_exception(error, bridge.activity.raised[id(error)][1], bridge.plan)
