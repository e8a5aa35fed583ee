"""Tell which of a suite's commands a sandbox can carry out, and as what program."""

import contextlib
import errno
import os
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from io import FileIO
from os import getcwd  # bound now, so that a suite's patches do not reach it
from pathlib import Path, PurePath
from typing import Any, NamedTuple

from grader.judge.runner.command_lines import tokens_of
from grader.judge.runner.shell import ShellLine, read_line
from grader.probes.linting import CONFIG_FILES, LINTERS
from grader.probes.process import Program
from grader.source.facts import PYTHON, TOOLS
from grader.testing.failures import fail
from grader.testing.jobs import Finished
from grader.testing.locations import Locations, below, exists, joined
from grader.testing.redirecting import locate

HARMLESS_FLAGS = ("-u", "-B", "-E", "-s", "-Bu", "-uB")
SHEBANG, LONGEST_SHEBANG = re.compile(rb"#!.*python"), 256
NO_SHEBANG = "{} cannot be run as a command: its first line must be #!/usr/bin/env python3"
OWN_SETTINGS = "Your work has a file {}, which would change the linter's rules. Take it out."

# Takes ruff's arguments, and the folder that it starts in.
RunRuff = Callable[[Sequence[str], str, "Commands"], Finished]


class Command(NamedTuple):
    flags: list[str]
    target: str  # as the suite wrote it: a path, or after -m a module
    is_module: bool
    file: str  # the student's name for it
    arguments: list[str]
    shell: ShellLine = ShellLine([])
    code: str = ""  # after -c

    @property
    def is_ruff(self) -> bool:
        return self.is_module and self.target == "ruff" and not self.file


class Commands(NamedTuple):
    modules: Collection[str]
    scratch: str = ""
    handed_in: str = ""
    linter_configs: Mapping[str, str] = {}
    # A suite's own script may hold answers or give a verdict, which student code could then forge.
    runs_any_python: bool = False
    locations: Locations | None = None
    ruff: RunRuff | None = None  # None where student code could choose its arguments

    @property
    def work(self) -> str:
        return self.scratch or getcwd()

    def read(self, args: Any, options: Mapping[str, Any]) -> Command | None:
        """None unless it runs one of the student's files with Python, or a linter."""
        shell = self._shell_line(args, options)
        if not (shell and shell.words):
            return None
        program, *words = shell.words
        if (name := PurePath(program).stem) in (*TOOLS, "ruff") and not program.endswith(".py"):
            words = ["-m", name, *words]
        elif program.endswith(".py") and PurePath(program).name != program:
            return self._by_its_first_line(shell, options)
        elif not PYTHON.fullmatch(PurePath(program).name):
            return None
        flags = []
        while words and words[0] in HARMLESS_FLAGS:
            flags.append(words.pop(0))
        match words:
            case ["-m", "ruff", *arguments] if "ruff" not in self.modules:
                return Command(flags, "ruff", True, "", arguments, shell) if self.ruff else None
            case ["-m", module, *arguments]:
                is_known = module.partition(".")[0] in self.modules or module in LINTERS
                file = module.replace(".", "/") + ".py"
                command = Command(flags, module, True, file, arguments, shell)
                return command if is_known or self.runs_any_python else None
            case ["-c", code, *arguments] if self.runs_any_python:
                return Command(flags, "-c", False, "", arguments, shell, code or "pass")
            case [target, *arguments] if target.endswith(".py"):
                file = self._script(target, shell, options)
                return Command(flags, target, False, file, arguments, shell) if file else None
        return None

    def assignments_own(self, name: str) -> str:
        return self.locations.assignments_own(name) if self.locations else ""

    def linter_settings(self, path: str) -> str:
        """Where a file of settings that the suite names can be read, as the instructor wrote it."""
        __tracebackhide__ = True
        place = joined(getcwd(), locate(path))
        name = below(place, self.work) or below(place, self.handed_in or self.work)
        if not (name and self.locations and self.locations.is_students(name)):
            return place
        if not (own := self.assignments_own(name)) and exists(place):
            fail(OWN_SETTINGS.format(name))
        return own or joined(self.handed_in, name)

    def program(self, command: Command, options: Mapping[str, Any]) -> Program:
        folder = Path(getcwd(), locate(options.get("cwd") or os.curdir, "start"))
        if not self._is_inside(folder):  # where the suite expects the student's files
            folder = Path(self.work)
        if not folder.is_dir():
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), options.get("cwd"))
        target = folder / command.target
        if command.is_module or command.code:
            name, file = "-c" if command.code else "-m", ""
        elif self._is_inside(target) and target.is_file():
            name = file = command.target
        else:
            file = command.file
            name = str(Path(self.work, file)) if PurePath(command.target).is_absolute() else file
        program = Program(
            arguments=(name, *command.arguments),
            file=file,
            module=command.target if command.is_module else "",
            folder=os.path.normpath(folder),
            unbuffered=any("u" in flag for flag in command.flags),
            code=command.code,
        )
        is_linter = program.module in LINTERS and program.module not in self.modules
        return self._as_linter(program) if is_linter else program

    def _shell_line(self, args: Any, options: Mapping[str, Any]) -> ShellLine | None:
        if isinstance(args, os.PathLike):
            return None
        if options.get("shell") and isinstance(args, list | tuple) and len(args) == 1:
            (args,) = args
        if isinstance(args, str | bytes):
            return read_line(tokens_of(os.fsdecode(args), [self.work]) or [])
        return ShellLine(list(map(os.fsdecode, args)))

    def _by_its_first_line(self, shell: ShellLine, options: Mapping[str, Any]) -> Command | None:
        """`./hw.py`. Few ways of handing in keep a file's mode, so that does not count."""
        target, *arguments = shell.words
        if not (file := self._script(target, shell, options)):
            return None
        command, path = Command([], target, False, file, arguments, shell), Path(self.work, file)
        with contextlib.suppress(OSError), FileIO(path) as source:  # a missing one says so itself
            if not SHEBANG.match(source.read(LONGEST_SHEBANG)):
                return command._replace(code=f"raise SystemExit({NO_SHEBANG.format(file)!r})")
        return command

    def _script(self, target: str, shell: ShellLine, options: Mapping[str, Any]) -> str:
        folder = Path(os.fsdecode(options.get("cwd") or ""), shell.folder)
        parts = PurePath(target).parts
        starts = [n for n, part in enumerate(parts) if part.removesuffix(".py") in self.modules]
        if starts and parts[: starts[-1]][-1:] != ("solution",):
            return "/".join(parts[starts[-1] :])
        place = joined(getcwd(), locate(folder / target))
        name = below(place, self.work) or below(place, self.handed_in or self.work) or ""
        if name and exists(joined(self.handed_in or self.work, name)):
            return name
        return place if self.runs_any_python else ""

    def _is_inside(self, path: Path) -> bool:
        return path.resolve().is_relative_to(Path(self.work).resolve())

    def _as_linter(self, program: Program) -> Program:
        """It reads the files as they were handed in, which student code cannot tidy as it runs."""
        configs, arguments = dict(self.linter_configs), []
        words = iter(program.arguments)
        for word in words:
            if word.partition("=")[0] == "--config":
                text = self._config(word.partition("=")[2] or next(words, ""))
                configs = dict.fromkeys(CONFIG_FILES, text)
            else:
                arguments.append(self.as_handed_in(word) if Path(word).is_absolute() else word)
        folder = self.as_handed_in(program.folder)
        named = [word for word in arguments[1:] if exists(joined(program.folder, word))]
        is_whole = all(exists(joined(folder, word)) for word in named)
        return program._replace(
            arguments=tuple(arguments),
            folder=folder if is_whole else program.folder,
            linter_configs=tuple(configs.items()),
        )

    def as_handed_in(self, path: str) -> str:
        found = locate(path)
        is_folder = Path(found).is_dir()  # such as the assignment's, where the suite expects them
        for place in (found, locate(path, "start")) if is_folder else (found,):
            name = below(place, self.work)
            name = below(place, self.handed_in) if name is None else name
            if name is not None and self.handed_in and exists(joined(self.handed_in, name)):
                return joined(self.handed_in, name)
        # The suite has changed to its own folder, and takes the student's files to be there.
        name = below(path, self.work) if is_folder else None
        return self.handed_in if name and self.assignments_own(name) else path

    def _config(self, path: str) -> str:
        file = Path(locate(path))
        if self._is_inside(file) and file.name in CONFIG_FILES:
            return self.linter_configs.get(file.name, "")
        return self.linter_configs.get(file.name) or Path(self.linter_settings(path)).read_text(
            "utf-8"
        )
