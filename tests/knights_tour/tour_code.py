"""Imports the assignment's code for tests, and leaves no trace of it for other tests to meet."""

import importlib
import sys
from contextlib import contextmanager

from harness import ROOT

ASSIGNMENT = ROOT / "reference/knights_tour"
SCRIPTS = ROOT / "boards/knights_tour"
FOLDERS = [ASSIGNMENT / name for name in ("solution", "provided", "suites", "suites/hidden")]
NAMES = {path.stem for folder in FOLDERS for path in folder.glob("*.py")} - {"conftest"}

_loaded = {}


@contextmanager
def importable():
    path = sys.path[:]
    others = {name: sys.modules.pop(name) for name in NAMES & sys.modules.keys()}
    sys.path[:0] = map(str, FOLDERS)
    sys.modules.update(_loaded)
    try:
        yield
    finally:
        sys.path[:] = path
        _loaded.update({name: sys.modules.pop(name) for name in NAMES & sys.modules.keys()})
        sys.modules.update(others)


def module(name):
    with importable():
        return importlib.import_module(name)
