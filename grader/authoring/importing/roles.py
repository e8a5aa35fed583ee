"""Work out what each file of a source is: the student's, provided, a test's helper, or data."""

import posixpath
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from grader.assignment import module_name
from grader.authoring.importing import packages
from grader.authoring.importing.data import OUR_FOLDERS, add_data
from grader.authoring.importing.draft import Draft
from grader.authoring.importing.following import Roles
from grader.authoring.importing.leftovers import add_leftovers
from grader.authoring.importing.names import is_reference, is_work_folder
from grader.authoring.importing.samples import is_in_sample_folder, samples_in
from grader.authoring.importing.source import Source
from grader.authoring.importing.uses import loads_by_name
from grader.authoring.importing.versions import locate, other_versions, version_at
from grader.errors import InputError
from grader.source.facts import Facts, combined, facts_of
from grader.text.decoding import decode_source
from grader.text.files import Files
from grader.text.wording import listed

ROOT_CONFTEST = b"# With this file here, pytest lets the suites import from this folder.\n"
_ADDS_FOLDER = "import sys\n\nsys.path.append(__file__.removesuffix('conftest.py') + {!r})\n"
_HIDES_SOLUTION = "import sys\n\nsys.modules['solution'] = None  # not for the tests\n"
_IN_GRADESCOPE = "/autograder/source/"
_OPENING = ("open", "read", "load", "copy", "spec_from")
_KERNEL_CLIENTS = frozenset({"nbclient", "papermill", "testbook"})
_FORWARDS = (
    '"""Another name for {0}."""\n\nimport sys\n\nimport {0}\n\nsys.modules[__name__] = {0}\n'
)
# A module of its own, so that its state is not the original's.
_COPIES = (
    '"""A copy of {0}."""\n\nimport pathlib as _pathlib\n\n'
    "_file = _pathlib.Path(__file__).with_name({0!r})\n"
    'exec(compile(_file.read_bytes(), str(_file), "exec"))\n'
)


def draft_for(
    source: Source,
    suites: Sequence[str],
    solution: Files,
    *,
    students: Iterable[str] = (),
    helpers: Iterable[str] = (),
    copies: Mapping[str, str] | None = None,
    rest_is_given: bool = False,
) -> Draft:
    """All of a draft but its criteria.

    `students` are files that are known to be the student's, and `helpers` those known to be part of
    the tests. With `rest_is_given`, no other module of the source is the student's. `copies` has
    the modules that a runner makes by copying one of the student's.
    """
    roles = _Drafter(source, solution, rest_is_given)
    roles.copies = dict(copies or {})
    roles.follow_tests([*suites, *helpers], students)
    roles.refuse_running_notebooks()
    if not roles.students:
        raise InputError(
            f"No student's file was found: {listed(suites) or 'the source'} neither imports nor "
            "runs one. Nothing was written. Give the work that is tested with --solution."
        )
    draft = Draft(source.name.replace("_", " ") or "Assignment", optional_files=roles.optional)
    draft.files = [name for name in roles.students if name not in roles.optional]
    roles.add_work(draft)
    roles.add_tests(draft, suites)
    draft.answers = sorted({*roles.answers, *filter(is_reference, roles.tests.keys() - suites)})
    roles.note_answer_tests(draft, suites)
    roles.note_imported_suites(draft, suites)
    roles.add_data(draft, suites)
    if not rest_is_given and not source.chosen:
        add_leftovers(draft, source, {name: path for name, path in roles.students.items() if path})
    roles.add_packages(draft)
    if "README.md" in source.files and not rest_is_given:
        draft.written.setdefault("handout.md", source.files["README.md"])
    return draft


def _starts_programs(facts: Facts) -> bool:
    return "subprocess" in facts.modules or not facts.called.isdisjoint(("system", "popen"))


class _Drafter(Roles):
    """Fills a draft with the files whose roles are known."""

    def refuse_running_notebooks(self) -> None:
        """Their cells would run as the tests' own code, or in a kernel that cannot be started."""
        for path in self.tests:
            facts = self._facts([path])
            reads = "nbformat" in facts.modules or any(s.endswith(".ipynb") for s in facts.strings)
            reads = reads and "cells" in facts.names | facts.strings
            starts_kernel = "ExecutePreprocessor" in facts.names or facts.modules & _KERNEL_CLIENTS
            if starts_kernel or (reads and "exec" in facts.called):
                raise InputError(
                    f"{path} runs a notebook by itself, which cannot be done here. Nothing was "
                    "written. Have it import the notebook as a module: `import hw` for hw.ipynb."
                )

    def add_work(self, draft: Draft) -> None:
        present = {name: path for name, path in self.students.items() if path}
        if not all(self._is_in_place(name, path) for name, path in present.items()):
            self.students, present = dict.fromkeys(self.students, ""), {}
        work = version_at(self.source, present, self.tests)
        if self.solution:
            draft.solution = self._solution()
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
        for name, file in self.copies.items():
            draft.written[f"provided/{name}"] = _COPIES.format(file).encode()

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

    def _solution(self) -> Files:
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
        added = "".join(_ADDS_FOLDER.format(folder) for folder in sorted(folders) if folder)
        added += _HIDES_SOLUTION if "solution" in self._passed_over() - theirs else ""
        if added or any(posixpath.dirname(one) != folder for one in suites for folder in folders):
            draft.written.setdefault("conftest.py", ROOT_CONFTEST + added.encode())
        at_top = self._facts(self.tests).imported_at_top
        code = [name for name in self.students if name.endswith(".py")]
        if scripts := [name for name in code if module_name(name).split(".")[-1] not in at_top]:
            draft.gates["scripts"] = scripts

    def note_answer_tests(self, draft: Draft, suites: Sequence[str]) -> None:
        """A suite may have been left pointing at the answers."""
        for suite in suites:
            answers = [path for path in self.uses.closure([suite]) if path in self.answers]
            if answers and not self.uses_the_work(suite):
                draft.notes.append(
                    f"{suite} imports {listed(answers)}, and seems to use no file of the "
                    "student's. If so, everyone gets its points, as before."
                )

    def note_imported_suites(self, draft: Draft, suites: Sequence[str]) -> None:
        """Some starters do so to run the tests from main()."""
        at_top = self._work_facts(draft).imported_at_top
        if imported := [suite for suite in suites if PurePosixPath(suite).stem in at_top]:
            draft.notes.append(
                f"The work imports {listed(imported)}. Students' code cannot see the tests here, "
                "so such work gets no points. Move that import into the function that uses it."
            )

    def add_data(self, draft: Draft, suites: Sequence[str]) -> None:
        of_tests, of_work = self._facts(self.tests), self._work_facts(draft)
        code = [path for path in self.tests if path in suites or not is_in_sample_folder(path)]
        code = self.uses.closure([*code, *filter(None, self.students.values())])
        code += [*self.students, *self.provided.values(), *draft.answers, *draft.solution]
        for path in samples_in(self.source, of_tests, code):
            if path.partition("/")[0] not in OUR_FOLDERS:
                draft.written[path] = self.source.files[path]
                draft.data.append(path)
        scripts = self._started_helpers(suites)
        draft.data += [path for path in scripts if path not in draft.data]
        self._foresee_isolation(draft, suites, scripts)
        readers = self._facts(filter(self._only_reads, suites))
        add_data(
            draft,
            self.source,
            self.solution,
            of_tests,
            of_work,
            is_given=self.rest_is_given,
            readers=readers,
        )

    def _only_reads(self, suite: str) -> bool:
        """Whether it runs no code of the student's, so that files are all that it can test."""
        reached = self.uses.closure([suite])
        facts = self._facts(reached)
        may_run = facts.runs_scripts or loads_by_name(facts) or "exec" in facts.called
        return not (reached[1:] or may_run or self.uses_the_work(suite))

    def _foresee_isolation(self, draft: Draft, suites: Sequence[str], scripts: list[str]) -> None:
        for suite in suites:
            reached = self.uses.closure([suite])
            named = {use.path for path in reached for use in self.uses.named_by(path, False)}
            facts = self._facts(reached)
            paths = [one for one in facts.strings if one.startswith(_IN_GRADESCOPE)]
            has_data = any(one.removeprefix(_IN_GRADESCOPE) in self.source.files for one in paths)
            opens = facts.runs_scripts or any(n.startswith(_OPENING) for n in facts.called)
            if started := sorted(named.intersection(scripts)):
                draft.needs_shared[suite] = (
                    f"{suite} starts {listed(started)}, a script of its own."
                )
            elif has_data and not opens:
                draft.needs_shared[suite] = f"{suite} gives the work paths in {_IN_GRADESCOPE}."

    def _started_helpers(self, suites: Sequence[str]) -> list[str]:
        """Scripts that tests start as programs, which are looked for in the working folder."""
        starters = [path for path in self.tests if _starts_programs(self._facts([path]))]
        named = [use.path for path in starters for use in self.uses.named_by(path, False)]
        helpers = self.tests.keys() - {*suites, *self.answers, *self.provided.values(), *starters}
        scripts = [path for path in named if path in helpers and not is_reference(path)]
        return [
            one for one in self.uses.closure(scripts) if one in helpers and not is_reference(one)
        ]

    def add_packages(self, draft: Draft) -> None:
        versions = [*draft.work, *draft.solution, *self.students, *self.provided, *self.copies]
        local = {PurePosixPath(name).stem for name in [*self.source.python, *versions]}
        local |= {part for name in [*self.tests, *versions] for part in name.split("/")[:-1]}

        def among(modules: Iterable[str]) -> set[str]:
            return {one for one in modules if one != "." and not packages.is_standard(one)} - local

        of_tests = among(self._facts(self.tests).modules) - {"grader", *self._passed_over()}
        allowed = {one for one in of_tests if not packages.is_test_tool(one)}
        allowed.update(packages.for_students(self.source))
        of_work = among(self._work_facts(draft).modules)
        of_work = {
            one for one in of_work if draft.solution or packages.is_package(one, self.source)
        }
        draft.packages = sorted(of_work.union(filter(packages.is_installed, allowed)))
        draft.test_packages = sorted((of_tests | self.missing) - of_work)
        if unlisted := sorted(self.missing.intersection(draft.test_packages)):
            draft.notes.append(
                f"Nothing in the source provides or lists {listed(unlisted)}. Install only what "
                "you know to be a package, and add to the source what a script would have made."
            )
        if lacked := sorted(allowed.difference(draft.packages, draft.test_packages)):
            draft.notes.append(
                f"The requirements list {listed(lacked)}, not installed here. If students may use "
                f"that, run `{packages.install_command(lacked)}`, and import anew."
            )

    def _passed_over(self) -> set[str]:
        """The modules that tests try, and are to do without."""
        tried = {one for path in self.test_modules for one in self.uses.passed_over(path)}
        used = self._facts(self.tests).imports - tried
        return {one.module.partition(".")[0] for one in tried} - {
            one.module.partition(".")[0] for one in used
        }

    def _work_facts(self, draft: Draft) -> Facts:
        versions = [draft.work, draft.solution, *draft.other_work.values()]
        sources = [replace(self.source, files=files) for files in versions]
        own = [source.facts(path) for source in sources for path in source.python]
        return combined([*own, self._facts(self.provided.values())])
