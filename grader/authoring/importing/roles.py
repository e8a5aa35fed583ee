"""Work out what each file of a source is: the student's, provided, a test's helper, or data."""

import ast
import posixpath
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from grader.assignment import module_name
from grader.authoring.importing import packages
from grader.authoring.importing.data import add_data
from grader.authoring.importing.draft import Draft
from grader.authoring.importing.source import Source
from grader.authoring.importing.suites import is_named_as_test, is_suite, is_test_folder
from grader.authoring.importing.uses import Use, Uses, is_work_folder, loads_by_name
from grader.authoring.importing.versions import (
    defined_in,
    is_reference,
    locate,
    other_versions,
    version_at,
)
from grader.errors import InputError
from grader.source.facts import Facts, combined, facts_of
from grader.text.decoding import decode_source
from grader.text.files import Files
from grader.text.wording import listed

_MACHINERY = packages.TEST_TOOLS | {"unittest"}
_RUNNING = {"importlib", "multiprocessing", "runpy", "signal", "subprocess"}
ROOT_CONFTEST = b"# With this file here, pytest lets the suites import from this folder.\n"
_ADDS_FOLDER = "import sys\n\nsys.path.append(__file__.removesuffix('conftest.py') + {!r})\n"
_FORWARDS = (
    '"""Another name for {0}."""\n\nimport sys\n\nimport {0}\n\nsys.modules[__name__] = {0}\n'
)


def draft_for(
    source: Source,
    suites: Sequence[str],
    solution: Files,
    *,
    students: Iterable[str] = (),
    helpers: Iterable[str] = (),
    rest_is_given: bool = False,
) -> Draft:
    """All of a draft but its criteria.

    `students` are files that are known to be the student's, and `helpers` those known to be part of
    the tests. With `rest_is_given`, no other module of the source is the student's.
    """
    roles = _Roles(source, solution, rest_is_given)
    roles.follow_tests([*suites, *helpers], students)
    if not roles.students:
        raise InputError(
            f"No student's file was found: {listed(suites) or 'the source'} neither imports nor "
            "runs one. Nothing was written. Give the work that is tested with --solution."
        )
    draft = Draft(source.name.replace("_", " ") or "Assignment", files=list(roles.students))
    roles.add_work(draft)
    roles.add_tests(draft, suites)
    draft.answers = [*roles.answers, *filter(is_reference, roles.tests.keys() - suites)]
    roles.add_data(draft)
    roles.add_packages(draft)
    if "README.md" in source.files and not rest_is_given:
        draft.written.setdefault("handout.md", source.files["README.md"])
    return draft


def is_for_students(source: Source, path: str) -> bool:
    """Whether a module looks like a library, and not like answers, cases or part of a runner."""
    runs = any(
        isinstance(one, ast.Expr) and isinstance(one.value, ast.Call)
        for one in source.tree(path).body
    )
    is_staffs = is_reference(path) or is_named_as_test(path) or runs
    is_machinery = not source.facts(path).modules.isdisjoint(_MACHINERY | _RUNNING)
    return bool(defined_in(source, path)) and not is_staffs and not is_machinery


def _refuse_namesakes(one: Use, other: Use) -> None:
    if one.is_import and one.path and other.path and one.path != other.path:
        folders = listed(posixpath.dirname(use.path) or "the top" for use in (one, other))
        raise InputError(
            f"The tests in {folders} each import a {one.seen_as} of their own, so they are several "
            "exercises. Nothing was written. Import each folder alone."
        )


class _Roles:
    def __init__(self, source: Source, solution: Files, rest_is_given: bool) -> None:
        self.source, self.solution, self.rest_is_given = source, solution, rest_is_given
        self.uses = Uses(source)
        # Each by the path that the tests know it by, with its path in the source.
        self.students: dict[str, str] = {}
        self.provided: dict[str, str] = {}
        self.tests: dict[str, str] = {}  # by their path in the source, with that other path
        self.answers: list[str] = []  # helpers that hold a solution
        self.aliases: dict[str, str] = {}  # second names of the student's files
        self.missing: set[str] = set()  # modules that are nowhere

    def follow_tests(self, suites: list[str], students: Iterable[str]) -> None:
        self.students = {name: self.uses.program(name).path for name in students}
        above = [folder for suite in suites for folder in PurePosixPath(suite).parents]
        implied = [(folder / "conftest.py").as_posix() for folder in above]
        self.tests = {path: path for path in [*suites, *implied] if path in self.source.files}
        known, found, done = set(self.students), dict[str, Use](), 0
        while done < len(self.tests):
            loads = loads_by_name(self._facts(self.tests))
            done = len(self.tests)
            for path in [one for one in self.tests if one.endswith(".py")]:
                for use in (*self.uses.imported_by(path), *self.uses.named_by(path, loads)):
                    if use.seen_as in known or use.path in self.tests:
                        continue
                    if use.path and self._is_helper(use):
                        self.tests[use.path] = use.seen_as
                    elif use.is_import or use.seen_as not in found:
                        _refuse_namesakes(found.get(use.seen_as, use), use)
                        found[use.seen_as] = use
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
        self._share_out([use for use in found.values() if not self._is_known(use, found)])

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
        is_machinery = not self.source.facts(use.path).modules.isdisjoint(_MACHINERY)
        return is_machinery and not self._is_subject(use)

    def _is_subject(self, use: Use) -> bool:
        """Whether a test file is named after it."""
        stem = re.escape(PurePosixPath(use.path).stem)
        pattern = re.compile(rf"(?i)tests?_?{stem}|{stem}_?tests?")
        return any(pattern.fullmatch(PurePosixPath(path).stem) for path in self.tests)

    def _share_out(self, found: list[Use]) -> None:
        plain = [use for use in found if not self._is_answer(use, found)]
        names = [*self.students, *(use.seen_as for use in plain)]
        solved = any(locate(name, self.solution) for name in names)
        for use in found:
            is_lacked = solved and not locate(use.seen_as, self.solution)
            if use not in plain:
                self.tests |= {path: path for path in self.uses.closure([use.path])}
                self.answers.append(use.path)
            elif use.path and (self.rest_is_given or is_lacked):
                self._give(use)
            elif not use.path and is_lacked:
                self.missing |= {module_name(use.seen_as).split(".")[0]} if use.is_import else set()
            elif not (use.path.endswith("__init__.py") and not self.source.tree(use.path).body):
                self.students[use.seen_as] = use.path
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
        is_twin = any(not path or own & defined_in(self.source, path) for path in others)
        return is_twin or (self.rest_is_given and bool(others))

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
        is_twin = not defined_in(self.source, use.path).isdisjoint(asked - {"main"})
        if use.path.endswith("__init__.py") or (
            is_for_students(self.source, use.path) and not is_twin
        ):
            self.provided[use.seen_as] = use.path
        else:
            self.tests |= {path: path for path in self.uses.closure([use.path])}
            self.answers += [use.path] if is_twin else []

    def add_work(self, draft: Draft) -> None:
        present = {name: path for name, path in self.students.items() if path}
        if not all(self._is_in_place(name, path) for name, path in present.items()):
            self.students, present = dict.fromkeys(self.students, ""), {}
        work = version_at(self.source, present, self.tests)
        if self.solution:
            draft.solution = self._solution(work)
        for name, path in self._imported_by_work(work, draft.solution).items():
            is_kept = draft.solution and draft.solution.get(name) in (None, self.source.files[path])
            has_changed = any(work.get(one) != draft.solution.get(one) for one in self.students)
            is_shared = is_kept and (has_changed or name not in draft.solution)
            if self.rest_is_given or is_shared:
                self.provided[name] = path
        self.provided |= self._imported_by_provided()
        draft.work, draft.solution = self._own(work), self._own(draft.solution)
        if not self.solution:
            versions = other_versions(self.source, self.students, self.tests)
            draft.other_work = {place: self._own(files) for place, files in versions.items()}
        for name, path in self.provided.items():
            draft.written[f"provided/{name}"] = self.source.files[path]
        for name, file in self.aliases.items():
            draft.written[f"provided/{name}"] = _FORWARDS.format(module_name(file)).encode()

    def _is_in_place(self, name: str, path: str) -> bool:
        """Whether it lies where students work, and not among answers or sample submissions."""
        folder = path.removesuffix(name).rstrip("/")
        if is_reference(folder):
            return False
        has_rivals = any(one != path and one.endswith(f"/{name}") for one in self.source.files)
        is_by_tests = any(one.startswith(f"{folder}/") for one in self.tests)
        return is_work_folder(folder) or is_by_tests or not has_rivals

    def _own(self, files: Files) -> Files:
        return {name: data for name, data in files.items() if name not in self.provided}

    def _solution(self, work: Files) -> Files:
        given = Source("solution", self.solution)
        places = {name: locate(name, self.solution) for name in self.students}
        if not any(places.values()) and len(self.solution) == 1:
            code = [name for name in self.students if name.endswith(".py")]
            places = dict.fromkeys(code if len(code) == 1 else [], next(iter(self.solution)))
        if not any(places.values()):
            raise InputError(
                f"The solution has none of the student's files: {listed(self.students)}. "
                "Nothing was written. Give --solution a folder that holds them."
            )
        return version_at(given, {name: path for name, path in places.items() if path}, self.tests)

    def _imported_by_work(self, *versions: Files) -> dict[str, str]:
        """The source's modules that the student's files import."""
        trees = [data for files in versions for name, data in files.items() if name.endswith(".py")]
        imports = combined(facts_of(decode_source(data).text) for data in trees).imports
        uses = [
            use
            for importer in self.students.items()
            for wanted in sorted(imports)
            for use in self.uses.find(wanted, importer[1] or importer[0], False)
        ]
        return {u.seen_as: u.path for u in uses if u.path and u.seen_as not in self.students}

    def _imported_by_provided(self) -> dict[str, str]:
        paths = self.uses.closure(self.provided.values())
        uses = [use for path in paths for use in self.uses.imported_by(path, False) if use.path]
        theirs = {*self.students, *self.students.values()}
        return {use.seen_as: use.path for use in uses if theirs.isdisjoint(use[:2])}

    def add_tests(self, draft: Draft, suites: Sequence[str]) -> None:
        theirs = {name.partition("/")[0] for name in [*self.students, *self.provided]}
        folders = {str(one) for path in self.tests for one in PurePosixPath(path).parents}
        marks = [f"{folder}/__init__.py" for folder in sorted(folders - theirs - {"."})]
        for path in [*self.tests, *(mark for mark in marks if mark in self.source.files)]:
            if path not in self.provided.values():
                draft.written[path] = self.source.files[path]
        folders = {
            path.removesuffix(seen).rstrip("/")
            for path, seen in self.tests.items()
            if path not in suites and not path.endswith("conftest.py")
        }
        if any(posixpath.dirname(suite) != folder for suite in suites for folder in folders):
            added = "".join(_ADDS_FOLDER.format(folder) for folder in sorted(folders) if folder)
            draft.written.setdefault("conftest.py", ROOT_CONFTEST + added.encode())
        at_top = self._facts(self.tests).imported_at_top
        code = [name for name in self.students if name.endswith(".py")]
        if scripts := [name for name in code if module_name(name).split(".")[-1] not in at_top]:
            draft.gates["scripts"] = scripts

    def add_data(self, draft: Draft) -> None:
        of_tests, of_work = self._facts(self.tests), self._work_facts(draft)
        add_data(draft, self.source, self.solution, of_tests, of_work, is_given=self.rest_is_given)

    def add_packages(self, draft: Draft) -> None:
        versions = [*draft.work, *draft.solution, *self.students, *self.provided]
        local = {PurePosixPath(name).stem for name in [*self.source.python, *versions]}
        local |= {part for name in [*self.tests, *versions] for part in name.split("/")[:-1]}

        def among(modules: Iterable[str]) -> set[str]:
            return {one for one in modules if one != "." and not packages.is_standard(one)} - local

        of_tests = among(self._facts(self.tests).modules) - {"grader"}
        allowed = (of_tests - packages.TEST_TOOLS).union(packages.for_students(self.source))
        of_work = among(self._work_facts(draft).modules)
        of_work = {
            one for one in of_work if draft.solution or packages.is_package(one, self.source)
        }
        draft.packages = sorted(of_work.union(filter(packages.is_installed, allowed)))
        draft.test_packages = sorted((of_tests | self.missing) - of_work)
        if lacked := sorted(allowed.difference(draft.packages, draft.test_packages)):
            draft.notes.append(
                f"The requirements list {listed(lacked)}, not installed here. If students may use "
                f"that, run `{packages.install_command(lacked)}`, and import again."
            )

    def _facts(self, paths: Iterable[str]) -> Facts:
        return combined(self.source.facts(path) for path in paths if path.endswith(".py"))

    def _work_facts(self, draft: Draft) -> Facts:
        versions = [draft.work, draft.solution, *draft.other_work.values()]
        sources = [replace(self.source, files=files) for files in versions]
        own = [source.facts(path) for source in sources for path in source.python]
        return combined([*own, self._facts(self.provided.values())])
