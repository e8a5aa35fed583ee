"""Let a suite's `python program.py`, however it starts that, run the program in a sandbox."""

import contextlib
import errno
import inspect
import io
import os
import re
import stat
import subprocess
import sys
from collections.abc import Collection, Iterator
from os import getcwd  # bound now, so that a suite's patches do not reach it
from pathlib import Path, PurePath
from types import GenericAlias
from typing import Any, NamedTuple

import pytest

from grader.judge.runner.command_lines import tokens_of
from grader.judge.runner.popen import TEXT_OPTIONS, Process, descriptor_of, timed_out
from grader.judge.runner.shell import ShellLine, read_line
from grader.probes.process import Program
from grader.testing import host
from grader.testing.jobs import Job, rebuild_error

PYTHON = re.compile(r"(python[\d.]*|py)(\.exe)?", re.IGNORECASE)
HARMLESS_FLAGS = ("-u", "-B", "-E", "-s", "-Bu", "-uB")
POPEN_OPTIONS = list(inspect.signature(subprocess.Popen).parameters)[1:]


class Command(NamedTuple):
    flags: list[str]
    target: str  # as the suite wrote it: a path, or after -m a module
    is_module: bool
    file: str  # the student's name for it
    arguments: list[str]
    shell: ShellLine = ShellLine([])


@contextlib.contextmanager
def scripts_in_sandbox(modules: Collection[str], scratch: str = "") -> Iterator[None]:
    """Covers `subprocess`, `os.system` and `os.popen`. Any other way is stopped by the guards."""
    real_run, real_call = subprocess.run, subprocess.call
    real_popen, real_system = subprocess.Popen, os.system

    def of_the_suite(args: Any, options: dict[str, Any]) -> Command | None:
        command = command_in(shells_part(args, options), modules, scratch)
        return None if host.current.is_students_call() else command

    class Popen(Process):
        __class_getitem__ = classmethod(GenericAlias)  # type: ignore[var-annotated]

        def __new__(cls, args: Any, *more: Any, **options: Any) -> Any:
            if of_the_suite(args, options) is None:
                return real_popen(args, *more, **options)
            return super().__new__(cls)

        def __init__(self, args: Any, *more: Any, **asked: Any) -> None:
            __tracebackhide__ = True
            command = of_the_suite(args, asked)
            assert command
            asked |= zip(POPEN_OPTIONS, more, strict=False)
            with command.shell.applied(asked) as options:
                job = job_for(command, options, scratch or getcwd(), ())
                super().__init__(args, host.current.start_program(job), asked, options)

    def system(command: Any) -> int:
        __tracebackhide__ = True
        if of_the_suite(command, {}) is None:
            return real_system(command)
        status: int = run(command, shell=True).returncode
        return status if sys.platform == "win32" else status << 8 if status > 0 else -status

    def run(args: Any, **options: Any) -> Any:
        __tracebackhide__ = True
        if (command := command_in(shells_part(args, options), modules, scratch)) is None:
            return real_run(args, **options)
        return carry_out(args, command, options, scratch or getcwd())

    def call(args: Any, **options: Any) -> Any:
        __tracebackhide__ = True
        if command_in(shells_part(args, options), modules, scratch) is None:
            return real_call(args, **options)
        return run(args, **options).returncode

    with pytest.MonkeyPatch.context() as patches:
        patches.setattr(subprocess, "run", run)
        patches.setattr(subprocess, "call", call)
        patches.setattr(subprocess, "Popen", Popen)
        patches.setattr(os, "system", system)
        yield


def shells_part(args: Any, options: dict[str, Any]) -> Any:
    is_one_line = options.get("shell") and isinstance(args, list | tuple) and len(args) == 1
    return args[0] if is_one_line else args


def command_in(args: Any, modules: Collection[str], scratch: str = "") -> Command | None:
    """None unless it runs one of the student's files with Python."""
    if isinstance(args, os.PathLike):
        return None
    if isinstance(args, str | bytes):
        shell = read_line(tokens_of(os.fsdecode(args), [scratch or getcwd()]) or [])
    else:
        shell = ShellLine(list(map(os.fsdecode, args)))
    words = shell.words[:] if shell else []
    if not shell or not words or not PYTHON.fullmatch(PurePath(words.pop(0)).name):
        return None
    flags = []
    while words and words[0] in HARMLESS_FLAGS:
        flags.append(words.pop(0))
    if words[:1] == ["-m"] and words[1:] and words[1].partition(".")[0] in modules:
        return Command(flags, words[1], True, words[1].replace(".", "/") + ".py", words[2:], shell)
    if words and words[0].endswith(".py"):
        parts = PurePath(words[0]).parts
        starts = [n for n, part in enumerate(parts) if part.removesuffix(".py") in modules]
        if starts:
            return Command(flags, words[0], False, "/".join(parts[starts[-1] :]), words[1:], shell)
    return None


def script_in(args: Any, modules: Collection[str]) -> list[str] | None:
    """The student's file and its arguments, if that is what the command runs."""
    command = command_in(args, modules)
    return None if command is None else [command.file, *command.arguments]


def completed(args: Any, script: list[str], options: dict[str, Any]) -> Any:
    return carry_out(args, Command([], script[0], False, script[0], script[1:]), options, getcwd())


def carry_out(args: Any, command: Command, options: dict[str, Any], scratch: str) -> Any:
    __tracebackhide__ = True
    with command.shell.applied(options) as meant:
        finished = host.current.run_program(job_for(command, meant, scratch, (input_of(meant),)))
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
    command: Command, options: dict[str, Any], scratch: str, lines: tuple[bytes, ...]
) -> Job:
    merges_errors = options.get("stderr") == subprocess.STDOUT
    return Job(program_for(command, options, scratch), lines, merges_errors)


def program_for(command: Command, options: dict[str, Any], scratch: str) -> Program:
    def is_inside(path: Path) -> bool:
        return path.resolve().is_relative_to(Path(scratch).resolve())

    folder = Path(getcwd(), os.fsdecode(options.get("cwd") or ""))
    if not is_inside(folder):  # such as the suite's own, where it expects the student's files
        folder = Path(scratch)
    if not folder.is_dir():
        raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), options.get("cwd"))
    if command.is_module:
        name, file = "-m", ""
    elif is_inside(folder / command.target) and (folder / command.target).is_file():
        name = file = command.target
    else:
        file = command.file
        name = str(Path(scratch, file)) if PurePath(command.target).is_absolute() else file
    return Program(
        arguments=(name, *command.arguments),
        file=file,
        module=command.target if command.is_module else "",
        folder=os.path.normpath(folder),
        unbuffered=any("u" in flag for flag in command.flags),
        environment=host.current.environment_changes(options.get("env")),
        timeout=None if options.get("timeout") is None else float(options["timeout"]),
        input_is_file=is_file(options.get("stdin")),
    )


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
