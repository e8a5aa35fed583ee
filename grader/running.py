"""Run a module as a program of its own. The sandbox imports this: standard library only."""

import runpy
import sys
from collections.abc import Callable
from typing import Any


def run_afresh(module: str, is_theirs: Callable[[str], object]) -> dict[str, Any]:
    """As in a new process, the student's other modules are imported again too."""

    def take_theirs() -> dict[str, Any]:
        files = {name: getattr(one, "__file__", None) for name, one in list(sys.modules.items())}
        theirs = [name for name, file in files.items() if isinstance(file, str) and is_theirs(file)]
        return {name: sys.modules.pop(name) for name in theirs if name != "__main__"}

    kept = take_theirs()
    try:
        return runpy.run_module(module, run_name="__main__", alter_sys=True)
    finally:
        take_theirs()
        sys.modules.update(kept)
