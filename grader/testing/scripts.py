"""Run a student's program as `python program.py` would, with typed input."""

import contextlib
import io
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from grader.assignment import module_name
from grader.testing import host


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

    def readline(self, size: int = -1) -> str:  # type: ignore[override]
        if not self._run.unread:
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
    run = ScriptRun(unread=[str(line) for line in lines])
    screen, errors = io.StringIO(), io.StringIO()
    keyboard = Keyboard(run, screen)
    before = sys.stdin, sys.argv
    vars(sys).update(stdin=keyboard, argv=[file, *arguments])
    try:
        with contextlib.redirect_stdout(screen), contextlib.redirect_stderr(errors):
            host.current.run_main(module_name(file), tuple((stand_ins or {}).items()))
    except SystemExit as exit:
        run.status = exit.code if isinstance(exit.code, int) else int(exit.code is not None)
        errors.write("" if isinstance(exit.code, int | None) else f"{exit.code}\n")
    except Exception as error:
        run.status = 1
        if not (isinstance(error, EOFError) and run.wanted_more):
            run.error = error
    finally:
        sys.stdin, sys.argv = before
    keyboard.end_turn(None)
    run.errors = errors.getvalue()
    if check and run.error:
        raise run.error
    return run
