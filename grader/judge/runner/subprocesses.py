"""Let a suite's `python program.py`, however it starts that, run the program in a sandbox."""

import contextlib
import inspect
import io
import os
import stat
import subprocess
import sys
from collections.abc import Collection, Iterator
from types import GenericAlias
from typing import Any

import pytest

from grader.judge.runner.commands import Command, Commands
from grader.judge.runner.popen import TEXT_OPTIONS, Process, descriptor_of, timed_out
from grader.testing import host
from grader.testing.jobs import Job, rebuild_error

POPEN_OPTIONS = list(inspect.signature(subprocess.Popen).parameters)[1:]


# Unused here, and kept as a released name.
def scripts_in_sandbox(
    modules: Collection[str], scratch: str = ""
) -> contextlib.AbstractContextManager[None]:
    return commands_in_sandbox(Commands(modules, scratch))


@contextlib.contextmanager
def commands_in_sandbox(commands: Commands) -> Iterator[None]:
    """Covers `subprocess`, `os.system` and `os.popen`. Any other way is stopped by the guards."""
    real_run, real_call = subprocess.run, subprocess.call
    real_popen, real_system = subprocess.Popen, os.system

    def of_the_suite(args: Any, options: dict[str, Any]) -> Command | None:
        return None if host.current.is_students_call() else commands.read(args, options)

    def of_anyone(args: Any, options: dict[str, Any]) -> Command | None:
        is_theirs = host.current.is_students_call()
        return (commands._replace(runs_any_python=False) if is_theirs else commands).read(
            args, options
        )

    class Popen(Process):
        __class_getitem__ = classmethod(GenericAlias)  # type: ignore[var-annotated]

        def __new__(cls, args: Any, *more: Any, **options: Any) -> Any:
            if (command := of_the_suite(args, options)) is None or command.is_ruff:
                return real_popen(args, *more, **options)
            return super().__new__(cls)

        def __init__(self, args: Any, *more: Any, **asked: Any) -> None:
            __tracebackhide__ = True
            command = of_the_suite(args, asked)
            assert command
            asked |= zip(POPEN_OPTIONS, more, strict=False)
            with command.shell.applied(asked) as options:
                job = job_for(command, options, commands, ())
                super().__init__(args, host.current.start_program(job), asked, options)

    def system(command: Any) -> int:
        __tracebackhide__ = True
        if of_the_suite(command, {}) is None:
            return real_system(command)
        status: int = run(command, shell=True).returncode
        return status if sys.platform == "win32" else status << 8 if status > 0 else -status

    def run(args: Any, **options: Any) -> Any:
        __tracebackhide__ = True
        if (command := of_anyone(args, options)) is None:
            return real_run(args, **options)
        return carry_out(args, command, options, commands)

    def call(args: Any, **options: Any) -> Any:
        __tracebackhide__ = True
        if of_anyone(args, options) is None:
            return real_call(args, **options)
        return run(args, **options).returncode

    with pytest.MonkeyPatch.context() as patches:
        patches.setattr(subprocess, "run", run)
        patches.setattr(subprocess, "call", call)
        patches.setattr(subprocess, "Popen", Popen)
        patches.setattr(os, "system", system)
        yield


# Unused here, and kept as a released name.
def script_in(args: Any, modules: Collection[str]) -> list[str] | None:
    """The student's file and its arguments, if that is what the command runs."""
    command = Commands(modules).read(args, {})
    return None if command is None else [command.file, *command.arguments]


# Unused here, and kept as a released name.
def completed(args: Any, script: list[str], options: dict[str, Any]) -> Any:
    return carry_out(
        args, Command([], script[0], False, script[0], script[1:]), options, Commands(())
    )


def carry_out(args: Any, command: Command, options: dict[str, Any], commands: Commands) -> Any:
    __tracebackhide__ = True
    with command.shell.applied(options) as meant:
        job = job_for(command, meant, commands, (input_of(meant),))
        if command.is_ruff and commands.ruff:
            finished = commands.ruff(command.arguments, job.program.folder, commands)
        else:
            finished = host.current.run_program(job)
        # Python leaves what a program had printed by its time-out as bytes.
        as_text = any(map(options.get, TEXT_OPTIONS)) and not finished.timed_out
        output = deliver("stdout", finished.output, meant, as_text)
        errors = deliver("stderr", finished.errors, meant, as_text)

    def if_empty(name: str) -> str | bytes | None:
        is_piped = options.get("capture_output") or options.get(name) == subprocess.PIPE
        return ("" if as_text else b"") if is_piped else None

    output, errors = output or if_empty("stdout"), errors or if_empty("stderr")
    if finished.timed_out:
        raise timed_out(args, options["timeout"], output, errors, finished.stopped_at)
    if options.get("check") and finished.status:
        failure = subprocess.CalledProcessError(finished.status, args, output, errors)
        if finished.crash:
            failure.__cause__ = rebuild_error(finished.crash)
            host.current.note_crash(failure, failure.__cause__, finished.crash)
        raise failure
    return subprocess.CompletedProcess(args, finished.status, output, errors)


def job_for(
    command: Command, options: dict[str, Any], commands: Commands, lines: tuple[bytes, ...]
) -> Job:
    program = commands.program(command, options)._replace(
        environment=host.current.environment_changes(options.get("env")),
        timeout=None if options.get("timeout") is None else float(options["timeout"]),
        input_is_file=is_file(options.get("stdin")),
    )
    return Job(program, lines, merges_errors=options.get("stderr") == subprocess.STDOUT)


def is_file(source: Any) -> bool:
    if source in (None, subprocess.PIPE, subprocess.DEVNULL):
        return False
    return stat.S_ISREG(os.fstat(descriptor_of(source)).st_mode)


def input_of(options: dict[str, Any]) -> bytes:
    """A file is read here, so that no descriptor of the suite's enters a sandbox."""
    given, source = options.get("input"), options.get("stdin")
    if given is not None and source is not None:
        raise ValueError("stdin and input arguments may not both be used.")
    if isinstance(given, str):
        return given.encode(options.get("encoding") or "utf-8", options.get("errors") or "strict")
    if source in (None, subprocess.PIPE, subprocess.DEVNULL):
        return bytes(given or b"")
    with io.FileIO(descriptor_of(source), closefd=False) as file:
        return file.readall()


def deliver(name: str, data: bytes, options: dict[str, Any], as_text: bool) -> str | bytes | None:
    target = options.get(name)
    if target == subprocess.PIPE and as_text:
        text = data.decode(options.get("encoding") or "utf-8", options.get("errors") or "strict")
        return text.replace("\r\n", "\n").replace("\r", "\n")
    if target == subprocess.PIPE:
        return data
    if target is None or target is getattr(sys, name):
        getattr(sys, name).write(data.decode(errors="replace"))
    elif target not in (subprocess.DEVNULL, subprocess.STDOUT):
        with io.BufferedWriter(io.FileIO(descriptor_of(target), "w", closefd=False)) as file:
            file.write(data)
    return None
