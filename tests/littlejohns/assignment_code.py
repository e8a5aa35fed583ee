"""Imports the assignment's code for tests, and leaves no trace of it for other tests to meet."""

import importlib
import runpy
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any

ROOT = Path(__file__).parents[2]
ASSIGNMENT = ROOT / "reference/littlejohns"
BOARDS = ROOT / "boards/littlejohns"
SUITES = ASSIGNMENT / "suites"

_SHARED = [ASSIGNMENT / "provided", SUITES, SUITES / "hidden"]
_HELPERS = {path.stem for path in SUITES.rglob("*.py")} - {"conftest"}
_loaded: dict[str, ModuleType] = {}


@contextmanager
def importable(*solutions: Path) -> Iterator[None]:
    """Earlier solutions win over later ones. All but the checkers is imported only once."""
    path, limit = sys.path[:], sys.getrecursionlimit()
    sys.path[:0] = map(str, [*solutions, *_SHARED])
    sys.modules.update(_loaded)
    try:
        yield
    finally:
        sys.path[:] = path
        sys.setrecursionlimit(limit)
        for name in [name for name in sys.modules if name.split(".")[0] in {"pa3", *_HELPERS}]:
            module = sys.modules.pop(name)
            if name != "pa3" and not name.startswith("pa3.controller"):
                _loaded[name] = module


def module(name: str) -> Any:
    with importable():
        return importlib.import_module(name)


def first_public_failure(criterion: str, *solutions: Path) -> BaseException | None:
    """Run a criterion's public tests in order, without the cost of starting pytest."""
    with importable(*solutions, ASSIGNMENT / "solution"):
        runpy.run_path(str(SUITES / "conftest.py"))
        suite = runpy.run_path(str(SUITES / f"{criterion}_test.py"))
        try:
            for name, test in suite.items():
                if name.startswith("test_"):
                    test()
        except Exception as error:
            return error
    return None


game = module("pa3.game")
layouts = module("board_layout")
oracle = module("board_oracle")
public = module("public_cases")
HIDDEN = {
    name: [case for cases in module(f"{name}_corpus").SIZE_CLASSES.values() for case in cases]
    for name in ("forward", "reverse")
}
