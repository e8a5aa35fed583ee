"""Run a module as the main program."""

import runpy
import sys
from collections.abc import Callable, Sequence
from types import ModuleType
from typing import Any

Replacements = Sequence[tuple[str, str]]  # a module's name, and the source to use for it


def install_replacements(replacements: Replacements) -> None:
    for name, source in replacements:
        sys.modules[name] = ModuleType(name)
        exec(compile(source, f"<replacement for {name}>", "exec"), vars(sys.modules[name]))


def take_modules(is_theirs: Callable[[str], object]) -> dict[str, Any]:
    """Forget the student's modules, and return them."""
    files = {name: getattr(one, "__file__", None) for name, one in list(sys.modules.items())}
    theirs = [name for name, file in files.items() if isinstance(file, str) and is_theirs(file)]
    return {name: sys.modules.pop(name) for name in theirs if name != "__main__"}


def run_afresh(
    module: str, is_theirs: Callable[[str], object], replacements: Replacements = ()
) -> dict[str, Any]:
    """As in a new process, the student's other modules are imported again too."""
    kept = take_modules(is_theirs)
    kept |= {name: sys.modules[name] for name, _ in replacements if name in sys.modules}
    try:
        install_replacements(replacements)
        return runpy.run_module(module, run_name="__main__", alter_sys=True)
    finally:
        for name, _ in replacements:
            sys.modules.pop(name, None)
        take_modules(is_theirs)
        sys.modules.update(kept)
