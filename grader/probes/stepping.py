"""Run a notebook a stretch at a time, as Jupyter would, so that tests can come between cells."""

import ast
import contextlib
import importlib
import io
import random
import sys
from collections.abc import Iterator
from importlib.util import find_spec, module_from_spec
from types import ModuleType
from typing import Any

from grader.probes.parts import MAY_AWAIT, Loader, add_notebook, future_imports, run_code

# The instructor's notebook: its code, and its cells as ranges of top-level statements.
Given = tuple[str, tuple[tuple[int, int], ...]]
GIVEN_PATH = "/<notebook>"


class Run:
    def __init__(
        self, name: str, seed: int | None, seed_variable: str, given: Given | None = None
    ) -> None:
        if given:
            self._path, self._body, self._cells = GIVEN_PATH, ast.parse(given[0]).body, given[1]
            add_notebook(GIVEN_PATH)
            sys.modules[name] = ModuleType(name)
            sys.modules[name].__file__ = GIVEN_PATH
        else:
            spec = find_spec(name)
            if spec is None or spec.origin is None:
                raise ModuleNotFoundError(f"No module named {name!r}", name=name)
            with io.open_code(spec.origin) as file:
                self._path, self._body = spec.origin, ast.parse(file.read(), spec.origin).body
            parts = spec.loader.parts if isinstance(spec.loader, Loader) else None
            self._cells = parts.ranges if parts else ((0, len(self._body)),)
            sys.modules[name] = module_from_spec(spec)
        self._future = future_imports(self._body)
        self._names: dict[str, Any] = vars(sys.modules[name])
        self._names["__name__"] = "__main__"
        self._seed, self._seed_variable = seed, seed_variable
        self._steps = self._statements()
        self._next = next(self._steps, None)

    def go_to(self, stop: int) -> None:
        while self._next is not None and self._next < stop:
            self._next = next(self._steps, None)

    def _statements(self) -> Iterator[int]:
        """Yields the position of each before it is run."""
        for start, end in self._cells:
            for position in range(start, end):
                yield position
                if position == start:
                    self._set_seed()
                if not self._lets_cell_go_on(self._body[position]):
                    break

    def _lets_cell_go_on(self, statement: ast.stmt) -> bool:
        module = ast.Module([*self._future, statement], [])
        try:
            run_code(compile(module, self._path, "exec", MAY_AWAIT, dont_inherit=True), self._names)
        except (Exception, SystemExit):
            # A package that only the student has, such as one for plots, stops nothing else.
            return isinstance(statement, ast.Import | ast.ImportFrom)
        return True

    def _set_seed(self) -> None:
        if self._seed is None:
            return
        if self._seed_variable:
            self._names[self._seed_variable] = self._seed
            return
        random.seed(self._seed)
        with contextlib.suppress(ImportError):
            importlib.import_module("numpy.random").seed(self._seed)
