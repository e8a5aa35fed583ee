"""Find the test files of a source, and make criteria of them."""

import ast
import re
import unicodedata
from collections.abc import Iterable
from pathlib import PurePosixPath

from grader.authoring.importing.draft import Draft, LeftOut, Table
from grader.authoring.importing.source import WORKFLOWS, Source
from grader.source.listed_tests import listed_tests
from grader.text.wording import natural_order

TIMEOUT = 10  # other runners seldom limit a single test, so twice our default
_TEST_FOLDER = re.compile(r"(.*[_-])?(unit)?test(s|ing|cases)?([_-].*)?", re.IGNORECASE)
_USUAL_NAME = re.compile(r"[Tt]est.*|.*[^a-z]tests?|.*Tests?")
_OTHER_NAME = re.compile(r".*[_-]tests?[_-].*|.*tester|.*unittests?|(auto)?grader?", re.IGNORECASE)


def suites_in(source: Source) -> list[str]:
    """Those with unusual names count only where there are no others, as no runner finds them."""
    suites = sorted((path for path in source.python if is_suite(source, path)), key=natural_order)
    return [path for path in suites if _USUAL_NAME.fullmatch(PurePosixPath(path).stem)] or suites


def note_unused_tests(draft: Draft, source: Source, why: str) -> None:
    """Name each test file that the draft lacks. `why` is for one that looks sound."""
    for path in source.python:
        if path in draft.written or path in draft.files:
            continue
        is_test = not source.facts(path).modules.isdisjoint({"pytest", "unittest"})
        if is_suite(source, path, named=is_test):
            draft.left_out.append(LeftOut(f"the test file {path}", why))
        elif is_named_as_test(name := PurePosixPath(path).name) and not name.startswith("run"):
            reason = syntax_fault(source, path) or "no test function was found in it"
            draft.left_out.append(LeftOut(f"the file {path}", reason))


def syntax_fault(source: Source, path: str) -> str:
    """Worded to follow "because"; empty if the file compiles."""
    line = faulty_line(source, path)
    return f"it does not compile, at line {line}" if line else ""


def faulty_line(source: Source, path: str) -> int:
    """0 if the file compiles."""
    try:
        ast.parse(source.text(path))
    except (SyntaxError, ValueError) as error:
        return getattr(error, "lineno", None) or 1
    return 0


def is_suite(source: Source, path: str, *, named: bool = False) -> bool:
    """With `named`, something has named it as a test file, so its own name does not matter."""
    if PurePosixPath(path).name in ("conftest.py", "__init__.py"):
        return False
    if not (named or path == source.chosen or is_named_as_test(path)):
        return False
    classes = [node for node in source.tree(path).body if isinstance(node, ast.ClassDef)]
    bases = {ast.unparse(base).rpartition(".")[2] for node in classes for base in node.bases}
    is_generated = "setattr" in source.facts(path).called and "TestCase" in bases
    inherits = any(node.name.startswith("Test") for node in classes) and bases - {
        "TestCase",
        "object",
    }
    is_usual = _USUAL_NAME.fullmatch(PurePosixPath(path).stem)
    return bool(listed_tests(source.text(path)) or is_generated or (inherits and is_usual))


def is_named_as_test(path: str) -> bool:
    *folders, name = path.removesuffix(".py").split("/")
    is_named = _USUAL_NAME.fullmatch(name) or _OTHER_NAME.fullmatch(name)
    return bool(is_named) or any(map(is_test_folder, folders))


def is_test_folder(name: str) -> bool:
    return bool(_TEST_FOLDER.fullmatch(name))


def is_in_test_folder(path: str) -> bool:
    top, slash, _ = path.removeprefix(f"{WORKFLOWS}/").partition("/")
    return bool(slash) and is_test_folder(top)


def count_tests(source: Source, suites: Iterable[str]) -> int:
    """As far as their source says."""
    return sum(test.cases for suite in suites for test in listed_tests(source.text(suite)))


def add_suites(draft: Draft, source: Source, suites: Iterable[str]) -> None:
    """A criterion for each, with a point for each test."""
    for suite in suites:
        criterion = suite_criterion(id_for(suite), count_tests(source, [suite]) or 1, [suite])
        draft.point_a_test.add(draft.add(criterion))


def suite_criterion(id: str, points: float, suites: list[str]) -> Table:
    """One whose tests share the points."""
    suite = one_or_all(suites)
    return {"id": id, "points": points, "suite": suite, "all_or_nothing": False, "timeout": TIMEOUT}


def one_or_all(paths: list[str]) -> str | list[str]:
    return paths[0] if len(paths) == 1 else paths


def id_for(suite: str) -> str:
    stem = PurePosixPath(suite).stem
    return slug(re.sub(r"^tests?[_-]|[_-]tests?$", "", stem))


def as_id(name: str) -> str:
    """The name itself, where a criterion may have that id."""
    return name if re.fullmatch(r"\w[\w.-]*", name) else slug(name)


def slug(name: str) -> str:
    return (
        re.sub(r"\W+", "_", unicodedata.normalize("NFC", name).lower()).strip("_")[:40].rstrip("_")
        or "tests"
    )
