"""A folder of pytest or unittest files. Each test is worth a point."""

import posixpath

from grader.authoring.importing.draft import Draft, Format, LeftOut
from grader.authoring.importing.roles import draft_for
from grader.authoring.importing.source import Source
from grader.authoring.importing.suites import (
    is_in_test_folder,
    is_named_as_test,
    is_suite,
    suites_in,
)
from grader.authoring.importing.versions import is_reference
from grader.authoring.importing.weights import add_weighted_suites
from grader.source.listed_tests import listed_tests
from grader.text.files import Files

_SETTINGS = frozenset({"pytest.ini", "pyproject.toml", "setup.cfg", "tox.ini", "conftest.py"})


def recognise(source: Source) -> bool:
    suites = _suites(source)
    if source.chosen:
        return source.chosen in suites
    if any("/" not in path or is_in_test_folder(path) for path in suites):
        return True
    # Deeper down, they may be an exercise of their own.
    if len({posixpath.dirname(path) for path in suites}) != 1:
        return False
    top = suites[0].partition("/")[0]
    is_imported = any(top in source.facts(path).modules for path in suites)
    return is_imported or not _SETTINGS.isdisjoint(source.files)


def read(source: Source, solution: Files) -> Draft:
    suites = [source.chosen] if source.chosen else _suites(source)
    draft = draft_for(source, suites, solution)
    add_weighted_suites(draft, source, suites)
    for path in source.python if not source.chosen else ():
        if path not in (*draft.written, *draft.files) and (why := _why_not_run(source, path)):
            draft.left_out.append(LeftOut(f"the file {path}", why))
    return draft


def _suites(source: Source) -> list[str]:
    """Without the copies that lie beside a solution."""
    suites = suites_in(source)
    copies = [path for path in suites if is_reference(posixpath.dirname(path))]
    names = {posixpath.basename(path) for path in suites if path not in copies}
    return [path for path in suites if path not in copies or posixpath.basename(path) not in names]


def _why_not_run(source: Source, path: str) -> str:
    if is_suite(source, path):
        return "a test file of that name lies elsewhere"
    facts = source.facts(path)
    if is_named_as_test(posixpath.basename(path)):
        return "no test function was found in it"
    has_tests = listed_tests(source.text(path)) and facts.modules & {"pytest", "unittest"}
    return "its name is not that of a test file" if has_tests else ""


FORMAT = Format(
    name="a folder of tests",
    looks_for="pytest or unittest files, such as test_*.py, at its top or in tests/",
    recognise=recognise,
    read=read,
)
