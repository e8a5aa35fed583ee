"""Run a doctest's examples as if they were typed at Python's prompt. Their results stay unknown."""

import importlib
import sys
import traceback
from collections.abc import Callable
from types import CodeType

from grader.probes.programs import take_modules
from grader.probes.stepping import Given, Run

_runs: dict[str, Run] = {}


def run_until(
    module: str, stop: int, seed: int | None, seed_variable: str, given: Given | None = None
) -> None:
    """Run a notebook on, up to its top-level statement `stop`. A seed is set before each cell."""
    if module not in _runs:
        _runs[module] = Run(module, seed, seed_variable, given)
    _runs[module].go_to(stop)


class Session:
    def __init__(
        self,
        module: str,
        is_theirs: Callable[[str], object],
        afresh: bool = True,
        as_env: bool = False,
    ) -> None:
        """It begins with the variables of `module`, if any; with `as_env`, in one dictionary."""
        if afresh:  # so that no test meets what another left
            take_modules(is_theirs)
        names = vars(importlib.import_module(module)) if module else {}
        self._names = {"env": names} if as_env else dict(names)
        self._error: BaseException | None = None

    def run(self, source: str, is_loose: bool = False) -> None:
        """A loose example may be several statements, and shows a value only if it is one."""
        sys.displayhook = sys.__displayhook__
        try:
            if not is_loose:
                exec(_compiled(source, "single"), self._names)
            elif (value := eval(_compiled_loosely(source), self._names)) is not None:
                print(repr(value))
        except BaseException as error:
            self._error = error
            raise

    def last_error(self) -> str:
        """The end of its traceback, which is all that doctest compares."""
        lines = traceback.format_exception_only(type(self._error), self._error)
        # A syntax error comes after the line that it points into.
        return "".join(lines[next(n for n, line in enumerate(lines) if line[:1] != " ") :])


def _compiled(source: str, mode: str) -> CodeType:
    code: CodeType = compile(source, "<example>", mode, dont_inherit=True)
    return code


def _compiled_loosely(source: str) -> CodeType:
    try:
        return _compiled(source.lstrip(" \t"), "eval")
    except SyntaxError:
        return _compiled(source, "exec")
