"""Make this process into `python hw.py`: its streams, its main module and its way of ending."""

import atexit
import builtins
import contextlib
import io
import os
import runpy
import sys
import time
from collections.abc import Callable
from importlib.machinery import SourceFileLoader
from types import ModuleType
from typing import Any, NamedTuple, NoReturn

from grader.probes import linting, random_state
from grader.probes.crashes import describe_crash, print_traceback
from grader.probes.descriptors import make_input_a_file, open_streams
from grader.probes.parts import compile_program, run_code
from grader.probes.programs import install_replacements
from grader.probes.shutdown import Shutdown
from grader.probes.tracebacks import Stack

RESERVE_BYTES = 8 << 20  # given up to report that memory ran out
LIBRARY_PATH = sys.path[:]  # in a sandbox, before the student's folders are put on it
CANNOT_OPEN = 2  # Python's own status


class Program(NamedTuple):
    """All that the process is told. Its input is not here: that comes as it is read."""

    arguments: tuple[str, ...]  # sys.argv
    file: str  # from the working folder or the import path; "" for `python -m`
    module: str  # run if there is no such file
    folder: str
    typed: bool = False  # someone types each line as it is asked for, as at a terminal
    unbuffered: bool = False
    environment: tuple[tuple[str, str | None], ...] = ()  # changes; None removes a name
    stand_ins: tuple[tuple[str, str], ...] = ()
    random_state: bytes = b""
    timeout: float | None = None
    input_is_file: bool = False  # so it can be measured, mapped and read twice
    code: str = ""  # for `python -c`
    # For a linter, which imports nothing of the student's: the text of its files of settings.
    linter_configs: tuple[tuple[str, str], ...] | None = None


class Process:
    """`tell` sends the starter a request: "input", "crashed", "overdue" or "leaving"."""

    def __init__(self, program: Program, tell: Callable[..., Any]) -> None:
        """Does all that a suite's patches could upset, so make it before they are applied."""
        self._program, self._tell = program, tell
        self._reserve = bytes(RESERVE_BYTES)
        change_environment(program.environment)
        os.chdir(program.folder)
        self._path = find_file(program.file) if program.file else ""
        self._source = read_bytes(self._path) if self._path else b""
        first = os.path.dirname(self._path) or program.folder  # noqa: PTH120
        added = dict(program.environment).get("PYTHONPATH") or ""
        sys.path[:] = dict.fromkeys([first, *filter(None, added.split(os.pathsep)), *sys.path])
        if program.linter_configs is not None:
            sys.path[:] = LIBRARY_PATH
            linting.impose_linter_configs(dict(program.linter_configs), untrusted="")
        sys.argv[:] = program.arguments
        sys.excepthook = sys.__excepthook__  # a package that pytest uses may have replaced it
        open_streams(tell, typed=program.typed, unbuffered=program.unbuffered)
        if program.random_state:
            random_state.restore(program.random_state)
        if program.timeout is not None:
            self._count_skipped_sleep(program.timeout)
        self._shutdown = Shutdown()
        if program.typed:
            atexit.register(self._leave)

    def run(self, stack_of: Callable[[BaseException], Stack]) -> NoReturn:
        status = 0
        try:
            if self._program.input_is_file:
                make_input_a_file()
                open_streams(self._tell, typed=False, unbuffered=self._program.unbuffered)
            self._run_main()
        except SystemExit as stop:
            status = exit_status(stop.code)
        except BaseException as error:
            self._reserve = b""
            self._tell("crashed", *describe_crash(error, stack_of(error)))
            # `run_script` gives the exception itself, in place of Python's report of it.
            if not self._program.typed or sys.excepthook is not sys.__excepthook__:
                print_traceback(error)
            status = 1
        self._shutdown.exit(status)

    def _run_main(self) -> None:
        program, path = self._program, self._path
        main = sys.modules["__main__"] = ModuleType("__main__")
        vars(main).update(__builtins__=builtins)
        install_replacements(program.stand_ins)
        if path:
            loader = SourceFileLoader("__main__", path)
            vars(main).update(__file__=path, __cached__=None, __loader__=loader)
            # `run_script` lets a file in a package use relative imports.
            main.__package__ = program.module.rpartition(".")[0] or None
            run_code(compile_program(self._source, path), vars(main))
        elif program.code:
            run_code(compile_program(program.code, "<string>"), vars(main))
        elif not program.file:
            runpy._run_module_as_main(program.module)  # type: ignore[attr-defined]
        elif program.module:
            runpy.run_module(program.module, run_name="__main__", alter_sys=True)
        else:
            sys.stderr.write(f"python: can't open file {program.file!r}: No such file\n")
            raise SystemExit(CANNOT_OPEN)

    def _count_skipped_sleep(self, timeout: float) -> None:
        """A sleep that returns at once must still use up a suite's own `timeout=`."""
        sleep, left = time.sleep, timeout

        def counted(module: object, seconds: float, /) -> None:
            nonlocal left
            if isinstance(seconds, int | float) and seconds > 0 and (left := left - seconds) < 0:
                self._tell("overdue")
            sleep(seconds)

        vars(time).update(sleep=counted.__get__(time))  # bound, so that a class can keep it

    def _leave(self) -> None:
        self._tell("leaving", random_state.save() if self._program.random_state else b"")


def change_environment(changes: tuple[tuple[str, str | None], ...]) -> None:
    for name, value in changes:
        if value is None:
            os.environ.pop(name, None)
        else:
            os.environ[name] = value


def find_file(file: str) -> str:
    """The import path is tried too, since a test may have changed to another folder."""
    places = (os.path.join(folder, file) for folder in (os.curdir, *sys.path))  # noqa: PTH118
    return next(map(os.path.abspath, filter(os.path.isfile, places)), "")


def read_bytes(path: str) -> bytes:
    with io.FileIO(path) as file:
        return file.readall()


def exit_status(code: object) -> int:
    if code is None or isinstance(code, int):
        return (code or 0) & 0xFF
    with contextlib.suppress(Exception):
        sys.stderr.write(f"{code}\n")
    return 1
