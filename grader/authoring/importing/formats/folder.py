"""A folder of pytest or unittest files. Each test is worth a point."""

import posixpath

from grader.authoring.importing.draft import Draft, Format
from grader.authoring.importing.names import is_reference
from grader.authoring.importing.roles import draft_for
from grader.authoring.importing.source import Source
from grader.authoring.importing.suites import (
    is_in_test_folder,
    is_named_as_test,
    note_unused_tests,
    suites_in,
)
from grader.authoring.importing.uses import Uses
from grader.authoring.importing.weights import add_weighted_suites
from grader.text.files import Files

_SETTINGS = frozenset({"pytest.ini", "pyproject.toml", "setup.cfg", "tox.ini", "conftest.py"})


def recognise(source: Source) -> bool:
    suites = _suites(source)
    if source.chosen:
        return source.chosen in suites
    if _lie_apart(source, suites):
        return False
    if any("/" not in path or is_in_test_folder(path) for path in suites):
        return True
    # Deeper down, they may be an exercise of their own.
    if len({posixpath.dirname(path) for path in suites}) != 1:
        return False
    top = suites[0].partition("/")[0]
    is_imported = any(top in source.facts(path).modules for path in suites)
    return is_imported or not _SETTINGS.isdisjoint(source.files)


def _lie_apart(source: Source, suites: list[str]) -> bool:
    """Whether folders such as lab1/ and unit_testing/ each hold tests and all that they test."""
    tops = {path.partition("/")[0] for path in suites}
    if len(tops) < 2 or not tops <= set(source.folders):
        return False
    tested = {path: _tested_by(source, path) for path in suites}
    return all(
        files and all(one.startswith(path.partition("/")[0] + "/") for one in files)
        for path, files in tested.items()
    )


def _tested_by(source: Source, suite: str) -> set[str]:
    uses = Uses(source)
    paths = uses.closure(use.path for use in uses.used_by(suite, False) if use.path)
    names = {path: posixpath.basename(path) for path in paths}
    return {
        path for path in paths if names[path] != "__init__.py" and not is_named_as_test(names[path])
    }


def _note_unrelated(draft: Draft, source: Source, suites: list[str]) -> None:
    """Parts of one assignment look just the same, so only the instructor can tell."""
    tested = [_tested_by(source, suite) & set(draft.files) for suite in suites]
    if suites[1:] and all(tested) and sum(map(len, tested)) == len(set().union(*tested)):
        draft.notes.append(
            f"The {len(suites)} test files share none of the student's files. If they are separate "
            f"exercises, import each alone, by the path of its test file, such as {suites[0]}."
        )


def read(source: Source, solution: Files) -> Draft:
    suites = [source.chosen] if source.chosen else _suites(source)
    draft = draft_for(source, suites, solution)
    add_weighted_suites(draft, source, suites)
    if not source.chosen:
        note_unused_tests(draft, source, "it is a copy, or is not named test_*.py")
        _note_unrelated(draft, source, suites)
    return draft


def _suites(source: Source) -> list[str]:
    """Without the copies that lie beside a solution."""
    suites = suites_in(source)
    copies = [path for path in suites if is_reference(posixpath.dirname(path))]
    names = {posixpath.basename(path) for path in suites if path not in copies}
    return [path for path in suites if path not in copies or posixpath.basename(path) not in names]


FORMAT = Format(
    name="a folder of tests",
    looks_for="pytest or unittest files, such as test_*.py, at its top or in tests/",
    recognise=recognise,
    read=read,
)
