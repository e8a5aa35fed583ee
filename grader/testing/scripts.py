"""Run a student's program as `python program.py` would, with typed input."""

import codecs
import contextlib
import io
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from os import getcwd  # bound now, so that a suite's patches do not reach it
from typing import NamedTuple

from grader.assignment import module_name
from grader.probes.process import Program
from grader.probes.streams import BinaryInput, Output
from grader.testing import host
from grader.testing.jobs import Finished, Job, rebuild_error
from grader.testing.terminal import HAS_PROCESSES


class Turn(NamedTuple):
    printed: str  # since the line before
    typed: str | None  # None in the last turn, after which nothing more was read


@dataclass
class ScriptRun:
    turns: list[Turn] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)  # the lines that it never asked for
    wanted_more: bool = False  # it asked for a line after the last
    status: int = 0  # as a shell would see it
    errors: str = ""  # standard error
    error: Exception | None = None  # what it crashed with; raise it to show the student
    unanswered: str = ""  # with `wanted_more`, what its last turn had printed by then

    @property
    def output(self) -> str:
        return "".join(turn.printed for turn in self.turns)

    @property
    def dialogue(self) -> str:
        """The run as it would look in a terminal."""
        return "".join(t.printed + ("" if t.typed is None else f"{t.typed}\n") for t in self.turns)


class Keyboard(io.TextIOBase):
    """Gives the lines one by one, and notes what was printed before each."""

    def __init__(self, run: ScriptRun, screen: io.StringIO) -> None:
        self._run, self._screen = run, screen
        self.buffer = io.BufferedReader(BinaryInput(self))

    def readline(self, size: int = -1) -> str:  # type: ignore[override]
        if not self._run.unread:
            if not self._run.wanted_more:
                self._run.unanswered = self._screen.getvalue()
            self._run.wanted_more = True
            return ""
        line = self._run.unread.pop(0)
        self.end_turn(line)
        return f"{line}\n"

    def read(self, size: int | None = -1) -> str:
        return "".join([self.readline() for _ in range(len(self._run.unread))])

    def end_turn(self, typed: str | None) -> None:
        self._run.turns.append(Turn(self._screen.getvalue(), typed))
        self._screen.seek(0)
        self._screen.truncate()


def run_script(
    file: str,
    lines: Iterable[object] = (),
    *,
    arguments: Sequence[str] = (),
    check: bool = True,
    stand_ins: Mapping[str, str] | None = None,
) -> ScriptRun:
    """Run one of the student's files as the main program, typing `lines` as it asks for them.

    A crash fails the test, unless `check` is false. Reading past the last line is no crash: it
    ends the run and sets `wanted_more`. `stand_ins` gives, by module name, source that the program
    imports in place of the student's own, for this run only.
    """
    __tracebackhide__ = True
    typed = [str(line) for line in lines]
    program = Program(
        arguments=(file, *map(str, arguments)),
        file=file,
        module=module_name(file),
        folder=getcwd(),
        typed=True,
        environment=host.current.environment_changes(),
        stand_ins=tuple((stand_ins or {}).items()),
    )
    has_own_process = HAS_PROCESSES and host.current.reaches_a_process()
    run = (in_own_process if has_own_process else in_this_process)(program, typed)
    if check and run.error:
        raise run.error
    return run


def in_own_process(program: Program, lines: list[str]) -> ScriptRun:
    __tracebackhide__ = True
    finished = host.current.run_program(Job(program, encoded(lines)))
    run = as_script_run(finished, lines)
    if finished.crash:
        error = rebuild_error(finished.crash)
        if not (isinstance(error, EOFError) and run.wanted_more):
            run.error = error
            host.current.note_crash(error, error, finished.crash)
            # Plain pytest prints these from Python 3.11 on.
            vars(error)["__notes__"] = [
                f"{file}, line {line}, in {name}" for file, line, name in finished.crash.places
            ]
    return run


def encoded(lines: list[str]) -> tuple[bytes, ...]:
    return tuple(f"{line}\n".encode(errors="replace") for line in lines)


def as_script_run(finished: Finished, lines: list[str]) -> ScriptRun:
    decode = codecs.getincrementaldecoder("utf-8")("replace").decode
    output, marks = finished.output, (0, *finished.marks)
    turns = [
        Turn(decode(output[start:end]), line)
        for start, end, line in zip(marks, finished.marks, lines, strict=False)
    ]
    turns.append(Turn(decode(output[marks[-1] :], True), None))
    errors = finished.errors.decode(errors="replace")
    unread = lines[len(finished.marks) :]
    run = ScriptRun(turns, unread, finished.wanted_more, finished.status, errors)
    run.unanswered = output[marks[-1] : finished.wanted_more_at].decode(errors="replace")
    return run


def in_this_process(program: Program, lines: list[str]) -> ScriptRun:
    """In the process that holds the student's modules, where a tracer or a patch can follow it."""
    __tracebackhide__ = True
    run = ScriptRun(unread=lines)
    screen, errors = io.StringIO(), io.StringIO()
    keyboard = Keyboard(run, screen)

    def show(name: str, text: str) -> None:
        (errors if name == "stderr" else screen).write(text)

    before, sys.argv = sys.argv, list(program.arguments)
    try:
        with standard_streams(keyboard, Output("stdout", show), Output("stderr", show)):
            host.current.run_main(program.module, program.stand_ins)
    except SystemExit as exit:
        run.status = exit.code & 0xFF if isinstance(exit.code, int) else int(exit.code is not None)
        errors.write("" if isinstance(exit.code, int | None) else f"{exit.code}\n")
    except Exception as error:
        run.status = 1
        if not (isinstance(error, EOFError) and run.wanted_more):
            run.error = error
    finally:
        sys.argv = before
    keyboard.end_turn(None)
    run.errors = errors.getvalue()
    return run


@contextlib.contextmanager
def standard_streams(stdin: object, stdout: object, stderr: object) -> Iterator[None]:
    before = sys.stdin, sys.stdout, sys.stderr
    vars(sys).update(stdin=stdin, stdout=stdout, stderr=stderr)
    try:
        yield
    finally:
        sys.stdin, sys.stdout, sys.stderr = before
