"""Do once, before judges are forked, what every run of the suites would do again."""

import contextlib
import functools
import importlib
import random
import sys
from pathlib import Path

import pytest

from grader.judge.forking import open_descriptors
from grader.judge.runner.pytest_internals.prepared import PreparedPytest, waiting
from grader.judge.runner.sample_run import run_sample
from grader.judge.runner.session import Reporter
from grader.judge.sandboxes import SandboxFactory
from grader.probes.seeding import seed_randomness
from grader.source.facts import imports_of
from grader.source.suite_files import SuiteFiles
from grader.testing import host

# A helper that uses these may do more on import than build its values.
UNSAFE_IMPORTS = frozenset(
    ". builtins importlib os pytest runpy subprocess sys tempfile threading time unittest".split()
)
LOGGING = ("asyncio", "concurrent", "importlib", "logging")  # or may lead to it


def warm_up_suites(sandboxes: SandboxFactory, *, public_only: bool) -> None:
    files, assignment = sandboxes.files, sandboxes.assignment
    suites = [
        name
        for criterion in files.criteria
        for name, hidden in criterion.suites.items()
        if criterion.isolation != "shared" and not (hidden and public_only)
    ]
    _ = (  # each is worked out on first use, and kept
        files.working_files,
        files.provided_imports,
        files.shadowable,
        files.scripts,
        files.public_working_files,
        sandboxes.provided_bytecode,
    )
    if files.facts(suites).uses_mock:
        importlib.import_module("unittest.mock")
    for criterion in files.criteria:
        own = [name for name in criterion.suites if name in suites]
        files.of_packages(own)
    host.current.boards = assignment.boards
    paths = [assignment.folder / suite for suite in suites]
    keep_helpers(files, paths, files.used_by(suites))
    place = str(assignment.folder), str(sandboxes.workspace.temporary)
    waiting.append(PreparedPytest(*place, Reporter()))
    if not _may_log(files, suites):
        waiting[0].leave_out_logging()
    for file in files.used_by(suites):
        if file in paths or file.name == "conftest.py":
            with contextlib.suppress(SyntaxError, ValueError):  # the real run will report it
                waiting[0].rewrite_asserts(file)


def _may_log(files: SuiteFiles, suites: list[str]) -> bool:
    facts = files.facts(suites)
    has_packages = bool(files.other_packages(suites))
    return facts.reads_logs or has_packages or not facts.modules.isdisjoint(LOGGING)


def keep_helpers(files: SuiteFiles, suites: list[Path], used: list[Path]) -> None:
    """Import the helpers that build a suite's cases and never touch the student's code.

    Every run of a suite is a fork, so each finds them as they are now.
    """
    python = [file for file in used if file.suffix == ".py" and file.name != "conftest.py"]
    folders = list(
        dict.fromkeys(file.parent for file in used if file in suites or file.name == "conftest.py")
    )
    helpers = {file.stem: file for file in python if file.parent in folders and file not in suites}
    is_ambiguous = len({file.stem for file in python}) < len(python)
    if is_ambiguous or any((folder / "__init__.py").exists() for folder in folders):
        return

    def reached_from(file: Path, seen: set[str]) -> set[str]:
        for name in imports_of(files.text(file)) - seen:
            seen.add(name)
            if name in helpers:
                reached_from(helpers[name], seen)
        return seen

    needed = functools.reduce(lambda seen, suite: reached_from(suite, seen), suites, set[str]())
    unsafe = {*UNSAFE_IMPORTS, *files.modules, *(suite.stem for suite in suites), "conftest"}
    seed_randomness("helpers")
    before, state, descriptors = set(sys.modules), random.getstate(), open_descriptors()
    with pytest.MonkeyPatch.context() as patches:
        patches.setattr(sys, "path", [*map(str, folders), *sys.path])
        for name in sorted(needed & helpers.keys()):
            if unsafe.isdisjoint(reached_from(helpers[name], set())):
                with contextlib.suppress(Exception):  # the real run will report it
                    importlib.import_module(name)
    # A fork would not carry their seed.
    if random.getstate() != state or open_descriptors() != descriptors:
        for name in helpers.keys() & sys.modules.keys() - before:
            del sys.modules[name]


def warm_up_pytest(sandboxes: SandboxFactory) -> None:
    run_sample(str(sandboxes.workspace.root))
