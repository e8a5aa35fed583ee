"""Run a doctest's examples as if they were typed at Python's prompt. Their results stay unknown."""

import importlib
import sys
import traceback
from collections.abc import Callable

from grader.probes.programs import take_modules


class Session:
    def __init__(self, module: str, is_theirs: Callable[[str], object]) -> None:
        """The student's modules are imported anew, so that no test meets what another left."""
        take_modules(is_theirs)
        self._names = dict(vars(importlib.import_module(module)))
        self._error: BaseException | None = None

    def run(self, source: str) -> None:
        sys.displayhook = sys.__displayhook__
        try:
            exec(compile(source, "<example>", "single", dont_inherit=True), self._names)
        except BaseException as error:
            self._error = error
            raise

    def last_error(self) -> str:
        """The end of its traceback, which is all that doctest compares."""
        lines = traceback.format_exception_only(type(self._error), self._error)
        # A syntax error comes after the line that it points into.
        return "".join(lines[next(n for n, line in enumerate(lines) if line[:1] != " ") :])
