"""Read Classroom's list of tests, from autograding.json or from the steps of a workflow."""

import json
import math
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import yaml

from grader.authoring.importing.source import Source
from grader.errors import InputError

LISTINGS = (".github/classroom/autograding.json", "autograding.json")
_WORKFLOW = re.compile(r"\.github/workflows/[^/]+\.ya?ml")
_ACTION = re.compile(r"[\w.-]+/autograding-([\w-]+)-grader(@.*)?")
_COMPARISONS = {"exact": "trimmed", "regex": "search"}
MOST_TESTS = 1000


class Test(NamedTuple):
    name: str
    command: str
    points: float
    setup: str = ""
    typed: str = ""
    expected: str = ""
    match: str = "contains"  # as an io criterion has it
    action: str = "command"  # or "io"; or "python", whose tests share the points


def listing_files(source: Source) -> list[str]:
    """A workflow with tests of its own is what runs, even beside an autograding.json."""
    workflows = [path for path in source.files if _WORKFLOW.fullmatch(path)]
    listings = [path for path in source.files if path.lower() in LISTINGS]
    return [path for path in workflows if _has_tests(source, path)] or listings[:1]


def is_stray(source: Source, path: str) -> bool:
    """Whether it is named like Classroom's list, and holds nothing that Classroom could run."""
    try:
        listing = json.loads(source.text(path)) if path.lower() in LISTINGS else None
    except (ValueError, RecursionError):  # a slip in a real one, which is reported
        return False
    entries = _part(listing, "tests", list)
    return listing is not None and not any(isinstance(entry, dict) for entry in entries)


def _has_tests(source: Source, path: str) -> bool:
    try:
        return any(_steps(source, path))
    except InputError:  # it matters only if it is Classroom's, and then it is reported
        return path.rpartition("/")[2].startswith("classroom.")


def tests_of(source: Source) -> list[Test]:
    tests = [
        test
        for path in listing_files(source)
        for test in (_listed if path.lower() in LISTINGS else _steps)(source, path)
    ]
    if len(tests) > MOST_TESTS:
        raise InputError(f"Classroom lists more than {MOST_TESTS:,} tests. Nothing was written.")
    if any(test.points for test in tests):
        return tests
    return [test._replace(points=1) for test in tests]


def _listed(source: Source, path: str) -> Iterator[Test]:
    try:
        listing = json.loads(source.text(path), parse_float=str, parse_int=str, parse_constant=str)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid JSON: {error}. Correct it.") from None
    entries = _part(listing, "tests", list)
    if not entries or not all(isinstance(entry, dict) for entry in entries):
        raise InputError(f'{path} has no list of tests under "tests". Nothing was written.')
    for number, entry in enumerate(entries, 1):
        name, typed = _text(entry, "name") or f"Test {number}", _text(entry, "input")
        expected = _text(entry, "output")
        match = _COMPARISONS.get(_text(entry, "comparison").strip().lower(), "contains")
        yield Test(
            name,
            _text(entry, "run"),
            _points(_text(entry, "points"), name, path),
            _text(entry, "setup"),
            typed,
            expected,
            match if typed or expected else "contains",
        )


def _steps(source: Source, path: str) -> Iterator[Test]:
    try:  # an action gets each of its inputs as text, so 010 is no number
        workflow = yaml.load(source.text(path), yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        reason = " ".join(str(error).split())
        raise InputError(f"{path} is not valid YAML: {reason}. Correct it.") from None
    jobs = _part(workflow, "jobs", dict).values()
    for step in (step for job in jobs for step in _part(job, "steps", list)):
        if action := _ACTION.fullmatch(_text(step, "uses")):
            given = _part(step, "with", dict)
            method = _text(given, "comparison-method").strip()
            name = _text(given, "test-name") or _text(step, "name") or _text(step, "id") or "Tests"
            yield Test(
                name,
                _text(given, "command"),
                _points(_text(given, "max-score"), name, path),
                _text(given, "setup-command"),
                _text(given, "input").strip(),
                _text(given, "expected-output").strip(),
                _COMPARISONS.get(method, method) if action[1] == "io" else "contains",
                action[1],
            )


def _part(table: object, key: str, kind: type) -> Any:
    value = table.get(key) if isinstance(table, dict) else None
    return value if isinstance(value, kind) else kind()


def _text(table: object, key: str) -> str:
    text: str = _part(table, key, str)
    return text.encode(errors="replace").decode().replace("\r\n", "\n")


def _points(text: str, name: str, path: str) -> float:
    try:
        points = float(text.strip() or 0)
    except ValueError:
        points = math.nan
    if not 0 <= points <= 1000:
        raise InputError(f'{path}: the points of "{name}" are {text!r}. Give 0 to 1000.')
    return int(points) if points.is_integer() else points
