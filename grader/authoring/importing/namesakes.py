"""Tell when tests mean the student's module, though the standard library has one of that name."""

import importlib
import sys
import warnings
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath

from grader.authoring.importing.packages import is_package, is_standard, is_test_tool
from grader.authoring.importing.source import Source
from grader.text.files import Files

# Every runner has loaded these by then. A name that one lacks is from another version of Python.
_TAKEN = frozenset(
    "__future__ __main__ abc argparse ast codecs collections contextlib copy dataclasses datetime "
    "enum functools importlib inspect io logging math operator os pathlib re signal site stat "
    "subprocess traceback types typing unittest warnings".split()
).union(sys.builtin_module_names)
_ACT_ON_IMPORT = frozenset({"antigravity", "idlelib", "this", "turtledemo"})


def students_namesakes(source: Source, tests: Iterable[str], solution: Files) -> Iterator[str]:
    """Their file names, such as queue.py."""
    for path in tests:
        facts = source.facts(path)
        tests_another = any(
            not (is_standard(one) or is_test_tool(one) or is_package(one, source))
            for one in facts.modules
        )
        stem = PurePosixPath(path).stem.lower()
        for module, level, names in sorted(facts.imports):
            if level or module in _TAKEN or not is_standard(module):
                continue
            is_named = stem in (f"test_{module}", f"{module}_test", f"{module}_tests")
            is_subject = is_named and not (tests_another or facts.runs_scripts or solution)
            if f"{module}.py" in solution or is_subject or _lacks(module, names):
                yield f"{module}.py"


def _lacks(module: str, names: tuple[str, ...]) -> bool:
    if not names or module in _ACT_ON_IMPORT:
        return False
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            loaded = importlib.import_module(module)
            # A package's submodules are no attributes until they are imported.
            is_plain = not hasattr(loaded, "__path__")
            return is_plain and not all(name == "*" or hasattr(loaded, name) for name in names)
    except ImportError:  # such as tkinter, where Python was built without it
        return False
