"""Follow the tests to the modules that they use, and tell whose each one is."""

import ast
import posixpath
import re
from collections.abc import Iterable
from pathlib import PurePosixPath

from grader.assignment import module_name
from grader.authoring.importing import packages
from grader.authoring.importing.names import is_reference
from grader.authoring.importing.namesakes import students_namesakes
from grader.authoring.importing.samples import is_in_sample_folder
from grader.authoring.importing.source import Source
from grader.authoring.importing.suites import is_named_as_test, is_suite, is_test_folder
from grader.authoring.importing.uses import Use, Uses, loads_by_name, with_conftests
from grader.authoring.importing.versions import defined_in, locate
from grader.errors import InputError
from grader.source.facts import Facts, combined
from grader.text.files import Files
from grader.text.wording import listed

_TESTING = packages.TEST_TOOLS | {"unittest"}
_RUNNING = {"importlib", "multiprocessing", "runpy", "signal", "subprocess"}


def is_subject(path: str, tests: Iterable[str]) -> bool:
    """Whether a test file is named after this one."""
    stem = re.escape(PurePosixPath(path).stem)
    pattern = re.compile(rf"(?i)tests?_?{stem}|{stem}_?tests?")
    return any(pattern.fullmatch(PurePosixPath(test).stem) for test in tests)


def is_for_students(source: Source, path: str) -> bool:
    """Whether a module looks like a library, and not like answers, cases or part of a runner."""
    runs = any(
        isinstance(one, ast.Expr) and isinstance(one.value, ast.Call)
        for one in source.tree(path).body
    )
    is_staffs = is_reference(path) or is_named_as_test(path) or runs
    tests_or_runs = not source.facts(path).modules.isdisjoint(_TESTING | _RUNNING)
    return bool(defined_in(source, path)) and not is_staffs and not tests_or_runs


def _has_namesake(package: str, files: list[str]) -> bool:
    return (
        f"{package}/{package}.py" in files
        or packages.is_standard(package)
        or packages.is_installed(package)
    )


def _is_sample(use: Use) -> bool:
    return not use.is_import and is_in_sample_folder(use.path)


def _refuse_namesakes(one: Use, other: Use) -> None:
    if one.is_import and one.path and other.path and one.path != other.path:
        folders = listed(posixpath.dirname(use.path) or "the top" for use in (one, other))
        raise InputError(
            f"The tests in {folders} each import a {one.seen_as} of their own, so they are several "
            "exercises. Nothing was written. Import each folder alone."
        )


class Roles:
    def __init__(self, source: Source, solution: Files, rest_is_given: bool) -> None:
        self.source, self.solution, self.rest_is_given = source, solution, rest_is_given
        self.uses = Uses(source)
        # Each by the path that the tests know it by, with its path in the source.
        self.students: dict[str, str] = {}
        self.provided: dict[str, str] = {}
        self.tests: dict[str, str] = {}  # by their path in the source, with that other path
        self.answers: list[str] = []  # helpers that hold a solution
        self.optional: list[str] = []  # those that only a string names, and no version has
        self.aliases: dict[str, str] = {}  # second names of the student's files
        self.copies: dict[str, str] = {}  # second modules that are made from them
        self.missing: set[str] = set()  # modules that are nowhere

    @property
    def test_modules(self) -> list[str]:
        return [path for path in self.tests if path.endswith(".py")]

    def follow_tests(self, suites: list[str], students: Iterable[str]) -> None:
        self.students = {name: self.uses.program(name).path for name in students}
        self.tests = {path: path for path in with_conftests(suites) if path in self.source.files}
        self._set_answers_apart()
        known, found, done = set(self.students), dict[str, Use](), 0
        while done < len(self.tests):
            loads = loads_by_name(self._facts(self.tests))
            done = len(self.tests)
            for path in self.test_modules:
                for use in self.uses.used_by(path, loads):
                    if use.seen_as in (*known, *self.copies) or use.path in self.tests:
                        continue
                    if use.path and self._is_helper(use):
                        self.tests[use.path] = use.seen_as
                    elif use.is_import or use.seen_as not in found:
                        _refuse_namesakes(found.get(use.seen_as, use), use)
                        found[use.seen_as] = use
        for name in students_namesakes(self.source, self.test_modules, self.solution):
            use = self.uses.program(name)._replace(is_import=True)
            if name not in (*known, *self.copies) and use.path not in self.tests:
                found.setdefault(name, use)
        for use in found.values():
            places = [*self.students.items(), *((one.seen_as, one.path) for one in found.values())]
            longer = [
                name
                for name, path in places
                if path == use.path and name.endswith(f"/{use.seen_as}")
            ]
            if use.is_import and use.path and longer:
                self.aliases[use.seen_as] = longer[0]
        found = {name: use for name, use in found.items() if name not in self.aliases}
        if known or any(use.is_import for use in found.values()):
            found = {name: use for name, use in found.items() if not _is_sample(use)}
        self._share_out([use for use in found.values() if not self._is_known(use, found)])

    def _set_answers_apart(self) -> None:
        """Tests that import both hw and solution.hw mean two files, though the source has one."""
        imported = {
            use.seen_as for path in self.test_modules for use in self.uses.imported_by(path)
        }
        for name, path in self.students.items():
            if {name, path} <= imported and is_reference(path.removesuffix(name)):
                self.students[name] = ""

    def _is_known(self, use: Use, found: dict[str, Use]) -> bool:
        """Whether a string only names a file that is known under another path."""
        others = [*self.students, *(one.seen_as for one in found.values() if one.is_import)]
        others += [name for name in found if name.endswith(f"/{use.seen_as}")]
        name = posixpath.basename(use.seen_as)
        return not use.is_import and name in map(posixpath.basename, others)

    def _is_helper(self, use: Use) -> bool:
        in_tests = any(map(is_test_folder, use.path.split("/")[:-1]))
        if is_suite(self.source, use.path) or (in_tests and not self._is_subject(use)):
            return True
        facts = self.source.facts(use.path)
        knows_gradescope = any(f"{one}/".startswith("/autograder/") for one in facts.strings)
        is_of_runner = knows_gradescope or not facts.modules.isdisjoint(_TESTING)
        return is_of_runner and not self._is_subject(use)

    def _is_subject(self, use: Use) -> bool:
        return is_subject(use.path, self.tests)

    def _share_out(self, found: list[Use]) -> None:
        plain = [use for use in found if not self._is_answer(use, found)]
        names = [*self.students, *(use.seen_as for use in plain)]
        solved = any(locate(name, self.solution) for name in names)
        for use in found:
            is_lacked = solved and not locate(use.seen_as, self.solution)
            if use not in plain:
                self.tests |= {path: path for path in self.uses.closure([use.path])}
                self.answers.append(use.path)
            elif use.path and (self.rest_is_given or (is_lacked and not self._is_subject(use))):
                self._give(use)
            elif not use.path and is_lacked:
                self.missing |= {module_name(use.seen_as).split(".")[0]} if use.is_import else set()
            elif not (use.path.endswith("__init__.py") and not self.source.tree(use.path).body):
                self.students[use.seen_as] = use.path
            elif _has_namesake(use.seen_as.partition("/")[0], names):
                # Without this file, Python would import the namesake.
                self.provided[use.seen_as] = use.path
        if any(self.students.values()):
            named = [use.seen_as for use in found if not use.path and not use.is_import]
            unsolved = [name for name in named if not locate(name, self.solution)]
            self.optional = [name for name in unsolved if name in self.students]
        self.tests = {p: seen for p, seen in self.tests.items() if p not in self.students.values()}
        if not self.students and not self.provided:  # the tests find the work by themselves
            python = [name for name in self.solution if name.endswith(".py")]
            self.students = {name: "" for name in python if name not in self.tests}

    def _is_answer(self, use: Use, found: list[Use]) -> bool:
        """Whether the tests compare the student's work with it. Students write solution.py too."""
        if not (use.path and is_reference(use.seen_as)):
            return False
        others = [one.path for one in found if not is_reference(one.seen_as)]
        others = [
            one for one in (*others, *self.students.values()) if not one.endswith("__init__.py")
        ]
        own = defined_in(self.source, use.path)
        is_version = any(not path or own & defined_in(self.source, path) for path in others)
        # answers/app.py, where students work on labs/app.py
        name = posixpath.basename(use.path)
        beside = {posixpath.join(posixpath.dirname(path), name) for path in others if path}
        is_version = is_version or any(
            one != use.path and one in self.source.files for one in beside
        )
        return is_version or (self.rest_is_given and bool(others))

    def _give(self, use: Use) -> None:
        """One that the work imports is provided in any case, later."""
        asked = {
            name
            for one in self._facts(self.tests).imports
            if one.module != module_name(use.seen_as)
            for name in one.names
        }
        solution = Source("solution", self.solution)
        for path in solution.python:
            asked |= set() if locate(use.seen_as, [path]) else defined_in(solution, path)
        is_version = not defined_in(self.source, use.path).isdisjoint(asked - {"main"})
        if use.path.endswith("__init__.py") or (
            is_for_students(self.source, use.path) and not is_version
        ):
            self.provided[use.seen_as] = use.path
        else:
            self.tests |= {path: path for path in self.uses.closure([use.path])}
            self.answers += [use.path] if is_version else []

    def uses_the_work(self, suite: str) -> bool:
        """By itself, or through a helper or a conftest.py."""
        starts = [path for path in with_conftests([suite]) if path == suite or path in self.tests]
        uses = [use for path in self.uses.closure(starts) for use in self.uses.used_by(path, True)]
        theirs = {*self.students, *self.aliases, *self.copies}
        return not theirs.isdisjoint(use.seen_as for use in uses)

    def _facts(self, paths: Iterable[str]) -> Facts:
        return combined(self.source.facts(path) for path in paths if path.endswith(".py"))
