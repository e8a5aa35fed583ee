"""Spell out what a suite criterion may leave short: patterns of files, and its points."""

import re
from pathlib import Path
from typing import Any

from grader.assignment.paths import check_path
from grader.assignment.selection import spellings
from grader.errors import InputError
from grader.results import Points, total
from grader.source.listed_tests import ListedTest, listed_tests
from grader.source.suite_files import HIDDEN_FOLDER
from grader.text.decoding import decode
from grader.text.files import files_under
from grader.text.wording import did_you_mean, listed, natural_order

NOT_SUITES = ("conftest.py", "__init__.py")
NEVER_SUITES = ("provided", "solution", "starter", "wrong")


def spell_out(criterion: dict[str, Any], folder: Path) -> None:
    """Whatever has the wrong type is left for the check of types."""
    hidden = _expand(criterion, "hidden_suite", folder, [])
    suites = _expand(criterion, "suite", folder, hidden)
    if suites and criterion.get("points", "weights") == "weights":
        points = _sum_of_weights(criterion, folder, [*suites, *hidden])
        if points:
            criterion |= {"points": points, "points_are_weights": True}
            criterion.setdefault("all_or_nothing", False)
        elif "points" in criterion:
            raise InputError(
                "no test has a weight that can be read from its source, such as @weight(2). "
                "Give `points` as a number. Tests that are extra credit do not count in it."
            )


def _expand(criterion: dict[str, Any], key: str, folder: Path, taken: list[str]) -> list[str]:
    given = criterion.get(key) or []
    paths = given if isinstance(given, list) else [given]
    if not all(isinstance(path, str) for path in paths):
        return []
    found: list[str] = []
    for path in paths:
        check_path(f"`{key}`", path)
        is_pattern = re.search(r"[*?[]", path) and not (folder / path).is_file()
        found += _matches(key, path, folder, taken) if is_pattern else [path]
    if found != paths:
        criterion[key] = list(dict.fromkeys(found))
    return list(dict.fromkeys(found))


def _matches(key: str, pattern: str, folder: Path, taken: list[str]) -> list[str]:
    try:
        files = [file.relative_to(folder) for file in folder.glob(pattern) if file.is_file()]
    except ValueError:
        raise InputError(f"`{key}`: in {pattern!r}, ** must be a whole folder name.") from None
    may_be_hidden = key == "hidden_suite" or HIDDEN_FOLDER in pattern.split("/")
    names = [
        file.as_posix()
        for file in files
        if file.suffix == ".py"
        and file.name not in NOT_SUITES
        and file.parts[0] not in NEVER_SUITES
        and not any(part.startswith(".") for part in file.parts)
        and (may_be_hidden or HIDDEN_FOLDER not in file.parts)
    ]
    if found := sorted(set(names) - set(taken), key=natural_order):
        return found
    python = (file.relative_to(folder) for file in files_under(folder) if file.suffix == ".py")
    there = listed(file.as_posix() for file in python if file.parts[0] not in NEVER_SUITES)
    remedy = f"The folder has {there}." if there else "Add the suites."
    raise InputError(f"`{key}`: no suite matches {pattern!r}. {remedy}")


def _sum_of_weights(criterion: dict[str, Any], folder: Path, suites: list[str]) -> Points:
    tables = criterion.get("tests")
    tables = tables if isinstance(tables, dict) else {}
    only = criterion.get("only")
    only = [name for name in only if isinstance(name, str)] if isinstance(only, list) else []
    listed_in = {
        suite: listed_tests(decode((folder / suite).read_bytes()).text)
        for suite in suites
        if (folder / suite).is_file()
    }
    tests = [
        test._replace(cases=count)
        for suite, found in listed_in.items()
        for test in found
        if (count := test.cases_among(only, suite))
    ]
    if only and not tests:
        known = {n for s, found in listed_in.items() for t in found for n in spellings(s, t.name)}
        remedy = did_you_mean(only[0], known, "If it is made as they run, give `points` a number.")
        raise InputError(f"`only` names {only[0]!r}, which the suite's source lacks. {remedy}")
    cases = [test for test in tests for _ in range(_ordinary_cases(test, tables))]
    weights = [_weight_of(test, tables) for test in cases]
    if any(weights) and not any(test.weight for test in cases):  # as `weights_of` has it
        weights = [1 if weight is None else weight for weight in weights]
    return total(float(w) for w in weights if isinstance(w, int | float) and 0 < w <= 1_000_000)


def _weight_of(test: ListedTest, tables: dict[str, Any]) -> object:
    owner, _, function = test.name.rpartition("::")
    found = [tables[key] for key in (test.name, function, owner) if key in tables]
    table = found[0] if found and isinstance(found[0], dict) else {}
    return table.get("weight", test.weight)


def _ordinary_cases(test: ListedTest, tables: dict[str, Any]) -> int:
    """Those that are not extra credit, which is no part of the points."""
    said = {
        key: table["extra_credit"]
        for key, table in tables.items()
        if isinstance(table, dict) and "extra_credit" in table
    }
    owner, _, function = test.name.rpartition("::")
    is_extra = next((said[key] for key in (test.name, function, owner) if key in said), False)
    cases = (key for key in said if key.startswith((f"{test.name}[", f"{function}[")))
    exceptions = sum(said[key] != is_extra for key in cases)
    return exceptions if is_extra else test.cases - exceptions
