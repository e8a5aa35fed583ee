"""Let a suite's `subprocess.run` of `python program.py` start that program in a sandbox."""

import contextlib
import errno
import io
import os
import re
import stat
import subprocess
import sys
from collections.abc import Collection, Iterator
from os import getcwd  # bound now, so that a suite's patches do not reach it
from pathlib import Path, PurePath
from typing import Any, NamedTuple

import pytest

from grader.bridge.trusted import endings
from grader.judge.runner.command_lines import words_of
from grader.probes.process import Program
from grader.testing import host
from grader.testing.jobs import Job, rebuild_error

PYTHON = re.compile(r"(python[\d.]*|py)(\.exe)?", re.IGNORECASE)
HARMLESS_FLAGS = ("-u", "-B", "-E", "-s", "-Bu", "-uB")
TEXT_OPTIONS = ("text", "universal_newlines", "encoding", "errors")


class Command(NamedTuple):
    flags: list[str]
    target: str  # as the suite wrote it: a path, or after -m a module
    is_module: bool
    file: str  # the student's name for it
    arguments: list[str]


@contextlib.contextmanager
def scripts_in_sandbox(modules: Collection[str], scratch: str = "") -> Iterator[None]:
    """Covers `run`, `call` and their `check_` forms. Any other way is stopped by the guards."""
    real_run, real_call = subprocess.run, subprocess.call

    def run(args: Any, **options: Any) -> Any:
        __tracebackhide__ = True
        if (command := command_in(args, modules, scratch)) is None:
            return real_run(args, **options)
        return carry_out(args, command, options, scratch or getcwd())

    def call(args: Any, **options: Any) -> Any:
        __tracebackhide__ = True
        if command_in(args, modules, scratch) is None:
            return real_call(args, **options)
        return run(args, **options).returncode

    with pytest.MonkeyPatch.context() as patches:
        patches.setattr(subprocess, "run", run)
        patches.setattr(subprocess, "call", call)
        yield


def command_in(args: Any, modules: Collection[str], scratch: str = "") -> Command | None:
    """None unless it runs one of the student's files with Python."""
    if isinstance(args, os.PathLike):
        return None
    is_text = isinstance(args, str)
    words = words_of(args, [scratch or getcwd()]) if is_text else list(map(os.fsdecode, args))
    if not words or not PYTHON.fullmatch(PurePath(words.pop(0)).name):
        return None
    flags = []
    while words and words[0] in HARMLESS_FLAGS:
        flags.append(words.pop(0))
    if words[:1] == ["-m"] and words[1:] and words[1].partition(".")[0] in modules:
        return Command(flags, words[1], True, words[1].replace(".", "/") + ".py", words[2:])
    if words and words[0].endswith(".py"):
        parts = PurePath(words[0]).parts
        starts = [n for n, part in enumerate(parts) if part.removesuffix(".py") in modules]
        if starts:
            return Command(flags, words[0], False, "/".join(parts[starts[-1] :]), words[1:])
    return None


def script_in(args: Any, modules: Collection[str]) -> list[str] | None:
    """The student's file and its arguments, if that is what the command runs."""
    command = command_in(args, modules)
    return None if command is None else [command.file, *command.arguments]


def completed(args: Any, script: list[str], options: dict[str, Any]) -> Any:
    return carry_out(args, Command([], script[0], False, script[0], script[1:]), options, getcwd())


def carry_out(args: Any, command: Command, options: dict[str, Any], scratch: str) -> Any:
    __tracebackhide__ = True
    if options.get("capture_output"):
        options = options | {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    merges_errors = options.get("stderr") == subprocess.STDOUT
    job = Job(program_for(command, options, scratch), (input_of(options),), merges_errors)
    finished = host.current.run_program(job)
    # Python leaves what a program had printed by its time-out as bytes.
    as_text = any(map(options.get, TEXT_OPTIONS)) and not finished.timed_out
    output = deliver("stdout", finished.output, options, as_text)
    errors = deliver("stderr", finished.errors, options, as_text)
    if finished.timed_out:
        late = subprocess.TimeoutExpired(args, options["timeout"], output or None, errors or None)
        message = f"Your program had not finished after {options['timeout']:g} seconds."
        host.current.explain(late, endings.problem("timeout", message, finished.stopped_at))
        raise late
    if options.get("check") and finished.status:
        failure = subprocess.CalledProcessError(finished.status, args, output, errors)
        if finished.crash:
            failure.__cause__ = rebuild_error(finished.crash)
            host.current.note_crash(failure, failure.__cause__, finished.crash)
        raise failure
    return subprocess.CompletedProcess(args, finished.status, output, errors)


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


def descriptor_of(file: Any) -> int:
    return file if isinstance(file, int) else int(file.fileno())
