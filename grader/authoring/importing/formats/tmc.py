"""An exercise of Helsinki's TestMyCode. A point is earned when all the tests that name it pass."""

import ast
import re
from collections.abc import Iterator
from typing import NamedTuple

from grader.authoring.importing.draft import Draft, Format, Table
from grader.authoring.importing.formats import tmc_django
from grader.authoring.importing.packages import is_installed
from grader.authoring.importing.roles import draft_for
from grader.authoring.importing.source import Source
from grader.authoring.importing.suites import TIMEOUT, as_id, one_or_all
from grader.authoring.importing.uses import Uses
from grader.errors import InputError
from grader.judge.criteria.doctest.questions import assigned
from grader.source.facts import combined
from grader.source.listed_tests import listed_tests
from grader.text.decoding import decode_source
from grader.text.files import Files
from grader.text.wording import listed

SETTINGS = ".tmcproject.yml"
RUNNER = "tmc/points.py"
WITHOUT_POINTS = "other_tests"
MEMORY_WITH_PACKAGES_MB = 2048
_SUITE = re.compile(r"test/(\w+/)*test\w*\.py")
_NOT_DATA = (".py", ".pyc", ".ipynb")
_HIDDEN_FILE = re.compile(r"^[ \t]*#\s*HIDDEN\s+FILE\s*$", re.MULTILINE)
_SOLUTION_FILE = re.compile(r"^[ \t]*#\s*SOLUTION\s+FILE\s*$", re.MULTILINE)
_STUB = re.compile(r"^(\s*)#\s*STUB:[ \t]*")


class Test(NamedTuple):
    suite: str
    name: str  # such as "SumTest::test_empty"
    points: tuple[str, ...]
    hidden: bool


def recognise(source: Source) -> bool:
    suites = _suites(source)
    return not source.chosen and any("tmc" in source.facts(one).modules for one in suites)


def read(source: Source, solution: Files) -> Draft:
    if RUNNER not in source.files:
        raise InputError(
            "The tests import tmc, but the exercise has no tmc/ folder. Nothing was written. "
            "Copy that folder in from another exercise of the course."
        )
    suites = _suites(source)
    if any("nbformat" in source.facts(path).modules for path in suites):
        raise InputError(
            "The tests run the student's notebook themselves, outside any sandbox. Nothing was "
            "written. Have them import it as a module, and set the assignment with `grader new`."
        )
    used = Uses(source).closure(suites)
    helpers = [path for path in used if path.startswith(("tmc/", "test/")) and path not in suites]
    if settings := _django_settings(source):
        draft = tmc_django.draft_for_project(source, settings, [*suites, *helpers], solution)
    else:
        draft = _draft_for_modules(source, suites, helpers, solution)
    # The tests import the work for themselves, once they have replaced input() or started Django.
    draft.gates["scripts"] = [*draft.files, *(draft.optional_files if settings else ())]
    if draft.packages:
        draft.limits["memory_mb"] = MEMORY_WITH_PACKAGES_MB
    _split_solution_from_stub(draft)
    tests = [test for suite in suites for test in _tests_in(source, suite)]
    for chosen, points in _points_by_tests(tests).items():
        name = as_id(points[0])
        title = {"title": ", ".join(points)} if points[1:] else {}
        draft.add(
            {"id": name, **title, "points": len(points)} | _running(list(chosen), tests, source)
        )
    if others := [test for test in tests if not test.points]:
        draft.add({"id": WITHOUT_POINTS, "points": 0} | _running(others, tests, source))
        draft.notes.append(f"Tests with no @points earn none: {listed(t.name for t in others)}.")
    return draft


def _draft_for_modules(
    source: Source, suites: list[str], helpers: list[str], solution: Files
) -> Draft:
    named = _named_modules(source, [*suites, *(one for one in helpers if one.startswith("test/"))])
    present = [path for path in source.python if re.fullmatch(r"src/(?!__)\w+\.py", path)]
    students = [path for path in named if path in present] or present or named
    draft = draft_for(source, suites, solution, students=students, helpers=helpers)
    draft.title = source.name
    draft.files = [path for path in draft.files if path.startswith("src/")]  # not any in a string
    if "test/__init__.py" in source.files and "conftest.py" not in source.files:
        draft.written.pop("conftest.py", None)  # pytest finds tmc/ without it
    if not named:  # such as a game with a window, whose points are for handing it in
        draft.packages = list(filter(is_installed, draft.packages))
        draft.notes.append("The tests name no module of src/, so they may pass any work.")
    _add_data(draft, source)
    return draft


def _points_by_tests(tests: list[Test]) -> dict[tuple[Test, ...], list[str]]:
    """Points that the same tests earn go together, so that those are run once."""
    found: dict[tuple[Test, ...], list[str]] = {}
    for point in dict.fromkeys(point for test in tests for point in test.points):
        found.setdefault(tuple(one for one in tests if point in one.points), []).append(point)
    return found


def _suites(source: Source) -> list[str]:
    return [path for path in source.python if _SUITE.fullmatch(path)]


def _setting(key: str, source: Source) -> str:
    text = source.text(SETTINGS) if SETTINGS in source.files else ""
    found = re.search(rf"(?m)^{key}\s*:[ \t]*([^\s#]+)", text)
    return found[1] if found else ""


def _django_settings(source: Source) -> str:
    folder = _setting("django", source).lower()
    return f"{folder}.config.settings" if folder else tmc_django.settings_module(source)


def _named_modules(source: Source, tests: list[str]) -> list[str]:
    """The modules of src/ that the tests name. Any others are a student's own helpers."""
    facts = combined(map(source.facts, tests))
    names = [*sorted(facts.strings), *sorted(one.module for one in facts.imports)]
    found = (re.match(r"src\.(\w+)(\.\w+)*$", name) for name in names)
    return list(dict.fromkeys(f"src/{one[1]}.py" for one in found if one))


def _add_data(draft: Draft, source: Source) -> None:
    """The runner leaves every file in place, and tests often compute their names."""
    for path, data in source.files.items():
        is_data = not path.endswith(_NOT_DATA) and "/." not in path
        if is_data and path.startswith(("src/", "test/")) and path not in draft.data:
            draft.written[path] = data
            draft.data.append(path)


def _split_solution_from_stub(draft: Draft) -> None:
    """In the course's own copy, comments mark what students do not get."""
    texts = {n: decode_source(data).text for n, data in draft.work.items() if n.endswith(".py")}
    stubs = {name: "\n".join(_stub_lines(text)) for name, text in texts.items()}
    if stubs != texts:
        draft.starter = draft.work | {name: text.encode() for name, text in stubs.items()}
        draft.solution, draft.work = draft.solution or draft.work, {}


def _stub_lines(text: str) -> Iterator[str]:
    if not _SOLUTION_FILE.search(text):
        cut = set(_marked_lines(text, "SOLUTION"))
        lines = (line for number, line in enumerate(text.split("\n"), 1) if number not in cut)
        yield from (_STUB.sub(r"\1", line) for line in lines)


def _tests_in(source: Source, suite: str) -> Iterator[Test]:
    tree, text = source.tree(suite), source.text(suite)
    classes = {one.name: one for one in tree.body if isinstance(one, ast.ClassDef)}
    hidden = set(_marked_lines(text, "HIDDEN"))
    for test in listed_tests(text):
        owner, _, method = test.name.rpartition("::")
        if owner not in classes:  # unittest runs no function outside a class
            continue
        nodes = [classes[owner], *(n for n in classes[owner].body if _name(n) == method)]
        given = [list(_points(node, tree, suite)) for node in nodes]
        if _splits_names(source):
            given = [names[0].split() for names in given if names]
        points = (point for names in given for point in names)
        yield Test(suite, test.name, tuple(points), nodes[-1].lineno in hidden)


def _splits_names(source: Source) -> bool:
    """One course's runner takes several names in one string, as in @points("1.1 1.2")."""
    return any(ast.unparse(call) == "points[0].split()" for call in source.calls(RUNNER))


def _name(node: ast.AST) -> str:
    return getattr(node, "name", "") or getattr(node, "id", "") or getattr(node, "attr", "")


def _points(node: ast.stmt, tree: ast.Module, suite: str) -> Iterator[str]:
    for decorator in getattr(node, "decorator_list", ()):
        if isinstance(decorator, ast.Call) and _name(decorator.func) == "points":
            for argument in decorator.args:
                value = assigned(argument.id, tree) if isinstance(argument, ast.Name) else argument
                if not (isinstance(value, ast.Constant) and isinstance(value.value, str)):
                    raise InputError(
                        f"{suite}, line {argument.lineno}: the name of the point is computed, and "
                        "the file is not run. Nothing was written. Write the name out."
                    )
                yield value.value


def _marked_lines(text: str, word: str) -> Iterator[int]:
    """Those from `# BEGIN word` to `# END word`, which TMC cuts out of the students' copy."""
    is_inside = False
    for number, line in enumerate(text.split("\n"), 1):
        if mark := re.fullmatch(rf"#\s*(BEGIN|END)\s+{word}", line.strip()):
            is_inside = mark[1] == "BEGIN"
        if mark or is_inside:
            yield number


def _running(chosen: list[Test], tests: list[Test], source: Source) -> Table:
    """The keys with which a criterion runs these tests."""
    suites = list(dict.fromkeys(test.suite for test in chosen))
    hidden = [one for one in suites if "Hidden" in one or _HIDDEN_FILE.search(source.text(one))]
    public = [one for one in suites if one not in hidden]
    table: Table = {"suite": one_or_all(public or hidden)}
    if _django_settings(source):  # Django imports the work and calls it
        table["isolation"] = "shared"
    if hidden:
        table |= {"hidden_suite": one_or_all(hidden)} if public else {"hidden": True}
    if others := [test for test in tests if test.suite in suites and test not in chosen]:
        table["only"] = list(dict.fromkeys(_shortest_name(test, others) for test in chosen))
    milliseconds = _setting("tests_timeout_ms", source)
    table["timeout"] = max(
        TIMEOUT, int(milliseconds[:9]) // 1000 if milliseconds.isdecimal() else 0
    )
    if singles := {test.name: {"hidden": True} for test in chosen if test.hidden}:
        table["tests"] = singles
    return table


def _shortest_name(test: Test, others: list[Test]) -> str:
    """One that means none of the others."""
    taken = {name for one in others for name in (one.name, *one.name.split("::"))}
    ways = (*test.name.split("::"), test.name)
    return next((name for name in ways if name not in taken), f"{test.suite}::{test.name}")


FORMAT = Format(
    name="a TMC exercise",
    looks_for="test/test*.py that import tmc, with src/ and tmc/ beside test/",
    recognise=recognise,
    read=read,
)
