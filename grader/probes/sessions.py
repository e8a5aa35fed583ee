"""Run a doctest's examples as if they were typed at Python's prompt. Their results stay unknown."""

import contextlib
import importlib
import os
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
            take_modules(lambda file: is_theirs(file) or _is_in_a_given_zip(file))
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


def _is_in_a_given_zip(file: str) -> bool:
    """Such a module would keep the classes of those that are imported anew."""
    with contextlib.suppress(OSError):  # an earlier test may have removed the folder
        file = file.removeprefix(os.getcwd() + os.sep)
    top, is_inside, _ = file.partition(os.sep)
    return bool(is_inside) and os.path.isfile(top)  # noqa: PTH113 (pathlib is slow to import)


def _compiled(source: str, mode: str) -> CodeType:
    code: CodeType = compile(source, "<example>", mode, dont_inherit=True)
    return code


def _compiled_loosely(source: str) -> CodeType:
    try:
        return _compiled(source.lstrip(" \t"), "eval")
    except SyntaxError:
        return _compiled(source, "exec")
